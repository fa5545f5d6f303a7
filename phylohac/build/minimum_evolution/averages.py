"""The balanced average distances between subtrees, and the branch lengths that they give.

A subtree's distance to anything is the mean of its two halves' distances, whatever their sizes.
`averages[b, c]` is the distance between the two subtrees that branches b and c lead to, away from
each other.
"""

from typing import NamedTuple

import numpy as np

from phylohac.build.minimum_evolution.topology import TIP, outward, taxon_count
from phylohac.model.condensed import pair_index
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import borrowing, prepared


class Descent(NamedTuple):
    """Room for a depth-first walk away from one branch."""

    pending: Ints
    """A stack of rows: a direction, the branch beside it, and its depth."""
    path: Ints
    beside: Ints
    """At each depth, the branch that was taken, and the one that was not."""


def new_descent(branches: int) -> Descent:
    return Descent(np.empty((branches, 3), np.int64), *np.empty((2, branches), np.int64))


def balanced_averages(onward: Ints, values: Floats) -> Floats:
    """The table for this tree, from the condensed distances of its taxa."""
    branches, order = len(onward) // 2, outward(onward, 1)
    averages, inner = np.empty((branches, branches)), order[onward[order, 0] != TIP][:0:-1].copy()
    prepared(_fill_apart, averages.size)(onward, inner, values, averages)
    renew = prepared(renew_averages, averages.size)
    renew(onward, averages, 1, branches, new_descent(branches))
    return averages


@borrowing
def _fill_apart(onward: Ints, inner: Ints, values: Floats, averages: Floats) -> None:
    """Right for the pairs of subtrees that lie side by side, as seen from the first taxon."""
    n = taxon_count(onward)
    for taxon in range(n):
        row = averages[taxon]
        for other in range(n):
            row[other] = values[pair_index(n, taxon, other)] if other != taxon else 0.0
        for direction in inner:
            row[direction >> 1] = (
                row[onward[direction, 0] >> 1] + row[onward[direction, 1] >> 1]
            ) / 2
    for direction in inner:
        row = averages[direction >> 1]
        one, another = averages[onward[direction, 0] >> 1], averages[onward[direction, 1] >> 1]
        for branch in range(len(row)):
            row[branch] = (one[branch] + another[branch]) / 2


@borrowing
def renew_averages(onward: Ints, averages: Floats, start: int, reach: int, room: Descent) -> None:
    """Work out afresh the averages of the subtrees that hold branch `start`, on its far side.

    Only subtrees that begin within `reach` branches of it are renewed.
    """
    pending, path, beside = room
    behind, other_behind = onward[start ^ 1, 0] >> 1, onward[start ^ 1, 1] >> 1
    if behind == TIP:
        behind = other_behind = start >> 1
    pending[0, 0], pending[0, 1], pending[0, 2], count = start, other_behind, 0, 1
    while count:
        count -= 1
        direction, depth = pending[count, 0], pending[count, 2]
        branch = path[depth] = direction >> 1
        beside[depth], average = pending[count, 1], averages[behind, branch]
        for step in range(min(depth, reach)):
            average = (average + averages[beside[step], branch]) / 2
            averages[path[step], branch] = averages[branch, path[step]] = average
        if onward[direction, 0] != TIP:
            for side in range(2):
                pending[count, 0] = onward[direction, side]
                pending[count, 1], pending[count, 2] = onward[direction, 1 - side] >> 1, depth + 1
                count += 1


def branch_lengths(onward: Ints, averages: Floats, noise: float) -> tuple[Floats, bool]:
    """Each branch's balanced length, and whether an NNI of distinct subtrees is just as short."""
    n, around = taxon_count(onward), (onward >> 1).reshape(-1, 4)
    # A branch has subtrees a and b at one end and c and d at the other; a taxon is both a and b.
    around[:n, :2] = np.arange(n)[:, None]
    ab, cd, ac, bd, ad, bc = six = averages[
        around.T[[0, 2, 0, 1, 0, 1]], around.T[[1, 3, 2, 3, 3, 2]]
    ]
    length = (ac + bd + ad + bc) / 4 - (ab + cd) / 2
    length[np.abs(length) <= noise] = 0.0
    as_short = np.minimum(ac + bd, ad + bc) - (ab + cd) <= noise
    return length, bool((as_short & (six.min(axis=0) > noise)).any())
