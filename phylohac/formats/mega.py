"""MEGA's `.meg`: `#mega`, statements from `!` to `;`, and taxa whose labels begin with `#`.

An alignment has its letters after each label, whole or interleaved, and a dot repeats the first
sequence. Distances have all the labels first, then a triangle without its diagonal. Comments stand
in brackets, and a caption may follow the distances. A group in braces after a label is no
part of the name. The text export of distances is the same without `#mega`:

    [1] #Homo
    [2] #Pan
    [2]  0.100

Biopython has no parser for this format.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from phylohac.errors import InputError, counted
from phylohac.formats.alignments.interleaved import Piece, alignment_of, symbol_table
from phylohac.formats.nexus import COMMENT
from phylohac.formats.source import Source
from phylohac.formats.tables.shapes import LOWER, UPPER, Shape
from phylohac.formats.tables.spellings import numbers_of
from phylohac.model.alignment import Alignment, declared_alphabet
from phylohac.model.tidying.raw import RawDistances
from phylohac.runtime.memory import require_memory
from phylohac.runtime.progress import stage

_MARK = re.compile(r"^[ \t]*#mega\b[^!\n]*", re.IGNORECASE | re.MULTILINE)
# A title ends with its line if it lacks a semicolon. The oldest files put comments in quotes.
_ASIDE = re.compile(
    rf'!\s*title[^;\n]*+;?|!\s*format\b([^;]*+);?|![a-z][^;]*+;?|{COMMENT}|"[^"\n]*+"|(\[)',
    re.IGNORECASE,
)
_CAPTION = re.compile(r"[A-Za-z]{4,}\W+[A-Za-z]{2}")
_ROW_NUMBER = re.compile(r"\s*\[ *([0-9]{1,9}) *\]")
_GROUP = re.compile(r"_?\{[^{}]*\}$")


class _Taxon(NamedTuple):
    label: str
    """Its line, after the #."""
    line: int
    below: list[tuple[int, str]]
    """The lines up to the next label."""


def _parse(text: str) -> tuple[dict[str, str], list[_Taxon]]:
    """The settings of the Format statement, by lower-case name, and the labelled lines."""
    settings: dict[str, str] = {}
    require_memory(4 * len(text) + 200 * text.count("\n"), "reading this MEGA file")

    def set_aside(found: re.Match[str]) -> str:
        if found[2]:
            line = 1 + text.count("\n", 0, start + found.start())
            raise InputError("a comment that opens with [ must close with ].", line=line)
        for name, value in re.findall(r"\b(\w++)\s*=\s*(\S+)", found[1] or ""):
            settings[name.lower()] = value
        return " " + "\n" * found[0].count("\n")

    start = mark.end() if (mark := _MARK.search(text)) else 0
    lines = _ASIDE.sub(set_aside, text[start:]).split("\n")
    taxa: list[_Taxon] = []
    for number, line in enumerate(map(str.strip, lines), 1 + text.count("\n", 0, start)):
        if line.startswith("#"):
            taxa.append(_Taxon(line[1:].strip(), number, []))
        elif line and taxa:
            taxa[-1].below.append((number, line))
    if not taxa:
        raise InputError("a MEGA file names each taxon after a #, but this one names none.")
    return settings, taxa


def _check_count(settings: dict[str, str], names: tuple[str, ...], found: int, what: str) -> None:
    for name in settings.keys() & names:
        if settings[name].lstrip("0") != str(found):
            raise InputError(
                f"the Format statement declares {settings[name][:30]} {what}, "
                f"but there are {found:,}.\nCheck that the file is whole."
            )


def read_alignment(source: Source) -> Alignment:
    settings, taxa = _parse(source.read())
    match = settings.get("identical", settings.get("matchchar", "."))
    declared = settings.get("missing", ""), settings.get("indel", ""), match
    symbols = symbol_table([(".", "-"), *zip(declared, "?-.", strict=True)])
    alignment = alignment_of(_pieces(taxa, symbols), dots_repeat=True)
    _check_count(settings, ("nseqs", "ntaxa"), len(alignment), "sequences")
    _check_count(settings, ("nsites",), alignment.n_sites, "sites")
    return alignment.changed(alphabet=declared_alphabet(settings.get("datatype", "")))


def _pieces(taxa: list[_Taxon], symbols: dict[int, str]) -> Iterator[Piece]:
    # Above a sequence in capitals, words in lower case are the rest of a name with blanks.
    long_names = all(
        taxon.below and taxon.below[0][1] == taxon.below[0][1].upper() for taxon in taxa
    )
    long_names = long_names and any(re.match(r"\S++\s.*[a-z0-9]", x.label[:200]) for x in taxa)
    for label, line, below in taxa:
        name, *first = [label] if long_names or not label else label.split(None, 1)
        letters = "".join([*first, *(text for _, text in below)])
        yield Piece(_GROUP.sub("", name), letters.translate(symbols), line)


def read_distances(source: Source) -> RawDistances:
    settings, taxa = _parse(whole := source.read())
    n = len(taxa)
    _check_count(settings, ("ntaxa", "nseqs"), n, "taxa")
    below = (line for taxon in taxa for line in taxon.below)
    lines = _joined(list(takewhile(lambda line: not _CAPTION.match(line[1]), below)), whole)
    counts = [len(text.split()) for _, text in lines]
    if sum(counts) != n * (n - 1) // 2:
        raise InputError(
            f"a triangle of {counted(n, 'taxon', 'taxa')} has {n * (n - 1) // 2:,} distances, "
            f"but there are {sum(counts):,}.\nExport the distances alone, without their errors.",
            line=lines[0][0] if lines else None,
        )
    triangle = _triangle(settings, counts, n)
    raw = RawDistances(n, [_GROUP.sub("", taxon.label) for taxon in taxa], "distance")
    missing = settings.get("missing", "?")
    values = chain.from_iterable(numbers_of(x.split(), missing, at).tolist() for at, x in lines)
    with stage("Reading", sum(counts)) as advance:
        for row in range(n):
            raw.set_row(row, list(islice(values, triangle.length(row, n))), triangle.start(row))
            advance(triangle.length(row, n))
    return raw


def _joined(lines: list[tuple[int, str]], whole: str) -> list[tuple[int, str]]:
    """Wide matrices come in blocks of columns. Lines that start with the same `[3]` are one row."""
    as_written = whole.split("\n")
    rows: dict[int, list[tuple[int, str]]] = {}
    for line in lines:
        if not (number := _ROW_NUMBER.match(as_written[line[0] - 1])):
            return lines
        rows.setdefault(int(number[1]), []).append(line)
    return [(row[0][0], " ".join(text for _, text in row)) for _, row in sorted(rows.items())]


def _triangle(settings: dict[str, str], counts: list[int], n: int) -> Shape:
    """The lengths of the lines show the triangle; wrapped ones need the file to say."""
    if counts == list(range(1, n)):
        return LOWER
    if counts == list(range(n - 1, 0, -1)):
        return UPPER
    if (stated := settings.get("dataformat", "").lower()[:5]) in ("lower", "upper"):
        return LOWER if stated == "lower" else UPPER
    raise InputError(
        "the rows do not show which triangle they are.\n"
        "Add DataFormat=LowerLeft or DataFormat=UpperRight to the Format statement."
    )
