"""The `fitted` distance: the one at which a pair's weighted differences are as expected.

A difference weighs more the less likely it is to arise twice, as at a slow site or by a
transversion. Any weights give the true distance in the long run, and these give the best trees.
"""

from typing import NamedTuple, Self

import numpy as np

from phylohac.measure.counts import count_ones, shared_sites
from phylohac.measure.models import SATURATED
from phylohac.measure.planes import (
    DNA,
    KETO,
    KNOWN,
    PYRIMIDINE,
    Alphabet,
    Census,
    letter_codes,
    select,
)
from phylohac.measure.solving import GRID, solve
from phylohac.measure.substitution import Process, over_gamma, published
from phylohac.measure.sums import pair_sums
from phylohac.runtime.arrays import Bytes, Floats, Ints, Words
from phylohac.runtime.kernels import borrowing, inlined, prepared

# Weights are whole numbers up to this, so that their sums are exact in any order.
HEAVIEST = 1000
LEAST_LOG_ODDS = 0.01
# In a row's layers, the planes are followed by the weight of each kind of difference.
AC, AG, AT, CG, CT, GT = range(KETO + 1, KETO + 7)


class SiteModel(NamedTuple):
    """The sites of an alignment in classes, each with a rate of its own."""

    classes: Ints
    """Of each site."""
    weights: Words
    """[class, a, b] for two letters; 0 if they are the same or one is unknown."""
    expected: Floats
    """[class, d] is the mean weight of a site, at each distance of `GRID`."""
    scale: float = 1.0
    """What every distance is multiplied by."""

    @classmethod
    def even(cls, alphabet: Alphabet, n_sites: int) -> Self:
        """One rate and no weights: JC69 for DNA, and LG for protein."""
        process = Process.of(np.ones(6), np.ones(4)) if alphabet is DNA else published("lg")
        return cls.of(process, np.zeros(n_sites, np.int64), np.ones(1))

    @classmethod
    def of(
        cls,
        process: Process,
        classes: Ints,
        rates: Floats,
        typical: float | None = None,
        shapes: Floats | None = None,
    ) -> Self:
        """Each weight is the log-odds against that difference at the `typical` distance, or 1.

        With `shapes`, the rates within each class follow a gamma distribution.
        """
        weights = np.tile(1 - np.eye(len(process.frequencies)), (len(rates), 1, 1))
        if typical is not None:
            joint = process.joint(rates * typical)
            same = np.einsum("caa->ca", joint)
            odds = same[:, :, None] * same[:, None, :] / np.square(joint)
            weights *= np.maximum(np.log(odds), LEAST_LOG_ODDS)
            weights = np.ceil(weights * (HEAVIEST / weights.max()))
        terms = np.einsum("cab,ak,bk->ck", weights, process.vectors, process.vectors)
        exponents = np.multiply.outer(np.outer(rates, GRID), process.eigenvalues)
        if shapes is not None:
            exponents = over_gamma(exponents, shapes[:, None, None])
        expected = SATURATED * np.einsum("ck,cdk->cd", terms, np.expm1(exponents))
        return cls(classes, np.pad(weights, [(0, 0), (0, 1), (0, 1)]).astype(np.uint64), expected)


class Bases(NamedTuple):
    """The varying sites of DNA, with each class in words of its own."""

    planes: Words
    weights: Words
    """For each word, those of AC, AG, AT, CG, CT and GT."""

    @classmethod
    def of(cls, planes: Words, sites: Ints, model: SiteModel) -> Self:
        chosen, classes = _in_words_by_class(planes, sites, model.classes)
        return cls(chosen, model.weights[:, [0, 0, 0, 1, 1, 2], [1, 2, 3, 2, 3, 3]][classes])

    @property
    def layers(self) -> int:
        return 3 * len(self.planes)

    def take(self, kept: Ints) -> Self:
        return self._replace(planes=self.planes.take(kept, axis=2))

    def weighed(self, rows: Ints, columns: range) -> Floats:
        ours = np.empty((len(self.planes), GT + 1, len(rows)), np.uint64)
        ours[:, :AC], ours[:, AC:] = self.planes.take(rows, axis=2), self.weights[:, :, None]
        return pair_sums(_weight_of_bases, ours, np.arange(len(rows)), columns, self.planes, 6)


class AminoAcids(NamedTuple):
    """The varying sites of protein."""

    codes: Bytes
    classes: Ints
    weights: Words

    @classmethod
    def of(cls, planes: Words, sites: Ints, model: SiteModel) -> Self:
        return cls(letter_codes(planes, sites), model.classes[sites], model.weights)

    @property
    def layers(self) -> int:
        return len(self.classes)

    def take(self, kept: Ints) -> Self:
        return self._replace(codes=self.codes[kept])

    def weighed(self, rows: Ints, columns: range) -> Floats:
        sums = np.empty((len(rows), len(columns)))
        prepared(_weigh_amino_acids, sums.size * self.layers)(*self, rows, columns.start, sums)
        return sums


