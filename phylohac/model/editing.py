"""Smaller trees from a tree: fewer tips, fewer branches, or no root. Each takes linear time."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phylohac.errors import UsageError, counted, listing, note
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Bools, Floats, Ints
from phylohac.runtime.kernels import kernel, prepared

ZERO_LENGTH = 1e-12
"""A branch this short, relative to the longest, has no length."""


def prune(tree: Tree, kept_tips: Ints) -> Tree:
    """The tree that joins these tips, which it numbers in the order given.

    A node that is left with one child goes. Its two branches become one, with the sum of their
    lengths and the greater of their supports, since either is evidence for the split that remains.
    """
    n = len(tree)
    live = np.zeros(len(tree.parent), dtype=np.bool_)
    live[kept_tips] = True
    if len(kept_tips) == n:
        live[:] = True
    else:
        walk = tree.walk
        before = np.append(0, np.cumsum(live[walk.tip_order]))
        live = before[walk.first + walk.size] > before[walk.first]
    forks = np.bincount(tree.parent[:-1][live[:-1]], minlength=len(live)) > 1
    pruned = _keeping(tree, kept_tips, forks, joining=True)
    return pruned if tree.rooted else _without_root(pruned)


def contract(tree: Tree, nodes: Bools) -> Tree:
    """The tree without the branches above these nodes, whose children move up with their lengths.

    Tips and the root stay, whatever `nodes` says of them.
    """
    kept = ~nodes
    kept[: len(tree)], kept[-1] = False, len(tree) < len(kept)
    contracted = _keeping(tree, np.arange(len(tree)), kept, joining=False)
    return replace(contracted, height=None, height_max=None)


def unroot(tree: Tree) -> Tree:
    """The unrooted tree: the two branches at the root become one, and no node has one child."""
    return prune(replace(tree, rooted=False), np.arange(len(tree)))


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
    if collapse is not None and not (collapse == 0 or 1 <= collapse <= 100):
        meant = f"\nDid you mean {100 * collapse:g}?" if 0 < collapse < 1 else ""
        raise UsageError(f"--collapse is a support from 1 to 100, not {collapse:g}.{meant}")
    kept = list(trees) if keep_zero else all_without_zero_branches(trees)
    if collapse is None:
        return kept
    if all(tree.support is None for tree in kept):
        note("idle-option", "--collapse has no effect, because no tree has support values.")
    return [without_weak_branches(tree, collapse) for tree in kept]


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
        return replace(tree, height=None, height_max=None)
    other, dissolved = top
    length = tree.length.copy()
    length[other] += length[dissolved]
    support = None if tree.support is None else tree.support.copy()
    if support is not None:
        support[other] = np.fmax(support[other], support[dissolved])
    gone = np.arange(len(length)) == dissolved
    return contract(replace(tree, length=length, support=support), gone)


def _keeping(tree: Tree, tips: Ints, inner: Bools, joining: bool) -> Tree:
    """The tree on these tips and inner nodes, each under its nearest ancestor among them."""
    nodes = np.append(tips, np.flatnonzero(inner))
    number = np.full(len(inner) + 1, -1)  # The spare entry sends the root's -1 to -1.
    number[nodes] = np.arange(len(nodes))
    above, length = tree.parent.copy(), tree.length.copy()
    support = np.full(len(inner), np.nan) if tree.support is None else tree.support.copy()
    prepared(_bypass, len(above))(inner, joining, above, length, support)
    length, support = length[nodes], support[nodes]
    length[-1] = support[-1] = support[: len(tips)] = np.nan
    return replace(
        tree,
        names=tuple(map(tree.names.__getitem__, tips.tolist())),
        parent=number[above[nodes]],
        length=length,
        support=None if tree.support is None else support,
        labels={int(number[node]): text for node, text in tree.labels.items() if inner[node]},
        tip_key=tips.copy() if tree.tip_key is None else tree.tip_key[tips],
        height=None if tree.height is None else tree.height[nodes],
        height_max=None if tree.height_max is None else tree.height_max[nodes],
    )


@kernel
def _bypass(kept: Bools, joining: bool, above: Ints, length: Floats, support: Floats) -> None:
    """Point `above` at kept nodes only; with `joining`, take over the branches that are passed."""
    for node in range(len(above) - 2, -1, -1):
        passed = above[node]
        if not kept[passed]:
            above[node] = above[passed]
            if joining:
                length[node] += length[passed]
                if np.isnan(support[node]) or support[passed] > support[node]:
                    support[node] = support[passed]
