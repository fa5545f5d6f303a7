"""Single-linkage clusters with no tree: the groups that chains of close pairs connect."""

from collections.abc import Sequence

import numpy as np

from phylohac.analyse.clusters.cut import Cut
from phylohac.analyse.clusters.thresholds import check_units
from phylohac.build.linkage.tied_groups import find_leader
from phylohac.errors import counted, note
from phylohac.measure.close.pairs import ClosePairs, limit_for, visit_close_pairs
from phylohac.measure.computed import Computed
from phylohac.model.distances import Distances
from phylohac.model.listed import ListedDistances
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
    way: for sequences and allele profiles, unless the options ask for something of the tree.
    For a list of close pairs it is the only way."""
    if isinstance(distances, ListedDistances):
        _check_list(distances, thresholds)
    elif not _is_quicker_without_tree(distances, options):
        return None
    ascending = sorted(thresholds)
    limits = [limit_for(distances, threshold) for threshold in ascending]
    components = Components(len(distances), limits)
    if isinstance(distances, ListedDistances):
        components.add(ClosePairs(distances.one, distances.other, distances.distance))
    else:
        visit_close_pairs(distances, limits, components.add, components.leaders)
    return [components.cut(ascending.index(at), at, distances.order) for at in thresholds]


def _is_quicker_without_tree(distances: Distances, options: BuildOptions) -> bool:
    if not isinstance(distances, Computed) or distances.is_stored or current().scheduler:
        return False
    is_plain = "digits" not in options and "unsquared" not in options
    return is_plain and (distances.units.counts or distances.saturates)


def _check_list(listed: ListedDistances, thresholds: Sequence[float]) -> None:
    largest = float(listed.distance.max(initial=0))
    for threshold in thresholds:
        check_units(threshold, listed.units, largest)
    note(
        "only-listed-taxa",
        f"the list has pairs of {counted(len(listed), 'taxon', 'taxa')}, up to {largest:g}.\n"
        "A taxon with no close pair may not be in it, and then gets no cluster.",
        routine=True,
    )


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
