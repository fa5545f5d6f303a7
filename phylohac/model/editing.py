"""Edited trees: fewer tips or branches, no root, other names or another order. None recurses."""

from collections.abc import Iterable, Sequence

import numpy as np

from phylohac.errors import InputError, UsageError, counted, listing, note
from phylohac.model.names import checked_names
from phylohac.model.sides import chosen_below, rooted_above, smallest_sides
from phylohac.model.tree import Tree
from phylohac.model.walk import depths
from phylohac.runtime.arrays import Bools, Floats, Ints
from phylohac.runtime.kernels import kernel, prepared, walking

ZERO_LENGTH = 1e-12
"""A branch this short, relative to the longest, has no length."""


def prune(tree: Tree, kept_tips: Ints) -> Tree:
    """The tree that joins these tips, which it numbers in the order given.

    A node that is left with one child goes. Its two branches become one, with the sum of their
    lengths and the greater of their supports, since either is evidence for the split that remains.
    """
    is_whole = len(kept_tips) == len(tree)
    above = (
        tree.parent[:-1] if is_whole else tree.parent[:-1][chosen_below(tree, kept_tips)[:-1] > 0]
    )
    forks = np.bincount(above, minlength=len(tree.parent)) > 1
    pruned = _keeping(tree, kept_tips, forks, join_lengths=True, join_support=True)
    if not is_whole:
        pruned = pruned.changed(method=None)  # Without the others it could merge these otherwise.
    return pruned if tree.rooted else _without_root(pruned)


def clade(tree: Tree, tips: Ints) -> Tree:
    """The smallest clade that holds these tips, as a rooted tree.

    In an unrooted tree that is the smallest side of a branch that holds them, rooted where the
    branch joins it, or the tree itself if they are all its tips.
    """
    if not tree.rooted:
        whole = unroot(tree)
        if not (sides := smallest_sides(whole, tips)):
            return tree
        if len(sides) > 1:
            note(
                "tied-clade",
                "the tree is unrooted, and several clades of one size hold these taxa; the first "
                "is taken.\nRoot the tree first, with --outgroup or --midpoint.",
            )
        node, side = sides[0]
        if side.sum() == 1:
            return prune(whole, np.flatnonzero(side)).changed(rooted=True)
        tree, tips = rooted_above(whole, node, 0.0), np.flatnonzero(side)
    walk, top = tree.walk, _common_ancestor(tree, tips)
    offset = walk.first - walk.first[top]
    inner = (offset >= 0) & (offset < walk.size[top])
    inner[: len(tree)] = inner[top + 1 :] = False
    part = _keeping(tree, np.sort(walk.tips_of(top)), inner)
    # A linkage would make the same merges of a clade's taxa alone; neighbour joining need not.
    return part if tree.height is not None else part.changed(method=None)


def is_monophyletic(tree: Tree, tips: Ints) -> bool:
    """Whether these tips are a clade; in an unrooted tree, whether a branch parts them off."""
    inside, size = chosen_below(tree, tips), tree.walk.size
    count = inside[-1]
    if ((inside == count) & (size == count)).any():
        return True
    return not tree.rooted and bool(((inside == 0) & (size == len(tree) - count)).any())


def ladderize(tree: Tree) -> Tree:
    """The same tree with each node's children in order of their number of tips, fewest first."""
    walk = tree.walk
    children = walk.children[np.lexsort((walk.size[walk.children], tree.parent[walk.children]))]
    before = np.cumsum(walk.size[children]) - walk.size[children]
    # A tip's place is the sum, over the nodes above it, of the tips under their elder siblings.
    elder = np.zeros(len(tree.parent))
    elder[children] = before - before[walk.child_start[tree.parent[children]]]
    place = depths(tree.parent, elder)[: len(tree)].astype(np.int64)
    return tree.changed(tip_key=place, rearranged=True)


def with_names(tree: Tree, names: Iterable[object]) -> Tree:
    """The same tree, shown in the same order, with a new name for each of `tree.names`."""
    texts = checked_names(names)
    if len(texts) != len(tree):
        raise InputError(f"a tree of {len(tree):,} tips needs as many names, not {len(texts):,}.")
    return tree.changed(names=texts, rearranged=True)


