"""Single-linkage clusters with no tree: the groups that chains of close pairs connect."""

from collections.abc import Sequence

import numpy as np

from phylohac.analyse.clusters.cut import Cut
from phylohac.build.linkage.tied_groups import find_leader
from phylohac.measure.close.pairs import ClosePairs, limit_for, visit_close_pairs
from phylohac.measure.computed import Computed
from phylohac.model.distances import Distances
from phylohac.model.names import inverse
from phylohac.options import BuildOptions
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import borrowing, prepared
from phylohac.runtime.memory import require_memory
from phylohac.runtime.settings import current


class Components:
    """The clusters at each of some ascending limits, as the pairs that were added connect them."""

    def __init__(self, n: int, limits: Sequence[float]) -> None:
        require_memory(16 * n * len(limits), f"cutting at {len(limits):,} thresholds")
        self.limits = np.array(limits)
        self.leaders = np.tile(np.arange(n), (len(limits), 1))
        """[limit, place]: an earlier member of the same cluster, or the place itself."""

    def add(self, pairs: ClosePairs) -> None:
        prepared(_connect, 10 * len(pairs.one))(*pairs, self.limits, self.leaders)

    def cut(self, level: int, threshold: float, order: Ints) -> Cut:
        """Clusters are numbered by their first members. `order` is that of the `Distances`."""
        first = self.leaders[level]
        while not np.array_equal(first, further := first[first]):
            first = further
        number = np.cumsum(first == np.arange(len(first)))
        return Cut(number[first][inverse(order)], int(number[-1]), threshold, threshold)


def cuts_without_tree(
    distances: Distances, thresholds: Sequence[float], options: BuildOptions
) -> list[Cut] | None:
    """What cutting the single-linkage tree at each threshold would give, if that is the quicker
    way: for sequences and allele profiles, unless the options ask for something of the tree."""
    if not isinstance(distances, Computed) or distances.is_stored or current().scheduler:
        return None
    if "digits" in options or "unsquared" in options:
        return None
    if not (distances.units.counts or distances.saturates):
        return None
    ascending = sorted(thresholds)
    limits = [limit_for(distances, threshold) for threshold in ascending]
    components = Components(len(distances), limits)
    visit_close_pairs(distances, limits, components.add, components.leaders)
    return [components.cut(ascending.index(at), at, distances.order) for at in thresholds]


@borrowing
def _connect(one: Ints, other: Ints, distance: Floats, limits: Floats, leaders: Ints) -> None:
    """A search reads the leaders meanwhile. It may miss a link, but it never sees a false one."""
    for pair in range(len(one)):
        for level in range(len(limits)):
            if distance[pair] <= limits[level]:
                leader = leaders[level]
                x, y = find_leader(leader, one[pair]), find_leader(leader, other[pair])
                leader[x] = leader[y] = leader[one[pair]] = leader[other[pair]] = min(x, y)
                if x == y:  # Then they are one cluster at every higher limit too.
                    break
