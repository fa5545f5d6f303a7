"""The tree of the clades or splits that most of a set of trees share."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from math import floor, frexp, fsum, ldexp

import numpy as np

from phylohac.analyse.treesets.greedy import compatible_splits
from phylohac.analyse.treesets.rerooting import root_on_tip
from phylohac.analyse.treesets.splits import NO_SPLIT, NODES_A_STEP, SplitIndex, index_splits
from phylohac.analyse.treesets.taxa import taxon_numbers
from phylohac.errors import InputError, UsageError, counted, note
from phylohac.model.editing import all_without_zero_branches, prune
from phylohac.model.names import name_order
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.progress import stage


def consensus(
    given: Sequence[Tree],
    min_frequency: float = 0.5,
    burnin: float = 0.0,
    *,
    runs: Sequence[int] = (),
    rooted: bool | None = None,
    keep_zero: bool = False,
) -> Tree:
    """The greedy, majority-rule or strict consensus, with the tips in name order.

    A branch's support is the percentage of the trees' weight that has it, and its length is the
    weighted mean in those trees. If the trees come from several chains, `runs` has their lengths.
    """
    trees = _with_weight(_after_burnin(list(given), burnin, runs))
    is_rooting_assumed = rooted is None
    if rooted is None:
        rooted = all(tree.rooted for tree in trees)
        if not rooted and any(tree.rooted for tree in trees):
            note(
                "mixed-rooting", "only some of the trees are rooted, so all are taken as unrooted."
            )
    if not keep_zero:
        trees = all_without_zero_branches(trees)
    # The first tree numbers the taxa. In name order, no order of tips or trees shows in the result.
    trees[0] = prune(trees[0].changed(rooted=rooted), name_order(trees[0].names))
    try:
        splits = index_splits(trees, rooted)
    except InputError:
        taxon_numbers(given)  # Names a tree with other taxa by its place before the burn-in.
        raise
    if rooted and is_rooting_assumed:
        _note_different_roots(trees, splits)
    return _tree_of(trees, splits, min_frequency, rooted)


def check_shares(min_frequency: float, burnin: float) -> None:
    """Refuse bad options, which a command can do before it reads a large file."""
    if not 0 <= min_frequency <= 1:
        raise UsageError(
            f"--min-frequency is a share from 0 to 1, not {min_frequency:g}.\n"
            "Use 0 for the greedy consensus, 0.5 for majority rule, 0.95 for 95% of the trees, "
            "or 1 for the strict consensus."
        )
    if not 0 <= burnin < 1:
        raise UsageError(
            f"--burnin is a share from 0 to less than 1, not {burnin:g}.\n"
            "Use 0.25 to skip the first quarter of the trees."
        )


def _after_burnin(trees: list[Tree], burnin: float, runs: Sequence[int]) -> list[Tree]:
    """Each run has a start of its own. Files of one tree each are a single run."""
    if not burnin:
        return trees
    if len({tree.weight for tree in trees}) > 1:
        raise InputError(
            "--burnin skips the start of a chain, but these trees have weights, so they are a "
            "summary of one, usually with the likeliest first.\nLeave out --burnin."
        )
    runs, kept = runs if max(runs, default=1) > 1 else [len(trees)], []
    for size, stop in zip(runs, accumulate(runs), strict=True):
        kept += trees[stop - size + min(floor(round(burnin * size, 6)), size - 1) : stop]
    where = f", at the start of each of {len(runs):,} runs" * (len(runs) > 1)
    note(
        "burn-in",
        f"the burn-in skipped {len(trees) - len(kept):,} of {counted(len(trees), 'tree')}{where}.",
        routine=True,
    )
    return kept


def _with_weight(trees: list[Tree]) -> list[Tree]:
    """The trees that count. If they weigh the same, that is 1 each."""
    weights = {tree.weight for tree in trees}
    if weights == {1}:
        return trees
    if weights == {0}:
        raise InputError("a consensus needs a tree with some weight, but every weight is 0.")
    if len(weights) == 1:
        return [tree.changed(weight=1.0) for tree in trees]
    note("weighted-trees", "each tree counts by its weight, as given by [&W].", routine=True)
    return [tree for tree in trees if tree.weight > 0]


def _note_different_roots(trees: list[Tree], clades: SplitIndex) -> None:
    """A root goes by the clades directly under it."""
    roots: Counter[frozenset[int]] = Counter()
    for at, tree in enumerate(trees):
        own = clades.of(at)
        roots[frozenset(own[own[tree.parent] == NO_SPLIT].tolist()) - {NO_SPLIT}] += 1
    if len(roots) > 1:
        note(
            "different-roots",
            f"the trees are rooted in {len(roots):,} different ways, the commonest in "
            f"{max(roots.values()):,} of {len(trees):,}. Clades were counted, so another root "
            "lowers the support.\nIf the roots are arbitrary use --unrooted; if not, --rooted.",
        )


def _weight_of_each(splits: SplitIndex, weights: Floats) -> Floats:
    """The summed weight of the trees that have each split."""
    if (weights == 1).all():
        return splits.counts.astype(np.float64)
    total = np.zeros(len(splits) + 1)  # The last entry takes NO_SPLIT.
    for tree in np.argsort(weights).tolist():  # The same sums for any order of trees.
        total[splits.of(tree)] += weights[tree]
    return total[:-1]


def _tree_of(trees: list[Tree], splits: SplitIndex, min_frequency: float, rooted: bool) -> Tree:
    """The tree with one node for each split that is frequent enough, from the smallest up."""
    n = len(splits.names)
    if n == 1:
        return Tree(splits.names, np.array([-1]), np.array([np.nan]), rooted, name="consensus")
    weights = np.array([tree.weight for tree in trees])
    whole, held = fsum(weights), _weight_of_each(splits, weights)
    # Counted in trees and rounded, so that 0.07 of 100 is 7, and weights of 0.1 and 0.7 are 0.8.
    votes, needed = (held / whole * len(trees)).round(6), np.round(min_frequency * len(trees), 6)
    if is_greedy := min_frequency < 0.5:
        inner = n + np.flatnonzero(votes[n:] >= needed)
        # The hash settles a tie by the taxa alone, whatever the order of the trees.
        hashes, sizes = splits.catalogue.hash[inner], splits.sizes[inner].astype(np.int64)
        turn = np.lexsort([hashes, sizes, -votes[inner]])
        chosen, parent = compatible_splits(splits, inner[turn], rooted)
    else:
        chosen = np.flatnonzero((votes > len(trees) / 2) & (votes >= needed))
        chosen = chosen[np.argsort(splits.sizes[chosen], kind="stable")]
    node_of = np.full(len(splits) + 1, len(chosen))  # All else goes to the root.
    node_of[chosen] = np.arange(len(chosen))
    nodes = node_of[splits.ids]
    if not is_greedy:
        parent = _majority_parents(trees, splits, nodes, len(chosen), rooted)

    held = np.append(held[chosen], np.nan)
    lengths = np.concatenate([tree.length for tree in trees])
    support = 100 * held / whole
    if (weights != 1).any():
        lengths *= np.repeat(weights, np.diff(splits.start))
        support = support.round(10)
    lengths[nodes == len(chosen)] = 0
    if np.isnan(lengths).any():
        length = np.full(len(held), np.nan)
    else:
        length = _sums_in_any_order(nodes, lengths) / held
    support[:n] = np.nan
    return Tree(
        splits.names, parent, length, rooted, support, name="consensus", units=trees[0].units
    )


def _sums_in_any_order(bins: Ints, values: Floats) -> Floats:
    """As `np.bincount`, with the same last digit however the values are ordered.

    The values are added a slice of their bits at a time, so narrow that no sum is rounded.
    """
    sums, bits = np.zeros(bins.max() + 1), 53 - len(values).bit_length()
    while 0 < (largest := max(values.max(), -values.min())) < np.inf:
        step = ldexp(1, max(frexp(largest)[1] - bits, -1074))
        leading = np.trunc(values / step) * step
        sums += np.bincount(bins, leading)
        values = values - leading
    return sums + np.bincount(bins, values) if largest else sums


def _majority_parents(
    trees: list[Tree], splits: SplitIndex, nodes: Ints, root: int, rooted: bool
) -> Ints:
    """In linear time. `nodes` gives the consensus node for each branch of the trees."""
    parent, parents = np.full(root + 1, root), np.concatenate([tree.parent for tree in trees])
    nest, step = prepared(_nest, 6 * len(nodes)), max(1, NODES_A_STEP // (2 * len(splits.names)))
    with stage("Building the consensus", len(trees)) as advance:
        for first in range(0, len(trees), step):
            start = splits.start[first : first + step + 1]
            nest(parents, nodes, start, rooted, parent)
            advance(len(start) - 1)
    parent[-1] = -1
    return parent


@kernel
def _nest(parents: Ints, nodes: Ints, start: Ints, rooted: bool, enclosing: Ints) -> None:
    """Lower each consensus node's `enclosing` one to any that stands next above it in a tree.

    A split and its parent each hold over half of the trees' weight, so some tree has both.
    `nodes` gives the consensus node for each branch of the trees, or else the root.
    """
    top = len(enclosing) - 1
    for tree in range(len(start) - 1):
        parent, own = parents[start[tree] : start[tree + 1]], nodes[start[tree] : start[tree + 1]]
        rerooted, branch = np.empty(len(parent) + 1, np.int64), np.arange(len(parent))
        if not rooted:
            first_taxon = 0
            while own[first_taxon] != 0:
                first_taxon += 1
            root_on_tip(parent, first_taxon, rerooted, branch)
            parent = rerooted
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
