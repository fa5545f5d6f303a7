"""The nearest-neighbour chain (Murtagh 1983), holding rows only for the clusters it has touched.

It is quadratic on any input, and asks for each taxon's distances once, so they need not be stored.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from phylohac.build.linkage.cluster_matrix import (
    ABSORBED,
    ClusterMatrix,
    fetch_row,
    nearest_of,
)
from phylohac.build.linkage.formulas import (
    Linkage,
    combine,
    denoised,
    height_of,
    pair_key,
    share,
    tie_ceiling,
)
from phylohac.build.merges import Merges
from phylohac.errors import InputError
from phylohac.runtime import progress
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import borrowing, kernel, prepared
from phylohac.runtime.memory import free_memory

RowReader: TypeAlias = Callable[[int, Floats], None]
RowSource: TypeAlias = Callable[[Ints], RowReader]
"""Given some of the clusters, a function that fills a row with the i-th one's totals to them."""

CHUNK = 256
LARGEST_KEY = float(np.finfo(np.float64).max)
COMPACT_BELOW = 0.85
MERGES_BEFORE_FORECAST = 2_000


def stored_rows(matrix: ClusterMatrix) -> RowSource:
    n = len(matrix.mass)
    whole, formed_at, fetch = np.empty(n), np.zeros(n, np.int64), prepared(fetch_row, n * n)

    def among(kept: Ints) -> RowReader:
        def read(i: int, row: Floats) -> None:
            fetch(matrix.values, matrix.to_square, int(kept[i]), formed_at, whole)
            row[:] = whole[kept]

        return read

    return among


