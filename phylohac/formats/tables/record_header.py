"""Where a table of samples starts in its file, and what its columns are called."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phylohac.errors import InputError, counted, note
from phylohac.formats.tables.allele_calls import Call, call_of
from phylohac.formats.tables.cells import Row
from phylohac.formats.tables.headings import is_identifier, may_head_names, surely_heads_names
from phylohac.formats.tables.mlst import mlst_headings
from phylohac.formats.tables.records import Content
from phylohac.formats.tables.spellings import number_of

ROWS_COMPARED = 9
COLUMNS_COMPARED = 200


class Header(NamedTuple):
    headings: list[str] | None
    """None if the table has no header."""
    body: int
    """How many rows stand above the first sample."""


def find_header(rows: Sequence[Row], content: Content, name_column: str | None) -> Header:
    """`rows` are the first of a file. A table of text always starts with its header."""
    if mlst := mlst_headings(rows[:ROWS_COMPARED]):
        return Header(mlst, int(rows[0].cell(2) == "ST"))
    top = _top(rows, content)
    head, below = rows[top], rows[top + 1 :]
    headings: list[str] | None = head.texts()
    if _lacks_corner(head, below):
        headings = ["", *head.texts()]
    elif content != "text" and name_column not in head.texts():
        headings = head.texts() if _is_header(head, below, content) else None
    if titles := [row for row in rows[:top] if not row.is_marked]:
        has_values = any(is_value(cell, content) for row in titles for cell in row.texts(1))
        could_be_sample = has_values and any(row.width == head.width for row in titles)
        note(
            "titles",
            f"left out {counted(len(titles), 'line')} above the table, "
            f"from line {titles[0].line}: {titles[0].as_written.strip()[:40]!r}.",
            routine=headings is not None and not could_be_sample,
        )
    return Header(headings, top + (headings is not None))


def is_value(cell: str, content: Content) -> bool | None:
    """Whether a cell is a number or an allele, or else text. A missing value is neither."""
    if content == "alleles":
        return {Call.ALLELE: True, Call.UNCALLED: None, Call.OTHER: False}[call_of(cell)[0]]
    number = number_of(cell, "," in cell)
    return False if number is None else None if math.isnan(number) else True


def _top(rows: Sequence[Row], content: Content) -> int:
    """The first row that is no title."""
    width = Counter(row.width for row in rows[::-1]).most_common(1)[0][0]
    size = Counter(row.size for row in rows[::-1]).most_common(1)[0][0]
    last = len(rows) - 1
    return next((at for at in range(last) if not _is_title(rows[at:], width, size, content)), last)


def _is_title(rows: Sequence[Row], width: int, size: int, content: Content) -> bool:
    """A title is a lone cell or a sentence that does not fit the table, or stands over a header.

    `width` is that of most rows, and `size` counts the empty cells at their ends too.
    """
    row, *below = rows
    if not row.is_marked and is_identifier(row.cell(row.indent)):
        return False
    fills = row.width in (width, size) and all(row.texts(row.indent, COLUMNS_COMPARED))
    is_lone = row.width - row.indent == 1
    is_prose = row.is_marked or (row.block.dialect.merged and row.is_prose)
    if not fills and (is_lone or is_prose) and not _is_a_cell_short(row, below):
        return True
    if not fills and is_lone and row.is_marked:
        return True
    if not fills and len(below) > 1 and _is_a_cell_short(below[0], below[1:]):
        return bool(below[0].is_text.any()) and row.width != width
    at = next((at for at, later in enumerate(below[:-1]) if later.width in (width, size)), None)
    if at is None or (fills and below[at].is_marked):
        return False
    head, *samples = below[at:]
    has_heading = _heads_names(head, samples)
    words, values = _over_values(head, samples, content)
    if fills and not row.is_marked:  # Only a header beyond doubt can follow the table's own.
        return content != "text" and has_heading and words > 0 and not values
    # In metadata a word may stand among numbers, so it shows no header.
    return has_heading or (words > 0 and not values and (content != "text" or row.size == size))


def _heads_names(head: Row, below: Sequence[Row]) -> bool:
    """Whether its first cell is a heading for names, and not one of names such as #1 and #2."""
    margin = min(row.indent for row in (head, *below))
    alike = [may_head_names(row.cell(margin)) for row in below[:ROWS_COMPARED]]
    return surely_heads_names(head.cell(margin)) and 2 * sum(alike) <= len(alike)


