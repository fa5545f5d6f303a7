"""What the methods and analyses ask of distances, whether they are stored or computed."""

from typing import Protocol

from phylohac.model.matrix import DistanceMatrix
from phylohac.model.units import Units
from phylohac.runtime.arrays import Floats, Ints

MOST_TAXA_WITH_A_MATRIX = 20_000


class Distances(Protocol):
    """A stored matrix, an alignment, a table of features: anything that can give a tile.

    Taxa are addressed by their place in name order, so no result depends on the input's order.
    """

    @property
    def names(self) -> tuple[str, ...]:
        """The taxa in the input's order."""

    @property
    def order(self) -> Ints:
        """The taxon at place p is `names[order[p]]`."""

    @property
    def units(self) -> Units: ...

    @property
    def matrix(self) -> DistanceMatrix:
        """All the distances. They are computed on first use, and kept."""

    @property
    def is_stored(self) -> bool:
        """Whether `matrix` is there already, and so costs nothing."""

    def __len__(self) -> int: ...

    def tile(self, rows: Ints, columns: range) -> Floats:
        """A new array of the distances from these taxa to those, equal to `matrix` in every bit."""

    def take(self, kept: Ints) -> "Distances":
        """These taxa alone, at places 0, 1, 2..., with the distances that they had before."""


def is_large_data(distances: Distances) -> bool:
    """Whether they came as data, of so many taxa that their matrix is better not stored."""
    return not isinstance(distances, DistanceMatrix) and len(distances) > MOST_TAXA_WITH_A_MATRIX


def is_matrix_free(distances: Distances) -> bool:
    """The same, unless an earlier job has stored it. Only speed may depend on this, no tree."""
    return is_large_data(distances) and not distances.is_stored
