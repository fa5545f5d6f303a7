"""A tree in which each clade of one group is collapsed into a single row."""

import re
from dataclasses import replace

import numpy as np

from phylohac.draw.groups import Groups
from phylohac.draw.layout import Layout, layout
from phylohac.draw.marks import Marks
from phylohac.model.names import loose_spelling
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints

# In a cladogram, where a branch is one unit or more.
TRIANGLE_LENGTH = 0.7


def folded(placed: Layout, marks: Marks, groups: Groups, prefix: str = "") -> tuple[Layout, Marks]:
    """The smaller tree and its marks. A group that is no clade gets a row for each of its parts."""
    tree, walk = placed.tree, placed.tree.walk
    tops = np.r_[groups.clades(tree), np.flatnonzero(groups.of_tip < 0)]
    tops = tops[np.argsort(walk.first[tops])]
    sizes, first = walk.size[tops], walk.tip_order[walk.first[tops]]
    tip_of = np.repeat(np.arange(len(tops)), sizes)[walk.first[: len(tree)]]
    forks = len(tree) + np.flatnonzero(groups.of_nodes(tree)[len(tree) :] < 0)
    nodes = np.r_[tops, forks]
    small = layout(_tree_on(tree, nodes, first), "cladogram")
    if placed.style == "cladogram":
        x, ends = small.x.copy(), np.zeros(len(tops))
        x[: len(tops)] -= TRIANGLE_LENGTH * (sizes > 1)
    else:
        x, ends = placed.x[nodes], np.maximum.reduceat(placed.x[walk.tip_order], walk.first[tops])
    ends = np.where(sizes > 1, ends, np.nan)
    names = marks.labels or (tree.names if prefix else _with_groups(tree.names, groups))
    labels = tuple(
        f"{prefix}{groups.labels[groups.of_tip[tip]]} (n = {size:,})" if size > 1 else names[tip]
        for tip, size in zip(first.tolist(), sizes.tolist(), strict=True)
    )
    clusters, brackets = (
        each and replace(each, of_tip=each.of_nodes(tree)[tops])
        for each in (marks.clusters, marks.brackets)
    )
    return (
        replace(small, style=placed.style, x=x, ends=ends, knee=placed.knee),
        replace(
            marks,
            labels=labels,
            clusters=clusters,
            brackets=brackets,
            tip_of=tip_of,
            names_clusters=bool(prefix),
        ),
    )


def _with_groups(names: tuple[str, ...], groups: Groups) -> list[str]:
    """A tip that stands alone among the triangles must say whose it is."""
    labels = groups.labels
    return [
        name if at < 0 or _words(labels[at]) in _words(name) else f"{labels[at]} ({name})"
        for name, at in zip(names, groups.of_tip.tolist(), strict=True)
    ]


def _words(text: str) -> str:
    """Each between blanks, so that ST1 is not found in ST131."""
    return re.sub(r"[\W_]+", " ", f" {loose_spelling(text)} ")


def _tree_on(tree: Tree, nodes: Ints, tips: Ints) -> Tree:
    """The tree of these nodes. The first are its tips, in order, and are named after `tips`."""
    number = np.full(len(tree.parent) + 1, -1)  # The spare entry sends the root's -1 to -1.
    number[nodes] = np.arange(len(nodes))
    values = {name: getattr(tree, name) for name in ("length", "support", "height", "height_max")}
    return Tree.unchecked(
        names=tuple(tree.names[tip] for tip in tips.tolist()),
        parent=number[tree.parent[nodes]],
        rooted=tree.rooted,
        units=tree.units,
        **{name: None if each is None else each[nodes] for name, each in values.items()},
    )
