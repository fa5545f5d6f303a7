"""One row for each sample, for quality control: its coverage and its nearest neighbour."""

from math import inf

import numpy as np

from phylohac.analyse.neighbours.nearest import Search
from phylohac.analyse.neighbours.queries import among_themselves
from phylohac.formats.tables.columns import Columns
from phylohac.measure.close.overlaps import known_sites
from phylohac.measure.coverage import covered
from phylohac.measure.planes import known_counts
from phylohac.measure.rows import Features
from phylohac.measure.sequences import Sequences
from phylohac.model.distances import Distances
from phylohac.model.names import inverse, labels_of
from phylohac.runtime.arrays import Ints


def sample_columns(distances: Distances, min_coverage: float | None) -> Columns:
    """In the input's order. A sample below `min_coverage` has no nearest, and is nobody's."""
    names, n = labels_of(distances.names), len(distances)
    columns: Columns = {"name": names}
    columns |= {heading: [None] * n for heading in ("known", "coverage", "nearest", "distance")}
    kept = np.arange(n)
    if found := _coverage(distances):
        known, total, what = found
        columns["known"] = known[inverse(distances.order)].tolist()
        columns["coverage"] = [count / total for count in columns["known"]]
        kept = kept[
            covered(
                [distances.names[at] for at in distances.order.tolist()],
                known,
                total,
                min_coverage,
                what,
                counts=False,
            )
        ]
    rows = distances.order[kept].tolist()
    pool = among_themselves(distances if len(kept) == n else distances.take(kept))
    pairs = Search(pool, 1, inf, accepts_any_overlap=min_coverage == 0).run().pairs
    firsts = pairs.take(np.flatnonzero(np.diff(pairs.one, prepend=-1)))
    for one, other, distance in zip(*(ends.tolist() for ends in firsts), strict=True):
        columns["nearest"][rows[one]], columns["distance"][rows[one]] = names[rows[other]], distance
    return columns


def _coverage(distances: Distances) -> tuple[Ints, int, str] | None:
    """How many each sample knows, of how many, of what."""
    if isinstance(distances, Sequences):
        return known_counts(distances.planes), distances.n_sites, "sites"
    if isinstance(distances, Features) and (known := known_sites(distances)):
        return known.counts, distances.terms, "loci"
    return None
