"""Diploid genotypes: a VCF's calls, or an alignment whose ambiguity codes are heterozygotes.

Their distance is the share of two samples' alleles that are not identical by state.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from phylohac.measure.counts import count_ones, shared_sites
from phylohac.measure.planes import CELLS_A_TASK, KNOWN, Alphabet, Census, select
from phylohac.measure.sums import pair_sums
from phylohac.runtime.arrays import Floats, Ints, Words
from phylohac.runtime.kernels import inlined
from phylohac.runtime.parallel import map_tasks

# After the plane of known calls comes one for the carriers of each base.
GENOTYPES = Alphabet("heterozygous calls", ("ACGTURYKMSW", "AMRW", "CMSY", "GKRS", "TUKWY"), 0.75)
ONE, OTHER = range(2)


class Dosages(NamedTuple):
    """Varying sites as two planes: who carries one base, and who carries any other.

    A site of three or four bases is held once for each base, which counts each difference twice.
    """

    two_bases: Words
    more_bases: Words
    patchy: Words
    """The plane of known calls, at the sites that only some samples know."""
    complete: int
    """How many sites all the samples know."""

    @classmethod
    def of(cls, planes: Words, found: Census, sites: Ints) -> Self:
        """`planes` are those of GENOTYPES, and the sites may repeat."""
        split, many = np.empty_like(planes[:, :2]), np.empty(len(planes), "<u8")
        map_tasks(_split_at_first_base, _pieces(planes), shared=(planes, split, many))
        has_more = np.unpackbits(many.view(np.uint8), bitorder="little")[sites] > 0
        bases = select(planes, sites[has_more])[:, KNOWN + 1 :]
        others = [np.bitwise_or.reduce(np.delete(bases, at, axis=1), axis=1) for at in range(4)]
        is_complete = found.complete[sites]
        return cls(
            select(split, sites[found.varying[sites] & ~has_more]),
            np.concatenate([np.stack([bases[:, at], others[at]], axis=1) for at in range(4)]),
            select(planes, sites[found.seen[sites] & ~is_complete], 1),
            int(np.count_nonzero(is_complete)),
        )

    @property
    def layers(self) -> int:
        return len(self.two_bases) + len(self.more_bases) + len(self.patchy)

    def take(self, kept: Ints) -> Self:
        two_bases, more_bases, patchy = (planes.take(kept, axis=2) for planes in self[:3])
        return self._replace(two_bases=two_bases, more_bases=more_bases, patchy=patchy)

    def distances(self, rows: Ints, columns: range) -> Floats:
        unshared = pair_sums(_dosage_gap, self.two_bases, rows, columns)
        if len(self.more_bases):
            unshared += pair_sums(_dosage_gap, self.more_bases, rows, columns) / 2
        return unshared / (2 * (shared_sites(self.patchy, rows, columns) + self.complete))


def _pieces(planes: Words) -> list[slice]:
    step = max(1, CELLS_A_TASK // planes[0].size)
    return [slice(start, start + step) for start in range(0, len(planes), step)]


def _split_at_first_base(planes: Words, split: Words, many: Words, words: slice) -> None:
    """Fill in the two planes for each site's first base, and mark the sites of three or four."""
    _, a, c, g, t = planes[words].transpose(1, 0, 2)
    _, has_a, has_c, has_g, has_t = np.bitwise_or.reduce(planes[words], axis=2).T[:, :, None]
    split[words, ONE] = a | c & ~has_a | g & ~(has_a | has_c)
    split[words, OTHER] = c & has_a | g & (has_a | has_c) | t
    many[words] = (has_a & has_c & (has_g | has_t) | has_g & has_t & (has_a | has_c))[:, 0]


@inlined
def _dosage_gap(a: Words, b: Words, word: int, i: int, j: int) -> np.uint64:
    """By how many copies of the one base two calls differ. An unknown call is in neither plane."""
    known = (a[word, ONE, i] | a[word, OTHER, i]) & (b[word, ONE, j] | b[word, OTHER, j])
    return count_ones(known & (a[word, ONE, i] ^ b[word, ONE, j])) + count_ones(
        known & (a[word, OTHER, i] ^ b[word, OTHER, j])
    )


def has_heterozygote(planes: Words) -> bool:
    return any(heterozygotes_by_piece(planes))


def heterozygotes_by_piece(planes: Words) -> Iterator[int]:
    """Only such a call is in an odd number of planes: the known, and two bases."""
    for words in _pieces(planes):
        yield int(np.bitwise_count(np.bitwise_xor.reduce(planes[words], axis=1)).sum())
