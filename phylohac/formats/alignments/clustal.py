"""Clustal: a line that names the program, then blocks of `name letters` lines.

A line may end with a running count, and a block with a line of conservation marks.

Biopython's parsers fail where one block lacks its marks, and on programs that they do not know.
"""

import re
from collections.abc import Iterator

from phylohac.formats.alignments.interleaved import Piece, alignment_of, numbered_lines
from phylohac.formats.source import Source
from phylohac.model.alignment import Alignment

_HEADER = re.compile(r"\s*(CLUSTAL\b|CLUSTALW|.* multiple sequence alignment)", re.IGNORECASE)


def read(source: Source) -> Alignment:
    return alignment_of(_pieces(source))


def _pieces(source: Source) -> Iterator[Piece]:
    lines = list(numbered_lines(source))
    header = next((at for at, (_, line) in enumerate(lines[:20]) if _HEADER.match(line)), -1)
    for number, line in lines[header + 1 :]:
        if line.strip(" \t*:."):
            name, *words = line.split()
            yield Piece(
                name, "".join(words[:-1] if words[-1:] and words[-1].isdigit() else words), number
            )
