"""How many sites or loci two samples share, where not every pair is measured."""

from typing import NamedTuple

import numpy as np

from phylohac.measure.computed import Computed
from phylohac.measure.counts import shared_sites
from phylohac.measure.planes import KNOWN, known_counts
from phylohac.measure.tiles import rows_of_tiles
from phylohac.model.distances import Distances
from phylohac.runtime.arrays import Ints, Words
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage


class KnownSites(NamedTuple):
    plane: Words
    counts: Ints
    """For each sample."""
    total: int
    """The sites that some sample knows. Two samples share at least their counts less this."""

    def shared_by(self, one: Ints, other: Ints) -> Ints:
        """For a list of pairs."""
        shared = np.zeros(len(one), np.int64)
        for word in self.plane[:, KNOWN]:
            shared += np.bitwise_count(word[one] & word[other])
        return shared


def known_sites(distances: Distances) -> KnownSites | None:
    plane = distances.known_sites() if isinstance(distances, Computed) else None
    if plane is None:
        return None
    total = int(np.bitwise_count(np.bitwise_or.reduce(plane, axis=2)).sum())
    return KnownSites(plane, known_counts(plane), total)


def require_overlap(distances: Computed) -> None:
    """Refuse a pair that shares too little to have a distance. Only poor samples are compared."""
    if (known := known_sites(distances)) is None:
        return
    least = distances.least_shared
    doubtful = np.flatnonzero(known.counts + known.counts.min() - known.total < least)
    doubtful = doubtful[np.argsort(known.counts[doubtful], kind="stable")]
    count, plane = known.counts[doubtful], known.plane.take(doubtful, axis=2)
    # Each is compared with the better ones, up to those that are sure to share enough with it.
    ends = np.searchsorted(count, least + known.total - count)
    spans = [span for span in rows_of_tiles(len(count), len(plane)) if ends[span[0]] > span[0] + 1]
    with stage("Checking overlaps", len(spans)) as advance:
        for thin in stream_tasks(_thin_pairs, spans, shared=(plane, ends, least)):
            if len(thin):
                raise distances.undefined(*doubtful[thin[0]].tolist())
            advance(1)


def _thin_pairs(plane: Words, ends: Ints, least: float, span: range) -> Ints:
    columns = range(span.start + 1, ends[span.start])
    thin = np.triu(shared_sites(plane, np.array(span), columns) < least)
    pairs: Ints = np.argwhere(thin) + np.array([span.start, columns.start])
    return pairs
