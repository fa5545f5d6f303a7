"""The rows of the nearest-neighbour chain: each cluster's totals to the taxa not yet reached.

Nothing here reads a whole row on one thread. A row ends with a lower bound for each block of its
columns, so a search skips most blocks. Merging two rows is put off until a block is searched, or
until new rows are computed, when all threads share the columns.
"""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import NamedTuple, TypeAlias

import numpy as np

from phylohac.build.linkage.cluster_matrix import LARGEST_INTEGER
from phylohac.build.linkage.formulas import Linkage, combine, share
from phylohac.errors import InputError
from phylohac.runtime.arrays import Bools, Floats, Ints
from phylohac.runtime.kernels import borrowing, kernel, prepared
from phylohac.runtime.memory import free_memory
from phylohac.runtime.parallel import map_tasks

Tiles: TypeAlias = Callable[[Ints, range], Floats]
TileSource: TypeAlias = Callable[[Ints], Tiles]
"""Given some of the taxa, a function from rows and columns among them to their totals."""

BLOCK = 64
MOST_PUT_OFF = 256
PAIRS_A_TASK = 200_000
FEWEST_PAIRS_SHARED = 30_000
TOTALS_MOVED_AT_ONCE = 2**19
COMPACT_BELOW = 0.85
NONE = -1


class Rows(NamedTuple):
    """A cluster goes by the number of its first taxon in name order."""

    table: Floats
    """A slot has a total for each column, and then a bound for each block of columns."""
    taxa: Ints
    """The taxon of each column."""
    is_reached: Bools
    """For each column, whether the chain has come to it, so that its totals are of no more use."""
    slot_of: Ints
    owner: Ints
    """The cluster in each slot."""
    put_off: Ints
    """For each merge of two rows, the slot that takes it and the other."""
    done: Ints
    """How many of those each block has had."""


class RowStore:
    """The memory of the rows. Its far end is lent for the totals between reached clusters."""

    def __init__(self, linkage: Linkage, source: TileSource, n: int) -> None:
        self._linkage, self._source, self._renew = linkage, source, prepared(_renew, n * n)
        # Pages of this are only taken as they come into use.
        self.space = np.empty(min(2 * n * (n + 1), int(0.9 * free_memory()) // 8))
        self._top = 0
        self._lay_out(np.arange(n), np.full(n, NONE), np.full(n, NONE))

    def _lay_out(self, taxa: Ints, slot_of: Ints, owner: Ints) -> None:
        blocks = ceil(len(taxa) / BLOCK)
        width = len(taxa) + blocks
        table = self.space[: len(self.space) // width * width].reshape(-1, width)
        put_off, done = np.empty((MOST_PUT_OFF, 2), np.int64), np.zeros(blocks, np.int64)
        self.rows = Rows(table, taxa, np.zeros(len(taxa), np.bool_), slot_of, owner, put_off, done)
        self._tiles = self._source(taxa)

    def add(self, columns: Ints, merges: int) -> None:
        """Finish the merges that were put off, and compute the rows of these columns' taxa."""
        rows = self.rows
        slots = np.flatnonzero(rows.owner[: self._top + len(columns)] == NONE)[: len(columns)]
        self._top = max(self._top, int(slots.max(initial=NONE)) + 1)
        if (size := self._top * (rows.table.shape[1] + (self._top + 1) / 2)) > len(self.space):
            self.require(2 * size)
        rows.owner[slots], rows.slot_of[rows.taxa[columns]] = rows.taxa[columns], slots
        self._fill(slots, partial(self._tiles if len(columns) else _no_tile, columns), merges)

    def _fill(self, slots: Ints, tile_at: Callable[[range], Floats], merges: int) -> None:
        def fill(span: range) -> None:
            self._renew(self._linkage, self.rows, merges, slots, span.start, tile_at(span))

        # Four merges take about as long as a new row.
        map_tasks(fill, self._spans(len(slots) + merges // 4))
        self.rows.done[:] = 0

    def _spans(self, count: int) -> list[range]:
        """The columns of each task for so many rows, in whole blocks."""
        columns = range(len(self.rows.taxa))
        pairs = count * len(columns)
        tasks = 2 * ceil(pairs / (2 * PAIRS_A_TASK)) if pairs > FEWEST_PAIRS_SHARED else 1
        step = BLOCK * ceil(len(self.rows.done) / tasks)
        return [columns[start : start + step] for start in columns[::step]]

    def compact(self, unreached: int) -> None:
        """Drop the columns that have been reached, once they are many. No merge may be put off."""
        old = self.rows
        if not 0 < unreached < COMPACT_BELOW * len(old.taxa):
            return
        kept, step = np.flatnonzero(~old.is_reached), ceil(TOTALS_MOVED_AT_ONCE / unreached)
        self._lay_out(old.taxa[kept], old.slot_of, old.owner)
        for start in range(0, self._top, step):
            self._move(old.table, start, min(start + step, self._top), kept)

    def _move(self, table: Floats, start: int, stop: int, kept: Ints) -> None:
        """The new rows overlap the old ones, so all are read before any is written."""
        spans = self._spans(stop - start)
        tiles = map_tasks(lambda s: table[start:stop].take(kept[s.start : s.stop], axis=1), spans)
        self._fill(np.arange(start, stop), dict(zip(spans, tiles, strict=True)).__getitem__, 0)

    def require(self, size: float) -> None:
        if size > len(self.space):
            raise InputError(
                f"this tree would need about {8 * size / 1e9:,.1f} GB, but this "
                f"process may use only {self.space.nbytes / 1e9:,.1f} GB for it.\n"
                "Data with little tree-like structure needs the most; -m single needs almost none."
            )


def _no_tile(_: Ints, columns: range) -> Floats:
    return np.empty((0, len(columns)))


@borrowing
def _renew(
    linkage: Linkage, rows: Rows, merges: int, slots: Ints, first: int, tile: Floats
) -> None:
    """In the tile's columns, finish the merges and then store the tile, with its bounds."""
    width, blocks = tile.shape[1], (tile.shape[1] + BLOCK - 1) // BLOCK
    catch_up(linkage, rows, merges, first // BLOCK, blocks)
    is_reached = rows.is_reached[first:]
    for k in range(len(slots)):
        source, row = tile[k], rows.table[slots[k], first:]
        for j in range(width):
            row[j] = np.inf if is_reached[j] else source[j]
        # Non-negative floats order as their bits do, and only a minimum of integers is vectorised.
        bits = row.view(np.int64)
        bounds = bits[len(rows.taxa) - first + first // BLOCK :]
        for block in range(blocks):
            least = LARGEST_INTEGER
            for j in range(min(BLOCK, width - BLOCK * block)):
                least = min(least, bits[np.uint64(BLOCK * block + j)])
            bounds[block] = least


@kernel
def catch_up(linkage: Linkage, rows: Rows, merges: int, first: int, blocks: int) -> None:
    """In so many blocks from the first, make the merges that were put off."""
    for at in range(rows.done[first] if blocks == 1 else 0, merges):
        into, other = rows.table[rows.put_off[at, 0]], rows.table[rows.put_off[at, 1]]
        for block in range(first, first + blocks):
            if rows.done[block] == at:
                start, stop = BLOCK * block, min(BLOCK * (block + 1), len(rows.taxa))
                merge_cells(linkage, into[start:stop], other[start:stop])
                rows.done[block] += 1


@kernel
def merge_cells(linkage: Linkage, into: Floats, other: Floats) -> None:
    factor = share(linkage, 2)
    for j in range(len(into)):
        into[j] = combine(linkage, factor * into[j], factor * other[j])
