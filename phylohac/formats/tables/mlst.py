"""The output of mlst, which names the locus in each call.

a.fa  saureus  5  arcC(1)  aroE(4)                   by default, with no header
a.fa  saureus  5  PERFECT  100  arcC(1);aroE(4)      under --full, with one
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phylohac.errors import InputError
from phylohac.formats.tables.allele_calls import MLST_CELL
from phylohac.formats.tables.cells import Row
from phylohac.formats.tables.records import Records, Vocabulary
from phylohac.formats.tables.spellings import is_missing_text

_ABOUT = ["FILE", "scheme", "ST"]


def mlst_headings(rows: Sequence[Row]) -> list[str] | None:
    """The header that the default output lacks, if these are its first rows."""
    for row in rows:
        if re.fullmatch(r"[0-9]+|-", row.cell(2)) and MLST_CELL.fullmatch(row.cell(3)):
            loci = [cell[1] for cell in map(MLST_CELL.fullmatch, row.texts(3)) if cell]
            if len(loci) == row.width - 3:
                return [*_ABOUT, *loci]
    return None


def with_mlst_headings(records: Records) -> Records:
    """The default output in a DataFrame or an array, whose columns are only numbered.

    Any other table is unchanged.
    """
    headings = list(records.headings)
    if MLST_CELL.fullmatch(headings[-1]) and any(map(MLST_CELL.fullmatch, records.texts(-1))):
        raise InputError(
            f"mlst writes no header, but this table has a sample's {headings[-1]} as a heading.\n"
            "Read it with header=None, or give the file itself."
        )
    if not all(map(str.isdecimal, headings)):
        return records
    typed = (row for row, cell in enumerate(records.texts(-1)) if MLST_CELL.fullmatch(cell))
    if (row := next(typed, None)) is None:
        return records
    cells = map(MLST_CELL.fullmatch, records.vocabulary.texts(records.codes[row]))
    loci = [cell[1] for cell in cells if cell]
    # The first of these may have become the index.
    about = _ABOUT[max(0, 3 + len(loci) - len(headings)) :]
    return replace(records, headings=[*headings[: -len(about + loci)], *about, *loci])


def with_loci_apart(records: Records) -> Records:
    """The output of --full with a column for each locus, and none for its own quality.

    Any other table is unchanged.
    """
    at = next((at for at, x in enumerate(records.headings) if x.lower() == "alleles"), None)
    if at is None or not any(map(MLST_CELL.match, records.texts(at))):
        return records
    profiles = list(map(_calls_in, records.texts(at)))
    is_kept = [x.lower() not in ("status", "score", "alleles") for x in records.headings]
    header, *rows = records.columns(np.flatnonzero(is_kept)).as_rows()
    loci = list(dict.fromkeys(locus for profile in profiles for locus in profile))
    vocabulary = Vocabulary()
    codes = [
        vocabulary.add_texts([*row, *(profile.get(locus, "") for locus in loci)])
        for row, profile in zip(rows, profiles, strict=True)
    ]
    return replace(records, headings=header + loci, codes=np.array(codes), vocabulary=vocabulary)


def _calls_in(cell: str) -> dict[str, str]:
    """A genome that fits no scheme has none."""
    calls = dict(MLST_CELL.findall(cell.replace(";", " ")))
    if len(calls) <= cell.count(";") and not is_missing_text(cell):
        raise InputError(
            f"ALLELES holds each locus once, as in arcC(1);aroE(4), but one row has {cell[:60]!r}."
        )
    return calls
