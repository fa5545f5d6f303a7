"""The clustering information distance (Smith 2020), in bits.

A split parts the taxa in two, so it has an entropy, and two splits have mutual information. Each
split of one tree is paired with at most one of the other, so that they share as much as they can.
The distance is the entropy that is left in both trees.
"""

from math import fsum
from typing import NamedTuple

import numpy as np

from phylohac.analyse.compare.assignment import cheapest_assignment
from phylohac.analyse.treesets.splits import SplitIndex
from phylohac.model.names import inverse
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.memory import require_memory

CELLS_A_STEP = 250_000
DECIMALS = 10
"""Pairings that tie on paper differ beyond this, by rounding."""


class Information(NamedTuple):
    distance: float
    normalised: float
    """Over the sum of both trees' entropies."""


def clustering_information(one: Tree, other: Tree, splits: SplitIndex) -> Information:
    """The trees have the same tips under the same numbers, and `splits` is their index.

    A split that both have is best paired with itself, since the distance between two splits is a
    metric. The others take quadratic memory and at worst cubic time.
    """
    n = len(one)
    counts = np.arange(n + 1)
    terms = -counts / n * np.log2(np.maximum(counts, 1) / n)
    entropy = terms + terms[::-1]  # Of a split with each number of taxa on one side.
    own, theirs = _unshared(splits, 0), _unshared(splits, 1)
    if len(own) > len(theirs):
        one, other, own, theirs = other, one, theirs, own
    left = np.append(entropy[one.walk.size[own]], entropy[other.walk.size[theirs]])
    require_memory(8 * len(own) * len(theirs), f"pairing {len(theirs):,} splits")
    shared, step = np.empty((len(own), len(theirs))), max(1, CELLS_A_STEP // n)
    for at in range(0, len(own), step):
        shared[at : at + step] = _mutual_information(one, own[at : at + step], other, theirs, terms)
    cost = np.negative(shared, out=shared)
    paired = cost[np.arange(len(own)), cheapest_assignment(cost)]
    distance = fsum([*left, *2 * paired])
    total = fsum(entropy[splits.sizes[n:]] * splits.counts[n:])
    return Information(round(distance, DECIMALS), round(distance / (total or 1), DECIMALS))


def _unshared(splits: SplitIndex, tree: int) -> Ints:
    """A node for each split that only this tree has."""
    ids, nodes = np.unique(splits.of(tree), return_index=True)
    return nodes.compress((ids >= len(splits.names)) & (splits.counts[ids] == 1))


def _mutual_information(one: Tree, own: Ints, other: Tree, theirs: Ints, terms: Floats) -> Floats:
    """Between the split of each of `own` and of each of `theirs`. `terms` holds -p log p."""
    n, first, size = len(one), one.walk.first[own, None], one.walk.size[own, None]
    place = inverse(one.walk.tip_order)[other.walk.tip_order]
    before = np.zeros((len(own), n + 1), np.int64)
    np.cumsum((first <= place) & (place < first + size), axis=1, out=before[:, 1:])
    start, their_size = other.walk.first[theirs], other.walk.size[theirs]
    both = before.take(start + their_size, axis=1) - before.take(start, axis=1)
    joint = terms[both] + terms[size - both] + terms[their_size - both]
    joint += terms[n - size - their_size + both]
    apart = terms[size] + terms[n - size] + (terms[their_size] + terms[n - their_size])
    shared: Floats = apart - joint
    return shared
