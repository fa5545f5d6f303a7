"""The ways in which delimited text can hold a matrix, and how well each fits a sample."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.formats.tables import doubts
from phylohac.formats.tables.cells import Dialect, Row
from phylohac.formats.tables.layout import Fit, Remarks, can_be_title
from phylohac.formats.tables.shapes import LOWER, SHAPES, SQUARE, UPPER, Shape, looks_diagonal
from phylohac.formats.tables.sheet import Sheet
from phylohac.formats.tables.spellings import is_ambiguous, not_a_number
from phylohac.model.condensed import require_room
from phylohac.model.tidying.columns import align_columns, columns_of, is_numbering
from phylohac.model.tidying.raw import Faults, RawDistances
from phylohac.runtime.arrays import Floats, Ints

_DIAGONAL_MARK = re.compile(r"[*/\\xX\N{MULTIPLICATION SIGN}]+|ID")
_SERIAL_NUMBER = re.compile(r"(\[? *[0-9]+[:.)\]]?)?")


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
    def _first_row(self) -> int:
        """Without a name, the empty first row of a lower triangle leaves no trace."""
        return int(self.shape is LOWER and not self.named)

    @property
    def _may_lack_last_row(self) -> bool:
        return self.shape is UPPER and (bool(self.header) or not self.named)

    def describe(self) -> str:
        where = ["its first row"] * bool(self.header) + ["its first column"] * self.named
        return f"{self.shape.title} with " + (
            f"names in {' and '.join(where)}" if where else "no names"
        )

    def read(self, sheet: Sheet, remarks: Remarks) -> RawDistances:
        faults: Faults = {}
        stream = self._rows(islice(sheet.rows(self.dialect), self.body, None), remarks, faults)
        kept = [] if self.n else _kept(stream)
        n = self.n or self._first_row + len(kept)
        raw, names, header = RawDistances(n), [""] * self._first_row, self.header
        for i, (name, values, line) in enumerate(chain(kept, stream), self._first_row):
            raw.set_row(i, values, self.shape.start(i), line)
            names.append(name)
        padded_upper = self.shape is SQUARE and not (self.named or raw.lower)
        if len(names) == n - 1 and (self._may_lack_last_row or padded_upper):
            names.append(header[-1] if header else "")
        if header and len(header) == n - 1 and self._may_lack_last_heading(names):
            header = [*header, names[-1]]
        if len(names) != (columns := len(header) if header else n):
            odd = self._odd_column(sheet.sample(self.dialect).row(self.body), names)
            raise _not_square(columns, f"{len(names):,}", odd, None)
        if self.body and not header:
            self._heed_title(sheet.sample(self.dialect).row(self.body - 1), names)
        raw.names, raw.faults = names if self.named else header, faults
        return align_columns(raw, header) if header and self.named else raw

    def _odd_column(self, top: Row, names: list[str]) -> str:
        """A sentence about what keeps the table from being square, if that can be told."""
        if top.after_text > self.first:
            return f"Column {top.after_text} holds text, {top.cell(top.after_text - 1)[:40]!r}. "
        known = set(names)
        lone = [name for name in self.header or () if name not in known]
        is_few = self.named and 0 < 2 * len(lone) <= len(self.header or ())
        return f"No row is named {listing(lone, 3)}. " if is_few else ""

    def _heed_title(self, title: Row, names: list[str]) -> None:
        """A lone number is PHYLIP's count, as a spreadsheet saves it."""
        text, n = title.as_written.strip(' \t,;|"'), len(names)
        if text.isdecimal() and text.lstrip("0") != str(n):
            raise InputError(
                f"this line declares {text[:40]} taxa, but the table has {n:,}.\n"
                "Check that the file is whole, or start a title with #.",
                line=title.line,
            )
        could_name = not title.is_marked and len(re.split(r"[\s,;|]+", text)) >= max(n, 2)
        if could_name and not any(map(str.isalpha, "".join(names))):
            note("title", f"line {title.line} is read as a title, not as the names of the taxa.")

    def _rows(
        self, rows: Iterable[Row], remarks: Remarks, faults: Faults
    ) -> Iterator[tuple[str, Floats, int]]:
        i = self._first_row
        for row in rows:
            if not self._holds_row(i, row):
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
            yield name, values, row.line
            i += 1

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
            message = not_a_number(row.cell(self.first + place), f"value {place + 1} of {name}")
            fault = InputError(message, line=row.line)
            if self.shape is not SQUARE or place == i or not self._has_length(i, row):
                raise fault
            faults.setdefault("lower" if place < i else "upper", fault)

    def _holds_row(self, i: int, row: Row) -> bool:
        """Whether this is meant as row i, well formed or not, and is no comment or footnote."""
        wanted = self.first + self.shape.length(i, self.n)
        if (self.n and i >= self.n) or row.width != wanted:
            # A name alone may be a row that was cut short.
            is_name = row.width == self.first and len(row.as_written.split()) == 1
            in_table = i < self.n or (not self.n and (is_name or i < len(self.header or ())))
            return not row.is_prose or (in_table and not row.is_marked)
        if not len(self._words(i, row)):
            return True
        return not (row.is_marked or (not self.n and row.is_prose and row.is_text.all()))

    def _may_lack_last_heading(self, names: list[str]) -> bool:
        """The last column of a lower triangle is empty, so papers leave it out."""
        return self.shape is LOWER and self.named and names[:1] == (self.header or [])[:1]

    def _has_length(self, i: int, row: Row) -> bool:
        wanted = self.first + self.shape.length(i, self.n)
        last_of_upper = self.shape is SQUARE and i == self.n - 1 and row.width == self.first
        return row.width <= wanted <= row.size or last_of_upper

    def fit(self, sample: Sequence[Row], is_all: bool) -> Fit:
        rows: list[Row] = []
        for row in sample[self.body :]:
            if self._holds_row(self._first_row + len(rows), row):
                rows.append(row)
        misfits = self._misfits(rows)
        count = self._first_row + len(rows)
        names = [row.cell(self.first - 1) for row in rows] if self.named else []
        columns = len(self.header) if self.header else self.n or count
        misfits += count > columns + self._may_lack_last_heading(names)
        misfits += is_all and count < columns - self._may_lack_last_row
        if not any(not row.is_text[self.first :].all() for row in rows):
            misfits += len(sample)
        padded = sum(
            row.width < self.first + self.shape.length(i, self.n) and self._has_length(i, row)
            for i, row in enumerate(rows, self._first_row)
        )
        doubt = self._doubt(rows, names, sample) if rows else None
        is_headed = self.header or (doubt and doubt.line < rows[0].line)
        return Fit(
            skipped=len(sample) - len(rows) - bool(is_headed),
            misfits=misfits,
            oddities=self._oddities(rows, names, sample) + (2 * padded > len(rows) > 2),
            blemishes=padded + self._disagrees_with_header(rows),
            doubt=doubt,
        )

    def _doubt(
        self, rows: list[Row], names: list[str], sample: Sequence[Row]
    ) -> doubts.Doubt | None:
        above = sample[self.body - 1] if self.body else None
        if names == self.header:
            return None
        if doubt := doubts.about_cells(above if self.header else None, rows, sample):
            return doubt
        n = self.n or self._first_row + len(rows)
        if above is None:
            return None
        if n == 1 and (self.header or not rows[0].after_text):
            return doubts.misfit_header(above, n)
        if not self.header:
            has_words = any(row.is_text[: self.first].any() for row in rows)
            return None if has_words else doubts.about_title(above, n, self.named)
        if not self.named:
            if self.shape is SQUARE and len(rows) == 1:
                return doubts.misfit_header(above, 1)
            if not (self.shape.diagonal or self._has_likely_edge(rows, names)):
                return doubts.misfit_header(above, n - 1)
            return doubts.about_header(above, rows)
        is_values = not above.is_text[self.first :].any() and above.value(self.first) == 0
        if is_values and self.header[:2] != ["0", "1"] and set(names).isdisjoint(self.header):
            return doubts.Doubt(
                f"this row could be a header, or {sample[-1].cell(self.first - 1)[:40]!r} an extra "
                "row.\nTake out any row that is not a taxon's, such as a total.",
                above.line,
            )
        is_small = n <= (3 if above.after_text > self.first and len(rows) == n else 5)
        is_scant = len(rows) == 1 and (self.body > 1 or self.dialect.merged)
        if is_scant or (is_small and not self.shape.diagonal and not _agree(names, self.header)):
            return doubts.Doubt(
                f"the header and the rows must name the same taxa.\n{doubts.QUOTE_NAMES}",
                above.line,
            )
        return doubts.about_header(above, rows)

    def _misfits(self, rows: list[Row]) -> int:
        """The rows that cannot be read. Text may fill one half of a square, given --triangle."""
        malformed, worded, sides = set(), set(), set()
        for i, row in enumerate(rows, self._first_row):
            if not self._has_length(i, row) or 0 < self.n <= i:
                malformed.add(i)
            places = self._words(i, row)
            if len(places) and not is_ambiguous(row.cell(self.first + int(places[0]))):
                worded.add(i)
                sides.update(np.sign(places - i).tolist())
        if self.shape is SQUARE and sides in ({1}, {-1}):
            return len(malformed)
        return len(malformed | worded)

    def _disagrees_with_header(self, rows: list[Row]) -> bool:
        """Whether the first row and column differ in name, or the first values are names."""
        if not (self.header and rows):
            return False
        if self.named:
            return rows[0].cell(self.first - 1) != self.header[0]
        return {row.cell(self.first) for row in rows} <= set(self.header)

    def _oddities(self, rows: list[Row], names: list[str], sample: Sequence[Row]) -> int:
        """Signs that this is not what the file's author meant, though the rows have the shape."""
        numbers_as_names = (
            self.named and rows and not any(r.is_text[: self.first].any() for r in rows)
        )
        odd = len(set(names)) < len(names) or "" in names
        if numbers_as_names and not (self.header and names[0] in self.header):
            odd = odd or _has_fractions(np.array([row.value(self.first - 1) for row in rows]))
        if self.header and not self.named and self.body:
            odd = odd or _has_fractions(sample[self.body - 1].numbers()[0])
        if not (self.header or self.named or self.shape.diagonal):
            odd = odd or _has_numbers_for_names(rows, self.first)
        if not self.header and self.body:
            n = self.n or self._first_row + len(rows)
            odd = odd or not can_be_title(sample[self.body - 1], names, n)
        if not self.header:
            odd = odd or _heads_the_rows(sample[self.body :])
        return odd + (not self._has_likely_edge(rows, names))

    def _has_likely_edge(self, rows: list[Row], names: list[str]) -> bool:
        places = [self.shape.edge(self._first_row + i) for i in range(len(rows))]
        if self.header and names and self.shape.diagonal and names != self.header[: len(names)]:
            if self.shape is not SQUARE and (
                names[:-1] == self.header[1 : len(names)]
                or names[1:] == self.header[: len(names) - 1]
            ):
                return len(names) > 1  # The header leaves out one end, and the rows the other.
            if self.shape is SQUARE:
                columns = columns_of(names, self.header)
                places = np.where(columns < 0, places, columns).tolist()
        edge = np.array(
            [
                row.value(self.first + place)
                for i, (row, place) in enumerate(zip(rows, places, strict=True), self._first_row)
                if self.shape.length(i, self.n) > 0
            ]
        )
        if self.shape.diagonal:
            return looks_diagonal(edge)
        others = any((row.numbers(self.first)[0] > 0).any() for row in rows)
        return not (len(edge) > 1 and others and not (np.abs(edge) > 0).any())


