"""Tables with one row a sample: features, allele profiles, metadata and lists of names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from phylohac.errors import InputError, counted, note
from phylohac.formats.tables.cells import Block, Dialect, Row
from phylohac.formats.tables.layout import Remarks
from phylohac.formats.tables.sheet import BLANKS, COMMA, TAB, Sheet
from phylohac.formats.tables.spellings import is_ambiguous, not_a_number, number_of
from phylohac.model.names import NAME_HEADING, match_names, numbered
from phylohac.runtime.arrays import Ints
from phylohac.runtime.memory import require_memory

if TYPE_CHECKING:
    import pandas as pd


def text_rows(sheet: Sheet) -> list[list[str]]:
    """The rows below any title, all as long as the longest."""
    dialect = _dialect(sheet)
    sample = list(sheet.sample(dialect).rows())
    if not sample:
        return []
    sample = sample[_top(sample) :]
    margin = min(row.indent for row in sample)
    rows = [row.texts(margin) for row in sheet.rows(dialect) if row.line >= sample[0].line]
    if _is_a_cell_short(sample) and _lacks_corner(sample):
        rows[0].insert(0, "")
    width = max(map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows]


def data_frame(sheet: Sheet, features: Sequence[str], as_text: bool) -> "pd.DataFrame":
    """Columns of numbers are floats, and in others the text is kept. `features` are never names."""
    import pandas as pd

    dialect = _dialect(sheet)
    sample = list(sheet.sample(dialect).rows())
    if not sample:
        raise InputError("the file holds no table.")
    top = _top(sample)
    header = _header(sample[top:])
    width = len(header) if header else max(row.width for row in sample[top:])
    margin = min((row.indent for row in sample[top + bool(header) :]), default=0)
    margin = min(margin, sample[top].indent, width - 1)
    headings = (header or [""] * margin + [f"V{at + 1}" for at in range(width - margin)])[margin:]
    leading, parts, count = [], [], 0
    for block, firsts in _whole_rows(sheet, dialect, top + bool(header), width):
        cells = firsts[:, None] + np.arange(margin, width)
        leading.append(_texts(block, cells[:, :2]))
        parts.append(
            pd.DataFrame(_texts(block, cells), dtype=object) if as_text else _values(block, cells)
        )
        count += cells.size
        require_memory(16 * count, f"a table of more than {count:,} cells", "Use a smaller one.")
    if not count:
        raise InputError("the table has a header but no rows.")
    frame = pd.concat(parts, ignore_index=True).set_axis(headings, axis=1)
    return _named(frame, np.concatenate(leading), features, dialect)


def _dialect(sheet: Sheet) -> Dialect:
    """The separator that is in most rows and frees most numbers. Blanks are the last resort."""
    best, most = None, -1
    for dialect in sheet.dialects():
        block = sheet.sample(dialect)
        if dialect.merged or 2 * np.count_nonzero(block.stops - block.firsts > 1) <= len(block):
            continue
        if dialect.separators == TAB.separators:
            return dialect
        if dialect == COMMA and _has_only_decimal_commas(sheet):
            continue
        if (numbers := int(np.count_nonzero(~np.isnan(block.values)))) > most:
            best, most = dialect, numbers
    return best or sheet.with_decimal_mark(BLANKS)


def _has_only_decimal_commas(sheet: Sheet) -> bool:
    block = sheet.sample(BLANKS)
    spaced = bool((block.filled - block.firsts > 1).all())
    return spaced and not re.search(rb"(?<![0-9]),|,(?![0-9])|,[0-9]+[,.]", block.text)


def _top(sample: Sequence[Row]) -> int:
    """The first row that is as wide as the table, or is a header that lacks its corner."""
    usual = Counter(row.width - row.indent for row in sample[::-1]).most_common(1)[0][0]
    for at, row in enumerate(sample[:-1]):
        width, below = row.width - row.indent, sample[at + 1]
        headed_below = _is_all_text(below) and not all(map(_is_all_text, sample[at + 2 :]))
        if headed_below and row.is_prose and below.width >= usual - 1:
            continue
        if width >= min(usual, 2) and (width >= usual - 1 or not row.block.dialect.merged):
            return at
        if not row.is_prose or row.indent:
            return at
    return 0


def _is_all_text(row: Row) -> bool:
    return row.width > 1 and bool(row.is_text[row.indent :].all())


def _header(rows: Sequence[Row]) -> list[str] | None:
    head = rows[0]
    if _is_a_cell_short(rows):
        last = f"V{head.width}"
        return ["", *head.texts()] if _lacks_corner(rows) else [*head.texts(), last]
    margin = min(row.indent for row in rows)
    words = int(head.is_text[margin + 1 :].sum())
    if 2 * words >= head.width - margin - 1 or NAME_HEADING.fullmatch(head.cell(margin)):
        return head.texts()
    values = head.numbers(margin + 1)[0]
    if len(values) > 1 and (np.diff(values) > 0).all() and not (values % 1).any():
        note(
            "numeric-header",
            f"line {head.line} holds only numbers, so it is read as a sample. "
            "If it is a header, write 'name' in its first cell.",
        )
    return None


def _is_a_cell_short(rows: Sequence[Row]) -> bool:
    """Whether the rows have a cell more than the header, though some may leave it empty."""
    wanted, below = rows[0].width + 1, rows[1:4]
    has_room = all(row.width <= wanted <= row.size for row in below)
    return has_room and any(row.width == wanted for row in below)


def _lacks_corner(rows: Sequence[Row]) -> bool:
    """Whether a short header lacks its first heading, as R writes it, and not its last."""
    head, first = rows[0], rows[1]
    if head.size >= first.size or head.indent > first.indent:
        return False
    is_quoted = all(row.as_written.startswith('"') for row in (head, first))
    counts = all(row.cell(0) == str(at) for at, row in enumerate(rows[1:4], 1))
    heading = head.cell(head.indent)
    if NAME_HEADING.fullmatch(heading) and not (counts and first.is_text[1]):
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


def _whole_rows(
    sheet: Sheet, dialect: Dialect, body: int, width: int
) -> Iterator[tuple[Block, Ints]]:
    """Each block, with the first cell of each of its samples."""
    remarks = Remarks()
    for block in sheet.blocks(dialect):
        filled, stops = block.filled - block.firsts, block.stops - block.firsts
        fits = (filled <= width) & ((filled if dialect.merged else stops) >= width)
        fits &= (filled > 1) | (width == 1)
        fits[:body] = False
        for row in map(block.row, (np.flatnonzero(~fits[body:]) + body).tolist()):
            is_text = row.width == row.after_text and len(row.as_written.split()) > 1
            if not (row.is_marked or (row.is_prose and is_text)):
                raise InputError(
                    f"every row needs {counted(width, 'cell')}, but {row.cell(0)[:40]} has "
                    f"{row.width:,}.\nWrite NA for a missing value, and put a name that holds the "
                    "separator in quotes.",
                    line=row.line,
                )
            remarks.add(row)
        if len(rows := np.flatnonzero(fits)):
            remarks.require_none(before=block.line_of(rows[-1]))
            yield block, block.firsts[rows].astype(np.int64)
        body = 0
    remarks.tell()


def _texts(block: Block, cells: Ints) -> Any:
    codes, texts = block.labels(cells.ravel())
    return np.array(texts, dtype=object)[codes].reshape(cells.shape)


def _values(block: Block, cells: Ints) -> "pd.DataFrame":
    import pandas as pd

    values, odd = block.numbers(cells.ravel())
    frame = pd.DataFrame(values.reshape(cells.shape))
    rows, columns = np.divmod(odd, cells.shape[1])
    for column in np.unique(columns).tolist():
        where = rows[columns == column]
        mixed = frame[column].to_numpy(dtype=object, copy=True)
        mixed[where] = texts = _texts(block, cells[where, column])
        if column and (unclear := next(filter(is_ambiguous, texts), None)):
            raise InputError(not_a_number(unclear, f"a value in column {column + 1}"))
        frame[column] = pd.Series(mixed, dtype=object)
    return frame


def _named(
    frame: "pd.DataFrame", leading: Any, features: Sequence[str], dialect: Dialect
) -> "pd.DataFrame":
    """Index by the first column if it holds names, or by the second after pandas' row numbers."""
    headings = list(frame.columns)

    def holds_names(column: int) -> bool:
        texts = leading[:, column].tolist()
        if column in match_names(features, headings) or len(set(texts)) < len(texts):
            return False
        numbers = [number_of(text, dialect.decimal_comma) for text in texts]
        return None in numbers or not any(number and number % 1 > 0 for number in numbers)

    if len(headings) < 2 or not holds_names(0):
        return frame.set_axis(list(numbered(len(frame))))
    counts = not headings[0] and all(text.isdigit() for text in leading[:, 0])
    words = counts and all(number_of(text, False) is None for text in leading[:, 1])
    column = int(words and len(headings) > 2 and holds_names(1))
    named = frame.iloc[:, column + 1 :].set_axis(leading[:, column].tolist())
    return named.rename_axis(headings[column] or None)
