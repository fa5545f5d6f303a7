"""A list of close pairs, checked and repaired as a matrix is, in memory that follows the list."""

from collections.abc import Iterator, Sequence

import numpy as np

from phylohac.errors import counted, note
from phylohac.model.condensed import pair_at
from phylohac.model.listed import ListedDistances
from phylohac.model.names import as_names, checked_names, inverse, kept_after, name_order
from phylohac.model.tidying.raw import Meaning, RawDistances
from phylohac.model.tidying.similarity import require_diagonal, similarity_top, to_distances
from phylohac.model.tidying.symmetry import (
    COMBINERS,
    Combiner,
    Conflicts,
    keep_one_half,
    require_agreement,
)
from phylohac.model.tidying.tidy import combiner_for, require_in_range
from phylohac.model.units import Units
from phylohac.options import MatrixOptions
from phylohac.runtime.arrays import Floats, Ints


class RawPairs(RawDistances):
    """A table that holds its cells as they were listed, and never as triangles."""

    def __init__(self, names: Sequence[str], values: Meaning | None) -> None:
        super().__init__(0, names, values)
        self.n, self.diagonal, self.is_list = len(names), np.full(len(names), np.nan), True
        self.rows, self.columns, self.cells = np.empty(0, int), np.empty(0, int), np.empty(0)

    def set_pairs(self, rows: Ints, columns: Ints, values: Floats) -> None:
        """Set all the cells at once."""
        is_own = rows == columns
        super().set_pairs(rows[is_own], columns[is_own], values[is_own])
        self.rows, self.columns, self.cells = rows[~is_own], columns[~is_own], values[~is_own]

    def filled_rows(self) -> Iterator[Floats]:
        return iter([self.cells] if len(self.cells) else [])

    def row(self, i: int) -> Floats:
        cells, is_in_row = np.full(self.n, np.nan), self.rows == i
        cells[i], cells[self.columns[is_in_row]] = self.diagonal[i], self.cells[is_in_row]
        return cells


def tidy_pairs(raw: RawPairs, options: MatrixOptions) -> ListedDistances:
    """As `tidy`, but a pair may be missing."""
    names = checked_names(raw.names or ())
    if exclude := as_names(options.get("exclude")):
        raw = _among(raw, kept_after(exclude, names))
        names = checked_names(raw.names or ())
    keep_one_half(raw, options.get("triangle"))
    top = similarity_top(raw, options.get("values"))
    require_diagonal(raw, top)
    one, other, values = _one_value_a_pair(raw, combiner_for(options.get("symmetrize"), top))

    def pair_named(at: int) -> str:
        return f"{names[one[at]]} to {names[other[at]]}"

    if len(blank := np.flatnonzero(np.isnan(values))):
        note(
            "blank-pairs",
            f"the list gives no value for {counted(len(blank), 'pair')}, such as "
            f"{pair_named(blank[0])}. Like those that it lacks, they count as beyond --within.",
        )
    if top:
        to_distances(values, pair_named, top)
    require_in_range(values, pair_named, options.get("no_negative", False))
    order, known = name_order(names), np.isfinite(values)
    place, units = inverse(order), Units(similarity_top=top)
    return ListedDistances(
        names, order, units, place[one[known]], place[other[known]], values[known]
    )


def _among(raw: RawPairs, kept: Ints) -> RawPairs:
    part = RawPairs([raw.name(at) for at in kept.tolist()], raw.values)
    number = np.full(raw.n, -1)
    number[kept] = np.arange(len(kept))
    rows, columns = number[raw.rows], number[raw.columns]
    inside = (rows >= 0) & (columns >= 0)
    part.set_pairs(rows[inside], columns[inside], raw.cells[inside])
    part.diagonal, part.unclear = raw.diagonal[kept], raw.unclear
    return part


def _one_value_a_pair(raw: RawPairs, combine: Combiner | None) -> tuple[Ints, Ints, Floats]:
    """Without `combine`, the two directions must agree but for rounding, and are averaged."""
    low, high = np.minimum(raw.rows, raw.columns), np.maximum(raw.rows, raw.columns)
    index = low.astype(np.int64)
    index = index * (2 * raw.n - index - 1) // 2 + high - low - 1
    order = np.argsort(index, kind="stable")
    index, cells, is_forward = index[order], raw.cells[order], (raw.rows < raw.columns)[order]
    starts = np.flatnonzero(np.diff(index, prepend=-1))
    one, other, index = low[order[starts]], high[order[starts]], index[starts]
    if len(starts) == len(cells):
        return one, other, cells
    forward, backward = (
        _only_value(raw, np.where(is_forward == side, cells, np.nan), starts, index, side)
        for side in (True, False)
    )
    values = np.where(np.isnan(forward), backward, forward)
    at = np.flatnonzero((values != backward) & ~np.isnan(backward))
    if len(at) and combine is None:
        require_agreement(raw, [Conflicts(index[at], forward[at], backward[at])])
    values[at] = (combine or COMBINERS["mean"])(forward[at], backward[at])
    return one, other, values


def _only_value(raw: RawPairs, cells: Floats, starts: Ints, index: Ints, forward: bool) -> Floats:
    """Each pair's value in one direction, which must be the same however often it is listed."""
    least: Floats = np.fmin.reduceat(cells, starts)
    most = np.fmax.reduceat(cells, starts)
    if len(clash := np.flatnonzero(least < most)):
        ends = pair_at(raw.n, int(index[clash[0]]))
        i, j = ends if forward else ends[::-1]
        raise raw.listed_twice(i, j, most[clash[0]], least[clash[0]])
    return least
