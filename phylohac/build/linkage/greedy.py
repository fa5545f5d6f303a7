"""Merge the closest clusters again and again, from a queue of lower bounds (Muellner 2011).

The queue holds each cluster's nearest candidate. When that one is merged away, the entry is out of
date but still a lower bound, so it is renewed only when it reaches the front.
docs/linkage-algorithm.md works an example.
"""

from typing import NamedTuple

import numpy as np

from phylohac.build.linkage.cluster_matrix import nearest_of
from phylohac.build.linkage.formulas import tie_ceiling
from phylohac.build.linkage.phase import (
    MergedRows,
    Phase,
    keeps_rows,
    list_candidates,
    merge_group,
)
from phylohac.build.linkage.tied_groups import TiedGroups, connect, has_three_or_more, take_group
from phylohac.build.linkage.tournament import Tournament, play_all, set_key
from phylohac.build.merges import Merges
from phylohac.runtime.arrays import Ints
from phylohac.runtime.kernels import borrowing, kernel

CUTOFF_MARGIN = 1 - 1e-9


class PhaseStatus(NamedTuple):
    remaining: int
    """The number of clusters."""
    next_node: int
    tied: bool
    """Whether a tie between non-zero distances has shaped the tree."""
    reads: int
    """The values that the phase has read, as a measure of its work."""
    cutoff: float
    """Below this key the candidates miss no pair."""
    finished: bool


@borrowing
def merge_greedily(
    phase: Phase,
    queue: Tournament,
    ties: TiedGroups,
    merges: Merges,
    status: PhaseStatus,
    fewest: int,
    most_reads: int,
) -> PhaseStatus:
    """Merge until `most_reads` values are read, or the phase is finished.

    It is finished at `fewest` clusters, at the cutoff, or when half the rows are in use.
    """
    remaining, node, tied, reads, cutoff, _ = status
    linkage, clusters, group = phase.linkage, phase.clusters, ties.taken
    last_checked_for_ties = 0.0
    play_all(queue)
    while reads < most_reads:
        x = queue.winner[1]
        key = queue.key[x]
        below_cutoff = tie_ceiling(linkage, key) < cutoff * CUTOFF_MARGIN
        if remaining <= fewest or _half_in_use(phase.rows) or not below_cutoff:
            return PhaseStatus(remaining, node, tied, reads, cutoff, True)
        if _is_out_of_date(queue, clusters.formed_at, x):
            reads += _renew_nearest(phase, queue, x)
            continue

        listed = 0
        if linkage.merge_ties or not (tied or key == 0 or key == last_checked_for_ties):
            listed, more_reads = _connect_ties(phase, queue, ties)
            last_checked_for_ties, reads = key, reads + more_reads
        if not linkage.merge_ties:
            # The groups only show whether there was a choice; the closest pair merges alone.
            for at in range(listed):
                tied |= take_group(ties, ties.members[at]) > 2
            listed = connect(ties, 0, x, queue.nearest[x])

        for at in range(listed):
            size = take_group(ties, ties.members[at])
            if not size:
                continue
            merged, highest = group[0], merge_group(phase, group[:size], merges, node)
            remaining, node = remaining - size + 1, node + 1
            for absorbed in group[1:size]:
                set_key(queue, absorbed, np.inf)
            reads += _renew_nearest(phase, queue, merged)
            if linkage.centred and not linkage.ward:
                # Two centres can be nearer than any of their members, by both variances.
                cutoff = min(cutoff, phase.neighbours.cutoff - 2 * clusters.variance[merged])
            elif linkage.ward and highest > cutoff:
                # Only a wide band of ties does this, and then the lists promise nothing.
                cutoff = 0.0
    return PhaseStatus(remaining, node, tied, reads, cutoff, False)


@kernel
def _half_in_use(rows: MergedRows) -> bool:
    return keeps_rows(rows) and rows.cluster_in[len(rows.cluster_in) // 2] >= 0


@kernel
def _is_out_of_date(queue: Tournament, formed_at: Ints, x: int) -> bool:
    """Whether x's nearest has been merged since it was found."""
    return bool(formed_at[queue.nearest[x]] > formed_at[x])


@kernel
def _renew_nearest(phase: Phase, queue: Tournament, x: int) -> int:
    """Queue x's nearest candidate; give the number of values read."""
    start, stop, reads = list_candidates(phase, x)
    keys, partners = phase.candidates.keys[start:stop], phase.candidates.partners[start:stop]
    key, queue.nearest[x], queue.has_tie[x] = nearest_of(phase.linkage, keys, partners)
    set_key(queue, x, key)
    return reads


@kernel
def _connect_ties(phase: Phase, queue: Tournament, ties: TiedGroups) -> tuple[int, int]:
    """Connect the pairs that tie with the closest; give the clusters listed and the values read.

    Unless ties are merged, one group of three is all that there is to know.
    """
    linkage, candidates, leader = phase.linkage, phase.candidates, ties.leader
    ceiling = tie_ceiling(linkage, queue.key[queue.winner[1]])
    n, listed, reads, slot = len(queue.key), 0, 0, 1
    # Depth first through the tournament, past every slot whose winner is too far to tie.
    while slot:
        x = queue.winner[slot]
        if queue.key[x] <= ceiling:
            if slot < n:
                slot *= 2
                continue
            if queue.has_tie[x] or _is_out_of_date(queue, phase.clusters.formed_at, x):
                start, stop, more_reads = list_candidates(phase, x)
                reads += more_reads
                for at in range(start, stop):
                    y = candidates.partners[at]
                    if candidates.keys[at] <= ceiling and (leader[y] < 0 or leader[y] != leader[x]):
                        listed = connect(ties, listed, x, y)
            else:
                listed = connect(ties, listed, x, queue.nearest[x])
            if not linkage.merge_ties and leader[x] >= 0 and has_three_or_more(ties, x):
                break
        while slot % 2:
            slot //= 2
        slot += slot > 0
    return listed, reads
