"""How tight clusters are and how far apart, from one pass over the distances."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phylohac.model.condensed import fill_rows, row_after, row_spans
from phylohac.model.matrix import DistanceMatrix
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.parallel import map_tasks

ROWS_A_BLOCK = 32
CELLS_A_TASK = 2_000_000


class Separation(NamedTuple):
    """One value for each taxon, in name order, as labels are here. Clusters count from 0."""

    total: Floats
    """The sum of its distances within its cluster."""
    farthest: Floats
    """The largest of those."""
    outsider: Ints
    """The nearest taxon of another cluster; the first one wins a tie."""
    gap: Floats
    """The distance to that one; infinite when there is one cluster."""
    silhouettes: Floats
    """One column for each cut."""


def separation(matrix: DistanceMatrix, labels: Ints, coarser: Sequence[Ints] = ()) -> Separation:
    """Measure a cut, and the silhouettes of any cuts whose clusters are unions of its own."""
    n = len(matrix)
    members, starts = grouped(labels)
    unions = [grouped(cut[members[starts[:-1]]]) for cut in coarser]
    sizes = [np.bincount(cut) for cut in (labels, *coarser)]
    scan = prepared(_scan_rows, 3 * n * n)

    def measure(span: slice) -> tuple[Floats, Floats, Ints, Floats, Floats]:
        own = labels[span]
        sums = np.empty((len(own), len(starts) - 1))
        farthest, outsider, gap = np.empty(len(own)), np.empty_like(own), np.empty(len(own))
        scan(matrix.packed, span.start, own, members, starts, sums, farthest, outsider, gap)
        widths = [_silhouettes(sums, own, sizes[0])]
        for cut, (parts, bounds), size in zip(coarser, unions, sizes[1:], strict=True):
            merged = np.add.reduceat(sums[:, parts], bounds[:-1], axis=1)
            widths.append(_silhouettes(merged, cut[span], size))
        return sums[np.arange(len(own)), own], farthest, outsider, gap, np.column_stack(widths)

    step = max(ROWS_A_BLOCK, CELLS_A_TASK // n // ROWS_A_BLOCK * ROWS_A_BLOCK)
    spans = [slice(start, start + step) for start in range(0, n, step)]
    pieces = map_tasks(measure, spans, label="Silhouettes")
    return Separation(*map(np.concatenate, zip(*pieces, strict=True)))


def grouped(labels: Ints) -> tuple[Ints, Ints]:
    """The members cluster by cluster, and where each cluster starts and the last one ends."""
    return np.argsort(labels, kind="stable"), np.append(0, np.cumsum(np.bincount(labels)))


def _silhouettes(sums: Floats, own: Ints, sizes: Ints) -> Floats:
    """(b - a) / max(a, b) from each row's sums by cluster; 0 for a taxon alone in its cluster."""
    if len(sizes) == 1:
        return np.full(len(own), np.nan)
    rows, others = np.arange(len(own)), sizes[own] - 1
    within = sums[rows, own] / np.maximum(others, 1)
    means = sums / sizes
    means[rows, own] = np.inf
    between = means.min(axis=1)
    scale = np.maximum(within, between)
    widths = np.zeros(len(own))
    np.divide(between - within, scale, out=widths, where=(others > 0) & (scale > 0))
    return widths


@kernel
def _scan_rows(
    packed: Floats,
    first: int,
    own: Ints,
    members: Ints,
    starts: Ints,
    sums: Floats,
    farthest: Floats,
    outsider: Ints,
    gap: Floats,
) -> None:
    """Sum each row from `first` on by cluster, and find its extremes inside and outside its own."""
    n = len(members)
    block = np.empty((ROWS_A_BLOCK, n))
    for at in range(len(own)):
        if at % ROWS_A_BLOCK == 0:
            fill_rows(packed, n, first + at, block[: min(ROWS_A_BLOCK, len(own) - at)])
        row = block[at % ROWS_A_BLOCK]
        widest, nearest, least = 0.0, n, np.inf
        for cluster in range(len(starts) - 1):
            total = 0.0
            for j in members[starts[cluster] : starts[cluster + 1]]:
                distance = row[np.uint64(j)]
                total += distance
                if cluster == own[at]:
                    widest = max(widest, distance)
                elif distance <= least and (distance < least or j < nearest):
                    nearest, least = j, distance
            sums[at, cluster] = total
        farthest[at], outsider[at], gap[at] = widest, nearest, least


def count_parted_pairs(matrix: DistanceMatrix, labels: Ints, threshold: float) -> int:
    """The pairs within the threshold that are in different clusters."""
    count = prepared(_count_parted, len(matrix.packed))
    return sum(map_tasks(count, row_spans(len(matrix)), shared=(matrix.packed, labels, threshold)))


@kernel
def _count_parted(packed: Floats, labels: Ints, threshold: float, span: tuple[int, int]) -> int:
    count = 0
    for i in range(span[0], span[1]):
        row, own, later = row_after(packed, len(labels), i), labels[i], labels[i + 1 :]
        for j in range(len(row)):
            count += (row[j] <= threshold) & (later[j] != own)
    return int(count)
