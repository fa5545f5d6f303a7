"""Distances in delimited text: a square, a triangle or a list, with names or without.

A reading fits if it accounts for each of the first rows and keeps the rules of its kind. The first
separator under which any fits is taken, with the fewest lines of title. Where several fit, those
that give a valid matrix must agree.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TextIO, TypeAlias

import numpy as np

from phylohac.errors import InputError, UsageError, muted, note
from phylohac.formats.numbers import write_square
from phylohac.formats.source import Source
from phylohac.formats.tables.cells import Dialect, Row
from phylohac.formats.tables.delimited import format_cell
from phylohac.formats.tables.list_rules import check_list, list_layouts
from phylohac.formats.tables.matrix_layout import MatrixLayout
from phylohac.formats.tables.matrix_rules import check_matrix, matrix_layouts
from phylohac.formats.tables.pair_list import ListLayout
from phylohac.formats.tables.remarks import Remarks, is_remark, tell_of_titles
from phylohac.formats.tables.sheet import Sheet, open_sheet
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import as_names
from phylohac.model.tidying.raw import RawDistances
from phylohac.model.tidying.similarity import diagonal_top
from phylohac.options import MatrixOptions

TableLayout: TypeAlias = MatrixLayout | ListLayout
Finder: TypeAlias = Callable[[Dialect, Sequence[Row], int], Iterable[TableLayout]]


def read(
    source: Source, options: MatrixOptions, *, matrices: bool = True, lists: bool = True
) -> RawDistances:
    if len(wanted := as_names(options.get("columns"))) > 1:
        raise UsageError(
            "a list of pairs has one column of values, but --columns names more.\n"
            "Name one, or give --metric for a feature table."
        )
    finders: list[Finder] = [matrix_layouts] if matrices else []
    if lists:
        finders.append(partial(list_layouts, wanted=wanted[0] if wanted else None))
    with open_sheet(source) as sheet:
        fitting, remarks = _fitting(sheet, finders, source.head), Remarks()
        as_list = next((each for each in fitting if isinstance(each, ListLayout)), None)
        layout: TableLayout
        if as_list and "within" in options:
            layout, raw = as_list, as_list.read(sheet, remarks, sparse=True)
        else:
            layout = _agreed(sheet, fitting, options)
            raw = layout.read(sheet, remarks)
    above = list(sheet.sample(layout.dialect).rows())[: layout.body]
    titles = above[: layout.body - bool(layout.header)]
    if isinstance(layout, MatrixLayout) and np.isnan(raw.diagonal).all():
        corner = [row.cell(0) for row in above[len(titles) :] if layout.named]
        raw.unclear = _said_of_similarity([*(row.as_written for row in titles), *corner])
    if titles and isinstance(layout, MatrixLayout) and not layout.header:
        _heed_title(titles[-1], raw)
    tell_of_titles(titles)
    remarks.tell()
    return raw


read_matrix = partial(read, lists=False)
read_list = partial(read, matrices=False)


def _fitting(sheet: Sheet, finders: Sequence[Finder], head: str) -> list[TableLayout]:
    """The readings that fit. One whose rows repeat its header's names has no rival."""
    misfits: list[tuple[TableLayout, list[Row], InputError]] = []
    for dialect, sample, top in _starts(sheet):
        fitting: list[TableLayout] = []
        for layout in (layout for finder in finders for layout in finder(dialect, sample, top)):
            try:
                if isinstance(layout, ListLayout):
                    check_list(layout, sample)
                elif check_matrix(layout, sample, sheet.is_all_sampled):
                    return [layout]
            except InputError as error:
                misfits.append((layout, sample, error.with_traceback(None)))
            else:
                fitting.append(layout)
        if fitting:
            return fitting
    raise _closest(misfits, head)


def _starts(sheet: Sheet) -> Iterator[tuple[Dialect, list[Row], int]]:
    """Each way to cut the first rows, with each row that has only titles or a count above it."""
    for dialect in sheet.dialects():
        sample = list(sheet.sample(dialect).rows())
        if all(row.is_text[row.indent :].all() for row in sample):
            continue
        for top, row in enumerate(sample):
            yield dialect, sample, top
            if not (is_remark(row) or _count_in(row) or not re.search(r"\w", row.as_written)):
                break


