"""Whether each group is a clade of a tree, and who intrudes if it is not."""

from typing import Literal, NamedTuple

import numpy as np

from phylohac.analyse.clusters.separation import over_members
from phylohac.model.editing import unroot, without_zero_branches
from phylohac.model.names import inverse
from phylohac.model.sides import chosen_below
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Bools, Ints

MOST_INTRUDERS_NAMED = 50


class Standing(NamedTuple):
    verdict: Literal["yes", "no", "unresolved"]
    intruders: tuple[int, ...] = ()
    """The first few, by their places in name order."""
    total: int = 0
    """How many there are in all."""


def monophyly(tree: Tree, labels: Ints) -> list[Standing]:
    """For each group. Tip p is in group `labels[p]`.

    A branch of no length is no evidence, so two species that share a haplotype are unresolved.
    """
    tree = without_zero_branches(tree if tree.rooted else unroot(tree))
    standings = [Standing("yes")] * (labels.max() + 1)
    for group in np.flatnonzero(clade_of_each(tree, labels) < 0).tolist():
        inside = chosen_below(tree, np.flatnonzero(labels == group))
        if len(others := np.flatnonzero(_smallest_clade(tree, inside) & (labels != group))):
            named = tuple(others[:MOST_INTRUDERS_NAMED].tolist())
            is_open = _could_be_resolved(tree, inside)
            standings[group] = Standing("unresolved" if is_open else "no", named, len(others))
    return standings


def clade_of_each(tree: Tree, of_tip: Ints) -> Ints:
    """For each group, the highest node whose tips are just its members, or -1."""
    walk, size = tree.walk, np.bincount(of_tip)
    place = inverse(walk.tip_order)
    first, last = (over_members(end, place, of_tip) for end in (np.minimum, np.maximum))
    group = of_tip[walk.tip_order[walk.first]]
    is_whole = (walk.first == first[group]) & (walk.size == size[group])
    nodes = np.flatnonzero(is_whole & (last - first + 1 == size)[group])
    clades = np.full(len(size), -1)
    np.maximum.at(clades, group[nodes], nodes)
    return clades


def _smallest_clade(tree: Tree, inside: Ints) -> Bools:
    """Which tips are in it, given the number of the group's tips below each node.

    In an unrooted tree it may be all that lies outside the largest subtree without a member.
    """
    node, size = int(np.argmax(inside == inside[-1])), tree.walk.size
    outside = np.where(inside == 0, len(tree) - size, len(tree))[tree.walk.preorder]
    is_outside = not tree.rooted and outside.min() < size[node]
    if is_outside:
        node = tree.walk.preorder[outside.argmin()]
    holder = np.full(len(tree), is_outside)
    holder[tree.walk.tips_of(node)] = not is_outside
    return holder


def _could_be_resolved(tree: Tree, inside: Ints) -> bool:
    """Whether at some node each branch leads only to members, or only to others."""
    size, outside = tree.walk.size, inside[-1] - inside
    is_clean = outside == 0
    if not tree.rooted:
        is_clean |= outside == len(tree) - size
    is_clean[: len(tree)] = False
    is_clean[tree.parent[:-1][((inside > 0) & (inside < size))[:-1]]] = False
    return bool(is_clean.any())
