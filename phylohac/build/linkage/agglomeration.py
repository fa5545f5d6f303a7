"""Agglomerate a stored matrix in phases, each of which reads the matrix twice and shrinks it.

A phase lists the few pairs below a cutoff and merges among them, reading other distances only on
demand. Where that removes few clusters, as around one hub, it keeps whole rows instead.
docs/linkage-algorithm.md works an example.
"""

from collections.abc import Callable

import numpy as np

from phylohac.build.linkage.chain import follow_chains, stored_rows
from phylohac.build.linkage.cluster_matrix import ClusterMatrix, matrix_of_taxa
from phylohac.build.linkage.contraction import contract
from phylohac.build.linkage.formulas import Linkage
from phylohac.build.linkage.greedy import PhaseStatus, merge_greedily
from phylohac.build.linkage.phase import GrowingClusters, new_phase
from phylohac.build.linkage.survey import NO_LISTS, close_pairs, nearest_later
from phylohac.build.linkage.tied_groups import no_groups
from phylohac.build.merges import Merges, no_merges
from phylohac.runtime import progress
from phylohac.runtime.arrays import Floats
from phylohac.runtime.kernels import prepared
from phylohac.runtime.memory import require_memory

FEW_CLUSTERS = 400
WORTHWHILE_SHRINKAGE = 0.85
STEPS_A_CLUSTER_WITH_LISTS = 500
# Work is counted in the values read, as multiples of the matrix's number of clusters.
READS_A_CALL_WITH_LISTS = 30
READS_A_CALL_WITH_ROWS = 1_000
READS_A_MERGE_FROM_LISTS = 0.1
READS_A_MERGE_FROM_ROWS = 32


def agglomerate(linkage: Linkage, values: Floats, n: int) -> tuple[Merges, bool]:
    """The merges of a condensed matrix in name order, and whether a tie shaped them."""
    merges, matrix = no_merges(n), matrix_of_taxa(values, n, linkage)
    status = PhaseStatus(remaining=n, next_node=n, tied=False, reads=0, cutoff=0.0, finished=True)
    with progress.stage("Clustering", n * n) as advance:
        while (before := status.remaining) > 1:
            outcome = _merge_from_lists(linkage, matrix, merges, status)
            if outcome:
                advance(before**2 - outcome[1].remaining ** 2)
            elif not (outcome := _merge_from_rows(linkage, matrix, merges, status, advance)):
                tied = follow_chains(linkage, matrix, stored_rows(matrix), merges)
                return merges, tied or status.tied
            clusters, status = outcome
            if status.remaining > 1:
                matrix = contract(linkage, matrix, clusters)
    return Merges._make(column[: status.next_node] for column in merges), status.tied


def _merge_from_lists(
    linkage: Linkage, matrix: ClusterMatrix, merges: Merges, status: PhaseStatus
) -> tuple[GrowingClusters, PhaseStatus] | None:
    """None if that would not shrink the matrix enough to pay for contracting it."""
    n = status.remaining
    if n <= FEW_CLUSTERS or not (surveyed := close_pairs(linkage, matrix)):
        return None
    queue, neighbours = surveyed
    phase, ties = new_phase(linkage, matrix, neighbours, row_count=0), no_groups(n)
    merge = prepared(merge_greedily, STEPS_A_CLUSTER_WITH_LISTS * n)
    status = status._replace(reads=0, cutoff=neighbours.cutoff, finished=False)
    while not status.finished:
        if status.reads > READS_A_MERGE_FROM_LISTS * n * (n - status.remaining):
            break
        most_reads = status.reads + READS_A_CALL_WITH_LISTS * n
        status = merge(phase, queue, ties, merges, status, 1, most_reads)
    return (phase.clusters, status) if status.remaining <= WORTHWHILE_SHRINKAGE * n else None


def _merge_from_rows(
    linkage: Linkage,
    matrix: ClusterMatrix,
    merges: Merges,
    status: PhaseStatus,
    advance: Callable[[float], None],
) -> tuple[GrowingClusters, PhaseStatus] | None:
    """None if out-of-date bounds threaten cubic time, and chains can avoid it."""
    n, can_chain = status.remaining, linkage.reducible and not linkage.merge_ties
    # Tied groups merge all at once, and may take a row for every second cluster.
    row_count = n + 4 if n <= FEW_CLUSTERS or linkage.merge_ties else n // 4
    require_memory(4 * row_count * n, f"clustering {n:,} taxa")
    phase, ties = new_phase(linkage, matrix, NO_LISTS, row_count), no_groups(n)
    queue = nearest_later(linkage, matrix)
    merge, fewest = prepared(merge_greedily, n * (400 + n // 4)), 1 if n <= FEW_CLUSTERS else n // 2
    status = status._replace(reads=0, cutoff=np.inf, finished=False)
    while not status.finished:
        if can_chain and status.reads > READS_A_MERGE_FROM_ROWS * n * n / 2:
            return None
        before, most_reads = status.remaining, status.reads + READS_A_CALL_WITH_ROWS * n
        status = merge(phase, queue, ties, merges, status, fewest, most_reads)
        advance(before**2 - status.remaining**2)
    return phase.clusters, status
