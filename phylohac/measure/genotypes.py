"""Diploid genotypes: a VCF's calls, or an alignment whose ambiguity codes are heterozygotes."""

import numpy as np

from phylohac.measure.counts import Counts, count_ones
from phylohac.measure.planes import KNOWN, Alphabet
from phylohac.runtime.arrays import Floats, Words
from phylohac.runtime.kernels import kernel

# After the plane of known calls comes one for the carriers of each base.
GENOTYPES = Alphabet("heterozygous calls", ("ACGTURYKMSW", "AMRW", "CMSY", "GKRS", "TUKWY"), 0.75)
A, C, G, T = range(1, 5)


def ibs(counts: Counts, gamma: float | None) -> Floats:
    """The share of two samples' alleles that are not identical by state."""
    return counts.at_varying_sites(_unshared_alleles) / (2 * counts.shared)


@kernel
def _unshared_alleles(a: Words, b: Words, word: int, i: int, j: int) -> np.uint64:
    """One where the genotypes differ, and another where they have no base in common."""
    different = common = np.uint64(0)
    for base in range(A, T + 1):
        different |= a[word, base, i] ^ b[word, base, j]
        common |= a[word, base, i] & b[word, base, j]
    known = a[word, KNOWN, i] & b[word, KNOWN, j]
    return count_ones(known & different) + count_ones(known & ~common)


def has_heterozygote(planes: Words) -> bool:
    """Only such a call is in an odd number of planes: the known, and two bases."""
    for start in range(0, len(planes), 64):
        if np.bitwise_xor.reduce(planes[start : start + 64], axis=1).any():
            return True
    return False
