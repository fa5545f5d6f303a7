"""A taxonomy as a reference: a table of names with their ranks, or with their lineages.

species        genus  family          Homo sapiens  Mammalia;Primates;Hominidae;Homo
Homo sapiens   Homo   Hominidae       Pan paniscus  c__Mammalia; o__; f__Hominidae; g__Pan
"""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import zip_longest

from phylohac.errors import InputError, listing, note
from phylohac.formats.source import Source
from phylohac.formats.tables.spellings import MISSING
from phylohac.inputs.lineages import Lineage, classification, completed, evenly_spelt, note_homonyms
from phylohac.inputs.metadata import text_table
from phylohac.model.names import match_names
from phylohac.model.tree import Tree
from phylohac.options import Data

RANKS = (
    "realm", "domain", "superkingdom", "supergroup", "kingdom", "subkingdom", "superphylum",
    "phylum", "division", "subphylum", "subdivision", "infraphylum", "superclass", "class",
    "subclass", "infraclass", "cohort", "superorder", "order", "suborder", "infraorder",
    "parvorder", "superfamily", "family", "subfamily", "supertribe", "tribe", "subtribe", "genus",
    "subgenus", "section", "subsection", "series", "species", "subspecies", "variety",
)  # fmt: skip

_SEPARATOR = re.compile(r";|\|(?=[a-z]__)| > ")
_HEADING = re.compile(r"(?:tax(?:on)?[ ._])?(.*?)(?:[ ._]?name)?")
# GTDB's and QIIME's p__, SILVA's D_1__, and mothur's confidence in parentheses.
_DECORATION = re.compile(r"^(?:[a-z]{1,2}|D_[0-9]+)__|\([0-9.]+\)$")
_NO_GROUP = re.compile(
    r"(?i)_*|sp\.?|(?:.*[ _])?(?:incertae[ _]sedis|un(?:classified|assigned|known|identified|"
    r"cultured|placed|ranked))(?:[ _].*)?"
)

Column = Sequence[str]
Renaming = Callable[[Sequence[str]], Sequence[str]]


@dataclass(frozen=True)
class Taxonomy:
    """A table as it lies. The taxa to compare will show which column holds the names."""

    rows: list[list[str]]
    has_header: bool | None
    """None if only the cells can tell."""

    def tree(self, taxa: Sequence[str], renamed: Renaming) -> Tree:
        """Rows with one name are one tip, and for any of `taxa` they must agree."""
        names, given = self._lineages(taxa)
        names, given = renamed(names), evenly_spelt(given)
        full = completed(given)
        claims = defaultdict(set)
        for name, lineage in zip(names, given, strict=True):
            if name:
                claims[name].add(full[lineage])
        lineages = {name: max(own, key=lambda x: (len(x), x)) for name, own in claims.items()}
        listed = list(lineages)
        used = [listed[at] for at in match_names(taxa, listed).tolist() if at >= 0]
        for name in used:
            if others := sorted(x for x in claims[name] if x != lineages[name][: len(x)]):
                one, other = (";".join(g for g, _ in x) for x in (lineages[name], others[0]))
                raise InputError(
                    f"a taxon has one lineage, but {name} has {one} and {other}.\n"
                    "Keep one row for it."
                )
        note_homonyms([lineages[name] for name in used])
        return classification(lineages)

    def _lineages(self, taxa: Sequence[str]) -> tuple[Column, list[Lineage]]:
        headings, columns = self._headed(taxa)
        texts = [at for at, column in enumerate(columns) if _holds_lineages(column)]
        if len(texts) > 1:
            raise InputError(
                "a taxonomy has one column of lineages, but this has several: "
                f"{listing([headings[at] or f'column {at + 1}' for at in texts])}.\nKeep just one."
            )
        lineages = list(map(cache(_split), columns[texts[0]])) if texts else []
        if texts and len(columns) == 1:
            return [own[-1][0] if own else "" for own in lineages], [own[:-1] for own in lineages]
        ranks = [_rank_of(heading) for heading in headings]
        others = [at for at in range(len(columns)) if at not in texts]
        matches = {at: (match_names(taxa, list(set(columns[at]))) >= 0).sum() for at in others}
        # Where no column matches, the first is meant, or the lowest if it is one of the ranks.
        names_at = max(others, key=lambda at: (matches[at], at == 0 > ranks[at], ranks[at]))
        if texts:
            return columns[names_at], lineages
        others.remove(names_at)
        chosen = _rank_columns(headings, columns, others, ranks[names_at])
        cells = zip(*(map(_group_name, columns[at]) for at in chosen), strict=True)
        lineages = [tuple((name, at) for at, name in enumerate(row) if name) for row in cells]
        return columns[names_at], lineages

    def _headed(self, taxa: Sequence[str]) -> tuple[Column, list[Column]]:
        """The first row is a header unless it holds a taxon, a lineage or another row's group."""
        first, *below = self.rows
        has_header = self.has_header or any(_rank_of(cell) >= 0 for cell in first)
        if not has_header:
            has_header = not (
                (match_names(first, taxa) >= 0).any()
                or any(map(_SEPARATOR.search, first))
                or any(cell and cell == row[at] for row in below for at, cell in enumerate(first))
            )
        rows = below if has_header else self.rows
        if not rows or (len(first) < 2 and not _holds_lineages([row[0] for row in rows])):
            raise InputError(
                "a reference is a tree, or a table of names with their ranks or lineages, but "
                f"this is neither.\nIt begins with {' '.join(first)[:40]!r}."
            )
        columns: list[Column] = [[row[at].strip() for row in rows] for at in range(len(first))]
        return first if has_header else [""] * len(first), columns


