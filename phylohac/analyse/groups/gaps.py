"""The distances within each group and to its nearest neighbour, from one pass over them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phylohac.analyse.clusters.separation import (
    Separation,
    first_of_least,
    over_members,
    separation,
)
from phylohac.model.distances import Distances
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import inverse, name_order
from phylohac.model.units import Units
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.memory import require_memory


@dataclass(frozen=True, eq=False)
class Gaps:
    """Specimens and groups each count from 0 in name order. What a group lacks is NaN."""

    distances: Distances
    specimens: list[str]
    groups: list[str]
    labels: Ints
    """Each specimen's group."""
    found: Separation
    sums: Floats | None
    """Of the distances between every two groups, if they were asked for."""

    @cached_property
    def size(self) -> Ints:
        return np.bincount(self.labels)

    @cached_property
    def mean_within(self) -> Floats:
        pairs = np.where(self.size > 1, self.size * (self.size - 1), np.nan)
        means: Floats = np.bincount(self.labels, self.found.total) / pairs
        return means

    @cached_property
    def max_within(self) -> Floats:
        widest = over_members(np.maximum, self.found.farthest, self.labels)
        return np.where(self.size > 1, widest, np.nan)

    @cached_property
    def min_between(self) -> Floats:
        least = over_members(np.minimum, self.found.gap, self.labels)
        return np.where(np.isfinite(least), least, np.nan)

    @property
    def gap(self) -> Floats:
        return self.min_between - self.max_within

    @property
    def narrowest_first(self) -> Ints:
        """The groups by their gaps, and then the lone specimens by their nearest outsiders."""
        is_lone = self.size == 1
        return np.lexsort([np.where(is_lone, self.min_between, self.gap), is_lone])

    @cached_property
    def medoid(self) -> Ints:
        """The member with the least sum of distances to the others.

        Of equals, as in any pair, it is the one that is farthest from other groups.
        """
        by_remoteness = np.argsort(-self.found.gap, kind="stable")
        return by_remoteness[first_of_least(self.found.total, inverse(by_remoteness), self.labels)]

    @property
    def nearest_group(self) -> list[str | None]:
        if len(self.groups) == 1:
            return [None]
        outsiders = first_of_least(self.found.gap, self.found.outsider, self.labels)
        return [self.groups[label] for label in self.labels[outsiders].tolist()]

    def means_between(self) -> DistanceMatrix:
        assert self.sums is not None
        rows = [
            row[at + 1 :] / (self.size[at] * self.size[at + 1 :])
            for at, row in enumerate(self.sums)
        ]
        order, units = np.arange(len(rows)), Units(self.distances.units.name)
        return DistanceMatrix.from_packed(np.concatenate(rows), tuple(self.groups), order, units)


def measure_gaps(distances: Distances, group_of: Sequence[str], *, means: bool = False) -> Gaps:
    """`group_of` has a group for each of `distances.names`. `means` allows `means_between`."""
    distinct, order = list(set(group_of)), distances.order.tolist()
    groups = [distinct[at] for at in name_order(distinct).tolist()]
    number = {group: at for at, group in enumerate(groups)}
    labels, sums = np.array([number[group_of[at]] for at in order]), None
    if means:
        what = f"the means between {len(groups):,} groups"
        require_memory(16 * len(groups) ** 2, what, "Leave out --between, or use fewer groups.")
        sums = np.zeros((len(groups), len(groups)))
    found = separation(distances, labels, between=sums)
    return Gaps(distances, [distances.names[at] for at in order], groups, labels, found, sums)