def collapse(tree: Tree, support: float) -> Tree:
    """The tree without the branches whose support is known and below `support`.

    Each one's length is added to the branches below it, so every node that stays is as far from
    the root, and merges at the same height, as before.
    """
    _require_threshold([tree], support)
    forks = prune(tree, np.arange(len(tree)))
    kept = _inner_except(forks, branch_support(forks) < support)
    if kept[len(tree) :].all():
        return tree
    return _keeping(forks, np.arange(len(tree)), kept, join_lengths=True).changed(method=None)


def contract(tree: Tree, nodes: Bools) -> Tree:
    """The tree without the branches above these nodes, whose children move up with their lengths.

    Tips and the root stay, whatever `nodes` says of them.
    """
    return _without_merges(_keeping(tree, np.arange(len(tree)), _inner_except(tree, nodes)))


def unroot(tree: Tree) -> Tree:
    """The unrooted tree: the two branches at the root become one, and no node has one child."""
    return prune(tree.changed(rooted=False), np.arange(len(tree)))


def without_weak_branches(tree: Tree, support: float) -> Tree:
    """The tree without the branches whose support is known and below `support`."""
    tree = prune(tree, np.arange(len(tree)))
    return contract(tree, branch_support(tree) < support)


def branch_support(tree: Tree) -> Floats:
    """Each node's support, or NaN. Two branches at the root share a value that only one has."""
    if tree.support is None:
        return np.full(len(tree.parent), np.nan)
    support = tree.support.copy()
    top = np.flatnonzero(tree.parent == tree.root)
    if len(top) == 2 and top[0] >= len(tree):
        support[top] = np.where(np.isnan(support[top]), support[top[::-1]], support[top])
    return support


def without_zero_branches(tree: Tree) -> Tree:
    """The tree without its inner branches of no length; the same object if it has none.

    Rooting on an outgroup may leave nothing on one side of the root. That is still the branch
    that the root lies on, so it stays unless the other side has no length either.
    """
    if not _is_zero(tree.length)[len(tree) : -1].any():
        return tree
    forks = prune(tree, np.arange(len(tree)))
    zero = _is_zero(forks.length)
    top = np.flatnonzero(forks.parent == forks.root)
    if len(top) == 2:
        zero[top] = zero[top].all()
    return contract(forks, zero) if zero[len(tree) : -1].any() else tree


def all_without_zero_branches(trees: Sequence[Tree]) -> list[Tree]:
    """`without_zero_branches` for each tree, with one note if it changes any."""
    results = list(trees)
    for at in _with_short_branches(trees).tolist():
        results[at] = without_zero_branches(trees[at])
    changed = [tree.name for result, tree in zip(results, trees, strict=True) if result is not tree]
    if changed:
        named = all(changed) and len(set(changed)) == len(changed) <= 5
        note(
            "zero-branches",
            "inner branches of zero length are no evidence, so they were contracted in "
            f"{listing(changed) if named else counted(len(changed), 'tree')}; "
            "--keep-zero keeps them.",
        )
    return results


def evidence_in(trees: Sequence[Tree], collapse: float | None, keep_zero: bool) -> list[Tree]:
    """The trees as comparisons take them: without zero branches, nor support below `collapse`."""
    if collapse is not None:
        _require_threshold(trees, collapse)
    kept = list(trees) if keep_zero else all_without_zero_branches(trees)
    if collapse is None:
        return kept
    return [without_weak_branches(tree, collapse) for tree in kept]


def require_chosen_support(tree: Tree) -> None:
    """Refuse a tree whose labels hold three or more values, since none is right for every file."""
    if tree.support is None and (several := tree.support_labels):
        raise InputError(
            f"a branch needs one support value, but this tree's labels hold several, such as "
            f"{next(iter(several.values()))}.\nChoose one with --support-value N, counted from 1."
        )


def check_support(support: float, option: str) -> None:
    if not (support == 0 or 1 <= support <= 100):
        meant = f"\nDid you mean {100 * support:g}?" if 0 < support < 1 else ""
        raise UsageError(f"{option} is a support from 1 to 100, not {support:g}.{meant}")


def _require_threshold(trees: Sequence[Tree], support: float) -> None:
    check_support(support, "--collapse")
    for tree in trees:
        require_chosen_support(tree)
    if all(tree.support is None for tree in trees):
        note("idle-option", "--collapse has no effect, because no tree has support values.")


