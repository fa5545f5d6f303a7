"""Any input to clusters, and the tables and files that describe them."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from phylohac.analyse.clusters.cut import column_name, cut_tree
from phylohac.analyse.clusters.facts import FactsRequest
from phylohac.analyse.clusters.hierarchy import merge_hierarchy
from phylohac.analyse.clusters.lasting import change_columns, check_prefix, with_names
from phylohac.analyse.clusters.recommend import Recommendation, recommend
from phylohac.analyse.clusters.summary import checked_min_size
from phylohac.analyse.clusters.thresholds import check_units_early, checked_request
from phylohac.analyse.neighbours.components import cuts_without_tree
from phylohac.analyse.neighbours.request import check_list_request
from phylohac.errors import UsageError, counted, listing, located, muted, note
from phylohac.formats.extensions import separator_for
from phylohac.formats.output import Destination, require_separate
from phylohac.formats.tables.columns import write_columns
from phylohac.formats.trees.itol import write_strip
from phylohac.inputs.cluster_table import LAST_NUMBER, ClusterTable, previous_in
from phylohac.inputs.loading import (
    Input,
    check_inputs,
    files_among,
    load_all,
    require_one_standard_input,
)
from phylohac.inputs.taxa import TaxaRules
from phylohac.inputs.trees import check_request, tree_from
from phylohac.model.distances import Distances
from phylohac.model.listed import ListedDistances
from phylohac.model.names import labels_of
from phylohac.options import (
    ClusterCount,
    ClusterTableOptions,
    CutOptions,
    Data,
    Method,
    Thresholds,
    TreeOptions,
)
from phylohac.runtime.calls import public
from phylohac.workflow.clustering import Clustering, itol_files, note_changes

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
    **options: Unpack[CutOptions],
) -> "pd.Series[Any] | pd.DataFrame":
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
        Indexed by name; for a list of thresholds, a column `cluster_T` for each; with `metadata=`,
        its columns too. A tree of a DataFrame's features gives back that frame's labels, numbers
        too. The result may be the next cut's `previous=`. For that it carries the `last_number`
        given so far: a DataFrame as a column, and a Series in its `.attrs`.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.cut("((a:1,b:1):2,c:3);", at=2).to_dict()
    {'a': 1, 'b': 1, 'c': 2}
    """
    import pandas as pd

    found = _clustering(tree, distances, method, k, at, options)
    index, first = pd.Index(labels_of(found.names), name="name"), found.cuts[0]
    is_list = np.iterable(at) and first.threshold is not None
    if is_list or found.facts:
        table = pd.DataFrame(found.sample_columns(by_threshold=is_list), index)
        table.attrs = {} if is_list else {"threshold": first.threshold}
        return table
    clusters = pd.Series(first.title_of_each(), index, name="cluster")
    clusters.attrs = {"threshold": first.threshold, LAST_NUMBER: first.last_number or first.k}
    return clusters


@public
def write_clusters(
    data: Data,
    output: Destination,
    method: Method = None,
    *,
    k: ClusterCount = None,
    at: Thresholds = None,
    summary: Destination | None = None,
    changes: Destination | None = None,
    itol: Destination | None = None,
    **options: Unpack[ClusterTableOptions],
) -> None:
    """Build a tree, cut it and write the clusters, as `phylohac cut` does.

    Parameters
    ----------
    data, method
        As for `build_tree`; a tree is cut as it is.
    k, at
        As for `cut`.
    output, summary, changes
        Where to write each taxon's cluster, and the tables of `summarize_clusters` and
        `cluster_changes`: TSV, or CSV for a path with that extension.
    itol
        Where to write a colour strip for iTOL. Those of further thresholds go beside it.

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
    min_size = checked_min_size(options.get("min_size"))
    if "min_size" in options and not summary:
        raise UsageError("--min-size chooses the rows of --summary, so it needs that too.")
    if changes and "previous" not in options:
        raise UsageError("--changes compares with an earlier cut, so it needs --previous FILE.")
    strips = itol_files(itol, checked_request(k, at))
    require_separate([output, summary, changes, *strips], files_among([data], options))
    for table in filter(None, [output, summary, changes]):
        separator_for(table)
    found = _clustering(data, None, method, k, at, options)
    if at is not None and len(found.names) > 1 and all(each.k == 1 for each in found.cuts):
        least = min(each.line for each in found.cuts)
        note(
            "one-cluster", f"every merge is within {least:g}, so all is one cluster.", routine=True
        )
    if summary:
        write_columns(found.summary_columns(min_size), summary)
    if found.previous:
        note_changes(changed := found.changes())
        if changes:
            write_columns(change_columns(changed), changes)
    for strip, each in zip(strips, found.cuts, strict=False):
        write_strip(found.names, each.title_of_each().tolist(), column_name(each), strip)
    write_columns({"name": found.names, **found.sample_columns()}, output)


def _clustering(
    data: Data, distances: Data, method: Method, k: int | None, at: Thresholds, options: CutOptions
) -> Clustering:
    """The input's clusters under their names. The other tables are read and checked first."""
    thresholds, prefix = checked_request(k, at), options.get("prefix")
    check_prefix(prefix)
    methods = check_request(method, options)
    check_list_request(thresholds, methods, options)
    require_one_standard_input(files_among([data], options))
    request = FactsRequest(options.get("metadata"), options.get("date"))
    previous = previous_in(options, thresholds)
    loaded, known = _load_with_distances(data, distances, options, previous)
    by_components = bool(thresholds) and methods == ["single"] and not loaded.holds_trees
    with located(loaded.name):
        check_early(loaded, thresholds)
        cuts = cuts_without_tree(loaded.distances, thresholds, options) if by_components else None
        if cuts:
            names = loaded.distances.names
        else:
            # Connected components are the same however a tie is broken.
            with muted("tie") if by_components else nullcontext():
                tree = tree_from(loaded, method, options)
            names, cuts = tree.names, cut_tree(tree, k, thresholds, known)
        cuts = with_names(
            names, cuts, previous, prefix, loaded.distances if by_components else None
        )
    return Clustering(loaded, names, cuts, previous, request.of(names))


def check_early(loaded: Input, thresholds: Sequence[float]) -> None:
    """Refuse a threshold in the wrong units before the distances are computed."""
    if not loaded.holds_trees:
        check_units_early(thresholds, loaded.distances)


def _load_with_distances(
    data: Data, distances: Data, options: TreeOptions, previous: ClusterTable | None = None
) -> tuple[Input, Distances | None]:
    """An input, and the distances that came with it or that it holds."""
    things = [data] if distances is None else [data, distances]
    check_inputs(things, options)
    rules = TaxaRules(options)
    (loaded, *beside), _ = load_all(things, options, rules=rules)
    if previous and isinstance(listed := loaded.content, ListedDistances):
        loaded = replace(loaded, content=_with_lone_samples(listed, previous, rules))
    if beside:
        return loaded, beside[0].matrix
    return loaded, None if loaded.holds_trees else loaded.distances


def _with_lone_samples(
    listed: ListedDistances, previous: ClusterTable, rules: TaxaRules
) -> ListedDistances:
    """A list cannot name a sample that is close to none, so its silence does not mean "gone"."""
    missing = set(rules.unlisted(previous.names, listed.names))
    if not (lone := [name for name in previous.lone() if name in missing]):
        return listed
    note(
        "still-alone",
        f"the list has no pair for {counted(len(lone), 'sample')} that stood alone before, "
        f"kept alone: {listing(lone, 3)}.\n"
        "If one has left the collection, delete its row from --previous.",
    )
    return listed.with_lone(lone)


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