class WeightedSites(NamedTuple):
    varying: Bases | AminoAcids
    patchy: Words
    """The plane of known letters at the sites that only some sequences know, by class."""
    ends: Ints
    """The word of `patchy` at which each of its classes ends."""
    table: Floats
    """For `solve`: 1, then minus the expected weight of all the complete sites, and of a site of
    each class in `patchy`."""
    scale: float

    @classmethod
    def of(cls, planes: Words, found: Census, sites: Ints, model: SiteModel) -> Self:
        kind = Bases if planes.shape[1] == KETO + 1 else AminoAcids
        varying = kind.of(planes, sites[found.varying[sites]], model)
        is_complete = found.complete[sites]
        complete = np.bincount(model.classes[sites[is_complete]], minlength=len(model.expected))
        some = sites[~is_complete & found.seen[sites]]
        patchy, classes = _in_words_by_class(planes, some, model.classes, depth=1)
        words = np.bincount(classes, minlength=len(model.expected))
        in_all = np.einsum("c,cd->d", complete, model.expected)
        table = np.vstack([np.ones(len(GRID)), -in_all, -model.expected[words > 0]]).T.copy()
        return cls(varying, patchy, np.cumsum(words[words > 0]), table, model.scale)

    @property
    def layers(self) -> int:
        return self.varying.layers + len(self.patchy) + 14 * len(self.table[0])

    def take(self, kept: Ints) -> Self:
        return self._replace(varying=self.varying.take(kept), patchy=self.patchy.take(kept, axis=2))

    def distances(self, rows: Ints, columns: range) -> Floats:
        tallies = np.empty((len(rows), len(columns), self.table.shape[1]))
        tallies[:, :, 0], tallies[:, :, 1] = self.varying.weighed(rows, columns), 1
        for at, planes in enumerate(np.split(self.patchy, self.ends)[:-1], 2):
            tallies[:, :, at] = shared_sites(planes, rows, columns)
        distances = solve(tallies.reshape(-1, self.table.shape[1]), self.table)
        distances *= self.scale
        return distances.reshape(len(rows), len(columns))


def _in_words_by_class(
    planes: Words, sites: Ints, classes: Ints, depth: int | None = None
) -> tuple[Words, Ints]:
    """The planes of these sites, each class padded with unknown sites, and each word's class."""
    sites = sites[np.argsort(classes[sites], kind="stable")]
    sizes = np.bincount(classes[sites])
    words = -(-sizes // 64)
    spare = 64 * words - sizes
    places = np.arange(len(sites)) + np.repeat(np.cumsum(spare) - spare, sizes)
    # Padding that counts up from site 0 is copied in one run.
    padded, is_site = np.arange(64 * words.sum()) % 64, np.zeros(64 * words.sum(), np.bool_)
    padded[places], is_site[places] = sites, True
    chosen = select(planes, padded, depth)
    chosen &= np.packbits(is_site, bitorder="little").view("<u8")[:, None, None]
    return chosen, np.repeat(np.arange(len(words)), words)


@inlined
def _weight_of_bases(a: Words, b: Words, word: int, i: int, j: int) -> np.uint64:
    pyrimidine, keto = a[word, PYRIMIDINE, i], a[word, KETO, i]
    known = a[word, KNOWN, i] & b[word, KNOWN, j]
    other_ring = known & (pyrimidine ^ b[word, PYRIMIDINE, j])
    other_group = known & (keto ^ b[word, KETO, j])
    ac_or_gt, ag_or_ct = other_ring & ~other_group, other_group & ~other_ring
    at_or_cg, c_or_g = other_ring & other_group, pyrimidine ^ keto
    total: np.uint64 = (
        a[word, AC, i] * count_ones(ac_or_gt & ~keto)
        + a[word, GT, i] * count_ones(ac_or_gt & keto)
        + a[word, AG, i] * count_ones(ag_or_ct & ~pyrimidine)
        + a[word, CT, i] * count_ones(ag_or_ct & pyrimidine)
        + a[word, AT, i] * count_ones(at_or_cg & ~c_or_g)
        + a[word, CG, i] * count_ones(at_or_cg & c_or_g)
    )
    return total


@borrowing
def _weigh_amino_acids(
    codes: Bytes, classes: Ints, weights: Words, rows: Ints, first: int, sums: Floats
) -> None:
    for k in range(len(rows)):
        for j in range(sums.shape[1]):
            one, other, total = codes[rows[k]], codes[first + j], np.uint64(0)
            for site in range(len(one)):
                total += weights[np.uint64(classes[site]), one[site], other[site]]
            sums[k, j] = total
