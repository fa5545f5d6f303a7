"""The exact, pruned search for the next pair of neighbours.

With m nodes left and u = (sum of a node's distances) / (m - 2), the pair to join has the least
q = d(i, j) - u(i) - u(j). Each row of the matrix, and each block of a row, keeps a floor under its
d(i, j) - u(j). A join lowers all floors by the largest rise in any u, which keeps them true for any
input, so a block is read only when its floor could beat the best pair.
"""

from typing import NamedTuple

import numpy as np

from phylohac.model.condensed import row_start
from phylohac.runtime.arrays import Floats
from phylohac.runtime.at_once import at_once, least, smaller
from phylohac.runtime.bits import bits_of
from phylohac.runtime.kernels import borrowing

BLOCK = 128
MAGNITUDE_BITS = 2**63 - 1


class Floors(NamedTuple):
    row: Floats
    block: Floats
    """By row and block of columns. Too many to lower at each join, they stand `drop` too high."""
    drop: Floats
    """One number: how far the floors have been lowered in all."""


def unknown_floors(width: int) -> Floors:
    blocks = np.full((width, -(-width // BLOCK)), -np.inf)
    return Floors(np.full(width, -np.inf), blocks, np.zeros(1))


@borrowing
def best_pair(values: Floats, u: Floats, floors: Floors, noise: float) -> tuple[int, int, int]:
    """The first pair whose q is least but for noise, and the number of rows looked into.

    Rows that can only tie are read just until the first is found, or a star would take cubic time.
    """
    floor, promising, rows_read = floors.row, 0, 2
    lowest = _least_difference(floor, u)
    while floor[promising] - u[promising] > lowest:
        promising += 1
    best = _least_in_row(values, u, floors, promising)
    for i in range(len(u)):
        if floor[i] - u[i] < best - noise / 2:
            best = min(best, _least_in_row(values, u, floors, i))
            rows_read += 1
    i = 0
    while floor[i] - u[i] > best + noise or _least_in_row(values, u, floors, i) > best + noise:
        i += 1
    j = i + 1
    while values[row_start(len(u), i) + j - i - 1] - u[j] - u[i] > best + noise:
        j += 1
    return i, j, rows_read


@borrowing
def lower_floors(
    values: Floats, u: Floats, floors: Floors, rise: float, new: int, distances: Floats
) -> None:
    """Make the floors true again after a join, which put a node with these distances at `new`."""
    floor, blocks, own = floors.row, floors.block, u[new]
    floors.drop[0] += rise
    for k in at_once(len(floor)):
        floor[k] -= rise
    for k in at_once(new):
        floor[k] = smaller(floor[k], distances[k] - own)
    column, lifted = new // BLOCK, floors.drop[0] - own
    for k in at_once(new):
        blocks[k, column] = smaller(blocks[k, column], distances[k] + lifted)
    for block in range(blocks.shape[1]):
        blocks[new, block] = -np.inf
    _least_in_row(values, u, floors, new)


@borrowing
def _least_in_row(values: Floats, u: Floats, floors: Floors, i: int) -> float:
    """The least q of node i with a later one. The row's floor is exact afterwards."""
    blocks, drop, base = floors.block[i], floors.drop[0], row_start(len(u), i) - i - 1
    first = promising = i // BLOCK
    for block in range(first, len(blocks)):
        promising = block if blocks[block] < blocks[promising] else promising
    lowest = np.inf
    for turn in range(first - 1, len(blocks)):
        block = promising if turn < first else turn
        if blocks[block] < lowest + drop:
            start, stop = max(block * BLOCK, i + 1), min((block + 1) * BLOCK, len(u))
            found = _least_difference(values[base + start : base + stop], u[start:stop])
            blocks[block], lowest = found + drop, min(lowest, found)
    floors.row[i] = lowest
    return lowest - u[i]  # type: ignore[no-any-return]


@borrowing
def _least_difference(a: Floats, b: Floats) -> float:
    """The minimum of a - b, taken over integers that order alike, because that vectorises."""
    lowest = bits_of(np.inf)
    for k in at_once(len(a)):
        bits = bits_of(a[k] - b[k])
        lowest = least(lowest, bits ^ ((bits >> 63) & MAGNITUDE_BITS))
    return np.int64(lowest ^ ((lowest >> 63) & MAGNITUDE_BITS)).view(np.float64)
