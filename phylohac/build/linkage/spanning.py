"""The minimum spanning forest of a matrix, or of one tile of it.

Pairs are ordered by distance and then by their two taxa, so the forest is unique. Boruvka's passes
run until few components are left; one more read tabulates those, and Prim's algorithm finishes.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from phylohac.build.linkage.cluster_matrix import LARGEST_INTEGER
from phylohac.build.linkage.tied_groups import find_leader
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.at_once import at_once, least, smaller, steps_at_once, where
from phylohac.runtime.kernels import kernel, prepared, walking
from phylohac.runtime.parallel import map_tasks, stream_tasks

SHRINKAGE_BEFORE_TABLE = 8
PAIRS_A_TASK = 4_000_000


class Pairs(NamedTuple):
    """Row i holds the distances from taxon i to the taxa `first[i]` to n - 1."""

    bits: Ints
    """The distances as integers, which order as non-negative floats do and compare faster."""
    start: Ints
    first: Ints
    n: int


class Edges(NamedTuple):
    distance: Floats
    low: Ints
    high: Ints

    def take(self, kept: Ints) -> "Edges":
        return Edges(self.distance[kept], self.low[kept], self.high[kept])


def spanning_forest(pairs: Pairs) -> Edges:
    n = pairs.n
    widths = n - pairs.first
    component, count = np.arange(n), n
    forest = no_edges()
    while count > max(n // SHRINKAGE_BEFORE_TABLE, 1):
        shortest, code = np.full(count, LARGEST_INTEGER), np.zeros(count, np.int64)
        shared = (pairs, component)
        search = prepared(_nearest_foreign, steps_at_once(2 * len(widths), widths.mean()))
        for found in stream_tasks(search, _spans(widths), shared=shared):
            prepared(_keep_least, 4 * n)(component, *found, shortest, code)
        forest = _extended(forest, shortest, code, n)
        leader = np.arange(n)
        kept = prepared(_kruskal, 5 * n)(forest.low, forest.high, leader)
        forest = forest.take(kept)
        count, component = n - len(forest.low), np.unique(leader, return_inverse=True)[1]
    if count == 1:
        return forest
    rows = np.argsort(component[: len(widths)], kind="stable")
    row_starts = np.searchsorted(component[rows], np.arange(count + 1))
    spans = _spans(np.bincount(component[rows], widths[rows], minlength=count))
    shortest, code = np.empty((2, count, count), np.int64)
    table = (pairs, component.astype(np.uint32), rows, row_starts, shortest, code)
    map_tasks(prepared(_tabulate, len(pairs.bits)), spans, shared=table)
    return _extended(forest, *prepared(_prim, count * count)(shortest, code), n)


def lightest_forest(edges: Edges, n: int) -> Edges:
    """The minimum spanning forest among these edges, in order."""
    order = np.lexsort((edges.low * n + edges.high, edges.distance))
    kept = prepared(_kruskal, 5 * len(order))(edges.low[order], edges.high[order], np.arange(n))
    return edges.take(order[kept])


def components_of(forest: Edges, n: int) -> Ints:
    """For each taxon, the first of those that the edges connect it with."""
    leader = np.arange(n)
    prepared(_kruskal, 5 * n)(forest.low, forest.high, leader)
    return leader


def no_edges() -> Edges:
    return Edges(np.empty(0), np.empty(0, np.int64), np.empty(0, np.int64))


def joined(*parts: Edges) -> Edges:
    return Edges._make(np.concatenate(columns) for columns in zip(*parts, strict=True))


def _extended(forest: Edges, shortest: Ints, code: Ints, n: int) -> Edges:
    return joined(forest, Edges(shortest.view(np.float64), code // n, code % n))


def _spans(work: Ints | Floats) -> list[tuple[int, int]]:
    cuts = np.flatnonzero(np.diff(np.cumsum(work) // PAIRS_A_TASK)) + 1
    return list(pairwise([0, *cuts.tolist(), len(work)]))


@kernel
def _nearest_foreign(pairs: Pairs, component: Ints, span: tuple[int, int]) -> tuple[Ints, Ints]:
    """Each taxon's nearest in another component, as far as these rows show."""
    shortest, partner = np.empty(pairs.n, np.int64), np.empty(pairs.n, np.int64)
    for j in at_once(pairs.n):
        shortest[j], partner[j] = LARGEST_INTEGER, 0
    for i in range(span[0], span[1]):
        first, own, row_least = pairs.first[i], component[i], LARGEST_INTEGER
        row = pairs.bits[pairs.start[i] : pairs.start[i] + pairs.n - first]
        others, column_least, column_partner = component[first:], shortest[first:], partner[first:]
        for j in at_once(len(row)):
            bits = where(others[j] == own, LARGEST_INTEGER, row[j])
            row_least = least(row_least, bits)
            column_partner[j] = where(bits < column_least[j], i, column_partner[j])
            column_least[j] = smaller(column_least[j], bits)
        if row_least < shortest[i]:
            nearest = LARGEST_INTEGER
            for j in at_once(len(row)):
                is_nearest = (row[j] == row_least) & (others[j] != own)
                nearest = least(nearest, where(is_nearest, j, LARGEST_INTEGER))
            shortest[i], partner[i] = row_least, first + nearest
    return shortest, partner


