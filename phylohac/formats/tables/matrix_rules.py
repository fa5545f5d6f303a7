"""The ways in which text can hold a matrix, and the rules that a reading of it must keep."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from phylohac.errors import InputError
from phylohac.formats.tables.cells import Dialect, Row
from phylohac.formats.tables.matrix_layout import MatrixLayout, TaxonRow
from phylohac.formats.tables.numeric_names import check_bare_triangle, check_numbers_as_names
from phylohac.formats.tables.remarks import (
    QUOTE_NAMES,
    Remarks,
    require_alike_header,
    require_no_remarks,
    require_one_separator,
    require_plain_separators,
    require_title,
    shown,
    title_or_header,
)
from phylohac.formats.tables.shapes import SHAPES, SQUARE, looks_diagonal
from phylohac.formats.tables.sheet import MIXTURES
from phylohac.model.tidying.columns import columns_of, is_numbering

SMALL_TRIANGLE = 5

_SERIAL_NUMBER = re.compile(r"(\[? *[0-9]+[:.)\]]?)?")


def matrix_layouts(dialect: Dialect, sample: Sequence[Row], top: int) -> Iterator[MatrixLayout]:
    """Every matrix that could start at row `top`, with a header or without."""
    for body in range(min(top + 1, len(sample) - 1), top - 1, -1):
        for first, named in _first_columns(sample[body : body + 3]):
            for header in (
                _headers(sample[top], sample[body], first, named) if body > top else [None]
            ):
                for shape in SHAPES:
                    n = len(header) if header else sample[body].width - first + (not shape.diagonal)
                    if n > 0 or not shape.upper:
                        n *= shape.upper
                        yield MatrixLayout(dialect, body, header, first, named, shape, n)


def _first_columns(rows: Sequence[Row]) -> Iterator[tuple[int, bool]]:
    """Values follow names, or an empty margin, or serial numbers and names.

    1: Homo     0    0.1  0.2
    2: Pan      0.1  0    0.3
    3: Gorilla  0.2  0.3  0
    """
    margin = min(row.indent for row in rows)
    yield margin + 1, True
    if not rows[0].is_text[margin : margin + 1].any():
        yield from dict.fromkeys([(0, False), (margin, False)])
    if rows[0].after_text == margin + 2 and _SERIAL_NUMBER.fullmatch(rows[0].cell(margin)):
        yield margin + 2, True


def _headers(row: Row, below: Row, first: int, named: bool) -> Iterator[list[str]]:
    """A header starts over the values or, as R writes it, over the names. No heading is empty.

    A row of numbers whose corner is 0, 1 or 100 is the first of a matrix without names.

    "Homo" "Pan"
    "Homo" 0 0.1
    "Pan" 0.1 0
    """
    corner = np.array([row.value(row.indent)])
    for start in range(first, first - 1 - named, -1):
        names = row.texts(start)
        is_aligned = named or row.indent == first or (first == 1 and row.after_text > 1)
        is_values = not row.after_text and row.indent < start and looks_diagonal(corner)
        # The first taxon's name is no corner.
        name = below.cell(first - 1) if named and start == first else ""
        lacks_first = name and row.cell(first - 1) == name != row.cell(first)
        if names and "" not in names and is_aligned and not (is_values or lacks_first):
            yield names


def check_matrix(layout: MatrixLayout, sample: list[Row], is_whole: bool) -> bool:
    """Raise unless the layout fits the first rows. Say whether they repeat its header's names."""
    remarks = Remarks()
    taxa = list(layout.taxa(sample[layout.body :], remarks, {}))
    if not taxa:
        raise InputError("the table has a header but no rows.")
    names = [taxon.name for taxon in taxa]
    if is_whole or remarks or (layout.header and len(names) > len(layout.header)):
        has_lower = any(np.isfinite(row.values[:i]).any() for i, row in enumerate(taxa))
        layout.completed([""] * layout.first_row + names, has_lower)
    is_scant = len(names) < (3 if layout.dialect.separators in MIXTURES else 2)
    is_confirmed = _repeats_header(layout, names) and (not is_scant or len(sample) == 2)
    rows = [row for row in sample if row.line in {taxon.line for taxon in taxa}]
    for row in sample[layout.body :]:
        if row not in rows and not row.is_marked and row.cell(row.indent) in (layout.header or ()):
            raise InputError(f"the row of {shown(row)} does not fit the table.", line=row.line)
    if not is_confirmed:
        require_plain_separators(sample[layout.body - bool(layout.header) : layout.body] + rows)
        check_numbers_as_names(layout, sample, rows)
        check_bare_triangle(layout, sample, rows, taxa)
        _check_lone_header(layout, sample, rows)
        _check_titles(layout, sample[: layout.body - bool(layout.header)], rows, names)
        _check_size(layout, sample, rows)
    has_words = any(row.is_text[: layout.first].any() for row in rows)
    is_plain_square = layout.shape is SQUARE and (is_confirmed or has_words)
    if not (is_plain_square or _is_cut_from_print(layout, names)):
        _check_diagonal(layout, taxa)
    return is_confirmed


