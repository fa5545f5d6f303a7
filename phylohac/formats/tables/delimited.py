"""Write TSV and CSV, in which a user's text stays text."""

import re
from collections.abc import Iterable
from numbers import Integral, Real
from typing import TextIO

from phylohac.formats.numbers import format_number

# A spreadsheet would run these. Apostrophes count, so that taking one off is always right.
_FORMULA = re.compile(r"'*[=+\-@]")
_NEEDS_QUOTES = re.compile(r'["\t\n\r]|^[\s#]|\s$')


def write_rows(file: TextIO, rows: Iterable[Iterable[object]], separator: str = "\t") -> None:
    """Write one line a row. Numbers get their shortest exact digits; None and NaN stay empty."""
    for row in rows:
        file.write(separator.join([format_cell(cell, separator) for cell in row]) + "\n")


def format_cell(cell: object, separator: str) -> str:
    """One cell, guarded against being run as a formula and quoted where it must be."""
    if not isinstance(cell, str):
        if cell is None or cell != cell:
            return ""
        if isinstance(cell, Real):
            return str(cell) if isinstance(cell, Integral) else format_number(float(cell))
    text = str(cell)
    if _FORMULA.match(text):
        text = f"'{text}"
    # Where a semicolon is the local separator, a spreadsheet would start a new cell at one.
    if separator in text or ";" in text or _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text


def unguarded(text: str) -> str:
    """A cell without the apostrophe that `format_cell` may have given it."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
