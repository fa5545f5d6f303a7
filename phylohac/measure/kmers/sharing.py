"""How many hashes each pair of sketches shares, with no pair's lists ever merged.

A hash that one genome alone has is dropped. One that many have is a bit in a plane, so 64 are
compared at once. One that few have lists those few. Memory stays within that of the sketches.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from phylohac.measure.counts import shared_sites
from phylohac.measure.presence import presence_words
from phylohac.runtime.arrays import Floats, Ints, Words
from phylohac.runtime.kernels import borrowing, prepared
from phylohac.runtime.parallel import stream_tasks

# A hash is common when one genome in this many has it.
COMMON = 32


class Sharing(NamedTuple):
    common: Words
    """[word of 64 hashes, 1, genome]"""
    rare: list[Ints]
    """For each genome, the numbers of its rare hashes."""
    holders: Ints
    """The genomes that have rare hash h are those from `starts[h]` up to `starts[h + 1]`."""
    starts: Ints

    @classmethod
    def of(cls, sketches: Sequence[Words]) -> Self:
        shared, times = _repeated(np.concatenate(sketches))
        is_common = times * COMMON >= len(sketches)
        bits = int(is_common.sum())
        numbers = np.where(is_common, np.cumsum(is_common), bits + np.cumsum(~is_common)) - 1
        common = np.empty((-(-bits // 64), 1, len(sketches)), np.uint64)
        rare: list[Ints] = []
        for words, others in stream_tasks(_numbered, sketches, shared=(shared, numbers, bits)):
            common[:, 0, len(rare)] = words
            rare.append(others)
        return cls._listing(common, rare)

    @classmethod
    def _listing(cls, common: Words, rare: list[Ints]) -> Self:
        pairs = np.concatenate([own * len(rare) + genome for genome, own in enumerate(rare)])
        pairs.sort()
        starts = np.cumulative_sum(np.bincount(pairs // len(rare)), include_initial=True)
        return cls(common, rare, pairs % len(rare), starts)

    @property
    def terms(self) -> int:
        return len(self.common) + len(self.holders) // (COMMON * len(self.rare)) + 1

    def take(self, kept: Ints) -> Self:
        return self._listing(self.common.take(kept, axis=2), [self.rare[at] for at in kept])

    def counts(self, rows: Ints, columns: range) -> Floats:
        """A genome's count with itself leaves out what it alone has."""
        counts = shared_sites(self.common, rows, columns)
        if len(self.holders) and len(rows):
            own, usual = self.rare[rows[0]], len(self.holders) / len(self.rare)
            met = (self.starts[own + 1] - self.starts[own]).sum()
            add = prepared(_add_rare, len(rows) * (usual + met))
            for row, target in zip(rows.tolist(), counts, strict=True):
                add(self.rare[row], self.holders, self.starts, columns.start, target)
        return counts


def _repeated(hashes: Words) -> tuple[Words, Ints]:
    """Those that come more than once, ascending, and how often. It sorts them in place."""
    hashes.sort()
    repeats = np.concatenate([[False], hashes[1:] == hashes[:-1], [False]])
    firsts, lasts = np.flatnonzero(repeats[1:] != repeats[:-1]).reshape(-1, 2).T
    return hashes[firsts], lasts - firsts + 1


def _numbered(shared: Words, numbers: Ints, bits: int, hashes: Words) -> tuple[Words, Ints]:
    """A genome's common hashes as bits, and the numbers of its rare ones."""
    places = np.searchsorted(shared, hashes)
    places = places[places < len(shared)]
    own = numbers[places[shared[places] == hashes[: len(places)]]]
    present = np.zeros(bits, np.bool_)
    present[own[own < bits]] = True
    return presence_words(present), own[own >= bits] - bits


@borrowing
def _add_rare(own: Ints, holders: Ints, starts: Ints, first: int, counts: Floats) -> None:
    for number in own:
        for at in range(starts[number], starts[number + 1]):
            if 0 <= holders[at] - first < len(counts):
                counts[holders[at] - first] += 1
