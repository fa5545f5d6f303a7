"""The clusters that stand when a phase begins, and the search for the nearest of them."""

from typing import NamedTuple

import numpy as np

from phylohac.build.linkage.formulas import Linkage, denoised, pair_key, tie_ceiling
from phylohac.model.condensed import row_start
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import kernel

NEVER = 2**63 - 1


class Stage(NamedTuple):
    """Clusters in the order of their first taxon's name."""

    values: Floats
    """Their totals, condensed and read-only; at first the user's own matrix."""
    to_square: bool
    mass: Floats
    within: Floats
    node: Ints


def first_stage(values: Floats, n: int, linkage: Linkage) -> Stage:
    return Stage(values, linkage.squared, np.ones(n), np.zeros(n), np.arange(n))


@kernel
def as_total(value: float, to_square: bool) -> float:
    return value * value if to_square else value


@kernel
def fetch_row(values: Floats, to_square: bool, i: int, born: Ints, row: Floats) -> None:
    """Fill `row` with the totals from cluster i to every cluster that is not gone."""
    n, at = len(row), i - 1
    for j in range(i):
        # Each step down the column misses the cache, so the gone all read the first value.
        row[j] = as_total(values[np.uint64(at * (born[j] != NEVER))], to_square)
        at += n - j - 2
    row[i] = 0.0
    source, target = values[row_start(n, i) :], row[i + 1 :]
    for j in range(len(target)):
        target[j] = as_total(source[j], to_square)


@kernel
def fill_keys(
    linkage: Linkage,
    totals: Floats,
    to_square: bool,
    x: int,
    mass: Floats,
    within: Floats,
    born: Ints,
    keys: Floats,
) -> None:
    """The keys from x to the last `len(totals)` clusters; infinite unless born before x."""
    mass_x, within_x, born_x = mass[x], within[x], born[x]
    skipped = len(mass) - len(totals)
    mass, within, born = mass[skipped:], within[skipped:], born[skipped:]
    for j in range(len(totals)):
        total = as_total(totals[j], to_square)
        key = denoised(pair_key(linkage, total, mass_x, mass[j], within_x, within[j]))
        keys[j] = key if born[j] < born_x else np.inf


@kernel
def nearest_of(linkage: Linkage, keys: Floats, others: Ints) -> tuple[float, int, bool]:
    """The smallest key, the first cluster that has it, and whether another one ties with it."""
    # Non-negative floats order as their bits do, and only a minimum of integers is vectorised.
    bits, least = keys.view(np.int64), NEVER
    for j in range(len(bits)):
        least = min(least, bits[j])
    if least == NEVER:
        return np.inf, -1, False
    key = float(np.int64(least).view(np.float64))
    if key == np.inf:
        return np.inf, -1, False
    ceiling, nearest, close = tie_ceiling(linkage, key), NEVER, 0
    for j in range(len(bits)):
        other = others[j]
        nearest = min(nearest, other if bits[j] == least else NEVER)
        close += keys[j] <= ceiling
    return key, nearest, close > 1
