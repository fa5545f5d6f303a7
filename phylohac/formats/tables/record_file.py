"""Read a file with one row a sample: features, allele profiles, metadata or new names."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.formats.source import Origin, open_source
from phylohac.formats.tables.cells import Block, Dialect, Row
from phylohac.formats.tables.headings import MOTHUR_HEADINGS, may_head_names
from phylohac.formats.tables.record_header import Header, find_header, is_value
from phylohac.formats.tables.records import (
    EXACT_BELOW,
    Codes,
    Content,
    Records,
    Vocabulary,
    require_room_for,
    without_repeated_headers,
)
from phylohac.formats.tables.sheet import BLANKS, COMMA, TAB, Sheet, open_sheet
from phylohac.model.names import loose_spelling, numbered
from phylohac.runtime.arrays import Bools, Ints

MOST_FOOTNOTES = 1_000


def read_records(
    file: Origin,
    content: Content,
    name_column: str | None = None,
    *,
    spelt: bool = False,
    is_map: bool = False,
) -> Records:
    """Every row and column of a table. Under `spelt`, numbers keep their spelling too."""
    with open_source(file) as source, open_sheet(source) as sheet:
        dialect = _dialect(sheet)
        if content == "alleles":  # There 4,4 is two copies of allele 4.
            dialect = dialect._replace(decimal_comma=False)
        if not (rows := list(sheet.sample(dialect).rows())):
            raise InputError("the file holds no table.")
        if is_map and dialect.merged:
            _require_two_names(sheet.rows(dialect))
        header = find_header(rows, content, name_column)
        width, size = _extent(rows, header, content)
        headings = header.headings or []
        headings = headings + [""] * (size - len(headings))
        is_spelt = _may_be_names(headings, name_column) | (spelt or content == "text")
        pieces: Iterable[tuple[Block, Ints]]
        pieces = _samples(sheet.blocks(dialect), header, content, width, size)
        if content == "numbers":  # Any column that holds text could be the names.
            pieces = list(pieces)
            for block, cells in pieces:
                odd = np.flatnonzero(np.isnan(block.values).take(cells) & ~is_spelt & (cells >= 0))
                is_spelt[odd[block.numbers(cells.take(odd))[1]] % size] = True
        vocabulary = Vocabulary(dialect.decimal_comma)
        parts = [_coded(block, cells, is_spelt, vocabulary) for block, cells in pieces]
        codes = np.concatenate([np.empty((0, size), np.int32), *parts])
        records = Records(headings, numbered(len(codes)), codes, vocabulary)
        records = _headed(without_repeated_headers(records), header.headings is not None, content)
        if not records.names and content != "text":
            raise InputError("the table has a header but no rows.")
        return replace(records, names=numbered(len(records.names)))


def _dialect(sheet: Sheet) -> Dialect:
    """Tabs if most rows have them; else the mark that cuts most rows alike; else blanks."""
    agreeing = {}
    for dialect in sheet.dialects():
        if dialect.merged:
            continue
        block = sheet.sample(dialect)
        sizes = block.stops - block.firsts
        if 2 * np.count_nonzero(sizes > 1) <= len(block):
            continue
        if dialect.separators == TAB.separators:
            return dialect
        if dialect != COMMA or not _has_only_decimal_commas(sheet):
            agreeing[dialect] = int(np.bincount(sizes)[2:].max())
    return max(agreeing, key=agreeing.__getitem__) if agreeing else sheet.with_decimal_mark(BLANKS)


def _has_only_decimal_commas(sheet: Sheet) -> bool:
    block = sheet.sample(BLANKS)
    spaced = bool((block.filled - block.firsts > 1).all())
    return spaced and not re.search(rb"(?<![0-9]),|,(?![0-9])|,[0-9]+[,.]", block.text)


def _require_two_names(rows: Iterable[Row]) -> None:
    """Between blanks, a third word may be a further column or the rest of a name."""
    for row in rows:
        if row.width > 2 and not row.is_marked and f'"{row.cell(1)}"' not in row.as_written:
            raise InputError(
                f"blanks separate the columns of this map, so it is unclear where each name ends "
                f"in {row.as_written.strip()[:60]!r}.\nSeparate the columns with tabs or commas, "
                "or put the names in quotes. Start a title with #.",
                line=row.line,
            )


def _extent(rows: list[Row], header: Header, content: Content) -> tuple[int, int]:
    """How many cells a row needs, and how many it may fill."""
    body = rows[header.body :] or rows
    if header.headings is None:
        size = Counter(row.size for row in body).most_common(1)[0][0]
        return min(size, max(row.width for row in body)), size
    # A header that ends in separators may leave the last columns without headings.
    size = rows[header.body - 1].size if header.body else 0
    if content != "text":
        size = min(size, Counter(row.width for row in body).most_common(1)[0][0])
    return len(header.headings), max(len(header.headings), size)


def _samples(
    blocks: Iterable[Block], header: Header, content: Content, width: int, size: int
) -> Iterator[tuple[Block, Ints]]:
    """Each block, with the numbers of its samples' cells: -1 for those that a row leaves off."""
    footnotes: list[Row] = []
    skipped, count = header.body, 0
    for block in blocks:
        filled = block.filled - block.firsts
        sizes = filled if block.dialect.merged else block.stops - block.firsts
        if content == "text":  # Where a separator marks each cell, a short row is no riddle.
            fits = (sizes >= width) | (filled == 1) | (not block.dialect.merged)
        else:
            fits = (sizes >= width) & ((filled > 1) | (width == 1))
        fits &= filled <= size
        fits[:skipped] = False
        for row in map(block.row, (np.flatnonzero(~fits[skipped:]) + skipped).tolist()):
            if _is_comment(row, content) or ["", *row.texts()] == header.headings:
                continue
            if not _may_be_footnote(row, content) or len(footnotes) > MOST_FOOTNOTES:
                raise _misfit(row, width)
            footnotes.append(row)
        skipped = 0
        if len(rows := np.flatnonzero(fits)):
            if footnotes and footnotes[0].line < block.line_of(rows[-1]):
                raise _misfit(footnotes[0], width)
            require_room_for(count := count + len(rows) * size)
            cells = block.firsts[rows, None] + np.arange(size)
            if (sizes[rows] < size).any():
                cells[np.arange(size) >= sizes[rows, None]] = -1
            yield block, cells
    if footnotes:
        shown = [repr(" ".join(row.texts()).strip()[:40]) for row in footnotes[:3]]
        note(
            "footnotes",
            f"left out {counted(len(footnotes), 'line')} without values below the table, "
            f"from line {footnotes[0].line}: {listing(shown)}.",
        )


