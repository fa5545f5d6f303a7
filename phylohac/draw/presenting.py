"""What a drawing calls a tree, and where it hangs one that has no root."""

from phylohac.build.methods import METHODS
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
