"""The distances of the close pairs alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

from phylohac.errors import InputError
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import inverse, name_order
from phylohac.model.units import Units
from phylohac.runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class ListedDistances:
    """The `Distances` of a list that lacks the distant pairs. It has clusters, but no matrix."""

    names: tuple[str, ...]
    order: Ints
    units: Units
    one: Ints
    other: Ints
    """Each pair's two places in name order."""
    distance: Floats
    is_stored = False

    def __len__(self) -> int:
        return len(self.names)

    def with_lone(self, taxa: Sequence[str]) -> "ListedDistances":
        """The same pairs, and after the list's taxa these, which are close to none."""
        names = (*self.names, *taxa)
        order = name_order(names)
        place = inverse(order)[self.order]
        return ListedDistances(
            names, order, self.units, place[self.one], place[self.other], self.distance
        )

    @property
    def matrix(self) -> DistanceMatrix:
        _refuse()

    def tile(self, rows: Ints, columns: range) -> Floats:
        _refuse()

    def take(self, kept: Ints) -> "ListedDistances":
        _refuse()


def _refuse() -> NoReturn:
    raise InputError(
        "this needs the distance of every pair, but the list has only the close ones.\n"
        "Give the sequences, the profiles or the whole matrix."
    )
