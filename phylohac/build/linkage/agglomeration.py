"""Agglomerate a stored matrix in phases, each of which reads a stage twice and shrinks it.

A phase lists the few pairs below a horizon and merges among them, reading other distances only on
demand. Where that removes few clusters, as around one hub, it keeps whole rows instead.
"""

from collections.abc import Callable

import numpy as np

from phylohac.build.linkage.chain import follow_chains, stored_rows
from phylohac.build.linkage.contraction import contract
from phylohac.build.linkage.formulas import Linkage
from phylohac.build.linkage.greedy import Tally, merge_greedily, new_scratch
from phylohac.build.linkage.phase import Clusters, new_clusters, new_rows
from phylohac.build.linkage.stage import Stage, first_stage
from phylohac.build.linkage.survey import NO_NEIGHBOURS, close_pairs, nearest_later
from phylohac.build.merges import Merges, no_merges
from phylohac.runtime import progress
from phylohac.runtime.arrays import Floats
from phylohac.runtime.kernels import prepared
from phylohac.runtime.memory import require_memory

FEW_CLUSTERS = 400
WORTHWHILE_SHRINKAGE = 0.85
# Work is counted in the values read, as multiples of the stage's number of clusters.
READS_A_CALL_WITH_LISTS = 30
READS_A_CALL_WITH_ROWS = 1_000
READS_A_MERGE_FROM_LISTS = 0.1
READS_A_MERGE_FROM_ROWS = 32


def agglomerate(linkage: Linkage, values: Floats, n: int) -> tuple[Merges, bool]:
    """The merges of a condensed matrix in name order, and whether a tie shaped them."""
    merges, stage = no_merges(n), first_stage(values, n, linkage)
    tally = Tally(n, n, False, 0, 0.0)
    with progress.stage("Clustering", n * n) as advance:
        while (before := tally.alive) > 1:
            phase = _merge_from_lists(linkage, stage, merges, tally)
            if phase:
                advance(before**2 - phase[1].alive ** 2)
            elif not (phase := _merge_from_rows(linkage, stage, merges, tally, advance)):
                tied = follow_chains(linkage, stage, stored_rows(stage), merges)
                return merges, tied or tally.tied
            clusters, tally = phase
            if tally.alive > 1:
                stage = contract(linkage, stage, clusters)
    return Merges._make(column[: tally.next_node] for column in merges), tally.tied


def _merge_from_lists(
    linkage: Linkage, stage: Stage, merges: Merges, tally: Tally
) -> tuple[Clusters, Tally] | None:
    """None if that would not shrink the stage enough to pay for contracting it."""
    n = tally.alive
    if n <= FEW_CLUSTERS or not (surveyed := close_pairs(linkage, stage)):
        return None
    queue, neighbours = surveyed
    clusters = new_clusters(stage)
    phase = (linkage, stage, neighbours, clusters, new_rows(0, n), queue, merges, new_scratch(n))
    tally = tally._replace(reads=0, horizon=neighbours.horizon)
    while tally.horizon and tally.reads <= READS_A_MERGE_FROM_LISTS * n * (n - tally.alive):
        tally = prepared(merge_greedily, n * n)(
            *phase, tally, 1, tally.reads + READS_A_CALL_WITH_LISTS * n
        )
    return (clusters, tally) if tally.alive <= WORTHWHILE_SHRINKAGE * n else None


def _merge_from_rows(
    linkage: Linkage, stage: Stage, merges: Merges, tally: Tally, advance: Callable[[float], None]
) -> tuple[Clusters, Tally] | None:
    """None if stale bounds threaten cubic time, and chains can avoid it."""
    n, can_chain = tally.alive, linkage.reducible and not linkage.merge_ties
    # Tied groups merge all at once, and may take a row for every second cluster.
    row_count = n + 4 if n <= FEW_CLUSTERS or linkage.merge_ties else n // 4
    require_memory(4 * row_count * n, f"clustering {n:,} taxa")
    clusters, queue = new_clusters(stage), nearest_later(linkage, stage)
    phase = (
        linkage,
        stage,
        NO_NEIGHBOURS,
        clusters,
        new_rows(row_count, n),
        queue,
        merges,
        new_scratch(n),
    )
    merge, fewest = prepared(merge_greedily, 8 * n * n), 1 if n <= FEW_CLUSTERS else n // 2
    tally = tally._replace(reads=0, horizon=np.inf)
    while tally.horizon:
        if can_chain and tally.reads > READS_A_MERGE_FROM_ROWS * n * n / 2:
            return None
        before = tally.alive
        tally = merge(*phase, tally, fewest, tally.reads + READS_A_CALL_WITH_ROWS * n)
        advance(before**2 - tally.alive**2)
    return clusters, tally
