"""Stream a source as blocks of cells. Its first lines are a sample on which to try dialects."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TextIO

import numpy as np

from phylohac.errors import InputError, note
from phylohac.formats.source import Source
from phylohac.formats.tables.cells import Block, Dialect, Row
from phylohac.formats.tables.spellings import has_decimal_comma, is_ambiguous
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage

SAMPLE_ROWS = 40
MOST_SAMPLE_LINES = 5_000
MOST_SAMPLE_CHARACTERS = 2**23
BLOCK_CHARACTERS = 2**20
LONGEST_LINE = 2**26
MOST_LINES_IN_A_CELL = 100
BYTES_A_CHARACTER = 30

TAB, SEMICOLON, COMMA, BAR = (Dialect(separator) for separator in "\t;,|")
BLANKS = Dialect(" \t", merged=True)
MIXTURES = ("\t;|", " \t;|", "\t;|,", " \t;|,")
# One separator that fits every row comes before runs of them, and those before mixtures.
DIALECTS = (
    *(TAB, SEMICOLON, COMMA, BAR, Dialect("\t", merged=True), BLANKS),
    *(Dialect(mixture, merged=True) for mixture in MIXTURES),
)


class Sheet:
    """The cells of one source, in any dialect, as often as they are asked for."""

    def __init__(self, source: Source, advance: Callable[[float], None]) -> None:
        self._source, self._advance = source, advance
        self._samples: dict[Dialect, Block] = {}
        self._shown = 0.0
        with source.open() as stream:
            self._sample = _first_lines(stream)
            self.is_all_sampled = not stream.read(1)

    def dialects(self) -> Iterator[Dialect]:
        """Those that cut the sample differently, each with the decimal mark that it shows."""
        seen = set()
        for dialect in DIALECTS:
            present = "".join(mark for mark in dialect.separators if mark in self._sample)
            if present and (present, dialect.merged) not in seen:
                seen.add((present, dialect.merged))
                yield self.with_decimal_mark(dialect)

    def with_decimal_mark(self, dialect: Dialect) -> Dialect:
        """Commas are decimal if one can be nothing else, or if semicolons separate the cells."""
        if (
            ";" in dialect.separators
            and ";" in self._sample
            and _points_may_group(self.sample(dialect))
        ):
            return dialect._replace(decimal_comma=True)
        if "," not in self._sample or ("," in dialect.separators and '"' not in self._sample):
            return dialect
        block = self.sample(dialect)
        odd = np.flatnonzero(np.isnan(block.values))[-5_000:]
        commas = [cell for cell in block.texts(odd) if has_decimal_comma(cell)]
        plain = block.values[~np.isnan(block.values)]
        if len(commas) <= np.count_nonzero(plain % 1):
            return dialect
        return dialect._replace(
            decimal_comma=dialect == SEMICOLON or not all(map(is_ambiguous, commas))
        )

    def sample(self, dialect: Dialect) -> Block:
        if dialect not in self._samples:
            self._samples[dialect] = Block(dialect, _encoded(self._sample))
        return self._samples[dialect]

    def blocks(self, dialect: Dialect) -> Iterator[Block]:
        """The sample, and then the rest, cut on other threads while the caller works."""
        yield (block := self.sample(dialect))
        _note_rows_in_comments(block)
        if self.is_all_sampled:
            return
        line = 1 + block.line_count
        with self._source.open() as stream:
            stream.read(len(self._sample))
            for block in stream_tasks(Block, _pieces(stream), shared=(dialect,)):
                block.first_line, line = line, line + block.line_count
                self._advance(more := max(0.0, self._source.share_read() - self._shown))
                self._shown += more
                yield block
                _note_rows_in_comments(block)

    def rows(self, dialect: Dialect) -> Iterator[Row]:
        return chain.from_iterable(block.rows() for block in self.blocks(dialect))


@contextmanager
def open_sheet(source: Source) -> Iterator[Sheet]:
    with stage("Reading", 1.0) as advance:
        yield Sheet(source, advance)


def _note_rows_in_comments(block: Block) -> None:
    """A comment as wide as the table, and ending in a number, may be a sample named `# 2`.

    a,1,2
    # 2,3,4
    c,5,7
    """
    if b"#" not in block.text or not len(block):
        return
    comments = re.findall(rb"(?m)^#[ #](.*[0-9]\n)", block.text)[:SAMPLE_ROWS]
    width = block.row(len(block) - 1).size
    for row in Block(block.dialect, b"".join(comments) + b"\n").rows():
        if row.size == width > 1 and not row.is_text[-1]:
            line = row.as_written[:40]
            note("commented-row", f"left out a row that starts with #, as a comment: {line!r}.")
            return


def _points_may_group(block: Block) -> bool:
    """Whether 1.200 and its likes stand beside 900, and no point is plainly a decimal one."""
    cells = block.texts(np.flatnonzero(~np.isnan(block.values))[-5_000:])
    pointed = [cell for cell in cells if "." in cell]
    hundreds = any(len(cell) == 3 and cell.isdigit() for cell in cells)
    return hundreds and bool(pointed) and all(map(is_ambiguous, pointed))


def _first_lines(stream: TextIO) -> str:
    lines: list[str] = []
    rows = size = 0
    while rows < SAMPLE_ROWS and len(lines) < MOST_SAMPLE_LINES and size < MOST_SAMPLE_CHARACTERS:
        if not (line := _line(stream)):
            break
        lines.append(line)
        size += len(line)
        rows += not line.startswith(("# ", "##")) and bool(line.strip(" \t\n,;|"))
    return _with_quotes_closed("".join(lines), stream)


def _pieces(stream: TextIO) -> Iterator[bytes]:
    while text := stream.read(BLOCK_CHARACTERS):
        yield _encoded(_with_quotes_closed(text + _line(stream), stream))


def _line(stream: TextIO) -> str:
    line = stream.readline(LONGEST_LINE)
    if len(line) == LONGEST_LINE:
        raise InputError(f"a line of a table may have {LONGEST_LINE:,} characters; one has more.")
    return line


def _with_quotes_closed(text: str, stream: TextIO) -> str:
    """The text, and the further lines of a quoted cell that it ends in."""
    if '"' in text and text.count('"') % 2:
        for _ in range(MOST_LINES_IN_A_CELL):
            text += (line := _line(stream))
            if line.count('"') % 2 or len(text) > LONGEST_LINE:
                break
    return text


def _encoded(text: str) -> bytes:
    require_memory(BYTES_A_CHARACTER * len(text), "reading lines this long", "Use a smaller file.")
    return (text if text.endswith("\n") else text + "\n").encode("utf-8")
