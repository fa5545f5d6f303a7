"""The kernel that turns lines of a VCF into a letter for each sample at each site.

A call is a set of bases, a bit for each, until it becomes its IUPAC letter.
"""

import numpy as np

from phylohac.model.letters import POLYPLOID
from phylohac.runtime.arrays import Bytes, Ints
from phylohac.runtime.kernels import borrowing

# What becomes of a record. From FEW_COLUMNS on, it ends the reading.
KEPT, BLANK, FILTERED, INDEL, SEVERAL_BASES, SYMBOLIC, NO_VARIANT, NO_GENOTYPES = range(8)
FEW_COLUMNS, MANY_COLUMNS, HEADER, BAD_POSITION, BAD_ALLELES, BAD_FORMAT = range(8, 14)
BAD_CALL, FATES = 14, 15
# The rows of `sites`. A site's line begins at NEW_CONTIG, which is -1 if the contig is the last's.
NEW_CONTIG, POSITION, REFERENCE = range(3)

# No diploid has all four bases, so that set stands for any heterozygous polyploid.
UNEVEN, UNKNOWN, INVALID = 15, 16, 32
LETTERS = np.frombuffer(b"NACMGRSNTWYNKNN" + POLYPLOID + b"N" * 16, np.uint8)
PADDING = b"\0" * 4
"""Follows the last line, since a call is read four bytes at a time."""

CHROM, POS, ID, REF, ALT, QUAL, FILTER, INFO, FORMAT, SAMPLES = range(10)
TAB, NEWLINE, SPACE, COLON, COMMA, DOT, ZERO, HASH, QUOTE, SLASH, BAR = b'\t\n :,.0#"/|'
LOWER_CASE = 32
MOST_DIGITS = 18
PASS, GT = (np.frombuffer(word, np.uint8) for word in (b"pass", b"GT"))

BASES = np.full(256, INVALID)
BASES[list(b"BDHKMNRSVWYbdhkmnrsvwy*")] = UNKNOWN
BASES[list(b"ACGTUacgtu")] = (1, 2, 4, 8, 8) * 2
ENDS, PARTS = 1, 2
MARKS = np.zeros(256, np.uint8)
MARKS[[TAB, NEWLINE, SPACE, COLON]], MARKS[[SLASH, BAR]] = ENDS, PARTS


@borrowing
def scan_records(
    text: Bytes, calls: Bytes, sites: Ints, fates: Ints, starts: Ints, bases: Bytes, code: Ints
) -> tuple[int, int]:
    """Fill a column of `calls` and of `sites` for each record that is kept, and count the fates.

    Gives the start of the line and the sample at which it stopped. The last three are scratch.
    """
    at, previous = 0, -1
    while at < len(text) - len(PADDING):
        line, site, sample = at, fates[KEPT], 0
        fate, at = _fixed_columns(text, at, starts)
        if fate == KEPT:
            position = _number(text, starts[POS], starts[ID] - 1)
            fate, alleles, offset = _alleles(text, starts, bases)
            if position < 0:
                fate = BAD_POSITION
            elif fate < FEW_COLUMNS:
                fate = _judged(text, starts, fate)
            if fate == KEPT:
                for digit in range(10):
                    code[ZERO + digit] = bases[digit] if digit < alleles else INVALID
                fate, at, sample = _calls(text, at, code, bases[:alleles], calls[:, site])
                is_same = previous >= 0 and _same_contig(text, previous, line)
                sites[NEW_CONTIG, site] = -1 if is_same else line
                sites[POSITION, site], sites[REFERENCE, site] = position + offset, bases[0]
                previous = line
            elif fate < FEW_COLUMNS:
                while text[at] != NEWLINE and sample < len(calls):
                    at, sample = _end_of_column(text, at + 1), sample + 1
                fate = FEW_COLUMNS if sample < len(calls) else fate
        at = _after_blanks(text, at)
        if fate < FEW_COLUMNS and text[at] != NEWLINE:
            fate = MANY_COLUMNS
        fates[fate] += 1
        if fate >= FEW_COLUMNS:
            return line, sample
        at += 1
    return at, 0


@borrowing
def _after_blanks(text: Bytes, at: int) -> int:
    while text[at] == TAB or text[at] == SPACE:
        at += 1
    return at


@borrowing
def _end_of_column(text: Bytes, at: int) -> int:
    while text[np.uint64(at)] > NEWLINE or text[np.uint64(at)] < TAB:
        at += 1
    return at


@borrowing
def _fixed_columns(text: Bytes, at: int, starts: Ints) -> tuple[int, int]:
    """Find where the columns start, up to the tab before the first sample."""
    if text[at] == HASH:
        return HEADER, at
    if text[at] <= SPACE:
        at = _after_blanks(text, at)
        return BLANK if text[at] == NEWLINE else BAD_POSITION, at
    for column in range(SAMPLES):
        starts[column] = at
        at = _end_of_column(text, at) + 1
        if text[at - 1] == NEWLINE:
            return FEW_COLUMNS, at - 1
    starts[SAMPLES] = at
    return KEPT, at - 1


