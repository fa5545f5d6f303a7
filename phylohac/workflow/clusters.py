"""What can be said of clusters, or of any other grouping of the taxa."""

from typing import TYPE_CHECKING, Any, Unpack, cast

from phylohac.analyse.clusters import summary
from phylohac.formats.output import Destination
from phylohac.formats.trees import itol
from phylohac.inputs.loading import load
from phylohac.options import Data, DistanceOptions, InputOptions
from phylohac.runtime.calls import public

if TYPE_CHECKING:
    import pandas as pd


@public
def summarize_clusters(
    clusters: "pd.Series[Any]",
    distances: Data,
    table: "pd.DataFrame | None" = None,
    **options: Unpack[DistanceOptions],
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
        `silhouette`.

    Examples
    --------
    >>> import phylohac as ph
    >>> matrix = ph.DistanceMatrix([2, 6, 6], ["a", "b", "c"])
    >>> ph.summarize_clusters(ph.cut(matrix, k=2), matrix)["diameter"].tolist()
    [2.0, 0.0]
    """
    matrix = load(distances, cast(InputOptions, options)).matrix
    return summary.summarize_clusters(clusters, matrix, table)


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
    return summary.silhouette(clusters, load(distances, cast(InputOptions, options)).matrix)


def write_itol(clusters: "pd.Series[Any]", destination: Destination) -> None:
    """Write a colour strip, for dropping onto the tree in iTOL.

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
