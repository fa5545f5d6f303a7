"""A sequence of merges, and the tree that it makes."""

from typing import NamedTuple

import numpy as np

from phylohac.model.distances import Distances
from phylohac.model.names import inverse
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats, Ints

NOISE = 2.0**-38
"""The relative difference up to which two distances are the same but for rounding."""


class Merges(NamedTuple):
    """One entry a node: first the taxa in name order, then the merges in their order."""

    parent: Ints
    height: Floats
    height_max: Floats


def no_merges(n: int) -> Merges:
    """Room for the most merges that n taxa can have."""
    return Merges(np.full(2 * n - 1, -1), np.zeros(2 * n - 1), np.zeros(2 * n - 1))


def unrooted_tree(taxa: Distances, parent: Ints, length: Floats) -> Tree:
    """The tree with these branches, whose tips stand in the input's order."""
    return Tree.unchecked(
        names=taxa.names,
        parent=parent,
        length=length,
        rooted=False,
        tip_key=inverse(taxa.order),
        units=taxa.units,
    )


def tree_from_merges(taxa: Distances, left: Ints, right: Ints, height: Floats) -> Tree:
    """The tree in which merge i joins two nodes into node n + i, as in SciPy."""
    n = len(taxa.names)
    merges = no_merges(n)
    merges.parent[left] = merges.parent[right] = np.arange(n, 2 * n - 1)
    merges.height[n:] = height
    return linkage_tree(taxa, merges.parent, merges.height)


def linkage_tree(
    taxa: Distances, parent: Ints, height: Floats, height_max: Floats | None = None
) -> Tree:
    """The tree whose nodes stand half their merge distance above the tips."""
    n = len(taxa.names)
    rank = inverse(taxa.order)
    parent = np.concatenate([parent[rank], parent[n:]])
    # Rounding can leave a merge a hair below an earlier one that it equals.
    highest = np.maximum.accumulate(height)
    height = np.where(highest - height <= NOISE * highest, highest, height)
    length = (height[parent] - height) / 2
    length[-1] = np.nan
    return Tree.unchecked(
        names=taxa.names,
        parent=parent,
        length=length,
        rooted=True,
        tip_key=rank,
        height=height,
        height_max=None if height_max is None else np.maximum(height_max, height),
        units=taxa.units,
    )
