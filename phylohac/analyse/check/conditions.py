"""The conditions that distances meet when a tree, or a tree with a clock, gives them exactly.

Three-point: of the three distances among any three taxa, the two largest are equal.
Four-point: of the three ways to sum two disjoint pairs of any four taxa, the two largest are equal.
"""

from dataclasses import dataclass
from itertools import chain, combinations
from math import comb
from typing import TypeAlias

import numpy as np

from phylohac.build.merges import NOISE
from phylohac.model.condensed import row_start
from phylohac.model.matrix import DistanceMatrix
from phylohac.runtime.arrays import Floats, Ints

LEAST_SAMPLE = 300_000
SAMPLES_A_TAXON = 50
TAXA_NAMED = 5

Sampler: TypeAlias = "np.random.Generator | None"
"""What draws sets of taxa when there are too many. Without it, all are examined."""


@dataclass(frozen=True)
class Breach:
    ends: tuple[str, str]
    via: str
    direct: float
    detour: float


@dataclass(frozen=True)
class Triples:
    examined: int
    sampled: bool
    breaches: int
    """The triples that breach the triangle inequality."""
    worst_breach: Breach | None
    deviation: float
    """The mean gap between the two largest distances, as a share of the mean largest."""


@dataclass(frozen=True)
class Misfit:
    name: str
    deviation: float


@dataclass(frozen=True)
class Quartets:
    examined: int
    sampled: bool
    delta: float
    """The mean of (largest sum - middle) / (largest - smallest): 0 on a tree, 1 at worst."""
    deviation: float
    """The mean gap between the two largest sums, as a share of the mean largest."""
    worst_taxa: tuple[Misfit, ...]
    """The same over each taxon's own quartets, largest first; none when all fit exactly."""


def examine_triples(matrix: DistanceMatrix, rng: Sampler = None) -> Triples | None:
    """The triangle inequality and the three-point condition; None below three taxa."""
    if len(matrix) < 3:
        return None
    taxa, sampled = _subsets(len(matrix), 3, rng)
    a, b, c = taxa
    opposite = _between(matrix, b, c), _between(matrix, a, c), _between(matrix, a, b)
    least, middle, most = _ranked(*opposite)
    excess = _beyond_noise(most - (least + middle), most)
    at, worst = excess.argmax(), None
    if excess[at] > 0:
        names = [matrix.names[row] for row in matrix.order[taxa[:, at]]]
        via = names.pop(int(np.argmax([side[at] for side in opposite])))
        worst = Breach((names[0], names[1]), via, float(most[at]), float(least[at] + middle[at]))
    deviation = _share(_beyond_noise(most - middle, most).sum(), most.sum())
    return Triples(len(a), sampled, int(np.count_nonzero(excess)), worst, deviation)


def examine_quartets(matrix: DistanceMatrix, rng: Sampler = None) -> Quartets | None:
    """The four-point condition, overall and for each taxon; None below four taxa."""
    n = len(matrix)
    if n < 4:
        return None
    taxa, sampled = _subsets(n, 4, rng)
    a, b, c, d = taxa
    least, middle, most = _ranked(
        _between(matrix, a, b) + _between(matrix, c, d),
        _between(matrix, a, c) + _between(matrix, b, d),
        _between(matrix, a, d) + _between(matrix, b, c),
    )
    gaps = _beyond_noise(most - middle, most)
    deltas = np.divide(gaps, most - least, out=np.zeros_like(gaps), where=gaps > 0)
    # Each taxon is held to its own sums, or a distant outgroup would always seem the worst.
    own_gaps, own_sums = (np.bincount(taxa.ravel(), np.tile(each, 4), n) for each in (gaps, most))
    own = np.divide(own_gaps, own_sums, out=np.zeros(n), where=own_gaps > 0)
    worst = tuple(
        Misfit(matrix.names[matrix.order[taxon]], float(own[taxon]))
        for taxon in np.argsort(-own, kind="stable")[:TAXA_NAMED]
        if own[taxon] > 0
    )
    return Quartets(len(a), sampled, float(deltas.mean()), _share(gaps.sum(), most.sum()), worst)


def _subsets(n: int, size: int, rng: Sampler) -> tuple[Ints, bool]:
    """Sets of taxa as ascending columns, and whether they are a sample of all that there are."""
    wanted = max(LEAST_SAMPLE, SAMPLES_A_TAXON * n)
    if rng is None or comb(n, size) <= wanted:
        every = np.fromiter(chain.from_iterable(combinations(range(n), size)), np.int64)
        return every.reshape(-1, size).T, False
    drawn = np.sort(rng.integers(n, size=(wanted, size))).T
    return drawn[:, (drawn[1:] > drawn[:-1]).all(axis=0)], True


def _between(matrix: DistanceMatrix, earlier: Ints, later: Ints) -> Floats:
    starts = row_start(len(matrix), earlier)  # type: ignore[arg-type]
    return matrix.packed.take(starts + later - earlier - 1)


def _ranked(x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats, Floats]:
    low, high = np.minimum(x, y), np.maximum(x, y)
    return np.minimum(low, z), np.clip(z, low, high), np.maximum(high, z)


def _beyond_noise(gaps: Floats, scale: Floats) -> Floats:
    return np.where(gaps > NOISE * scale, gaps, 0.0)


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
