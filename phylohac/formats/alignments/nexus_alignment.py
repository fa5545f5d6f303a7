"""The first DATA or CHARACTERS block of a NEXUS file, when it holds DNA, RNA or protein.

Rows may be wrapped or interleaved, and may take their names from the TAXA block. MATCHCHAR, GAP,
MISSING and EQUATE are applied. A set of states, `{AG}` or `(AG)`, is an unknown site.

Biopython's parsers refuse sets of states, and some files that MacClade writes.
"""

import re
from collections.abc import Iterator
from itertools import cycle

from phylohac.errors import InputError, counted
from phylohac.formats.alignments.interleaved import Piece, alignment_of, symbol_table
from phylohac.formats.nexus import Block, first_block, is_on, unquoted
from phylohac.formats.source import Source
from phylohac.model.alignment import Alignment

_STATE_SET = re.compile(r"\{[^{}]*\}|\([^()]*\)")
_EQUATION = re.compile(r"(\S)\s*=\s*(\{[^{}]*\}|\([^()]*\)|\S)")


def read(source: Source) -> Alignment:
    block = first_block(source, ("data", "characters"), "sequences")
    settings = block.settings("format")
    kind = settings.get("datatype", "dna").lower()
    if kind in ("standard", "continuous", "restriction") or is_on(settings, "transpose", False):
        raise InputError(
            "an alignment needs a row of DNA, RNA or protein for each taxon,\n"
            f"but this matrix is {'transposed' if 'transpose' in settings else kind + ' data'}.",
            line=block.command("format").line,
        )
    sites = block.dimension("nchar")
    pieces = _Rows(block, settings).pieces(None if is_on(settings, "interleave", False) else sites)
    alignment = alignment_of(pieces, dots_repeat="matchchar" in settings)
    declared = block.dimension("ntax") or len(alignment), sites or alignment.n_sites
    if declared != alignment.letters.shape:
        raise InputError(
            f"DIMENSIONS declares {counted(declared[0], 'sequence')} of {declared[1]:,} sites,\n"
            f"but the matrix has {len(alignment):,} of {alignment.n_sites:,}. "
            "Check that the file is whole.",
            line=block.command("dimensions").line,
        )
    return alignment


class _Rows:
    def __init__(self, block: Block, settings: dict[str, str]) -> None:
        self.matrix = block.command("matrix")
        self.labelled = is_on(settings, "labels", True)
        if not (self.labelled or block.taxa):
            raise InputError("a matrix without labels needs a TAXA block.", line=block.line)
        self.taxa, self.n = cycle(block.taxa), block.dimension("ntax") or len(block.taxa)
        equations = _EQUATION.findall(settings.get("equate", ""))
        meanings = [(symbol, _STATE_SET.sub("?", meaning)) for symbol, meaning in equations]
        declared = (settings.get(name, "") for name in ("matchchar", "missing", "gap"))
        self.symbols = symbol_table([*meanings, *zip(declared, ".?-", strict=True)])

    def pieces(self, sites: int | None) -> Iterator[Piece]:
        """A piece for each line or, if `sites` is given, for each row however it is wrapped."""
        name, first_line, letters, count = "", 0, list[str](), 0
        lines = list(self.matrix.lines())
        if self.labelled and self.n and _one_name_a_line(lines, self.n):
            sites = None
        for line, words in lines:
            if not letters:
                name = unquoted(words.pop(0)) if self.labelled else next(self.taxa)
                first_line = line
            letters.append(self._letters("".join(words)))
            count += len(letters[-1])
            if sites is None or count >= sites:
                yield Piece(name, "".join(letters), first_line)
                letters, count = [], 0
        if letters:
            yield Piece(name, "".join(letters), first_line)

    def _letters(self, text: str) -> str:
        if "{" in text or "(" in text:
            text = _STATE_SET.sub("?", text)
        return text.translate(self.symbols) if self.symbols else text


def _one_name_a_line(lines: list[tuple[int, list[str]]], n: int) -> bool:
    """Whether no row is wrapped. Some programs interleave without saying so."""
    return all(lines[at][1][0] == lines[at - n][1][0] for at in range(n, len(lines)))
