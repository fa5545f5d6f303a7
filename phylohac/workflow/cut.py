"""Any input to clusters, and the tables and files that describe them."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Unpack

import numpy as np

from phylohac.analyse.clusters import summary as describing
from phylohac.analyse.clusters.cut import Cut, column_name, cut_tree
from phylohac.analyse.clusters.hierarchy import merge_hierarchy
from phylohac.analyse.clusters.recommend import Recommendation, recommend
from phylohac.analyse.clusters.thresholds import check_units, checked_request
from phylohac.analyse.neighbours.components import cuts_without_tree
from phylohac.analyse.neighbours.request import check_list_request
from phylohac.analyse.paths import cophenetic
from phylohac.errors import located, muted, note
from phylohac.formats.extensions import separator_for
from phylohac.formats.output import Destination, require_separate, writing
from phylohac.formats.tables.delimited import write_rows
from phylohac.formats.trees import itol as strips
from phylohac.inputs.loading import Input, files_among, load_all
from phylohac.inputs.trees import check_request, tree_from
from phylohac.measure.rows import Features
from phylohac.model.distances import Distances
from phylohac.model.names import labels_of
from phylohac.options import (
    ClusterCount,
    Data,
    Method,
    Thresholds,
    TreeOptions,
)
from phylohac.runtime.calls import public

if TYPE_CHECKING:
    import pandas as pd


@public
def cut(
    tree: Data,
    k: ClusterCount = None,
    at: Thresholds = None,
    *,
    distances: Data = None,
    method: Method = None,
    **options: Unpack[TreeOptions],
) -> "pd.Series[int] | pd.DataFrame":
    """Each taxon's cluster. Clusters are numbered from 1 by their first member in name order.

    Parameters
    ----------
    tree
        For `k`, a linkage tree or an ultrametric one; for `at`, any tree with branch lengths. Or
        anything that `build_tree` takes, with `method`.
    k
        The number of clusters. With neither `k` nor `at`, the one that `recommend_k` gives.
    at
        A threshold in the input's units, or several. Merges at exactly that distance are kept. A
        tree without merge distances is cut into the largest clades whose tips all lie within it,
        after rooting at the midpoint if it is unrooted.
    distances
        Those that the tree was built from. With them, a note counts the pairs within a threshold
        that end in different clusters, and a recommended k comes with silhouettes.
    method
        As in `build_tree`.

    Returns
    -------
    pandas.Series or pandas.DataFrame
        Indexed by name; for a list of thresholds, a column `cluster_T` for each. A tree of a
        DataFrame's features gives back that frame's labels, numbers too.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.cut("((a:1,b:1):2,c:3);", at=2).to_dict()
    {'a': 1, 'b': 1, 'c': 2}
    """
    import pandas as pd

    _, names, cuts = _cut_input(tree, distances, method, k, at, options)
    index = pd.Index(labels_of(names), name="name")
    if np.iterable(at) and cuts[0].threshold is not None:
        return pd.DataFrame({column_name(each): each.labels for each in cuts}, index)
    return pd.Series(cuts[0].labels, index, name="cluster", copy=False)


@public
def write_clusters(
    data: Data,
    output: Destination,
    method: Method = None,
    *,
    k: ClusterCount = None,
    at: Thresholds = None,
    summary: Destination | None = None,
    itol: Destination | None = None,
    **options: Unpack[TreeOptions],
) -> None:
    """Build a tree, cut it and write the clusters, as `phylohac cut` does.

    Parameters
    ----------
    data, method
        As for `build_tree`; a tree is cut as it is.
    k, at
        As for `cut`.
    output, summary
        Where to write each taxon's cluster, and the table of `summarize_clusters`: TSV, or CSV
        for a path with that extension.
    itol
        Where to write a colour strip for iTOL.

    Returns
    -------
    None

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.write_clusters(ph.example("primates"), "clusters.csv", k=3)
    >>> open("clusters.csv").readline()
    'name,cluster\\n'
    """
    require_separate([output, summary, itol], files_among([data], options))
    for table in filter(None, [output, summary]):
        separator_for(table)
    loaded, names, cuts = _cut_input(data, None, method, k, at, options)
    if at is not None and len(names) > 1 and all(each.k == 1 for each in cuts):
        message = (
            f"every merge is within {min(each.line for each in cuts):g}, so all is one cluster."
        )
        note("one-cluster", message, routine=True)
    if summary:
        with located(loaded.name):
            described = _summary_rows(loaded, names, cuts)
        _write_table(described, summary)
    if itol:
        if len(cuts) > 1:
            note(
                "itol-one-cut",
                f"an iTOL file holds one cut, so it shows the first: --at {cuts[0].line:g}.",
            )
        strips.write_strip(names, cuts[0].labels.tolist(), column_name(cuts[0]), itol)
    write_cuts(names, cuts, output)


def write_cuts(names: Sequence[str], cuts: Sequence[Cut], destination: Destination) -> None:
    """Each taxon's cluster, in a column for each cut."""
    header = ["name", *(map(column_name, cuts) if len(cuts) > 1 else ["cluster"])]
    rows = zip(names, *(each.labels.tolist() for each in cuts), strict=True)
    _write_table([header, *rows], destination)


