"""From the clusters that a phase formed to the next, smaller matrix, in one read of this one."""

import numpy as np

from phylohac.build.linkage.cluster_matrix import ABSORBED, ClusterMatrix, as_total
from phylohac.build.linkage.formulas import Linkage, combine, empty_total
from phylohac.build.linkage.phase import GrowingClusters
from phylohac.model.condensed import empty_condensed, frozen, row_after
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.at_once import at_once, steps_at_once
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.parallel import spans_of, stream_tasks

ROWS_A_TASK = 128


def contract(linkage: Linkage, matrix: ClusterMatrix, clusters: GrowingClusters) -> ClusterMatrix:
    """Rows are only read along their length, so a pair's total comes in two parts, one from each
    cluster's rows. The later cluster's part is added when the earlier one's has been written.
    """
    n, firsts = len(matrix.mass), np.flatnonzero(clusters.formed_at != ABSORBED)
    m = len(firsts)
    label = np.searchsorted(firsts, clusters.cluster_of).astype(np.uint32)
    merged = np.flatnonzero(clusters.next_member[firsts] >= 0)
    values = empty_condensed(m)
    spans = spans_of(m, ROWS_A_TASK)
    shared = (linkage, matrix, clusters, firsts, label, merged, values)
    add_parts = prepared(_add_later_parts, steps_at_once(len(spans) * len(merged) / 3, ROWS_A_TASK))
    parts = stream_tasks(prepared(_fold_rows, n * m), spans, shared=shared)
    for span, later in zip(spans, parts, strict=True):
        add_parts(linkage, values, m, merged, span[0], later)
    mass, within, node = clusters.mass[firsts], clusters.within[firsts], clusters.node[firsts]
    return ClusterMatrix(frozen(values), False, mass, within, node)


@kernel
def _fold_rows(
    linkage: Linkage,
    matrix: ClusterMatrix,
    clusters: GrowingClusters,
    firsts: Ints,
    label: Ints,
    merged: Ints,
    values: Floats,
    span: tuple[int, int],
) -> Floats:
    """Write these clusters' parts toward later clusters, and return those toward earlier ones."""
    n, m, earlier = len(matrix.mass), len(firsts), 0
    while earlier < len(merged) and merged[earlier] < span[1]:
        earlier += 1
    later = np.empty((span[1] - span[0], earlier))
    by_member, by_cluster = np.empty(n), np.empty(m)
    for i in range(span[0], span[1]):
        member, start = firsts[i], firsts[i] + 1
        totals, weights, labels = by_member[start:], clusters.weight[start:], label[start:]
        for j in at_once(len(totals)):
            totals[j] = empty_total(linkage)
        while member >= 0:
            source, target = row_after(matrix.values, n, member), by_member[member + 1 :]
            weight = clusters.weight[member]
            for j in at_once(len(source)):
                value = weight * as_total(source[j], matrix.to_square)
                target[j] = combine(linkage, target[j], value)
            member = clusters.next_member[member]
        for j in at_once(m):
            by_cluster[j] = empty_total(linkage)
        for j in range(len(totals)):
            by_cluster[labels[j]] = combine(linkage, by_cluster[labels[j]], weights[j] * totals[j])
        source, target = by_cluster[i + 1 :], row_after(values, m, i)
        for j in at_once(len(target)):
            target[j] = source[j]
        for j in at_once(earlier):
            later[i - span[0], j] = by_cluster[np.uint64(merged[j])]
    return later


@kernel
def _add_later_parts(
    linkage: Linkage, values: Floats, m: int, merged: Ints, start: int, later: Floats
) -> None:
    for j in range(later.shape[1]):
        first = max(start, merged[j] + 1)
        target = row_after(values, m, merged[j])[first - merged[j] - 1 :]
        parts = later[first - start :]
        for i in at_once(len(parts)):
            target[i] = combine(linkage, target[i], parts[i, j])
