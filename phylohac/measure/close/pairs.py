"""The pairs within a distance of each other: through the index where it helps, or else by tiles."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from phylohac.errors import counted
from phylohac.measure.close.index import Index, Wanted, candidates, index_of, pairs_up_to
from phylohac.measure.close.overlaps import require_overlap
from phylohac.measure.computed import Computed, Outline
from phylohac.measure.planes import compare_sites
from phylohac.measure.tiles import rows_of_tiles
from phylohac.model.condensed import pair_count
from phylohac.model.distances import Distances, is_matrix_free
from phylohac.model.tolerances import largest_within
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import map_tasks, stream_tasks
from phylohac.runtime.progress import stage
from phylohac.runtime.settings import current

# With fewer samples, measuring every pair is quicker than loading the index's kernels.
FEWEST_INDEXED = 2_000
SAMPLES_PROBED = 64
# An index that lets through more of the distant pairs than this costs more than it saves.
MOST_FALSE_LEADS = 0.1
# To sort a list and to write it.
BYTES_A_PAIR = 64


class ClosePairs(NamedTuple):
    """Two places in name order, and the distance between them, for each pair."""

    one: Ints
    other: Ints
    distance: Floats

    def take(self, kept: Ints) -> "ClosePairs":
        return ClosePairs(self.one[kept], self.other[kept], self.distance[kept])

    def within(self, limit: float | Floats) -> "ClosePairs":
        return self.take(np.flatnonzero(self.distance <= limit))

    @classmethod
    def joined(cls, parts: Sequence["ClosePairs"]) -> Self:
        none = np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0)
        return cls._make(map(np.concatenate, zip(none, *parts, strict=True)))


class PairStore:
    """Gathers pairs, and refuses them as soon as there are too many to keep."""

    def __init__(self, remedy: str) -> None:
        self._parts: list[ClosePairs] = []
        self._remedy, self._count, self._checked = remedy, 0, 0

    def add(self, pairs: ClosePairs) -> None:
        self._parts.append(pairs)
        self._count += len(pairs.one)
        if self._count > 1.1 * self._checked:
            self._checked, purpose = self._count, f"listing over {counted(self._count, 'pair')}"
            require_memory(BYTES_A_PAIR * self._count, purpose, self._remedy)

    def emptied(self) -> ClosePairs:
        parts, self._parts = self._parts, []
        return ClosePairs.joined(parts)


def limit_for(distances: Distances, threshold: float) -> float:
    """The largest of these distances that counts as within the threshold."""
    return largest_within(threshold, from_similarities=bool(distances.units.similarity_top))


def pairs_within(distances: Distances, threshold: float) -> ClosePairs:
    """Each pair within the threshold, once, with `one < other`, and in that order."""
    store = PairStore("Lower --within. For clusters, cut -m single --at T needs no list.")
    visit_close_pairs(distances, [limit_for(distances, threshold)], store.add)
    one, other, distance = store.emptied()
    pairs = ClosePairs(np.minimum(one, other), np.maximum(one, other, out=other), distance)
    return pairs.take(np.argsort(pairs.one * len(distances) + pairs.other))


def visit_close_pairs(
    distances: Distances,
    limits: Sequence[float],
    visit: Callable[[ClosePairs], None],
    leaders: Ints | None = None,
) -> None:
    """Show `visit` the pairs within the last of the ascending limits, in batches and in any order.

    `leaders` has a row for each limit, which `visit` may update. A pair may then be left out
    if it has one leader in the row of the first limit that it is within.
    """
    if isinstance(distances, Computed) and distances.fill is not None:
        if len(distances) < FEWEST_INDEXED or (
            distances.fill == "max" and not is_matrix_free(distances)
        ):
            distances = distances.matrix
    elif isinstance(distances, Computed) and not distances.is_stored:
        require_overlap(distances)
    outline = useful_outline(distances, limits[-1])
    if outline is None:
        _visit_by_tiles(distances, limits[-1], visit, leaders)
        return
    assert isinstance(distances, Computed)
    most = most_differences(outline, np.array(limits))
    wanted = pairs_up_to(np.full(len(distances), most[-1]), each_once=True)
    if leaders is not None:
        level_of = np.searchsorted(most, np.arange(most[-1] + 1))
        wanted = wanted._replace(leaders=leaders, level_of=level_of)
    index, lock = index_of(outline.planes), threading.Lock()

    def search(span: range) -> None:
        for pairs in measured_candidates(distances, outline, index, wanted, span):
            close = pairs.within(limits[-1])
            with lock:
                visit(close)

    map_tasks(search, index.spans(), label="Finding close pairs")


def useful_outline(distances: Distances, limit: float) -> Outline | None:
    """The outline to index, if there is one and it would rule out most pairs beyond the limit."""
    if not isinstance(distances, Computed) or distances.is_stored or current().scheduler:
        return None
    is_filled_close = distances.fill not in (None, "max") and float(distances.fill or 0) <= limit
    if len(distances) < FEWEST_INDEXED or is_filled_close or not (outline := distances.outline()):
        return None
    if outline.is_exact:
        return outline
    few = np.unique(np.linspace(0, len(distances) - 1, SAMPLES_PROBED).astype(np.int64))
    a = outline.planes.take(few, axis=2)[..., None]
    differing, _ = compare_sites(a, a.swapaxes(2, 3))
    is_lead = np.bitwise_count(differing).sum(axis=0) <= most_differences(outline, np.array(limit))
    is_close = distances.take(few).block(np.arange(len(few)), range(len(few))) <= limit
    return outline if np.mean(is_lead & ~is_close) <= MOST_FALSE_LEADS else None


def most_differences(outline: Outline, limits: Floats) -> Ints:
    """How many differences of the outline a pair within each limit can have, rounding and all."""
    most: Floats = np.minimum(limits, 64 * len(outline.planes) * outline.step) / outline.step + 1e-6
    return most.astype(np.int64)


def measured_candidates(
    distances: Computed, outline: Outline, index: Index, wanted: Wanted, span: range
) -> Iterator[ClosePairs]:
    """The index's pairs for these groups, with their true distances, or NaN where there is none."""
    with stage("Searching", 1) as report:
        for one, other, differences in candidates(index, wanted, span):
            report(0)  # Ctrl-C takes effect here.
            if outline.is_exact:
                yield ClosePairs(one.copy(), other.copy(), differences.astype(np.float64))
            elif len(one):
                yield ClosePairs(one.copy(), other.copy(), distances_of(distances, one, other))


