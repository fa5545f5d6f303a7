"""Distances along a tree, and how well they follow the distances that it was built from."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from phylohac.build.merges import NOISE
from phylohac.errors import InputError, counted, listing, note
from phylohac.measure.computed import Computed
from phylohac.model.condensed import PAIRS_A_TASK, empty_condensed, frozen, row_after
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import inverse, match_names, name_order
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.at_once import at_once, plus, steps_at_once, where
from phylohac.runtime.kernels import inlined, kernel, prepared
from phylohac.runtime.parallel import map_tasks, spans_of


class _Paths(NamedTuple):
    """Taxa i and j, in name order, are `reach[i] + reach[j] + turn[their last ancestor]` apart."""

    reach: Floats
    turn: Floats
    parent: Ints
    first: Ints
    size: Ints
    tips: Ints
    """The tips from left to right."""
    places: Ints
    """The places among those of the tips to which paths are wanted, in rising order."""
    taxa: Ints
    """For each of these, its place in name order, or its column in a tile."""


@dataclass(frozen=True, eq=False)
class PathLengths(Computed):
    """The distances of `cophenetic`, tile by tile."""

    paths: _Paths
    places: Ints
    """Each taxon's place from left to right."""
    reach: Floats

    terms = 1

    def block(self, rows: Ints, columns: range) -> Floats:
        wanted = slice(columns.start, columns.stop)
        taxa = np.argsort(self.places[wanted])
        paths = self.paths._replace(places=self.places[wanted][taxa], taxa=taxa)
        block, meet = np.zeros((len(rows), len(columns))), prepared(_meet, len(self) * len(rows))
        for i, row in zip(rows.tolist(), block, strict=True):
            place = int(self.places[i])
            meet(paths, place, int(paths.places.searchsorted(place)), True, row)
            row += self.reach[i] + self.reach[wanted]
            np.maximum(row, 0.0, out=row)
        return block

    def why_undefined(self, i: int, j: int) -> tuple[str, str]:
        return "too far apart", f"The path between {listing(self.names_at(np.array([i, j])))} is."

    def take(self, kept: Ints) -> Self:
        names, order = self.names_at(kept), np.arange(len(kept))
        places, reach = self.places[kept], self.reach[kept]
        return replace(self, names=names, order=order, places=places, reach=reach)


def cophenetic(tree: Tree) -> DistanceMatrix:
    """The length of the path between every two tips. A negative one counts as 0, with a note."""
    lengths, packed = _path_lengths(tree), empty_condensed(len(tree))
    _follow_all(lengths.paths, packed)
    return DistanceMatrix.from_packed(packed, tree.names, lengths.order, tree.units)


def path_lengths(tree: Tree) -> PathLengths:
    """As `cophenetic`, but with no matrix kept."""
    lengths = _path_lengths(tree)
    if (tree.length < 0).any():
        _follow_all(lengths.paths, np.empty(0))
    return lengths


def _path_lengths(tree: Tree) -> PathLengths:
    if not tree.has_lengths:
        raise InputError("path lengths need a length on every branch, but this tree lacks some.")
    order = name_order(tree.names)
    paths = _paths_of(tree, inverse(order))
    return PathLengths(tree.names, order, tree.units, None, paths, inverse(paths.taxa), paths.reach)


def _follow_all(paths: _Paths, packed: Floats) -> None:
    """Note the negative paths, and write all into `packed` unless it is empty."""
    n = len(paths.tips)
    write = prepared(_write_rows, steps_at_once(3 * n, n))
    negative = map_tasks(write, _spans(n), shared=(paths, packed), label="Path lengths")
    if sum(negative):
        note(
            "negative-paths",
            f"negative branches make {counted(sum(negative), 'path')} negative; each counts as 0.",
        )


def cophenetic_correlation(tree: Tree, matrix: DistanceMatrix) -> float | None:
    """Pearson's correlation between the distances along the tree and those of the matrix.

    It is None where it is undefined: without branch lengths, or when either kind of distance is
    the same for every pair.
    """
    n = len(tree)
    if n < 3 or not tree.has_lengths:
        return None
    matrix, rank = distances_among(tree.names, matrix)
    paths = _paths_of(tree, rank)
    # Sums are taken around typical values, so that they do not cancel.
    centre = float(np.median(matrix.packed[: n - 1])), _typical_path(paths)
    moments = np.empty((5, n))
    shared = paths, matrix.packed, centre, moments
    add_up = prepared(_sum_moments, steps_at_once(3 * n, n))
    map_tasks(add_up, _spans(n), shared=shared, label="Cophenetic fit")
    x, y, xx, yy, xy = moments.sum(axis=1) / len(matrix.packed)
    spread_x, spread_y = np.sqrt(np.maximum([xx - x * x, yy - y * y], 0.0))
    if spread_x <= NOISE * abs(centre[0]) or spread_y <= NOISE * abs(centre[1]):
        return None
    return float(np.clip((xy - x * y) / spread_x / spread_y, -1.0, 1.0))


