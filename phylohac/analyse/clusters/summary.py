"""One row of facts for each cluster."""

from collections.abc import Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from phylohac.analyse.clusters.facts import FactsRequest, SampleFacts
from phylohac.analyse.clusters.separation import (
    cohesion,
    first_of_least,
    in_stored_order,
    over_members,
    separation,
)
from phylohac.errors import InputError, UsageError, listing, note
from phylohac.formats.tables.columns import Columns, as_frame
from phylohac.model.distances import Distances
from phylohac.model.listed import ListedDistances
from phylohac.model.names import checked_names, distinct_names, inverse, match_names, name_order
from phylohac.runtime.arrays import Ints

if TYPE_CHECKING:
    import pandas as pd

MOST_TAXA_WITH_OUTSIDERS = 200_000


def summarize_clusters(
    clusters: "pd.Series[Any]",
    distances: Distances,
    table: "pd.DataFrame | None",
    request: FactsRequest,
    min_size: int,
) -> "pd.DataFrame":
    """`summary_table` for any grouping of the names."""
    names, labels, groups = _coded(clusters)
    facts = request.of(names)
    return as_frame(
        summary_table(names, labels, groups.tolist(), distances, table, facts, min_size)
    )


def checked_min_size(min_size: int | None) -> int:
    if min_size is not None and not (isinstance(min_size, Integral) and min_size > 0):
        raise UsageError(f"--min-size must be a whole number from 1 up, not {min_size!r}.")
    return min_size or 1


def summary_table(
    names: tuple[str, ...],
    labels: Ints,
    titles: Sequence[Any],
    distances: Distances,
    table: "pd.DataFrame | None",
    facts: SampleFacts | None,
    min_size: int,
) -> Columns:
    """The rows of the clusters that are large enough, under their `titles`, with their metadata."""
    columns = summary_columns(names, labels, distances, table) | {"cluster": list(titles)}
    shown = [at for at, size in enumerate(columns["size"]) if size >= min_size]
    columns = {heading: [cells[at] for at in shown] for heading, cells in columns.items()}
    return facts.beside_clusters(columns, labels, shown) if facts else columns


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
    columns |= _shape_columns(taxa, labels[tips] - 1, distances)
    if table is not None:
        means = feature_means(table, names, labels)
        headings = distinct_names([f"mean_{feature}" for feature in means.columns])
        columns |= zip(headings, means.to_numpy().T.tolist(), strict=True)
    return columns


def _shape_columns(taxa: list[str], labels: Ints, distances: Distances) -> Columns:
    sizes, found = np.bincount(labels), None
    if len(taxa) <= MOST_TAXA_WITH_OUTSIDERS or distances.is_stored:
        found = separation(distances, labels)
    else:
        note(
            "no-outsiders",
            f"above {MOST_TAXA_WITH_OUTSIDERS:,} taxa the summary gives no nearest outsider or "
            "silhouette, which need every distance.",
            routine=True,
        )
    total, farthest = (found.total, found.farthest) if found else cohesion(distances, labels)
    columns: Columns = {
        "diameter": over_members(np.maximum, farthest, labels).tolist(),
        "medoid": [taxa[at] for at in first_of_least(total, np.arange(len(taxa)), labels).tolist()],
    }
    if found is None or len(sizes) == 1:
        headings = "nearest_outsider", "outsider_distance", "silhouette"
        return columns | {heading: [None] * len(sizes) for heading in headings}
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
