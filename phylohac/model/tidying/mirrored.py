"""Take in a large square as one half in name order, as long as the other half mirrors it.

Each pair is stored when the first of its two rows arrives, and compared when the second does.
"""

from collections.abc import Sequence

import numpy as np

from phylohac.model.condensed import (
    ROWS_A_BLOCK,
    empty_condensed,
    fill_rows,
    frozen,
    row_start,
    take,
)
from phylohac.model.names import inverse, name_order
from phylohac.model.tidying.raw import RawDistances
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import borrowing, prepared
from phylohac.runtime.parallel import map_tasks, spans_of

FEWEST_TAXA = 500
ROWS_A_TASK = 2_500


class SquareRows:
    """Sets a square's rows in turn. They wait in a band, whose columns are in name order."""

    def __init__(self, raw: RawDistances, header: Sequence[str] | None) -> None:
        self._raw, self._placed, self._added = raw, 0, 0
        self._order = name_order(header) if header else np.arange(raw.n)
        self._rank, self._band = inverse(self._order), np.empty((ROWS_A_BLOCK, raw.n))
        self._packed, self._place_band = empty_condensed(raw.n), prepared(_place_band, raw.n**2)
        raw.is_mirrored = True

    def add(self, values: Floats, line: int, *, is_in_place: bool) -> None:
        """`is_in_place` says that the row's taxon has the column of the same number."""
        raw, i = self._raw, self._added
        if raw.is_mirrored and not (is_in_place and len(values) == raw.n):
            self._store_both()
        self._added += 1
        if not raw.is_mirrored:
            raw.set_row(i, values, 0, line)
            return
        raw.diagonal[i], raw.lines[i] = values[i], line
        values.take(self._order, out=self._band[i - self._placed], mode="wrap")  # Not buffered.
        if self._added in (self._placed + ROWS_A_BLOCK, raw.n):
            self._place()

    def finish(self) -> None:
        raw = self._raw
        if raw.is_mirrored and self._added < raw.n:
            self._store_both()
        elif raw.is_mirrored:
            raw.upper.adopt(self._packed)
            raw.places = self._rank

    def _place(self) -> None:
        n, places = self._raw.n, self._rank[self._placed : self._added]
        corner = self._band[: len(places), places]
        np.fill_diagonal(corner, 0.0)
        band = self._band, self._placed, places, np.argsort(places)
        if np.array_equal(corner, corner.T) and all(
            map_tasks(
                self._place_band,
                spans_of(n, ROWS_A_TASK),
                shared=(self._packed, self._order, *band),
            )
        ):
            self._placed = self._added
        else:
            self._store_both()

    def _store_both(self) -> None:
        """Make up for the rows so far, as though both halves had been stored all along."""
        raw, placed = self._raw, self._placed
        raw.is_mirrored = False
        if placed:
            raw.upper.adopt(take(self._packed, raw.n, self._rank), rows=placed)
        del self._packed
        fill = prepared(fill_rows, placed * raw.n)
        for first in range(0, placed, ROWS_A_BLOCK):
            rows = np.empty((ROWS_A_BLOCK, raw.n))
            fill(frozen(raw.upper.through(placed)), raw.n, first, rows)
            for i, row in enumerate(rows, first):
                raw.lower.put(i, 0, row[:i])
        for i, row in enumerate(self._band[: self._added - placed], placed):
            raw.set_row(i, row[self._rank])


@borrowing
def _place_band(
    packed: Floats,
    order: Ints,
    band: Floats,
    first: int,
    places: Ints,
    by_place: Ints,
    span: tuple[int, int],
) -> bool:
    """Store the band's new pairs in a span of rows of `packed`, and say if the others agree.

    The band holds the file's rows from `first` on, whose taxa have these `places` in name order.
    """
    differing = passed = 0
    for place in range(max(span[0], 0), span[1]):
        row = packed[row_start(len(order), place) : row_start(len(order), place + 1)]
        k = order[place] - first
        while passed < len(places) and places[by_place[passed]] <= place:
            passed += 1
        if 0 <= k < len(places):
            given, arrival = band[k, place + 1 :], order[place + 1 :]
            for j in range(len(row)):
                row[j] = row[j] if arrival[j] < first else given[j]
                differing += row[j] != given[j]
        elif k < 0:
            for later in by_place[passed:]:
                at = np.uint64(places[np.uint64(later)] - place - 1)
                differing += row[at] != band[np.uint64(later), place]
        else:
            for later in by_place[passed:]:
                at = np.uint64(places[np.uint64(later)] - place - 1)
                row[at] = band[np.uint64(later), place]
    return differing == 0
