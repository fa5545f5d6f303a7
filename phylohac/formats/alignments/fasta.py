"""FASTA: each sequence follows a line that begins with `>`.

A name is the first word of that line; where first words collide, all names are whole lines.
Sequences may be wrapped or hold blanks. A title above the first record is passed over.

Biopython's parsers refuse a title above the first record, and hold every sequence as an object.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phylohac.errors import InputError, note
from phylohac.formats.source import Source
from phylohac.model.alignment import Alignment
from phylohac.model.letters import is_upper_case_or_gap, letters_of
from phylohac.model.names import MAX_NAMES, checked_names
from phylohac.runtime.arrays import Bytes
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage

_BLOCK = 2**19
_LONGEST_HEADER = 2**20
_USUAL_LINE = 2**10
_RECORDS_A_CHECK = 2**16
_BYTES_A_NAME = 250
_NOT_ASCII = bytes(range(128, 256))
_HEADERLESS = re.compile(rb"^(?:[A-Z?-]{30}|-*[ACGTU][ACGTUN?-]{7,}[ \t]*$)", re.M | re.I)
# Old comment lines, and the quotes and separators that a spreadsheet leaves at the ends of lines.
_CLUTTER = re.compile(r'^[;#].*|^"|[",;]+[ \t]*$', re.MULTILINE)


class FastaRecords(NamedTuple):
    names: tuple[str, ...]
    titles: tuple[str, ...]
    letters: Bytes
    """Of all the sequences, end to end."""
    lengths: list[int]

    def sequences(self) -> list[Bytes]:
        return np.split(self.letters, np.cumsum(self.lengths[:-1], dtype=np.int64))


def read(source: Source) -> Alignment:
    names, titles, letters, lengths = read_fasta(source)
    return Alignment.from_letters(names, letters, lengths, False, titles)


def read_fasta(source: Source) -> FastaRecords:
    """The file is streamed, so memory holds the letters once and little else."""
    headers: list[str] = []
    lengths: list[int] = []
    letters = _room_for(source)
    # The first touch of memory costs as much as parsing, so other threads do the copying.
    filled = 0
    with stage("Reading", len(letters)) as advance:
        for stored in stream_tasks(_store, _stretches(source, headers, lengths), shared=(letters,)):
            filled += stored
            advance(stored)
        advance(len(letters) - filled)
    titles = tuple([header.strip().rstrip(",;\t") for header in headers])
    return FastaRecords(_names(titles), titles, letters[:filled], lengths)


def _room_for(source: Source) -> Bytes:
    """Reading the file twice costs less than growing an array, and refuses a huge one early."""
    size = sum(map(len, source.utf8_blocks(_BLOCK)))
    require_memory(size, "this alignment", "Keep only its variable sites, or use more memory.")
    return np.empty(size, dtype=np.uint8)


def _store(letters: Bytes, stretch: tuple[int, bytes]) -> int:
    start, data = stretch
    letters[start : start + len(data)] = np.frombuffer(data, dtype=np.uint8)
    return len(data)


def _stretches(
    source: Source, headers: list[str], lengths: list[int]
) -> Iterator[tuple[int, bytes]]:
    """Each block's letters and where they start. Its records are added to the two lists."""
    filled, has_title = 0, False
    for block in _blocks(source):
        pieces = list(_pieces(block))
        # Where the whole block needs no change, no record has to be looked at by itself.
        rows = [text.replace(b"\n", b"") for _, text in pieces]
        is_ready = is_upper_case_or_gap(data := b"".join(rows)) and bool(headers or not rows[0])
        for at, (header, text) in enumerate(pieces):
            if header is not None:
                headers.append(header)
                lengths.append(0)
                if not len(headers) % _RECORDS_A_CHECK:
                    _check_count(len(headers))
            if not headers:
                rows[at], has_title = b"", _pass_over(text, has_title)
                continue
            if not is_ready:
                rows[at] = _letters(source, text, headers)
            lengths[-1] += len(rows[at])
        yield filled, (data := data if is_ready else b"".join(rows))
        filled += len(data)


def _pass_over(title: bytes, is_told: bool) -> bool:
    """Tell of the text above the first record, once, and say whether that has been done."""
    if _HEADERLESS.search(title):
        raise InputError("a FASTA sequence must follow a line that begins with >.", line=1)
    text = _CLUTTER.sub("", title.decode(errors="replace")).strip()
    if text and not is_told:
        line = text.partition("\n")[0][:40]
        note("titles", f"left out the text above the first sequence: {line!r}.", routine=True)
    return is_told or bool(text)


def _check_count(records: int) -> None:
    if records > MAX_NAMES:
        raise InputError(f"the limit is {MAX_NAMES:,} sequences, but this file has more.")
    require_memory(_BYTES_A_NAME * records, f"naming over {records:,} sequences")


def _blocks(source: Source) -> Iterator[bytes]:
    """Blocks that end with a line, or after a whole character in a long line of letters."""
    rest = b""
    for more in source.utf8_blocks(_BLOCK):
        block = rest + more
        end = block.rfind(b"\n") + 1
        if len(block) - end > (_LONGEST_HEADER if block.find(b">", end) >= 0 else _USUAL_LINE):
            end = len(block.rstrip(_NOT_ASCII)) or len(block)
        yield block[:end]
        rest = block[end:]
    yield rest


def _pieces(block: bytes) -> Iterator[tuple[str | None, bytes]]:
    """Stretches of sequence text, each with its header if it is the start of a record."""
    header, start = None, 0
    while (mark := block.find(b">", start)) >= 0:
        yield header, block[start:mark]
        start = block.find(b"\n", mark) + 1 or len(block)
        header = block[mark + 1 : start].decode()
        if block[mark - 1 : mark] == b'"':
            header = header.rstrip(",;\t \n").removesuffix('"').replace('""', '"')
    yield header, block[start:]


def _letters(source: Source, data: bytes, headers: list[str]) -> bytes:
    try:
        return letters_of(data, "")
    except InputError:
        text = _CLUTTER.sub("", data.decode())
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


def _names(titles: tuple[str, ...]) -> tuple[str, ...]:
    words = [title.split(None, 1)[0] if title else "" for title in titles]
    return checked_names(words if len(set(words)) == len(words) else titles)
