"""A block of delimited text as rows of cells."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from phylohac.formats.tables.cell_scan import ENDS_CELL, PADS, QUOTES, number_alike, scan_cells
from phylohac.formats.tables.delimited import unguarded
from phylohac.formats.tables.spellings import number_of
from phylohac.runtime.arrays import Bools, Floats, Ints
from phylohac.runtime.kernels import prepared

_WORD = re.compile(r'[^\s,;|"]+')
_FRACTION_CELL = re.compile(r"[\t,;|]-?[0-9]*\.[0-9]+(?![^\t,;|])")


class Dialect(NamedTuple):
    separators: str
    merged: bool = False
    """Whether a run of separators counts as one, so that no cell is empty."""
    decimal_comma: bool = False
    quotes: bool = True


@cache
def _roles(dialect: Dialect) -> bytes:
    roles = bytearray(256)
    for blank in b" \t\x0b\x0c\x1a":
        roles[blank] = PADS
    for separator in dialect.separators.encode():
        roles[separator] = ENDS_CELL | (PADS if dialect.merged else 0)
    roles[ord("\n")] = ENDS_CELL
    roles[ord('"')] = QUOTES if dialect.quotes else 0
    return bytes(roles)


class Block:
    """Whole lines of UTF-8 text, cut into cells that are numbered through the block."""

    def __init__(self, dialect: Dialect, text: bytes) -> None:
        self.dialect, self.text = dialect, text
        # Counting costs less than the fresh pages of arrays with room for a cell at every byte.
        letters, marks = np.frombuffer(text, np.uint8), f"\n{dialect.separators}".encode()
        ends = [np.count_nonzero(letters == mark) for mark in marks]
        values = np.empty(sum(ends))
        bounds = np.empty((len(values), 2), dtype=np.int32)
        rows = np.empty((ends[0], 4), dtype=np.int32)
        # With the marks swapped, a point is left for `number_of` to judge.
        swapped = dialect.decimal_comma and "," not in dialect.separators
        digits = text.translate(bytes.maketrans(b",.", b".,")) if swapped else text
        cells, count, self.line_count = prepared(scan_cells, 3 * len(text))(
            text, digits, _roles(dialect), values, bounds, rows
        )
        self.values, self.bounds = values[:cells], bounds[:cells]
        self.firsts, self.filled, self.stops, self._lines = rows[:count].T
        self.first_line = 1

    def __len__(self) -> int:
        return len(self.firsts)

    def row(self, index: int) -> "Row":
        return Row(self, index)

    def rows(self, start: int = 0) -> Iterator["Row"]:
        return map(self.row, range(start, len(self)))

    def line_of(self, index: int) -> int:
        return self.first_line + int(self._lines[index])

    def _decoded(self, start: int, end: int) -> str:
        text = self.text[start:end].decode("utf-8")
        quoted = self.text[start - 1] == ord('"')
        return unguarded(text.replace('""', '"') if quoted else text.strip())

    def texts(self, cells: slice | Ints) -> list[str]:
        return [self._decoded(start, end) for start, end in self.bounds[cells].tolist()]

    def labels(self, cells: Ints) -> tuple[Ints, list[str]]:
        """A code for each cell and the text of each code, for cells that repeat themselves."""
        bounds = self.bounds.take(cells, axis=0)
        slots = np.full(1 << (2 * len(cells)).bit_length(), -1)
        codes, firsts = np.empty((2, len(cells)), dtype=np.int64)
        count = prepared(number_alike, 20 * len(cells))(self.text, bounds, slots, codes, firsts)
        return codes, self.texts(cells[firsts[:count]])

    def numbers(self, cells: slice | Ints) -> tuple[Floats, Ints]:
        """The cells' values, and the places among them of those that are text, which are NaN."""
        values = self.values[cells]
        odd = np.flatnonzero(np.isnan(values))
        if len(odd):
            chosen = odd + cells.start if isinstance(cells, slice) else cells[odd]
            filled = self.bounds[chosen, 0] < self.bounds[chosen, 1]
            odd, chosen = odd[filled], chosen[filled]
        if not len(odd):
            return values, odd
        codes, texts = self.labels(chosen)
        # The decimal mark of the other cells cannot also set off thousands, as in 1.010.750.
        comma = self.dialect.decimal_comma
        found = [None if x.count(".,"[comma]) > 1 else number_of(x, comma) for x in texts]
        values = values.copy()
        values[odd] = np.array(found, dtype=float)[codes]
        return values, odd[np.array([number is None for number in found])[codes]]


class Row:
    """One line that is not empty. `width` leaves out empty cells at its end; `size` does not."""

    def __init__(self, block: Block, index: int) -> None:
        self.block, self.index = block, index
        self.first = int(block.firsts[index])
        self.width = int(block.filled[index]) - self.first
        self.size = self.width if block.dialect.merged else int(block.stops[index]) - self.first
        self.line = block.line_of(index)
        self._judged: tuple[int, Floats, Ints] | None = None

    def _cells(self, start: int, stop: int | None = None) -> slice:
        stop = self.width if stop is None else min(stop, self.width)
        return slice(self.first + start, self.first + stop)

    def cell(self, column: int) -> str:
        return "".join(self.texts(column, column + 1))

    def texts(self, start: int = 0, stop: int | None = None) -> list[str]:
        return self.block.texts(self._cells(start, stop))

    def numbers(self, start: int = 0) -> tuple[Floats, Ints]:
        """As `Block.numbers`. Judging text is slow, so it is done once and no further left."""
        if self._judged is None or start < self._judged[0]:
            self._judged = (start, *self.block.numbers(self._cells(start)))
        first, values, texts = self._judged
        if start == first:
            return values, texts
        return values[start - first :], texts[texts >= start - first] - (start - first)

    def value(self, column: int) -> float:
        return float(self.numbers()[0][column]) if column < self.width else np.nan

    @cached_property
    def is_text(self) -> Bools:
        marks = np.zeros(self.width, dtype=np.bool_)
        marks[self.numbers()[1]] = True
        return marks

    @cached_property
    def after_text(self) -> int:
        """The column after the last cell of text."""
        return int(self.numbers()[1].max(initial=-1)) + 1

    @cached_property
    def indent(self) -> int:
        """The number of empty cells that the row starts with."""
        starts, ends = self.block.bounds[self._cells(0)].T
        return int(np.argmax(starts < ends))

    @cached_property
    def as_written(self) -> str:
        text, (start, _) = self.block.text, self.block.bounds[self.first]
        return text[text.rfind(b"\n", 0, start) + 1 : text.find(b"\n", start)].decode("utf-8")

    @cached_property
    def is_prose(self) -> bool:
        """Whether it could be a title or a footnote, however its cells are separated."""
        words = _WORD.findall(self.as_written[:1000])
        numbers = sum(number_of(word, False) is not None for word in words)
        wordy = 2 * numbers < len(words) and not _FRACTION_CELL.search(self.as_written[:1000])
        return self.is_marked or len(words) <= 2 or wordy

    @property
    def is_marked(self) -> bool:
        """Whether it starts as a comment does. So may a header or a name."""
        return self.as_written.lstrip().startswith(("#", "//", '"# '))
