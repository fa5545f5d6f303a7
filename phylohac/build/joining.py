"""Neighbour joining (Saitou and Nei 1987) and BIONJ (Gascuel 1997), exact in float64."""

from typing import NamedTuple

import numpy as np

from phylohac.build.joining_search import Floors, best_pair, lower_floors, unknown_floors
from phylohac.build.merges import unrooted_tree
from phylohac.build.tie_note import note_tie
from phylohac.model.condensed import (
    empty_condensed,
    frozen,
    pair_count,
    row_after,
    row_spans,
    row_start,
)
from phylohac.model.distances import Distances
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.at_once import at_once, greatest, plus, steps_at_once, where
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.progress import stage

# Values this close, as a share of the largest u, differ by rounding alone and count as tied.
NOISE = 1e-13
READS_A_SLICE = 30_000_000
PAIRS_A_COPY = 20_000_000


class JoiningTable(NamedTuple):
    """The nodes still to join, in name order. A new node takes its first child's slot."""

    values: Floats
    """Condensed distances between the slots."""
    node: Ints
    total: Floats
    """The sum of each node's distances; minus infinity in an empty slot, whose q is then +inf."""
    excess: Floats
    """BIONJ's variance of a pair is its distance plus both nodes' excess, so needs no matrix."""


def neighbour_joining(distances: Distances, bionj: bool = False) -> Tree:
    """The unrooted NJ or BIONJ tree, with any negative lengths kept.

    Ties go to the first pair by name, but identical taxa join each other before anything else
    joins one of them. It takes one copy of the matrix, and about quadratic time.
    """
    parent, length, tied = joined_branches(distances.matrix.packed, distances.order, bionj)
    if tied:
        note_tie()
    return unrooted_tree(distances, parent, length)


def joined_branches(values: Floats, tips: Ints, bionj: bool = False) -> tuple[Ints, Floats, bool]:
    """Each node's parent and length, and whether a tie shaped them.

    Taxon p of the condensed `values` is node `tips[p]`. Inner nodes are numbered as they are made.
    """
    n = len(tips)
    nodes = n + max(n - 2, 1) if n > 1 else 1
    parent, length = np.full(nodes, nodes - 1), np.full(nodes, np.nan)
    parent[-1] = -1
    if n == 2:
        length[:2] = values[0] / 2
    return parent, length, n > 2 and _join_all(values, tips, bionj, parent, length)


