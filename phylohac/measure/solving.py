"""Distances that have no formula: each is where a sum over the pair's sites falls to zero."""

import numpy as np

from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import borrowing, prepared

# A pair that is farther apart than this, in substitutions per site, is saturated.
FARTHEST = 20.0
# Evenly spaced near zero and in proportion above 0.02, so that a line between two gives 5 digits.
GRID = 0.02 * np.expm1(np.linspace(0, np.log1p(FARTHEST / 0.02), 2**11 + 1))


def solve(tallies: Floats, table: Floats) -> Floats:
    """For each pair, the d at which Σ tallies[pair, k] table[d, k] turns negative, or else NaN.

    The table has a row for each distance of `GRID`. The sum is not negative in the first.
    """
    distances, below = np.empty(len(tallies)), np.zeros(len(tallies), np.int64)
    prepared(_bisect, 14 * tallies.size)(tallies, table, GRID, below, distances)
    return distances


@borrowing
def _bisect(tallies: Floats, table: Floats, grid: Floats, below: Ints, distances: Floats) -> None:
    """Several pairs take each step together, so that the processor need not wait for any sum."""
    for first in range(0, len(tallies), 16):
        last, step = min(first + 16, len(tallies)), len(grid) // 2
        while step:
            for pair in range(first, last):
                below[pair] += step * (_sum(tallies, pair, table, below[pair] + step) > 0)
            step //= 2
        for pair in range(first, last):
            at = below[pair]
            before, after = _sum(tallies, pair, table, at), _sum(tallies, pair, table, at + 1)
            between = grid[at] + (grid[at + 1] - grid[at]) * (before / (before - after))
            distances[pair] = between if after <= 0 else np.nan


@borrowing
def _sum(tallies: Floats, pair: int, table: Floats, row: int) -> float:
    total = 0.0
    for k in range(table.shape[1]):
        total += tallies[pair, k] * table[row, k]
    return total
