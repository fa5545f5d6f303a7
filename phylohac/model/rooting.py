"""Put a tree's root on an outgroup's branch or at the midpoint of its longest path."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from phylohac.errors import InputError, UsageError, listing
from phylohac.model.editing import unroot
from phylohac.model.names import as_names, find_names, inverse
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import kernel, prepared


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
        return replace(tree, rooted=True)
    if midpoint and not tree.has_lengths:
        raise InputError(
            "midpoint rooting needs a length on every branch, and this tree lacks some.\n"
            "Root it with --outgroup."
        )
    if len(tree) == 2:
        half = float(tree.depth[:2].sum()) / 2
        parent, length = np.array([2, 2, -1]), np.array([half, half, np.nan])
        return Tree(
            tree.names,
            parent,
            length,
            True,
            None,
            {},
            tree.tip_key,
            name=tree.name,
            units=tree.units,
        )
    tree = unroot(tree)
    if midpoint:
        return _rooted_above(tree, *_midpoint(tree))
    node = _outgroup_branch(tree, tips)
    return _rooted_above(tree, node, tree.length[node] / 2)


def _outgroup_branch(tree: Tree, tips: Ints) -> int:
    """The node whose branch has the outgroup, and nothing else, on one side."""
    walk, n = tree.walk, len(tree)
    chosen = np.isin(walk.tip_order, tips)
    before = np.concatenate([[0], np.cumsum(chosen)])
    inside = (before[walk.first + walk.size] - before[walk.first])[walk.preorder[1:]]
    size = walk.size[walk.preorder[1:]]
    # The size of the side of each branch that holds the whole outgroup, or n if neither does.
    side = np.select([inside == len(tips), inside == 0], [size, n - size], n)
    at = int(side.argmin())
    node = int(walk.preorder[at + 1])
    if side[at] == len(tips):
        return node
    below = np.isin(walk.tip_order, walk.tips_of(node))
    among = np.ones(n, dtype=bool) if side[at] == n else below == (inside[at] > 0)
    intruders = [tree.names[tip] for tip in walk.tip_order[among & ~chosen]]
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


@kernel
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


def _rooted_above(tree: Tree, node: int, offset: float) -> Tree:
    """Cut the branch above `node`, and turn over the branches between there and the old root."""
    walk, count = tree.walk, len(tree.parent)
    start = walk.first[node]
    on_path = (walk.first <= start) & (start < walk.first + walk.size) & (np.arange(count) > node)
    path = np.flatnonzero(on_path)
    below = np.append(node, path[:-1])

    parent, branch = np.append(tree.parent, count), np.arange(count + 1)
    parent[path], branch[path] = below, below
    parent[[node, path[0]]] = count
    length = np.append(tree.length, np.nan)[branch]
    length[node], length[path[0]] = offset, tree.length[node] - offset

    # Parents must follow their children, so the path goes last, from the old root down.
    order = np.concatenate([np.flatnonzero(~on_path), path[::-1], [count]])
    number = inverse(order)
    return replace(
        tree,
        parent=np.append(number[parent[order[:-1]]], -1),
        length=length[order],
        rooted=True,
        support=None if tree.support is None else np.append(tree.support, np.nan)[branch[order]],
        labels={int(number[old]): label for old, label in tree.labels.items()},
        height=None,
        height_max=None,
    )
