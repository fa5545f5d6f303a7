"""Distances whose layout is declared, as in NEXUS and MEGA, and not worked out from the rows."""

from collections.abc import Iterable, Sequence

import numpy as np

from phylohac.errors import InputError
from phylohac.runtime.arrays import Floats


def columns_of(row: int, n: int, triangle: str, diagonal: bool) -> range:
    """The columns that a row has under 'lower', 'upper' or 'both'."""
    if triangle == "lower":
        return range(row + diagonal)
    return range(row + 1 - diagonal, n) if triangle == "upper" else range(n - 1 + diagonal)


def numbers_of(words: Sequence[str], missing: Iterable[str], line: int) -> Floats:
    """The words as distances, with NaN for those that mark a missing one."""
    try:
        return np.array(words, dtype=np.float64)
    except ValueError:
        marks = {"?", "na", "n/c", "-", *(mark.lower() for mark in missing)}
        return np.array([np.nan if x.lower() in marks else _number(x, line) for x in words])


def _number(word: str, line: int) -> float:
    try:
        return float(word.replace(",", "."))
    except ValueError:
        raise InputError(
            f"a distance must be a number, not {word[:40]!r}.\n"
            "Check that the declared number of taxa and layout fit the rows.",
            line=line,
        ) from None
