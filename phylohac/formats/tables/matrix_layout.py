"""A matrix in delimited text, once it is known where its names and values stand.

,Homo,Pan
Homo,0,0.1
Pan,0.1,0
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from phylohac.errors import InputError, counted, listing
from phylohac.formats.tables.cells import Dialect, Row
from phylohac.formats.tables.percentages import OneScale, ScaleOfHalves
from phylohac.formats.tables.remarks import Remarks, is_remark
from phylohac.formats.tables.shapes import LOWER, SQUARE, UPPER, Shape
from phylohac.formats.tables.sheet import Sheet
from phylohac.formats.tables.spellings import not_a_number
from phylohac.model.condensed import require_room
from phylohac.model.tidying.columns import align_columns
from phylohac.model.tidying.mirrored import FEWEST_TAXA, NotMirroredError, store_one_half
from phylohac.model.tidying.raw import Faults, RawDistances
from phylohac.runtime.arrays import Floats, Ints

_DIAGONAL_MARK = re.compile(r"[*/\\xX\N{MULTIPLICATION SIGN}]+|ID")


class TaxonRow(NamedTuple):
    name: str
    values: Floats
    line: int


@dataclass(frozen=True)
class MatrixLayout:
    dialect: Dialect
    body: int
    """The index of the first row of values."""
    header: list[str] | None
    first: int
    """The column of the first value."""
    named: bool
    """Whether the column before that holds names."""
    shape: Shape
    n: int
    """The number of taxa, or 0 for a lower triangle, which goes on while there are rows."""

    @property
    def first_row(self) -> int:
        """Without a name, the empty first row of a lower triangle leaves no trace."""
        return int(self.shape is LOWER and not self.named)

    @property
    def _may_lack_last_row(self) -> bool:
        """The last row of an upper triangle is empty."""
        return self.shape is UPPER and (bool(self.header) or not self.named)

    def describe(self) -> str:
        where = ["its first row"] * bool(self.header) + ["its first column"] * self.named
        return f"{self.shape.title} with " + (
            f"names in {' and '.join(where)}" if where else "no names"
        )

    def read(self, sheet: Sheet, remarks: Remarks) -> RawDistances:
        if self.shape is SQUARE and self.n >= FEWEST_TAXA:
            with suppress(NotMirroredError):
                return self._read(sheet, remarks, as_one_half=True)
            remarks.clear()
        return self._read(sheet, remarks, as_one_half=False)

    def _read(self, sheet: Sheet, remarks: Remarks, *, as_one_half: bool) -> RawDistances:
        faults: Faults = {}
        stream = self.taxa(islice(sheet.rows(self.dialect), self.body, None), remarks, faults)
        kept = [] if self.n else _kept(stream)
        n = self.n or self.first_row + len(kept)
        raw, names = RawDistances(n), [""] * self.first_row
        if as_one_half:
            store_one_half(raw, self.header, self._in_place(stream, names, raw.lines))
        else:
            for i, (name, values, line) in enumerate(chain(kept, stream), self.first_row):
                raw.set_row(i, values, self.shape.start(i), line)
                names.append(name)
        names, header = self.completed(names, bool(raw.lower))
        raw.names, raw.faults = names if self.named else header, faults
        return align_columns(raw, header) if header and self.named else raw

    def _in_place(
        self, rows: Iterable[TaxonRow], names: list[str], lines: dict[int, int]
    ) -> Iterator[Floats]:
        """Each row's values, while its taxon has the column of the same number."""
        for i, (name, values, line) in enumerate(rows):
            if self.header and self.named and self.header[i : i + 1] != [name]:
                raise NotMirroredError
            names.append(name)
            lines[i] = line
            yield values

    def completed(self, names: list[str], has_lower: bool) -> tuple[list[str], list[str] | None]:
        """The names of all rows and columns, with an empty one that a triangle may leave out."""
        header = self.header
        columns = len(header) if header else self.n or len(names)
        padded_upper = self.shape is SQUARE and not (self.named or has_lower) and columns > 2
        if len(names) == columns - 1 and (self._may_lack_last_row or padded_upper):
            return [*names, header[-1] if header else ""], header
        if header and self.shape is LOWER and self.named and names[:-1] == header:
            return names, names
        if len(names) != columns:
            known = set(names)
            lone = [name for name in header or () if name not in known]
            is_few = self.named and 0 < 2 * len(lone) <= columns
            odd = f"No row is named {listing(lone, 3)}. " * is_few
            raise _not_square(columns, f"{len(names):,}", odd, None)
        return names, header

    def taxa(self, rows: Iterable[Row], remarks: Remarks, faults: Faults) -> Iterator[TaxonRow]:
        """Each row is the next taxon's, or a remark, or an error."""
        i, scale, halves = self.first_row, OneScale(), ScaleOfHalves(faults)
        for row in rows:
            if self._is_aside(i, row):
                remarks.add(row)
                continue
            if self.n and i == self.n:
                odd = f"The first extra row is {row.cell(self.first - 1)[:40]!r}. " * self.named
                raise _not_square(self.n, "more", odd, row.line)
            remarks.require_none()
            values, texts = row.numbers(self.first)
            name = row.cell(self.first - 1) if self.named else str(i + 1)
            if len(texts):
                self._record_words(i, row, name, faults)
            if not self._has_length(i, row):
                wanted = counted(self.shape.length(i, self.n), "value")
                raise InputError(
                    f"in {self.shape.title} this row needs {wanted}, but {name} has {len(values)}."
                    "\nLook for a lost value or separator, or give --metric for a feature table.",
                    line=row.line,
                )
            if self.shape is SQUARE:
                halves.add_row(row, self.first, self.first + i)
            else:
                scale.add_row(row, self.first, row.width)
            yield TaxonRow(name, values, row.line)
            i += 1

    def rows_in_form(self, sample: list[Row]) -> int:
        """How many rows have their length and hold mostly values, whatever else is wrong."""
        return sum(
            self._has_length(i, row)
            and 2 * len(words := self._words(i, row)) < max(1, row.width - self.first)
            and (0 not in words or row.cell(self.first - 1) in (self.header or ()))
            for i, row in enumerate(sample[self.body :][: self.n or None], self.first_row)
        )

    def _words(self, i: int, row: Row) -> Ints:
        """The places among row i's values that hold text, other than a mark for the diagonal."""
        places, diagonal = row.numbers(self.first)[1], self.shape.edge(i)
        is_text = self.shape.diagonal and len(places) > 0 and diagonal in places
        if is_text and _DIAGONAL_MARK.fullmatch(row.cell(self.first + diagonal)):
            return np.delete(places, places == diagonal)
        return places

    def _record_words(self, i: int, row: Row, name: str, faults: Faults) -> None:
        """Text is an error, but one that can wait in a square, of which a half may go unread."""
        places = self._words(i, row)
        for place in [*places[:1].tolist(), *places[-1:].tolist()]:
            cell = row.cell(self.first + place)
            fault = InputError(not_a_number(cell, f"value {place + 1} of {name}"), line=row.line)
            if self.shape is not SQUARE or place == i or not self._has_length(i, row):
                raise fault
            faults.setdefault("lower" if place < i else "upper", fault)
            if len(faults) == 2:
                raise next(iter(faults.values()))

    def _is_aside(self, i: int, row: Row) -> bool:
        """A comment may stand anywhere, but a footnote only where the table can have ended."""
        is_over = 0 < self.n <= i
        is_whole = row.width == self.first + self.shape.length(i, self.n)
        if is_whole and not is_over and not len(self._words(i, row)):
            return False
        if row.is_marked or is_over:
            return is_remark(row)
        if self.n or self.header:
            is_last_empty = self._may_lack_last_row or (self.shape is SQUARE and not self.named)
            may_end = i >= (self.n or len(self.header or ())) - is_last_empty
        else:  # One word may be a row that was cut short after its name.
            may_end = len(row.as_written.split()) > 1
        return may_end and is_remark(row) and (not is_whole or bool(row.is_text.all()))

    def _has_length(self, i: int, row: Row) -> bool:
        wanted = self.first + self.shape.length(i, self.n)
        last_of_upper = self.shape is SQUARE and i == self.n - 1 and row.width == self.first
        return row.width <= wanted <= row.size or last_of_upper


def _kept(rows: Iterable[TaxonRow]) -> list[TaxonRow]:
    """The rows of a lower triangle, which must be counted before there is room for them."""
    kept = []
    for row in rows:
        kept.append(row._replace(values=row.values.copy()))
        if len(kept) % 256 == 0:
            require_room(len(kept))
    return kept


def _not_square(columns: int, rows: str, odd: str, line: int | None) -> InputError:
    return InputError(
        "a distance matrix has as many rows as columns,\n"
        f"but this table has {counted(columns, 'column')} of values and {rows} rows.\n"
        f"{odd}Look for a lost row, or an extra row or column such as a total, units or groups.\n"
        "For a feature table, give --metric.",
        line=line,
    )
