"""Distances that are computed from the data: as a whole matrix, or tile by tile with none kept."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from phylohac.errors import InputError
from phylohac.measure.tiles import condensed_from_tiles
from phylohac.model.condensed import pair_at
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tidying.tidy import fill_missing
from phylohac.model.units import Units
from phylohac.options import Fill
from phylohac.runtime.arrays import Floats, Ints, Words


class Outline(NamedTuple):
    """The data as four letters at each site, whose differences bound a distance from below.

    DNA is its own outline. Amino acids and alleles are dealt among the four, which hides some
    differences and invents none.
    """

    planes: Words
    """As those of DNA: [word of 64 sites, plane, sample]."""
    step: float
    """The least that each difference adds to a distance."""
    is_exact: bool
    """Whether the number of differences is the distance, for every pair."""


@dataclass(frozen=True, eq=False)
class Computed(ABC):
    """The `Distances` of any data that can give a block of them. Its arrays are in name order."""

    names: tuple[str, ...]
    order: Ints
    units: Units
    fill: Fill
    """What a pair that has no distance gets; with None it is an error."""

    @abstractmethod
    def block(self, rows: Ints, columns: range) -> Floats:
        """The distances between these places, with NaN for a pair that has none."""

    @abstractmethod
    def why_undefined(self, i: int, j: int) -> tuple[str, str]:
        """What ails the pairs that have no distance, to follow 'are', and a line about this one."""

    @abstractmethod
    def take(self, kept: Ints) -> Self: ...

    @property
    @abstractmethod
    def terms(self) -> int:
        """About how many numbers are read for a pair."""

    def outline(self) -> Outline | None:
        """With one, close pairs are found by an index. Without, every pair is measured."""
        return None

    def known_sites(self) -> Words | None:
        """The sites or loci that each sample knows, as one plane, if the data has such things."""
        return None

    @property
    def least_shared(self) -> float:
        """A pair that shares fewer of the `known_sites` has no distance."""
        return 1

    @property
    def saturates(self) -> bool:
        """Whether any other pair that has no distance is too far apart to have one."""
        return False

    def __len__(self) -> int:
        return len(self.names)

    def names_at(self, places: Ints) -> tuple[str, ...]:
        return tuple(map(self.names.__getitem__, self.order[places].tolist()))

    def condensed(self) -> Floats:
        """All the blocks, as a condensed matrix."""
        return condensed_from_tiles(type(self).block, self, len(self), self.terms)

    @cached_property
    def matrix(self) -> DistanceMatrix:
        packed = self.condensed()
        if len(packed) and np.isnan(packed.min()):
            what, hint = self.why_undefined(*pair_at(len(self), int(np.isnan(packed).argmax())))
            fill_missing(packed, self.names_at(np.arange(len(self))), self.fill, what, hint)
        return DistanceMatrix.from_packed(packed, self.names, self.order, self.units)

    @property
    def is_stored(self) -> bool:
        return "matrix" in vars(self)

    def __getstate__(self) -> dict[str, object]:
        """A cluster's workers are sent the data, never its matrix."""
        return {name: value for name, value in vars(self).items() if name != "matrix"}

    def tile(self, rows: Ints, columns: range) -> Floats:
        if self.is_stored:
            return self.matrix.tile(rows, columns)
        tile = self.block(rows, columns)
        inside = np.flatnonzero((columns.start <= rows) & (rows < columns.stop))
        tile[inside, rows[inside] - columns.start] = 0.0
        if tile.size and np.isnan(tile.min()):
            self._fill(tile, rows, columns)
        return tile

    def _fill(self, tile: Floats, rows: Ints, columns: range) -> None:
        """Without the matrix, neither their number nor the largest distance is known."""
        if self.fill is None or self.fill == "max":
            k, m = np.argwhere(np.isnan(tile))[0]
            raise self.undefined(int(rows[k]), columns[m])
        tile[np.isnan(tile)] = self.fill

    def undefined(self, i: int, j: int) -> InputError:
        """The error for a pair that has no distance, where the others have not been counted."""
        what, hint = self.why_undefined(*sorted([i, j]))
        return InputError(
            f"every pair needs a distance, but some are {what}.\n{hint}\n"
            "Give them a distance with --fill NUMBER, or drop taxa with --exclude."
            + ("\nThere are too many taxa for --fill max." if self.fill else "")
        )
