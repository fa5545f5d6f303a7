"""The kinds of figure: for each, the analyses that it needs, handed to the module that draws it.

Each imports its own, so that a figure does not wait for the code of the others.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from phylohac.analyse.clusters.hierarchy import merge_hierarchy
from phylohac.analyse.clusters.recommend import recommend
from phylohac.draw.layout import axis_title, layout
from phylohac.draw.presenting import title_of, with_a_root
from phylohac.errors import InputError, muted
from phylohac.inputs.loading import Input
from phylohac.inputs.trees import tree_from
from phylohac.measure.rows import Features, measurable
from phylohac.model.names import name_order
from phylohac.options import CompareOptions
from phylohac.runtime.calls import only
from phylohac.workflow.subject import Subject

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def _tree(subject: Subject, ax: "Axes | None") -> "Figure":
    from phylohac.draw.figures.tree import tree_figure

    orientation = subject.options.get("orientation") or "horizontal"
    if orientation == "unrooted":
        from phylohac.draw.figures.unrooted import unrooted_figure

        return unrooted_figure(*subject.drawing, ax)
    return tree_figure(*subject.drawing, orientation, ax)


def _mst(subject: Subject, ax: "Axes | None") -> "Figure":
    from phylohac.build.linkage.single import minimum_spanning_tree
    from phylohac.draw.figures.spanning import spanning_figure
    from phylohac.draw.network import identical_kinds, network_of

    edges = minimum_spanning_tree(subject.loaded.distances)
    with muted("tie"):  # Its remedy is for dendrograms, and ties change no cluster here.
        taxa = subject.tree.names
    order = name_order(taxa)
    is_shown = np.isin(order, subject.shown)
    shown, place = order[is_shown], np.cumsum(is_shown) - 1
    own = is_shown[edges.low] & is_shown[edges.high]
    tree = len(shown), place[edges.low[own]], place[edges.high[own]], edges.distance[own]
    distances = subject.loaded.distances
    among = distances if is_shown.all() else distances.take(np.flatnonzero(is_shown))
    network = network_of(*tree, identical_kinds(network_of(*tree), among))
    marks = replace(subject.taxon_marks(taxa, shown), caption=tuple(subject.cluster_caption))
    if subject.is_cut and "cluster" not in subject.options:
        marks = replace(marks, clusters=subject.clusters().among(shown))
    return spanning_figure(network, [taxa[tip] for tip in shown], subject.tree.units, marks, ax)


def _heatmap(subject: Subject, ax: "Axes | None") -> "Figure":
    from phylohac.draw.cells import distance_cells, table_cells
    from phylohac.draw.figures.heatmap import MOST_CELLS, Heat, heatmap_figure

    if (table := _quantities(subject.loaded)) is None:
        matrix, rows = subject.loaded.matrix, subject.placed
        cells = distance_cells(matrix, subject.shown[rows.tips], MOST_CELLS)
        heat = Heat(cells, axis_title("Distance", matrix.units), rows, rows)
    else:
        with muted():
            between = Input("", measurable(table.T, {"metric": "euclidean"}))
            tree = tree_from(between, subject.options.get("method"), subject.options)
            columns = layout(with_a_root(tree))
        values = table.to_numpy(dtype=float)[
            np.ix_(subject.shown[subject.placed.tips], columns.tips)
        ]
        cells = table_cells(values, MOST_CELLS)
        heat = Heat(cells, _value_title(subject), subject.placed, columns)
    return heatmap_figure(heat, subject.marks, ax)


def _pcoa(subject: Subject, ax: "Axes | None") -> "Figure":
    from phylohac.analyse.pcoa import pcoa
    from phylohac.draw.figures.pcoa import pcoa_figure

    found = pcoa(subject.loaded.matrix)
    marks = subject.taxon_marks(found.names, np.arange(len(found.names)))
    groups = next(iter(marks.columns), None)
    if groups is None and (subject.is_cut or subject.tree.height is not None):
        groups, marks = subject.clusters(), replace(marks, caption=(subject.cut_caption,))
    return pcoa_figure(found, groups, marks, ax)


def _elbow(subject: Subject, ax: "Axes | None") -> "Figure":
    from phylohac.draw.figures.elbow import elbow_figure

    hierarchy = merge_hierarchy(subject.tree, "the elbow")
    advice = recommend(hierarchy, subject.distances)
    return elbow_figure(hierarchy, advice, subject.cut.k if subject.is_cut else None, ax)


def _profiles(subject: Subject, ax: "Axes | None") -> "Figure":
    from phylohac.draw.figures.profiles import profiles_figure

    if (table := _quantities(subject.loaded)) is None:
        raise InputError(
            "profiles show the features of each cluster, so they need a table of numbers.\n"
            "Mark the input as one with --metric, such as --metric euclidean."
        )
    values, features = table.to_numpy(dtype=float), [str(name) for name in table.columns]
    clusters = subject.clusters()
    return profiles_figure(values, features, _value_title(subject), clusters, ax)


def _tanglegram(subject: Subject, ax: "Axes | None") -> "Figure":
    from phylohac.analyse.compare.comparison import compare_each
    from phylohac.draw.figures.tanglegram import tanglegram_figure
    from phylohac.draw.untangle import tangle_of

    assert subject.reference is not None
    tree, reference = map(subject.with_chosen_support, (subject.tree, subject.reference))
    (comparison,) = compare_each([(tree, None)], reference, only(subject.options, CompareOptions))
    tangle = tangle_of(comparison, (title_of(tree), "Reference"))
    marks = subject.taxon_marks([*tree.names, *reference.names], np.empty(0, np.int64))
    return tanglegram_figure(tangle, replace(marks, support_caption=subject.support_caption), ax)


def _gap(subject: Subject, ax: "Axes | None") -> "Figure":
    from phylohac.draw.figures.gap import gap_figure
    from phylohac.workflow.group_study import study_to_draw

    return gap_figure(study_to_draw(subject.loaded, subject.options), ax)


def _quantities(loaded: Input) -> "pd.DataFrame | None":
    content = loaded.content
    return content.table if isinstance(content, Features) and content.metric.numeric else None


def _value_title(subject: Subject) -> str:
    return "Standardised value" if "standardize" in subject.options else "Value"


class Kind(NamedTuple):
    draw: Callable[[Subject, "Axes | None"], "Figure"]
    options: set[str]
    """The FigureOptions that it takes."""


_CUT = {"k", "at", "previous"}
_ROOT = {"outgroup", "midpoint"}
_COLOUR = {"metadata", "group_pattern", "color_by"}
_NAMES = {"label_by", "italic"}
_SUPPORT = {"bootstrap", "min_support"}
_TREE = _CUT | _ROOT | _COLOUR | _NAMES | {"cluster", "style", "axis", "ladderize", "bracket_by"}

KINDS = {
    "tree": Kind(_tree, _TREE | _SUPPORT | {"orientation", "collapse_by"}),
    "heatmap": Kind(_heatmap, _TREE),
    "pcoa": Kind(_pcoa, _CUT | _COLOUR | _NAMES),
    "gap": Kind(_gap, {"metadata", "by", "group_pattern", "at"}),
    "elbow": Kind(_elbow, {"k", "at"}),
    "profiles": Kind(_profiles, _CUT),
    "tanglegram": Kind(_tanglegram, _ROOT | _SUPPORT | {"reference", "italic"}),
    "mst": Kind(_mst, _COLOUR | _NAMES | {"at", "previous", "cluster"}),
}
