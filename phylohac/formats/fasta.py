"""FASTA: each sequence follows a line that begins with `>`.

A name is the first word of that line; where first words collide, all names are whole lines.
Sequences may be wrapped or hold blanks. A title above the first record is passed over.
"""

import re
from collections.abc import Iterator
from typing import TextIO

from phylohac.errors import InputError
from phylohac.formats.source import Source
from phylohac.model.alignment import Alignment, letters_of
from phylohac.model.names import MAX_NAMES, checked_names
from phylohac.runtime.memory import require_memory

_BLOCK = 2**18
_LONGEST_HEADER = 2**20
_BYTES_A_MEMORY_CHECK = 2**26
_BYTES_A_RECORD = 250
_HEADERLESS = re.compile(r"^[A-Za-z?-]{30}", re.MULTILINE)
# Old comment lines, and the quotes and separators that a spreadsheet leaves at the ends of lines.
_CLUTTER = re.compile(r'^[;#].*|^"|[",;]+[ \t]*$', re.MULTILINE)


def read(source: Source) -> Alignment:
    """The file is streamed, so memory holds the letters once and little else."""
    headers: list[str] = []
    lengths: list[int] = []
    letters, taken, next_check = bytearray(), 0, _BYTES_A_MEMORY_CHECK
    with source.open() as file:
        for header, text in _pieces(file):
            if header is not None:
                headers.append(header)
                lengths.append(0)
                taken += _BYTES_A_RECORD + 2 * len(header)
            if headers:
                row = _letters(source, text, headers)
                letters += row
                lengths[-1] += len(row)
            elif _HEADERLESS.search(text):
                raise InputError("a FASTA sequence must follow a line that begins with >.", line=1)
            if (taken := taken + len(text)) > next_check:
                _require_room(len(headers), len(letters))
                next_check += _BYTES_A_MEMORY_CHECK
    return Alignment.from_letters(_names(headers), letters, lengths, dots_repeat=False)


def _pieces(file: TextIO) -> Iterator[tuple[str | None, str]]:
    """Stretches of sequence text, each with its header if it is the start of a record."""
    while block := file.read(_BLOCK) + file.readline(_LONGEST_HEADER):
        header, start = None, 0
        while (mark := block.find(">", start)) >= 0:
            yield header, block[start:mark]
            start = block.find("\n", mark) + 1 or len(block)
            header = block[mark + 1 : start]
            if block[mark - 1 : mark] == '"':
                header = header.rstrip(",;\t \n").removesuffix('"').replace('""', '"')
        yield header, block[start:]


def _letters(source: Source, text: str, headers: list[str]) -> bytes:
    try:
        return letters_of(text, "")
    except InputError:
        text = _CLUTTER.sub("", text)
    try:
        return letters_of(text, headers[-1].strip()[:60])
    except InputError as error:
        raise InputError(error.message, line=_header_line(source, len(headers))) from None


def _header_line(source: Source, record: int) -> int | None:
    """Lines are counted only for an error."""
    with source.open() as file:
        line = 1
        while part := file.readline(_LONGEST_HEADER):
            if (record := record - (">" in part)) == 0:
                return line
            line += part.endswith("\n")
    return None


def _require_room(records: int, letters: int) -> None:
    if records > MAX_NAMES:
        raise InputError(f"the limit is {MAX_NAMES:,} sequences, but this file has more.")
    # A bytearray grows by an eighth at a time.
    require_memory(
        letters // 8 + 2 * _BYTES_A_MEMORY_CHECK,
        "the rest of this alignment",
        "Keep only its variable sites, or use a machine with more memory.",
    )


def _names(headers: list[str]) -> tuple[str, ...]:
    lines = [header.strip().rstrip(",;\t") for header in headers]
    words = [line.split(None, 1)[0] if line else "" for line in lines]
    return checked_names(words if len(set(words)) == len(words) else lines)
