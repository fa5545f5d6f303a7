"""One row for each sample, for quality control: its coverage and its nearest neighbour."""

from math import inf

import numpy as np

from phylohac.analyse.neighbours.nearest import Search
from phylohac.analyse.neighbours.queries import among_themselves
from phylohac.formats.tables.columns import Columns
from phylohac.measure.close.overlaps import known_sites
from phylohac.measure.planes import known_counts
from phylohac.measure.rows import Features
from phylohac.measure.sequences import Sequences
from phylohac.model.distances import Distances
from phylohac.model.names import inverse, labels_of, match_names
from phylohac.runtime.arrays import Ints


def sample_columns(every: Distances, kept: Distances, *, accepts_any_overlap: bool) -> Columns:
    """In the input's order. A sample that is not among the `kept` has no nearest."""
    names, n = labels_of(every.names), len(every)
    columns: Columns = {"name": names}
    columns |= {heading: [None] * n for heading in ("known", "coverage", "nearest", "distance")}
    if found := _coverage(every):
        known, total = found
        columns["known"] = known[inverse(every.order)].tolist()
        columns["coverage"] = [count / total for count in columns["known"]]
    pool = among_themselves(kept)
    rows = match_names(pool.names, every.names).tolist()
    pairs = Search(pool, 1, inf, accepts_any_overlap).run().pairs
    firsts = pairs.take(np.flatnonzero(np.diff(pairs.one, prepend=-1)))
    for one, other, distance in zip(*(ends.tolist() for ends in firsts), strict=True):
        columns["nearest"][rows[one]], columns["distance"][rows[one]] = names[rows[other]], distance
    return columns


def _coverage(distances: Distances) -> tuple[Ints, int] | None:
    """How many sites or loci each sample knows, and of how many."""
    if isinstance(distances, Sequences):
        return known_counts(distances.planes), distances.n_sites
    if isinstance(distances, Features) and (known := known_sites(distances)):
        return known.counts, distances.terms
    return None
