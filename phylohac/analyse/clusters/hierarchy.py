"""Every cut of a tree, in one compact description."""

from dataclasses import dataclass

import numpy as np

from phylohac.build.merges import NOISE
from phylohac.errors import InputError, counted
from phylohac.model.heights import merge_heights
from phylohac.model.names import name_order
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Bools, Floats, Ints
from phylohac.runtime.kernels import kernel, prepared

SIMILARITY_NOISE = 1e-15


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """The nested clusters of a rooted tree.

    Taxa are counted in name order, and a cluster goes by its first member. Taxon p leads a cluster
    in every cut into `leads_from[p]` clusters or more; in coarser cuts it is in the cluster of the
    earlier taxon `joins[p]`. So one pass over the taxa gives any cut, with its numbers.
    """

    tree: Tree
    """The tree that is cut: midpoint-rooted, if it came unrooted."""
    order: Ints
    """Taxon p is `tree.names[order[p]]`."""
    joins: Ints
    leads_from: Ints
    ks: Ints
    """The possible numbers of clusters, ascending from 1 to n. A polytomy skips some."""
    heights: Floats
    """For each of `ks`, the distance of the last merge that it keeps; 0 for the last."""
    noise: float
    """What rounding may have added to a height, beside its relative error."""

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
        return threshold * (1 + NOISE) + self.noise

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
        from phylohac.model.rooting import root

        tree = root(tree, midpoint=True)
    widths = np.zeros(len(tree.parent))
    prepared(_widest_paths, 2 * len(widths))(tree.parent, tree.length, len(tree), widths)
    return _hierarchy(tree, widths)


def _hierarchy(tree: Tree, heights: Floats) -> Hierarchy:
    n, parent = len(tree), tree.parent
    is_linkage = tree.height is not None
    # A built tree's keys are its tips' places in name order, which saves sorting the names.
    ranks = tree.tip_key if is_linkage else None
    order = name_order(tree.names) if ranks is None else np.argsort(ranks)
    level, leader = np.maximum(heights, 0.0), np.full(len(parent), n)
    gain = np.full(len(parent), -1)
    prepared(_carry_upward, 3 * len(parent))(parent, order, level, leader, gain)

    # Equal heights go by merge order, or else by size and name: children first in either case.
    forks = np.flatnonzero(gain > 0)
    ties = () if is_linkage else (leader[forks], tree.walk.size[forks])
    forks = forks[np.lexsort((*ties, level[forks]))[::-1]]
    ks, joins, leads_from = (np.zeros(size, dtype=np.int64) for size in (len(forks) + 1, n, n))
    prepared(_open_forks, 3 * len(parent))(parent, leader, gain, forks, ks, joins, leads_from)
    noise = 0.0 if is_linkage else NOISE * float(level[-1])
    if tree.units.similarity_top:
        noise += SIMILARITY_NOISE
    return Hierarchy(tree, order, joins, leads_from, ks, np.append(level[forks], 0.0), noise)


@kernel
def _carry_upward(parent: Ints, order: Ints, level: Floats, leader: Ints, gain: Ints) -> None:
    """Give each node its subtree's largest height and first taxon, and count its children."""
    for taxon in range(len(order)):
        leader[order[taxon]] = taxon
    for node in range(len(parent) - 1):
        above = parent[node]
        level[above] = max(level[above], level[node])
        leader[above] = min(leader[above], leader[node])
        gain[above] += 1


@kernel
def _open_forks(
    parent: Ints, leader: Ints, gain: Ints, forks: Ints, ks: Ints, joins: Ints, leads_from: Ints
) -> None:
    """Undo the merges in turn. Each frees the first taxon of every child but its own first."""
    opens_at = np.empty(len(parent), dtype=np.int64)
    ks[0] = leads_from[0] = 1
    for at in range(len(forks)):
        ks[at + 1] = opens_at[forks[at]] = ks[at] + gain[forks[at]]
    for node in range(len(parent) - 1):
        taxon, above = leader[node], parent[node]
        if taxon != leader[above]:
            joins[taxon], leads_from[taxon] = leader[above], opens_at[above]


@kernel
def _widest_paths(parent: Ints, length: Floats, n: int, widths: Floats) -> None:
    """The longest path between two tips that turns at each node."""
    reach = np.empty(len(parent))
    for node in range(len(parent)):
        reach[node] = 0.0 if node < n else -np.inf
    for node in range(len(parent) - 1):
        above, arm = parent[node], reach[node] + length[node]
        widths[above] = max(widths[above], reach[above] + arm)
        reach[above] = max(reach[above], arm)


@kernel
def _number_clusters(leads: Bools, joins: Ints, order: Ints, labels: Ints) -> None:
    count = 0
    for taxon in range(len(order)):
        if leads[taxon]:
            count += 1
            labels[order[taxon]] = count
        else:
            labels[order[taxon]] = labels[order[joins[taxon]]]