def _over_values(head: Row, below: Sequence[Row], content: Content) -> tuple[int, int]:
    """How many words, and how many values, a row has over the columns that are mostly values."""
    kinds: Counter[bool | None] = Counter()
    for at, cell in enumerate(head.texts(0, COLUMNS_COMPARED)):
        column = Counter(is_value(row.cell(at), content) for row in below[:ROWS_COMPARED])
        if column[True] > column[False] and (at or content != "alleles"):
            kinds[is_value(cell, content)] += 1
    return kinds[False], kinds[True]


def _is_header(head: Row, below: Sequence[Row], content: Content) -> bool:
    """A header starts with a heading for names, or has words where the rows below have values."""
    if not below:
        return not any(is_value(cell, content) for cell in head.texts())
    if _heads_names(head, below):
        return True
    words, values = _over_values(head, below, content)
    if words and words >= values:
        return True
    ours, theirs = (re.sub("[0-9]+", "0", row.cell(row.indent)) for row in (head, below[0]))
    if values and ours == theirs and head.is_text[head.indent]:  # As s1 stands over s2.
        return False
    if not values:  # In a table of labels, a sample shares some with the others.
        others = [row for row in below if row.texts() != head.texts()]
        cells = list(enumerate(head.texts(0, COLUMNS_COMPARED)))[1:]
        shared = sum(any(row.cell(at) == cell for row in others) for at, cell in cells)
        if not shared and any(is_value(cell, content) is False for _, cell in cells):
            return True
        is_unclear = 2 * shared < len(cells)
    else:
        is_unclear = bool(words) or _is_a_series(head)
    if is_unclear:
        raise InputError(
            f"the row that starts with {head.cell(head.indent)[:40]!r} could be a header or a "
            "sample.\nIf it is the header, give its column of names with --name-column. "
            "If not, write a header above it.",
            line=head.line,
        )
    note(
        "no-header",
        f"line {head.line} is like the rows below it, so it is read as a sample.\n"
        "If it is the header, give its column of names with --name-column.",
    )
    return False


def _is_a_series(row: Row) -> bool:
    """Whether its numbers run one way, as doses, years and wavelengths do in a header."""
    values = row.numbers()[0]
    values = values[~np.isnan(values)]
    if not row.is_text[row.indent] and (values % 1).any() and len(values) < 6:
        return False  # A few fractions without a name are measurements.
    are_years = bool(((values > 1800) & (values < 2200) & (values % 1 == 0)).all())
    rises, falls = bool((np.diff(values) > 0).all()), bool((np.diff(values) < 0).all())
    return are_years or (rises and len(values) >= 3) or (falls and len(values) >= 6)


def _is_a_cell_short(head: Row, below: Sequence[Row]) -> bool:
    """Whether the rows have a cell more than the header, though some may leave it empty."""
    wanted = head.width + 1
    first = [row for row in below[:3] if row.as_written != head.as_written]
    fits = all(row.width <= wanted <= row.size for row in first)
    return fits and any(row.width == wanted for row in below) and head.size < below[0].size


def _lacks_corner(head: Row, below: Sequence[Row]) -> bool:
    """Whether the header lacks its first heading, as R writes it."""
    if not _is_a_cell_short(head, below) or head.indent > below[0].indent:
        return False
    heading = head.cell(head.indent)
    is_quoted = all(row.as_written.startswith('"') for row in (head, below[0]))
    counts = all(row.cell(0) == str(at) for at, row in enumerate(below[:3], 1))
    if may_head_names(heading) and not (counts and (is_quoted or below[0].is_text[1:2].any())):
        raise InputError(
            f"the header is a cell short, so {heading[:40]!r} could head the first column or the "
            "second.\nGive every column a heading.",
            line=head.line,
        )
    if not is_quoted:
        note(
            "short-header",
            f"the header is a cell short, so {heading[:40]!r} is taken to head the second column, "
            "as R writes it.",
        )
    return True
