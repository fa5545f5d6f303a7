"""Clusters as they grow during a phase, over a stage that is only read.

A cluster goes by its first member, one of the stage's clusters. Each pair is watched by the one
that was born later, so a merge never changes what an older cluster has to watch.
"""

from typing import NamedTuple

import numpy as np

from phylohac.build.linkage.formulas import (
    Linkage,
    combine,
    denoised,
    empty_total,
    height_of,
    pair_key,
    share,
)
from phylohac.build.linkage.stage import NEVER, Stage, as_total, fetch_row, fill_keys
from phylohac.build.linkage.survey import Neighbours
from phylohac.build.merges import Merges
from phylohac.model.condensed import pair_index, row_start
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import kernel


class Clusters(NamedTuple):
    mass: Floats
    within: Floats
    node: Ints
    born: Ints
    """Its node once it is merged, and NEVER once it has gone into another."""
    slack: Floats
    """How much nearer to anything its centre can be than its members are."""
    last_member: Ints
    next_member: Ints
    """For each member the next in its cluster, or -1; likewise `owner` and `weight`."""
    owner: Ints
    weight: Floats


class Rows(NamedTuple):
    """The totals from merged clusters to all others, in a phase that has no neighbour lists."""

    totals: Floats
    holder: Ints
    """The cluster in each row, or -1."""
    row_of: Ints


def new_clusters(stage: Stage) -> Clusters:
    n = len(stage.mass)
    return Clusters(
        stage.mass.copy(),
        stage.within.copy(),
        stage.node.copy(),
        born=-np.arange(n),
        slack=np.zeros(n),
        last_member=np.arange(n),
        next_member=np.full(n, -1),
        owner=np.arange(n),
        weight=np.ones(n),
    )


def new_rows(count: int, n: int) -> Rows:
    return Rows(np.empty((count, n)), np.full(count, -1), np.full(n, -1))


@kernel
def _totals_to(
    linkage: Linkage,
    stage: Stage,
    clusters: Clusters,
    rows: Rows,
    x: int,
    others: Ints,
    totals: Floats,
) -> int:
    """Fill in the totals from x to these clusters; give the number of values that were read."""
    values, n, reads = stage.values, len(stage.mass), 0
    weight, following, row_of = clusters.weight, clusters.next_member, rows.row_of
    for at in range(len(others)):
        y = others[at]
        if row_of[x] >= 0 or row_of[y] >= 0:
            totals[at] = rows.totals[row_of[x], y] if row_of[x] >= 0 else rows.totals[row_of[y], x]
            continue
        total, a = empty_total(linkage), x
        while a >= 0:
            b = y
            while b >= 0:
                value = as_total(values[np.uint64(pair_index(n, a, b))], stage.to_square)
                total = combine(linkage, total, weight[a] * weight[b] * value)
                b, reads = following[b], reads + 1
            a = following[a]
        totals[at] = total
    return reads


@kernel
def watched_by(
    linkage: Linkage,
    stage: Stage,
    neighbours: Neighbours,
    clusters: Clusters,
    rows: Rows,
    x: int,
    keys: Floats,
    others: Ints,
) -> tuple[int, int, int]:
    """Put the pairs that x watches in `keys` and `others`; give their range and the reads.

    Without neighbour lists `others` is always 0, 1, 2... With them, pairs that have no listed
    members are left out, and `keys` beyond n marks the clusters already met.
    """
    n, mass, within, born = len(stage.mass), clusters.mass, clusters.within, clusters.born
    if len(rows.holder):
        if rows.row_of[x] >= 0:
            fill_keys(linkage, rows.totals[rows.row_of[x]], False, x, mass, within, born, keys)
            return 0, n, n
        totals = stage.values[row_start(n, x) : row_start(n, x + 1)]
        fill_keys(linkage, totals, stage.to_square, x, mass, within, born, keys[x + 1 :])
        return x + 1, n, n - x
    count, member, met = 0, x, keys[n:]
    while member >= 0:
        for at in range(neighbours.start[member], neighbours.start[member + 1]):
            y = clusters.owner[neighbours.others[at]]
            if born[y] < born[x] and not met[y]:
                met[y], others[count] = True, y
                count += 1
        member = clusters.next_member[member]
    reads = _totals_to(linkage, stage, clusters, rows, x, others[:count], keys)
    for at in range(count):
        y = others[at]
        keys[at] = denoised(pair_key(linkage, keys[at], mass[x], mass[y], within[x], within[y]))
        met[y] = False
    return 0, count, reads


