"""How tight clusters are and how far apart, from one pass over the distances."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from phylohac.measure.sequences import Sequences, distance_block
from phylohac.model.condensed import fill_rows, row_after, row_spans
from phylohac.model.matrix import DistanceMatrix
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import borrowing, kernel, prepared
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


def separation(
    distances: DistanceMatrix | Sequences, labels: Ints, coarser: Sequence[Ints] = ()
) -> Separation:
    """Measure a cut, and the silhouettes of any cuts whose clusters are unions of its own."""
    n = len(distances)
    members, starts = grouped(labels)
    unions = [grouped(cut[members[starts[:-1]]]) for cut in coarser]
    sizes = [np.bincount(cut) for cut in (labels, *coarser)]
    scan, blocks_of = prepared(_scan_rows, 2 * n * n), _row_reader(distances)

    def measure(span: slice) -> tuple[Floats, Floats, Ints, Floats, Floats]:
        own = labels[span]
        sums = np.empty((len(own), len(starts) - 1))
        farthest, outsider, gap = np.empty(len(own)), np.empty_like(own), np.empty(len(own))
        for at, rows in blocks_of(span.start, len(own)):
            scan(rows, own[at:], members, starts, sums[at:], farthest[at:], outsider[at:], gap[at:])
        widths = [_silhouettes(sums, own, sizes[0])]
        for cut, (parts, bounds), size in zip(coarser, unions, sizes[1:], strict=True):
            merged = np.add.reduceat(sums[:, parts], bounds[:-1], axis=1)
            widths.append(_silhouettes(merged, cut[span], size))
        return sums[np.arange(len(own)), own], farthest, outsider, gap, np.column_stack(widths)

    step = max(ROWS_A_BLOCK, CELLS_A_TASK // n // ROWS_A_BLOCK * ROWS_A_BLOCK)
    spans = [slice(start, start + step) for start in range(0, n, step)]
    pieces = map_tasks(measure, spans, label="Silhouettes")
    return Separation(*map(np.concatenate, zip(*pieces, strict=True)))


def _row_reader(
    distances: DistanceMatrix | Sequences,
) -> Callable[[int, int], Iterator[tuple[int, Floats]]]:
    """A function that yields some whole rows in blocks that fit the cache, with their offsets."""
    n = len(distances)
    fill = prepared(fill_rows, n * n)

    def blocks_of(first: int, count: int) -> Iterator[tuple[int, Floats]]:
        buffer = np.empty((ROWS_A_BLOCK, n))
        for at in range(0, count, ROWS_A_BLOCK):
            rows = buffer[: count - at]
            if isinstance(distances, Sequences):
                rows = distance_block(distances, first + at + np.arange(len(rows)), range(n))
            else:
                fill(distances.packed, n, first + at, rows)
            yield at, rows

    return blocks_of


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


@borrowing
def _scan_rows(
    rows: Floats,
    own: Ints,
    members: Ints,
    starts: Ints,
    sums: Floats,
    farthest: Floats,
    outsider: Ints,
    gap: Floats,
) -> None:
    """Sum each row by cluster, and find its extremes inside and outside its own."""
    for at in range(len(rows)):
        row, mine = rows[at], own[at]
        widest, nearest, least = 0.0, len(row), np.inf
        for cluster in range(len(starts) - 1):
            total = 0.0
            for j in members[starts[cluster] : starts[cluster + 1]]:
                distance = row[np.uint64(j)]
                total += distance
                if cluster == mine:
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