def _common_ancestor(tree: Tree, tips: Ints) -> int:
    inside = chosen_below(tree, tips)
    return int(inside.argmax())


def _inner_except(tree: Tree, nodes: Bools) -> Bools:
    kept = ~nodes
    kept[: len(tree)], kept[-1] = False, len(tree) < len(kept)
    return kept


def _without_merges(tree: Tree) -> Tree:
    """A linkage tree whose nodes have moved is no longer that linkage's."""
    if tree.height is None:
        return tree
    return tree.changed(height=None, height_max=None, method=None)


def _with_short_branches(trees: Sequence[Tree]) -> Ints:
    """The trees that may have a zero branch. One look at all the lengths spares one at each."""
    zero = np.flatnonzero(_is_zero(np.concatenate([tree.length for tree in trees])))
    if not len(zero):
        return zero
    ends = np.cumsum([len(tree.length) for tree in trees])
    forks = np.array([len(tree.length) - len(tree) for tree in trees])
    return np.flatnonzero(np.searchsorted(zero, ends - forks) < np.searchsorted(zero, ends - 1))


def _is_zero(length: Floats) -> Bools:
    extremes = np.fmax.reduce(length[:-1], initial=0), np.fmin.reduce(length[:-1], initial=0)
    limit = ZERO_LENGTH * float(np.abs(extremes).max())
    return (-limit <= length) & (length <= limit)


def _without_root(tree: Tree) -> Tree:
    """Dissolve the last child of a root that has two; that child is a fork if either is."""
    top = np.flatnonzero(tree.parent == tree.root)
    if len(top) != 2 or len(tree) < 3:
        return _without_merges(tree)
    other, dissolved = top
    length = tree.length.copy()
    length[other] = _joined(length[other], length[dissolved])
    support = None if tree.support is None else tree.support.copy()
    if support is not None:
        support[other] = np.fmax(support[other], support[dissolved])
    gone = np.arange(len(length)) == dissolved
    return contract(tree.changed(length=length, support=support), gone)


def _keeping(
    tree: Tree, tips: Ints, inner: Bools, *, join_lengths: bool = False, join_support: bool = False
) -> Tree:
    """The tree on these tips and inner nodes, each under its nearest ancestor among them.

    A branch may take over the lengths and the support of the branches that it passes.
    """
    nodes = np.append(tips, np.flatnonzero(inner))
    number = np.full(len(inner) + 1, -1)  # The spare entry sends the root's -1 to -1.
    number[nodes] = np.arange(len(nodes))
    above, length = tree.parent.copy(), tree.length.copy()
    support = np.full(len(inner), np.nan) if tree.support is None else tree.support.copy()
    prepared(_bypass, len(above))(inner, join_lengths, join_support, above, length, support)
    length, support = length[nodes], support[nodes]
    length[-1] = support[-1] = support[: len(tips)] = np.nan
    return tree.changed(
        names=tuple(map(tree.names.__getitem__, tips.tolist())),
        parent=number[above[nodes]],
        length=length,
        support=None if tree.support is None else support,
        first_support=None if tree.first_support is None else tree.first_support[nodes],
        labels={int(number[node]): text for node, text in tree.labels.items() if inner[node]},
        tip_key=tips.copy() if tree.tip_key is None else tree.tip_key[tips],
        height=None if tree.height is None else tree.height[nodes],
        height_max=None if tree.height_max is None else tree.height_max[nodes],
    )


@walking
def _bypass(
    kept: Bools,
    join_lengths: bool,
    join_support: bool,
    above: Ints,
    length: Floats,
    support: Floats,
) -> None:
    """Point `above` at kept nodes only."""
    for node in range(len(above) - 2, -1, -1):
        passed = above[node]
        if not kept[passed]:
            above[node] = above[passed]
            if join_lengths:
                length[node] = _joined(length[node], length[passed])
            if join_support and (np.isnan(support[node]) or support[passed] > support[node]):
                support[node] = support[passed]


@kernel
def _joined(one: float, other: float) -> float:
    """The length of two branches end to end. A missing length adds nothing."""
    return other if np.isnan(one) else one if np.isnan(other) else one + other
