"""Distances in delimited text: a square, a triangle or a list, with names or without.

Every dialect and layout is tried on the first rows, and the one that explains them best is read.
Where several do equally well each is read, and those that make a valid matrix must agree.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TextIO, TypeAlias

import numpy as np

from phylohac.errors import InputError, muted
from phylohac.formats.numbers import write_square
from phylohac.formats.source import Source
from phylohac.formats.tables.cells import Dialect, Row
from phylohac.formats.tables.delimited import format_cell
from phylohac.formats.tables.layout import Fit, Remarks
from phylohac.formats.tables.list_layout import ListLayout, list_layouts
from phylohac.formats.tables.matrix_layout import MatrixLayout, matrix_layouts
from phylohac.formats.tables.sheet import MIXTURES, Sheet, open_sheet
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tidying.raw import RawDistances
from phylohac.model.tidying.similarity import diagonal_top
from phylohac.options import MatrixOptions

Layout: TypeAlias = MatrixLayout | ListLayout
Finder: TypeAlias = Callable[[Dialect, Sequence[Row], int], Iterable[Layout]]


def read(
    source: Source, finders: Sequence[Finder] = (matrix_layouts, list_layouts)
) -> RawDistances:
    with open_sheet(source) as sheet:
        fits = _best_layouts(sheet, finders)
        if not fits:
            raise InputError(
                "expected a table of distances, an alignment or a tree,\n"
                f"but the file begins with {source.head.lstrip()[:40]!r}."
            )
        remarks = Remarks()
        layout = _agreed(sheet, [layout for layout, _ in fits])
        raw = layout.read(sheet, remarks)
    if doubt := next(fit.doubt for other, fit in fits if other is layout):
        raise InputError(doubt.message, line=doubt.line)
    remarks.tell()
    return raw


read_matrix = partial(read, finders=[matrix_layouts])
read_list = partial(read, finders=[list_layouts])


def _best_layouts(sheet: Sheet, finders: Sequence[Finder]) -> list[tuple[Layout, Fit]]:
    """Those that fit best, all in one dialect. None explains a file that holds no number."""
    best: list[tuple[Layout, Fit]] = []
    best_fit = None
    for dialect in sheet.dialects():
        if dialect.separators in MIXTURES and best and _fits_but_for_a_title(*best[0]):
            break  # A mixture of separators can make a header of any title.
        sample = list(sheet.sample(dialect).rows())
        if all(row.is_text[row.indent :].all() for row in sample):
            continue
        for layout, fit in _fits(dialect, sample, sheet.is_all_sampled, finders):
            if best_fit is None or fit.cost < best_fit.cost:
                best, best_fit = [(layout, fit)], fit
            elif fit.cost == best_fit.cost and dialect == best[0][0].dialect:
                best.append((layout, fit))
        if best_fit and best_fit.is_clean and 4 * best_fit.skipped < len(sample):
            break
    return best


def _fits_but_for_a_title(layout: Layout, fit: Fit) -> bool:
    return fit.is_clean and fit.skipped == layout.body - bool(layout.header) <= 1


def _fits(
    dialect: Dialect, sample: list[Row], is_all: bool, finders: Sequence[Finder]
) -> Iterator[tuple[Layout, Fit]]:
    lowest = np.inf
    for top, row in enumerate(sample):
        for finder in finders:
            for layout in finder(dialect, sample, top):
                yield layout, (fit := layout.fit(sample, is_all))
                lowest = min(lowest, fit.cost[0])
        if not row.is_prose or lowest < top + 1:
            return


def _agreed(sheet: Sheet, layouts: list[Layout]) -> Layout:
    """The layout to read. If none gives a valid matrix, the first says what is wrong."""
    valid: list[tuple[Layout, DistanceMatrix]] = []
    for layout in layouts if len(layouts) > 1 else []:
        with suppress(InputError), muted():
            raw = layout.read(sheet, Remarks())
            options = MatrixOptions(values="similarity" if diagonal_top(raw) else "distance")
            valid.append((layout, DistanceMatrix.from_raw(raw, options)))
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


def _write(matrix: DistanceMatrix, file: TextIO, separator: str) -> None:
    """A square with a header row and a name column, and an empty corner as R and pandas expect."""
    labels = [format_cell(name, separator) for name in matrix.names]
    file.write(separator.join(["", *labels]) + "\n")
    write_square(matrix, file, labels, separator)


write_tsv = partial(_write, separator="\t")
write_csv = partial(_write, separator=",")
