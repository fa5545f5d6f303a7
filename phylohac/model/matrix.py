"""Distances between named taxa."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np

from phylohac.errors import counted
from phylohac.model.condensed import ROWS_A_BLOCK, fill_rows, fill_tile, frozen, pair_index, take
from phylohac.model.names import checked_names, find_names, inverse, name_order, numbered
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

MOST_TAXA_PRINTED = 12


class DistanceMatrix:
    """Finite, non-negative, symmetric distances between named taxa.

    Parameters
    ----------
    values
        A square array, a condensed one as SciPy's `pdist` gives, a DataFrame, or a matrix of
        scikit-bio or Biopython. It is copied.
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

    Examples
    --------
    >>> import numpy as np
    >>> import phylohac as ph
    >>> matrix = ph.DistanceMatrix([2, 6, 6.5], ["Homo", "Pan", "Pongo"])
    >>> matrix
    <DistanceMatrix of 3 taxa>
                1    2    3
     1 Homo     0
     2 Pan      2    0
     3 Pongo    6  6.5    0
    >>> matrix["Pan", "Pongo"], "Pan" in matrix, matrix["Pan"].tolist()
    (6.5, True, [2.0, 0.0, 6.5])
    >>> np.asarray(matrix[["Pongo", "Homo"]]).tolist()
    [[0.0, 6.0], [6.0, 0.0]]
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

    def __contains__(self, name: object) -> bool:
        return name in self._rank_of

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    @overload
    def __getitem__(self, key: str) -> "pd.Series[float]": ...
    @overload
    def __getitem__(self, key: tuple[str, str]) -> float: ...
    @overload
    def __getitem__(self, key: list[str]) -> "DistanceMatrix": ...
    def __getitem__(self, key: str | tuple[str, str] | list[str]) -> Any:
        """A taxon's distances to all, the distance of a pair, or the matrix of a list of taxa."""
        if isinstance(key, list):
            return self.subset(find_names(key, self.names, "the list"))
        if isinstance(key, tuple):
            i, j = map(self._place_of, key)
            return 0.0 if i == j else float(self.packed[pair_index(len(self), i, j)])
        import pandas as pd

        row = self.tile(np.array([self._place_of(key)]), range(len(self)))[0]
        return pd.Series(row[self.rank], list(self.names), name=key)

    def _place_of(self, name: str) -> int:
        if name in self._rank_of:
            return self._rank_of[name]
        return int(self.rank[find_names([name], self.names, "the index")[0]])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        if copy is False:
            raise ValueError("only half of the square is stored, so the array must be a copy.")
        return np.asarray(self.to_numpy(), dtype)

    def __repr__(self) -> str:
        units = f", in {self.units.name}" if self.units.name else ""
        title = f"<DistanceMatrix of {counted(len(self), 'taxon', 'taxa')}{units}>"
        return f"{title}\n{self._as_text()}" if len(self) <= MOST_TAXA_PRINTED else title

    def _as_text(self) -> str:
        """The lower triangle. Columns go by number, since names would make them too wide."""
        rows = [[f"{value:.4g}" for value in row[: at + 1]] for at, row in enumerate(self.rows())]
        labels = [f"{number:>2} {name}" for number, name in enumerate(self.names, 1)]
        margin, width = max(map(len, labels)), max(len(cell) for row in rows for cell in row) + 2
        lines = zip(["", *labels], [numbered(len(self)), *rows], strict=True)
        return "\n".join(
            label.ljust(margin) + "".join(cell.rjust(width) for cell in cells)
            for label, cells in lines
        )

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
