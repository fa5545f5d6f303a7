"""What a drawing calls a tree, and where it hangs one that has no root."""

import numpy as np

from phylohac.build.methods import METHODS
from phylohac.errors import note
from phylohac.model.rooting import root
from phylohac.model.tree import Tree

MIDPOINT_CAPTION = "The tree is unrooted, and is drawn from its midpoint."


def title_of(tree: Tree) -> str:
    """A tree's heading: its method's name in words, or whatever its file calls it."""
    if tree.method is None or tree.name != tree.method:
        return tree.name or "Tree"
    return METHODS[tree.method].heading


def with_a_root(tree: Tree) -> Tree:
    """An unrooted tree hangs from any node. Its midpoint is fairer, and is where it is cut."""
    return tree if tree.rooted or not tree.has_lengths else root(tree, midpoint=True)


def note_undrawn_support(tree: Tree) -> None:
    if tree.support is None and (several := tree.support_labels):
        note(
            "support-unchosen",
            "no support is drawn, as the labels hold several values, such as "
            f"{next(iter(several.values()))}.\nChoose one with --support-value N, counted from 1.",
        )


def on_undrawn_lengths(tree: Tree) -> str:
    """A caption for a tree that has some lengths, but not all that a phylogram needs."""
    is_partial = not tree.has_lengths and not np.isnan(tree.length[:-1]).all()
    return "Branch lengths are not drawn, as some branches have none." * is_partial
