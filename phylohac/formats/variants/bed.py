"""BED: a region a line, as a contig, a start that counts from 0, and an end that is left out."""

from collections import defaultdict

import numpy as np

from phylohac.errors import InputError
from phylohac.formats.source import Origin, open_source
from phylohac.runtime.arrays import Ints

MOST_DIGITS = 18


def read_regions(file: "Origin | dict[str, Ints]") -> dict[str, Ints]:
    """For each contig, a row of start and end for each of its regions. Those pass as they are."""
    if isinstance(file, dict):
        return file
    regions = defaultdict(list)
    with open_source(file, may_be_empty=True) as source:
        for number, line in enumerate(source.open(), 1):
            contig, *ends = line.split()[:3] or ["#"]
            is_region = len(ends) == 2 and all(map(_is_position, ends))
            if is_region and not contig.startswith("#") and int(ends[0]) <= int(ends[1]):
                regions[contig].append((int(ends[0]), int(ends[1])))
            elif not _is_heading(contig, ends):
                raise InputError(
                    "a BED line holds a contig, a start from 0 and an end that is no smaller, "
                    f"but this is {line.strip()[:60]!r}.",
                    line=number,
                )
    return {contig: np.array(rows, np.int64) for contig, rows in regions.items()}


def _is_position(word: str) -> bool:
    return word.isdecimal() and len(word) <= MOST_DIGITS


def _is_heading(first: str, others: list[str]) -> bool:
    is_named = [word.lower().removeprefix("chrom") for word in others] == ["start", "end"]
    return is_named or first.startswith("#") or first in ("track", "browser")
