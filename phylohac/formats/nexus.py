"""The syntax of NEXUS (Maddison, Swofford and Maddison 1997), for its three kinds of content.

A file is blocks of commands, each of which ends with a semicolon. Keywords have any letter case,
comments in brackets may nest, and a word in single quotes doubles the quotes inside it.
Underscores in names are kept.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TextIO
from weakref import WeakKeyDictionary

from phylohac.errors import InputError, note
from phylohac.formats.source import Source
from phylohac.formats.trees.newick import quoted
from phylohac.runtime.memory import require_memory

# A hyphen is punctuation here, and a bare number would be taken for a taxon's number.
NEEDS_QUOTES = re.compile(r"[^\w.]|^[0-9]+$|^(?i:end|endblock|begin)$")

_MOST_NESTED = 6
COMMENT = r"\[(?:[^][]++|" * (_MOST_NESTED - 1) + r"\[[^][]*+\]" + r")*+\]" * (_MOST_NESTED - 1)
# An apostrophe inside a word opens no quote.
QUOTED = r"(?<![\w'])'(?:[^']++|'')*+'"

_START = re.compile(r"^[ \t]*#NEXUS", re.IGNORECASE | re.MULTILINE)
_COMMAND = re.compile(rf"(?:\s++|{COMMENT})*+(\w*+)((?:[^;\[']++|{COMMENT}|{QUOTED}|')*+)(;|\[|\Z)")
_QUOTED_OR_COMMENT = re.compile(rf"({QUOTED})|{COMMENT}")
_WORD = re.compile(rf"{QUOTED}|\S+")
_SETTING = re.compile(r"""((?:no\s+)?\w+)(?:\s*=\s*("[^"]*"|'[^']*'|\S+))?""", re.IGNORECASE)

_parsed: "WeakKeyDictionary[Source, list[NexusBlock]]" = WeakKeyDictionary()


class Command(NamedTuple):
    keyword: str
    """In lower case."""
    text: str
    """What follows the keyword, comments and all."""
    line: int

    @property
    def plain(self) -> str:
        """The text without comments, and with all its line breaks."""
        if "[" not in self.text:
            return self.text
        return _QUOTED_OR_COMMENT.sub(lambda x: x[1] or "\n" * x[0].count("\n"), self.text)

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        """Each line that is not blank, as its number and its words, still in their quotes."""
        for number, line in enumerate(self.plain.split("\n"), self.line):
            if words := _WORD.findall(line) if "'" in line else line.split():
                yield number, words


@dataclass
class NexusBlock:
    name: str
    """In lower case."""
    line: int
    taxa: list[str]
    """From its own TAXLABELS, or else the last before it."""
    commands: list[Command] = field(default_factory=list)

    def command(self, keyword: str) -> Command:
        for command in self.commands:
            if command.keyword == keyword:
                return command
        raise InputError(
            f"a {self.name.upper()} block needs a {keyword.upper()} command.", line=self.line
        )

    def settings(self, keyword: str) -> dict[str, str]:
        """The command's settings by lower-case name. INTERLEAVE is 'yes', and NOLABELS 'no'."""
        text = " ".join(command.plain for command in self.commands if command.keyword == keyword)
        found = {}
        for name, value in _SETTING.findall(text):
            name, value = name.lower(), value.strip("\"'")
            if name.startswith("no") and not value:
                name, value = name[2:].strip(), "no"
            found[name] = value or "yes"
        return found

    def dimension(self, name: str) -> int | None:
        if (value := self.settings("dimensions").get(name)) is None:
            return None
        if not re.fullmatch("[0-9]{1,18}", value) or not int(value):
            raise InputError(
                f"{name.upper()} must be a whole number from 1 up, not {value[:30]}.",
                line=self.command("dimensions").line,
            )
        return int(value)


def is_on(settings: dict[str, str], name: str, default: bool) -> bool:
    return settings[name].lower() not in ("no", "false") if name in settings else default


def unquoted(word: str) -> str:
    is_quoted = len(word) > 1 and word[0] == word[-1] == "'"
    return word[1:-1].replace("''", "'") if is_quoted else word


def spelling(name: str) -> str:
    """What two spellings of one name share: case means nothing, and an underscore is a blank."""
    return name.casefold().replace("_", " ")


def blocks_of(source: Source) -> list[NexusBlock]:
    """Recognition and reading both need the blocks, so they are kept while the source lives."""
    if source not in _parsed:
        _parsed[source] = _blocks(source.read())
    return _parsed[source]


def _blocks(text: str) -> list[NexusBlock]:
    require_memory(4 * len(text) + 200 * text.count(";"), "reading this NEXUS file")
    blocks: list[NexusBlock] = []
    taxa: list[str] = []
    inside = False
    for command in _commands(text):
        if command.keyword == "begin":
            blocks.append(NexusBlock(command.plain.strip().lower(), command.line, taxa))
            inside = True
        elif command.keyword in ("end", "endblock"):
            inside = False
        elif inside and command.keyword == "taxlabels":
            taxa = blocks[-1].taxa = [unquoted(x) for _, words in command.lines() for x in words]
        elif inside:
            blocks[-1].commands.append(command)
    return blocks


def _commands(text: str) -> Iterator[Command]:
    start = _START.search(text, 0, 2**16)
    line, counted_to = 1, 0
    for found in _COMMAND.finditer(text, start.end() if start else 0):
        at = found.start(3 if found[3] == "[" else 2)
        line, counted_to = line + text.count("\n", counted_to, at), at
        if found[3] == "[":
            raise InputError("a comment that opens with [ must close with ].", line=line)
        yield Command(found[1].lower(), found[2], line)


def first_block(source: Source, names: Sequence[str], holding: str) -> NexusBlock:
    """The first block that has one of these names, with a note if there are more."""
    blocks = [block for block in blocks_of(source) if block.name in names]
    if not blocks:
        raise InputError(f"NEXUS keeps {holding} in a {names[0].upper()} block, but there is none.")
    if len(blocks) > 1:
        note(
            "first-of-several",
            f"{source.name} holds {len(blocks):,} blocks of {holding}; the first is used.",
        )
    return blocks[0]


def write_taxa(names: Sequence[str], file: TextIO) -> None:
    """The start of a file: its mark and its TAXA block."""
    labels = "".join(f"    {quoted(name, NEEDS_QUOTES)}\n" for name in names)
    file.write(f"#NEXUS\n\nBEGIN TAXA;\n  DIMENSIONS NTAX={len(names)};\n")
    file.write(f"  TAXLABELS\n{labels}  ;\nEND;\n\n")
