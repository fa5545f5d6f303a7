"""One read of a stage: each cluster's nearest neighbour, and all the pairs below a horizon."""

from typing import NamedTuple

import numpy as np

from phylohac.build.linkage.formulas import Linkage, denoised, pair_key
from phylohac.build.linkage.stage import Stage, as_total, fill_keys, nearest_of
from phylohac.build.linkage.tournament import Tournament, new_tournament
from phylohac.model.condensed import pair_index, row_after, row_spans
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.parallel import map_tasks

PAIRS_A_CLUSTER = 10
SAMPLED_BELOW_HORIZON = 60
CHUNK = 64


class Neighbours(NamedTuple):
    """Cluster i is below the horizon from `others[start[i] : start[i + 1]]` and no other."""

    horizon: float
    start: Ints
    others: Ints


NO_NEIGHBOURS = Neighbours(np.inf, np.empty(0, np.int64), np.empty(0, np.int64))


def survey(linkage: Linkage, stage: Stage, *, listing: bool) -> tuple[Tournament, Neighbours]:
    """Each cluster's nearest among the later ones; with `listing`, about ten close pairs each."""
    n = len(stage.mass)
    horizon = 0.0
    if listing:
        sample = np.empty(SAMPLED_BELOW_HORIZON * n // (2 * PAIRS_A_CLUSTER))
        prepared(_sample_keys, n * n)(linkage, stage, sample)
        horizon = float(np.partition(sample, SAMPLED_BELOW_HORIZON)[SAMPLED_BELOW_HORIZON])
    queue, room = new_tournament(n), 4 * PAIRS_A_CLUSTER * n
    shared = (linkage, stage, horizon, room if listing else 0, queue)
    pairs = np.concatenate(
        map_tasks(prepared(_survey_rows, 4 * n * n), row_spans(n), shared=shared)
    )
    if not 0 < len(pairs) < room:
        return queue, NO_NEIGHBOURS
    start = np.zeros(n + 1, np.int64)
    np.cumsum(np.bincount(pairs.ravel(), minlength=n), out=start[1:])
    others = np.empty(pairs.size, np.int64)
    prepared(_list_pairs, n * n)(pairs, start.copy(), others)
    return queue, Neighbours(horizon, start, others)


@kernel
def _sample_keys(linkage: Linkage, stage: Stage, sample: Floats) -> None:
    """Multiples of two irrational numbers spread the pairs evenly, and the same in every run."""
    n, mass, within = len(stage.mass), stage.mass, stage.within
    for k in range(len(sample)):
        i = int(k * 0.7548776662466927 % 1.0 * n)
        j = (i + 1 + int(k * 0.5698402909980532 % 1.0 * (n - 1))) % n
        total = as_total(stage.values[pair_index(n, i, j)], stage.to_square)
        sample[k] = denoised(pair_key(linkage, total, mass[i], mass[j], within[i], within[j]))


@kernel
def _survey_rows(
    linkage: Linkage,
    stage: Stage,
    horizon: float,
    room: int,
    queue: Tournament,
    span: tuple[int, int],
) -> Ints:
    n, found = len(stage.mass), 0
    pairs, buffer = np.empty((room, 2), np.int64), np.empty(n)
    everyone, born = np.empty(n, np.int64), np.empty(n, np.int64)
    for i in range(n):
        everyone[i], born[i] = i, -i
    for i in range(span[0], span[1]):
        totals, keys = row_after(stage.values, n, i), buffer[i + 1 :]
        fill_keys(linkage, totals, stage.to_square, i, stage.mass, stage.within, born, keys)
        queue.key[i], queue.nearest[i], queue.contested[i] = nearest_of(
            linkage, keys, everyone[i + 1 :]
        )
        if queue.key[i] < horizon:
            found = _collect(keys, horizon, i, pairs, found)
    return pairs[:found]


@kernel
def _collect(keys: Floats, horizon: float, i: int, pairs: Ints, found: int) -> int:
    """Close pairs are rare, so whole chunks are ruled out by a count that is vectorised."""
    for first in range(0, len(keys), CHUNK):
        close = first + CHUNK > len(keys)
        if not close:
            for j in range(CHUNK):
                close |= keys[np.uint64(first + j)] < horizon
        if close:
            for j in range(first, min(first + CHUNK, len(keys))):
                if keys[j] < horizon and found < len(pairs):
                    pairs[found, 0], pairs[found, 1] = i, i + 1 + j
                    found += 1
    return found


@kernel
def _list_pairs(pairs: Ints, cursor: Ints, others: Ints) -> None:
    for k in range(len(pairs)):
        for side in range(2):
            others[cursor[pairs[k, side]]] = pairs[k, 1 - side]
            cursor[pairs[k, side]] += 1
