"""Distances as a reader found them, before any check."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from phylohac.errors import InputError
from phylohac.model.condensed import empty_condensed, require_room, take
from phylohac.model.units import UNKNOWN_UNITS
from phylohac.runtime.arrays import Floats, Ints

Meaning: TypeAlias = Literal["distance", "similarity"]
Faults: TypeAlias = dict[str, InputError]


class Triangle:
    """The cells on one side of the diagonal, row by row. Memory is taken as rows arrive."""

    def __init__(self, n: int, upper: bool) -> None:
        self.n, self.upper = n, upper
        self.clear()

    def __bool__(self) -> bool:
        return self._cells is not None

    def clear(self) -> None:
        self._cells: Floats | None = None
        self._rows_ready = 0
        lengths = np.arange(self.n)[:: -1 if self.upper else 1]
        self._stops: Ints = np.cumsum(lengths)
        self.starts: Ints = self._stops - lengths

    def row(self, i: int) -> Floats:
        return self.through(i + 1)[self.starts[i] : self._stops[i]]

    def rows(self) -> Iterator[Floats]:
        return map(self.row, range(self.n if self else 0))

    def cells(self) -> Floats:
        return self.through(self.n)

    def adopt(self, cells: Floats, starts: Ints | None = None) -> None:
        """Use cells that exist already. The rows may begin at `starts`."""
        self._cells, self._rows_ready = cells, self.n
        if starts is not None:
            self.starts, self._stops = starts, starts + self._stops - self.starts

    def put(self, i: int, offset: int, values: Floats) -> None:
        if len(values) and (self or not np.isnan(values).all()):
            self.row(i)[offset : offset + len(values)] = values

    def through(self, rows: int) -> Floats:
        """All the cells, of which only these first rows may be read."""
        if self._cells is None:
            self._cells = empty_condensed(self.n)
        if rows > self._rows_ready:
            self._cells[self.starts[self._rows_ready] : self._stops[rows - 1]] = np.nan
            self._rows_ready = rows
        return self._cells


class RawDistances:
    """A square table of n taxa, in the file's order, in which a cell that is not set is NaN.

    Attributes
    ----------
    names
        May be set once the rows are read. Without them the taxa are numbered.
    values
        What the format itself says that the numbers are, if it does.
    unclear
        Why the numbers could be similarities, where the file hints at it without saying so.
    is_mirrored
        Whether the lower half is left empty because it was found to equal the upper.
    places
        Where each taxon stands in `upper`, if a mirrored square was stored in another order.
    units
        What the numbers measure, if the file says.
    lines
        The line on which each row starts, if the reader knows, for error messages.
    faults
        What to raise if the "lower" or the "upper" half is read.
    """

    def __init__(
        self,
        n: int,
        names: Sequence[str] | None = None,
        values: Meaning | None = None,
    ) -> None:
        require_room(n)
        self.n, self.names, self.values = n, names, values
        self.upper, self.lower = Triangle(n, upper=True), Triangle(n, upper=False)
        self.diagonal = np.full(n, np.nan)
        self.lines: dict[int, int] = {}
        self.faults: Faults = {}
        self.is_list = False
        self.is_mirrored = False
        self.places: Ints | None = None
        self.unclear = ""
        self.units = UNKNOWN_UNITS

    def set_row(self, i: int, values: ArrayLike, start: int = 0, line: int | None = None) -> None:
        """Set cells of row i from column `start` on. They must not run past column n - 1."""
        cells = np.asarray(values, dtype=np.float64)
        before = i - start
        self.lower.put(i, start, cells[: max(before, 0)])
        self.upper.put(i, max(-before - 1, 0), cells[max(before + 1, 0) :])
        if 0 <= before < len(cells):
            self.diagonal[i] = cells[before]
        if line:
            self.lines.setdefault(i, line)

    def set_pairs(self, rows: Ints, columns: Ints, values: Floats) -> None:
        """Set cells anywhere. One that is set again must get the same value, or NaN."""
        sides = (self.upper, rows < columns), (self.lower, rows > columns), (None, rows == columns)
        for half, chosen in sides:
            if not len(at := np.flatnonzero(chosen & ~np.isnan(values))):
                continue
            i, j, given = rows[at], columns[at], values[at]
            cells, places = self.diagonal, i
            if half is not None:
                cells, places = half.cells(), half.starts[i] + (j - i - 1 if half.upper else j)
            before = cells[places]
            cells[places] = given
            rival = np.where(np.isnan(before), cells[places], before)
            if (clash := rival != given).any():
                k = clash.argmax()
                raise self.listed_twice(i[k], j[k], given[k], rival[k])

    def listed_twice(self, i: int, j: int, value: float, rival: float) -> InputError:
        return InputError(
            f"{self.name(i)} to {self.name(j)} is listed twice, "
            f"as {value:.15g} and as {rival:.15g}.\n"
            "Remove one, or rename the taxa if two share a name."
        )

    def name(self, i: int) -> str:
        return self.names[i] if self.names else str(i + 1)

    def filled_rows(self) -> Iterator[Floats]:
        """Every cell off the diagonal, in pieces that are not empty."""
        return (row for half in (self.upper, self.lower) for row in half.rows() if len(row))

    def row(self, i: int) -> Floats:
        if self.places is not None:
            self.upper.adopt(take(self.upper.cells(), self.n, self.places))
            self.places = None
        cells = np.full(self.n, np.nan)
        cells[i] = self.diagonal[i]
        if self.lower:
            cells[:i] = self.lower.row(i)
        if self.upper:
            cells[i + 1 :] = self.upper.row(i)
        return cells

    def rearranged(self, rows: Ints, columns: Ints, names: Sequence[str]) -> Self:
        """The table of these rows and columns; -1 stands for an empty one."""
        table = type(self)(len(rows), names, self.values)
        table.is_list, table.unclear, table.faults = self.is_list, self.unclear, self.faults
        table.units, table.is_mirrored = self.units, self.is_mirrored
        for at, i in enumerate(rows.tolist()):
            if i >= 0:
                table.set_row(at, np.append(self.row(i), np.nan)[columns], line=self.lines.get(i))
        return table
