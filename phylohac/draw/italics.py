"""Which words of a label are the name of a genus or a species, and so go in italics."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_GENUS = re.compile(r"(?<![^\W_])([A-Z][a-z]+|[A-Z]\.)(?![^\W_])")
_LOWER_CASE_WORD = re.compile(r"[ _]+([a-z]+(?:-[a-z]+)?\.?|\u00d7)(?![^\W_])")
_UNDERSCORE = re.compile(r"(?<=[a-z.])_(?=[A-Za-z])")
# These stand upright, and an epithet may follow.
_LINKS = {"cf", "aff", "nr", "subsp", "ssp", "var", "f", "pv", "bv", "x", "\u00d7"}
# These end the name.
_ENDS = {
    "sp", "spp", "nov", "sensu", "complex", "group", "clade", "lineage", "type", "hybrid",
    "strain", "str", "isolate", "clone", "voucher", "serovar", "serotype", "sv", "from", "and",
    "chromosome", "plasmid", "mitochondrion", "mitochondrial", "chloroplast", "cytochrome", "gene",
}  # fmt: skip
MOST_EPITHETS = 2


class Span(NamedTuple):
    """A label is spans with a blank between each two."""

    text: str
    italic: bool = False
    bold: bool = False


class Italics(NamedTuple):
    """Sets the names of these genera and of their species in italics. By default it sets none."""

    genera: frozenset[str] | None = None

    @classmethod
    def learnt(cls, tips: Iterable[str], others: Iterable[str]) -> "Italics":
        """The genera are those of the tips' labels, or failing that of the other labels.

        A bracket's "Great apes" has the shape of a binomial, and "Hominidae" that of a genus.
        """
        genera = {genus for label in tips if (genus := _genus_of(label, alone=True))}
        return cls(frozenset(genera or filter(None, (_genus_of(x, alone=False) for x in others))))

    def spans(self, label: str) -> list[Span]:
        """Blanks replace the underscores in a name, but not those of codes such as NC_0129."""
        if self.genera is None:
            return [Span(label)]
        if not (genus := next((x for x in _GENUS.finditer(label) if x[1] in self.genera), None)):
            return [Span(_UNDERSCORE.sub(" ", label))]
        words, end = _words_after(label, genus.end())
        before, after = label[: genus.start()].rstrip(" _"), label[end:].lstrip(" _")
        spans: list[Span] = []
        for word in Span(before), Span(genus[1], True), *words, Span(after):
            if spans and word.text and spans[-1].italic == word.italic:
                spans[-1] = Span(f"{spans[-1].text} {word.text}", word.italic)
            elif word.text:
                spans.append(word)
        return spans


def _genus_of(label: str, alone: bool) -> str | None:
    """The first word that starts a binomial, or if `alone` the label's only word."""
    for genus in _GENUS.finditer(label):
        if _LOWER_CASE_WORD.match(label, genus.end()) or (alone and genus[1] == label):
            return genus[1]
    return None


def _words_after(label: str, at: int) -> tuple[list[Span], int]:
    """The rest of the name whose genus ends at this place, and where the name ends."""
    words, epithets = [], 0
    while found := _LOWER_CASE_WORD.match(label, at):
        word = found[1].rstrip(".")
        is_code = len(word) == 1 or (
            epithets and label[at] == " " and label[found.end() :][:1] == "_"
        )
        if word not in _LINKS and (word in _ENDS or is_code or epithets == MOST_EPITHETS):
            break
        epithets = min(epithets, MOST_EPITHETS - 1) if word in _LINKS else epithets + 1
        words.append(Span(found[1], word not in _LINKS))
        at = found.end()
    return words, at
