"""Union-find: the groups that a set of pairs connects."""

from typing import NamedTuple

import numpy as np

from phylohac.runtime.arrays import Ints
from phylohac.runtime.kernels import kernel


class TiedGroups(NamedTuple):
    """The clusters that tied pairs connect, as a union-find forest with a chain for each set."""

    leader: Ints
    """The way to the first cluster of the group; -1 for a cluster in no group."""
    following: Ints
    last: Ints
    """A group's clusters run from its leader, by `following`, to `last[leader]`."""
    members: Ints
    """The clusters of all groups, as they were listed."""
    taken: Ints
    """Room for the clusters of one group."""


def no_groups(n: int) -> TiedGroups:
    return TiedGroups._make(np.full((len(TiedGroups._fields), n), -1))


@kernel
def find_leader(leader: Ints, x: int) -> int:
    while leader[x] != x:
        leader[x] = leader[leader[x]]
        x = leader[x]
    return x


@kernel
def connect(groups: TiedGroups, count: int, x: int, y: int) -> int:
    """Put x and y in one group, led by its first cluster; give the new number listed."""
    leader, following, last, members, _ = groups
    for z in (x, y):
        if leader[z] < 0:
            leader[z], following[z], last[z], members[count] = z, -1, z, z
            count += 1
    x, y = find_leader(leader, x), find_leader(leader, y)
    x, y = min(x, y), max(x, y)
    if x != y:
        leader[y], following[last[x]], last[x] = x, y, last[y]
    return count


@kernel
def has_three_or_more(groups: TiedGroups, x: int) -> bool:
    first = find_leader(groups.leader, x)
    return bool(groups.following[first] != groups.last[first])


@kernel
def take_group(groups: TiedGroups, x: int) -> int:
    """Move the group that x leads, if any, into `groups.taken`; give its size."""
    size = 0
    if groups.leader[x] == x:
        while x >= 0:
            groups.taken[size], groups.leader[x] = x, -1
            size, x = size + 1, groups.following[x]
    return size
