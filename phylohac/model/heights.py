"""The distance at which each node of a tree joins its children."""

import numpy as np

from phylohac.errors import InputError
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import prepared, walking


def merge_heights(tree: Tree, purpose: str) -> Floats:
    """Each node's merge distance: 0 at a tip, and twice an inner node's height above its tips.

    A linkage tree keeps its own. Any other must be rooted and ultrametric, or the error says that
    `purpose` needs such a tree.
    """
    if tree.height is not None:
        return tree.height
    if not (tree.has_lengths and tree.rooted and tree.is_ultrametric):
        raise InputError(
            f"{purpose} needs a linkage tree or a rooted ultrametric one,\n"
            f"but {_shortcoming(tree)}.\nBuild the tree with a linkage such as -m upgma."
        )
    height = np.full(len(tree.parent), -np.inf)
    height[: len(tree)] = 0.0
    prepared(_raise_parents, len(height))(tree.parent, 2 * tree.length, height)
    return height


def merge_order(tree: Tree, height: Floats) -> Ints:
    """The nodes with several children, in the order of merging: never one before its child."""
    forks = np.flatnonzero(np.diff(tree.walk.child_start) > 1)
    if tree.height is not None:
        return forks
    highest_below = height.copy()
    prepared(_raise_parents, len(height))(tree.parent, np.zeros(len(height)), highest_below)
    return forks[np.argsort(highest_below[forks], kind="stable")]


def _shortcoming(tree: Tree) -> str:
    subject = f"the {tree.name} tree" if tree.name else "this tree"
    if tree.name.isdecimal():  # A file's unnamed trees go by number.
        subject = f"tree {tree.name}"
    if not tree.has_lengths:
        return f"{subject} lacks branch lengths"
    if not tree.rooted:
        return f"{subject} is unrooted"
    depth = tree.depth[: len(tree)]
    return f"the tips of {subject} lie from {depth.min():.6g} to {depth.max():.6g} below its root"


@walking
def _raise_parents(parent: Ints, rise: Floats, height: Floats) -> None:
    for node in range(len(parent) - 1):
        height[parent[node]] = max(height[parent[node]], height[node] + rise[node])
