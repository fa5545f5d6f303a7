"""Cells that are not plain numbers: marks for a missing value, and numbers as people type them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from phylohac.errors import InputError
from phylohac.runtime.arrays import Floats

MISSING = {
    **dict.fromkeys(["", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "?"], True),
    **dict.fromkeys(["none", "nd", "n/c", "*", ".", "-"], False),
}
"""Each mark for a missing value, and whether it is one among text too: ND may be North Dakota."""

_PLAIN = re.compile(r"[+-]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?|inf|infinity)")
_GROUPED = re.compile(r"([+-]?[1-9][0-9]{0,2}([ ',.])[0-9]{3}(?:\2[0-9]{3})*)([.,][0-9]+)?")
_EITHER_WAY = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_COMMA_FRACTION = re.compile(r"[+-]?[0-9]*,[0-9]+(e[+-]?[0-9]+)?%?", re.IGNORECASE)


def is_missing_text(cell: str) -> bool:
    """Whether a cell in a column of text marks a missing value."""
    return MISSING.get(cell.strip().lower(), False)


def number_of(cell: str, decimal_comma: bool) -> float | None:
    """The cell's value, NaN if it marks a missing one, or None if it is text."""
    text = unicodedata.normalize("NFKC", cell).strip().lower().replace("\N{MINUS SIGN}", "-")
    if text in MISSING or all(unicodedata.category(mark) == "Pd" for mark in text):
        return math.nan
    if text[0].isalpha():
        return math.inf if text in ("inf", "infinity") else None
    text, scale = (text[:-1].rstrip(), 100) if text.endswith("%") else (text, 1)
    if is_ambiguous(text):
        if ("," in text) != decimal_comma:
            return None
    elif (grouped := _GROUPED.fullmatch(text)) and not (grouped[3] or "").startswith(grouped[2]):
        text = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    text = text.replace(",", ".")
    return float(text) / scale if _PLAIN.fullmatch(text) else None


def numbers_of(words: Sequence[str], missing: str, line: int) -> Floats:
    """The values of a NEXUS or MEGA row, whose file may declare a mark for a missing one."""
    if missing not in words:
        with suppress(ValueError):
            return np.array(words, dtype=np.float64)
    if signed := next((word for word in words if "%" in word and word != missing), None):
        raise InputError(
            f"this format has no percent sign, but a distance is {signed[:40]!r}.\n"
            "Write all distances as plain numbers, on one scale.",
            line=line,
        )
    comma = any("," in word[:-1] for word in words)
    values = [
        math.nan if word.lower() == missing.lower() else number_of(word.rstrip(","), comma)
        for word in words
    ]
    if None in values:
        raise InputError(
            f"a distance must be a number, not {words[values.index(None)][:40]!r}.\n"
            "Check that the declared number of taxa and layout fit the rows.",
            line=line,
        )
    return np.array(values, dtype=np.float64)


def is_ambiguous(cell: str) -> bool:
    """Whether its mark could be decimal or set off thousands, as in 1,234."""
    return bool(_EITHER_WAY.fullmatch(cell))


def has_decimal_comma(cell: str) -> bool:
    return bool(_COMMA_FRACTION.fullmatch(cell))


def not_a_number(cell: str, what: str) -> str:
    """The message for a cell that is text."""
    if is_ambiguous(cell):
        return (
            f"{what} is {cell}, which could be a fraction or a number of thousands.\n"
            "Write numbers with a decimal point and no thousands separator."
        )
    return (
        f"a distance must be a number, but {what} is {cell[:40]!r}.\n"
        "Correct it; write NA for a missing one, and put a name that holds the separator in quotes."
    )
