"""From a list of nodes, children first, to a Tree: the last step of every tree reader."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from phylohac.errors import InputError
from phylohac.formats.trees.inner_labels import interpret
from phylohac.model.names import checked_names, numbered
from phylohac.model.tree import ULTRAMETRIC_TOLERANCE, Tree
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import kernel, prepared, walking

Node = TypeVar("Node")


class Listed(NamedTuple):
    """A node as a file or another library has it. A number that is absent is NaN."""

    level: int
    is_tip: bool
    label: str
    length: float
    support: float


def tree_of(
    nodes: Sequence[Listed], rooted: bool | None, name: str, *, all_names: bool, percent: bool
) -> Tree:
    """The tree of nodes listed children first. With `rooted` None its shape decides.

    `interpret` explains the last two arguments.
    """
    names = tip_names([node.label for node in nodes if node.is_tip])
    inner = [node for node in nodes if not node.is_tip]
    labels, stated = [node.label for node in inner], np.array([node.support for node in inner])
    length = np.array([node.length for node in nodes], dtype=np.float64)
    if np.isinf(length).any():
        raise InputError("a branch length must be finite, but one is infinite.")
    inner_nodes = interpret(labels, stated, len(names), all_names, percent)
    level, place = np.array([node.level for node in nodes]), np.arange(len(names))
    parent, above = np.empty_like(level), np.empty_like(length)
    seems_rooted = prepared(link, 3 * len(nodes))(level, length, place, parent, above)
    rooted = bool(seems_rooted if rooted is None else rooted)
    return Tree.unchecked(
        names=names, parent=parent, length=above, rooted=rooted, name=name, **inner_nodes._asdict()
    )


def children_first(
    root: Node, children: Callable[[Node], Sequence[Node]]
) -> Iterator[tuple[Node, int, bool]]:
    """Each node of a linked tree, the number of its ancestors, and whether it is a tip."""
    pending = [(root, 0, False)]
    while pending:
        node, level, opened = pending.pop()
        if opened or not (below := children(node)):
            yield node, level, not opened
        else:
            pending.append((node, level, True))
            pending.extend((child, level + 1, False) for child in reversed(below))


def tip_names(labels: Sequence[str]) -> tuple[str, ...]:
    """The checked names, or numbers if no tip has one."""
    return checked_names(labels if any(labels) else numbered(len(labels)))


def rooted_by_shape(tree: Tree) -> bool:
    """What a reader takes the tree for when its file does not say."""
    return bool(prepared(_seems_rooted, 2 * len(tree.parent))(tree.parent, tree.length, len(tree)))


@walking
def link(level: Ints, length: Floats, place: Ints, parent: Ints, above: Floats) -> bool:
    """Number listed nodes as a Tree does, fill `parent` and `above`, and say if it seems rooted.

    Tip t is the one listed in `place[t]` among the tips. Read backwards, a node's parent is the
    last node seen one level up.
    """
    tips, inner = len(place), len(level)
    tip_at, last_seen = np.zeros(tips + 1, dtype=np.int64), np.empty(inner + 1, dtype=np.int64)
    for tip in range(tips):
        tip_at[place[tip]] = tip
    last_seen[0] = -1
    for at in range(len(level) - 1, -1, -1):
        is_tip = 1 if at == 0 or level[at - 1] <= level[at] else 0
        tips, inner = tips - is_tip, inner - 1 + is_tip
        # Tips and inner nodes alternate at random, so arithmetic is quicker than a branch.
        node, depth = np.uint64(inner + is_tip * (tip_at[tips] - inner)), max(level[at], 0)
        parent[node], above[node] = last_seen[depth], length[at]
        last_seen[depth + 1] = node
    return _seems_rooted(parent, above, len(place))


@kernel
def _seems_rooted(parent: Ints, length: Floats, tips: int) -> bool:
    """Whether the first fork has two children, or all tips are equally deep."""
    fork = children = 0
    for node in range(len(parent) - 1):  # An only child of the top is the node just before it.
        fork = max(fork, parent[node] if parent[node] != node + 1 else 0)
    for node in range(len(parent) - 1):
        children += parent[node] == fork
    if children <= 2:
        return True
    depth = np.empty(len(parent))
    depth[-1], least, most = 0.0, np.inf, -np.inf
    for node in range(len(parent) - 2, -1, -1):
        depth[node] = depth[parent[node]] + length[node]
    for tip in range(tips):
        if np.isnan(depth[tip]):
            return False
        least, most = min(least, depth[tip]), max(most, depth[tip])
    return bool(most - least <= ULTRAMETRIC_TOLERANCE * max(most, -least))
