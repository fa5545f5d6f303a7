"""Specimens that lie with another group than their own, as a mislabelled one does.

A specimen's nearest neighbour would not do: the neighbours of a stray have it for theirs. Medoids
do not move for a stray or two.
"""

from typing import NamedTuple

import numpy as np

from phylohac.analyse.groups.gaps import Gaps
from phylohac.runtime.arrays import Ints
from phylohac.runtime.parallel import map_tasks

TIMES_FARTHER = 2
CELLS_A_TILE = 2**18


class Stray(NamedTuple):
    specimen: int
    group: int
    """The one that it lies with."""
    to_own: float
    to_other: float
    """The distances to the medoids of its own group and of that one."""


def find_strays(gaps: Gaps) -> list[Stray]:
    """Those over twice as far from their group's medoid as from another's, the plainest first.

    They must also be farther from it than the members of the median group are from each other.
    """
    spreads = np.sort(gaps.mean_within[gaps.size > 1])
    if not len(spreads):
        return []
    usual, found = spreads[(len(spreads) - 1) // 2], gaps.found
    suspects = np.flatnonzero(found.farthest > np.maximum(TIMES_FARTHER * found.gap, usual))
    if not len(suspects):
        return []
    kept = np.union1d(suspects, gaps.medoid)
    among, medoids = gaps.distances.take(kept), np.searchsorted(kept, gaps.medoid)

    def strays_among(specimens: Ints) -> list[Stray]:
        tile = among.tile(np.searchsorted(kept, specimens), range(len(kept)))[:, medoids]
        to_own, to_other = tile[np.arange(len(tile)), gaps.labels[specimens]], tile.min(axis=1)
        is_stray = to_own > np.maximum(TIMES_FARTHER * to_other, usual)
        fields = specimens, tile.argmin(axis=1), to_own, to_other
        return list(map(Stray, *(field[is_stray].tolist() for field in fields)))

    blocks = np.array_split(suspects, -(-len(suspects) // max(1, CELLS_A_TILE // len(kept))))
    strays = [stray for block in map_tasks(strays_among, blocks) for stray in block]
    return sorted(strays, key=lambda stray: stray.to_other - stray.to_own)
