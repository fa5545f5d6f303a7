"""The path difference: how far two trees disagree on the number of branches between tips."""

from math import sqrt

import numpy as np

from phylohac.model.editing import unroot
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.parallel import map_tasks, spans_of

PAIRS_A_TASK = 4_000_000


def path_difference(one: Tree, other: Tree) -> float:
    """The root of the sum of squares over all pairs of tips, unrooted. Quadratic time.

    The trees have the same tips under the same numbers.
    """
    n = len(one)
    spans = spans_of(n, max(1, PAIRS_A_TASK // n))
    shared = unroot(one).parent, unroot(other).parent
    sums = map_tasks(prepared(_squares, 3 * n * n), spans, shared=shared, label="Path difference")
    return sqrt(sum(map(int, sums)))


@kernel
def _squares(one: Ints, other: Ints, span: tuple[int, int]) -> int:
    near, far = np.empty(len(one), np.int64), np.empty(len(other), np.int64)
    total = 0
    for tip in range(span[0], span[1]):
        _branches_from(tip, one, near)
        _branches_from(tip, other, far)
        for earlier in range(tip):
            total += (near[earlier] - far[earlier]) ** 2
    return total


@kernel
def _branches_from(tip: int, parent: Ints, count: Ints) -> None:
    for node in range(len(parent)):
        count[node] = -1
    node, climbed = tip, 0
    while node >= 0:
        count[node] = climbed
        node, climbed = parent[node], climbed + 1
    for node in range(len(parent) - 2, -1, -1):
        if count[node] < 0:
            count[node] = count[parent[node]] + 1