@walking
def _keep_least(component: Ints, found: Ints, partner: Ints, shortest: Ints, code: Ints) -> None:
    n = len(component)
    for i in range(n):
        own, pair = component[i], min(i, partner[i]) * n + max(i, partner[i])
        if found[i] != LARGEST_INTEGER and (found[i], pair) < (shortest[own], code[own]):
            shortest[own], code[own] = found[i], pair


@walking
def _kruskal(low: Ints, high: Ints, leader: Ints) -> Ints:
    """The edges that close no cycle; `leader` ends as each taxon's component."""
    kept, count = np.empty(len(low), np.int64), 0
    for edge in range(len(low)):
        x, y = find_leader(leader, low[edge]), find_leader(leader, high[edge])
        if x != y:
            leader[max(x, y)], kept[count] = min(x, y), edge
            count += 1
    for x in range(len(leader)):
        leader[x] = leader[leader[x]]
    return kept[:count]


@kernel
def _tabulate(
    pairs: Pairs,
    component: Ints,
    rows: Ints,
    row_starts: Ints,
    shortest: Ints,
    code: Ints,
    span: tuple[int, int],
) -> None:
    """The first least pair from each of these components' rows to every component."""
    for own in range(span[0], span[1]):
        own_least, own_code = shortest[own], code[own]
        for other in range(len(own_least)):
            own_least[other], own_code[other] = LARGEST_INTEGER, 0
        for i in rows[row_starts[own] : row_starts[own + 1]]:
            first = pairs.first[i]
            row, others = pairs.bits[pairs.start[i] :], component[first:]
            for j in range(len(others)):
                if row[j] < own_least[others[j]]:
                    own_least[others[j]], own_code[others[j]] = row[j], i * pairs.n + first + j


@kernel
def _prim(shortest: Ints, code: Ints) -> tuple[Ints, Ints]:
    """Entries [a, b] and [b, a] each cover a part of two components' pairs."""
    count, newest = len(shortest), len(shortest) - 1
    outside, best, best_code = np.empty((3, count - 1), np.int64)
    for at in range(count - 1):
        outside[at], best[at], best_code[at] = at, LARGEST_INTEGER, 0
    for left in range(count - 1, 0, -1):
        next_in = 0
        for at in range(left):
            other = outside[at]
            for a, b in ((newest, other), (other, newest)):
                if shortest[a, b] <= best[at] and (shortest[a, b], code[a, b]) < (
                    best[at],
                    best_code[at],
                ):
                    best[at], best_code[at] = shortest[a, b], code[a, b]
            if (best[at], best_code[at]) < (best[next_in], best_code[next_in]):
                next_in = at
        newest = outside[next_in]
        for column in (outside, best, best_code):
            column[next_in], column[left - 1] = column[left - 1], column[next_in]
    return best, best_code
