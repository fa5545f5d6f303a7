"""Pair the columns of a table with its rows, by their names."""

import re
from collections.abc import Sequence

import numpy as np

from phylohac.errors import InputError, listing, note
from phylohac.model.names import checked_names, loose_spelling, match_names
from phylohac.model.tidying.raw import RawDistances
from phylohac.runtime.arrays import Ints

_NUMBERING = re.compile(r"[VX(\[]?,?[0-9]+[.)\]]?")


def align_columns(raw: RawDistances, header: Sequence[str]) -> RawDistances:
    """The table with its columns in the order of its rows, whose spelling of a name wins."""
    names = checked_names(raw.names or ())
    rows = np.arange(raw.n)
    columns = columns_of(names, header)
    if raw.n > 1 and (columns[:-1] == rows[1:]).all() and columns[-1] < 0 and not raw.upper:
        # As R prints a triangle: the first taxon has no row, and the last no column.
        return raw.rearranged(np.append(-1, rows), np.append(rows, -1), (header[0], *names))
    if raw.n > 1 and (columns[1:] == rows[:-1]).all() and columns[0] < 0 and not raw.lower:
        return raw.rearranged(np.append(rows, -1), np.append(-1, rows), (*names, header[-1]))
    lost, spare = np.flatnonzero(columns < 0), np.delete(rows, columns[columns >= 0])
    if len(lost):
        odd_names = [names[at] for at in lost.tolist()]
        _accept_by_position(odd_names, [header[at] for at in spare.tolist()], lost, spare)
        columns[lost] = spare
    return raw if (columns == rows).all() else raw.rearranged(rows, columns, names)


def columns_of(names: Sequence[str], header: Sequence[str]) -> Ints:
    """For each row's name its column, or -1."""
    columns = match_names(names, header)
    lost = np.flatnonzero(columns < 0)
    spare = np.delete(np.arange(len(header)), columns[columns >= 0])
    odd_names = [names[at] for at in lost.tolist()]
    found = match_names(odd_names, [header[at] for at in spare.tolist()], _as_r_spells)
    columns[lost[found >= 0]] = spare[found[found >= 0]]
    return columns


def is_numbering(header: Sequence[str]) -> bool:
    return all(_NUMBERING.fullmatch(name) for name in header)


def _as_r_spells(name: str) -> str:
    """R's make.names puts X before a name that no letter starts, and dots for punctuation."""
    return re.sub(r"[\W_]", ".", loose_spelling(name if name[:1].isalpha() else f"X{name}"))


def _accept_by_position(names: list[str], header: list[str], rows: Ints, columns: Ints) -> None:
    if (rows != columns).any():
        raise InputError(
            "the rows and columns must name the same taxa,\n"
            f"but only the rows have {listing(names)} and only the columns have {listing(header)}."
            "\nSpell each name the same way in both."
        )
    if not is_numbering(header):
        pairs = [f"{column} as {row}" for row, column in zip(names, header, strict=True)]
        note(
            "header-names",
            f"the header and the rows differ in their names; read {listing(pairs, 3)}.",
        )
