"""Distances between named taxa."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from phylohac.errors import counted
from phylohac.model.condensed import ROWS_A_BLOCK, fill_rows, fill_tile, frozen, pair_index, take
from phylohac.model.names import checked_names, find_names, inverse, name_order
from phylohac.model.tidying.arrays import raw_from_array
from phylohac.model.tidying.raw import RawDistances
from phylohac.model.tidying.tidy import check_matrix_options, tidy
from phylohac.model.units import UNKNOWN_UNITS, Units
from phylohac.options import Data, Fill, MatrixOptions, Names, Symmetrize, Triangle, Values
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.calls import checked
from phylohac.runtime.kernels import prepared
from phylohac.runtime.memory import require_memory

if TYPE_CHECKING:
    import pandas as pd


class DistanceMatrix:
    """Finite, non-negative, symmetric distances between named taxa.

    Parameters
    ----------
    values
        A square array, a condensed one as SciPy's `pdist` gives, or a DataFrame. It is copied.
    names
        One for each row. By default a DataFrame's index, or 1, 2, 3...
    values_are, triangle, symmetrize, fill, exclude, no_negative
        As `values` and the other options of `read_distances`. NaN is a missing pair.

    Attributes
    ----------
    names
        The taxa, in the input's order.
    packed
        The condensed distances with the taxa in name order. Algorithms work on this, which is
        why no result depends on the order of rows.
    order, rank
        Taxon p of `packed` is `names[order[p]]`, and `names[i]` is taxon `rank[i]` of `packed`.
    """

    names: tuple[str, ...]
    packed: Floats
    order: Ints
    units: Units
    is_stored = True

    def __init__(
        self,
        values: Data,
        names: Iterable[object] | None = None,
        *,
        values_are: Values | None = None,
        triangle: Triangle | None = None,
        symmetrize: Symmetrize | None = None,
        fill: Fill = None,
        exclude: Names = (),
        no_negative: bool = False,
    ) -> None:
        given = {"values": values_are, "triangle": triangle, "symmetrize": symmetrize}
        repairs = {"fill": fill, "exclude": exclude, "no_negative": no_negative}
        check_matrix_options(options := checked(given | repairs, MatrixOptions))
        self.packed, self.names, self.order, self.units = tidy(
            raw_from_array(values, names), options
        )

    @classmethod
    def from_raw(cls, raw: RawDistances, options: MatrixOptions) -> Self:
        """Check and repair what a reader found."""
        return cls.from_packed(*tidy(raw, options))

    @classmethod
    def from_packed(
        cls, packed: Floats, names: tuple[str, ...], order: Ints, units: Units = UNKNOWN_UNITS
    ) -> Self:
        """Adopt valid distances that are already in name order, with no check and no copy."""
        matrix = cls.__new__(cls)
        matrix.packed, matrix.names, matrix.order, matrix.units = (
            frozen(packed),
            names,
            order,
            units,
        )
        return matrix

    @cached_property
    def rank(self) -> Ints:
        return inverse(self.order)

    @cached_property
    def _rank_of(self) -> dict[str, int]:
        return dict(zip(self.names, self.rank.tolist(), strict=True))

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, pair: tuple[str, str]) -> float:
        i, j = (
            self._rank_of[name]
            if name in self._rank_of
            else int(self.rank[find_names([name], self.names, "the pair")[0]])
            for name in pair
        )
        return 0.0 if i == j else float(self.packed[pair_index(len(self), i, j)])

    def __repr__(self) -> str:
        return f"<DistanceMatrix of {counted(len(self), 'taxon', 'taxa')}>"

    def subset(self, kept: Ints) -> "DistanceMatrix":
        """The matrix of the taxa at these indices of `names`."""
        order = np.argsort(self.rank[kept])
        packed = take(self.packed, len(self), self.rank[kept][order])
        return self.from_packed(packed, tuple(self.names[at] for at in kept), order, self.units)

    def with_names(self, names: Iterable[object]) -> "DistanceMatrix":
        """The same distances under new names, one for each of `names`."""
        new = checked_names(names)
        order = name_order(new)
        return self.from_packed(
            take(self.packed, len(self), self.rank[order]), new, order, self.units
        )

    @property
    def matrix(self) -> Self:
        return self

    def take(self, kept: Ints) -> "DistanceMatrix":
        """As `Distances.take`."""
        names = tuple(self.names[at] for at in self.order[kept].tolist())
        packed = take(self.packed, len(self), kept)
        return self.from_packed(packed, names, np.arange(len(kept)), self.units)

    def tile(self, rows: Ints, columns: range) -> Floats:
        """As `Distances.tile`."""
        n, tile = len(self), np.empty((len(rows), len(columns)))
        if len(rows) and len(columns) == n and (np.diff(rows) == 1).all():
            prepared(fill_rows, tile.size)(self.packed, n, int(rows[0]), tile)
        else:
            prepared(fill_tile, tile.size)(self.packed, n, rows, columns.start, tile)
        return tile

    def to_condensed(self) -> Floats:
        """A new condensed array in the order of `names`, as SciPy takes it."""
        return take(self.packed, len(self), self.rank)

    def rows(self) -> Iterator[Floats]:
        """The rows of the square in the order of `names`, without making all of it."""
        n, values = len(self), frozen(self.to_condensed())
        for start in range(0, n, ROWS_A_BLOCK):
            block = np.empty((min(ROWS_A_BLOCK, n - start), n))
            prepared(fill_rows, n * n)(values, n, start, block)
            yield from block

    def to_numpy(self) -> Floats:
        """A new square array in the order of `names`."""
        n = len(self)
        require_memory(12 * n * n, f"a square array of {n:,} taxa")
        square = np.empty((n, n))
        prepared(fill_rows, n * n)(frozen(self.to_condensed()), n, 0, square)
        return square

    def to_dataframe(self) -> "pd.DataFrame":
        """A new square DataFrame with the names on both axes."""
        import pandas as pd

        names = list(self.names)
        return pd.DataFrame(self.to_numpy(), index=names, columns=names, copy=False)
