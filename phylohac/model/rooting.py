"""Put a tree's root on an outgroup's branch or at the midpoint of its longest path."""

from collections.abc import Iterable

import numpy as np

from phylohac.errors import InputError, UsageError, listing
from phylohac.model.editing import unroot
from phylohac.model.names import as_names, find_names
from phylohac.model.sides import rooted_above, smallest_sides
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import prepared, walking


def root(tree: Tree, outgroup: str | Iterable[str] | None = None, midpoint: bool = False) -> Tree:
    """The same tree with a new root. Path lengths are kept, and support stays on its split.

    Parameters
    ----------
    tree
        Rooted or not; an old root is forgotten.
    outgroup
        One or more taxa. The root goes in the middle of the branch that parts them from the rest,
        and it is an error if no branch does.
    midpoint
        Put the root halfway between the two tips that are farthest apart.

    Notes
    -----
    Time and memory are linear in the number of tips.
    """
    wanted = as_names(outgroup)
    if bool(wanted) == midpoint:
        raise UsageError("a tree has one root.\nGive either --outgroup or --midpoint.")
    tips = find_names(wanted, tree.names, "--outgroup")
    if len(tips) == len(tree):
        raise InputError("the outgroup holds every taxon.\nLeave some of them for the ingroup.")
    if len(tree) == 1:
        return tree.changed(rooted=True)
    if midpoint and not tree.has_lengths:
        raise InputError(
            "midpoint rooting needs a length on every branch, and this tree lacks some.\n"
            "Root it with --outgroup."
        )
    if len(tree) == 2:
        half = float(tree.depth[:2].sum()) / 2
        pair = unroot(tree)
        return pair.changed(length=np.array([half, half, np.nan]), rooted=True)
    tree = unroot(tree)
    if midpoint:
        return rooted_above(tree, *_midpoint(tree))
    node = _outgroup_branch(tree, tips)
    return rooted_above(tree, node, tree.length[node] / 2)


def _outgroup_branch(tree: Tree, tips: Ints) -> int:
    """The node whose branch has the outgroup, and nothing else, on one side."""
    node, side = smallest_sides(tree, tips)[0]
    side[tips] = False
    if not side.any():
        return node
    intruders = [tree.names[tip] for tip in tree.walk.tip_order if side[tip]]
    raise InputError(
        f"an outgroup must be a clade, but the smallest one with "
        f"{listing([tree.names[tip] for tip in tips])} also holds {listing(intruders)}.\n"
        "Add those to --outgroup, name fewer taxa, or use --midpoint."
    )


def _midpoint(tree: Tree) -> tuple[int, float]:
    """The node below the middle of the longest path, and how far below it is."""
    reach, deepest = np.full(len(tree.parent), -np.inf), np.arange(len(tree.parent))
    reach[: len(tree)] = 0.0
    search = prepared(_middle_of_longest_path, 3 * len(reach))
    node, offset = search(tree.parent, tree.length, tree.walk.preorder, reach, deepest)
    return int(node), float(offset)


@walking
def _middle_of_longest_path(
    parent: Ints, length: Floats, preorder: Ints, reach: Floats, deepest: Ints
) -> tuple[int, float]:
    """`reach` becomes each node's distance to its farthest tip below, which is `deepest`."""
    longest, end, top = -np.inf, 0, 0
    for at in range(len(preorder) - 1, 0, -1):
        node = preorder[at]
        above, through = parent[node], reach[node] + length[node]
        path = through + reach[above]
        if through >= reach[above]:
            reach[above], deepest[above] = through, deepest[node]
        if path >= longest:
            longest, end, top = path, deepest[above], above
    node, left = end, longest / 2
    while left > length[node] and parent[node] != top:
        node, left = parent[node], left - length[node]
    return node, min(max(left, 0.0), length[node])
