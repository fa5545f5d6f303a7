"""The letters of aligned sequences: which are allowed, and what a dot stands for."""

from collections import Counter
from collections.abc import Sequence
from string import ascii_letters

import numpy as np

from phylohac.errors import InputError, counted, note
from phylohac.runtime.arrays import Bytes

POLYPLOID = b"Z"
"""Among a VCF's calls, a heterozygote of more than two alleles. It is the last of the letters."""

_MEANINGS = dict(zip(f"{ascii_letters}-?.*~!", f"{ascii_letters.upper()}-?.*--", strict=True))
_LETTERS = bytes(ord(_MEANINGS.get(chr(byte), "\0")) for byte in range(256))
_BLANKS = b" \t\n\r\xa0"
_DOT = ord(".")
_BLOCK = 2**16
_LONG_LINE = 2**15


def rows_of(
    names: Sequence[str], letters: Bytes, lengths: Sequence[int], dots_repeat: bool
) -> Bytes:
    """A row for each sequence, from what `letters_of` gave for them, end to end."""
    _require_one_length(names, lengths)
    rows = letters.reshape(len(names), -1)
    blocks = (letters[at : at + _BLOCK] for at in range(0, len(letters), _BLOCK))
    if any(_DOT in block.tobytes() for block in blocks):
        _fill_dots(rows, dots_repeat or _dots_seem_to_repeat(names, rows))
    return rows


def letters_of(sequence: str | bytes, name: str) -> bytes:
    """Part of the named sequence, in upper case and without blanks."""
    data = sequence.encode("latin-1", "backslashreplace") if isinstance(sequence, str) else sequence
    if len(data) > _LONG_LINE and is_upper_case_or_gap(line := data.rstrip(b"\n")):
        return line
    letters = data.translate(_LETTERS, _BLANKS)
    if 0 in letters:
        text = sequence if isinstance(sequence, str) else data.decode("latin-1")
        stray = next(x for x in text if x not in _MEANINGS and x not in _BLANKS.decode("latin-1"))
        raise InputError(
            f"a DNA or protein sequence holds letters and - ? . *, but {name} holds {stray!r}."
        )
    return letters


def is_upper_case_or_gap(data: bytes) -> bool:
    """Most long stretches need no change, which is several times quicker to see than to make."""
    codes = np.frombuffer(data, dtype=np.uint8)
    if b"\n" in data or not data or codes.max() > ord("Z") or codes.min() < ord("-"):
        return False
    # Between the gap and A lie digits and marks. Shifted, they come first and the gap wraps round.
    return bool((codes - np.uint8(_DOT)).min() >= ord("A") - _DOT)


def _require_one_length(names: Sequence[str], lengths: Sequence[int]) -> None:
    usual = Counter(lengths).most_common(1)[0][0]
    if odd := [at for at, length in enumerate(lengths) if length != usual]:
        raise InputError(
            "the sequences of an alignment must be of one length,\n"
            f"but {names[odd[0]]} has {counted(lengths[odd[0]], 'site')} "
            f"and {names[lengths.index(usual)]} has {usual:,}.\n"
            "Align them first, with a program such as MAFFT or MUSCLE, "
            "or compare whole genomes unaligned with --model kmer."
        )
    if not usual:
        raise InputError("the sequences are empty.")


def _dots_seem_to_repeat(names: Sequence[str], rows: Bytes) -> bool:
    dots = [int(np.count_nonzero(row == _DOT)) for row in rows]
    repeat = 2 * sum(dots) > rows[1:].size
    if dots[0] and repeat and dots.count(0) == 1:
        raise InputError(
            "a dot repeats the letter of the first sequence, "
            f"but the only sequence without dots is {names[dots.index(0)]}.\n"
            "Put it first or, if the dots are gaps, write them as -."
        )
    if dots[0]:
        return False
    note("dots", f"a dot is read as {'the letter of the first sequence' if repeat else 'a gap'}.")
    return repeat


def _fill_dots(rows: Bytes, repeat: bool) -> None:
    gap = np.uint8(ord("-"))
    filling = np.where(rows[0] == _DOT, gap, rows[0]) if repeat else gap
    for row in rows:
        np.copyto(row, filling, where=row == _DOT)
