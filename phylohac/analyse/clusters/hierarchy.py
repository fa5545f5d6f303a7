"""Every cut of a tree, in one compact description."""

from dataclasses import dataclass

import numpy as np

from phylohac.build.merges import NOISE
from phylohac.errors import InputError, counted
from phylohac.model.editing import prune, without_zero_branches
from phylohac.model.heights import merge_heights
from phylohac.model.names import name_order
from phylohac.model.rooting import root
from phylohac.model.tolerances import largest_within
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Bools, Floats, Ints
from phylohac.runtime.kernels import prepared, walking


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """The nested clusters of a rooted tree.

    Taxa are counted in name order, and a cluster goes by its first member. Taxon p leads a cluster
    in every cut into `leads_from[p]` clusters or more; in coarser cuts it is in the cluster of the
    earlier taxon `joins[p]`. So one pass over the taxa gives any cut, with its numbers.
    """

    tree: Tree
    """The tree that is cut. If by its clades' widths, it is rooted and has no polytomy."""
    order: Ints
    """Taxon p is `tree.names[order[p]]`."""
    joins: Ints
    leads_from: Ints
    ks: Ints
    """The possible numbers of clusters, ascending from 1 to n. A tied merge skips some."""
    heights: Floats
    """For each of `ks`, the distance of the last merge that it keeps; 0 for the last."""
    noise: float
    """What rounding may have added to a height that is a sum of branch lengths."""

    def labels(self, k: int) -> Ints:
        """The number of each tip's cluster, from 1, in the order of `tree.names`."""
        self.place_of(k)
        labels = np.empty(len(self.order), dtype=np.int64)
        number = prepared(_number_clusters, 4 * len(labels))
        number(self.leads_from <= k, self.joins, self.order, labels)
        return labels

    def place_of(self, k: int) -> int:
        """Where k stands in `ks`; an error if no cut gives k clusters."""
        n = len(self.order)
        if not 1 <= k <= n:
            raise InputError(
                f"-k must be from 1 to the number of taxa, which is {n:,}, but it is {k}."
            )
        place = int(np.searchsorted(self.ks, k))
        if self.ks[place] != k:
            fewer, more = self.ks[place - 1], self.ks[place]
            raise InputError(
                f"no cut gives {counted(k, 'cluster')}, because {more - fewer + 1:,} groups merge "
                f"at once at {self.heights[place - 1]:g}.\n"
                f"The nearest are -k {fewer} and -k {more}."
            )
        return place

    def widened(self, threshold: float) -> float:
        """The largest distance that counts as within the threshold."""
        similar = bool(self.tree.units.similarity_top)
        return largest_within(threshold, from_similarities=similar) + self.noise

    def k_at(self, threshold: float) -> int:
        """The number of clusters when the merges up to the threshold are kept."""
        return int(self.ks[np.count_nonzero(self.heights > self.widened(threshold))])

    def span_of(self, k: int) -> tuple[float, float]:
        """The thresholds that give k clusters: from the first, up to but not the second."""
        place = self.place_of(k)
        return float(self.heights[place]), float(self.heights[place - 1]) if place else np.inf


def merge_hierarchy(tree: Tree, purpose: str = "-k") -> Hierarchy:
    """The cuts of a linkage tree or an ultrametric one; `purpose` is named if it is neither."""
    try:
        heights = merge_heights(tree, purpose)
    except InputError as error:
        error.message += "\nA cut with --at works on any tree with branch lengths."
        raise
    return _hierarchy(tree, heights)


def threshold_hierarchy(tree: Tree) -> Hierarchy:
    """The cuts of any tree with lengths. Without merge distances, a clade counts by its width."""
    if tree.height is not None:
        return _hierarchy(tree, tree.height)
    if not tree.has_lengths:
        raise InputError("--at needs a length on every branch, but this tree lacks some.")
    if not tree.rooted:
        tree = root(tree, midpoint=True)
    tree = _resolved(without_zero_branches(tree))
    return _hierarchy(tree, _widths_and_reaches(tree)[0])


