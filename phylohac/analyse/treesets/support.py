"""How well a tree's splits recur in other trees: Felsenstein's measure and the transfer measure.

Both are one minus the mean distance from a split to the nearest one in each other tree, as a share
of the largest possible. Distances are whole numbers, so batches of trees add up exactly.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from phylohac.analyse.treesets.splits import index_splits
from phylohac.analyse.treesets.taxa import taxon_numbers
from phylohac.model.names import inverse
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints
from phylohac.runtime.kernels import kernel, prepared


class Measure(NamedTuple):
    title: str
    distances: Callable[[Tree, Sequence[Tree]], Ints]
    """For each node of a tree, the distances from its split to the other trees, added up."""
    largest: Callable[[Ints], Ints]
    """The distance that means no support, given the size of a split's smaller side."""


def absences(tree: Tree, others: Sequence[Tree]) -> Ints:
    """How many of the other trees lack each node's split (Felsenstein 1985). About linear."""
    splits = index_splits([tree, *others], rooted=False)
    return len(others) + 1 - splits.counts[splits.of(0)]


def transfers(tree: Tree, others: Sequence[Tree]) -> Ints:
    """The fewest taxa to move for each node's split to appear in each other tree, added up.

    This is the transfer index of Lemoine et al. 2018. It takes quadratic time and linear memory.
    """
    walk, n = tree.walk, len(tree)
    total, add = (
        np.zeros(len(walk.size), np.int64),
        prepared(_add_transfers, 3 * n * n * len(others)),
    )
    place = inverse(walk.tip_order)
    for other, taxa in zip(others, taxon_numbers([tree, *others])[1:], strict=True):
        their = other.walk
        add(
            walk.first,
            walk.size,
            place[taxa[their.tip_order]],
            their.first[n:],
            their.size[n:],
            total,
        )
    return total


MEASURES = {
    "fbp": Measure("Felsenstein's bootstrap proportion", absences, np.ones_like),
    "tbe": Measure("the transfer bootstrap expectation", transfers, lambda smaller: smaller - 1),
}


def with_support(tree: Tree, measure: Measure, distances: Ints, count: int) -> Tree:
    """The tree with support from its distances to `count` trees. A split of one tip gets none."""
    smaller = np.minimum(tree.walk.size, len(tree) - tree.walk.size)
    support, real = np.full(len(smaller), np.nan), smaller > 1
    most = count * measure.largest(smaller[real])
    support[real] = 100 * (most - distances[real]) / most
    return tree.changed(support=support)


@kernel
def _add_transfers(
    first: Ints, size: Ints, places: Ints, their_first: Ints, their_size: Ints, total: Ints
) -> None:
    """`places` says where each tip of the other tree, from left to right, stands in this one."""
    n = len(places)
    before = np.zeros(n + 1, np.int64)
    for node in range(n, len(first)):
        low, own, running = first[node], size[node], 0
        for at in range(n):
            running += (low <= places[at]) & (places[at] < low + own)
            before[at + 1] = running
        fewest = min(own, n - own) - 1  # The distance to the branch of one of its own tips.
        for other in range(len(their_first)):
            start, theirs = their_first[other], their_size[other]
            shared = before[np.uint64(start + theirs)] - before[np.uint64(start)]
            moves = own + theirs - 2 * shared
            fewest = min(fewest, moves, n - moves)
        total[node] += fewest
