"""The analyses behind each tree's part of the report."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phylohac.analyse.clusters.cut import cut_tree
from phylohac.analyse.clusters.hierarchy import merge_hierarchy, threshold_hierarchy
from phylohac.analyse.clusters.lasting import with_names
from phylohac.analyse.clusters.recommend import recommend
from phylohac.analyse.clusters.thresholds import checked_request
from phylohac.analyse.compare.comparison import compare_each, ranked
from phylohac.analyse.compare.ranking import Ranking
from phylohac.analyse.compare.result import Comparison
from phylohac.analyse.compare.rf import rf_matrix
from phylohac.analyse.compare.taxa import FEWEST_TAXA
from phylohac.analyse.paths import cophenetic_correlation
from phylohac.analyse.treesets.bootstrap import bootstrapped, resamplable
from phylohac.build.methods import METHODS
from phylohac.draw.groups import Groups, value_groups
from phylohac.draw.layout import layout
from phylohac.draw.presenting import (
    MIDPOINT_CAPTION,
    note_undrawn_support,
    on_undrawn_lengths,
    title_of,
    with_a_root,
)
from phylohac.draw.untangle import tangle_of
from phylohac.errors import InputError, doubts_among, muted, recorded
from phylohac.formats.extensions import TREE_FORMATS
from phylohac.inputs.cluster_table import ClusterTable
from phylohac.inputs.loading import Input
from phylohac.inputs.metadata import Column
from phylohac.inputs.trees import Fitted, rerooted
from phylohac.model.distances import Distances
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tree import Tree
from phylohac.options import CompareOptions, ReportOptions, TreeOptions
from phylohac.reporting.command import flags_of
from phylohac.reporting.contents import Cutting, View
from phylohac.reporting.folder import file_stems
from phylohac.runtime.calls import only
from phylohac.runtime.progress import stage

REROOTED_CAPTION = (
    "The clusters are those of the tree before it was given this root, so one may not be a clade."
)


class Titles(NamedTuple):
    heading: str
    in_prose: str
    as_subject: str


def finished(fitted: Sequence[Fitted], loaded: Input, options: ReportOptions) -> list[Fitted]:
    """The trees with the root and the support that were asked for, as from `phylohac tree`."""
    replicates = options.get("bootstrap")
    results: list[Fitted] = []
    for tree, matrix in fitted:
        try:
            if replicates:
                done = bootstrapped(
                    tree, resamplable(loaded.content, replicates), replicates, options
                )
            else:
                done = rerooted(tree, options)
        except InputError as error:
            if results:  # The same request suited the trees before it.
                error.message = f"in {_titles(tree).as_subject}, {error.message}"
            raise
        results.append((done, matrix))
    return results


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
    originals: Sequence[Tree],
    fitted: Sequence[Fitted],
    ranking: Ranking | None,
    column: Column | None,
    options: ReportOptions,
    loaded: Input,
    previous: ClusterTable | None,
) -> list[View]:
    """The `originals` are cut, as `phylohac cut` would cut them, and the `fitted` trees are shown.

    `ranking` is against the reference, if there is one, or else against the first tree.
    """
    are_built, flags = not loaded.holds_trees, flags_of(options, TreeOptions)
    distances = loaded.distances if are_built else None
    trees, views = [tree for tree, _ in fitted], list[View]()
    each = zip(
        originals,
        fitted,
        file_stems(trees),
        _rivals(fitted, originals, ranking, only(options, CompareOptions)),
        _groups(trees, column),
        strict=True,
    )
    with stage("Analysing the trees", len(fitted)) as advance:
        for original, (tree, matrix), stem, (comparison, rival), groups in each:
            cutting = _cutting(original, distances, previous, options, must_cut=not views)
            shown, (title, in_prose, the_tree) = with_a_root(tree), _titles(original)
            # Another root, or a contracted branch, may leave the merge distances out of line.
            is_level = shown.height is not None or (shown.has_lengths and shown.is_ultrametric)
            by_height = bool(cutting and cutting.by_number) and is_level
            # An unrooted tree is cut from its midpoint in any case.
            is_moved = "outgroup" in options or ("midpoint" in options and original.rooted)
            caption = REROOTED_CAPTION if is_moved and cutting and not by_height else ""
            note_undrawn_support(tree)
            view = View(
                tree=tree,
                title=title,
                in_prose=in_prose,
                the_tree=the_tree,
                stem=stem,
                method=original.method if are_built else None,
                option=shlex.join([*["-m", tree.name] * are_built, *flags]),
                newick=TREE_FORMATS["newick"].text([tree]),
                phyloxml=TREE_FORMATS["phyloxml"].text([tree]),
                placed=layout(shown, "dendrogram" if by_height else None),
                caption=(caption or on_undrawn_lengths(tree))
                if shown is tree
                else MIDPOINT_CAPTION,
                cutting=cutting,
                groups=groups,
                fit=_fit(tree, matrix, comparison),
                comparison=comparison,
                tangle=tangle_of(comparison, (title, rival)) if comparison else None,
            )
            views.append(view)
            advance(1)
    return views


def _titles(tree: Tree) -> Titles:
    """A tree that its file does not name goes by its number."""
    if tree.name.isdecimal():
        return Titles(f"Tree {tree.name}", f"tree {tree.name}", f"tree {tree.name}")
    in_prose = METHODS[tree.method].title if tree.method else title_of(tree)
    return Titles(title_of(tree), in_prose, f"the {in_prose} tree")


def _rivals(
    fitted: Sequence[Fitted],
    originals: Sequence[Tree],
    ranking: Ranking | None,
    options: CompareOptions,
) -> list[tuple[Comparison | None, str]]:
    """Each tree's comparison, and the title of the other tree in it. The first faces the second."""
    if ranking is None:
        return [(None, "")] * len(fitted)
    if len(ranking) == len(fitted):
        return [(comparison, "Reference") for comparison in ranking]
    first, second = (_titles(tree).heading for tree in originals[:2])
    with muted():
        (opening,) = compare_each(fitted[:1], fitted[1][0], options)
    return [(opening, second), *((each, first) for each in ranking)]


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
    tree: Tree,
    distances: Distances | None,
    previous: ClusterTable | None,
    options: ReportOptions,
    must_cut: bool,
) -> Cutting | None:
    """A cut that only a later tree cannot take, as NJ cannot take -k, is no reason to stop."""
    cuts, doubts = [], []
    k, thresholds = options.get("k"), checked_request(None, options.get("at"))
    chained = distances if thresholds and tree.method == "single" else None
    # One at a time, since a note holds only while the page shows the cut that it is about.
    for at in [None] if k else thresholds:
        try:
            with recorded(passed_on=must_cut) as notes:
                cut = cut_tree(tree, k, at, distances)
                cuts += with_names(tree.names, cut, previous, chained=chained)
            doubts.append(doubts_among(notes))
        except InputError:
            if must_cut:
                raise
    if not tree.has_lengths:
        return None
    by_number = None
    with suppress(InputError):
        by_number = merge_hierarchy(tree)
    advice = recommend(by_number, distances) if by_number else None
    by_threshold = by_number if by_number and tree.height is not None else threshold_hierarchy(tree)
    naming = {name: options.get(name) for name in ("k", "at", "previous")} if previous else {}
    flags = shlex.join(flags_of(naming, ReportOptions))
    return Cutting(by_threshold, by_number, advice, cuts, doubts, flags)
