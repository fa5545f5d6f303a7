"""Any input to its minimum spanning tree."""

from typing import TYPE_CHECKING, Unpack

from phylohac.build.linkage.single import minimum_spanning_tree
from phylohac.errors import located
from phylohac.formats.extensions import separator_for
from phylohac.formats.output import Destination, require_separate
from phylohac.formats.tables.columns import Columns, write_columns
from phylohac.inputs.loading import files_among, load
from phylohac.model.names import labels_of
from phylohac.options import Data, DistanceOptions
from phylohac.runtime.calls import public

if TYPE_CHECKING:
    import pandas as pd


@public
def spanning_tree(data: Data, **options: Unpack[DistanceOptions]) -> "pd.DataFrame":
    """The minimum spanning tree: the shortest set of pairs that connects all the taxa.

    Its edges up to a threshold join the clusters of single linkage. Of equally close pairs the one
    with the first names is taken, so the tree is the same for any order of rows.

    Parameters
    ----------
    data
        A DistanceMatrix, or anything that `distances` takes.

    Returns
    -------
    pandas.DataFrame
        One row an edge, the shortest first: `name_a`, the later `name_b`, and their `distance`.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.spanning_tree(ph.DistanceMatrix([2, 6, 5], ["a", "b", "c"])).to_numpy().tolist()
    [['a', 'b', 2.0], ['b', 'c', 5.0]]
    """
    import pandas as pd

    return pd.DataFrame(_edges(data, options))


@public
def write_spanning_tree(
    data: Data, output: Destination, **options: Unpack[DistanceOptions]
) -> None:
    """Write the table of `spanning_tree`, as `phylohac tree --format edges` does.

    Parameters
    ----------
    data
        A DistanceMatrix, or anything that `distances` takes.
    output
        A path or an open text file: TSV, or CSV for a path with that extension.

    Returns
    -------
    None

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.write_spanning_tree(ph.DistanceMatrix([2], ["a", "b"]), "edges.csv")
    >>> open("edges.csv").read().split()
    ['name_a,name_b,distance', 'a,b,2']
    """
    require_separate([output], files_among([data], options))
    separator_for(output)
    write_columns(_edges(data, options), output)


def _edges(data: Data, options: DistanceOptions) -> Columns:
    loaded = load(data, options)
    with located(loaded.name):
        edges = minimum_spanning_tree(loaded.distances)
    names, order = labels_of(loaded.distances.names), loaded.distances.order
    return {
        "name_a": [names[at] for at in order[edges.low].tolist()],
        "name_b": [names[at] for at in order[edges.high].tolist()],
        "distance": edges.distance.tolist(),
    }
