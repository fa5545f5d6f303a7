"""One read of the matrix: each cluster's nearest neighbour, and all the pairs below a cutoff."""

from typing import NamedTuple

import numpy as np

from phylohac.build.linkage.cluster_matrix import ClusterMatrix, as_total, fill_keys, nearest_of
from phylohac.build.linkage.formulas import Linkage, denoised, pair_key
from phylohac.build.linkage.tournament import Tournament, new_tournament
from phylohac.model.condensed import pair_index, row_spans, row_start
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.at_once import at_once, plus, steps_at_once
from phylohac.runtime.kernels import borrowing, kernel, prepared
from phylohac.runtime.parallel import map_tasks

PAIRS_A_CLUSTER = 10
SAMPLED_BELOW_CUTOFF = 60
CHUNK = 64


class NeighbourLists(NamedTuple):
    """Cluster i is below the cutoff from `others[start[i] : start[i + 1]]` and no other."""

    cutoff: float
    start: Ints
    others: Ints


NO_LISTS = NeighbourLists(np.inf, np.empty(0, np.int64), np.empty(0, np.int64))


def nearest_later(linkage: Linkage, matrix: ClusterMatrix) -> Tournament:
    """Each cluster's nearest among the later ones."""
    return _survey(linkage, matrix, np.inf, 0)[0]


def close_pairs(
    linkage: Linkage, matrix: ClusterMatrix
) -> tuple[Tournament, NeighbourLists] | None:
    """About ten pairs a cluster, and the nearest among those; None if they are too much alike."""
    n = len(matrix.mass)
    sample = np.empty(SAMPLED_BELOW_CUTOFF * n // (2 * PAIRS_A_CLUSTER))
    prepared(_sample_keys, 6 * len(sample))(linkage, matrix, sample)
    cutoff = float(np.partition(sample, SAMPLED_BELOW_CUTOFF)[SAMPLED_BELOW_CUTOFF])
    # A merged pair's centre can be nearer by a quarter of its key, and so can another's.
    if sample.min() * (1 if linkage.reducible else 1.5) >= cutoff:
        return None
    room = 4 * PAIRS_A_CLUSTER * n
    queue, pairs = _survey(linkage, matrix, cutoff, room)
    if len(pairs) >= room:
        return None
    start = np.zeros(n + 1, np.int64)
    np.cumsum(np.bincount(pairs.ravel(), minlength=n), out=start[1:])
    others = np.sort(pairs << 32 | pairs[:, ::-1], axis=None) & (2**32 - 1)
    return queue, NeighbourLists(cutoff, start, others)


def _survey(
    linkage: Linkage, matrix: ClusterMatrix, cutoff: float, room: int
) -> tuple[Tournament, Ints]:
    n = len(matrix.mass)
    queue, formed_at = new_tournament(n), -np.arange(n)
    survey_rows = prepared(_survey_rows, steps_at_once(2 * n, 2 * n if room else 0))

    def pairs_in(span: tuple[int, int]) -> Ints:
        pairs, keys, others = np.empty((room, 2), np.int64), np.empty(n), np.arange(n)
        found = survey_rows(linkage, matrix, formed_at, cutoff, span, queue, pairs, keys, others)
        return pairs[:found]

    return queue, np.concatenate(map_tasks(pairs_in, row_spans(n)))


@borrowing
def _sample_keys(linkage: Linkage, matrix: ClusterMatrix, sample: Floats) -> None:
    """Multiples of two irrational numbers spread the pairs evenly, and the same in every run."""
    n, mass, within = len(matrix.mass), matrix.mass, matrix.within
    for k in range(len(sample)):
        i = int(k * 0.7548776662466927 % 1.0 * n)
        j = (i + 1 + int(k * 0.5698402909980532 % 1.0 * (n - 1))) % n
        total = as_total(matrix.values[pair_index(n, i, j)], matrix.to_square)
        sample[k] = denoised(pair_key(linkage, total, mass[i], mass[j], within[i], within[j]))


@borrowing
def _survey_rows(
    linkage: Linkage,
    matrix: ClusterMatrix,
    formed_at: Ints,
    cutoff: float,
    span: tuple[int, int],
    queue: Tournament,
    pairs: Ints,
    buffer: Floats,
    others: Ints,
) -> int:
    """Queue these rows' nearest and list their close pairs, while there is room; count those."""
    n, room, found = len(matrix.mass), len(pairs), 0
    for i in range(span[0], span[1]):
        totals = matrix.values[row_start(n, i) : row_start(n, i + 1)]
        keys, later = buffer[i + 1 :], others[i + 1 :]
        fill_keys(linkage, totals, matrix.to_square, i, matrix.mass, matrix.within, formed_at, keys)
        count = _keep_close(keys, later, i + 1, cutoff) if room else len(keys)
        queue.key[i], queue.nearest[i], queue.has_tie[i] = nearest_of(linkage, keys[:count], later)
        for at in range(min(count, room - found)):
            pairs[found, 0], pairs[found, 1] = i, later[at]
            found += 1
    return found


@kernel
def _keep_close(keys: Floats, others: Ints, first_other: int, cutoff: float) -> int:
    """Move the keys below the cutoff to the front. They are rare, so whole chunks are skipped."""
    count = 0
    for first in range(0, len(keys), CHUNK):
        close = int(first + CHUNK > len(keys))
        if not close:
            for j in at_once(CHUNK):
                close = plus(close, keys[np.uint64(first + j)] < cutoff)
        if close:
            for j in range(first, min(first + CHUNK, len(keys))):
                if keys[j] < cutoff:
                    keys[count], others[count] = keys[j], first_other + j
                    count += 1
    return count
