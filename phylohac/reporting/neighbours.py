"""Each taxon's nearest neighbours, which a page can hold when all the distances are too many."""

from typing import NamedTuple

import numpy as np

from phylohac.model.distances import Distances
from phylohac.model.names import inverse
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.parallel import map_tasks

MOST_NEIGHBOURS = 5
CELLS_A_TASK = 1_000_000


class Neighbours(NamedTuple):
    """A row for each taxon, in the order of the names. Equally near ones go by name."""

    taxa: Ints
    distances: Floats
    tied: Ints
    """How many more are just as near as the last one listed."""


def neighbours_in(distances: Distances) -> Neighbours:
    """One pass over the distances, which need not be stored.

    Unlike `nearest`, this counts ties without listing them: identical taxa have thousands each.
    """
    n = len(distances)
    if n == 1:
        return Neighbours(np.empty((1, 0), np.int64), np.empty((1, 0)), np.zeros(1, np.int64))
    step = max(1, CELLS_A_TASK // n)
    spans = [range(n)[start : start + step] for start in range(0, n, step)]
    parts = map_tasks(_of_rows, spans, shared=(distances,), label="Nearest neighbours")
    rank = inverse(distances.order)
    taxa, values, tied = (np.concatenate(each)[rank] for each in zip(*parts, strict=True))
    return Neighbours(distances.order[taxa], values, tied)


def _of_rows(distances: Distances, span: range) -> Neighbours:
    n, count = len(distances), min(MOST_NEIGHBOURS, len(distances) - 1)
    rows = distances.tile(np.array(span), range(n))
    rows[np.arange(len(span)), span] = np.inf
    limits = np.partition(rows, count - 1)[:, count - 1]
    taxa, tied = np.empty((len(span), count), np.int64), np.empty(len(span), np.int64)
    for at, (row, limit) in enumerate(zip(rows, limits, strict=True)):
        near = np.flatnonzero(row <= limit)
        taxa[at], tied[at] = near[np.argsort(row[near], kind="stable")[:count]], len(near) - count
    return Neighbours(taxa, np.take_along_axis(rows, taxa, axis=1), tied)
