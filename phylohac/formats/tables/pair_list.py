"""Lists of pairs: `a b 2`, with each pair once or twice, as Mash, dRep and ANI tools write them."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import numpy as np

from phylohac.errors import InputError, counted
from phylohac.formats.numbers import format_numbers
from phylohac.formats.tables.cells import Block, Row
from phylohac.formats.tables.delimited import format_cell
from phylohac.formats.tables.layout import Remarks
from phylohac.formats.tables.sheet import Sheet
from phylohac.formats.tables.spellings import not_a_number
from phylohac.model.condensed import require_room, row_after
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tidying.raw import RawDistances
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage

if TYPE_CHECKING:
    from phylohac.formats.tables.list_layout import ListLayout


class _Pairs(NamedTuple):
    """The pairs of one block, with two codes each that stand for `names`."""

    codes: Ints
    names: list[str]
    values: Floats
    last_line: int
    other_rows: Iterator[Row]


def read_pairs(layout: "ListLayout", sheet: Sheet, remarks: Remarks) -> RawDistances:
    """The taxa come in the order in which they are first named."""
    taxa: dict[str, int] = {}
    parts: list[tuple[Any, Floats]] = []
    count = 0
    for pairs in stream_tasks(_pairs_of, sheet.blocks(layout.dialect), shared=(layout,)):
        numbers = [taxa.setdefault(name, len(taxa)) for name in pairs.names]
        require_room(len(taxa))
        parts.append((np.array(numbers, dtype=np.int32)[pairs.codes], pairs.values))
        count += len(pairs.values)
        require_memory(8 * count, f"a list of more than {count:,} pairs")
        for row in pairs.other_rows:
            _pass_over(row, layout, taxa, remarks)
        remarks.require_none(before=pairs.last_line)
    raw = RawDistances(len(taxa), list(taxa), layout.meaning)
    raw.is_list = True
    while parts:
        ends, values = parts.pop()
        raw.set_pairs(ends[0::2], ends[1::2], values)
    _require_real_header(layout, taxa, raw)
    for row in islice(sheet.sample(layout.dialect).rows(), 0 if layout.header else layout.body):
        if _is_broken_pair(row, taxa):
            raise _wrong_cells(row, layout)
    return raw


def _is_broken_pair(row: Row, taxa: dict[str, int]) -> bool:
    """Whether what passed for a title names a taxon, and has a number too or just two cells."""
    cells = zip(row.texts(), row.is_text, strict=True)
    names_taxon = any(is_text and cell in taxa for cell, is_text in cells)
    return names_taxon and not row.is_marked and (row.width == 2 or not row.is_text.all())


def _require_real_header(layout: "ListLayout", taxa: dict[str, int], raw: RawDistances) -> None:
    """A first pair whose value is mistyped passes for a header, until that pair is missed."""
    if not layout.header or layout.meaning or layout.value is None:
        return
    one, other = (layout.header[column] for column in layout.names)
    if one != other and one in taxa and other in taxa:
        i, j = taxa[one], taxa[other]
        if np.isnan([raw.row(i)[j], raw.row(j)[i]]).all():
            raise InputError(not_a_number(layout.header[layout.value], f"{one} to {other}"))


def _pairs_of(layout: "ListLayout", block: Block) -> _Pairs:
    if layout.value is None:
        raise InputError(
            "this reads as a list of pairs, but more than one column could hold the distance.\n"
            "Keep three columns, or head one 'distance'. Put a name that holds blanks in quotes,\n"
            "take any other text out of a matrix, and give --metric for a feature table."
        )
    start = layout.body if block.first_line == 1 else 0
    firsts = block.firsts.astype(np.int64)
    fits = block.filled - firsts <= layout.width
    fits &= block.stops - firsts > max(layout.value, *layout.names)
    fits[:start] = False
    for column in *layout.names, *[layout.value] * layout.dialect.merged:
        bounds = block.bounds.take(firsts + column, axis=0, mode="clip")
        fits &= bounds[:, 0] < bounds[:, 1]
    rows = np.flatnonzero(fits)
    values, texts = block.numbers(firsts[rows] + layout.value)
    if len(texts):
        fits[rows[texts]] = False
        rows, values = np.delete(rows, texts), np.delete(values, texts)
    codes, names = block.labels((firsts[rows, None] + layout.names).ravel())
    others = map(block.row, (np.flatnonzero(~fits[start:]) + start).tolist())
    return _Pairs(codes, names, values, block.line_of(rows[-1]) if len(rows) else 0, others)


def _pass_over(row: Row, layout: "ListLayout", taxa: dict[str, int], remarks: Remarks) -> None:
    """Let a comment, a footnote or the header of a second file go by, and raise for all else."""
    if row.is_marked or (layout.header and row.texts() == layout.header[-row.width :]):
        return
    one, other = (row.cell(column) for column in layout.names)
    if row.is_prose and one not in taxa and other not in taxa:
        remarks.add(row)
    elif one and other and row.width <= layout.width and (cell := row.cell(layout.value or 0)):
        raise InputError(not_a_number(cell, f"{one} to {other}"), line=row.line)
    else:
        raise _wrong_cells(row, layout)


def _wrong_cells(row: Row, layout: "ListLayout") -> InputError:
    return InputError(
        f"each row of this list needs two names and a value, in {layout.width} columns,\n"
        f"but {row.as_written[:60]!r} has {counted(row.width - row.indent, 'cell')}.\n"
        "Complete it, or put a name that holds the separator in quotes.",
        line=row.line,
    )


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
