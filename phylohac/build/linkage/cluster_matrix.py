"""The matrix of the clusters that stand when a phase begins, and the search for the nearest."""

from typing import NamedTuple

import numpy as np

from phylohac.build.linkage.formulas import Linkage, denoised, pair_key, tie_ceiling
from phylohac.model.condensed import row_start
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.at_once import at_once, least, plus, where
from phylohac.runtime.bits import bits_of
from phylohac.runtime.kernels import kernel

LARGEST_INTEGER = 2**63 - 1
ABSORBED = LARGEST_INTEGER
"""The `formed_at` of a cluster that has gone into another. It is later than any merge."""


class ClusterMatrix(NamedTuple):
    """Clusters in the order of their first taxon's name."""

    values: Floats
    """Their totals, condensed and read-only; at first the user's own matrix."""
    to_square: bool
    """Whether `values` are plain distances that the linkage needs squared."""
    mass: Floats
    within: Floats
    node: Ints
    """Each cluster's number in the tree."""


def matrix_of_taxa(values: Floats, n: int, linkage: Linkage) -> ClusterMatrix:
    return ClusterMatrix(values, linkage.squared, np.ones(n), np.zeros(n), np.arange(n))


@kernel
def as_total(value: float, to_square: bool) -> float:
    return value * value if to_square else value


@kernel
def fetch_row(values: Floats, to_square: bool, i: int, formed_at: Ints, row: Floats) -> None:
    """Fill `row` with the totals from cluster i to every cluster that is not absorbed."""
    n, at = len(row), i - 1
    for j in range(i):
        # Each step down the column misses the cache, so the absorbed all read the first value.
        row[j] = as_total(values[np.uint64(at * (formed_at[j] != ABSORBED))], to_square)
        at += n - j - 2
    row[i] = 0.0
    source, target = values[row_start(n, i) :], row[i + 1 :]
    for j in at_once(len(target)):
        target[j] = as_total(source[j], to_square)


@kernel
def fill_keys(
    linkage: Linkage,
    totals: Floats,
    to_square: bool,
    x: int,
    mass: Floats,
    within: Floats,
    formed_at: Ints,
    keys: Floats,
) -> None:
    """The keys from x to the last `len(totals)` clusters; infinite unless formed before x."""
    mass_x, within_x, x_formed_at = mass[x], within[x], formed_at[x]
    skipped = len(mass) - len(totals)
    mass, within, formed_at = mass[skipped:], within[skipped:], formed_at[skipped:]
    for j in at_once(len(totals)):
        total = as_total(totals[j], to_square)
        key = denoised(pair_key(linkage, total, mass_x, mass[j], within_x, within[j]))
        keys[j] = where(formed_at[j] < x_formed_at, key, np.inf)


@kernel
def nearest_of(linkage: Linkage, keys: Floats, others: Ints) -> tuple[float, int, bool]:
    """The smallest key, the first cluster that has it, and whether another one ties with it."""
    # Non-negative floats order as their bits do, and only a minimum of integers is vectorised.
    lowest = LARGEST_INTEGER
    for j in at_once(len(keys)):
        lowest = least(lowest, bits_of(keys[j]))
    if lowest == LARGEST_INTEGER:
        return np.inf, -1, False
    key = float(np.int64(lowest).view(np.float64))
    if key == np.inf:
        return np.inf, -1, False
    ceiling, nearest, close = tie_ceiling(linkage, key), LARGEST_INTEGER, 0
    for j in at_once(len(keys)):
        nearest = least(nearest, where(keys[j] == key, others[j], LARGEST_INTEGER))
        close = plus(close, keys[j] <= ceiling)
    return key, nearest, close > 1