def _closest(misfits: list[tuple[TableLayout, list[Row], InputError]], head: str) -> InputError:
    """Nothing is read now. The reading under which most rows have their form says what is wrong."""
    counts = [layout.rows_in_form(sample) for layout, sample, _ in misfits]
    if any(counts):
        return misfits[counts.index(max(counts))][2]
    if re.fullmatch(r"name_a\Wname_b\Wdistance\s*", head):
        return InputError("this list of pairs has a header but no pair.")
    if re.fullmatch(r"\s*([-+0-9.eE]+\s*\n){3}[-+0-9.eE\n]*", head[:1000]):
        return InputError(
            "one value a line shows neither the taxa nor the order of their pairs.\n"
            "Write a square, a triangle or a list of pairs."
        )
    return InputError(
        "expected a table of distances, an alignment or a tree,\n"
        f"but the file begins with {head.lstrip()[:40]!r}."
    )


def _count_in(row: Row) -> str:
    """A lone whole number is PHYLIP's count of the taxa, as a spreadsheet saves it."""
    cell = row.cell(row.indent)
    return cell if row.width - row.indent == 1 and cell.isdecimal() else ""


def _heed_title(title: Row, raw: RawDistances) -> None:
    """The line above a matrix that has no header may count its taxa, or seem to name them."""
    if (count := _count_in(title)) and count.lstrip("0") != str(raw.n):
        raise InputError(
            f"this line declares {count[:40]} taxa, but the table has {raw.n:,}.\n"
            "Check that the file is whole, or start a title with #.",
            line=title.line,
        )
    words = re.findall(r"[^\s,;|]+", title.as_written)
    could_name = not title.is_marked and len(words) >= max(raw.n, 2)
    if could_name and not any(map(str.isalpha, "".join(raw.names or ()))):
        note("title", f"line {title.line} is read as a title, not as the names of the taxa.")


def _said_of_similarity(captions: list[str]) -> str:
    """Without a diagonal, only a title or the corner may show that the values are no distances."""
    text = " ".join(captions).lower()
    found = re.search(r"\b(similarit(y|ies)|identit(y|ies)|correlations?|ani)\b", text)
    return f"their caption speaks of {found[0]}" if found and "distance" not in text else ""


def _agreed(sheet: Sheet, layouts: list[TableLayout], options: MatrixOptions) -> TableLayout:
    """The layout to read. One that needs no repair comes first; if none is valid, the first."""
    if len(layouts) == 1:
        return layouts[0]
    valid = list(_valid(sheet, layouts, {})) or list(_valid(sheet, layouts, options))
    if not valid:
        return layouts[0]
    (layout, matrix), *others = valid
    for other, rival in others:
        if matrix.names != rival.names or not np.array_equal(matrix.packed, rival.packed):
            remedy = (
                "Add a header row and a column of names"
                if type(layout) is type(other)
                else "Say which with --input-format matrix or --input-format list"
            )
            raise InputError(
                f"this table could be {layout.describe()},\nor {other.describe()}.\n{remedy}."
            )
    return layout


def _valid(
    sheet: Sheet, layouts: list[TableLayout], options: MatrixOptions
) -> Iterator[tuple[TableLayout, DistanceMatrix]]:
    for layout in layouts:
        try:
            with muted():
                raw = layout.read(sheet, Remarks())
                raw.values = "similarity" if diagonal_top(raw) else "distance"
                matrix = DistanceMatrix.from_raw(raw, options)
        except InputError:
            continue
        yield layout, matrix


def _write(matrix: DistanceMatrix, file: TextIO, separator: str) -> None:
    """A square with a header row and a name column, and an empty corner as R and pandas expect."""
    labels = [format_cell(name, separator) for name in matrix.names]
    file.write(separator.join(["", *labels]) + "\n")
    write_square(matrix, file, labels, separator)


write_tsv = partial(_write, separator="\t")
write_csv = partial(_write, separator=",")
