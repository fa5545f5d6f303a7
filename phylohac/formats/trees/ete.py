"""ete3, imported quietly, and its Newick writer made exact."""

import gc
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from types import ModuleType
from typing import Any

from phylohac.model.tree import Tree


@cache
def ete3() -> ModuleType:
    """The module, without the warnings that newer Pythons give about its source."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        warnings.simplefilter("ignore", DeprecationWarning)
        import ete3 as module
    return module  # type: ignore[no-any-return]


@contextmanager
def collector_paused() -> Iterator[None]:
    """While a large linked tree grows, Python would search it for garbage again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def child_lists(tree: Tree, nodes: Sequence[Any]) -> Iterator[tuple[Any, list[Any]]]:
    """Given an object for each node, every inner node's object with those of its children."""
    children = [nodes[child] for child in tree.walk.children.tolist()]
    starts = tree.walk.child_start.tolist()
    for node in range(len(tree), len(nodes)):
        yield nodes[node], children[starts[node] : starts[node + 1]]


def newick_of(tree: Tree, texts: Sequence[str]) -> str:
    """The tree with `texts[node]` written after each node, just as it is."""
    with collector_paused():
        nodes = list(map(_bare_node_class(), range(len(texts))))
        for node, children in child_lists(tree, nodes):
            node.children = children
            for child in children:
                child.up = node
        # Format 8 is names alone. The others round lengths, and invent those that are missing.
        text = nodes[-1].write(format=8, name_formatter=_Lookup(texts), format_root_node=True)
        for node in nodes:
            node.up = None  # Without cycles the nodes are freed at once.
        del nodes
    return str(text)


class _Lookup:
    """ete3 replaces punctuation in names, so it is given numbers and this as their formatter."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts

    def __mod__(self, number: str) -> str:
        return self.texts[int(number)]


@cache
def _bare_node_class() -> Any:
    class BareNode(ete3().Tree):  # type: ignore[misc]
        """An ete3 node without the features and the checked properties that writing never uses."""

        up = None
        children = ()

        def __init__(self, number: int) -> None:
            self.name = number

    return BareNode
