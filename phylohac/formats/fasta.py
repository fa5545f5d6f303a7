"""FASTA: each sequence follows a line that begins with `>`.

A name is the first word of that line; where first words collide, all names are whole lines.
Sequences may be wrapped or hold blanks. A title above the first record is passed over.
"""

import re
from collections.abc import Iterator

import numpy as np

from phylohac.errors import InputError
from phylohac.formats.source import Source
from phylohac.model.alignment import Alignment, letters_of
from phylohac.model.names import MAX_NAMES, checked_names
from phylohac.runtime.arrays import Bytes
from phylohac.runtime.memory import require_memory

_BLOCK = 2**18
_LONGEST_HEADER = 2**20
_USUAL_LINE = 2**10
_RECORDS_A_CHECK = 2**16
_BYTES_A_NAME = 250
_HEADERLESS = re.compile(r"^[A-Za-z?-]{30}", re.MULTILINE)
# Old comment lines, and the quotes and separators that a spreadsheet leaves at the ends of lines.
_CLUTTER = re.compile(r'^[;#].*|^"|[",;]+[ \t]*$', re.MULTILINE)


def read(source: Source) -> Alignment:
    """The file is streamed, so memory holds the letters once and little else."""
    headers: list[str] = []
    lengths: list[int] = []
    letters, filled = _room_for(source), 0
    room = letters.data
    for header, text in _pieces(source):
        if header is not None:
            headers.append(header)
            lengths.append(0)
            if not len(headers) % _RECORDS_A_CHECK:
                _check_count(len(headers))
        if headers:
            row = _letters(source, text, headers)
            room[filled : filled + len(row)] = row
            filled, lengths[-1] = filled + len(row), lengths[-1] + len(row)
        elif _HEADERLESS.search(text):
            raise InputError("a FASTA sequence must follow a line that begins with >.", line=1)
    return Alignment.from_letters(_names(headers), letters[:filled], lengths, dots_repeat=False)


def _room_for(source: Source) -> Bytes:
    """Reading the file twice costs less than growing an array, and refuses a huge one early."""
    file = source.open()
    size = sum(map(len, iter(lambda: file.read(_BLOCK), "")))
    require_memory(size, "this alignment", "Keep only its variable sites, or use more memory.")
    return np.empty(size, dtype=np.uint8)


def _check_count(records: int) -> None:
    if records > MAX_NAMES:
        raise InputError(f"the limit is {MAX_NAMES:,} sequences, but this file has more.")
    require_memory(_BYTES_A_NAME * records, f"naming over {records:,} sequences")


def _pieces(source: Source) -> Iterator[tuple[str | None, str]]:
    """Stretches of sequence text, each with its header if it is the start of a record."""
    file = source.open()
    while block := file.read(_BLOCK) + file.readline(_USUAL_LINE):
        if block.find(">", block.rfind("\n") + 1) >= 0:
            block += file.readline(_LONGEST_HEADER)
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


def _names(headers: list[str]) -> tuple[str, ...]:
    lines = [header.strip().rstrip(",;\t") for header in headers]
    words = [line.split(None, 1)[0] if line else "" for line in lines]
    return checked_names(words if len(set(words)) == len(words) else lines)