def _is_comment(row: Row, content: Content) -> bool:
    """A row with values may be a sample, although its name starts with #."""
    return row.is_marked and (row.block.dialect.merged or not _has_values(row.texts(1), content))


def _may_be_footnote(row: Row, content: Content) -> bool:
    cells = row.texts(row.indent)
    if not row.is_prose or len(" ".join(cells).split()) < 2:
        return False
    # Between blanks, a number may be one of a sentence's words.
    judged = cells[-1:] if row.block.dialect.merged else cells
    return is_value(cells[-1], content) is False and not _has_values(judged, content)


def _has_values(cells: list[str], content: Content) -> bool:
    return any(is_value(cell, content) for cell in cells)


def _misfit(row: Row, width: int) -> InputError:
    return InputError(
        f"every row needs {counted(width, 'cell')}, but {row.cell(row.indent)[:40]} has "
        f"{row.width:,}.\nWrite NA for a missing value, put a name that holds the separator in "
        "quotes, and start a comment with # and a blank.",
        line=row.line,
    )


def _may_be_names(headings: list[str], name_column: str | None) -> Bools:
    """The columns whose numbers must keep their spelling, as 007 must in a name."""
    given = loose_spelling(name_column or MOTHUR_HEADINGS[1])
    marks = [may_head_names(heading) or loose_spelling(heading) == given for heading in headings]
    if not any(headings):
        marks = [given == f"v{at + 1}" for at in range(len(headings))]
    # After row numbers or a margin, the next column counts as the first.
    first = next((at for at, heading in enumerate(headings) if heading), 0)
    marks[first] = True
    return np.array(marks)


def _coded(block: Block, cells: Ints, is_spelt: Bools, vocabulary: Vocabulary) -> Codes:
    values = block.values[cells]
    is_plain = (np.abs(values) < EXACT_BELOW) & ~is_spelt & (cells >= 0)
    odd = np.flatnonzero(~is_plain)
    values.ravel()[odd] = np.nan
    codes = vocabulary.add_numbers(values.ravel())
    odd = odd[cells.ravel()[odd] >= 0]
    places, texts = block.labels(cells.ravel()[odd])
    codes[odd] = vocabulary.add_texts(texts)[places]
    return codes.reshape(cells.shape)


def _headed(records: Records, has_header: bool, content: Content) -> Records:
    """Without empty margins, and with V1, V2... for the columns that have no heading."""
    is_used = [
        bool(heading) or bool((records.codes[:, at] != -1).any())
        for at, heading in enumerate(records.headings)
    ]
    records = records.columns(np.flatnonzero(is_used))
    if content == "text":
        return records
    # Under a header the first column needs none, as it holds the names.
    numbers = range(not has_header, len(records.headings) + 1)
    headings = [
        heading or (f"V{number}" if number else "")
        for heading, number in zip(records.headings, numbers, strict=False)
    ]
    return replace(records, headings=headings)
