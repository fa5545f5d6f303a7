"""Models of sequence change: each turns a block's counts of sites into distances.

A formula gives NaN or infinity where a pair is saturated. docs/distances.md has the sources.
"""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from phylohac.measure.counts import Counts
from phylohac.measure.genotypes import GENOTYPES
from phylohac.measure.planes import DNA, PROTEIN, Alphabet
from phylohac.runtime.arrays import Floats

# Rounding must not turn a pair that is exactly saturated into a large finite distance.
SATURATED = 1 - 1e-12
# These correct the share of differing sites upward, so many differences rule out a close pair.
NEVER_BELOW_P = ("p", "jc69", "k80", "f81", "f84", "t92", "tn93", "poisson", "kimura")


class Model(NamedTuple):
    name: str
    title: str
    formula: Callable[[Counts, float | None], Floats]
    alphabets: tuple[Alphabet, ...] = (DNA,)
    per_site: bool = True
    takes_gamma: bool = False
    needs_frequencies: bool = False
    needs_base_pairs: bool = False
    unit: str = "substitutions per site"

    @property
    def is_solved(self) -> bool:
        """Whether it has no formula, so that a `Solver` finds its distances."""
        return self.formula is _solved


def _corrected(change: Floats, limit: float, gamma: float | None) -> Floats:
    """-b ln(1 - x / b), or its mean over gamma rates, for a change x that saturates at b."""
    if limit == 0:  # A base is absent, and so is every change that would involve it.
        return 0 * change
    logarithm: Floats = change / -limit
    logarithm[logarithm < -SATURATED] = np.nan
    np.log1p(logarithm, out=logarithm)
    if gamma is not None:
        logarithm = -gamma * np.expm1(logarithm / -gamma)
    logarithm *= -limit
    return logarithm


def _snps(counts: Counts, gamma: float | None) -> Floats:
    return counts.differences()


def _p(counts: Counts, gamma: float | None) -> Floats:
    return counts.differences() / counts.shared


def _jc69(counts: Counts, gamma: float | None) -> Floats:
    return _corrected(_p(counts, None), 3 / 4, gamma)


def _f81(counts: Counts, gamma: float | None) -> Floats:
    return _corrected(_p(counts, None), 1 - sum(f * f for f in counts.frequencies), gamma)


def _transitions_and_transversions(counts: Counts) -> tuple[Floats, Floats]:
    transversions = counts.transversions()
    return (counts.differences() - transversions) / counts.shared, transversions / counts.shared


def _two_rates(
    p: Floats, q: Floats, limit: float, share: float, q_limit: float, gamma: float | None
) -> Floats:
    """The form of K80, T92 and F84: p + share * q saturates at `limit`, and q at `q_limit`."""
    return _corrected(p + share * q, limit, gamma) + (1 - share) * _corrected(q, q_limit, gamma)


def _k80(counts: Counts, gamma: float | None) -> Floats:
    return _two_rates(*_transitions_and_transversions(counts), 1 / 2, 1 / 2, 1 / 2, gamma)


def _t92(counts: Counts, gamma: float | None) -> Floats:
    a, c, g, t = counts.frequencies
    h = 2 * (c + g) * (a + t)
    return _two_rates(*_transitions_and_transversions(counts), h, h, 1 / 2, gamma)


def _f84(counts: Counts, gamma: float | None) -> Floats:
    a, c, g, t = counts.frequencies
    r, y = a + g, c + t
    big_a, big_b = _ratio(a * g, r) + _ratio(c * t, y), a * g + c * t
    p, q = _transitions_and_transversions(counts)
    return _two_rates(p, q, 2 * big_a, _ratio(big_a - big_b, r * y), 2 * r * y, gamma)


