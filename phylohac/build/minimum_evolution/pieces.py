"""Cut a large tree into pieces, each a small tree whose tips are the subtrees that hang from it.

With balanced averages as its distances, a move shortens a piece just as much as the whole tree.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phylohac.build.minimum_evolution.topology import TIP, count_nodes, outward, taxon_count
from phylohac.runtime.arrays import Bools, Floats, Ints
from phylohac.runtime.kernels import borrowing, prepared


class TreePiece(NamedTuple):
    hanging: Ints
    """The directions that lead out of it."""
    inner: Ints
    """One direction of each branch inside it."""

    @property
    def directions(self) -> Ints:
        """For each direction of the piece as a tree of its own, that of the whole tree."""
        one_way = np.concatenate([self.hanging, self.inner])
        return np.stack([one_way, one_way ^ 1], axis=1).ravel()

    def cut_from(self, onward: Ints) -> Ints:
        directions = self.directions
        by_number = np.argsort(directions)
        own = np.full((len(directions), 2), TIP)
        inward = self._inward
        own[inward] = by_number[np.searchsorted(directions[by_number], onward[directions[inward]])]
        return own

    def put_into(self, onward: Ints, own: Ints) -> None:
        directions, inward = self.directions, self._inward
        onward[directions[inward]] = directions[own[inward]]

    @property
    def _inward(self) -> Ints:
        tips = 2 * len(self.hanging)
        return np.append(np.arange(1, tips, 2), np.arange(tips, tips + 2 * len(self.inner)))


class Representatives(NamedTuple):
    """Subtree s is stood for by `taxa[start[s] : start[s + 1]]`, whose weights add up to 1."""

    start: Ints
    taxa: Ints
    weight: Floats


def covering_rounds(onward: Ints, size: int) -> Iterator[list[TreePiece]]:
    """Lists of pieces that share no node, until every inner branch has been inside a piece.

    The first list covers all nodes, and the others are centred on the branches that it cut. The
    tree may be rearranged within the pieces of one list before the next is asked for.
    """
    pending = np.arange(len(onward) // 2) >= taxon_count(onward)
    pieces = tiling(onward, size)
    while pieces:
        yield pieces
        for piece in pieces:
            pending[piece.inner >> 1] = False
        pieces = _around(onward, np.flatnonzero(pending), size)


def tiling(onward: Ints, size: int) -> list[TreePiece]:
    """Pieces of up to `size` tips, and most of more than half that, which hold each node once."""
    order, below = outward(onward, 1), np.zeros(len(onward), np.int64)
    prepared(count_nodes, len(onward))(onward, order, size // 2 - 1, below)
    tops = order[(below[order] >= size // 2 - 1) | (order == 1)][::-1]
    taken = onward[:, 0] == TIP
    return [_grown(onward, taken, [top], size) for top in tops.tolist()]


def _around(onward: Ints, branches: Ints, size: int) -> list[TreePiece]:
    taken = onward[:, 0] == TIP
    return [
        _grown(onward, taken, [2 * branch, 2 * branch + 1], size)
        for branch in branches.tolist()
        if not (taken[2 * branch] or taken[2 * branch + 1])
    ]


def _grown(onward: Ints, taken: Bools, starts: list[int], size: int) -> TreePiece:
    """The piece of the free nodes that are nearest beyond one branch, or on both its sides."""
    met, entered = np.empty(2 * size, np.int64), np.zeros(2 * size, bool)
    met[: len(starts)] = starts
    count = prepared(_take_nodes, len(onward))(onward, taken, met, len(starts), entered)
    hanging, inner = met[:count][~entered[:count]], met[1:count][entered[1:count]]
    return TreePiece(hanging if len(starts) == 2 else np.append(hanging, starts[0] ^ 1), inner)


@borrowing
def _take_nodes(onward: Ints, taken: Bools, met: Ints, count: int, entered: Bools) -> int:
    """Breadth first, until `met` is full. `taken` marks each direction that leads to a node."""
    at = 0
    while at < count < len(met) - 3:
        direction = met[at]
        if not taken[direction]:
            met[count], met[count + 1] = onward[direction, 0], onward[direction, 1]
            entered[at] = taken[direction] = True
            taken[met[count] ^ 1] = taken[met[count + 1] ^ 1] = True
            count += 2
        at += 1
    return count


def representatives(onward: Ints, subtrees: Ints, most: int) -> Representatives:
    """Each subtree's `most` tips with the fewest branches above them. A branch halves a weight."""
    n = taxon_count(onward)
    room = min(n, most * len(subtrees))
    found = Representatives(
        np.zeros(len(subtrees) + 1, np.int64), np.empty(room, np.int64), np.empty(room)
    )
    prepared(_list_tips, len(onward))(onward, subtrees, most, np.empty(2 * n, np.int64), found)
    start, taxa, weight = (
        found.start,
        found.taxa[: found.start[-1]],
        found.weight[: found.start[-1]],
    )
    total = np.add.reduceat(weight, start[:-1]).repeat(np.diff(start))
    return Representatives(start, taxa, weight / total)


@borrowing
def _list_tips(
    onward: Ints, subtrees: Ints, most: int, queue: Ints, found: Representatives
) -> None:
    listed = 0
    for subtree in range(len(subtrees)):
        queue[0], at, count, level_end, weight = subtrees[subtree], 0, 1, 1, 1.0
        while at < count and listed < found.start[subtree] + most:
            if at == level_end:
                level_end, weight = count, weight / 2
            if onward[queue[at], 0] == TIP:
                found.taxa[listed], found.weight[listed] = queue[at] >> 1, weight
                listed += 1
            else:
                queue[count], queue[count + 1] = onward[queue[at], 0], onward[queue[at], 1]
                count += 2
            at += 1
        found.start[subtree + 1] = listed
