"""Merge the closest clusters again and again, from a queue of lower bounds (Muellner 2011)."""

from typing import NamedTuple

import numpy as np

from phylohac.build.linkage.formulas import Linkage, tie_ceiling
from phylohac.build.linkage.groups import Groups, connect, is_crowd, take_group
from phylohac.build.linkage.phase import Clusters, Rows, join, watched_by
from phylohac.build.linkage.stage import Stage, nearest_of
from phylohac.build.linkage.survey import Neighbours
from phylohac.build.linkage.tournament import Tournament, play_all, set_key
from phylohac.build.merges import Merges
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import borrowing, kernel

HORIZON_MARGIN = 1 - 1e-9


class Tally(NamedTuple):
    alive: int
    next_node: int
    tied: bool
    """Whether a tie between non-zero distances has shaped the tree."""
    reads: int
    horizon: float
    """Below this key the neighbour lists miss no pair; zero once the phase is over."""


class Scratch(NamedTuple):
    """Room to work in. A kernel that makes no array runs without counting references."""

    keys: Floats
    others: Ints
    groups: Groups
    group: Ints
    totals: Floats


def new_scratch(n: int) -> Scratch:
    groups = Groups._make(np.full((4, n), -1))
    return Scratch(np.zeros(2 * n), np.arange(n), groups, np.empty(n, np.int64), np.empty(n))


@borrowing
def merge_greedily(
    linkage: Linkage,
    stage: Stage,
    neighbours: Neighbours,
    clusters: Clusters,
    rows: Rows,
    queue: Tournament,
    merges: Merges,
    scratch: Scratch,
    tally: Tally,
    fewest: int,
    most_reads: int,
) -> Tally:
    """Merge until `most_reads` values are read, or the phase ends.

    It ends at `fewest` clusters, at the horizon, or when half the rows are in use. A cluster's
    key is a lower bound on the pairs that it watches, and exact while its nearest is unchanged.
    """
    alive, node, tied, reads, horizon = tally
    keys, others, groups, group, totals = scratch
    born, listed, examined = clusters.born, groups.members, 0.0
    play_all(queue)
    while reads < most_reads:
        x = queue.winner[1]
        key, y = queue.key[x], queue.nearest[x]
        crowded = len(rows.holder) > 0 and rows.holder[len(rows.holder) // 2] >= 0
        if alive <= fewest or crowded or not tie_ceiling(linkage, key) < horizon * HORIZON_MARGIN:
            return Tally(alive, node, tied, reads, 0.0)
        if born[y] > born[x]:
            reads += _refresh(linkage, stage, neighbours, clusters, rows, queue, x, keys, others)
            continue
        count = 0
        if linkage.merge_ties or not (tied or key == 0 or key == examined):
            count, more = _find_ties(
                linkage, stage, neighbours, clusters, rows, queue, groups, keys, others
            )
            examined, reads = key, reads + more
        if not linkage.merge_ties:
            for at in range(count):
                tied |= take_group(groups, listed[at], group) > 2
            count = connect(groups, 0, x, y)
        for at in range(count):
            size = take_group(groups, listed[at], group)
            if size:
                first = group[0]
                highest = join(linkage, stage, clusters, rows, group[:size], totals, merges, node)
                alive, node = alive - size + 1, node + 1
                for gone in group[1:size]:
                    set_key(queue, gone, np.inf)
                reads += _refresh(
                    linkage, stage, neighbours, clusters, rows, queue, first, keys, others
                )
                if linkage.centred and not linkage.ward:
                    horizon = min(horizon, neighbours.horizon - 2 * clusters.slack[first])
                elif linkage.ward and highest > horizon:  # Only a wide band can do this.
                    horizon = 0.0
    return Tally(alive, node, tied, reads, horizon)


@kernel
def _refresh(
    linkage: Linkage,
    stage: Stage,
    neighbours: Neighbours,
    clusters: Clusters,
    rows: Rows,
    queue: Tournament,
    x: int,
    keys: Floats,
    others: Ints,
) -> int:
    start, stop, reads = watched_by(linkage, stage, neighbours, clusters, rows, x, keys, others)
    key, queue.nearest[x], queue.contested[x] = nearest_of(
        linkage, keys[start:stop], others[start:stop]
    )
    set_key(queue, x, key)
    return reads


@kernel
def _find_ties(
    linkage: Linkage,
    stage: Stage,
    neighbours: Neighbours,
    clusters: Clusters,
    rows: Rows,
    queue: Tournament,
    groups: Groups,
    keys: Floats,
    others: Ints,
) -> tuple[int, int]:
    """Connect the pairs that tie with the closest; give the clusters listed and the reads.

    Unless ties are merged, one group of three is all that there is to know.
    """
    n, count, reads, slot, leader = len(queue.key), 0, 0, 1, groups.leader
    ceiling = tie_ceiling(linkage, queue.key[queue.winner[1]])
    while slot:
        x = queue.winner[slot]
        if queue.key[x] <= ceiling:
            if slot < n:
                slot *= 2
                continue
            if queue.contested[x] or clusters.born[queue.nearest[x]] > clusters.born[x]:
                start, stop, more = watched_by(
                    linkage, stage, neighbours, clusters, rows, x, keys, others
                )
                reads += more
                for at in range(start, stop):
                    y = others[at]
                    if keys[at] <= ceiling and (leader[y] < 0 or leader[y] != leader[x]):
                        count = connect(groups, count, x, y)
            else:
                count = connect(groups, count, x, queue.nearest[x])
            if not linkage.merge_ties and leader[x] >= 0 and is_crowd(groups, x):
                break
        while slot % 2:
            slot //= 2
        slot += slot > 0
    return count, reads
