"""What a figure is to show: the request, and the tree and marks that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from phylohac.analyse.check.remote import note_remote_tips
from phylohac.analyse.clusters.cut import Cut, cut_tree
from phylohac.analyse.clusters.thresholds import checked_request
from phylohac.draw.groups import Groups, Marks, cluster_groups, value_groups
from phylohac.draw.layout import Layout, layout
from phylohac.draw.presenting import MIDPOINT_CAPTION, title_of, with_a_root
from phylohac.errors import UsageError, counted
from phylohac.inputs.loading import Input
from phylohac.inputs.metadata import Column
from phylohac.inputs.trees import rerooted, stored_matrix, tree_from
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tree import Tree
from phylohac.options import PlotOptions


@dataclass(frozen=True)
class Subject:
    loaded: Input
    options: PlotOptions
    reference: Tree | None
    column: Column | None

    @cached_property
    def tree(self) -> Tree:
        built = tree_from(self.loaded, self.options.get("method"), self.options)
        if (
            self.is_cut
            and built.height is not None
            and {"outgroup", "midpoint"} & set(self.options)
        ):
            raise UsageError(
                "a new root would change the clusters, which come from the order of merges.\n"
                "Give either the cut or the root."
            )
        return rerooted(built, self.options)

    @property
    def is_cut(self) -> bool:
        return "k" in self.options or "at" in self.options

    @property
    def distances(self) -> DistanceMatrix | None:
        """Those that the tree was built from, if they are stored."""
        return stored_matrix(self.loaded)

    @cached_property
    def cut(self) -> Cut:
        """The cut that was asked for, or else the recommended one."""
        k, at = self.options.get("k"), self.options.get("at")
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
        tree, style = with_a_root(self.tree), self.options.get("style")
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
        clusters = cluster_groups(self.cut.labels, self.placed.tips)
        if tip_groups:
            clusters = clusters.in_greys(self.placed.tips)
        return Marks(clusters, self.cut.line, tip_groups, (self.cut_caption, *caption))
