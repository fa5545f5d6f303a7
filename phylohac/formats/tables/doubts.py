"""Readings of a table that have the right shape, but too little else to be believed.

In a small table a title, or a name that was cut at a separator, can fit by chance.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from phylohac.errors import counted
from phylohac.formats.tables.cells import Row

MOST_TITLE_WORDS = 10
QUOTE_NAMES = "Put each name that holds the separator in quotes, and start a remark with #."

_QUOTED = re.compile(r'"[^"]*"')
_UNCUT_CELLS = re.compile(r'^"[^"]*("[\t ,;|]+["0-9]|$)|[,;|][^,;|]+[,;|][0-9.]+$')
_SEPARATING_COMMA = re.compile(r"(?<![0-9]),|,(?![0-9])|,[0-9]+[,.]|\.[0-9]+,")


class Doubt(NamedTuple):
    message: str
    line: int


def about_cells(head: Row | None, rows: Sequence[Row], sample: Sequence[Row]) -> Doubt | None:
    """Whether the rows of a matrix or a list seem cut at the wrong marks, or cut short."""
    if not rows:
        return None
    rows = rows[:4]
    table = [head, *rows] if head else rows
    dialect = rows[0].block.dialect
    judged = rows if dialect.merged else table
    marks, text = _marks(judged), "\n".join(map(_unquoted, judged))
    cut_at_commas = "," in marks and "," in dialect.separators
    if cut_at_commas and len(marks) > 1 and not _SEPARATING_COMMA.search(text):
        return Doubt(
            "the commas of this table could be decimal marks or separators.\n"
            f"Write decimal points. {QUOTE_NAMES}",
            rows[0].line,
        )
    if len(rows) > 3:
        return None
    is_mixed = len(marks.intersection(dialect.separators) - {"\t"}) > 1
    for row in table:
        names = row.texts(0, min(row.after_text, 3))
        if (is_mixed and table[0].width == 1) or any(map(_UNCUT_CELLS.search, names)):
            return Doubt(
                f"the rows of this table do not share a separator.\n{QUOTE_NAMES}", row.line
            )
    return _stray_row(table, sample) if len(rows) < 3 else None


def _stray_row(table: Sequence[Row], sample: Sequence[Row]) -> Doubt | None:
    """Two rows are too few to show that a line below them, or one with their names, is prose."""
    words = {cell for row in table for cell in row.texts(0, row.after_text)} - {""}
    for row in sample:
        repeats = row.line < table[0].line and not words.isdisjoint(row.texts(0, 10))
        if (repeats or row.line > table[-1].line) and not row.is_marked:
            return Doubt(
                f"{_shown(row)} could be a remark or a row that does not fit.\n{QUOTE_NAMES}",
                row.line,
            )
    return None


def about_header(head: Row, rows: Sequence[Row]) -> Doubt | None:
    """Where no row repeats its names, only its separator tells a header from a title."""
    separators = set(head.block.dialect.separators)
    above, below = _marks([head]) & separators, _marks(rows[:4]) & separators
    is_unclear = (
        below and (above - below or "\t" in below - above) and head.width <= MOST_TITLE_WORDS
    )
    return _title_or_header(head) if is_unclear else None


def _title_or_header(row: Row) -> Doubt:
    return Doubt(
        f"{_shown(row)} could be a title or a header.\n"
        "Separate a header's cells as the values are separated, or start a title with #.",
        row.line,
    )


def about_title(title: Row, n: int, numbered: bool) -> Doubt | None:
    """Whether the line above a matrix that has no words for names may be its header."""
    cells = title.width - title.indent
    if title.is_marked or " " in title.block.dialect.separators:
        return None
    if cells >= max(n, 3):
        return misfit_header(title, n)
    is_unclear = not numbered and 1 < n == len(title.as_written.split())
    return _title_or_header(title) if is_unclear else None


def misfit_header(head: Row, n: int) -> Doubt:
    return Doubt(
        f"the header has {counted(head.width - head.indent, 'cell')}, "
        f"but the rows seem to be those of {counted(n, 'taxon', 'taxa')}.\n{QUOTE_NAMES}",
        head.line,
    )


def _marks(rows: Sequence[Row]) -> set[str]:
    """The possible separators that stand in these rows."""
    text = "".join(map(_unquoted, rows))
    return {mark for mark in "\t ,;|" if mark in text}


def _unquoted(row: Row) -> str:
    return _QUOTED.sub("name", row.as_written[:1000].strip())


def _shown(row: Row) -> str:
    return repr(row.as_written.strip()[:40])
