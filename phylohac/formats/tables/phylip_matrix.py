"""PHYLIP distance matrices, and their likes from IQ-TREE, Mash, skani and fastANI.

The first line counts the taxa. Each row is a name and its values, over any number of lines. A name
is the words before the values, all that precedes a tab or two blanks, or the first ten characters.
Nothing says which, nor whether rows are whole or half, so each is tried until one fits the file.

    3
    Homo
    Pan     0.1
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import TextIO

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.formats.numbers import write_square
from phylohac.formats.phylip_names import NAME_WIDTH, NameSplitter, at_gap, at_width
from phylohac.formats.signatures import is_phylip_alignment
from phylohac.formats.source import Source
from phylohac.formats.tables.cells import Block, Dialect, Row
from phylohac.formats.tables.percentages import OneScale
from phylohac.formats.tables.remarks import Remarks
from phylohac.formats.tables.shapes import SHAPES, Shape, looks_diagonal
from phylohac.formats.tables.sheet import Sheet, open_sheet
from phylohac.formats.tables.spellings import not_a_number, number_of
from phylohac.model.condensed import require_room
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tidying.raw import RawDistances
from phylohac.runtime.arrays import Floats

SATURATED = -1.0  # What dnadist and protdist write for an infinite distance.

_WORDS = Dialect(" \t", merged=True, quotes=False)
_COUNT = re.compile(r"[ \t]*[1-9][0-9]{0,17}(?:[ \t]+[1-9][0-9]*)?[ \t]*")
_START = re.compile(
    rf"(?P<title>(?:.*\n){{0,10}}?)(?P<count>{_COUNT.pattern})\n\s*(?P<rows>\S.*(?:\n\s*.*)?)"
)
_ENDS_IN_A_VALUE = re.compile(r"[0-9.]\s*$|\s(na|nan|inf|-|\?)\s*$", re.IGNORECASE | re.MULTILINE)

# From a row's first line: its name, and the values on that line.
Naming = Callable[[Row], tuple[str, Floats]]


class _MisfitError(InputError):
    """One way of reading failed, after this many rows."""

    rows_read = 0


def recognise(source: Source) -> bool:
    """A line with a count, after nothing but a title, and then rows that end in numbers."""
    start = _START.match(source.head.lstrip("\n"))
    if start is None or any(map(_is_table_row, start["title"].splitlines())):
        return False
    if is_phylip_alignment(source):  # Its rows too may end in a dot or a dash.
        return False
    counts, rows = (
        start["count"].split(),
        [line.split() for line in start["rows"].strip().split("\n")],
    )
    if _is_other_table(int(counts[0]), rows[0], rows[-1]):
        return False
    if len(set(counts)) == 2 and len(rows) == len(rows[0]) == 1 and _is_numeric(rows[0]):
        return False  # The last two rows of an upper triangle.
    lone_name = counts == ["1"] and not start["title"]
    return lone_name or bool(_ENDS_IN_A_VALUE.search(start["rows"]))


def _is_table_row(line: str) -> bool:
    words = re.split(r"[\s,;|]+", line.strip())
    return _is_numeric(words) or (len(words) > 2 and _is_numeric(words[1:]))


def _is_other_table(n: int, first: list[str], second: list[str]) -> bool:
    """Whether the rows have other separators or no names, or the count is a triangle's tip."""
    if re.search(r"[,;|][0-9]", second[-1]) and (len(second) == 1 or not _is_numeric(second[-1:])):
        return True
    if not _is_numeric(first):
        return False
    nameless = len(first) == n > 1 and number_of(first[0], False) == 0
    growing = (len(first), len(second)) == (2, 3) and (
        n == 1 or number_of(first[1], False) not in (0, 1, 100)
    )
    lone_taxon = n > 1 and first is second and first == [str(n), "0"]
    no_lone_row = n == 1 and len(first) > 1 and number_of(first[1], True) != 0
    one_column = first is not second and len(first) == len(second) == 1
    return nameless or growing or lone_taxon or no_lone_row or one_column


def _is_numeric(words: list[str]) -> bool:
    return bool(words) and all(number_of(word, False) is not None for word in words[:50])


def read(source: Source) -> RawDistances:
    with open_sheet(source) as sheet:
        dialect = sheet.with_decimal_mark(_WORDS)
        failures: list[_MisfitError] = []
        unlikely = None
        namings: list[Naming] = [_by_words, *(partial(_by_splitter, x) for x in (at_gap, at_width))]
        for naming, shape in product(namings, SHAPES):
            try:
                raw = _read_as(_Lines(sheet, dialect), naming, shape)
            except _MisfitError as failure:
                failures.append(failure.with_traceback(None))
                continue
            if _is_likely(raw):
                return raw
            unlikely = unlikely or raw
    if unlikely:
        return unlikely
    furthest = max(failures, key=lambda failure: failure.rows_read)
    raise InputError(furthest.message, line=furthest.line)


def _is_likely(raw: RawDistances) -> bool:
    """'strain 1' can pass for a name and a value, and a value that touches a name for its end."""
    names = raw.names or ()
    touching = all(re.fullmatch(r"[0-9]\.[0-9]{3,}", name[NAME_WIDTH:]) for name in names)
    return len(set(names)) == raw.n and not touching and looks_diagonal(raw.diagonal)


