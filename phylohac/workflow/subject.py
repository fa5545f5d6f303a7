"""What a figure is to show: the request, and the tree and marks that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phylohac.analyse.check.remote import note_remote_tips
from phylohac.analyse.clusters.cut import Cut, cut_tree
from phylohac.analyse.clusters.lasting import with_names
from phylohac.analyse.clusters.thresholds import checked_request
from phylohac.draw.folding import folded
from phylohac.draw.groups import Groups, cluster_groups, named_groups
from phylohac.draw.italics import Italics
from phylohac.draw.layout import Layout, layout, on_log_axis, without_support_below
from phylohac.draw.marks import Marks
from phylohac.draw.presenting import (
    MIDPOINT_CAPTION,
    note_undrawn_support,
    on_undrawn_lengths,
    title_of,
    with_a_root,
)
from phylohac.errors import InputError, UsageError, counted, listing, note
from phylohac.inputs.cluster_table import ClusterTable
from phylohac.inputs.loading import Input
from phylohac.inputs.trees import rerooted, stored_matrix, tree_from
from phylohac.model.editing import ladderize, prune, require_chosen_support
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import match_names
from phylohac.model.tree import Tree
from phylohac.options import PlotOptions, RootOptions
from phylohac.runtime.arrays import Ints
from phylohac.runtime.calls import only
from phylohac.workflow.figure_columns import CLUSTER, FigureColumns

# A threshold that is a smaller share of the tree's height cannot be seen on a linear axis.
LEAST_VISIBLE_SHARE = 0.04


@dataclass(frozen=True)
class Subject:
    loaded: Input
    options: PlotOptions
    reference: Tree | None
    columns: FigureColumns
    previous: ClusterTable | None

    @cached_property
    def tree(self) -> Tree:
        if not (replicates := self.options.get("bootstrap")):
            return rerooted(self._built, self.options)
        from phylohac.analyse.treesets.bootstrap import bootstrapped, resamplable

        sequences = resamplable(self.loaded.content, replicates)
        return bootstrapped(self._built, sequences, replicates, self.options)

    @cached_property
    def _built(self) -> Tree:
        built = tree_from(self.loaded, self.options.get("method"), self.options)
        if self.is_cut and built.height is not None and only(self.options, RootOptions):
            raise UsageError(
                "a new root would change the clusters, which come from the order of merges.\n"
                "Give either the cut or the root."
            )
        return built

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
        thresholds = checked_request(k, at)
        # The bootstrap contracts branches, and with them the merges that the cut goes by.
        tree = self.tree if self._built.height is None else self._built
        is_chained = thresholds and tree.method == "single" and not self.loaded.holds_trees
        cuts = cut_tree(tree, k, thresholds, self.distances)
        chained = self.loaded.distances if is_chained else None
        return with_names(tree.names, cuts, self.previous, chained=chained)[0]

    def clusters(self, tips: Ints | None = None) -> Groups:
        """The cut in colours. `tips` is the order in which they are drawn."""
        return cluster_groups(self.cut.labels, tips, self.cut.titles)

    @cached_property
    def _cluster_of_each(self) -> list[str]:
        return list(map(str, self.cut.title_of_each()))

    @property
    def cut_caption(self) -> str:
        threshold, units = self.cut.threshold, self.tree.units.name
        where = "" if threshold is None else f" at {threshold:g} {units}".rstrip()
        subject = f"{title_of(self.tree)}, cut" if self.tree.name else "Cut"
        return f"{subject}{where} into {counted(self.cut.k, 'cluster')}."

    @cached_property
    def shown(self) -> Ints:
        """The tree's tips that the figure shows: all, or those of one cluster."""
        if self._chosen is None:
            return np.arange(len(self.tree))
        clusters, chosen = self._chosen
        return np.flatnonzero(clusters.of_tip == chosen)

    @cached_property
    def _chosen(self) -> tuple[Groups, int] | None:
        """All the clusters, and the one that --cluster names or that holds the taxon it names."""
        if CLUSTER not in self.options:
            return None
        name, taxa = str(self.options["cluster"]), self.tree.names
        if self.is_cut:
            values = self._cluster_of_each
        else:
            (values,) = self.columns.values(CLUSTER, taxa).values()
        clusters = named_groups("Cluster", values)
        if (label := name if name in clusters.labels else name.lstrip("#")) in clusters.labels:
            return clusters, clusters.labels.index(label)
        if (tip := match_names([name], taxa)[0]) >= 0 and values[tip]:
            return clusters, int(clusters.of_tip[tip])
        raise InputError(
            f"--cluster names {name}, which is neither a cluster nor a taxon in one.\n"
            f"The clusters are {listing(clusters.labels)}."
        )

    def with_chosen_support(self, tree: Tree) -> Tree:
        if "min_support" in self.options:
            require_chosen_support(tree)
        note_undrawn_support(tree)
        return without_support_below(tree, self.options.get("min_support"))

    @property
    def support_caption(self) -> tuple[str, ...]:
        caption, least = [], self.options.get("min_support")
        if replicates := self.options.get("bootstrap"):
            kind = "transfer bootstrap" if self.options["support"] == "tbe" else "bootstrap"
            caption.append(f"Values are from {counted(replicates, f'{kind} replicate')}.")
        if least and self.tree.support is None and self.reference is None:
            note("idle-option", "--min-support has no effect, because the tree has no support.")
        elif least:
            caption.append(f"{'Those' if caption else 'Values'} below {least:g} are not shown.")
        return tuple(caption)

    @cached_property
    def placed(self) -> Layout:
        """Of the tips that are shown, before any clade is collapsed."""
        tree, style = self.with_chosen_support(with_a_root(self.tree)), self.options.get("style")
        if self._chosen:
            tree = prune(tree.changed(rooted=True), self.shown)
        if "ladderize" in self.options:
            tree = ladderize(tree)
        if self.options.get("orientation") == "unrooted":
            style = style or ("phylogram" if tree.has_lengths else "cladogram")
        elif self.is_cut and self.tree.rooted and tree.has_lengths and tree.is_ultrametric:
            style = style or "dendrogram"
        placed = self._on_its_axis(layout(tree, style))
        if style != "cladogram" and placed.knee is None:
            note_remote_tips(tree)
        return placed

    def _on_its_axis(self, placed: Layout) -> Layout:
        axis, at = self.options.get("axis"), None if self._chosen else self.options.get("at")
        if placed.style != "dendrogram":
            if axis == "log":
                raise InputError(
                    f"--axis log is for a dendrogram, but this tree is drawn as a {placed.style}.\n"
                    "Build it with a linkage, such as -m single, or leave the option out."
                )
            return placed
        threshold = self.cut.threshold if at is not None else None
        is_hidden = threshold and threshold < LEAST_VISIBLE_SHARE * -placed.extent[0]
        if axis == "log" or (is_hidden and not axis and self.options["engine"] != "ete"):
            return on_log_axis(placed, threshold)
        return placed

    def taxon_marks(self, taxa: Sequence[str], shown: Ints) -> Marks:
        """The marks that need no tree: colours, labels and italics."""
        columns, labels = self.columns.colours(taxa, shown), self.columns.labels(taxa, shown)
        if "italic" not in self.options:
            return Marks(columns=columns, labels=labels)
        options = "color_by", "collapse_by", "bracket_by"
        others = (set(each) for own in options for each in self.columns.values(own, taxa).values())
        italics = Italics.learnt(labels or taxa, set().union(*others))
        return Marks(columns=columns, labels=labels, italics=italics)

    @property
    def cluster_caption(self) -> list[str]:
        caption = [self.cut_caption] if self.is_cut else []
        if self._chosen:
            clusters, chosen = self._chosen
            part = f"{len(self.shown):,} of the {len(self.tree):,} taxa"
            caption.append(f"Cluster {clusters.labels[chosen]} is shown: {part}.")
        return caption

    @cached_property
    def marks(self) -> Marks:
        """For the tips of `placed`."""
        marks, caption = self.taxon_marks(self.tree.names, self.shown), self.cluster_caption
        is_hung = self.tree.has_lengths and not self.tree.rooted
        if is_hung and self.options.get("orientation") != "unrooted":
            caption.append(MIDPOINT_CAPTION)
        if undrawn := on_undrawn_lengths(self.tree):
            caption.append(undrawn)
        if self.is_cut and not self._chosen:
            clusters = self.clusters(self.placed.tips)
            clusters = clusters.in_greys(self.placed.tips) if marks.columns else clusters
            marks = replace(marks, clusters=clusters, cut_line=self.cut.line)
        if groups := self._named("bracket_by"):
            brackets, scattered = _clades_among(groups, self.placed.tree)
            marks, caption = replace(marks, brackets=brackets), caption + scattered
        return replace(marks, caption=tuple(caption), support_caption=self.support_caption)

    @property
    def drawing(self) -> tuple[Layout, Marks]:
        """The layout and its marks, with clades collapsed if that was asked for."""
        if self.columns.collapses_clusters:
            clusters = named_groups("", [self._cluster_of_each[tip] for tip in self.shown])
            return folded(self.placed, self.marks, clusters, "Cluster ")
        groups = self._named("collapse_by")
        return folded(self.placed, self.marks, groups) if groups else (self.placed, self.marks)

    def _named(self, option: str) -> Groups | None:
        for title, values in self.columns.values(option, self.tree.names).items():
            return named_groups(title, values).among(self.shown)
        return None


def _clades_among(groups: Groups, tree: Tree) -> tuple[Groups, list[str]]:
    """The groups that are clades, and a caption that names the rest."""
    parts = np.bincount(groups.of_nodes(tree)[groups.clades(tree)], minlength=len(groups.labels))
    if not len(scattered := np.flatnonzero(parts > 1)):
        return groups, []
    names = listing([groups.labels[at] for at in scattered.tolist()])
    text = f"{names} {'is not a clade' if len(scattered) == 1 else 'are not clades'} in this tree"
    note("no-bracket", f"only a clade gets a bracket, and {text}.", routine=True)
    of_tip = np.where(np.isin(groups.of_tip, scattered), -1, groups.of_tip)
    return replace(groups, of_tip=of_tip), [f"{text}."]
