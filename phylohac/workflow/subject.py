"""What a figure is to show: the request, and the tree and marks that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from phylohac.analyse.check.remote import note_remote_tips
from phylohac.analyse.clusters.cut import Cut, cut_tree
from phylohac.analyse.clusters.thresholds import checked_request
from phylohac.build.methods import METHODS, BuildOptions
from phylohac.draw.groups import Groups, Marks, cluster_groups, value_groups
from phylohac.draw.layout import Layout, layout
from phylohac.errors import UsageError, counted
from phylohac.inputs.loading import Input
from phylohac.inputs.metadata import Column
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.rooting import root
from phylohac.model.tree import Tree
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
        if self.is_cut and built.height is not None and {"outgroup", "midpoint"} & self.asked.given:
            raise UsageError(
                "a new root would change the clusters, which come from the order of merges.\n"
                "Give either the cut or the root."
            )
        return rerooted(built, self.asked.outgroup, bool(self.asked.midpoint))

    @property
    def is_cut(self) -> bool:
        return self.asked.k is not None or self.asked.at is not None

    @property
    def distances(self) -> DistanceMatrix | None:
        """Those that the tree was built from, if they are stored."""
        return None if self.loaded.trees or self.loaded.is_matrix_free else self.loaded.matrix

    @cached_property
    def cut(self) -> Cut:
        """The cut that was asked for, or else the recommended one."""
        k, at = self.asked.k, self.asked.at
        return cut_tree(self.tree, k, checked_request(k, at), self.distances)[0]

    @property
    def cut_caption(self) -> str:
        threshold, units = self.cut.threshold, self.tree.units.name
        where = "" if threshold is None else f" at {threshold:g} {units}".rstrip()
        subject = f"{title_of(self.tree)}, cut" if self.tree.name else "Cut"
        return f"{subject}{where} into {counted(self.cut.k, 'cluster')}."

    def groups_of(self, names: Sequence[str]) -> Groups | None:
        """These taxa by their values in the metadata."""
        return value_groups(self.column.title, self.column.of(names)) if self.column else None

    @cached_property
    def placed(self) -> Layout:
        tree, style = upright(self.tree), self.asked.style
        if self.is_cut and self.tree.rooted and tree.has_lengths and tree.is_ultrametric:
            style = style or "dendrogram"
        if style != "cladogram":
            note_remote_tips(tree)
        return layout(tree, style)

    @cached_property
    def marks(self) -> Marks:
        caption = () if self.placed.tree is self.tree else (MIDPOINT_CAPTION,)
        tip_groups = self.groups_of(self.tree.names)
        if not self.is_cut:
            return Marks(tip_groups=tip_groups, caption=caption)
        clusters = cluster_groups(self.cut.labels)
        if tip_groups:
            clusters = clusters.in_greys(self.placed.tips)
        return Marks(clusters, self.cut.line, tip_groups, (self.cut_caption, *caption))


def title_of(tree: Tree) -> str:
    """A tree's heading: its method's name in words, or whatever its file calls it."""
    if tree.name not in METHODS:
        return tree.name or "Tree"
    title = METHODS[tree.name].title
    return title[0].upper() + title[1:]


def upright(tree: Tree) -> Tree:
    """An unrooted tree hangs from any node. Its midpoint is fairer, and is where it is cut."""
    return tree if tree.rooted or not tree.has_lengths else root(tree, midpoint=True)
