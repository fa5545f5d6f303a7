"""The state of one phase, and its two operations: list a cluster's candidates, and merge.

docs/linkage-algorithm.md works an example. The phase's matrix is only read. Its rows are called
*members* here, and a cluster goes by the number of its first member.
"""

from typing import NamedTuple

import numpy as np

from phylohac.build.linkage.cluster_matrix import (
    ABSORBED,
    ClusterMatrix,
    as_total,
    fetch_row,
    fill_keys,
)
from phylohac.build.linkage.formulas import (
    Linkage,
    combine,
    denoised,
    empty_total,
    height_of,
    pair_key,
    share,
)
from phylohac.build.linkage.survey import NeighbourLists
from phylohac.build.merges import Merges
from phylohac.model.condensed import pair_index, row_start
from phylohac.runtime.arrays import Bools, Floats, Ints
from phylohac.runtime.at_once import at_once, greatest, one_by_one, where
from phylohac.runtime.kernels import kernel

SPARE_ROW = 0


class GrowingClusters(NamedTuple):
    """The first six arrays have an entry for each cluster, and the last three for each member."""

    mass: Floats
    within: Floats
    node: Ints
    """Its number in the tree."""
    formed_at: Ints
    """Its node once it is merged, and ABSORBED once it has gone into another.

    A pair is a candidate of the cluster that was formed later, so a merge adds to no older
    cluster's candidates. Unmerged members count down from 0: each has those after it.
    """
    variance: Floats
    """Its members' mean squared distance from its centre, which is that much nearer to anything."""
    last_member: Ints
    next_member: Ints
    """The next in the same cluster, or -1."""
    cluster_of: Ints
    weight: Floats


class MergedRows(NamedTuple):
    """The totals from merged clusters to all others, in a phase that has no neighbour lists."""

    totals: Floats
    cluster_in: Ints
    """The cluster in each row, or -1."""
    row_of: Ints
    """Each cluster's row, or -1."""


class Candidates(NamedTuple):
    """Room for one cluster's possible partners, and its key to each."""

    partners: Ints
    keys: Floats
    is_listed: Bools


class Phase(NamedTuple):
    linkage: Linkage
    matrix: ClusterMatrix
    neighbours: NeighbourLists
    rows: MergedRows
    """Either these or the neighbour lists are empty."""
    clusters: GrowingClusters
    candidates: Candidates


def new_phase(
    linkage: Linkage, matrix: ClusterMatrix, neighbours: NeighbourLists, row_count: int
) -> Phase:
    n = len(matrix.mass)
    rows = MergedRows(np.empty((row_count, n)), np.full(row_count, -1), np.full(n, -1))
    clusters = GrowingClusters(
        mass=matrix.mass.copy(),
        within=matrix.within.copy(),
        node=matrix.node.copy(),
        formed_at=-np.arange(n),
        variance=np.zeros(n),
        last_member=np.arange(n),
        next_member=np.full(n, -1),
        cluster_of=np.arange(n),
        weight=np.ones(n),
    )
    candidates = Candidates(np.arange(n), np.zeros(n), np.zeros(n, bool))
    return Phase(linkage, matrix, neighbours, rows, clusters, candidates)


@kernel
def keeps_rows(rows: MergedRows) -> bool:
    return len(rows.cluster_in) > 0


@kernel
def list_candidates(phase: Phase, x: int) -> tuple[int, int, int]:
    """Put x's candidates in `phase.candidates`; give their start and stop, and the values read.

    With rows, the partners are always 0, 1, 2..., and the key is infinite where the pair is the
    other cluster's. With neighbour lists, a candidate must hold a neighbour of one of x's members.
    """
    linkage, matrix, neighbours, rows, clusters, candidates = phase
    partners, keys, is_listed = candidates
    n, mass, within, formed_at = len(keys), clusters.mass, clusters.within, clusters.formed_at
    if keeps_rows(rows):
        if rows.row_of[x] >= 0:
            fill_keys(linkage, rows.totals[rows.row_of[x]], False, x, mass, within, formed_at, keys)
            return 0, n, n
        totals = matrix.values[row_start(n, x) : row_start(n, x + 1)]
        fill_keys(linkage, totals, matrix.to_square, x, mass, within, formed_at, keys[x + 1 :])
        return x + 1, n, n - x
    count, member = 0, x
    while member >= 0:
        for at in range(neighbours.start[member], neighbours.start[member + 1]):
            y = clusters.cluster_of[neighbours.others[at]]
            if formed_at[y] < formed_at[x] and not is_listed[y]:
                is_listed[y], partners[count] = True, y
                count += 1
        member = clusters.next_member[member]
    reads = fill_totals(linkage, matrix, clusters, rows, x, partners[:count], keys)
    for at in range(count):
        y = partners[at]
        keys[at] = denoised(pair_key(linkage, keys[at], mass[x], mass[y], within[x], within[y]))
        is_listed[y] = False
    return 0, count, reads


