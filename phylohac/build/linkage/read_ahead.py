"""Rows of distances for the nearest-neighbour chain, computed several at a time on all threads.

One row costs a whole read of the data, and many cost little more. The chain finishes a clade
before it moves on, so the rows that it wants next are those of the taxa nearest to its last.
"""

from math import ceil

import numpy as np

from phylohac.build.linkage.chain import RowReader
from phylohac.model.distances import Distances
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.parallel import map_tasks

ROWS_AHEAD = 8
MOST_WAITING = 256
COLUMNS_A_TASK = 2**14


class RowsAhead:
    """A `RowSource`. Taxa are numbered among those that the chain has kept."""

    def __init__(self, distances: Distances) -> None:
        n = len(distances)
        self._all = self._remaining = distances
        self._kept, self._is_due = np.arange(n), np.ones(n, np.bool_)
        self._waiting = np.empty((MOST_WAITING, n))
        self._taxon_in = np.full(MOST_WAITING, -1)

    def __call__(self, kept: Ints) -> RowReader:
        old = np.searchsorted(self._kept, kept)
        for slot in np.flatnonzero(self._taxon_in >= 0):
            self._waiting[slot, : len(kept)] = self._waiting[slot].take(old)
            self._taxon_in[slot] = old.searchsorted(self._taxon_in[slot])
        self._kept, self._is_due, self._remaining = kept, self._is_due[old], self._all.take(kept)
        return self._read

    def _read(self, i: int, row: Floats) -> None:
        if self._is_due[i]:
            self._is_due[i] = False
            self._compute(np.array([i]), row[None], np.zeros(1, np.int64))
            self._read_near(row)
        else:
            slot = (self._taxon_in == i).argmax()
            row[:], self._taxon_in[slot] = self._waiting[slot, : len(row)], -1

    def _read_near(self, row: Floats) -> None:
        """The nearest of the taxa that are due take the free slots, or those of the farthest."""
        if not len(due := np.flatnonzero(self._is_due)):
            return
        taxa = due[np.argpartition(row[due], min(ROWS_AHEAD, len(due)) - 1)[:ROWS_AHEAD]]
        taxa = taxa[np.argsort(row[taxa])]
        distance = np.where(self._taxon_in < 0, np.inf, row[self._taxon_in])
        slots = np.argsort(-distance)[: len(taxa)]
        is_nearer = row[taxa] < distance[slots]
        taxa, slots = taxa[is_nearer], slots[is_nearer]
        displaced = self._taxon_in[slots]
        self._is_due[displaced[displaced >= 0]] = True
        self._is_due[taxa], self._taxon_in[slots] = False, taxa
        if len(taxa):
            self._compute(taxa, self._waiting, slots)

    def _compute(self, taxa: Ints, rows: Floats, slots: Ints) -> None:
        n = len(self._kept)
        tasks = 2 * ceil(n / (2 * COLUMNS_A_TASK)) if len(taxa) * n > 2 * COLUMNS_A_TASK else 1

        def fill(task: int) -> None:
            start, stop = n * task // tasks, n * (task + 1) // tasks
            rows[slots, start:stop] = self._remaining.tile(taxa, range(start, stop))

        map_tasks(fill, range(tasks))
