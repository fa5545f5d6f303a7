"""How tight clusters are and how far apart, from one pass over the distances."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phylohac.analyse.paths import distances_among
from phylohac.build.merges import NOISE
from phylohac.model.condensed import row_after, row_spans
from phylohac.model.distances import Distances
from phylohac.model.names import inverse
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import borrowing, kernel, prepared
from phylohac.runtime.parallel import map_tasks, spans_of, stream_tasks
from phylohac.runtime.progress import stage

ROWS_A_BLOCK = 32
CELLS_A_TASK = 2_000_000
COLUMNS_A_TILE = 4_096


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


def in_stored_order(names: tuple[str, ...], distances: Distances) -> tuple[Distances, Ints]:
    """The distances among these taxa, and the index in `names` of each of their rows."""
    if names == distances.names:
        return distances, distances.order
    matrix, rank = distances_among(names, distances.matrix)
    return matrix, inverse(rank)


def separation(
    distances: Distances, labels: Ints, coarser: Sequence[Ints] = (), between: Floats | None = None
) -> Separation:
    """Measure a cut, and the silhouettes of any cuts whose clusters are unions of its own.

    The sums of the distances between every two clusters are added to `between`, if it is given.
    """
    n = len(distances)
    members, starts = grouped(labels)
    unions = [grouped(cut[members[starts[:-1]]]) for cut in coarser]
    sizes = [np.bincount(cut) for cut in (labels, *coarser)]
    scan = prepared(_scan_rows, 2 * n * n)

    def measure(span: slice) -> tuple[Floats, Separation]:
        own = labels[span]
        sums = np.empty((len(own), len(starts) - 1))
        farthest, outsider, gap = np.empty(len(own)), np.empty_like(own), np.empty(len(own))
        taxa = np.arange(n)[span]
        for at in range(0, len(own), ROWS_A_BLOCK):  # A block fits the cache.
            rows = distances.tile(taxa[at : at + ROWS_A_BLOCK], range(n))
            scan(rows, own[at:], members, starts, sums[at:], farthest[at:], outsider[at:], gap[at:])
        widths = [_silhouettes(sums, own, sizes[0])]
        for cut, (parts, bounds), size in zip(coarser, unions, sizes[1:], strict=True):
            merged = np.add.reduceat(sums[:, parts], bounds[:-1], axis=1)
            widths.append(_silhouettes(merged, cut[span], size))
        total = sums[np.arange(len(own)), own]
        return sums, Separation(total, farthest, outsider, gap, np.column_stack(widths))

    step = max(ROWS_A_BLOCK, CELLS_A_TASK // n // ROWS_A_BLOCK * ROWS_A_BLOCK)
    spans = [slice(start, start + step) for start in range(0, n, step)]
    pieces = []
    with stage("Measuring clusters", len(spans)) as advance:
        for span, (sums, piece) in zip(spans, stream_tasks(measure, spans), strict=True):
            pieces.append(piece)
            if between is not None:
                for own, row in zip(labels[span].tolist(), sums, strict=True):
                    between[own] += row
            advance(1)
    return Separation(*map(np.concatenate, zip(*pieces, strict=True)))


def cohesion(distances: Distances, labels: Ints) -> tuple[Floats, Floats]:
    """The `total` and `farthest` of a Separation, from the pairs within clusters alone."""
    total, farthest = np.zeros(len(labels)), np.zeros(len(labels))
    members = grouped(labels)[0]
    members = members[np.bincount(labels)[labels[members]] > 1]
    if not len(members):
        return total, farthest
    among, own = distances.take(members), labels[members]

    def measure(start: int) -> None:
        rows = np.arange(start, min(start + ROWS_A_BLOCK, len(own)))
        first, last = np.searchsorted(own, [own[rows[0]], own[rows[-1]] + 1]).tolist()
        for left in range(first, last, COLUMNS_A_TILE):
            columns = range(left, min(left + COLUMNS_A_TILE, last))
            tile = among.tile(rows, columns)
            tile[own[rows, None] != own[left : columns.stop]] = 0.0
            total[members[rows]] += tile.sum(axis=1)
            farthest[members[rows]] = np.maximum(farthest[members[rows]], tile.max(axis=1))

    map_tasks(measure, range(0, len(own), ROWS_A_BLOCK), label="Measuring clusters")
    return total, farthest


def grouped(labels: Ints) -> tuple[Ints, Ints]:
    """The members cluster by cluster, and where each cluster starts and the last one ends."""
    return np.argsort(labels, kind="stable"), np.append(0, np.cumsum(np.bincount(labels)))


def over_members(extreme: np.ufunc, values: NDArray[Any], labels: Ints) -> NDArray[Any]:
    """`np.minimum` or `np.maximum` of the values in each cluster."""
    members, starts = grouped(labels)
    return extreme.reduceat(values[members], starts[:-1])


def first_of_least(values: Floats, taxon: Ints, labels: Ints) -> Ints:
    """In each cluster, the first `taxon` among the members with the least value."""
    least = over_members(np.minimum, values, labels)[labels]
    tied = np.where(values <= least * (1 + NOISE), taxon, len(labels))
    return over_members(np.minimum, tied, labels)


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


def count_parted_pairs(distances: Distances, cuts: Sequence[tuple[Ints, float]]) -> list[int]:
    """For the labels and threshold of each cut, the pairs within it in different clusters."""
    n = len(distances)
    if distances.is_stored:  # Reading rows in place is several times quicker than copying tiles.
        task, spans = partial(_parted_in_matrix, distances.matrix.packed), row_spans(n)
    else:
        task = partial(_parted_in_tiles, distances)
        spans = spans_of(n, ROWS_A_BLOCK)
    counts = map_tasks(task, spans, shared=(cuts,), label="Pairs in different clusters")
    return [sum(each) for each in zip(*counts, strict=True)]


def _parted_in_matrix(
    packed: Floats, cuts: Sequence[tuple[Ints, float]], span: tuple[int, int]
) -> list[int]:
    count = prepared(_parted_in_rows, len(packed))
    return [count(packed, labels, threshold, span) for labels, threshold in cuts]


def _parted_in_tiles(
    distances: Distances, cuts: Sequence[tuple[Ints, float]], span: tuple[int, int]
) -> list[int]:
    n, counts = len(distances), [0] * len(cuts)
    count = prepared(_parted_in_tile, n * n)
    for start in range(span[0], n, COLUMNS_A_TILE):
        columns = range(start, min(start + COLUMNS_A_TILE, n))
        tile = distances.tile(np.arange(*span), columns)
        for at, (labels, threshold) in enumerate(cuts):
            counts[at] += count(tile, labels, threshold, (span[0], start))
    return counts


@kernel
def _parted_in_rows(packed: Floats, labels: Ints, threshold: float, span: tuple[int, int]) -> int:
    count = 0
    for i in range(span[0], span[1]):
        count += _parted(row_after(packed, len(labels), i), labels[i], labels[i + 1 :], threshold)
    return count


@kernel
def _parted_in_tile(tile: Floats, labels: Ints, threshold: float, corner: tuple[int, int]) -> int:
    """Only the cells above the matrix's diagonal count."""
    count, (top, left) = 0, corner
    for i in range(top, top + len(tile)):
        first = max(left, i + 1)
        count += _parted(tile[i - top, first - left :], labels[i], labels[first:], threshold)
    return count


@kernel
def _parted(row: Floats, own: int, others: Ints, threshold: float) -> int:
    count = 0
    for j in range(len(row)):
        count += (row[j] <= threshold) & (others[j] != own)
    return int(count)
