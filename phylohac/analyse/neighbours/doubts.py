"""What to tell of a search: the queries that found nothing, and the answers that may be wrong."""

import numpy as np

from phylohac.analyse.neighbours.nearest import Found, Search
from phylohac.errors import counted, listing, note
from phylohac.measure.close.pairs import ClosePairs
from phylohac.runtime.arrays import Ints

EXAMPLES = 3


def note_doubts(search: Search, found: Found, shared: Ints | None, within: float | None) -> None:
    """`shared` is the number of sites compared, for each pair that was found."""
    if found.passed_over:
        _note_passed_over(search, found)
    if shared is not None and search.pool.distances.units.counts:
        _note_nearest_by_gaps(search, found.pairs, shared)
    names, queries = search.pool.names, search.pool.queries
    is_alone = np.bincount(found.pairs.one, minlength=len(names))[queries.start :] == 0
    if alone := [names[queries[at]] for at in np.flatnonzero(is_alone).tolist()]:
        how_far = "at a distance that can be measured" if within is None else f"within {within:g}"
        note(
            "no-neighbour",
            f"the table lacks {counted(len(alone), 'query', 'queries')} with no neighbour "
            f"{how_far}: {listing(alone)}.",
            routine=within is not None,
        )


def _note_passed_over(search: Search, found: Found) -> None:
    names = search.pool.names
    some = found.examples.take(np.argsort(np.isnan(found.examples.distance), kind="stable"))
    some = some.take(np.arange(min(EXAMPLES, len(some.one))))
    shared = search.known.shared_by(some.one, some.other).tolist() if search.known else None
    lines = [
        f"\n  {names[one]} and {names[other]}: "
        + ("no distance" if np.isnan(distance) else f"{distance:.3g}")
        + (f" over {shared[at]:,} shared" if shared else "")
        for at, (one, other, distance) in enumerate(zip(*some, strict=True))
    ]
    can_accept = shared and any(shared) and not search.accepts_any_overlap
    note(
        "thin-pairs",
        f"{counted(len(found.examples.one), 'query', 'queries')} could have a nearer neighbour "
        f"among {counted(found.passed_over, 'pair')} passed over for having too little to compare:"
        + "".join(lines)
        + ("\n--min-coverage 0 accepts any overlap." if can_accept else ""),
    )


def _note_nearest_by_gaps(search: Search, pairs: ClosePairs, shared: Ints) -> None:
    """A sample with missing data has fewer differences from everything."""
    first = np.searchsorted(pairs.one, pairs.one)
    is_further = pairs.distance > pairs.distance[first]
    is_closer_by_share = pairs.distance * shared[first] < pairs.distance[first] * shared
    if len(rows := np.flatnonzero(is_further & is_closer_by_share)):
        query, winner, rival = pairs.one[rows[0]], *pairs.other[[first[rows[0]], rows[0]]]
        names, count = search.pool.names, len(np.unique(pairs.one[rows]))
        near, far = (
            f"{pairs.distance[at]:g} of {shared[at]:,}" for at in (first[rows[0]], rows[0])
        )
        note(
            "nearest-by-gaps",
            f"for {counted(count, 'query', 'queries')}, missing data may have decided which is "
            f"nearest:\n{names[query]} differs from {names[winner]} at {near}, "
            f"and from {names[rival]} at {far}.\nLeave poor samples out with --min-coverage.",
        )
