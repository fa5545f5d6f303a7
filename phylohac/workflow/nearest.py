"""Queries and a collection to the table of nearest neighbours."""

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING, Unpack

import numpy as np

from phylohac.analyse.neighbours.doubts import note_doubts
from phylohac.analyse.neighbours.nearest import Search
from phylohac.analyse.neighbours.queries import among_themselves, in_collection
from phylohac.analyse.neighbours.request import check_within_units, checked_top, checked_within
from phylohac.errors import counted, listing, located, note
from phylohac.formats.extensions import separator_for
from phylohac.formats.output import Destination, require_separate
from phylohac.formats.tables.long_table import LongTable, Repeated, long_frame, write_long
from phylohac.inputs.loading import (
    files_among,
    load,
    load_with_collection,
    require_one_standard_input,
)
from phylohac.inputs.metadata import Metadata, for_a_table
from phylohac.measure.close.pairs import limit_for
from phylohac.measure.kmers.distances import FARTHEST_TRUSTED, Sketches
from phylohac.model.names import labelled, labels_of
from phylohac.options import Data, InputOptions, NearestOptions, Searched, Top, Within
from phylohac.runtime.arrays import Ints
from phylohac.runtime.calls import only, public

if TYPE_CHECKING:
    import pandas as pd


@public
def nearest(
    queries: Data,
    collection: Searched = None,
    *,
    top: Top = None,
    within: Within = None,
    **options: Unpack[NearestOptions],
) -> "pd.DataFrame":
    """Each query's nearest neighbours in a collection. Only those pairs are measured.

    A sample is not its own neighbour. A pair that shares less than half of the query's sites is
    passed over, with a note if it might have been listed; `min_coverage=0` accepts it.

    Parameters
    ----------
    queries
        Anything that `distances` takes.
    collection
        Sequences that are aligned with the queries, or a table with the same columns.
        Without one, each query is sought among the others.
    top
        How many neighbours to list, and all that tie with the last. It is 5, unless only `within`
        is given.
    within
        List none that is farther than this, in the input's units.

    Returns
    -------
    pandas.DataFrame
        `name`, `neighbour`, `distance` and `compared`, which counts the sites or loci that both
        know; then the neighbour's `metadata`. Rows go by query, distance and name.

    Examples
    --------
    >>> import phylohac as ph
    >>> known = {"cod": "ACGTACGT", "hake": "ACGAACTT", "ling": "TCGAAGTT"}
    >>> ph.nearest({"fillet": "ACGTACGN"}, known, top=2, model="snps")
         name neighbour  distance  compared
    0  fillet       cod       0.0         7
    1  fillet      hake       2.0         7
    """
    return long_frame(_table(queries, collection, top, within, options))


@public
def write_nearest(
    queries: Data,
    output: Destination,
    collection: Searched = None,
    *,
    top: Top = None,
    within: Within = None,
    **options: Unpack[NearestOptions],
) -> None:
    """Write the table of `nearest`, as `phylohac nearest` does.

    Parameters
    ----------
    queries, collection, top, within
        As for `nearest`.
    output
        A path or an open text file. It is TSV, or CSV for a path with that extension.

    Returns
    -------
    None

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.write_nearest(ph.example("primates"), "nearest.csv", top=1)
    >>> open("nearest.csv").readline()
    'name,neighbour,distance,compared\\n'
    """
    require_separate([output], files_among([queries, collection], options))
    separator = separator_for(output)
    write_long(_table(queries, collection, top, within, options), output, separator)


def _table(
    queries: Data, collection: Data, top: int | None, within: float | None, options: NearestOptions
) -> LongTable:
    top, within = checked_top(top, within), None if within is None else checked_within(within)
    require_one_standard_input(files_among([queries, collection], options))
    metadata = Metadata(options["metadata"]) if "metadata" in options else None
    if collection is None:
        loaded = load(queries, only(options, InputOptions))
        pool = among_themselves(loaded.distances)
    else:
        loaded, own_names = load_with_collection(queries, collection, only(options, InputOptions))
        pool = in_collection(loaded.distances, own_names)
    if "fill" in options and not pool.distances.is_stored:
        note("idle-option", "--fill has no effect: a pair that has no distance is never listed.")
    with located(loaded.name):
        if within is not None:
            check_within_units(within, pool.distances)
        limit = inf if within is None else limit_for(pool.distances, within)
        search = Search(pool, top, limit, accepts_any_overlap=options.get("min_coverage") == 0)
        found = search.run()
    one, other, distance = found.pairs
    shared = search.known.shared_by(one, other) if search.known else None
    note_doubts(search, found, shared, within)
    if isinstance(pool.distances, Sketches) and len(
        far := np.flatnonzero(distance > FARTHEST_TRUSTED)
    ):
        pool.distances.note_far(len(far), one[far[0]], other[far[0]])
    names, searched = pool.names, pool.names[: pool.size]
    table: LongTable = {
        "name": Repeated(_labels(names[pool.queries.start :], queries), one - pool.queries.start),
        "neighbour": Repeated(
            _labels(searched, queries if collection is None else collection), other
        ),
        "distance": distance,
        "compared": Repeated([None], 0 * one)
        if shared is None
        else Repeated(range(shared.max(initial=0) + 1), shared),
    }
    return _with_metadata(table, metadata, searched, other) if metadata else table


def _labels(names: tuple[str, ...], given: Data) -> list[object]:
    """A DataFrame's labels come back as they were, numbers too."""
    if not (axes := getattr(given, "axes", [])):
        return list(names)
    return labels_of(labelled(names, [label for axis in axes[::-1] for label in axis]))


def _with_metadata(
    table: LongTable, metadata: Metadata, names: Sequence[str], neighbours: Ints
) -> LongTable:
    facts = metadata.of(names)
    unmatched = set(facts.unmatched)
    if lacking := [names[at] for at in np.unique(neighbours).tolist() if names[at] in unmatched]:
        note(
            "no-metadata",
            f"{metadata.source} has no row for {counted(len(lacking), 'neighbour')}: "
            f"{listing(lacking, 3)}.",
        )
    for heading, cells in facts.table().items():
        while heading in table:
            heading = f"neighbour_{heading}"
        table[heading] = Repeated(for_a_table(cells), neighbours)
    return table
