"""The ways in which text can hold a list of pairs, and the rules that a reading of it must keep."""

from collections.abc import Iterator, Sequence

from phylohac.errors import InputError
from phylohac.formats.tables.cells import Dialect, Row
from phylohac.formats.tables.pair_columns import pair_columns
from phylohac.formats.tables.pair_list import ListLayout
from phylohac.formats.tables.remarks import (
    Remarks,
    require_alike_header,
    require_no_remarks,
    require_one_separator,
    require_plain_separators,
    require_title,
    title_or_header,
)
from phylohac.formats.tables.spellings import not_a_number

MOST_COLUMNS = 100


def list_layouts(
    dialect: Dialect, sample: Sequence[Row], top: int, wanted: str | None = None
) -> Iterator[ListLayout]:
    """The lists that could start at row `top`: under a header, unless that is a pair itself."""
    head = sample[top]
    if head.width > MOST_COLUMNS:
        return
    if (layout := _layout(dialect, sample, top, None, wanted)) and layout.holds_pair(head):
        yield layout
    if top + 1 < len(sample) and (head.after_text or head.indent):
        # R leaves out the heading of its row numbers.
        header = [""] * (sample[top + 1].width == head.width + 1 > 3) + head.texts()
        layout = _layout(dialect, sample, top + 1, header, wanted)
        if layout and not (len(header) == head.width and layout.holds_pair(head)):
            yield layout


def _layout(
    dialect: Dialect, sample: Sequence[Row], body: int, header: list[str] | None, wanted: str | None
) -> ListLayout | None:
    """A list has three columns or more, after any row numbers that R or pandas gave it.

    "","Var1","Var2","value"
    "1","Homo","Pan",0.1
    "2","Homo","Gorilla",0.2
    """
    row = sample[body]
    width = len(header) if header else max(row.width, min(row.size, row.indent + 3))
    numbered = header is not None and width > 3 and not header[0] and bool(header[1])
    if numbered and any(other.value(0) % 1 != 0 for other in sample[body : body + 2]):
        return None
    columns = list(range(max(row.indent, numbered), width))
    if len(columns) < 3 or row.width > width or (dialect.merged and row.width < width):
        return None
    chosen = pair_columns(header, columns, sample[body:], wanted)
    return ListLayout(dialect, body, header, columns, chosen)


def check_list(layout: ListLayout, sample: list[Row]) -> None:
    """Raise unless the layout fits the first rows."""
    rows = [row for row in sample[layout.body :] if layout.holds_pair(row)]
    pairs = [(row.cell(layout.chosen.names[0]), row.cell(layout.chosen.names[1])) for row in rows]
    taxa, remarks = {name for pair in pairs for name in pair}, Remarks()
    for row in sample[layout.body :]:
        if row in rows:
            remarks.require_none()
        else:
            layout.pass_over(row, taxa, remarks)
    if not rows:
        raise InputError("the table has a header but no rows.")
    head = sample[layout.body - bool(layout.header) : layout.body]
    titles = sample[: layout.body - len(head)]
    require_plain_separators(head + rows if layout.dialect.merged else rows)
    _check_numbers_as_names(layout, rows, pairs)
    _check_cut_names(layout, rows)
    for title in titles:
        require_title(title, rows, taxa)
    if titles and not (head or rows[0].after_text) and len(titles[-1].as_written.split()) == 3:
        raise title_or_header(titles[-1])
    if head and not (layout.chosen.meaning and rows[0].after_text):
        require_alike_header(head[0], rows)
        _check_header(layout, head[0], pairs)
    if len(rows) < 3:
        require_one_separator(head + rows)
        others = sample[layout.body if layout.chosen.meaning else 0 :]
        require_no_remarks([row for row in others if row not in head + rows])
    layout.require_one_value()


def _check_numbers_as_names(
    layout: ListLayout, rows: list[Row], pairs: list[tuple[str, str]]
) -> None:
    """Numbers are names only where a name recurs, as it does not in a feature table.

    1 2 0.1
    1 3 0.2
    2 3 0.3
    """
    is_header = len(rows) > 2 and rows[0].after_text and not any(x.after_text for x in rows[1:])
    has_words = any(row.is_text[layout.chosen.names[1]] for row in rows)
    if (has_words and not is_header) or layout.chosen.meaning:
        return
    ones, others = ({pair[side] for pair in pairs} for side in (0, 1))
    recurs = len(ones) < len(pairs) or not ones.isdisjoint(others)
    if is_header or not recurs or len(layout.chosen.candidates) > 1:
        raise InputError(
            "this is not square, as a matrix is, nor has it two columns of names, as a list has.\n"
            "A distance matrix has as many rows as columns. For a feature table, give --metric.",
            line=rows[0].line,
        )


def _check_cut_names(layout: ListLayout, rows: list[Row]) -> None:
    """Without a header, text between the names and the value is part of a name that was cut.

    Homo sapiens Pan paniscus 0.1
    Homo sapiens Pongo abelii 0.2
    Pan paniscus Pongo abelii 0.3
    """
    between = slice(layout.chosen.names[1] + 1, layout.chosen.candidates[-1])
    is_unclear = not layout.header and (layout.dialect.merged or len(rows) == 1)
    if is_unclear and not layout.chosen.meaning and rows[0].is_text[between].any():
        raise InputError(
            "this pair has more than two names.\nPut a name that holds blanks in quotes, "
            "and one that holds the separator.",
            line=rows[0].line,
        )


def _check_header(layout: ListLayout, head: Row, pairs: list[tuple[str, str]]) -> None:
    """A header that names two taxa is their pair with a mistyped value, unless that follows.

    Homo,Pan,O.1
    Homo,Gorilla,0.2
    Pan,Gorilla,0.3
    """
    header = layout.header or []
    one, other = (header[column] for column in layout.chosen.names)
    taxa = {name for pair in pairs for name in pair}
    if one != other and {one, other} <= taxa and {(one, other), (other, one)}.isdisjoint(pairs):
        cell = header[layout.chosen.candidates[0]]
        raise InputError(not_a_number(cell, f"{one} to {other}"), line=head.line)
