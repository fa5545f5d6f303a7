"""Each query's nearest samples in a collection."""

from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from phylohac.analyse.neighbours.queries import Pool
from phylohac.measure.close.index import Index, index_of, pairs_up_to
from phylohac.measure.close.overlaps import KnownSites, known_sites
from phylohac.measure.close.pairs import (
    FEWEST_INDEXED,
    ClosePairs,
    PairStore,
    measured_candidates,
    most_differences,
    useful_outline,
)
from phylohac.measure.computed import Computed, Outline
from phylohac.measure.counts import shared_sites
from phylohac.measure.tiles import ROWS_A_TILE, TERMS_A_TILE
from phylohac.model.distances import Distances
from phylohac.model.tolerances import THRESHOLD_TOLERANCE
from phylohac.runtime.arrays import Bools, Floats, Ints
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage

CELLS_A_TILE = 2**19
QUERIES_PROBED = 8
# Neighbours that differ at a larger share of the sites are too far to rule much out.
FARTHEST_INDEXED = 0.1
# So many samples around a query's place in the index give a first idea of how far to look.
SAMPLES_AROUND = 256


class Found(NamedTuple):
    pairs: ClosePairs
    """A query and a neighbour, in order of query, distance and neighbour."""
    passed_over: int
    """How many pairs could not be compared well enough, and might have been among those."""
    examples: ClosePairs
    """For each query that has such pairs, the one that seems closest."""