class _Lines:
    """A place in a file, from which to take a line or the values of many."""

    def __init__(self, sheet: Sheet, dialect: Dialect) -> None:
        self._blocks = sheet.blocks(dialect)
        self._block, self._next = next(self._blocks), 0
        self.scale = OneScale()

    def _current(self) -> Block | None:
        while self._next == len(self._block):
            if (block := next(self._blocks, None)) is None:
                return None
            self._block, self._next = block, 0
        return self._block

    def __iter__(self) -> Iterator[Row]:
        while (block := self._current()) is not None:
            self._next += 1
            yield block.row(self._next - 1)

    def continued(self, values: Floats, wanted: int) -> Floats:
        """The values, and those of the next lines until there are enough or a name comes."""
        while len(values) < wanted and (block := self._current()) is not None:
            first, ends = int(block.firsts[self._next]), block.filled[self._next :][:wanted]
            # Trailing blanks leave an empty cell at the end of a line.
            counts = np.cumsum(ends - block.firsts[self._next :][:wanted])
            lines = min(int(np.searchsorted(counts, wanted - len(values))) + 1, len(counts))
            cells = slice(first, int(ends[lines - 1]))
            more, texts = block.numbers(cells)
            if len(texts):
                break
            self.scale.add(block, cells)
            if len(more) > counts[lines - 1]:
                more = more[block.bounds[cells, 0] < block.bounds[cells, 1]]
            values = np.concatenate([values, more])
            self._next += lines
        return values


def _read_as(lines: _Lines, naming: Naming, shape: Shape) -> RawDistances:
    rows = iter(lines)
    header = next((row for row in rows if _COUNT.fullmatch(row.as_written)), None)
    if header is None:
        raise InputError("a PHYLIP matrix starts with the number of taxa, but this file does not.")
    require_room(n := int(header.cell(0)))
    # Only `mash triangle` puts a tab before the count.
    raw = RawDistances(n, values="distance" if header.as_written.startswith("\t") else None)
    names: list[str] = []
    try:
        while (i := len(names)) < n and (row := next(rows, None)):
            (name, values), wanted = naming(row), shape.length(i, n)
            if row.is_marked and len(values) < wanted and row.is_text.all():
                continue
            if len(values) <= wanted:
                lines.scale.add_row(row, max(1, row.width - len(values)), row.width)
            values = lines.continued(values, wanted)
            if len(values) != wanted or not name:
                raise _wrong_length(row, name, shape, n, wanted, len(values))
            raw.set_row(i, np.where(values == SATURATED, np.nan, values), shape.start(i), row.line)
            names.append(name)
        if len(names) < n:
            raise _MisfitError(f"the first line counts {n:,} taxa, but {len(names):,} follow.")
        _check_rest(rows, n)
    except _MisfitError as failure:
        failure.rows_read = len(names)
        raise
    raw.names = [name[1:-1] for name in names] if _are_quoted(names) else names
    return raw


def _are_quoted(names: Sequence[str]) -> bool:
    """As R's write.table leaves them."""
    return all(len(name) > 2 and name[0] == name[-1] == '"' for name in names)


def _wrong_length(row: Row, name: str, shape: Shape, n: int, wanted: int, found: int) -> InputError:
    if row.after_text > 1 and not row.is_text[1 : row.after_text].all():
        cell = row.cell(row.after_text - 1)
        return _MisfitError(not_a_number(cell, f"one of {row.cell(0)}"), line=row.line)
    return _MisfitError(
        f"in {shape.title} of {counted(n, 'taxon', 'taxa')} this row needs "
        f"{counted(wanted, 'value')}, but {name[:40]} has {found:,}.\n"
        "Check its values, and the count on the first line.",
        line=row.line,
    )


def _check_rest(rows: Iterator[Row], n: int) -> None:
    remarks = Remarks()
    for row in rows:
        if row.width <= 2 and _COUNT.fullmatch(row.as_written) and next(rows, None):
            note(
                "first-of-several",
                f"the file holds more matrices, from line {row.line}; only the first is read.",
            )
            return
        if not row.is_prose or (row.width <= 2 and row.after_text < row.width):
            raise _MisfitError(f"the first line counts {n:,} taxa, but more follow.", line=row.line)
        remarks.add(row)
    remarks.tell()


def _by_words(row: Row) -> tuple[str, Floats]:
    values, texts = row.numbers(1)
    words = 1 + (int(texts[-1]) + 1 if len(texts) else 0)
    start, end = row.block.bounds[row.first, 0], row.block.bounds[row.first + words - 1, 1]
    return row.block.text[start:end].decode("utf-8"), values[words - 1 :]


def _by_splitter(split: NameSplitter, row: Row) -> tuple[str, Floats]:
    name, rest = split(row.as_written)
    block = Block(row.block.dialect, f"name {rest}\n".encode())
    values, texts = block.row(0).numbers(1)
    return ("" if len(texts) else name), values


def write(matrix: DistanceMatrix, file: TextIO) -> None:
    """A square with whole names, which is strict PHYLIP where they fit in ten characters."""
    names = matrix.names
    unfit = [name for name in names if re.search(r"[\t\n\r]|^\s|\s$|^#[# ]|^#$", name)]
    if unfit := unfit or list(names) * _are_quoted(names):
        raise InputError(
            f"a PHYLIP file cannot hold the name {unfit[0]!r}.\nRename it, or write TSV or NEXUS."
        )
    strict = [
        len(name.encode()) <= NAME_WIDTH and not re.search(r"[():;,\[\]]", name) for name in names
    ]
    if awkward := [name for name, fits in zip(names, strict, strict=True) if not fits]:
        note(
            "long-names",
            f"PHYLIP's own programs take no name of over {NAME_WIDTH} characters or with any of "
            f"():;,[] in it, such as {listing(awkward, 2)}; the names are written whole.",
            routine=True,
        )
    # Where a name holds a blank, a tab shows where it ends.
    separator = "\t" if any(" " in name for name in names) else " "
    file.write(f"{len(names):5}\n")
    write_square(matrix, file, [name.ljust(NAME_WIDTH) for name in names], separator)
