"""Sequences that come in named pieces, as in Clustal, Stockholm, NEXUS and MEGA."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from phylohac.errors import InputError
from phylohac.formats.source import Source
from phylohac.model.alignment import Alignment
from phylohac.model.letters import letters_of
from phylohac.runtime.memory import require_memory


class Piece(NamedTuple):
    name: str
    text: str
    line: int


def alignment_of(pieces: Iterable[Piece], *, dots_repeat: bool = False) -> Alignment:
    """Join each name's pieces. All sequences must have as many, or a name stands for two."""
    parts: dict[str, list[bytes]] = {}
    for name, text, line in pieces:
        parts.setdefault(name, []).append(letters_at(text, name, line))
    if not parts:
        raise InputError("there are no sequences.")
    most, fewest = (pick(parts, key=lambda name: len(parts[name])) for pick in (max, min))
    if len({sum(map(len, row)) for row in parts.values()}) > 1 and (
        len(parts[most]) > len(parts[fewest])
    ):
        raise InputError(
            "each name must stand once in each block of an alignment,\n"
            f"but {most} has {len(parts[most]):,} lines and {fewest} has {len(parts[fewest]):,}.\n"
            "Look for a duplicate or misspelt name, or a missing line."
        )
    return Alignment.from_sequences(parts, map(b"".join, parts.values()), dots_repeat)


def letters_at(text: str, name: str, line: int) -> bytes:
    try:
        return letters_of(text, name[:60])
    except InputError as error:
        raise InputError(error.message, line=line) from None


def symbol_table(meanings: Iterable[tuple[str, str]]) -> dict[int, str]:
    """For `str.translate`: the symbols that a file declares, in either case, to the usual ones."""
    table = {x: meaning for symbol, meaning in meanings for x in (symbol.lower(), symbol.upper())}
    return {ord(x): meaning for x, meaning in table.items() if len(x) == 1 and x != meaning}


def numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, each with its number."""
    text = source.read()
    require_memory(4 * len(text) + 150 * text.count("\n"), "reading this alignment")
    return ((at, line) for at, line in enumerate(text.split("\n"), 1) if line.strip())