def matrix_layouts(dialect: Dialect, sample: Sequence[Row], top: int) -> Iterator[MatrixLayout]:
    """Every matrix that could start at row `top`, with or without a header."""
    for body in range(top, min(top + 2, len(sample))):
        for first, named in _first_columns(sample[body : body + 3]):
            for header in _headers(sample[top], first, named) if body > top else [None]:
                for shape in SHAPES:
                    n = len(header) if header else sample[body].width - first + (not shape.diagonal)
                    if n > 0 or not shape.upper:
                        yield MatrixLayout(
                            dialect, body, header, first, named, shape, n * shape.upper
                        )


def _first_columns(rows: Sequence[Row]) -> Iterator[tuple[int, bool]]:
    """Values may follow an empty margin, names, or serial numbers and then names."""
    margin = min(row.indent for row in rows)
    yield margin + 1, True
    if not rows[0].is_text[margin : margin + 1].any():
        yield from dict.fromkeys([(0, False), (margin, False)])
    if rows[0].after_text == margin + 2 and _SERIAL_NUMBER.fullmatch(rows[0].cell(margin)):
        yield margin + 2, True


def _headers(row: Row, first: int, named: bool) -> Iterator[list[str] | None]:
    """The names after a corner cell, and those of a header that has none, as R writes it."""
    for start in range(first, first - 1 - named, -1):
        names = row.texts(start)
        has_diagonal = row.indent < start and row.value(row.indent) == 0
        values_in_row = not row.after_text and (has_diagonal or len(set(names)) < len(names))
        is_aligned = named or row.indent == first or (first == 1 and row.after_text > 1)
        if names and "" not in names and not values_in_row and is_aligned:
            yield names