def distances_of(distances: Computed, one: Ints, other: Ints) -> Floats:
    """The distances of pairs among so few samples that one block holds them all."""
    (rows, row), (columns, column) = (np.unique(ends, return_inverse=True) for ends in (one, other))
    among = distances.take(np.concatenate([columns, rows]))
    return among.block(np.arange(len(columns), len(among)), range(len(columns)))[row, column]


def _visit_by_tiles(
    distances: Distances, limit: float, visit: Callable[[ClosePairs], None], leaders: Ints | None
) -> None:
    n, is_computed = len(distances), isinstance(distances, Computed) and not distances.is_stored
    spans = list(rows_of_tiles(n, distances.terms if isinstance(distances, Computed) else 1))
    shared = (distances, limit, None if leaders is None else leaders[0])
    with stage("Finding close pairs", pair_count(n)) as advance:
        found = stream_tasks(_close_in_tile, spans, shared=shared, remote=is_computed)
        for span, pairs in zip(spans, found, strict=True):
            visit(pairs)
            advance(pair_count(n - span.start) - pair_count(n - span.stop))


def _close_in_tile(
    distances: Distances, limit: float, leader: Ints | None, span: range
) -> ClosePairs:
    rows, columns = np.array(span), range(span.start + 1, len(distances))
    if isinstance(distances, Computed) and not distances.is_stored and _leaves_far(distances):
        tile = distances.block(rows, columns)
    else:
        tile = distances.tile(rows, columns)
    is_wanted = tile <= limit
    if leader is not None:
        is_wanted &= leader[rows, None] != leader[columns.start :]
    row, column = np.divmod(np.flatnonzero(is_wanted), len(columns))
    pairs = ClosePairs(rows[row], columns.start + column, tile[row, column])
    return pairs.take(np.flatnonzero(row <= column))


def _leaves_far(distances: Computed) -> bool:
    """Whether the pairs that have no distance are beyond any threshold, and need none."""
    return distances.fill == "max" or (distances.fill is None and distances.saturates)
