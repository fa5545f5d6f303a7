"""PHYLIP alignments: the numbers of sequences and of sites, then the named sequences.

The file does not say whether it is sequential or interleaved, nor whether a name ends at a blank
(relaxed), after ten characters (strict) or at two blanks (PAML). Every reading is tried against the
declared numbers, and those that fit must agree. Of several alignments, the first is read.

PAML's files may also have a name on a line of its own, site numbers, the lines of its option G,
and remarks below the last sequence.

Biopython's parsers must be told the variant, and none reads wrapped relaxed rows or PAML's names.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from phylohac.errors import InputError, counted, note
from phylohac.formats.alignments.interleaved import letters_at, numbered_lines
from phylohac.formats.phylip_names import NameSplitter, at_blank, at_gap, at_width
from phylohac.formats.source import Source
from phylohac.model.alignment import Alignment

Lines = list[tuple[int, str]]

_SPLITTERS = at_blank, at_width, at_gap
_HEADER = re.compile(r"\s*([0-9]{1,18})[ \t]+([0-9]{1,18})((?:[ \t]+[A-Za-z]{1,2})*)\s*")
_SITE_NUMBER = re.compile(r"(?<=[A-Za-z?*.-])\s+[0-9]+\s*$")


class _Row(NamedTuple):
    name: str
    letters: bytes


def read(source: Source) -> Alignment:
    lines = list(numbered_lines(source))
    headers = [(at, found) for at, (_, x) in enumerate(lines) if (found := _HEADER.fullmatch(x))]
    if not headers:
        raise InputError("a PHYLIP alignment begins with its numbers of sequences and of sites.")
    start, header = headers[0]
    n, sites = int(header[1]), int(header[2])
    body = lines[start + 1 : headers[1][0] if headers[1:] else None]
    options = header[3].upper().split()
    if {"G", "GC"} & set(options):
        body = _without_gene_lines(body, sites)
    if not 0 < n <= len(body):
        raise InputError(
            f"the header declares {counted(n, 'sequence')}, "
            f"but there follow {counted(len(body), 'line')}.",
            line=lines[start][0],
        )
    try:
        rows = _agreed_reading(body, n, sites, options)
    except InputError:
        if (above := _above_remarks(body, n, sites)) is None:
            raise
        rows = _agreed_reading(body[:above], n, sites, ["S"])
        note(
            "lines-set-aside",
            f"{source.name} goes on after the {counted(n, 'sequence')} that it declares; the text "
            f"from line {body[above][0]:,} is left out.",
        )
    if headers[1:]:
        note(
            "first-of-several",
            f"{source.name} holds {len(headers):,} alignments; the first is used.",
        )
    names, sequences = zip(*rows, strict=True)
    return Alignment.from_sequences(names, sequences, dots_repeat=b"." not in sequences[0])


def _without_gene_lines(body: Lines, sites: int) -> Lines:
    """`G 2 300 450` gives each gene's length, and `G 2` is followed by each site's gene."""
    if not body or not (found := re.fullmatch(r"\s*G\s*[0-9]+([\s0-9]*)", body[0][1])):
        return body
    at, left = 1, 0 if found[1].strip() else sites
    while left > 0 and at < len(body) and (digits := "".join(body[at][1].split())).isdigit():
        at, left = at + 1, left - len(digits)
    return body[at:]


def _above_remarks(body: Lines, n: int, sites: int) -> int | None:
    """The number of lines that n sequences fill, if a blank line or // follows, and no sequence."""
    for split in _SPLITTERS:
        ends = [0]
        with suppress(InputError):
            while len(ends) <= n + 1 and ends[-1] < len(body):
                row, end = _wrapped_row(body, ends[-1], len(body), sites, split)
                if len(row.letters) != sites:
                    break
                ends.append(end)
        if len(ends) == n + 1 and (end := ends[-1]) < len(body):
            is_apart = body[end][0] > body[end - 1][0] + 1 or body[end][1].startswith("//")
            return end if is_apart else None
    return None


def _agreed_reading(body: Lines, n: int, sites: int, options: list[str]) -> list[_Row]:
    layouts = [_sequential, _interleaved]
    if len(body) == n or "S" in options:
        layouts = [_sequential]
    elif "I" in options:
        layouts = [_interleaved]
    readings, misfits = [], []
    for layout in layouts:
        # Names that end at different places leave different numbers of letters, so one fits.
        for split in _SPLITTERS:
            rows: list[_Row] = []
            try:
                rows.extend(_fitting(layout(body, n, sites, split), sites))
            except InputError as error:
                misfits.append((len(rows), error))
            else:
                readings.append(rows)
                break
    if not readings:
        raise max(misfits, key=lambda misfit: misfit[0])[1]
    if readings[0] != readings[-1]:
        raise InputError(
            "this alignment can be read as sequential or as interleaved, with different results.\n"
            "Add S or I to its first line."
        )
    return readings[0]


def _fitting(rows: Iterator[tuple[int, _Row]], sites: int) -> Iterator[_Row]:
    for line, row in rows:
        if len(row.letters) != sites:
            raise InputError(
                f"the header declares {counted(sites, 'site')}, "
                f"but {row.name[:60]} has {len(row.letters):,}.\n"
                "Check that the file is whole, and that blanks follow each name.",
                line=line,
            )
        yield row


def _sequential(body: Lines, n: int, sites: int, split: NameSplitter) -> Iterator[tuple[int, _Row]]:
    at = 0
    for found in range(n):
        if at == len(body):
            raise InputError(f"the header declares {n:,} sequences, but there are {found:,}.")
        # Once each sequence has just one line left, a short one must not swallow the next.
        first_line = body[at][0]
        row, at = _wrapped_row(body, at, len(body) - (n - found - 1), sites, split)
        yield first_line, row
    if at < len(body):
        raise InputError(
            f"the header declares {counted(n, 'sequence')}, but more follow.", line=body[at][0]
        )


def _wrapped_row(
    body: Lines, at: int, stop: int, sites: int, split: NameSplitter
) -> tuple[_Row, int]:
    """The sequence that starts at this line, and the line after it."""
    name, text = split(body[at][1])
    letters = bytearray(_letters(text, name, body[at][0]))
    at += 1
    while len(letters) < sites and at < stop:
        letters += _letters(body[at][1], name, body[at][0])
        at += 1
    return _Row(name, bytes(letters)), at


def _letters(text: str, name: str, line: int) -> bytes:
    return letters_at(
        _SITE_NUMBER.sub("", text) if text.rstrip()[-1:].isdigit() else text, name, line
    )


def _interleaved(
    body: Lines, n: int, sites: int, split: NameSplitter
) -> Iterator[tuple[int, _Row]]:
    blocks = [line for line in body[n:] if not line[1].strip().isdigit()]
    for row, (first_line, line) in enumerate(body[:n]):
        name, text = split(line)
        later = blocks[row::n]
        # Some programs repeat the names in every block.
        named = all(split(other)[0] == name for _, other in later)
        parts = [_letters(split(other)[1] if named else other, name, at) for at, other in later]
        yield first_line, _Row(name, b"".join([_letters(text, name, first_line), *parts]))
