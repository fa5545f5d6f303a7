"""Shorten a large tree piece by piece: exactly from a matrix, or from a few distances a taxon."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from phylohac.build.minimum_evolution.pieces import (
    Representatives,
    TreePiece,
    covering_rounds,
    representatives,
)
from phylohac.build.minimum_evolution.search import Shortened, shorten
from phylohac.build.minimum_evolution.topology import TIP, taxon_count
from phylohac.measure.tiles import condensed_from_tiles
from phylohac.model.condensed import frozen, pair_count, pair_index, row_after
from phylohac.model.distances import Distances
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage

EXACT_PIECE = 1_000
EXACT_RADIUS = 8
SAMPLED_PIECE = 256
TIPS_A_SUBTREE = 8
# Picking values out of a row pays only when it skips this many for each.
SPARSE_READ = 16


class PieceTask(NamedTuple):
    onward: Ints
    tips: Representatives


def shorten_exactly(onward: Ints, values: Floats) -> Shortened:
    """Sweep until a whole sweep moves nothing. Each move shortens the tree, so that comes."""
    n, onward = taxon_count(onward), onward.copy()
    moves, before, tied = 0, -1, False
    while moves > before:
        before, tied, length = moves, False, np.full(2 * n - 3, np.nan)
        with stage("Rearranging", len(length)) as advance:
            for pieces in covering_rounds(onward, EXACT_PIECE):
                for piece in pieces:
                    tips = representatives(onward, piece.hanging, n)
                    found = shorten(piece.cut_from(onward), _between(values, tips), EXACT_RADIUS)
                    advance(_put_back(piece, found, onward, length))
                    moves, tied = moves + found.moves, tied or found.tied
    return Shortened(onward, length, moves, tied)


def sweep_from_tiles(
    distances: Distances, taxa: Ints, onward: Ints, advance: Callable[[float], None]
) -> Shortened:
    """One sweep, in which a subtree's nearest tips stand for it. Tip t is at place `taxa[t]`.

    The pieces of a round all see the tree as it was when the round began, so they can run at once.
    """
    onward, length, moves, tied = onward.copy(), np.full(len(onward) // 2, np.nan), 0, False

    def tasks(pieces: list[TreePiece], tree: Ints) -> Iterator[PieceTask]:
        for piece in pieces:
            tips = representatives(tree, piece.hanging, TIPS_A_SUBTREE)
            yield PieceTask(piece.cut_from(tree), tips._replace(taxa=taxa[tips.taxa]))

    for pieces in covering_rounds(onward, SAMPLED_PIECE):
        work = tasks(pieces, onward.copy())
        results = stream_tasks(_shorten_piece, work, shared=(distances,), remote=True)
        for piece, found in zip(pieces, results, strict=True):
            advance(_put_back(piece, found, onward, length))
            moves, tied = moves + found.moves, tied or found.tied
    return Shortened(onward, length, moves, tied)


def matrix_among(distances: Distances, taxa: Ints) -> Floats:
    """Their condensed distances. Their own `matrix` would take --fill max from them alone."""
    return frozen(condensed_from_tiles(type(distances).tile, distances.take(taxa), len(taxa), 1))


def _shorten_piece(distances: Distances, task: PieceTask) -> Shortened:
    in_order = task.tips._replace(taxa=np.arange(len(task.tips.taxa)))
    between = _between(matrix_among(distances, task.tips.taxa), in_order)
    return shorten(task.onward, between, SAMPLED_PIECE)


def _put_back(piece: TreePiece, found: Shortened, onward: Ints, length: Floats) -> int:
    """Give the number of branches that had no length before."""
    piece.put_into(onward, found.onward)
    one_way = piece.directions[::2]
    # The length found for a hanging subtree holds its own depth too, unless it is a taxon.
    is_branch = (np.arange(len(one_way)) >= len(piece.hanging)) | (onward[one_way, 0] == TIP)
    branches = one_way[is_branch] >> 1
    new = np.count_nonzero(np.isnan(length[branches]))
    length[branches] = found.length[is_branch]
    return int(new)


def _between(values: Floats, tips: Representatives) -> Floats:
    """The condensed distances between subtrees, from those between all of their `tips`."""
    between, largest = np.zeros(pair_count(len(tips.start) - 1)), int(np.diff(tips.start).argmax())
    outside = np.sort(np.delete(tips.taxa, slice(*tips.start[largest : largest + 2])))
    add_up = prepared(_add_up, len(values))
    add_up(values, tips, outside, np.empty(len(tips.taxa)), between)
    return frozen(between)


@kernel
def _add_up(
    values: Floats, tips: Representatives, outside: Ints, to_taxon: Floats, between: Floats
) -> None:
    """Rows are only read along their length, so each of two subtrees adds a part of their sum.

    Often one subtree holds nearly all taxa. Its rows are read only at the taxa `outside` it.
    """
    start, taxa, weight = tips
    n, subtrees = len(taxa), len(start) - 1
    for own in range(subtrees):
        for taxon in range(n):
            to_taxon[taxon] = 0.0
        holds_most = start[own + 1] - start[own] > SPARSE_READ * len(outside)
        for at in range(start[own], start[own + 1]):
            row, sums, share = row_after(values, n, taxa[at]), to_taxon[taxa[at] + 1 :], weight[at]
            if holds_most:
                for later in outside[::-1]:
                    if later < taxa[at]:
                        break
                    to_taxon[later] += share * row[later - taxa[at] - 1]
            else:
                for j in range(len(row)):
                    sums[j] += share * row[j]
        for other in range(subtrees):
            if other != own:
                part = 0.0
                for at in range(start[other], start[other + 1]):
                    part += weight[at] * to_taxon[taxa[at]]
                between[pair_index(subtrees, own, other)] += part