def _tn93(counts: Counts, gamma: float | None) -> Floats:
    a, c, g, t = counts.frequencies
    r, y = a + g, c + t
    purine, transversions = counts.purine_transitions(), counts.transversions()
    pyrimidine = counts.differences() - transversions - purine
    q = transversions / counts.shared
    share_r, share_y = _ratio(a * g, r * r), _ratio(c * t, y * y)
    return (
        _corrected(purine / counts.shared + share_r * q, 2 * r * share_r, gamma)
        + _corrected(pyrimidine / counts.shared + share_y * q, 2 * y * share_y, gamma)
        + (1 - share_r - share_y) * _corrected(q, 2 * r * y, gamma)
    )


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _logdet(counts: Counts, gamma: float | None) -> Floats:
    size = np.square(np.square(counts.shared / 4))
    return np.maximum(np.log(size / _determinant(counts.base_pairs())) / 4, 0.0)


def _paralinear(counts: Counts, gamma: float | None) -> Floats:
    table = counts.base_pairs()
    size = np.sqrt(_product_of_margins(table) * _product_of_margins(_transposed(table)))
    return np.maximum(np.log(size / _determinant(table)) / 4, 0.0)


def _transposed(table: list[list[Floats]]) -> list[list[Floats]]:
    return [list(column) for column in zip(*table, strict=True)]


def _product_of_margins(table: list[list[Floats]]) -> Floats:
    a, c, g, t = (row[0] + row[1] + row[2] + row[3] for row in table)
    return (a * c) * (g * t)


def _determinant(table: list[list[Floats]]) -> Floats:
    """Laplace's expansion by rows and by columns, so that it rounds alike for either order."""
    return (_by_minors(*table) + _by_minors(*_transposed(table))) / 2


def _by_minors(a: list[Floats], c: list[Floats], g: list[Floats], t: list[Floats]) -> Floats:
    total = np.zeros_like(a[0])
    pairs = list(combinations(range(4), 2))
    for (i, j), (k, m) in zip(pairs, reversed(pairs), strict=True):
        total += (-1) ** (i + j + 1) * (a[i] * c[j] - a[j] * c[i]) * (g[k] * t[m] - g[m] * t[k])
    return total


def _poisson(counts: Counts, gamma: float | None) -> Floats:
    return _corrected(_p(counts, None), 1, gamma)


def _kimura(counts: Counts, gamma: float | None) -> Floats:
    p = _p(counts, None)
    return _corrected(p + 0.2 * p * p, 1, None)


def _solved(counts: Counts, gamma: float | None) -> Floats:
    return counts.solved()


MODELS = {
    model.name: model
    for model in [
        Model("snps", "SNP", _snps, (DNA, PROTEIN), per_site=False, unit="SNPs"),
        Model("p", "uncorrected p", _p, (DNA, PROTEIN), unit="differences per site"),
        Model("ibs", "allele-sharing", _solved, (DNA, GENOTYPES), unit="differences per allele"),
        Model("jc69", "JC69", _jc69, takes_gamma=True),
        Model("k80", "K80", _k80, takes_gamma=True),
        Model("f81", "F81", _f81, takes_gamma=True, needs_frequencies=True),
        Model("f84", "F84", _f84, takes_gamma=True, needs_frequencies=True),
        Model("t92", "T92", _t92, takes_gamma=True, needs_frequencies=True),
        Model("tn93", "TN93", _tn93, takes_gamma=True, needs_frequencies=True),
        Model("logdet", "LogDet", _logdet, needs_base_pairs=True),
        Model("paralinear", "paralinear", _paralinear, needs_base_pairs=True),
        Model("poisson", "Poisson", _poisson, (PROTEIN,), takes_gamma=True),
        Model("kimura", "Kimura protein", _kimura, (PROTEIN,)),
        Model("lg", "LG", _solved, (PROTEIN,), takes_gamma=True),
        Model("wag", "WAG", _solved, (PROTEIN,), takes_gamma=True),
        Model("jtt", "JTT", _solved, (PROTEIN,), takes_gamma=True),
        Model("fitted", "model-fitted", _solved, (DNA, PROTEIN)),
    ]
}
