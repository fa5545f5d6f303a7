"""Take in a large square without storing its lower half, as long as that mirrors the upper."""

import numpy as np

from phylohac.model.condensed import ROWS_A_BLOCK, fill_rows, frozen
from phylohac.model.tidying.raw import RawDistances
from phylohac.runtime.arrays import Floats
from phylohac.runtime.kernels import prepared

FEWEST_TAXA = 2_000


class SquareRows:
    """Sets a square's rows in turn. Their lower cells wait in a band until they are compared."""

    def __init__(self, raw: RawDistances) -> None:
        self._raw, self._compared, self._added = raw, 0, 0
        self._band, self._mirror = np.zeros((2, ROWS_A_BLOCK, raw.n))
        raw.is_mirrored = True

    def add(self, values: Floats, line: int, *, is_in_place: bool) -> None:
        """`is_in_place` says that the row's taxon has the column of the same number."""
        raw, i = self._raw, self._added
        if raw.is_mirrored and not (is_in_place and len(values) == raw.n):
            self._store_lower()
        self._added += 1
        if not raw.is_mirrored:
            raw.set_row(i, values, 0, line)
            return
        raw.set_row(i, values[i:], i, line)
        self._band[i - self._compared, :i] = values[:i]
        if not raw.upper:
            self._store_lower()
        elif self._added in (self._compared + ROWS_A_BLOCK, raw.n):
            self._compare()

    def finish(self) -> None:
        if self._raw.is_mirrored and self._added < self._raw.n:
            self._store_lower()

    def _compare(self) -> None:
        first, stop = self._compared, self._added
        band, mirror = self._band[: stop - first], self._mirrored(first, stop)
        is_lower = np.tri(stop - first, k=-1, dtype=np.bool_)
        corner_agrees = (band[:, first:stop] == mirror[:, first:stop])[is_lower].all()
        if corner_agrees and np.array_equal(band[:, :first], mirror[:, :first]):
            self._compared = stop
        else:
            self._store_lower()

    def _mirrored(self, first: int, stop: int) -> Floats:
        raw, rows = self._raw, self._mirror[: stop - first]
        prepared(fill_rows, raw.n**2)(frozen(raw.upper.through(stop)), raw.n, first, rows)
        return rows

    def _store_lower(self) -> None:
        """Make up for the rows so far, as though they had been stored all along."""
        self._raw.is_mirrored = False
        for first in range(0, self._added, ROWS_A_BLOCK):
            stop = min(first + ROWS_A_BLOCK, self._added)
            rows = self._mirrored(first, stop) if first < self._compared else self._band
            for i in range(first, stop):
                self._raw.lower.put(i, 0, rows[i - first, :i])
