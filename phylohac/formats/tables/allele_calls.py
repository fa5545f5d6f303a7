"""What typing programs write for one locus: an allele, or a mark that none was called."""

import re
from enum import IntEnum

from phylohac.formats.tables.spellings import MISSING


class Call(IntEnum):
    ALLELE = 0
    UNCALLED = 1
    """A mark that a known program writes."""
    OTHER = 2


MLST_CELL = re.compile(r"([^\s()]+)\(([-~?,0-9]+)\)")
"""A locus and its call, as mlst writes them: arcC(4)."""

SIGNED_HASH = -(10**7)
"""From here down a number is a checksum with a sign, and no mark for an uncalled locus."""

_NUMBER = re.compile(r"(-?[0-9]{1,40})(?:[.,]0+|(?:[,;] ?\1)+)?")
_THOUSANDS = re.compile(r"(?<=[0-9])[\s'](?=[0-9]{3}$)")
_HASH = re.compile(r"[0-9a-f]{8,}", re.IGNORECASE)
_UNCALLED = re.compile(
    r"p?lnf|niph(em)?|asm|alm|plot[35]?|lotsc|pama"  # chewBBACA
    r"|\? \(.*\)"  # Ridom SeqSphere+
    r"|[nxi]"  # BIGSdb
    r"|~[0-9]+|[0-9]+\?|[0-9]+([,;] ?[0-9]+)+",  # mlst and BIGSdb: inexact, or several
    re.IGNORECASE,
)


def call_of(cell: str) -> tuple[Call, int | str]:
    """The kind of call, and what the cell is compared by: its allele's number, or its text."""
    text = cell.strip()
    if text.endswith(")") and (wrapped := MLST_CELL.fullmatch(text)):
        text = wrapped[2]
    text = text.removeprefix("INF-").removeprefix("*")
    if number := _NUMBER.fullmatch(_THOUSANDS.sub("", text)):
        allele = int(number[1])
        # EnteroBase marks an uncalled locus with a negative number.
        return Call.UNCALLED if SIGNED_HASH < allele <= 0 else Call.ALLELE, allele
    if _HASH.fullmatch(text):
        return Call.ALLELE, text.lower()
    if text.lower() in MISSING or _UNCALLED.fullmatch(text):
        return Call.UNCALLED, text
    return Call.OTHER, text