def _agree(names: list[str], header: list[str]) -> bool:
    """Whether the header only counts the columns, or has the rows' names but for one end."""
    is_shifted = len(names) > 1 and (names[:-1] == header[1:] or names[1:] == header[:-1])
    found = columns_of(names[: len(header)], header) >= 0
    return is_shifted or (is_numbering(header) and len(names) == len(header)) or bool(found.all())


def _has_fractions(values: Floats) -> bool:
    return bool((np.abs(np.modf(values)[0]) > 0).any())


def _has_numbers_for_names(rows: Sequence[Row], first: int) -> bool:
    """Whether the first row or column is whole numbers that count up or stand among fractions."""
    if len(rows) < 2:
        return False
    fractions = any(_has_fractions(row.numbers(first)[0]) for row in rows)
    for edge in rows[0].numbers(first)[0], np.array([row.value(first) for row in rows]):
        distinct = len(set(edge.tolist())) == len(edge) > 1 and not _has_fractions(edge)
        if distinct and (fractions or (len(edge) > 2 and (np.diff(edge) == 1).all())):
            return True
    return False


def _heads_the_rows(rows: Sequence[Row]) -> bool:
    """Whether the first row is a corner and then the others' names, numbers though they are."""
    head, margin = rows[0], min(row.indent for row in rows)
    names = [row.cell(margin) for row in rows[1 : head.width - margin]]
    is_corner = np.isnan(head.value(margin))
    return bool(names and is_corner and head.texts(margin + 1, margin + 1 + len(names)) == names)


def _kept(rows: Iterable[tuple[str, Floats, int]]) -> list[tuple[str, Floats, int]]:
    """The rows of a lower triangle, which must be counted before there is room for them."""
    kept = []
    for name, values, line in rows:
        kept.append((name, values.copy(), line))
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
