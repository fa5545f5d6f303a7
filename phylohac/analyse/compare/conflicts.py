"""Which branches of one tree another has, leaves unresolved or contradicts, in n log n time.

Both trees have the same tips under the same numbers. Splits are handled as the clades that they
become when both trees hang from one tip.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phylohac.analyse.compare.taxa import clade_names
from phylohac.analyse.treesets.rerooting import root_on_tip
from phylohac.model.editing import branch_support, contract
from phylohac.model.names import inverse, name_order
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Bools, Floats, Ints
from phylohac.runtime.at_once import one_by_one
from phylohac.runtime.kernels import prepared, walking

STATUSES = "recovered", "unresolved", "contradicted"
RECOVERED, UNRESOLVED, CONTRADICTED = range(3)

WELL_SUPPORTED = 70


class Facing(NamedTuple):
    """A rooted tree, seen from another."""

    tree: Tree
    cover: Ints
    """For each node, the lowest node of the other tree that holds all its tips."""
    shared: Bools
    rival: Ints
    """The smallest clade of the other tree that contradicts it, or -1."""


def face(one: Tree, other: Tree) -> tuple[Facing, Facing]:
    """Each of two rooted trees as the other sees it."""
    forward, back = _covers(one, other), _covers(other, one)
    return _facing(one, other, forward, back), _facing(other, one, back, forward)


def rooted_on_tip(tree: Tree, tip: int) -> tuple[Tree, Ints]:
    """The tree rooted on a tip's branch, and the number there of each of its branches."""
    nodes = len(tree.parent)
    parent, branch = np.empty(nodes + 1, dtype=np.int64), np.empty(nodes, dtype=np.int64)
    prepared(root_on_tip, 4 * nodes)(tree.parent, tip, parent, branch)
    length = np.full(nodes + 1, np.nan)
    return Tree.unchecked(names=tree.names, parent=parent, length=length, rooted=True), branch


class Side:
    """What another tree makes of each branch of `tree`. Arrays have an entry for each node."""

    other: "Side"

    def __init__(self, tree: Tree, rooted: bool, facing: Facing, branch: Ints) -> None:
        self.tree, self.rooted = tree, rooted
        self._facing, self._branch = facing, branch

    @cached_property
    def support(self) -> Floats:
        return branch_support(self.tree)

    @cached_property
    def weight(self) -> Ints:
        """The taxa on the branch's smaller side."""
        return np.minimum(self.tree.walk.size, len(self.tree) - self.tree.walk.size)

    @cached_property
    def is_named(self) -> Bools:
        is_named = np.zeros(len(self.tree.parent), dtype=np.bool_)
        is_named[list(clade_names(self.tree))] = True
        return is_named

    @cached_property
    def size(self) -> Ints:
        """The taxa that stand for the branch: those below it, if they are named or rooted."""
        return np.where(self.is_named | self.tree.rooted, self.tree.walk.size, self.weight)

    @cached_property
    def twin(self) -> tuple[int, int] | None:
        """Of two branches at the root that are one split: the one that is listed, and the other."""
        walk = self.tree.walk
        if self.rooted or len(top := walk.children_of(self.tree.root)) != 2:
            return None
        listed, other = top[::-1][np.lexsort([walk.size[top[::-1]], ~self.is_named[top[::-1]]])]
        return int(listed), int(other)

    def names_of(self, tips: Ints) -> list[str]:
        """In name order."""
        rank, names = self._name_order
        return list(names[np.sort(rank[tips])])

    @cached_property
    def _name_order(self) -> tuple[Ints, NDArray[np.object_]]:
        order = name_order(self.tree.names)
        return inverse(order), np.array(self.tree.names, dtype=object)[order]

    @cached_property
    def status(self) -> Ints:
        facing = self._facing
        unshared = np.where(facing.rival >= 0, CONTRADICTED, UNRESOLVED)
        return np.where(facing.shared, RECOVERED, unshared)[self._branch]

    @cached_property
    def informative(self) -> Bools:
        """Whether the branch says something that not every tree says."""
        size = self.tree.walk.size
        return (size > 1) & (size < len(self.tree) - (not self.rooted))

    @cached_property
    def nodes(self) -> Ints:
        """One node for each clade or split, from the root down and from left to right."""
        walk, listed = self.tree.walk, self.informative.copy()
        if self.twin:
            listed[self.twin[1]] = False
        return walk.preorder[listed[walk.preorder]]

    def worst_first(self, status: int) -> Ints:
        """The `nodes` with this status: well-supported conflicts first, then the largest."""
        nodes = self.nodes[self.status[self.nodes] == status]
        worst: Ints = nodes[np.lexsort([-self.weight[nodes], ~self.firm[nodes]])]
        return worst

    def count(self, status: int) -> int:
        return int((self.status[self.nodes] == status).sum())

    @cached_property
    def rival(self) -> Ints:
        """The node of the other tree that contradicts each, or -1.

        It is the smallest well-supported one if there is any, and otherwise the smallest.
        """
        other, rival = self.other, self._facing.rival
        across = other._facing.tree
        strong = np.zeros(len(across.parent), dtype=np.bool_)
        strong[other._branch[other.support >= WELL_SUPPORTED]] = True
        if strong.any():
            strong[: len(across)] = strong[-1] = True
            better = face(self._facing.tree, contract(across, ~strong))[0].rival
            rival = np.where(better >= 0, np.flatnonzero(strong)[better], rival)
        nodes: Ints = np.where(rival >= 0, other._listed_node[rival], -1)
        return nodes[self._branch]

    @cached_property
    def firm(self) -> Bools:
        """Whether it is contradicted, with no weak or missing support on a side that has any."""
        firm: Bools = self.status == CONTRADICTED
        for support, nodes in (self.support, slice(None)), (self.other.support, self.rival):
            if not np.isnan(support).all():
                firm &= support[nodes] >= WELL_SUPPORTED
        return firm

    @cached_property
    def _listed_node(self) -> Ints:
        """For each node of the tree that was faced, the one of `nodes` that it stands for."""
        listed = np.full(len(self._facing.tree.parent), -1)
        listed[self._branch[self.nodes]] = self.nodes
        if self.twin:
            top = self._branch[list(self.twin)]
            listed[top] = listed[top].max()
        return listed