@dataclass(frozen=True, eq=False)
class Search:
    """For each query, the `top` nearest within the `limit`, and those that tie with the last."""

    pool: Pool
    top: int | None
    limit: float
    accepts_any_overlap: bool

    @property
    def distances(self) -> Distances:
        return self.pool.distances

    @cached_property
    def known(self) -> KnownSites | None:
        return known_sites(self.distances)

    @cached_property
    def least_shared(self) -> Floats | None:
        """For each query, the sites that a neighbour must share with it; None if all are sure to.

        Over a few sites any two samples may be identical, so it is half of what the query knows,
        or of what the collection's median sample knows if that is less.
        """
        if not (known := self.known) or not isinstance(self.distances, Computed):
            return None
        usual = np.sort(known.counts[: self.pool.size])[self.pool.size // 2]
        half = np.minimum(known.counts, 0 if self.accepts_any_overlap else usual) / 2
        least: Floats = np.maximum(half, self.distances.least_shared)
        surely = known.counts + known.counts[: self.pool.size].min() - known.total
        return least if (surely < least)[self.pool.queries.start :].any() else None

    def run(self) -> Found:
        store = PairStore("Lower --top or --within, or keep one of each set of identical samples.")
        passed_over, examples = 0, []
        if outline := self._outline():
            index = index_of(outline.planes)
            tasks, most = index.spans(), np.full(len(self.distances), -1)
            results = stream_tasks(self._by_index, tasks, shared=(outline, index, most))
        else:
            terms = self.distances.terms if isinstance(self.distances, Computed) else 1
            cells = min(CELLS_A_TILE, TERMS_A_TILE // max(terms, 1))
            step = min(max(cells // self.pool.size, 1), ROWS_A_TILE)
            tasks = [
                self.pool.queries[at : at + step] for at in range(0, len(self.pool.queries), step)
            ]
            is_remote = not self.distances.is_stored
            results = stream_tasks(Search._by_tile, tasks, shared=(self,), remote=is_remote)
        with stage("Finding neighbours", len(tasks)) as advance:
            for found in results:
                store.add(found.pairs)
                passed_over += found.passed_over
                examples.append(found.examples)
                advance(1)
        pairs = store.emptied()
        by_query = np.argsort(pairs.one, kind="stable")
        return Found(pairs.take(by_query), passed_over, ClosePairs.joined(examples))

    def _outline(self) -> Outline | None:
        """An index pays only for many queries, and knows nothing of pairs that share too little."""
        if self.least_shared is not None or len(self.pool.queries) < FEWEST_INDEXED:
            return None
        few = np.array(self.pool.queries[:: -(-len(self.pool.queries) // QUERIES_PROBED)])
        reach = np.sort(self._reach(self._tile(few)))[len(few) // 2]
        outline = useful_outline(self.distances, reach)
        is_close = outline and reach <= FARTHEST_INDEXED * 64 * len(outline.planes) * outline.step
        return outline if is_close else None

    def _tile(self, rows: Ints) -> Floats:
        """From these queries to the collection: infinity for a sample itself or a saturated pair,
        and NaN for any other pair that has no distance."""
        distances, columns = self.distances, range(self.pool.size)
        if isinstance(distances, Computed) and not distances.is_stored:
            tile = distances.block(rows, columns)
            if distances.saturates:
                tile[np.isnan(tile)] = inf
        else:
            tile = distances.tile(rows, columns)
        twins = np.flatnonzero(self.pool.itself[rows] >= 0)
        tile[twins, self.pool.itself[rows[twins]]] = inf
        return tile

    def _reach(self, tile: Floats) -> Floats:
        """For each row, the largest distance that is listed: that of its last neighbour's ties."""
        limit = min(self.limit, np.finfo(np.float64).max)
        if self.top is None or self.top > tile.shape[1]:
            return np.full(len(tile), limit)
        last = np.partition(tile, self.top - 1, axis=1)[:, self.top - 1]
        reach: Floats = np.fmin(last * (1 + THRESHOLD_TOLERANCE), limit)
        return reach

    def _by_tile(self, span: range) -> Found:
        rows = np.array(span)
        tile = self._tile(rows)
        is_unsure = np.isnan(tile)
        if self.known and self.least_shared is not None:
            shared = shared_sites(self.known.plane, rows, range(self.pool.size))
            is_thin = shared < self.least_shared[rows, None]
            is_thin &= np.arange(self.pool.size) != self.pool.itself[rows, None]
            tile[is_thin & np.isinf(tile)] = np.nan
            is_unsure |= is_thin
        sure = np.where(is_unsure, inf, tile) if is_unsure.any() else tile
        reach = self._reach(sure)[:, None]
        pairs = _in_order(_cells(sure, sure <= reach, rows))
        unsure = _in_order(_cells(tile, is_unsure & ~(tile > reach), rows))
        firsts = np.flatnonzero(np.diff(unsure.one, prepend=-1))
        return Found(pairs, len(unsure.one), unsure.take(firsts))

    def _by_index(self, outline: Outline, index: Index, most: Ints, span: range) -> Found:
        """Each batch of candidates brings the queries' reach in, for the rest of the search."""
        assert isinstance(self.distances, Computed)
        seated = index.members[span.start : span.stop].ravel()
        rows = np.sort(seated[seated >= self.pool.queries.start])
        kept = ClosePairs.joined([])
        if not len(rows):
            return Found(kept, 0, kept)
        reach = self._first_reach(index, span, rows)
        most[rows] = most_differences(outline, reach)
        wanted = pairs_up_to(most, each_once=False)._replace(partners=self.pool.size)
        parts, count = [], 0
        for pairs in measured_candidates(self.distances, outline, index, wanted, span):
            pairs.distance[pairs.other == self.pool.itself[pairs.one]] = np.nan
            parts.append(pairs.within(reach[np.searchsorted(rows, pairs.one)]))
            if (count := count + len(parts[-1].one)) > 2 * len(kept.one):
                kept = self._nearest_of(ClosePairs.joined(parts), rows, reach)
                parts, count = [kept], len(kept.one)
                most[rows] = most_differences(outline, reach)
        kept = self._nearest_of(ClosePairs.joined(parts), rows, reach)
        return Found(kept, 0, ClosePairs.joined([]))

    def _first_reach(self, index: Index, span: range, rows: Ints) -> Floats:
        assert isinstance(self.distances, Computed)
        margin, around = 1, rows[:0]
        while self.top and len(around) < min(SAMPLES_AROUND + self.top, self.pool.size):
            seated = index.members[max(span.start - margin, 0) : span.stop + margin].ravel()
            margin, around = 2 * margin, seated[(seated >= 0) & (seated < self.pool.size)]
        if not len(around):
            return self._reach(np.empty((len(rows), 0)))
        among = self.distances.take(np.concatenate([around, rows]))
        tile = among.block(np.arange(len(around), len(among)), range(len(around)))
        tile[around == self.pool.itself[rows, None]] = inf
        return self._reach(tile)

    def _nearest_of(self, pairs: ClosePairs, rows: Ints, reach: Floats) -> ClosePairs:
        """The pairs that are still to be listed, in order. `reach` is lowered to match."""
        pairs = _in_order(pairs)
        if self.top:
            last = np.searchsorted(pairs.one, rows) + min(self.top, self.pool.size + 1) - 1
            full = np.flatnonzero(last < np.searchsorted(pairs.one, rows, side="right"))
            widened = pairs.distance[last[full]] * (1 + THRESHOLD_TOLERANCE)
            reach[full] = np.minimum(reach[full], widened)
        return pairs.within(reach[np.searchsorted(rows, pairs.one)])


def _cells(tile: Floats, is_wanted: Bools, rows: Ints) -> ClosePairs:
    row, column = np.divmod(np.flatnonzero(is_wanted), tile.shape[1])
    return ClosePairs(rows[row], column, tile[row, column])


def _in_order(pairs: ClosePairs) -> ClosePairs:
    return pairs.take(np.lexsort((pairs.other, pairs.distance, pairs.one)))
