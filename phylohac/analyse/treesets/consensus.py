"""The tree of the clades or splits that most of a set of trees share."""

from collections.abc import Iterable
from dataclasses import replace
from math import ceil, floor

import numpy as np

from phylohac.analyse.treesets.splits import NODES_A_STEP, Groups, find_groups, hang, taxon_numbers
from phylohac.errors import InputError, UsageError, counted, note
from phylohac.formats.interop import as_trees
from phylohac.model.editing import all_without_zero_branches, prune
from phylohac.model.names import name_order
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Bools, Ints
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.progress import stage
from phylohac.runtime.settings import Progress, running


def consensus(
    trees: Iterable[Tree],
    min_frequency: float = 0.5,
    burnin: float = 0.0,
    *,
    rooted: bool | None = None,
    keep_zero: bool = False,
    progress: Progress | None = None,
) -> Tree:
    """The majority-rule or strict consensus of trees on the same taxa.

    A branch's support is the percentage of trees that have it, and its length is its mean length
    in those trees. The tips are in name order.

    Parameters
    ----------
    trees
        As `read_trees` gives them.
    min_frequency
        From 0.5 to 1. A group is kept when it is in at least this share of the trees, and in more
        than half of them; 1 gives the strict consensus.
    burnin
        The share of the trees to skip at the start, rounded down.
    rooted
        Count clades, or else splits. By default clades, when every tree is rooted.
    keep_zero
        Count inner branches of zero length too.

    Notes
    -----
    Time and memory are about linear in the size of the input.
    """
    check_shares(min_frequency, burnin)
    given = as_trees(trees)
    trees = _after_burnin(given, burnin)
    if rooted is None:
        rooted = all(tree.rooted for tree in trees)
        if not rooted and any(tree.rooted for tree in trees):
            note(
                "mixed-rooting", "only some of the trees are rooted, so all are taken as unrooted."
            )
    if not keep_zero:
        trees = all_without_zero_branches(trees)
    # The first tree numbers the taxa. In name order, no order of tips or trees shows in the result.
    trees[0] = prune(replace(trees[0], rooted=rooted), name_order(trees[0].names))
    with running(progress=progress):
        try:
            groups = find_groups(trees, rooted)
        except InputError:
            taxon_numbers(given)  # Names a tree with other taxa by its place before the burn-in.
            raise
        # Rounding keeps a share such as 0.07 of 100 trees at 7.
        needed = max(ceil(round(min_frequency * len(trees), 6)), len(trees) // 2 + 1)
        return _tree_of(trees, groups, groups.counts >= needed, rooted)


def check_shares(min_frequency: float, burnin: float) -> None:
    """Refuse bad options, which a command can do before it reads a large file."""
    if not 0.5 <= min_frequency <= 1:
        raise UsageError(
            f"--min-frequency is a share from 0.5 to 1, not {min_frequency:g}.\n"
            "Use 0.5 for majority rule, 0.95 for 95% of the trees, or 1 for the strict consensus."
        )
    if not 0 <= burnin < 1:
        raise UsageError(
            f"--burnin is a share from 0 to less than 1, not {burnin:g}.\n"
            "Use 0.25 to skip the first quarter of the trees."
        )


def _after_burnin(trees: list[Tree], burnin: float) -> list[Tree]:
    if not trees:
        raise InputError("a consensus needs trees, but there are none.")
    skipped = min(floor(round(burnin * len(trees), 6)), len(trees) - 1)
    if burnin:
        note(
            "burn-in",
            f"the burn-in skipped {skipped:,} of {counted(len(trees), 'tree')}.",
            routine=True,
        )
    return trees[skipped:]


def _tree_of(trees: list[Tree], groups: Groups, kept: Bools, rooted: bool) -> Tree:
    """The tree with one node for each kept group, from the smallest up, and a root."""
    n = len(groups.names)
    if n == 1:
        return Tree(groups.names, np.array([-1]), np.array([np.nan]), rooted, name="consensus")
    chosen = np.flatnonzero(kept)
    chosen = chosen[np.argsort(groups.sizes[chosen], kind="stable")]
    node_of = np.full(len(groups) + 1, len(chosen))  # All else, and -1 too, goes to the root.
    node_of[chosen] = np.arange(len(chosen))
    nodes = node_of[groups.ids]
    parent = np.full(len(chosen) + 1, len(chosen))
    parents = np.concatenate([tree.parent for tree in trees])
    nest, step = prepared(_nest, 6 * len(nodes)), max(1, NODES_A_STEP // (2 * n))
    with stage("Building the consensus", len(trees)) as advance:
        for first in range(0, len(trees), step):
            start = groups.start[first : first + step + 1]
            nest(parents, nodes, start, rooted, parent)
            advance(len(start) - 1)
    parent[-1] = -1

    counts = np.append(groups.counts[chosen], np.nan)
    length = np.bincount(nodes, np.concatenate([tree.length for tree in trees])) / counts
    if np.isnan(length[:-1]).any():
        length[:] = np.nan
    support = 100 * counts / len(trees)
    support[:n] = np.nan
    return Tree(
        groups.names, parent, length, rooted, support, name="consensus", units=trees[0].units
    )


@kernel
def _nest(parents: Ints, nodes: Ints, start: Ints, rooted: bool, enclosing: Ints) -> None:
    """Lower each consensus node's `enclosing` one to any that stands next above it in a tree.

    A group and its parent are each in more than half of the trees, so some tree has both.
    `nodes` gives the consensus node for each branch of the trees, or else the root.
    """
    top = len(enclosing) - 1
    for tree in range(len(start) - 1):
        parent, own = parents[start[tree] : start[tree + 1]], nodes[start[tree] : start[tree + 1]]
        hung, branch = np.empty(len(parent) + 1, np.int64), np.arange(len(parent))
        if not rooted:
            first_taxon = 0
            while own[first_taxon] != 0:
                first_taxon += 1
            hang(parent, first_taxon, hung, branch)
            parent = hung
        nearest = np.full(len(parent), top)
        for node in range(len(own)):
            if rooted or own[node] != 0:
                nearest[branch[node]] = own[node]
        for node in range(len(parent) - 2, -1, -1):
            above = nearest[parent[node]]
            if nearest[node] == top:
                nearest[node] = above
            elif nearest[node] != above:
                enclosing[nearest[node]] = min(enclosing[nearest[node]], above)
