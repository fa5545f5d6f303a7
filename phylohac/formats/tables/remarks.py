"""What may stand around a table: titles above it, footnotes below it, and comments anywhere.

Table 1. Distances between apes
Homo,Pan,0.1
Source: our own sequences
"""

import re
from collections.abc import Collection, Sequence

from phylohac.errors import InputError, counted, note
from phylohac.formats.tables.cells import Row

MOST_REMARKS = 1_000
MOST_WORDS_IN_A_NAME = 3
MOST_TITLE_WORDS = 10
QUOTE_NAMES = "Put each name that holds the separator in quotes, and start a remark with #."

_QUOTED = re.compile(r'"[^"]*"')
_SEPARATING_COMMA = re.compile(r"(?<![0-9]),|,(?![0-9])|,[0-9]+[,.]|\.[0-9]+,")


def shown(row: Row) -> str:
    """The start of a line, for a message."""
    return repr(row.as_written.strip()[:40])


def is_remark(row: Row) -> bool:
    """Whether it is a comment, or is mostly words."""
    return row.is_marked or (row.is_prose and row.after_text > 0)


def separators_in(rows: Sequence[Row]) -> set[str]:
    """The marks that could separate cells and that stand in these rows, outside quotes."""
    return set("\t ,;|").intersection(_unquoted(rows))


def _unquoted(rows: Sequence[Row]) -> str:
    return "\n".join(_QUOTED.sub("name", row.as_written[:1000].strip()) for row in rows)


def require_plain_separators(rows: Sequence[Row]) -> None:
    """Blanks cut cells only if the table has some; so do commas, if one cannot be decimal."""
    marks, separators = separators_in(rows), rows[0].block.dialect.separators
    if " " in separators and marks and " " not in marks:
        raise InputError("blanks do not separate the cells of this table.", line=rows[0].line)
    is_cut = "," in marks and "," in separators
    if is_cut and len(marks) > 1 and not _SEPARATING_COMMA.search(_unquoted(rows)):
        raise InputError(
            "the commas of this table could be decimal marks or separators.\n"
            f"Write decimal points. {QUOTE_NAMES}",
            line=rows[0].line,
        )


def require_alike_header(head: Row, rows: Sequence[Row]) -> None:
    """Where nothing else tells a header from a title, it must be separated as the rows are."""
    separators = set(head.block.dialect.separators)
    above, below = separators_in([head]) & separators, separators_in(rows[:4]) & separators
    if below and (above - below or "\t" in below - above) and head.width <= MOST_TITLE_WORDS:
        raise title_or_header(head)


def title_or_header(row: Row) -> InputError:
    return InputError(
        f"{shown(row)} could be a title or a header.\n"
        "Separate a header's cells as the values are separated, or start a title with #.",
        line=row.line,
    )


def require_one_separator(table: Sequence[Row]) -> None:
    """A small table has no quote that was cut open and, if blanks cut it, no other mark."""
    dialect = table[0].block.dialect
    marks = separators_in(table) - set("," * dialect.decimal_comma)
    splits_quotes = any(cell.startswith('"') for row in table for cell in row.texts())
    if splits_quotes or (dialect.merged and marks - set(" \t")):
        raise InputError(
            f"the rows of this table do not share a separator.\n{QUOTE_NAMES}", line=table[0].line
        )


def require_no_remarks(others: Sequence[Row]) -> None:
    """Two rows can fit by chance, and are too few to show that other lines are only remarks."""
    for row in others:
        if not row.is_marked:
            raise InputError(
                f"{shown(row)} could be a remark or a row that does not fit.\n{QUOTE_NAMES}",
                line=row.line,
            )


def require_title(row: Row, table: Sequence[Row], names: Collection[str]) -> None:
    """A title neither fills the table's width, nor starts with a taxon's name, nor names two."""
    cells, margin = row.texts(row.indent), min(other.indent for other in table)
    width = max(other.width for other in table) - margin
    if " " in separators_in(table).intersection(row.block.dialect.separators):
        # Blanks cut any sentence into cells.
        fills = len(cells) == width and row.after_text < row.width
    else:
        fills = len(cells) >= max(width, 2)
    is_row = fills or (cells[0] in names and row.after_text > 0)
    if (is_row and not row.is_marked) or len({cell for cell in cells if cell in names}) > 1:
        raise InputError(
            f"{shown(row)} has {counted(len(cells), 'cell')}: it could be a title, or a header or "
            f"a row that does not fit the table.\n{QUOTE_NAMES}",
            line=row.line,
        )


def tell_of_titles(rows: Sequence[Row]) -> None:
    if titles := [row for row in rows if row.after_text and not row.is_marked]:
        lines = counted(len(titles), "line")
        note("titles", f"left out {lines} above the table: {shown(titles[0])}.", routine=True)


class Remarks:
    """Lines among or below the rows of a table that are not part of it."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._footnotes: list[tuple[int, str]] = []
        self._doubtful: list[tuple[int, str]] = []

    def __bool__(self) -> bool:
        return bool(self._footnotes)

    def add(self, row: Row) -> None:
        if row.is_marked:
            return
        self._footnotes.append(footnote := (row.line, shown(row)))
        has_value = " " not in row.block.dialect.separators and row.after_text < row.width > 2
        if has_value or len(row.as_written.split()) <= MOST_WORDS_IN_A_NAME:
            self._doubtful.append(footnote)
        if len(self._footnotes) > MOST_REMARKS:
            self.require_none()

    def require_none(self, before: float = float("inf")) -> None:
        """Call when the table goes on, since what came earlier was then no footnote."""
        if self._footnotes and self._footnotes[0][0] < before:
            line, text = self._footnotes[0]
            raise InputError(
                f"the table is interrupted by {text}.\n"
                "Complete that row, remove it, or start it with # to make it a comment.",
                line=line,
            )

    def tell(self) -> None:
        """A line as short as a name, or that ends in a value, may be a sample: that is a doubt."""
        if self._footnotes:
            line, text = (self._doubtful or self._footnotes)[0]
            note(
                "footnotes",
                f"left out {counted(len(self._footnotes), 'line')} of text below the table, "
                f"such as line {line}: {text}."
                + " If that is a sample, complete its row."
                * bool(self._doubtful),
                routine=not self._doubtful,
            )
