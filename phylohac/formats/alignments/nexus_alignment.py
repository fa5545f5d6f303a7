"""The first DATA or CHARACTERS block of a NEXUS file, when it holds DNA, RNA or protein.

Rows may be wrapped or interleaved, and may take their names from the TAXA block. MATCHCHAR, GAP,
MISSING and EQUATE are applied. A set of states, `{AG}` or `(AG)`, is an unknown site, and
so is one that the file leaves out, which keeps the numbers and the reading frame of the rest.

Biopython's parsers refuse sets of states, and some files that MacClade writes.
"""

import re
from collections.abc import Iterator
from itertools import cycle

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.formats.alignments.interleaved import Piece, alignment_of, symbol_table
from phylohac.formats.alignments.nexus_sites import excluded_sites
from phylohac.formats.nexus import NexusBlock, blocks_of, first_block, is_on, spelling, unquoted
from phylohac.formats.source import Source
from phylohac.model.alignment import Alignment, declared_alphabet
from phylohac.model.names import match_names

Lines = list[tuple[int, list[str]]]

_STATE_SET = re.compile(r"\{[^{}]*\}|\([^()]*\)")
_EQUATION = re.compile(r"(\S)\s*=\s*(\{[^{}]*\}|\([^()]*\)|\S)")


def read(source: Source) -> Alignment:
    block = first_block(source, ("data", "characters"), "sequences")
    settings = block.settings("format")
    kind = settings.get("datatype", "").lower()
    kinds = {kind}
    if kind.startswith("mixed"):  # MrBayes's mixed(DNA:1-900,Standard:901-950)
        kind, kinds = (
            "mixed",
            set(re.findall(r"([a-z]+)\s*:", block.command("format").plain.lower())),
        )
    alphabets = set(map(declared_alphabet, kinds))
    is_other = len(alphabets) != 1 or kinds & {"standard", "continuous", "restriction"}
    if is_other or is_on(settings, "transpose", False):
        raise InputError(
            "an alignment needs a row of DNA, RNA or protein for each taxon,\n"
            f"but this matrix is {'transposed' if 'transpose' in settings else kind + ' data'}.",
            line=block.command("format").line,
        )
    sites = block.dimension("nchar")
    rows = _Rows(block, settings)
    pieces = rows.pieces(None if is_on(settings, "interleave", False) else sites)
    # Where the file declares its symbol for a gap, a dot that is left cannot be one.
    dots_repeat = "matchchar" in settings or "gap" in settings
    alignment = alignment_of(_spelt_as_at_first(pieces, rows.n), dots_repeat=dots_repeat)
    declared = block.dimension("ntax") or len(alignment), sites or alignment.n_sites
    if declared != alignment.letters.shape:
        raise InputError(
            f"DIMENSIONS declares {counted(declared[0], 'sequence')} of {declared[1]:,} sites,\n"
            f"but the matrix has {len(alignment):,} of {alignment.n_sites:,}. "
            "Check that the file is whole.",
            line=block.command("dimensions").line,
        )
    _note_taxa_without_rows(block.taxa, alignment.names)
    letters = alignment.letters
    if (excluded := excluded_sites(block, blocks_of(source), alignment.n_sites)).any():
        note(
            "excluded-sites",
            f"{source.name} leaves out {counted(int(excluded.sum()), 'site')} by EXSET or "
            "ELIMINATE; they are read as unknown.",
        )
        letters = np.where(excluded, np.uint8(ord("?")), letters)
    return alignment.changed(letters=letters, alphabet=alphabets.pop())


def _note_taxa_without_rows(taxa: list[str], names: tuple[str, ...]) -> None:
    """The format allows that, but so looks a file that was cut short."""
    found = match_names(taxa, names, spelling).tolist()
    lacking = [taxon for taxon, at in zip(taxa, found, strict=True) if at < 0]
    if lacking and len(taxa) - len(lacking) == len(names):
        note("no-sequence", f"the matrix has no row for {listing(lacking)} of the TAXA block.")


def _spelt_as_at_first(pieces: Iterator[Piece], n: int) -> Iterator[Piece]:
    """A later block of an interleaved matrix may have Homo_sapiens for 'Homo sapiens'."""
    names: set[str] = set()
    by_spelling: dict[str, str] = {}
    for at, piece in enumerate(pieces):
        if at < n:
            names.add(piece.name)
            by_spelling[spelling(piece.name)] = piece.name
        is_known = piece.name in names
        yield (
            piece
            if is_known
            else piece._replace(name=by_spelling.get(spelling(piece.name), piece.name))
        )


class _Rows:
    def __init__(self, block: NexusBlock, settings: dict[str, str]) -> None:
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
        if sites and len(lines) < self.n:
            lines = self._one_row_a_line(lines, sites)
        elif self.labelled and self.n and _one_name_a_line(lines, self.n):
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

    def _one_row_a_line(self, lines: Lines, sites: int) -> Lines:
        """Where rows share a line, only the number of sites shows where each ends."""
        rows: Lines = []
        count, unclosed = sites, ""
        for line, word in ((line, word) for line, words in lines for word in words):
            if count >= sites:
                rows.append((line, []))
                count = 0
            if rows[-1][1] or not self.labelled:
                unclosed += word
                if not re.search(r"[({][^)}]*$", unclosed[-200:]):
                    count, unclosed = count + len(self._letters(unclosed)), ""
            rows[-1][1].append(word)
        return rows

    def _letters(self, text: str) -> str:
        if "{" in text or "(" in text:
            text = _STATE_SET.sub("?", text)
        return text.translate(self.symbols) if self.symbols else text


def _one_name_a_line(lines: Lines, n: int) -> bool:
    """Whether no row is wrapped. Some programs interleave without saying so."""
    names = [spelling(unquoted(words[0])) for _, words in lines]
    return all(names[at] == names[at - n] for at in range(n, len(names)))
