"""The lists of pairs that known programs write, by their headings or the form of their rows."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from phylohac.formats.tables.cells import Row
from phylohac.model.tidying.raw import Meaning


class PairProgram(NamedTuple):
    title: str
    names: tuple[str, str]
    value: str
    meaning: Meaning
    other_headings: tuple[str, ...] = ()
    """Those that the header must have too."""
    shows: Callable[[Sequence[dict[str, str]]], bool] = bool
    """A test of the first rows, whose cells go by heading or, without a header, by number."""


def _is_mash(rows: Sequence[dict[str, str]]) -> bool:
    """Distance, p-value and shared hashes: `a.fa  b.fa  0.022  0  456/1000`."""
    return len(rows[0]) == 5 and bool(re.fullmatch(r"[0-9]+/[0-9]+", rows[0]["#5"]))


def _is_fastani(rows: Sequence[dict[str, str]]) -> bool:
    """Identity, fragments matched and fragments in all: `a.fa  b.fa  97.7  1303  1608`."""
    found = re.fullmatch(
        r"(?:100|[5-9][0-9])(?:[.,][0-9]+)? ([0-9]{1,9}) ([0-9]{1,9})",
        " ".join(list(rows[0].values())[2:]),
    )
    return bool(found and 0 < int(found[1]) <= int(found[2]))


def _has_records(rows: Sequence[dict[str, str]]) -> bool:
    """With -i, skani compares the records of its files, so there are more names than files."""
    files, names = (
        {row[x] for row in rows for x in pair} for pair in (_SKANI_FILES, _SKANI_RECORDS)
    )
    return len(names) > len(files)


_SKANI_FILES, _SKANI_RECORDS = ("ref_file", "query_file"), ("ref_name", "query_name")
_SOURMASH = ("query_name", "match_name")

# The first that matches applies. Headings are in lower case, with _ between their words.
PROGRAMS = (
    PairProgram("Mash", ("#1", "#2"), "#3", "distance", shows=_is_mash),
    PairProgram("fastANI", ("#1", "#2"), "#3", "similarity", shows=_is_fastani),
    PairProgram("skani", _SKANI_RECORDS, "ani", "similarity", _SKANI_FILES, _has_records),
    PairProgram("skani", _SKANI_FILES, "ani", "similarity"),
    PairProgram("sourmash", _SOURMASH, "average_containment_ani", "similarity"),
    PairProgram("sourmash", _SOURMASH, "similarity", "similarity"),
    PairProgram("sourmash", _SOURMASH, "jaccard", "similarity"),
    PairProgram("SKA", ("sample_1", "sample_2"), "snps", "distance", ("mash_like_distance",)),
    PairProgram("NCBI", ("target_acc_1", "target_acc_2"), "compatible_distance", "distance"),
    PairProgram("PLINK", ("iid1", "iid2"), "dst", "similarity", ("pi_hat",)),
)


def program_of(headings: Sequence[str], rows: Sequence[Row]) -> PairProgram | None:
    """The program that wrote these rows. Columns without a header are headed #1, #2, #3..."""
    for program in PROGRAMS:
        if {*program.names, program.value, *program.other_headings} <= set(headings):
            whole = [row.texts() for row in rows if row.width == len(headings)]
            cells = [dict(zip(headings, texts, strict=True)) for texts in whole]
            if program.shows is bool or (cells and program.shows(cells)):
                return program
    return None
