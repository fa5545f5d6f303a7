"""The output of EMBOSS's distmat: an upper triangle, with each name and number after its row.

    0.00    8.33   25.00      Homo 1
            0.00   16.67      Pan 2
                    0.00      Gorilla 3

Its distances are per 100 sites, and are kept so.
"""

import re

from phylohac.errors import InputError, counted
from phylohac.formats.source import Source
from phylohac.formats.tables.spellings import numbers_of
from phylohac.model.tidying.raw import RawDistances

_COLUMN_NUMBERS = re.compile(r"\s*1(?:\s+[0-9]+)*+\s*")


def read(source: Source) -> RawDistances:
    with source.open() as stream:
        lines = ((at, line) for at, line in enumerate(stream, 1) if line.strip())
        header = next((line for _, line in lines if _COLUMN_NUMBERS.fullmatch(line)), "")
        raw, names = RawDistances(n := len(header.split()), values="distance"), list[str]()
        for i, (at, line) in enumerate(lines):
            words = line.split()
            if i >= n or len(words) != n - i + 2 or words[-1] != str(i + 1):
                raise InputError(
                    f"of {counted(n, 'row')} from distmat, this must be number {i + 1}: its values "
                    "from the diagonal on, its name and its number.\nCheck that the file is whole.",
                    line=at,
                )
            raw.set_row(i, numbers_of(words[:-2], "", at), i, at)
            names.append(words[-2])
    if not 0 < n == len(names):
        raise InputError(
            f"distmat numbered {counted(n, 'column')}, but there follow "
            f"{counted(len(names), 'row')}.\nCheck that the file is whole."
        )
    raw.names = names
    return raw