class _ChainRows:
    """The live clusters as columns, with a row for each that is merged or on the chain."""

    def __init__(self, linkage: Linkage, matrix: ClusterMatrix, source: RowSource) -> None:
        n = len(matrix.mass)
        self.linkage, self.source = linkage, source
        self.first, self.mass, self.within = np.arange(n), matrix.mass.copy(), matrix.within.copy()
        self.formed_at, self.row_of = np.zeros(n, np.int64), np.full(n, -1)
        self.keys, self.columns, self.listed = np.empty(n), np.arange(n), 0
        self.lost_at = np.full(n, np.inf)
        # Pages of this are only taken as rows come into use.
        self.space = np.empty(min(n * n, int(0.9 * free_memory()) // 8))
        self.holder, self.held = np.full(n, -1), 0
        self._list_close, self._nearest_of, self._patch, self._merge = (
            prepared(_list_close, 4 * n * n),
            prepared(nearest_of, n * n),
            prepared(_patch, n * n),
            prepared(_merge, n * n),
        )
        self._lay_out()

    def _lay_out(self) -> None:
        width = len(self.first)
        self.rows = self.space[: len(self.space) // width * width].reshape(-1, width)
        self.read = self.source(self.first)

    def nearest(self, x: int) -> tuple[float, int, bool]:
        if self.row_of[x] < 0:
            if self.held == len(self.rows):
                self.require_rows(2 * self.held + 1)
            self.read(x, self.rows[self.held])
            self._patch(self.rows, self.holder, self.held, x)
            self.row_of[x], self.holder[self.held] = self.held, x
            self.held += 1
        row = self.rows[self.row_of[x]]
        self.listed = self._list_close(
            self.linkage, row, x, self.mass, self.within, self.formed_at, self.keys, self.columns
        )
        return self._nearest_of(self.linkage, self.keys[: self.listed], self.columns)

    def settles_a_tie(self, x: int, y: int) -> bool:
        """Whether x or y lost an earlier merge by name alone.

        The chain runs ahead of the order of heights, so a cluster that is as near as the chosen
        one is only marked. It was a rival if it, or a union of such, is still there at that key.
        """
        lost_at = self.lost_at[self.first[[x, y]]]
        for cluster in (x, y):
            key, _, has_tie = self.nearest(cluster)
            if has_tie and key > 0:
                rivals = self.first[self.columns[: self.listed][self.keys[: self.listed] == key]]
                self.lost_at[rivals] = np.minimum(self.lost_at[rivals], key)
        self.lost_at[self.first[x]] = np.inf if self.linkage.ward else lost_at.max()
        return bool(lost_at.min() <= key)

    def merge(self, x: int, y: int) -> float:
        """Merge y into x, and give their key."""
        self.held -= 1
        self.formed_at[y] = ABSORBED
        return self._merge(
            self.linkage,
            self.rows,
            self.holder,
            self.row_of,
            self.held,
            self.mass,
            self.within,
            x,
            y,
        )

    def compact(self) -> Ints:
        """Drop the columns of clusters that are gone, and give each column's new number."""
        alive = self.formed_at != ABSORBED
        kept, old_rows = np.flatnonzero(alive), self.rows
        renumbered: Ints = np.cumsum(alive) - 1
        self.first, self.mass, self.within = self.first[kept], self.mass[kept], self.within[kept]
        self.formed_at, self.row_of = self.formed_at[kept], self.row_of[kept]
        self.holder[: self.held] = renumbered[self.holder[: self.held]]
        self._lay_out()
        for row in range(self.held):
            self.rows[row] = old_rows[row][kept]
        return renumbered

    def require_rows(self, count: float) -> None:
        if count > len(self.rows):
            raise InputError(
                f"this tree would need about {8 * count * len(self.first) / 1e9:,.1f} GB, but this "
                f"process may use only {self.space.nbytes / 1e9:,.1f} GB for it.\n"
                "Data with little tree-like structure needs the most; -m single needs almost none."
            )


def follow_chains(
    linkage: Linkage, matrix: ClusterMatrix, source: RowSource, merges: Merges
) -> bool:
    """Finish `merges` for a reducible linkage, and say whether a tie shaped them."""
    n, tied = len(matrix.mass), False
    table, chain = _ChainRows(linkage, matrix, source), [0]
    found: list[tuple[float, int, int, float]] = []
    with progress.stage("Clustering", n * n) as advance:
        for alive in range(n, 1, -1):
            while (best := table.nearest(chain[-1]))[1] not in chain[-2:-1]:
                chain.append(int(best[1]))
            x, y = sorted((chain.pop(), chain.pop()))
            tied = tied or table.settles_a_tie(x, y)
            found.append((best[0], int(table.first[x]), int(table.first[y]), table.merge(x, y)))
            # Going on from the new cluster finishes one clade at a time, which keeps few rows.
            chain = chain or [x]
            if len(found) == MERGES_BEFORE_FORECAST:
                table.require_rows(table.held / len(found) * n / 4)
            if alive - 1 < COMPACT_BELOW * len(table.first):
                chain = table.compact()[chain].tolist()
            advance(2 * alive - 1)
    _record_in_order(linkage, found, matrix.node.tolist(), merges)
    return tied


def _record_in_order(
    linkage: Linkage, found: list[tuple[float, int, int, float]], node: list[int], merges: Merges
) -> None:
    """Sort the merges as the closest-pair rule would have made them, children first."""
    latest = [(-1.0, 0, 0)] * len(node)
    turns = []
    for key, x, y, _ in found:
        latest[x] = max((key, x, y), latest[x], latest[y])
        turns.append(latest[x])
    in_order = sorted(range(len(found)), key=turns.__getitem__)
    for new, at in enumerate(in_order, len(merges.parent) - len(found)):
        _, x, y, key = found[at]
        merges.parent[node[x]] = merges.parent[node[y]] = node[x] = new
        merges.height[new] = height_of(linkage, key)


@borrowing
def _list_close(
    linkage: Linkage,
    row: Floats,
    x: int,
    mass: Floats,
    within: Floats,
    formed_at: Ints,
    keys: Floats,
    columns: Ints,
) -> int:
    """Only the keys that tie with the best so far, or beat it, are kept, with their columns."""
    count, ceiling, mass_x, within_x = 0, LARGEST_KEY, mass[x], within[x]
    formed_at[x] = ABSORBED
    for first in range(0, len(row), CHUNK):
        start, size, close = count, min(CHUNK, len(row) - first), 0
        for at in range(size):
            j = np.uint64(first + at)
            key = denoised(pair_key(linkage, row[j], mass_x, mass[j], within_x, within[j]))
            key = np.inf if formed_at[j] == ABSORBED else key
            keys[np.uint64(start + at)] = key
            close += key <= ceiling
        if not close:
            continue
        for at in range(size):
            key = keys[start + at]
            if key <= ceiling:
                keys[count], columns[count] = key, first + at
                count, ceiling = count + 1, min(ceiling, tie_ceiling(linkage, key))
    formed_at[x] = 0
    return count


@kernel
def _patch(rows: Floats, holder: Ints, held: int, x: int) -> None:
    """A fresh row knows only single taxa; the clusters' own rows know their totals to it."""
    for row in range(held):
        rows[held, holder[row]] = rows[row, x]


@kernel
def _merge(
    linkage: Linkage,
    rows: Floats,
    holder: Ints,
    row_of: Ints,
    last: int,
    mass: Floats,
    within: Floats,
    x: int,
    y: int,
) -> float:
    """The last row moves into the place of y's."""
    merged, gone, moved = rows[row_of[x]], rows[row_of[y]], rows[last]
    factor, total = share(linkage, 2), merged[y]
    key = pair_key(linkage, total, mass[x], mass[y], within[x], within[y])
    within[x] = factor * factor * (within[x] + within[y] + total)
    mass[x] = mass[x] + mass[y] if linkage.by_size else 1.0
    for j in range(len(merged)):
        merged[j] = combine(linkage, factor * merged[j], factor * gone[j])
    for row in range(last + 1):
        rows[row, x] = merged[holder[row]]
    if row_of[y] != last:
        for j in range(len(gone)):
            gone[j] = moved[j]
        holder[row_of[y]] = holder[last]
        row_of[holder[last]] = row_of[y]
    return key
