"""What a figure is to show: the request, and the tree and marks that follow from it."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from phylohac.analyse.clusters import Cut, cut_tree
from phylohac.analyse.rooting import root
from phylohac.analyse.thresholds import checked_request
from phylohac.build.methods import BuildOptions
from phylohac.draw.groups import Marks, cluster_groups, value_groups
from phylohac.draw.layout import Layout, layout
from phylohac.errors import counted
from phylohac.model.tree import Tree
from phylohac.workflow.inputs import Input
from phylohac.workflow.metadata import Column
from phylohac.workflow.trees import rerooted, tree_from

MIDPOINT_CAPTION = "The tree is unrooted, and is drawn from its midpoint."


@dataclass(frozen=True)
class PlotOptions:
    """As `plot` explains them."""

    method: str = "upgma"
    k: int | None = None
    at: float | None = None
    reference: Any = None
    map: Any = None
    style: str | None = None
    orientation: str | None = None
    metadata: Any = None
    color_by: str | None = None
    outgroup: tuple[str, ...] | None = None
    midpoint: bool | None = None

    @property
    def given(self) -> set[str]:
        return {field.name for field in fields(self) if getattr(self, field.name) is not None}


@dataclass(frozen=True)
class Subject:
    loaded: Input
    asked: PlotOptions
    building: BuildOptions
    column: Column | None

    @cached_property
    def tree(self) -> Tree:
        built = tree_from(self.loaded, self.asked.method, self.building)
        return rerooted(built, self.asked.outgroup, bool(self.asked.midpoint))

    @property
    def is_cut(self) -> bool:
        return self.asked.k is not None or self.asked.at is not None

    @cached_property
    def cut(self) -> Cut:
        """The cut that was asked for, or else the recommended one."""
        return cut_tree(self.tree, self.asked.k, checked_request(self.asked.k, self.asked.at))[0]

    @cached_property
    def placed(self) -> Layout:
        tree, style = upright(self.tree), self.asked.style
        if self.is_cut and self.tree.rooted and tree.has_lengths and tree.is_ultrametric:
            style = style or "dendrogram"
        return layout(tree, style)

    @cached_property
    def marks(self) -> Marks:
        marks = Marks(caption=() if self.placed.tree is self.tree else (MIDPOINT_CAPTION,))
        if self.column:
            groups = value_groups(self.column.title, self.column.of(self.tree.names))
            marks = replace(marks, tip_groups=groups)
        if not self.is_cut:
            return marks
        labels, k, threshold, line = self.cut
        where = "" if threshold is None else f" at {threshold:g} {self.tree.units.name}".rstrip()
        caption = (*marks.caption, f"Cut{where} into {counted(k, 'cluster')}.")
        return replace(marks, clusters=cluster_groups(labels), cut_line=line, caption=caption)


def upright(tree: Tree) -> Tree:
    """An unrooted tree hangs from an arbitrary node. Its midpoint is fairer, and is where it is cut."""
    return tree if tree.rooted or not tree.has_lengths else root(tree, midpoint=True)