def sides_of(one: Tree, other: Tree, rooted: bool) -> tuple[Side, Side]:
    """Set two trees against each other, by their clades or else by their splits."""
    (first, first_branch), (second, second_branch) = (
        (tree, np.arange(len(tree.parent))) if rooted else rooted_on_tip(tree, 0)
        for tree in (one, other)
    )
    forward, back = face(first, second)
    near, far = Side(one, rooted, forward, first_branch), Side(other, rooted, back, second_branch)
    near.other, far.other = far, near
    return near, far


def _covers(tree: Tree, other: Tree) -> Ints:
    cover = np.full(len(tree.parent), -1)
    cover[: len(tree)] = np.arange(len(tree))
    walk = other.walk
    prepared(_cover, 6 * len(cover))(tree.parent, other.parent, walk.first, walk.size, cover)
    return cover


def _facing(tree: Tree, other: Tree, cover: Ints, back: Ints) -> Facing:
    walk, rival = other.walk, np.full(len(cover), -1)
    shared = walk.size[cover] == tree.walk.size
    if not shared.all():
        # The children of the smallest clades come first, each family together.
        above = other.parent[:-1]
        turns = np.argsort(walk.size[above] * len(back) + inverse(walk.preorder)[above])
        paint = prepared(_paint, 4 * len(cover))
        paint(tree.parent, cover, other.parent, back, turns, rival)
    return Facing(tree, cover, shared, rival)


@walking
def _cover(parent: Ints, other: Ints, first: Ints, size: Ints, cover: Ints) -> None:
    """Last common ancestors in `other`, each in log n steps along skew-binary jump pointers."""
    root = len(other) - 1
    jump, depth = one_by_one(np.full(root + 1, root)), one_by_one(np.zeros(root + 1, np.int64))
    for node in range(root - 1, -1, -1):
        above = other[node]
        far = jump[above]
        even = depth[above] - depth[far] == depth[far] - depth[jump[far]]
        jump[node], depth[node] = jump[far] if even else above, depth[above] + 1
    for node in range(len(parent) - 1):
        own, found = cover[node], cover[parent[node]]
        if found < 0:
            found = own
        start, stop = first[own], first[own] + size[own]
        while first[found] > start or first[found] + size[found] < stop:
            far = jump[found]
            short = first[far] > start or first[far] + size[far] < stop
            found = far if short else other[found]
        cover[parent[node]] = found


@walking
def _paint(parent: Ints, cover: Ints, other: Ints, back: Ints, turns: Ints, rival: Ints) -> None:
    """Let each clade of `other` claim the nodes that it contradicts and that no smaller one has.

    Those hold one of its children but not all of it, and reach outside it. `free` leads from a
    node to its lowest unclaimed ancestor, so that each is claimed at constant cost.
    """
    free, seen = one_by_one(np.arange(len(parent))), one_by_one(np.full(len(parent), -1))
    for child in turns:
        clade, node = other[child], back[child]
        while True:
            while free[node] != node:
                free[node] = free[free[node]]
                node = free[node]
            if node >= back[clade] or seen[node] == clade:
                break
            seen[node] = clade
            if cover[node] > clade:
                rival[node], free[node] = clade, parent[node]
            node = parent[node]
