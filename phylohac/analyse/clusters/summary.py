"""One row of facts for each cluster."""

from typing import TYPE_CHECKING, Any

import numpy as np

from phylohac.analyse.clusters.separation import (
    Separation,
    first_of_least,
    in_stored_order,
    over_members,
    separation,
)
from phylohac.errors import InputError, listing
from phylohac.model.distances import Distances
from phylohac.model.listed import ListedDistances
from phylohac.model.names import checked_names, distinct_names, inverse, match_names, name_order
from phylohac.runtime.arrays import Ints

if TYPE_CHECKING:
    import pandas as pd


def summarize_clusters(
    clusters: "pd.Series[Any]", distances: Distances, table: "pd.DataFrame | None" = None
) -> "pd.DataFrame":
    """`summary_columns` as a table, for any grouping of the names."""
    import pandas as pd

    names, labels, groups = _coded(clusters)
    columns = summary_columns(names, labels, distances, table)
    del columns["cluster"]
    return pd.DataFrame(columns, pd.Index(groups, name="cluster"))


def silhouette(clusters: "pd.Series[Any]", distances: Distances) -> "pd.Series[float]":
    """Each taxon's silhouette width, for any grouping of the names."""
    import pandas as pd

    names, labels, _ = _coded(clusters)
    distances, tips = in_stored_order(names, distances)
    widths = separation(distances, labels[tips] - 1).silhouettes[inverse(tips), 0]
    return pd.Series(widths, clusters.index, name="silhouette")


def _coded(clusters: "pd.Series[Any]") -> tuple[tuple[str, ...], Ints, Any]:
    """The names, their clusters as numbers from 1, and what the user calls those clusters."""
    import pandas as pd

    if not isinstance(clusters, pd.Series):
        raise InputError(
            "the clusters must be a Series indexed by name, as one column of a cut is, "
            f"not of type {type(clusters).__name__}."
        )
    names = checked_names(clusters.index.tolist())
    codes, groups = clusters.factorize(sort=True)
    if absent := [names[at] for at in np.flatnonzero(codes < 0)]:
        raise InputError(f"every taxon needs a cluster, but there is none for {listing(absent)}.")
    return names, codes.astype(np.int64) + 1, groups


def summary_columns(
    names: tuple[str, ...], labels: Ints, distances: Distances, table: "pd.DataFrame | None" = None
) -> dict[str, list[Any]]:
    """The summary without pandas."""
    sizes = np.bincount(labels)[1:]
    columns = {"cluster": list(range(1, len(sizes) + 1)), "size": sizes.tolist()}
    if isinstance(distances, ListedDistances):  # The other columns need the distant pairs too.
        return columns
    distances, tips = in_stored_order(names, distances)
    taxa = [names[tip] for tip in tips.tolist()]
    columns |= _shape_columns(taxa, labels[tips] - 1, separation(distances, labels[tips] - 1))
    if table is not None:
        means = feature_means(table, names, labels)
        headings = distinct_names([f"mean_{feature}" for feature in means.columns])
        columns |= zip(headings, means.to_numpy().T.tolist(), strict=True)
    return columns


def _shape_columns(taxa: list[str], labels: Ints, found: Separation) -> dict[str, list[Any]]:
    sizes = np.bincount(labels)
    columns: dict[str, list[Any]] = {
        "diameter": over_members(np.maximum, found.farthest, labels).tolist(),
        "medoid": [taxa[at] for at in first_of_least(found.total, np.arange(len(taxa)), labels)],
    }
    if len(sizes) == 1:
        return columns | {
            "nearest_outsider": [None],
            "outsider_distance": [None],
            "silhouette": [None],
        }
    return columns | {
        "nearest_outsider": [taxa[at] for at in first_of_least(found.gap, found.outsider, labels)],
        "outsider_distance": over_members(np.minimum, found.gap, labels).tolist(),
        "silhouette": (np.bincount(labels, found.silhouettes[:, 0]) / sizes).tolist(),
    }


def feature_means(table: "pd.DataFrame", names: tuple[str, ...], labels: Ints) -> "pd.DataFrame":
    """The mean of each numeric feature, with one row a cluster."""
    order = name_order(names)  # Sums in name order are the same for any order of rows.
    rows = match_names(names, list(map(str, table.index)))
    if absent := [names[at] for at in np.flatnonzero(rows < 0)]:
        raise InputError(f"every taxon needs a row of features, but {listing(absent)} lack one.")
    return table.iloc[rows[order]].groupby(labels[order]).mean(numeric_only=True)