def _join_all(values: Floats, tips: Ints, bionj: bool, parent: Ints, length: Floats) -> bool:
    """Fill in the branches, and say whether a tie shaped them."""
    n = live = len(tips)
    join_some, tied = prepared(_join_some, n * (600 + n)), False
    with stage("Joining neighbours", pair_count(n) - 3) as advance:
        start = JoiningTable(values, tips, np.zeros(n), np.zeros(n))
        table, floors = _compacted(start, empty_condensed(n)), unknown_floors(n)
        noise = NOISE * float(table.total.max()) / (n - 2)
        while live > 3:
            # Empty slots are read too, so they are squeezed out once they are a quarter of all.
            before, fewest = live, max(3, 3 * len(table.node) // 4 - 32)
            live, tie = join_some(table, floors, live, fewest, noise, bionj, parent, length)
            tied |= tie
            advance(pair_count(before) - pair_count(live))
            if live == fewest:
                table, floors = _compacted(table, table.values), unknown_floors(live)
    _join_last_three(table, length)
    length[np.abs(length) <= noise] = 0.0
    return tied


def _compacted(table: JoiningTable, room: Floats) -> JoiningTable:
    """The table without its empty slots, written to `room`, and with fresh, accurate totals."""
    kept = np.flatnonzero(table.total > -np.inf)
    values, total = room[: pair_count(len(kept))], np.zeros(len(kept))
    copy_rows = prepared(_copy_rows, steps_at_once(len(kept), len(kept)))
    for span in row_spans(len(kept), PAIRS_A_COPY):
        copy_rows(frozen(table.values), len(table.node), kept, values, total, span)
    return JoiningTable(values, table.node[kept], total, table.excess[kept])


@kernel
def _copy_rows(
    source: Floats, width: int, kept: Ints, values: Floats, total: Floats, span: tuple[int, int]
) -> None:
    """Writing never overtakes reading, so `values` may be the start of `source`."""
    for i in range(span[0], span[1]):
        row, columns, totals = row_after(values, len(kept), i), kept[i + 1 :], total[i + 1 :]
        base, running = row_start(width, kept[i]) - kept[i] - 1, total[i]
        for j in at_once(len(row)):
            distance = source[np.uint64(base + columns[j])]
            row[j] = distance
            totals[j] += distance
            running = plus(running, distance)
        total[i] = running


@kernel
def _join_some(
    table: JoiningTable,
    floors: Floors,
    live: int,
    fewest: int,
    noise: float,
    bionj: bool,
    parent: Ints,
    length: Floats,
) -> tuple[int, bool]:
    """Join for a moment, or down to `fewest` nodes. Gives the nodes left, and any tie."""
    values, node, total, excess = table
    width = len(node)
    u, from_i, from_j = np.empty(width), np.empty(width), np.empty(width)
    for k in at_once(width):
        u[k] = total[k] / (live - 2)
    reads, tied = 0, False
    while live > fewest and reads < READS_A_SLICE:
        i, j, rows_read = best_pair(values, u, floors, noise)
        _read_row(values, i, from_i)
        _read_row(values, j, from_j)
        if _has_rival(u, i, j, from_i, from_j, noise):
            i, j, twins = _twins_first(values, u, i, j, from_i, from_j, noise)
            tied |= not twins and abs(from_i[j]) > noise
        gap, lean = from_i[j], u[i] - u[j]
        variance, share = gap + excess[i] + excess[j], 0.5
        if bionj and abs(variance) > noise:
            share = min(max(0.5 + (excess[j] - excess[i] - lean) / (2 * variance), 0.0), 1.0)
        shift = gap / 2 + (share - 0.5) * lean
        excess[i] = share * excess[i] + (1 - share) * (excess[j] - share * variance) + shift

        joined = len(parent) + 2 - live
        parent[node[i]], length[node[i]] = joined, (gap + lean) / 2
        parent[node[j]], length[node[j]] = joined, (gap - lean) / 2
        node[i] = joined
        live -= 1
        replace_pair(total, i, j, from_i, from_j, share, shift)
        _write_row(values, i, from_i)
        lower_floors(values, u, floors, _renew(u, total, live, i), i, from_i)
        reads += (rows_read // 4 + 20) * width
    return live, tied


def _join_last_three(table: JoiningTable, length: Floats) -> None:
    ab, ac, bc = table.values
    length[table.node] = (ab + ac - bc) / 2, (ab + bc - ac) / 2, (ac + bc - ab) / 2


@kernel
def _read_row(values: Floats, i: int, row: Floats) -> None:
    """Node i's distance to every slot. An empty slot gets any finite number."""
    width, at = len(row), i - 1
    for k in range(i):
        row[k] = values[np.uint64(at)]
        at += width - k - 2
    row[i] = 0.0
    source, target = row_after(values, width, i), row[i + 1 :]
    for k in at_once(len(source)):
        target[k] = source[k]


@kernel
def _write_row(values: Floats, i: int, row: Floats) -> None:
    width, at = len(row), i - 1
    for k in range(i):
        values[np.uint64(at)] = row[k]
        at += width - k - 2
    source, target = row[i + 1 :], row_after(values, width, i)
    for k in at_once(len(source)):
        target[k] = source[k]


@kernel
def _has_rival(u: Floats, i: int, j: int, from_i: Floats, from_j: Floats, noise: float) -> bool:
    """Whether a third node is as good a partner for i or for j, which are some way apart."""
    limit_i, limit_j, partners = from_i[j] - u[j] + noise, from_i[j] - u[i] + noise, 0
    for k in at_once(len(u)):
        is_as_good = (from_i[k] - u[k] <= limit_i) | (from_j[k] - u[k] <= limit_j)
        partners = plus(partners, is_as_good & (k != i) & (k != j))
    return partners > 0 and not _identical(u, from_i, from_j, noise)


@kernel
def _twins_first(
    values: Floats, u: Floats, i: int, j: int, from_i: Floats, from_j: Floats, noise: float
) -> tuple[int, int, bool]:
    """A node identical to i or j, with that one, if there is any; the rows follow the pair.

    On metric data such twins always tie for the best pair. On other data, joining just one of
    them to a third node would pull identical sequences apart by their names.
    """
    candidate = np.empty(len(u))
    for own, row in (i, from_i), (j, from_j):
        for k in range(own + 1, len(u)):
            if abs(row[k]) <= noise and abs(u[k] - u[own]) <= noise:
                _read_row(values, k, candidate)
                if _identical(u, row, candidate, noise):
                    _read_row(values, own, from_i)
                    _read_row(values, k, from_j)
                    return own, k, True
    return i, j, False


@kernel
def _identical(u: Floats, one: Floats, other: Floats, noise: float) -> bool:
    k = 0
    while k < len(u) and (abs(one[k] - other[k]) <= noise or u[k] == -np.inf):
        k += 1
    return k == len(u)


@kernel
def replace_pair(
    total: Floats, i: int, j: int, from_i: Floats, from_j: Floats, share: float, shift: float
) -> None:
    """Turn `from_i` into the new node's distances, and bring the totals up to date."""
    total[i] = total[j] = -np.inf
    own = 0.0
    for k in at_once(len(total)):
        distance = share * from_i[k] + (1 - share) * from_j[k] - shift
        total[k] += distance - from_i[k] - from_j[k]
        from_i[k] = where(total[k] > -np.inf, distance, 0.0)
    for k in at_once(len(total)):
        own = plus(own, from_i[k])
    total[i] = own


@kernel
def _renew(u: Floats, total: Floats, live: int, new: int) -> float:
    """Bring u up to date, and give its largest rise among the nodes that were there before."""
    rise, u[new] = -np.inf, np.inf
    for k in at_once(len(u)):
        renewed = total[k] / (live - 2)
        rise = greatest(rise, where(renewed > -np.inf, renewed - u[k], -np.inf))
        u[k] = renewed
    return rise
