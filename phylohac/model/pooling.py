"""One list of taxa for many genes, each of which has its own."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phylohac.errors import listing, note
from phylohac.model.names import in_name_order, loose_spelling
from phylohac.runtime.arrays import Ints


class GeneTaxa(NamedTuple):
    names: tuple[str, ...]
    """In name order."""
    places: list[Ints]
    """For each gene, where each of its names stands among those."""


def pool_of(genes: Sequence[Sequence[str]]) -> GeneTaxa:
    """Spellings such as `Pan paniscus` and `Pan_paniscus` are one taxon, unless a gene has both."""
    uses: Counter[str] = Counter()
    for own in genes:
        uses.update(own)
    usual = _usual_spellings(genes, uses)
    names = [name for name in uses if name not in usual]
    names = in_name_order(names)
    place = {name: at for at, name in enumerate(names)}
    place |= {name: place[other] for name, other in usual.items()}
    if usual:
        pairs = [f"{name} = {usual[name]}" for name in sorted(usual)]
        message = f"names that differ only in spelling are one taxon: {listing(pairs, 3)}."
        note("respelled", message, routine=True)
    return GeneTaxa(
        tuple(names), [np.fromiter(map(place.__getitem__, own), np.int64) for own in genes]
    )


def _usual_spellings(genes: Sequence[Sequence[str]], uses: Counter[str]) -> dict[str, str]:
    """For each rarer spelling of a name, the commonest."""
    spellings = defaultdict(list)
    for name in sorted(uses, key=lambda name: (-uses[name], name)):
        spellings[loose_spelling(name)].append(name)
    usual = {name: alike[0] for alike in spellings.values() if alike[1:] for name in alike}
    doubtful: set[str] = set()
    for own in genes if usual else ():
        counts = Counter(usual[name] for name in own if name in usual)
        doubtful.update(name for name, count in counts.items() if count > 1)
    return {name: other for name, other in usual.items() if name != other and other not in doubtful}
