"""A short report as sections of paragraphs and tables, and its two renderings: text and HTML."""

from collections.abc import Iterator, Sequence
from html import escape
from textwrap import wrap
from typing import NamedTuple

from phylohac.draw.layout import printable

WIDTH = 96


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str
    """'<' or '>' for each column."""

    def without_empty_columns(self) -> "Table":
        kept = [at for at in range(len(self.align)) if any(row[at] for row in self.rows)]
        header, *rows = ([row[at] for at in kept] for row in [self.header, *self.rows])
        return Table(header, rows, "".join(self.align[at] for at in kept))


class Section(NamedTuple):
    title: str
    parts: Sequence[str | Table]


def as_text(sections: Sequence[Section]) -> str:
    return "\n".join("".join(f"{line}\n" for line in _lines(section)) for section in sections)


def _lines(section: Section) -> Iterator[str]:
    yield printable(section.title)
    for part in section.parts:
        if isinstance(part, Table):
            lines = _table_lines(part.without_empty_columns())
        else:
            lines = wrap(printable(part), WIDTH, break_long_words=False, break_on_hyphens=False)
        yield from (f"  {line}".rstrip() for line in lines)


def _table_lines(table: Table) -> list[str]:
    given = [table.header, *table.rows] if any(table.header) else table.rows
    rows = [list(map(printable, row)) for row in given]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    formats = [f"{align}{width}" for align, width in zip(table.align, widths, strict=True)]
    return ["  ".join(map(format, row, formats)) for row in rows]


def as_html(sections: Sequence[Section]) -> str:
    """A fragment in which everything given is escaped."""
    return "\n".join(
        f"<h4>{escape(section.title)}</h4>\n" + "\n".join(map(_html_part, section.parts))
        for section in sections
    )


def _html_part(part: str | Table) -> str:
    if not isinstance(part, Table):
        return f"<p>{escape(part)}</p>"
    header, rows, align = part.without_empty_columns()
    head = f"<thead>{_html_row('th', header, align)}</thead>" if any(header) else ""
    body = "".join(_html_row("td", row, align) for row in rows)
    return f"<table>{head}<tbody>{body}</tbody></table>"


def _html_row(tag: str, cells: Sequence[str], align: str) -> str:
    sides = ("left" if side == "<" else "right" for side in align)
    written = (
        f'<{tag} style="text-align: {side}">{escape(cell)}</{tag}>'
        for cell, side in zip(cells, sides, strict=True)
    )
    return f"<tr>{''.join(written)}</tr>"