def _resolved(tree: Tree) -> Tree:
    """The tree with each polytomy as a ladder that joins its children from the shallowest up.

    Of equally deep children the narrower goes first, and then the one with the first name. So
    `(a:0,d:7,b:0)` becomes `((a:0,b:0):0,d:7)`, in which a and b are a clade of their own.
    """
    n, children = len(tree), np.bincount(tree.parent[:-1], minlength=len(tree.parent))
    if children.max() <= 2:
        return tree
    if (children == 1).any():
        tree = prune(tree, np.arange(n))
    widths, reaches = _widths_and_reaches(tree)
    level, leader, _ = _from_below(tree, name_order(tree.names), widths)
    depth = np.maximum(reaches + tree.length, 0.0)
    in_turn = np.lexsort((leader[:-1], level[:-1], depth[:-1], tree.parent[:-1]))
    is_first = np.diff(tree.parent[in_turn], prepend=-1) > 0
    is_last = np.append(is_first[1:], True)
    # Every child but the first brings a new node. A ladder's top one stands for the polytomy.
    rung = n - 1 + np.cumsum(~is_first) + is_first
    number = np.append(np.arange(n), rung[is_last])
    parent, length = np.arange(1, 2 * n), np.zeros(2 * n - 1)
    parent[number[in_turn]], length[number[in_turn]] = rung, tree.length[in_turn]
    parent[-1], length[-1] = -1, np.nan
    return Tree.unchecked(
        names=tree.names,
        parent=parent,
        length=length,
        rooted=True,
        units=tree.units,
        method=tree.method,
    )


def _widths_and_reaches(tree: Tree) -> tuple[Floats, Floats]:
    """For each node, the longest path between two tips that turns there, and down to one tip."""
    widths, reaches = np.zeros(len(tree.parent)), np.full(len(tree.parent), -np.inf)
    reaches[: len(tree)] = 0.0
    prepared(_widest_paths, 2 * len(widths))(tree.parent, tree.length, widths, reaches)
    return widths, reaches


def _from_below(tree: Tree, order: Ints, heights: Floats) -> tuple[Floats, Ints, Ints]:
    """Each clade's largest height, its first taxon, and the clusters gained by parting it."""
    nodes = len(tree.parent)
    level, leader, gain = np.maximum(heights, 0.0), np.full(nodes, len(tree)), np.full(nodes, -1)
    prepared(_carry_upward, 3 * nodes)(tree.parent, order, level, leader, gain)
    return level, leader, gain


def _hierarchy(tree: Tree, heights: Floats) -> Hierarchy:
    n, parent = len(tree), tree.parent
    is_linkage = tree.height is not None
    # A built tree's keys are its tips' places in name order, which saves sorting the names.
    ranks = tree.tip_key if is_linkage and not tree.rearranged else None
    order = name_order(tree.names) if ranks is None else np.argsort(ranks)
    level, leader, gain = _from_below(tree, order, heights)

    # Equal heights go by merge order, or else by size and name: children first in either case.
    merges = np.flatnonzero(gain > 0)
    ties = () if is_linkage else (leader[merges], tree.walk.size[merges])
    merges = merges[np.lexsort((*ties, level[merges]))[::-1]]
    ks, joins, leads_from = (np.zeros(size, dtype=np.int64) for size in (len(merges) + 1, n, n))
    prepared(_undo_merges, 3 * len(parent))(parent, leader, gain, merges, ks, joins, leads_from)
    noise = 0.0 if is_linkage else NOISE * float(level[-1])
    return Hierarchy(tree, order, joins, leads_from, ks, np.append(level[merges], 0.0), noise)


@walking
def _carry_upward(parent: Ints, order: Ints, level: Floats, leader: Ints, gain: Ints) -> None:
    """Give each node its subtree's largest height and first taxon, and count its children."""
    for taxon in range(len(order)):
        leader[order[taxon]] = taxon
    for node in range(len(parent) - 1):
        above = parent[node]
        level[above] = max(level[above], level[node])
        leader[above] = min(leader[above], leader[node])
        gain[above] += 1


@walking
def _undo_merges(
    parent: Ints, leader: Ints, gain: Ints, merges: Ints, ks: Ints, joins: Ints, leads_from: Ints
) -> None:
    """Undo the merges in turn. Each frees the first taxon of every child but its own first."""
    opens_at = np.empty(len(parent), dtype=np.int64)
    ks[0] = leads_from[0] = 1
    for at in range(len(merges)):
        ks[at + 1] = opens_at[merges[at]] = ks[at] + gain[merges[at]]
    for node in range(len(parent) - 1):
        taxon, above = leader[node], parent[node]
        if taxon != leader[above]:
            joins[taxon], leads_from[taxon] = leader[above], opens_at[above]


@walking
def _widest_paths(parent: Ints, length: Floats, widths: Floats, reach: Floats) -> None:
    for node in range(len(parent) - 1):
        above, arm = parent[node], reach[node] + length[node]
        widths[above] = max(widths[above], reach[above] + arm)
        reach[above] = max(reach[above], arm)


@walking
def _number_clusters(leads: Bools, joins: Ints, order: Ints, labels: Ints) -> None:
    count = 0
    for taxon in range(len(order)):
        if leads[taxon]:
            count += 1
            labels[order[taxon]] = count
        else:
            labels[order[taxon]] = labels[order[joins[taxon]]]