def distances_among(names: tuple[str, ...], matrix: DistanceMatrix) -> tuple[DistanceMatrix, Ints]:
    """The part of the matrix that holds these taxa, and each one's place in its `packed`."""
    if names == matrix.names:
        return matrix, matrix.rank
    found = match_names(names, matrix.names)
    if absent := [names[at] for at in np.flatnonzero(found < 0)]:
        raise InputError(f"every taxon must be in the distances, but they lack {listing(absent)}.")
    if len(found) == len(matrix):
        return matrix, matrix.rank[found]
    part = matrix.subset(found)
    return part, part.rank


def _paths_of(tree: Tree, rank: Ints) -> _Paths:
    reach = np.zeros(len(tree))
    if tree.height is not None and tree.is_ultrametric:
        turn = tree.height + 0.0  # Exact, where sums of branch lengths would round.
    else:
        reach[rank], turn = tree.depth[: len(tree)], -2 * tree.depth
    walk = tree.walk
    tips, places = walk.tip_order, np.arange(len(tree))
    return _Paths(frozen(reach), turn, tree.parent, walk.first, walk.size, tips, places, rank[tips])


def _spans(n: int) -> list[tuple[int, int]]:
    step = max(1, 2 * PAIRS_A_TASK // n)
    return spans_of(n, step)


def _typical_path(paths: _Paths) -> float:
    """The median distance from the first taxon to the others."""
    turns = np.empty(len(paths.tips))
    place = int(paths.taxa.argmin())
    prepared(_meet, len(turns))(paths, place, place, True, turns)
    return float(np.median((paths.reach[0] + paths.reach + turns)[1:]))


@kernel
def _meet(paths: _Paths, place: int, before: int, afresh: bool, turns: Floats) -> None:
    """Set `turns[j]` to the turn of the path from the tip at `place` to taxon j.

    Of the wanted tips, `before` stand to its left.
    Unless `afresh`, the turns hold for the tip to its left, so only the clade of the two changes.
    """
    node, start, stop = paths.tips[place], before, before
    places, taxa = paths.places, paths.taxa
    while paths.parent[node] >= 0 and (afresh or start == before):
        node = paths.parent[node]
        first, last = paths.first[node], paths.first[node] + paths.size[node]
        turn = paths.turn[node]
        while start > 0 and places[np.uint64(start - 1)] >= first:
            start -= 1
            turns[np.uint64(taxa[np.uint64(start)])] = turn
        while stop < len(places) and places[np.uint64(stop)] < last:
            turns[np.uint64(taxa[np.uint64(stop)])] = turn
            stop += 1


@inlined
def _paths_to_later(
    paths: _Paths, place: int, afresh: bool, turns: Floats
) -> tuple[int, float, Floats, Floats]:
    """The taxon at `place`, and the three terms of its path to each later taxon."""
    _meet(paths, place, place, afresh, turns)
    i = paths.taxa[place]
    return i, paths.reach[i], paths.reach[i + 1 :], turns[i + 1 :]


@kernel
def _write_rows(paths: _Paths, packed: Floats, span: tuple[int, int]) -> int:
    """Write the rows of the tips in `span`, and count the paths that are really negative."""
    n, negative = len(paths.tips), 0
    turns = np.empty(n)
    for place in range(span[0], span[1]):
        i, own, reach, turn = _paths_to_later(paths, place, place == span[0], turns)
        row = row_after(packed, n, i)
        for j in at_once(len(reach)):
            path = own + reach[j] + turn[j]
            negative = plus(negative, path < -NOISE * abs(own))
            if len(row):
                row[j] = where(path > 0.0, path, 0.0)
    return negative


@kernel
def _sum_moments(
    paths: _Paths,
    packed: Floats,
    centre: tuple[float, float],
    moments: Floats,
    span: tuple[int, int],
) -> None:
    """Each row's sums of x, y, xx, yy and xy, where x is the distance and y the path."""
    n = len(paths.tips)
    turns = np.empty(n)
    for place in range(span[0], span[1]):
        i, own, reach, turn = _paths_to_later(paths, place, place == span[0], turns)
        row = row_after(packed, n, i)
        sum_x = sum_y = sum_xx = sum_yy = sum_xy = 0.0
        for j in at_once(len(row)):
            x, y = row[j] - centre[0], own + reach[j] + turn[j] - centre[1]
            sum_x, sum_xx = plus(sum_x, x), plus(sum_xx, x * x)
            sum_y, sum_yy = plus(sum_y, y), plus(sum_yy, y * y)
            sum_xy = plus(sum_xy, x * y)
        moments[0, i], moments[1, i], moments[2, i] = sum_x, sum_y, sum_xx
        moments[3, i], moments[4, i] = sum_yy, sum_xy