def _cut_input(
    data: Data, distances: Data, method: Method, k: int | None, at: Thresholds, options: TreeOptions
) -> tuple[Input, tuple[str, ...], list[Cut]]:
    """The input, its taxa and their cuts, with every note that the distances allow."""
    thresholds, methods = checked_request(k, at), check_request(method, options)
    check_list_request(thresholds, methods, options)
    loaded, known = _load_with_distances(data, distances, options)
    with located(loaded.name):
        check_early(loaded, thresholds)
        by_components = methods == ["single"] and thresholds and not loaded.holds_trees
        if by_components and (cuts := cuts_without_tree(loaded.distances, thresholds, options)):
            return loaded, loaded.distances.names, cuts
        # Connected components are the same however a tie is broken.
        with muted("tie") if by_components else nullcontext():
            tree = tree_from(loaded, method, options)
        cuts = cut_tree(tree, k, thresholds, known)
    return loaded, tree.names, cuts


def check_early(loaded: Input, thresholds: Sequence[float]) -> None:
    """Refuse a threshold in the wrong units before the distances are computed."""
    if not (loaded.holds_trees or loaded.distances.is_stored):
        for threshold in thresholds:
            check_units(threshold, loaded.distances.units, last_merge=0.0)


def _load_with_distances(
    data: Data, distances: Data, options: TreeOptions
) -> tuple[Input, Distances | None]:
    """An input, and the distances that came with it or that it holds."""
    inputs, _ = load_all([data] if distances is None else [data, distances], options)
    if distances is not None:
        return inputs[0], inputs[1].matrix
    return inputs[0], None if inputs[0].holds_trees else inputs[0].distances


def _summary_rows(loaded: Input, names: tuple[str, ...], cuts: list[Cut]) -> list[Sequence[object]]:
    """With several thresholds, a first column says which one a row is about."""
    distances = cophenetic(loaded.trees[0]) if loaded.holds_trees else loaded.distances
    table = distances.unscaled if isinstance(distances, Features) else None
    rows: list[Sequence[object]] = []
    for each in cuts:
        columns = describing.summary_columns(names, each.labels, distances, table)
        if len(cuts) > 1:
            columns = {"threshold": [each.threshold] * each.k} | columns
        rows += zip(*columns.values(), strict=True)
    return [list(columns), *rows]


def _write_table(rows: list[Sequence[object]], destination: Destination) -> None:
    with writing(destination) as file:
        write_rows(file, rows, separator_for(destination))


@public
def recommend_k(
    tree: Data, distances: Data = None, *, method: Method = None, **options: Unpack[TreeOptions]
) -> Recommendation:
    """Recommend a number of clusters, from the jumps between a tree's merge distances.

    Parameters
    ----------
    tree
        A linkage tree or an ultrametric one; or anything that `build_tree` takes, with `method`.
    distances
        Those that it was built from. One pass over them adds each candidate's mean silhouette.
    method
        As in `build_tree`.

    Returns
    -------
    Recommendation
        It has `.k`, `.stands_out`, `.verdict` and `.candidates`.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.recommend_k(ph.example("points"), metric="euclidean").k
    3
    """
    check_request(method, options)
    loaded, known = _load_with_distances(tree, distances, options)
    with located(loaded.name):
        built = tree_from(loaded, method, options)
        return recommend(merge_hierarchy(built, "a recommended k"), known)
