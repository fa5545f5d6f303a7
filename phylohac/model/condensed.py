"""The condensed layout: the upper triangle of a symmetric matrix, row by row, as in SciPy."""

from itertools import pairwise
from math import isqrt

import numpy as np

from phylohac.errors import InputError
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.at_once import at_once, steps_at_once
from phylohac.runtime.kernels import compiled, kernel
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import map_tasks

MAX_STORED_TAXA = 200_000
PAIRS_A_TASK = 2_000_000
ROWS_A_BLOCK = 64
# The pairs of so small a share of the taxa are looked up sooner than the whole matrix is read.
FEW_OF_ALL = 0.25


@kernel
def pair_count(n: int) -> int:
    return n * (n - 1) // 2


@kernel
def row_start(n: int, i: int) -> int:
    """Where pair (i, i + 1) stands; pair (i, j) is j - i - 1 further on."""
    return i * (2 * n - i - 1) // 2


@kernel
def row_after(values: Floats, n: int, i: int) -> Floats:
    """A view of the pairs (i, j) with j > i."""
    return values[row_start(n, i) : row_start(n, i + 1)]


@kernel
def pair_index(n: int, i: int, j: int) -> int:
    """Where the pair of two different taxa stands, in either order."""
    i, j = (i, j) if i < j else (j, i)
    return row_start(n, i) + j - i - 1


def pair_at(n: int, index: int) -> tuple[int, int]:
    """The inverse of `pair_index`, with the smaller taxon first."""
    i = n - 2 - (isqrt(8 * (pair_count(n) - 1 - index) + 1) - 1) // 2
    return i, index - row_start(n, i) + i + 1


def require_room(n: int) -> None:
    """Refuse a table of n taxa that is past the limits."""
    if n > MAX_STORED_TAXA:
        raise InputError(f"a matrix may hold {MAX_STORED_TAXA:,} taxa, but this one has {n:,}.")
    require_memory(8 * pair_count(n), f"a matrix of {n:,} taxa")


def empty_condensed(n: int) -> Floats:
    require_room(n)
    return np.empty(pair_count(n))


def row_spans(n: int, pairs: int = PAIRS_A_TASK) -> list[tuple[int, int]]:
    """Ranges of rows that hold about `pairs` pairs each. They depend on n alone."""
    starts = {pair_at(n, index)[0] for index in range(0, pair_count(n), pairs)}
    return list(pairwise([*sorted(starts | {0}), n]))


@kernel
def fill_rows(values: Floats, n: int, start: int, rows: Floats) -> None:
    """Copy whole rows of the square matrix, from row `start` on, into `rows`."""
    stop = start + len(rows)
    # Eight columns at a time fill a cache line in each row, and keep eight reads in flight.
    whole_lines = start - start % 8
    for first in range(0, whole_lines, 8):
        corner = pair_index(n, first, start)
        for k in at_once(stop - start):
            at = corner + k
            for j in range(8):
                rows[np.uint64(k), np.uint64(first + j)] = values[np.uint64(at)]
                at += n - first - j - 2
    for i in range(start, stop):
        row = rows[i - start]
        for step in at_once(i - whole_lines):
            j = whole_lines + step
            row[j] = values[row_start(n, j) + i - j - 1]
        row[i] = 0.0
        source, target = row_after(values, n, i), row[i + 1 :]
        for j in at_once(len(source)):
            target[j] = source[j]


@kernel
def fill_tile(values: Floats, n: int, rows: Ints, first: int, tile: Floats) -> None:
    """Copy any rows of the square matrix, from column `first` on, into `tile`."""
    for k in range(len(rows)):
        for j in range(first, first + tile.shape[1]):
            tile[k, j - first] = 0.0 if j == rows[k] else values[pair_index(n, rows[k], j)]


@kernel
def _take_rows(
    values: Floats,
    n: int,
    kept: Ints,
    place: Ints,
    taken: Floats,
    span: tuple[int, int],
    buffer: Floats,
) -> None:
    for start in range(span[0], span[1], len(buffer)):
        rows = buffer[: span[1] - start]
        fill_rows(values, n, start, rows)
        for k in range(len(rows)):
            at = place[start + k]
            if at >= 0:
                row, target, columns = rows[k], row_after(taken, len(kept), at), kept[at + 1 :]
                for j in range(len(target)):
                    target[j] = row[np.uint64(columns[j])]


def take(values: Floats, n: int, kept: Ints) -> Floats:
    """A new condensed matrix of the distinct taxa `kept`, in that order."""
    taken, kept = empty_condensed(len(kept)), np.array(kept, dtype=np.int64)
    steps = steps_at_once(len(kept), len(kept))
    if len(kept) <= FEW_OF_ALL * n or not (take_rows := compiled(_take_rows, steps)):
        for at, i in enumerate(kept.tolist()):
            later = kept[at + 1 :]
            places = row_start(n, np.minimum(i, later)) + abs(i - later) - 1
            row_after(taken, len(kept), at)[:] = values[places]
        return taken
    place = np.full(n, -1)
    place[kept] = np.arange(len(kept))
    arguments = (frozen(values), n, kept, place, taken)
    step = 8 * ROWS_A_BLOCK
    map_tasks(
        # NumPy's buffers get large pages, which Numba's do not.
        lambda span: take_rows(*arguments, span, np.empty((ROWS_A_BLOCK, n))),
        [(start, min(start + step, n)) for start in reversed(range(0, n, step))],
    )
    return taken


def frozen(values: Floats) -> Floats:
    """A read-only view. Numba compiles anew for writable arrays, so inputs are always this."""
    view = values.view()
    view.flags.writeable = False
    return view
