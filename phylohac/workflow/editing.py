"""The public calls that edit a tree."""

from collections.abc import Iterable

from phylohac.formats.interop import as_tree
from phylohac.model import rooting
from phylohac.model.tree import Tree


def root(tree: Tree, outgroup: str | Iterable[str] | None = None, midpoint: bool = False) -> Tree:
    """The same tree with a new root. Path lengths are kept, and support stays on its split."""
    return rooting.root(as_tree(tree), outgroup, midpoint)