@kernel
def join(
    linkage: Linkage,
    stage: Stage,
    clusters: Clusters,
    rows: Rows,
    group: Ints,
    totals: Floats,
    merges: Merges,
    node: int,
) -> float:
    """Merge the group into its first cluster as `node`; give the largest key inside it."""
    mass, within, factor = clusters.mass, clusters.within, share(linkage, len(group))
    lowest, highest, new_mass, new_within, slack = np.inf, 0.0, 0.0, 0.0, 0.0
    for x in group:
        new_mass += factor * mass[x]
    for at, x in enumerate(group):
        part = factor * mass[x] / new_mass
        new_within += factor * factor * within[x]
        slack += part * clusters.slack[x]
        _totals_to(linkage, stage, clusters, rows, x, group[:at], totals)
        for earlier in range(at):
            y, total = group[earlier], totals[earlier]
            key = pair_key(linkage, total, mass[x], mass[y], within[x], within[y])
            lowest, highest = min(lowest, key), max(highest, key)
            new_within += factor * factor * total
            slack += part * (factor * mass[y] / new_mass) * key
    merges.height[node] = height_of(linkage, lowest)
    merges.height_max[node] = height_of(linkage, highest)
    if len(rows.holder):
        _join_rows(linkage, stage, clusters.born, rows, group)
    first = group[0]
    for x in group:
        merges.parent[clusters.node[x]] = node
        _adopt(clusters, first, x, factor)
    mass[first], within[first] = new_mass if linkage.by_size else 1.0, new_within
    clusters.node[first] = clusters.born[first] = node
    clusters.slack[first] = slack
    return highest


@kernel
def _adopt(clusters: Clusters, first: int, x: int, factor: float) -> None:
    member = x if x != first or factor != 1.0 else -1
    while member >= 0:
        clusters.owner[member] = first
        clusters.weight[member] *= factor
        member = clusters.next_member[member]
    if x != first:
        clusters.next_member[clusters.last_member[first]] = x
        clusters.last_member[first] = clusters.last_member[x]
        clusters.born[x] = NEVER


@kernel
def _join_rows(linkage: Linkage, stage: Stage, born: Ints, rows: Rows, group: Ints) -> None:
    """Row 0 is scratch. Rows are taken lowest first, so the ones in use stay close together."""
    totals, holder, row_of = rows
    first, factor, in_use = group[0], share(linkage, len(group)), 1
    for held in range(len(holder)):
        in_use = max(in_use, held + 1 if holder[held] >= 0 else 0)
    target = max(row_of[first], 1)
    while holder[target] >= 0 and holder[target] != first:
        target += 1
    merged = totals[target]
    for at, x in enumerate(group):
        row = totals[max(row_of[x], 0) if at else target]
        if row_of[x] < 0:
            fetch_row(stage.values, stage.to_square, x, born, row)
            for held in range(1, in_use):
                if holder[held] >= 0:
                    row[holder[held]] = totals[held, x]
        if at:
            scale = factor if at == 1 else 1.0
            for j in range(len(merged)):
                merged[j] = combine(linkage, scale * merged[j], factor * row[j])
    for x in group:
        holder[max(row_of[x], 0)], row_of[x] = -1, -1
    for held in range(1, in_use):
        if holder[held] >= 0:
            totals[held, first] = merged[holder[held]]
    holder[target], row_of[first] = first, target
