"""The most likely distance between two proteins, under a published table of rates."""

from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from phylohac.measure.planes import AMINO_ACIDS
from phylohac.measure.solving import GRID, solve
from phylohac.measure.substitution import over_gamma, published
from phylohac.runtime.arrays import Bytes, Floats, Ints
from phylohac.runtime.kernels import borrowing, prepared

# The 210 unordered pairs of amino acids are numbered. Any pair with an unknown letter comes last.
_FIRST, _SECOND = np.triu_indices(len(AMINO_ACIDS))
_NUMBER = np.full((len(AMINO_ACIDS) + 1,) * 2, len(_FIRST))
_NUMBER[_FIRST, _SECOND] = _NUMBER[_SECOND, _FIRST] = np.arange(len(_FIRST))

PAIRS_AT_ONCE = 512


class Residues(NamedTuple):
    codes: Bytes
    """As `letter_codes` gives them."""
    table: str
    gamma: float | None

    @property
    def layers(self) -> int:
        return int(self.codes.shape[1]) + 14 * len(_FIRST)

    def take(self, kept: Ints) -> Self:
        return self._replace(codes=self.codes[kept])

    def distances(self, rows: Ints, columns: range) -> Floats:
        distances, slopes = np.empty(len(rows) * len(columns)), _slopes(self.table, self.gamma)
        count_pairs = prepared(_count_pairs, len(distances) * self.codes.shape[1])
        for start in range(0, len(distances), PAIRS_AT_ONCE):
            pairs = np.arange(start, min(start + PAIRS_AT_ONCE, len(distances)))
            row, column = np.divmod(pairs, len(columns))
            tallies = np.zeros((len(pairs), len(_FIRST) + 1))
            count_pairs(self.codes, rows[row], column + columns.start, _NUMBER, tallies)
            distances[pairs] = solve(tallies, slopes)
        return distances.reshape(len(rows), len(columns))


@lru_cache(maxsize=4)
def _slopes(table: str, gamma: float | None) -> Floats:
    """At each distance d, d times the slope of a site's log-likelihood, for each pair of letters.

    The factor d keeps it finite at zero, where it is 1 for a difference.
    """
    process = published(table)
    exponent = GRID[1:, None] * process.eigenvalues
    slope = exponent
    if gamma is not None:
        exponent, slope = over_gamma(exponent, gamma), exponent / (1 - exponent / gamma)
    joint = process.by_letters(np.expm1(exponent)) + np.diag(process.frequencies)
    slopes = (process.by_letters(slope * np.exp(exponent)) / joint)[:, _FIRST, _SECOND]
    return np.ascontiguousarray(np.vstack([_FIRST != _SECOND, slopes]))


@borrowing
def _count_pairs(codes: Bytes, ones: Ints, others: Ints, number: Ints, tallies: Floats) -> None:
    for pair in range(len(tallies)):
        one, other = codes[ones[pair]], codes[others[pair]]
        for site in range(len(one)):
            tallies[pair, number[one[site], other[site]]] += 1
