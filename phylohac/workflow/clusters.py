"""What can be said of clusters, or of any other grouping of the taxa."""

from typing import TYPE_CHECKING, Any, Unpack

from phylohac.analyse.clusters import summary
from phylohac.analyse.clusters.facts import FactsRequest
from phylohac.analyse.clusters.lasting import as_numbers, change_columns, changes_between
from phylohac.errors import located
from phylohac.formats.output import Destination
from phylohac.formats.trees import itol
from phylohac.inputs.cluster_table import read_cluster_table
from phylohac.inputs.loading import load
from phylohac.model.distances import is_matrix_free
from phylohac.options import Data, DistanceOptions, InputOptions, SummaryOptions
from phylohac.runtime.calls import only, public

if TYPE_CHECKING:
    import pandas as pd


@public
def summarize_clusters(
    clusters: "pd.Series[Any]",
    distances: Data,
    table: "pd.DataFrame | None" = None,
    **options: Unpack[SummaryOptions],
) -> "pd.DataFrame":
    """Describe each cluster. One pass over the distances, and no copy of them.

    Parameters
    ----------
    clusters
        Each taxon's cluster, indexed by name, as `cut` gives; any other grouping will do.
    distances
        A DistanceMatrix, or anything that `distances` takes.
    table
        Features indexed by name, whose means are added as columns `mean_FEATURE`.

    Returns
    -------
    pandas.DataFrame
        One row a cluster: its `size`; its `diameter`, the largest distance within it; its
        `medoid`, the member with the least sum of distances to the others; its `nearest_outsider`
        and that taxon's `outsider_distance` from the nearest member; and its members' mean
        `silhouette`. `metadata=` adds the `members` and each column's commonest values, and
        `date=` adds `first_date`, `last_date` and the `days` between them.

    Examples
    --------
    >>> import phylohac as ph
    >>> matrix = ph.DistanceMatrix([2, 6, 6], ["a", "b", "c"])
    >>> ph.summarize_clusters(ph.cut(matrix, k=2), matrix)["diameter"].tolist()
    [2.0, 0.0]
    """
    min_size = summary.checked_min_size(options.get("min_size"))
    request = FactsRequest(options.get("metadata"), options.get("date"))
    loaded = load(distances, only(options, InputOptions))
    with located(loaded.name):
        known = loaded.distances if is_matrix_free(loaded.distances) else loaded.matrix
    return summary.summarize_clusters(clusters, known, table, request, min_size)


def cluster_changes(clusters: Data, previous: Data) -> "pd.DataFrame":
    """What became of each cluster since an earlier cut, as `phylohac cut --changes` writes it.

    Parameters
    ----------
    clusters
        What `cut` gave under `previous=`, or its file.
    previous
        That earlier cut.

    Returns
    -------
    pandas.DataFrame
        For each `threshold` and `cluster`, its `change`: new, grown, merged, split, shrunk,
        vanished or same. With it come `size`, `previous_size`, the clusters that its members were
        `formerly` in, and the samples that were `added`.

    Examples
    --------
    >>> import phylohac as ph
    >>> before = ph.cut("(b:1,c:9);", at=2)
    >>> now = ph.cut("((a:1,c:1):8,b:9);", at=2, previous=before)
    >>> ph.cluster_changes(now, before)[["cluster", "change", "added"]].iloc[0].to_dict()
    {'cluster': 2, 'change': 'grown', 'added': 'a'}
    """
    import pandas as pd

    changes = changes_between(
        read_cluster_table(previous), read_cluster_table(clusters, "clusters")
    )
    columns = change_columns(changes)
    return pd.DataFrame(columns | {"cluster": as_numbers([columns["cluster"]])[0]})


@public
def silhouette(
    clusters: "pd.Series[Any]", distances: Data, **options: Unpack[DistanceOptions]
) -> "pd.Series[float]":
    """Each taxon's silhouette width, as in R's `cluster::silhouette` (Rousseeuw 1987).

    Parameters
    ----------
    clusters, distances
        As for `summarize_clusters`.

    Returns
    -------
    pandas.Series
        (b - a) / max(a, b), from -1 to 1, where a is the taxon's mean distance within its cluster
        and b the least mean distance to another: 0 for a taxon alone, and NaN when all is one.

    Examples
    --------
    >>> import phylohac as ph
    >>> matrix = ph.DistanceMatrix([2, 8, 8], ["a", "b", "c"])
    >>> ph.silhouette(ph.cut(matrix, k=2), matrix).tolist()
    [0.75, 0.75, 0.0]
    """
    return summary.silhouette(clusters, load(distances, options).matrix)


def write_itol(clusters: "pd.Series[Any]", destination: Destination) -> None:
    """Write a colour strip, for dropping onto the tree in iTOL. Lone samples get no colour.

    Parameters
    ----------
    clusters
        Each taxon's cluster, as `cut` gives it.
    destination
        A path or an open text file.

    Returns
    -------
    None

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.write_itol(ph.cut(ph.example("primates"), k=3), "itol.txt")
    >>> open("itol.txt").readline()
    'DATASET_COLORSTRIP\\n'
    """
    itol.write_itol(clusters, destination)