@borrowing
def _number(text: Bytes, start: int, stop: int) -> int:
    """-1 for anything but digits."""
    number = 0
    for at in range(start, stop):
        digit = int(text[at]) - ZERO
        if not 0 <= digit <= 9 or stop - start > MOST_DIGITS:
            return -1
        number = 10 * number + digit
    return number if stop > start else -1


@borrowing
def _same_contig(text: Bytes, one: int, other: int) -> bool:
    while text[one] == text[other] and text[one] != TAB:
        one, other = one + 1, other + 1
    return bool(text[one] == text[other])


@borrowing
def _alleles(text: Bytes, starts: Ints, bases: Bytes) -> tuple[int, int, int]:
    """The record's fate, its number of alleles, and the place in REF of the one base that varies.

    Each allele's base there goes into `bases`. An indel or a symbol beside them is unknown.
    """
    ref, length = starts[REF], starts[ALT] - 1 - starts[REF]
    for at in range(ref, ref + max(length, 1)):
        if BASES[text[at]] == INVALID:
            return BAD_ALLELES, 0, 0
    fate, count, offset, start = NO_VARIANT, 1, -1, starts[ALT]
    while start < starts[QUAL]:
        stop, is_bases = start, True
        while text[stop] != COMMA and text[stop] != TAB:
            is_bases = is_bases and BASES[text[stop]] != INVALID
            stop += 1
        if stop == start or text[start] == QUOTE:
            return BAD_ALLELES, 0, 0
        bases[count] = UNKNOWN
        if is_bases and stop - start == length:
            for place in range(length):
                base = BASES[text[start + place]]
                if base != BASES[text[ref + place]] and base != UNKNOWN:
                    if offset >= 0 and offset != place:
                        return SEVERAL_BASES, 0, 0
                    offset, bases[count] = place, base
        elif is_bases:
            fate = INDEL
        elif fate != INDEL and (stop > start + 1 or text[start] != DOT):
            fate = SYMBOLIC
        count, start = count + 1, stop + 1
    bases[0] = BASES[text[ref + max(offset, 0)]]
    return KEPT if offset >= 0 else fate, count, offset


@borrowing
def _judged(text: Bytes, starts: Ints, fate: int) -> int:
    """The fate, once FILTER and FORMAT are read too."""
    start, length = starts[FILTER], starts[INFO] - 1 - starts[FILTER]
    passes = length == len(PASS)
    for place in range(len(PASS)):
        passes = passes and text[start + place] | LOWER_CASE == PASS[place]
    if not passes and (length != 1 or text[start] != DOT):
        return FILTERED
    if fate != KEPT:
        return fate
    for at in range(starts[FORMAT], starts[SAMPLES] - 2):
        is_key = MARKS[text[at - 1]] == ENDS and MARKS[text[at + 2]] == ENDS
        if is_key and text[at] == GT[0] and text[at + 1] == GT[1]:
            return KEPT if at == starts[FORMAT] else BAD_FORMAT
    return NO_GENOTYPES


@borrowing
def _calls(text: Bytes, at: int, code: Ints, bases: Bytes, calls: Bytes) -> tuple[int, int, int]:
    """Read on from the tab before the first sample. Gives the fate, the end and the last sample."""
    for sample in range(len(calls)):
        if text[np.uint64(at)] != TAB:
            return FEW_COLUMNS, at, sample - 1
        call, mark = code[text[np.uint64(at + 1)]], MARKS[text[np.uint64(at + 2)]]
        if mark == PARTS and MARKS[text[np.uint64(at + 4)]] == ENDS:
            call, end = call | code[text[np.uint64(at + 3)]], at + 4
        else:
            call, end = call if mark == ENDS else INVALID, at + 2
        if call >= INVALID:
            call, end = _any_call(text, at + 1, bases)
            if call >= INVALID:
                return BAD_CALL, at, sample
        calls[sample] = LETTERS[np.uint64(call)]
        at = _end_of_column(text, end) if text[np.uint64(end)] == COLON else end
    return KEPT, at, len(calls) - 1


@borrowing
def _any_call(text: Bytes, at: int, bases: Bytes) -> tuple[int, int]:
    """A call of any length, and its end. Since VCF 4.4 a phase may come before the first allele."""
    call, ploidy = 0, 0
    if MARKS[text[at]] == PARTS:
        at += 1
    while True:
        start = at
        while not MARKS[text[at]]:
            at += 1
        allele = _number(text, start, at)
        # 01 is no allele 1, but more likely a 0/1 that has lost its mark.
        if 0 <= allele < len(bases) and (at == start + 1 or text[start] != ZERO):
            call |= int(bases[allele])
        elif at == start + 1 and text[start] == DOT:
            call |= UNKNOWN
        else:
            return INVALID, at
        ploidy += 1
        if MARKS[text[at]] == ENDS:
            return UNEVEN if ploidy > 2 and call < UNKNOWN and call & call - 1 else call, at
        at += 1
