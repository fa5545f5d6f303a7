"""Lists of pairs, with each pair once or twice, as Mash, dRep and ANI tools write them.

Homo  Pan      0.1
Homo  Gorilla  0.2
Pan   Gorilla  0.3
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TextIO

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.formats.numbers import format_numbers
from phylohac.formats.tables.cells import Block, Dialect, Row
from phylohac.formats.tables.delimited import format_cell
from phylohac.formats.tables.pair_columns import PairColumns
from phylohac.formats.tables.percentages import OneScale
from phylohac.formats.tables.remarks import Remarks, is_remark
from phylohac.formats.tables.sheet import Sheet
from phylohac.formats.tables.spellings import not_a_number
from phylohac.model.condensed import require_room, row_after
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tidying.raw import RawDistances
from phylohac.model.tidying.sparse import RawPairs
from phylohac.model.tidying.tidy import CUT_A_LIST
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage

# To sort the pairs, and to bring each one's two directions together.
BYTES_A_SPARSE_PAIR = 80


class _Pairs(NamedTuple):
    """The pairs of one block, with two codes each that stand for `names`."""

    codes: Ints
    names: list[str]
    values: Floats
    last_line: int
    other_rows: Iterator[Row]
    value_cells: tuple[Block, Ints]


@dataclass(frozen=True)
class ListLayout:
    dialect: Dialect
    body: int
    """The index of the first pair's row."""
    header: list[str] | None
    columns: list[int]
    """All but a margin and row numbers."""
    chosen: PairColumns

    @property
    def _width(self) -> int:
        return self.columns[-1] + 1

    def _heading(self, column: int) -> str:
        return self.header[column] if self.header else str(column + 1)

    def describe(self) -> str:
        return "a list of pairs"

    def holds_pair(self, row: Row) -> bool:
        value = self.chosen.candidates[0]
        return (
            row.width <= self._width
            and row.size > max(value, *self.chosen.names)
            and all(row.cell(column) for column in self.chosen.names)
            and not row.is_text[value : value + 1].any()
        )

    def rows_in_form(self, sample: list[Row]) -> int:
        """How many rows have their length and two names in words, whatever else is wrong."""
        rows = [row for row in sample[self.body :] if row.width == self._width]
        return sum(bool(row.is_text[list(self.chosen.names)].all()) for row in rows)

    def read(self, sheet: Sheet, remarks: Remarks, *, sparse: bool = False) -> RawDistances:
        """The taxa come in the order in which they are first named. If `sparse`, no matrix."""
        heading = self._heading(self.chosen.candidates[0])
        if others := listing(list(map(self._heading, self.chosen.others))):
            message = f"read the column {heading}, and not {others}; --columns picks another."
            note("value-column", message, routine=True)
        taxa: dict[str, int] = {}
        parts: list[tuple[Any, Floats]] = []
        count, scale = 0, OneScale()
        for pairs in stream_tasks(self._pairs_of, sheet.blocks(self.dialect)):
            scale.add(*pairs.value_cells)
            numbers = [taxa.setdefault(name, len(taxa)) for name in pairs.names]
            if not sparse:
                _require_room_for_matrix(len(taxa))
            parts.append((np.array(numbers, dtype=np.int32)[pairs.codes], pairs.values))
            count += len(pairs.values)
            require_memory(
                (BYTES_A_SPARSE_PAIR if sparse else 8) * count,
                f"a list of more than {count:,} pairs",
            )
            for row in pairs.other_rows:
                self.pass_over(row, taxa, remarks)
            remarks.require_none(before=pairs.last_line)
        raw: RawDistances
        if sparse:
            raw = RawPairs(list(taxa), self.chosen.meaning)
            parts = [(np.concatenate([x for x, _ in parts]), np.concatenate([y for _, y in parts]))]
        else:
            raw = RawDistances(len(taxa), list(taxa), self.chosen.meaning)
        raw.is_list = True
        raw.unclear = f"their column is headed {heading}" * self.chosen.may_be_similarity
        while parts:
            ends, values = parts.pop()
            raw.set_pairs(ends[0::2], ends[1::2], values)
        return raw

    def require_one_value(self) -> None:
        headings = list(map(self._heading, self.chosen.candidates))
        if self.chosen.unknown:
            raise InputError(
                f"--columns names {self.chosen.unknown}, which is no column of values in this list."
                f"\nChoose from {listing(headings, 20)}."
            )
        if len(headings) > 1:
            raise InputError(
                "this reads as a list of pairs, but more than one column could hold the distance:"
                f"\n{listing(headings, 20)}. Choose one, as with --columns {headings[0]!r}.\n"
                "Take any other text out of a matrix, and give --metric for a feature table."
            )

    def _pairs_of(self, block: Block) -> _Pairs:
        """`holds_pair` for all the rows of a block at once."""
        names, value = self.chosen.names, self.chosen.candidates[0]
        start = self.body if block.first_line == 1 else 0
        firsts = block.firsts.astype(np.int64)
        fits = block.filled - firsts <= self._width
        fits &= block.stops - firsts > max(value, *names)
        fits[:start] = False
        for column in *names, *[value] * self.dialect.merged:
            bounds = block.bounds.take(firsts + column, axis=0, mode="clip")
            fits &= bounds[:, 0] < bounds[:, 1]
        rows = np.flatnonzero(fits)
        values, texts = block.numbers(firsts[rows] + value)
        if len(texts):
            fits[rows[texts]] = False
            rows, values = np.delete(rows, texts), np.delete(values, texts)
        codes, labels = block.labels((firsts[rows, None] + names).ravel())
        others = map(block.row, (np.flatnonzero(~fits[start:]) + start).tolist())
        last_line = block.line_of(rows[-1]) if len(rows) else 0
        return _Pairs(codes, labels, values, last_line, others, (block, firsts[rows] + value))

    def pass_over(self, row: Row, taxa: Collection[str], remarks: Remarks) -> None:
        """Let a comment, a footnote or a second file's header go by, and raise for all else."""
        if row.is_marked or (self.header and row.texts() == self.header[-row.width :]):
            return
        one, other = (row.cell(column) for column in self.chosen.names)
        fills = row.width == self._width and " " not in self.dialect.separators
        cell = row.cell(self.chosen.candidates[0])
        if is_remark(row) and not (fills or one in taxa or other in taxa):
            remarks.add(row)
        elif one and other and row.width <= self._width and cell:
            raise InputError(not_a_number(cell, f"{one} to {other}"), line=row.line)
        else:
            raise InputError(
                f"each row of this list needs two names and a value, in {self._width} columns,\n"
                f"but {row.as_written[:60]!r} has {counted(row.width - row.indent, 'cell')}.\n"
                "Complete it, or put a name that holds blanks in quotes, or the separator.",
                line=row.line,
            )


def _require_room_for_matrix(n: int) -> None:
    try:
        require_room(n)
    except InputError as error:
        error.message += f"\nThe list may hold only the close pairs.\n{CUT_A_LIST}"
        raise


def write(matrix: DistanceMatrix, file: TextIO) -> None:
    """Each pair once, under a header that says that the values are distances."""
    names = [format_cell(name, "\t") + "\t" for name in matrix.names]
    n, values = len(names), matrix.to_condensed()
    file.write("name_a\tname_b\tdistance\n")
    if n == 1:
        file.write(f"{names[0]}{names[0]}0\n")
    with stage("Writing", len(values)) as advance:
        for i in range(n - 1):
            numbers = format_numbers(row_after(values, n, i), "\n").split("\n")
            parts = [f"\n{names[i]}"] * (3 * len(numbers))
            parts[0], parts[1::3], parts[2::3] = names[i], names[i + 1 :], numbers
            file.write("".join(parts) + "\n")
            advance(len(numbers))
