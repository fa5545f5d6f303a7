"""Which rows of distances to compute before the nearest-neighbour chain asks for them.

One row costs a whole read of the data, and each further one much less. The chain finishes a clade
before it moves on, so the rows that it wants next are those of the taxa near its end.
"""

import numpy as np

from phylohac.build.linkage.chain_rows import BLOCK, NONE, Rows
from phylohac.build.linkage.chain_steps import ChainStatus, Clusters
from phylohac.runtime.arrays import Floats, Ints

ROWS_AHEAD = 9
MOST_WAITING = 256
BLOCKS_SEARCHED = 64
# Among unrelated taxa most guesses are wrong, so guessing pauses at so many rows a taxon reached.
MOST_ROWS_A_TAXON = 1.6


class ReadAhead:
    def __init__(self) -> None:
        self._waiting, self._computed = np.empty(0, np.int64), 0

    def columns(self, rows: Rows, clusters: Clusters, status: ChainStatus) -> Ints:
        """The taxon at which the chain stopped for want of a row, if any, and the likely next."""
        last = clusters.chain[status.length - 1]
        if rows.slot_of[last] != NONE:
            return np.empty(0, np.int64)
        columns, reached = rows.taxa.searchsorted([last]), status.held + status.merged
        if status.length > 1 and self._computed < MOST_ROWS_A_TAXON * reached + MOST_WAITING:
            near = _near_without_row(rows, clusters.chain[status.length - 2])
            near = near[near != columns][:ROWS_AHEAD]
            self._make_room(rows, clusters, rows.taxa[near])
            columns = np.concatenate([columns, near])
        self._computed += len(columns)
        return columns

    def _make_room(self, rows: Rows, clusters: Clusters, taxa: Ints) -> None:
        """The rows that have waited longest give up their slots."""
        waiting = np.concatenate([self._waiting[clusters.place_of[self._waiting] == NONE], taxa])
        displaced, self._waiting = waiting[:-MOST_WAITING], waiting[-MOST_WAITING:]
        rows.owner[rows.slot_of[displaced]] = rows.slot_of[displaced] = NONE


def _near_without_row(rows: Rows, cluster: int) -> Ints:
    """Columns, from the nearest on. It is a guess, as the row may lack merges that were put off."""
    row = rows.table[rows.slot_of[cluster]]
    bounds = row[len(rows.taxa) :]
    blocks = _smallest(bounds, BLOCKS_SEARCHED)
    columns = (BLOCK * np.sort(blocks)[:, None] + np.arange(BLOCK)).ravel()
    columns = columns[: columns.searchsorted(len(rows.taxa))]
    if len(blocks) < len(bounds):
        columns = columns[row[columns] <= bounds[blocks[-1]]]
    columns = columns[rows.slot_of[rows.taxa[columns]] == NONE]
    nearest: Ints = columns[_smallest(row[columns], ROWS_AHEAD + 1)]
    return nearest


def _smallest(values: Floats, count: int) -> Ints:
    """Where the smallest values are, in ascending order. As in the chain, the first wins a tie."""
    limit = np.partition(values, count)[count] if count < len(values) else np.inf
    places = np.flatnonzero(values <= limit)
    return places[np.argsort(values[places], kind="stable")[:count]]
