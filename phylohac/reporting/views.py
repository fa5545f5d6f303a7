"""The analyses behind each tree's part of the report."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from phylohac.analyse.clusters.cut import cut_tree
from phylohac.analyse.clusters.hierarchy import merge_hierarchy, threshold_hierarchy
from phylohac.analyse.clusters.recommend import recommend
from phylohac.analyse.compare.comparison import compare_each, ranked
from phylohac.analyse.compare.ranking import Ranking
from phylohac.analyse.compare.result import Comparison
from phylohac.analyse.compare.rf import rf_matrix
from phylohac.analyse.compare.taxa import FEWEST_TAXA
from phylohac.analyse.paths import cophenetic_correlation
from phylohac.build.methods import METHODS
from phylohac.draw.groups import Groups, value_groups
from phylohac.draw.layout import layout
from phylohac.draw.presenting import MIDPOINT_CAPTION, title_of, with_a_root
from phylohac.draw.untangle import tangle_of
from phylohac.errors import InputError, doubts_among, muted, note, recorded
from phylohac.formats.extensions import TREE_FORMATS
from phylohac.inputs.loading import Input
from phylohac.inputs.metadata import Column
from phylohac.inputs.trees import Fitted
from phylohac.model.distances import Distances
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tree import Tree
from phylohac.options import CompareOptions, ReportOptions, TreeOptions
from phylohac.reporting.command import flags_of
from phylohac.reporting.contents import Cutting, View
from phylohac.reporting.folder import file_stems
from phylohac.runtime.calls import only
from phylohac.runtime.progress import stage


def with_each_other(
    fitted: Sequence[Fitted], options: CompareOptions
) -> tuple[DistanceMatrix, Ranking | None]:
    """The RF distances, and the other trees against the first, which stands in for a reference."""
    trees = [tree for tree, _ in fitted]
    if len(trees) == 1 or max(map(len, trees)) < FEWEST_TAXA:  # No split can differ.
        return DistanceMatrix(np.zeros((len(trees), len(trees))), [t.name for t in trees]), None
    distances = rf_matrix(trees, keep_zero="keep_zero" in options)
    with muted():
        return distances, ranked(fitted[1:], trees[0], options)


def views_of(
    fitted: Sequence[Fitted],
    ranking: Ranking | None,
    column: Column | None,
    options: ReportOptions,
    loaded: Input,
) -> list[View]:
    """`ranking` is against the reference, if there is one, or else against the first tree."""
    are_built, flags = not loaded.holds_trees, flags_of(options, TreeOptions)
    distances = loaded.distances if are_built else None
    trees, views = [tree for tree, _ in fitted], list[View]()
    each = zip(
        fitted,
        file_stems(trees),
        _rivals(fitted, ranking, only(options, CompareOptions)),
        _groups(trees, column),
        strict=True,
    )
    with stage("Analysing the trees", len(fitted)) as advance:
        for (tree, matrix), stem, (comparison, rival), groups in each:
            cutting = _cutting(tree, distances, options, must_cut=not views)
            shown = with_a_root(tree)
            view = View(
                tree=tree,
                title=title_of(tree),
                in_prose=METHODS[tree.method].title if tree.method else title_of(tree),
                stem=stem,
                is_built=are_built,
                option=shlex.join([*["-m", tree.name] * are_built, *flags]),
                newick=TREE_FORMATS["newick"].text([tree]),
                phyloxml=TREE_FORMATS["phyloxml"].text([tree]),
                placed=layout(shown, "dendrogram" if cutting and cutting.by_number else None),
                caption="" if shown is tree else MIDPOINT_CAPTION,
                cutting=cutting,
                groups=groups,
                fit=_fit(tree, matrix, comparison),
                comparison=comparison,
                tangle=tangle_of(comparison, (title_of(tree), rival)) if comparison else None,
            )
            views.append(view)
            advance(1)
    return views


def _rivals(
    fitted: Sequence[Fitted], ranking: Ranking | None, options: CompareOptions
) -> list[tuple[Comparison | None, str]]:
    """Each tree's comparison, and the title of the other tree in it. The first faces the second."""
    if ranking is None:
        return [(None, "")] * len(fitted)
    if len(ranking) == len(fitted):
        return [(comparison, "Reference") for comparison in ranking]
    (first, _), (second, _) = fitted[:2]
    with muted():
        (opening,) = compare_each(fitted[:1], second, options)
    return [(opening, title_of(second)), *((each, title_of(first)) for each in ranking)]


def _fit(tree: Tree, matrix: DistanceMatrix | None, comparison: Comparison | None) -> float | None:
    if comparison:
        return comparison.cophenetic_r
    return None if matrix is None else cophenetic_correlation(tree, matrix)


def _groups(trees: Sequence[Tree], column: Column | None) -> Iterator[Groups | None]:
    """A value has one colour in all the trees, even if their taxa differ."""
    if column is None:
        yield from [None] * len(trees)
        return
    names = list(dict.fromkeys(name for tree in trees for name in tree.names))
    whole, place = value_groups(column.title, column.of(names)), {n: i for i, n in enumerate(names)}
    for tree in trees:
        yield replace(whole, of_tip=whole.of_tip[[place[name] for name in tree.names]])


def _cutting(
    tree: Tree, distances: Distances | None, options: ReportOptions, must_cut: bool
) -> Cutting | None:
    """A cut that only a later tree cannot take, as NJ cannot take -k, is no reason to stop."""
    k, at, cuts = options.get("k"), options.get("at"), []
    with recorded(passed_on=must_cut) as notes:
        try:
            cuts = cut_tree(tree, k, at, distances) if k or at else []
        except InputError as error:
            if must_cut:
                raise
            note("cut-not-applied", f"The cut that was asked for does not apply: {error.message}")
    if not tree.has_lengths:
        return None
    by_number = None
    with suppress(InputError):
        by_number = merge_hierarchy(tree)
    advice = recommend(by_number, distances) if by_number else None
    by_threshold = by_number if by_number and tree.height is not None else threshold_hierarchy(tree)
    return Cutting(by_threshold, by_number, advice, cuts, doubts_among(notes))