@kernel
def merge_group(phase: Phase, group: Ints, merges: Merges, node: int) -> float:
    """Merge the group into its first cluster as `node`; give the largest key inside it."""
    linkage, matrix, _, rows, clusters, candidates = phase
    mass, within, totals = clusters.mass, clusters.within, candidates.keys
    factor = share(linkage, len(group))
    lowest, highest, new_mass, new_within, variance = np.inf, 0.0, 0.0, 0.0, 0.0
    for x in group:
        new_mass += factor * mass[x]
    for at, x in enumerate(group):
        part = factor * mass[x] / new_mass
        new_within += factor * factor * within[x]
        variance += part * clusters.variance[x]
        fill_totals(linkage, matrix, clusters, rows, x, group[:at], totals)
        for earlier in range(at):
            y, total = group[earlier], totals[earlier]
            key = pair_key(linkage, total, mass[x], mass[y], within[x], within[y])
            lowest, highest = min(lowest, key), max(highest, key)
            new_within += factor * factor * total
            variance += part * (factor * mass[y] / new_mass) * key
    merges.height[node] = height_of(linkage, lowest)
    merges.height_max[node] = height_of(linkage, highest)
    if keeps_rows(rows):
        _merge_rows(linkage, matrix, clusters.formed_at, rows, group)
    first = group[0]
    for x in group:
        merges.parent[clusters.node[x]] = node
        _move_members(clusters, x, first, factor)
    mass[first], within[first] = new_mass if linkage.by_size else 1.0, new_within
    clusters.node[first] = clusters.formed_at[first] = node
    clusters.variance[first] = variance
    return highest


@kernel
def fill_totals(
    linkage: Linkage,
    matrix: ClusterMatrix,
    clusters: GrowingClusters,
    rows: MergedRows,
    x: int,
    others: Ints,
    totals: Floats,
) -> int:
    """Fill in the totals from x to these clusters; give the number of values that were read."""
    values, n, reads, row_of = one_by_one(matrix.values), len(matrix.mass), 0, rows.row_of
    weight, next_member = one_by_one(clusters.weight), one_by_one(clusters.next_member)
    for at in range(len(others)):
        y = others[at]
        if row_of[x] >= 0 or row_of[y] >= 0:
            totals[at] = rows.totals[row_of[x], y] if row_of[x] >= 0 else rows.totals[row_of[y], x]
            continue
        total, a = empty_total(linkage), int(x)
        while a >= 0:
            b, weight_a = int(y), weight[a]
            while b >= 0:
                value = as_total(values[pair_index(n, a, b)], matrix.to_square)
                total = combine(linkage, total, weight_a * weight[b] * value)
                b, reads = next_member[b], reads + 1
            a = next_member[a]
        totals[at] = total
    return reads


@kernel
def _move_members(clusters: GrowingClusters, source: int, target: int, factor: float) -> None:
    """Scale the weights of one cluster's members, and hand them to the target."""
    member = source if source != target or factor != 1.0 else -1
    while member >= 0:
        clusters.cluster_of[member] = target
        clusters.weight[member] *= factor
        member = clusters.next_member[member]
    if source != target:
        clusters.next_member[clusters.last_member[target]] = source
        clusters.last_member[target] = clusters.last_member[source]
        clusters.formed_at[source] = ABSORBED


@kernel
def _merge_rows(
    linkage: Linkage, matrix: ClusterMatrix, formed_at: Ints, rows: MergedRows, group: Ints
) -> None:
    """Give the group one row. The lowest free row is taken, so those in use stay close together."""
    totals, cluster_in, row_of = rows
    first, factor, in_use = group[0], share(linkage, len(group)), SPARE_ROW + 1
    for kept in at_once(len(cluster_in)):
        in_use = greatest(in_use, where(cluster_in[kept] >= 0, kept + 1, 0))
    target = max(row_of[first], SPARE_ROW + 1)
    while cluster_in[target] >= 0 and cluster_in[target] != first:
        target += 1
    merged = totals[target]
    for at, x in enumerate(group):
        row = totals[max(row_of[x], SPARE_ROW) if at else target]
        if row_of[x] < 0:
            # The matrix knows only members; the merged clusters' rows know their totals to x.
            fetch_row(matrix.values, matrix.to_square, x, formed_at, row)
            for kept in range(SPARE_ROW + 1, in_use):
                if cluster_in[kept] >= 0:
                    row[cluster_in[kept]] = totals[kept, x]
        if at:
            scale = factor if at == 1 else 1.0
            for j in at_once(len(merged)):
                merged[j] = combine(linkage, scale * merged[j], factor * row[j])
    for x in group:
        cluster_in[max(row_of[x], SPARE_ROW)], row_of[x] = -1, -1
    for kept in range(SPARE_ROW + 1, in_use):
        if cluster_in[kept] >= 0:
            totals[kept, first] = merged[cluster_in[kept]]
    cluster_in[target], row_of[first] = first, target