def _repeats_header(layout: MatrixLayout, names: list[str]) -> bool:
    """Whether the header has the rows' names: a square's in any order, a triangle's in theirs.

    ,Pan,Homo
    Homo,0.1,0
    Pan,0,0.1
    """
    if not (layout.header and layout.named):
        return False
    places, in_order = columns_of(names, layout.header).tolist(), list(range(len(names)))
    if layout.shape is SQUARE:
        return bool(min(places) >= 0)
    lacks_last = len(names) > 2 and places == [*in_order[:-1], -1]
    return places == in_order or lacks_last or _is_cut_from_print(layout, names)


def _is_cut_from_print(layout: MatrixLayout, names: list[str]) -> bool:
    """R and papers print a triangle without its empty row and its empty column.

             Homo  Pan
    Pan      0.1
    Gorilla  0.2   0.3
    """
    header, shape = layout.header, layout.shape
    if not (header and layout.named and shape.diagonal and len(names) > 1) or shape is SQUARE:
        return False
    if shape.lower:
        return names[:-1] == header[1 : len(names)]
    return names[1:] == header[: len(names) - 1]


def _check_diagonal(layout: MatrixLayout, taxa: list[TaxonRow]) -> None:
    """A diagonal is mostly 0, empty, 1 or 100. A triangle whose edge is all 0 has its diagonal.

    Homo     0
    Pan      0.1  0
    Gorilla  0.2  0.3  0
    """
    edge = np.array(
        [
            row.values[at] if (at := layout.shape.edge(i)) < len(row.values) else np.nan
            for i, row in enumerate(taxa, layout.first_row)
            if layout.shape.length(i, layout.n) > 0
        ]
    )
    if layout.shape.diagonal:
        fits = looks_diagonal(edge)
    else:
        is_blank = len(edge) > 1 and not (np.abs(edge) > 0).any()
        fits = not (is_blank and any((row.values > 0).any() for row in taxa))
    if not fits:
        raise InputError(
            f"the rows have the form of {layout.describe()}, but not its diagonal:\n"
            "a taxon's distance to itself must be 0, and not that to every next one.\n"
            "Look for a lost row or name, or give --metric for a feature table.",
            line=taxa[0].line,
        )


def _check_lone_header(layout: MatrixLayout, sample: list[Row], rows: list[Row]) -> None:
    """A header that the rows do not repeat is separated as they are, and may abbreviate them.

    Homo,Pan
    0,0.1
    0.1,0
    """
    if not layout.header:
        return
    require_alike_header(head := sample[layout.body - 1], rows)
    if not layout.named or layout.shape.diagonal:
        return
    if rows[0].after_text and (len(rows) > SMALL_TRIANGLE or is_numbering(layout.header)):
        return
    # Little else bears out a small triangle without its diagonal.
    names = [row.cell(layout.first - 1) for row in rows]
    if 2 * np.count_nonzero(columns_of(names, layout.header) == range(len(names))) <= len(names):
        raise InputError(
            f"the header and the rows must name the same taxa.\n{QUOTE_NAMES}", line=head.line
        )


def _check_titles(
    layout: MatrixLayout, titles: list[Row], rows: list[Row], names: list[str]
) -> None:
    """Above a matrix without names, a line of as many words as there are taxa is no title.

    Homo Pan
    0,0.1
    0.1,0
    """
    n = layout.n or layout.first_row + len(rows)
    known = {*(names if layout.named else ()), *(layout.header or ())}
    for title in titles:
        require_title(title, rows, known)
    for title in [] if known else titles[-1:]:
        if len(title.as_written.split()) == n > 1 and not title.is_marked:
            raise title_or_header(title)


def _check_size(layout: MatrixLayout, sample: list[Row], rows: list[Row]) -> None:
    """Two rows have no footnote, and a title only if they are a square or have words for a header.

    Distances
    Homo 0 0.1
    Pan 0.1 0
    """
    head = sample[layout.body - bool(layout.header) : layout.body]
    n = layout.n or layout.first_row + len(rows)
    if len(rows) <= (2 if layout.shape.diagonal else SMALL_TRIANGLE):
        require_one_separator(head + rows)
    if len(rows) <= 2:
        has_names = n > 2 and head and head[0].after_text
        may_have_title = has_names or (layout.shape is SQUARE and (head or layout.named) and n > 1)
        others = sample[layout.body if may_have_title else 0 :]
        require_no_remarks([row for row in others if row.after_text and row not in head + rows])
    if n == 1 and (layout.header or not layout.named or not layout.shape.diagonal):
        raise InputError(
            f"expected a table of distances, but {shown(rows[0])} is all that fits one.",
            line=rows[0].line,
        )
