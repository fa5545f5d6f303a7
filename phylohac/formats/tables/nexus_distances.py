"""The first DISTANCES block of a NEXUS file.

Read: every TRIANGLE, with or without DIAGONAL and LABELS, wrapped or interleaved. Written: a TAXA
block, and a labelled lower triangle with its diagonal, which is the format's default.
"""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import TextIO

from phylohac.errors import InputError, counted
from phylohac.formats.nexus import (
    NEEDS_QUOTES,
    NexusBlock,
    first_block,
    is_on,
    unquoted,
    write_taxa,
)
from phylohac.formats.numbers import format_numbers
from phylohac.formats.source import Source
from phylohac.formats.tables.shapes import Shape
from phylohac.formats.tables.spellings import numbers_of
from phylohac.formats.trees.newick import quoted
from phylohac.model.condensed import pair_count
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tidying.raw import RawDistances
from phylohac.runtime.progress import stage

_RowPart = tuple[int, str | None, list[str], int]
"""A row's number, its label, some or all of its values, and its line."""


def read(source: Source) -> RawDistances:
    declared = _Declaration(first_block(source, ("distances",), "distances"))
    with stage("Reading", sum(len(declared.columns(row)) for row in range(declared.n))) as advance:
        return _table(declared, advance)


def _table(declared: "_Declaration", advance: Callable[[float], None]) -> RawDistances:
    n = declared.n
    raw = RawDistances(n, values="distance")
    names: dict[int, str] = {}
    filled = [0] * n
    for row, name, words, line in (
        declared.interleaved() if declared.interleave else declared.wrapped()
    ):
        columns = declared.columns(row)[filled[row] :]
        if len(words) > len(columns):
            raise declared.misfit(f"row {row + 1} has too many values", line)
        values = numbers_of(words, declared.missing, line)
        start = columns.start
        if declared.triangle == "both" and not declared.diagonal:
            raw.set_row(row, values[: max(row - start, 0)], start, line)
            values, start = values[max(row - start, 0) :], max(start, row) + 1
        raw.set_row(row, values, start, line)
        filled[row] += len(words)
        advance(len(words))
        if name is not None:
            names[row] = name
    if short := [row for row in range(n) if filled[row] < len(declared.columns(row))]:
        raise declared.misfit(f"row {short[0] + 1} has too few values", declared.matrix.line)
    raw.names = declared.names(names)
    return raw


class _Declaration:
    def __init__(self, block: NexusBlock) -> None:
        settings = block.settings("format")
        self.matrix, self.taxa = block.command("matrix"), block.taxa
        self.triangle = settings.get("triangle", "lower").lower()
        self.diagonal = is_on(settings, "diagonal", True)
        lower, upper = self.triangle != "upper", self.triangle != "lower"
        self.shape = Shape(self.triangle, lower, self.diagonal, upper)
        self.labelled = is_on(settings, "labels", True)
        self.labels_last = settings.get("labels", "").lower() == "right"
        self.interleave = is_on(settings, "interleave", False)
        self.missing = settings.get("missing", "?")
        self.n = block.dimension("ntax") or len(self.taxa)
        if not self.n:
            raise InputError("a DISTANCES block needs NTAX or a TAXA block.", line=block.line)
        if self.triangle not in ("lower", "upper", "both"):
            raise InputError(
                f"TRIANGLE must be LOWER, UPPER or BOTH, not {self.triangle[:30]}.", line=block.line
            )
        if self.n * (self.n - 1) // 2 > len(self.matrix.text):
            raise self.misfit("the matrix is too short", self.matrix.line)

    def columns(self, row: int) -> range:
        start = self.shape.start(row)
        return range(start, start + self.shape.length(row, self.n))

    def wrapped(self) -> Iterator[_RowPart]:
        """Line breaks mean nothing: each row takes as many words as its layout gives it."""
        line = self.matrix.line

        def lines() -> Iterator[list[str]]:
            nonlocal line
            for line, words in self.matrix.lines():  # noqa: B007
                yield words

        stream = chain.from_iterable(lines())
        for row in range(self.n):
            words = list(islice(stream, len(self.columns(row)) + self.labelled))
            name = unquoted(words.pop(-self.labels_last)) if self.labelled and words else None
            yield row, name, words, line
        if next(stream, None):
            raise self.misfit("more follows the last row", line)

    def interleaved(self) -> Iterator[_RowPart]:
        """A line holds the next values of one row. Rows that are complete may be left out."""
        rows: dict[str, int] = {}
        if not self.labelled:
            raise InputError("an interleaved matrix needs labels.", line=self.matrix.line)
        for line, words in self.matrix.lines():
            name = unquoted(words.pop(-self.labels_last))
            if (row := rows.setdefault(name, len(rows))) == self.n:
                raise self.misfit(f"{name[:60]} is one label too many", line)
            yield row, name, words, line

    def names(self, labels: dict[int, str]) -> list[str] | None:
        if not self.labelled and len(self.taxa) in (0, self.n):
            return self.taxa or None
        if len(labels) < self.n:
            raise self.misfit("there is not one label for each", self.matrix.line)
        # A number stands for the taxon at that place in the TAXA block, unless it is a name there.
        known = set(self.taxa)
        by_number = {str(at): name for at, name in enumerate(self.taxa, 1) if str(at) not in known}
        return [by_number.get(label, label) for label in labels.values()]

    def misfit(self, problem: str, line: int) -> InputError:
        return InputError(
            f"the block declares {counted(self.n, 'taxon', 'taxa')}, TRIANGLE="
            f"{self.triangle.upper()} and {'' if self.diagonal else 'NO'}DIAGONAL,\n"
            f"but {problem}. Correct its DIMENSIONS or FORMAT command.",
            line=line,
        )


def write(matrix: DistanceMatrix, file: TextIO) -> None:
    write_taxa(matrix.names, file)
    file.write(
        f"BEGIN DISTANCES;\n  DIMENSIONS NTAX={len(matrix)};\n"
        "  FORMAT TRIANGLE=LOWER DIAGONAL LABELS;\n  MATRIX\n"
    )
    with stage("Writing", pair_count(len(matrix))) as advance:
        for at, (name, row) in enumerate(zip(matrix.names, matrix.rows(), strict=True)):
            file.write(f"    {quoted(name, NEEDS_QUOTES)} {format_numbers(row[: at + 1], ' ')}\n")
            advance(at)
    file.write("  ;\nEND;\n")
