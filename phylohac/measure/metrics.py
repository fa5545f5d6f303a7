"""Metrics for feature tables: each gives a block of distances from [feature, 1, sample] layers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from phylohac.measure.presence import jaccard
from phylohac.measure.sums import Layers, pair_sums
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import inlined


class Metric(NamedTuple):
    name: str
    title: str
    block: Callable[[Layers, Ints, range], Floats]
    unit: str = ""
    numeric: bool = True
    """Whether the features are quantities, which have means, or else labels."""


@inlined
def _squared_gap(a: Floats, b: Floats, feature: int, i: int, j: int) -> float:
    gap: float = a[feature, 0, i] - b[feature, 0, j]
    return gap * gap


@inlined
def _gap(a: Floats, b: Floats, feature: int, i: int, j: int) -> float:
    gap: float = a[feature, 0, i] - b[feature, 0, j]
    return abs(gap)


@inlined
def _called_and_different(a: Layers, b: Layers, locus: int, i: int, j: int) -> np.int16:
    """An uncalled locus is -1."""
    one, other = a[locus, 0, i], b[locus, 0, j]
    return np.int16((one != other) & (one >= 0) & (other >= 0))


@inlined
def _called(a: Layers, b: Layers, locus: int, i: int, j: int) -> np.int16:
    return np.int16((a[locus, 0, i] >= 0) & (b[locus, 0, j] >= 0))


def _euclidean(layers: Floats, rows: Ints, columns: range) -> Floats:
    squares = pair_sums(_squared_gap, layers, rows, columns)
    return np.sqrt(squares, out=squares)


def _manhattan(layers: Floats, rows: Ints, columns: range) -> Floats:
    return pair_sums(_gap, layers, rows, columns)


def _correlation(layers: Floats, rows: Ints, columns: range) -> Floats:
    """For centred samples of unit length, 1 - r is half the squared gap, and loses no digits."""
    squares = pair_sums(_squared_gap, layers, rows, columns)
    squares /= 2
    return squares


def _alleles(layers: Layers, rows: Ints, columns: range) -> Floats:
    return pair_sums(_called_and_different, layers, rows, columns)


def shared_loci(layers: Layers, rows: Ints, columns: range) -> Floats:
    return pair_sums(_called, layers, rows, columns)


METRICS = {
    metric.name: metric
    for metric in [
        Metric("euclidean", "Euclidean distances", _euclidean),
        Metric("manhattan", "Manhattan distances", _manhattan),
        Metric("correlation", "Pearson correlation distances", _correlation, "1 - r"),
        Metric("jaccard", "Jaccard distances", jaccard, "1 - J"),
        Metric("alleles", "counts of differing alleles", _alleles, "alleles", numeric=False),
    ]
}
