"""Agglomerate a stored matrix in phases, each of which reads a stage twice and shrinks it.

A phase lists the few pairs below a horizon and merges among them, reading other distances only on
demand. Where that removes few clusters, as around one hub, it keeps whole rows instead.
"""

from collections.abc import Callable

import numpy as np

from phylohac.build.linkage.chain import follow_chains, stored_rows
from phylohac.build.linkage.contraction import contract
from phylohac.build.linkage.formulas import Linkage
from phylohac.build.linkage.greedy import Tally, merge_greedily
from phylohac.build.linkage.phase import Clusters, new_clusters, new_rows
from phylohac.build.linkage.stage import Stage, first_stage
from phylohac.build.linkage.survey import NO_NEIGHBOURS, Neighbours, survey
from phylohac.build.linkage.tournament import Tournament
from phylohac.build.merges import Merges, no_merges
from phylohac.runtime import progress
from phylohac.runtime.arrays import Floats
from phylohac.runtime.kernels import prepared
from phylohac.runtime.memory import require_memory

FEW_CLUSTERS = 400
WORTHWHILE_SHRINKAGE = 0.85
READS_A_CALL = 20_000_000
# The values that a phase may read, as multiples of n squared.
READS_WITH_LISTS = 0.1
READS_WITH_ROWS = 16


def agglomerate(linkage: Linkage, values: Floats, n: int) -> tuple[Merges, bool]:
    """The merges of a condensed matrix in name order, and whether a tie shaped them."""
    merges, stage = no_merges(n), first_stage(values, n, linkage)
    tally = Tally(n, n, False, 0, 0.0)
    with progress.stage("Clustering", n * n) as advance:
        while (before := tally.alive) > 1:
            clusters, after = _run_phase(linkage, stage, merges, tally, advance)
            if clusters is None:
                tied = follow_chains(linkage, stage, stored_rows(stage), merges)
                return merges, tied or tally.tied
            tally = after
            if tally.alive > 1:
                stage = contract(linkage, stage, clusters)
            assert tally.alive < before
    return Merges(*(column[: tally.next_node] for column in merges)), tally.tied


def _run_phase(
    linkage: Linkage, stage: Stage, merges: Merges, tally: Tally, advance: Callable[[float], None]
) -> tuple[Clusters | None, Tally]:
    """No clusters come back when stale bounds threaten cubic time and chains can avoid it."""
    n = tally.alive
    queue, neighbours = survey(linkage, stage, listing=n > FEW_CLUSTERS)
    if neighbours is not NO_NEIGHBOURS:
        trial = Tournament(*(column.copy() for column in queue))
        clusters, after = _merge(linkage, stage, neighbours, trial, merges, tally, lambda _: None)
        if after.alive <= WORTHWHILE_SHRINKAGE * n:
            advance(n * n - after.alive**2)
            return clusters, after
    clusters, after = _merge(linkage, stage, NO_NEIGHBOURS, queue, merges, tally, advance)
    return None if after.horizon else clusters, after


def _merge(
    linkage: Linkage,
    stage: Stage,
    neighbours: Neighbours,
    queue: Tournament,
    merges: Merges,
    tally: Tally,
    advance: Callable[[float], None],
) -> tuple[Clusters, Tally]:
    n = tally.alive
    if neighbours is not NO_NEIGHBOURS:
        row_count, fewest, most_reads = 0, 1, READS_WITH_LISTS * n * n
    else:
        # Tied groups merge all at once, and may take a row for every second cluster.
        row_count = n + 4 if n <= FEW_CLUSTERS or linkage.merge_ties else n // 4
        fewest = 1 if n <= FEW_CLUSTERS else n // 2
        can_chain = linkage.reducible and not linkage.merge_ties
        most_reads = READS_WITH_ROWS * n * n if can_chain else np.inf
    require_memory(4 * row_count * n, f"clustering {n:,} taxa")
    clusters, rows = new_clusters(stage), new_rows(row_count, n)
    tally = tally._replace(reads=0, horizon=neighbours.horizon)
    merge = prepared(merge_greedily, 8 * n * n)
    while tally.horizon and tally.reads < most_reads:
        before, reads = tally.alive, int(min(tally.reads + READS_A_CALL, most_reads + 1))
        tally = merge(
            linkage, stage, neighbours, clusters, rows, queue, merges, tally, fewest, reads
        )
        advance(before**2 - tally.alive**2)
    return clusters, tally