def is_taxonomy(thing: Data) -> bool:
    """Whether a Python object is a DataFrame, a Series or a mapping."""
    return isinstance(thing, Mapping) or hasattr(thing, "iloc")


def read_taxonomy(thing: Source | Data) -> Taxonomy:
    if isinstance(thing, Source):
        return Taxonomy(_lineage_rows(thing) or text_table(thing, "")[1].as_rows(), None)
    if hasattr(thing, "columns"):
        return Taxonomy(text_table(thing, "--reference")[1].as_rows(), True)
    rows = [
        [str(name), ";".join(map(str, own)) + ";" if isinstance(own, list | tuple) else str(own)]
        for name, own in thing.items()
    ]
    return Taxonomy([["name", "lineage"], *rows], True)


def _lineage_rows(source: Source) -> list[list[str]] | None:
    """The rows of the two layouts that would pass for a table between semicolons.

    Homo,Mammalia;Primates        Mammalia;Primates;Homo
    Mus,Mammalia;Rodentia         Mammalia;Rodentia;Mus
    """
    lines = [line for line in source.head.splitlines() if line.strip(" ,;")]
    starts = [line.partition(";")[0] for line in lines if ";" in line]
    if "\t" in source.head or 2 * len(starts) <= len(lines):
        return None
    if all("," in start for start in starts):
        rows = [row for row in csv.reader(source.read().splitlines()) if any(row[1:])]
        return [list(row) for row in zip(*zip_longest(*rows, fillvalue=""), strict=True)]
    has_ranks = any(_rank_of(cell.strip('"')) >= 0 for x in lines[:3] for cell in x.split(";"))
    if has_ranks or 2 * len(set(starts)) > len(starts):
        return None
    return [[line] for line in source.read().splitlines() if ";" in line]


def _rank_columns(
    headings: Column, columns: list[Column], others: list[int], lowest: int
) -> list[int]:
    """Those headed by a rank above that of the names; if there is no rank, all. Highest first."""
    ranks = {at: rank for at in others if (rank := _rank_of(headings[at])) >= 0}
    if ranks:
        if unused := [headings[at] for at in others if at not in ranks and headings[at]]:
            note(
                "not-ranks",
                f"the taxonomy leaves out the columns that no rank heads: {listing(unused)}.",
                routine=True,
            )
        above = [at for at in ranks if lowest < 0 or ranks[at] < lowest]
        if not above:
            raise InputError(f"a taxonomy needs a rank above that of the names, {RANKS[lowest]}.")
        return sorted(above, key=ranks.__getitem__)
    if any(all(re.fullmatch(r"[-+0-9.,eE]*", cell) for cell in columns[at]) for at in others):
        raise InputError(
            "a reference is a tree or a taxonomy, but this table has a column of numbers and "
            "none headed by a rank, such as genus or family.\n"
            "Head the ranks so; or, if these are distances, build their tree first."
        )
    first, last = (len(set(map(_group_name, columns[at])) - {""}) for at in (others[0], others[-1]))
    chosen = others if first <= last else others[::-1]
    if all(headings[at] for at in chosen):
        ranked = " > ".join(headings[at] for at in chosen)
        note(
            "assumed-ranks",
            f"the taxonomy's ranks are taken to be {ranked}.",
            routine=not chosen[1:],
        )
    return chosen


def _rank_of(heading: str) -> int:
    found = _HEADING.fullmatch(heading.strip().lower())
    return RANKS.index(found[1]) if found and found[1] in RANKS else -1


def _holds_lineages(column: Column) -> bool:
    return 2 * sum(bool(_SEPARATOR.search(cell)) for cell in column) > sum(map(bool, column))


def _split(text: str) -> Lineage:
    uses: Counter[str] = Counter()
    groups = []
    for name in filter(None, map(_group_name, _SEPARATOR.split(text))):
        groups.append((name, uses[name]))
        uses[name] += 1
    return tuple(groups)


@lru_cache(2**16)
def _group_name(cell: str) -> str:
    """Empty for a rank that is missing, or whose name only says that it is not known."""
    name = _DECORATION.sub("", cell.strip()).strip(' "')
    return "" if name.lower() in MISSING or _NO_GROUP.fullmatch(name) else name
