"""An index that rules out distant pairs by the group, and never a close one.

For each site and base, a sample has a bit that says whether it *may* have that base there: it has
it, or the site is unknown. A group's bits are those of any member. Where two groups have no base
in common, every member of one differs from every member of the other:

    group 1   ACGT  ACNT        may have   A    C    any  T
    group 2   GCAA  GTAA        may have   G    C,T  A    A      so at least 2 differences

The same count serves for a sample and a group, and for two samples it is their differences.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from phylohac.measure.close.grouping import GROUP_SIZE, similar_groups
from phylohac.measure.counts import count_ones
from phylohac.measure.planes import KNOWN, base_planes
from phylohac.runtime.arrays import Ints, Words
from phylohac.runtime.kernels import borrowing, kernel, prepared
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import map_tasks

Bases: TypeAlias = tuple[np.uint64, np.uint64, np.uint64, np.uint64]

PAIRS_A_BATCH = 2**16
GROUPS_A_TASK = 8
# If nothing can be ruled out, a call of the kernel still ends in a moment.
WORDS_A_CALL = 2**27


class Index(NamedTuple):
    members: Ints
    """A row of places for each group, filled up with -1."""
    samples: Words
    """[group, word, base, member]"""
    groups: Words
    """The same for the groups themselves, of which each row holds `GROUP_SIZE`."""

    def spans(self) -> list[range]:
        """The groups of each task."""
        everything = range(len(self.members))
        return [everything[start : start + GROUPS_A_TASK] for start in everything[::GROUPS_A_TASK]]


class Wanted(NamedTuple):
    """Which pairs a search is for. The arrays may be tightened while it runs."""

    most: Ints
    """For each sample, the most differences from a partner; -1 if it seeks none."""
    partners: int
    """Only so many samples, from the first, are sought as partners."""
    each_once: bool
    leaders: Ints
    """[level, sample], or no level. A pair is passed over at a level where it has one leader."""
    level_of: Ints
    """The lowest level that a pair with so many differences could matter to."""
    compared: Ints
    """One number, to which the search adds the pairs of samples that it compares."""


def pairs_up_to(most: Ints, *, each_once: bool) -> Wanted:
    no_levels = np.empty((0, 0), np.int64), np.empty(0, np.int64)
    return Wanted(most, len(most), each_once, *no_levels, np.zeros(1, np.int64))


def index_of(planes: Words) -> Index:
    words, _, n = planes.shape
    padded = words + words % 2
    require_memory(2 * 8 * 4 * padded * n, f"an index of {n:,} samples")
    members = similar_groups(planes)
    samples = np.empty((len(members), padded, 4, GROUP_SIZE), np.uint64)
    groups = np.empty((-(-len(members) // GROUP_SIZE), padded, 4, GROUP_SIZE), np.uint64)
    samples[:, words:] = groups[:, words:] = ~np.uint64(0)
    index = Index(members, samples, groups)
    map_tasks(_fill_word, range(words), shared=(index, planes), label="Indexing")
    return index


def _fill_word(index: Index, planes: Words, word: int) -> None:
    possible = np.zeros(planes.shape[2] + 1, np.uint64)  # The last is for the empty seats.
    in_group = np.zeros(len(index.groups) * GROUP_SIZE, np.uint64)
    for base, sites in enumerate(base_planes(planes[word : word + 1])[0]):
        np.bitwise_or(sites, ~planes[word, KNOWN], out=possible[:-1])
        index.samples[:, word, base] = seated = possible.take(index.members, mode="wrap")
        np.bitwise_or.reduce(seated, axis=1, out=in_group[: len(seated)])
        index.groups[:, word, base] = in_group.reshape(-1, GROUP_SIZE)


def candidates(index: Index, wanted: Wanted, span: range) -> Iterator[Ints]:
    """Batches of the wanted pairs of these groups' members: three rows, of the member, its
    partner and their differences. A batch may be empty, and is overwritten by the next."""
    search = prepared(_search, index.samples.size * len(span))
    found, counts = np.empty((3, PAIRS_A_BATCH), np.int64), np.empty((3, GROUP_SIZE), np.uint64)
    at = np.array([span.start, 0])
    while at[0] < span.stop:
        yield found[:, : search(index, wanted, at, span.stop, counts, found)]


@borrowing
def _search(index: Index, wanted: Wanted, at: Ints, stop: int, counts: Words, found: Ints) -> int:
    """Go on from the two groups `at`, until `found` is full or it is time to report back."""
    members, samples, groups = index
    words = samples.shape[1]
    to_groups, to_group, to_members = counts[0], counts[1], counts[2]
    filled = compared = 0
    for own in range(at[0], stop):
        most = -1
        for sample in members[own]:
            most = max(most, wanted.most[sample] if sample >= 0 else -1)
        first = max(at[1] if own == at[0] else 0, own if wanted.each_once else 0)
        for shelf in range(first // GROUP_SIZE, len(groups) if most >= 0 else 0):
            if not _any_within(groups, own, groups, shelf, most, to_groups):
                continue
            start = GROUP_SIZE * shelf
            for other in range(max(start, first), min(start + GROUP_SIZE, len(members))):
                least = np.int64(to_groups[other - start])
                if least > most:
                    continue
                if filled + GROUP_SIZE**2 > found.shape[1] or compared * words > WORDS_A_CALL:
                    at[0], at[1] = own, other
                    wanted.compared[0] += compared
                    return filled
                if _are_joined(wanted, least, members[own], members[other]):
                    continue
                compared += GROUP_SIZE
                if not _any_within(groups, other, samples, own, most, to_group):
                    continue
                for seat in range(GROUP_SIZE):
                    one = members[own, seat]
                    limit = wanted.most[one] if one >= 0 else -1
                    if np.int64(to_group[seat]) > limit:
                        continue
                    compared += GROUP_SIZE
                    row = GROUP_SIZE * own + seat
                    if _any_within(samples, row, samples, other, limit, to_members):
                        after = seat + 1 if wanted.each_once and other == own else 0
                        partners = members[other, after:]
                        filled = _list(wanted, one, partners, to_members[after:], found, filled)
    at[0] = stop
    wanted.compared[0] += compared
    return filled


@kernel
def _any_within(ours: Words, one: int, theirs: Words, row: int, most: int, counts: Words) -> bool:
    """Count the sites at which `one` of ours has no base in common with each in a row of theirs.

    Words are taken two at a time, and the count stops as soon as the whole row is too far.
    """
    shelf, seat = one // GROUP_SIZE, one % GROUP_SIZE
    for j in range(len(counts)):
        counts[j] = 0
    for half in range(ours.shape[1] // 2):
        own, others = ours[shelf, 2 * half :], theirs[row, 2 * half :]
        first, second = _bases(own, 0, seat), _bases(own, 1, seat)
        least = np.uint64(2**62)
        for j in range(len(counts)):
            counts[j] += _apart(first, _bases(others, 0, j)) + _apart(second, _bases(others, 1, j))
            least = min(least, counts[j])
        if np.int64(least) > most:
            return False
    return True


@kernel
def _bases(group: Words, word: int, seat: int) -> Bases:
    return group[word, 0, seat], group[word, 1, seat], group[word, 2, seat], group[word, 3, seat]


@kernel
def _apart(x: Bases, y: Bases) -> np.uint64:
    return count_ones(~(x[0] & y[0] | x[1] & y[1] | x[2] & y[2] | x[3] & y[3]))


@kernel
def _are_joined(wanted: Wanted, differences: np.int64, ours: Ints, theirs: Ints) -> bool:
    """Whether two groups are one cluster already, so that none of their pairs can matter."""
    if not len(wanted.leaders):
        return False
    leader = wanted.leaders[wanted.level_of[differences]]
    first = leader[ours[0]]
    for seat in range(GROUP_SIZE):
        if theirs[seat] >= 0 and leader[theirs[seat]] != first:
            return False
        if ours[seat] >= 0 and leader[ours[seat]] != first:
            return False
    return True


@kernel
def _list(wanted: Wanted, one: int, others: Ints, counts: Words, found: Ints, filled: int) -> int:
    for seat in range(len(others)):
        other, count = others[seat], np.int64(counts[seat])
        if count > wanted.most[one] or not 0 <= other < wanted.partners or other == one:
            continue
        if len(wanted.leaders):
            level = wanted.level_of[count]
            if wanted.leaders[level, one] == wanted.leaders[level, other]:
                continue
        found[0, filled], found[1, filled], found[2, filled] = one, other, count
        filled += 1
    return filled
