"""Shorten a tree by NNI and SPR moves until none is left (Hordijk and Gascuel 2005).

An SPR move prunes a subtree and regrafts it on another branch. It is a chain of NNIs that carry the
subtree there one branch at a time, and an NNI from AB|CD to AC|BD changes the tree's length by
(AC + BD - AB - CD) / 4, in balanced averages.
"""

from typing import NamedTuple

import numpy as np

from phylohac.build.joining import joined_branches
from phylohac.build.minimum_evolution.averages import (
    Descent,
    balanced_averages,
    branch_lengths,
    new_descent,
    renew_averages,
)
from phylohac.build.minimum_evolution.topology import TIP, from_parents, make_node
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import borrowing, prepared
from phylohac.runtime.progress import stage

# Lengths this close, as a share of the largest distance, differ by rounding alone.
NOISE = 1e-13
# A move's effect on an average halves with each branch between them, so beyond this it is lost.
REACH = 56


class Shortened(NamedTuple):
    onward: Ints
    length: Floats
    moves: int
    tied: bool


class Regrafts(NamedTuple):
    """The places to which one pruned subtree can go, nearest first."""

    direction: Ints
    previous: Ints
    """The place that it passes just before."""
    weight: Floats
    """Its weight, in the unchanged tree, among all that lies behind the place."""
    to_behind: Floats
    """Its average distance to the rest of what lies behind."""
    change: Floats
    """In the tree's length."""


def from_neighbour_joining(values: Floats, n: int) -> Ints:
    """The topology from which a search starts."""
    return from_parents(joined_branches(values, np.arange(n))[0])


def shorten(onward: Ints, values: Floats, radius: int) -> Shortened:
    """The tree that no SPR over up to `radius` branches shortens. `values` are condensed."""
    onward, branches = onward.copy(), len(onward) // 2
    averages, noise = balanced_averages(onward, values), NOISE * float(values.max())
    places = Regrafts(*np.empty((2, branches), np.int64), *np.empty((3, branches)))
    room, moves = new_descent(branches), 0
    move_each = prepared(_move_each_subtree, 12 * branches * branches)
    with stage("Rearranging", 2) as advance:
        for farthest in (1, radius):
            while moved := move_each(onward, averages, farthest, noise, places, room):
                moves += moved
                advance(0)  # Lets Ctrl-C stop a task.
            advance(1)
    length, tied = branch_lengths(onward, averages, noise)
    return Shortened(onward, length, moves, tied)


@borrowing
def _move_each_subtree(
    onward: Ints, averages: Floats, radius: int, noise: float, places: Regrafts, room: Descent
) -> int:
    """Regraft each subtree in turn where the tree gets shortest; give the number that moved."""
    moves = 0
    for pruned in range(len(onward)):
        for side in range(2):
            if onward[pruned ^ 1, 0] == TIP:
                continue
            best = _best_place(onward, averages, pruned, side, radius, noise, places)
            moves += best > 0
            reached = 0
            while reached != best:
                step = best
                while places.previous[step] != reached:
                    step = places.previous[step]
                crossed = places.direction[reached]
                _interchange(onward, pruned, crossed, places.direction[step])
                for start in range(crossed & ~1, (crossed | 1) + 1):
                    renew_averages(onward, averages, start, REACH, room)
                reached = step
    return moves


@borrowing
def _best_place(
    onward: Ints,
    averages: Floats,
    pruned: int,
    side: int,
    radius: int,
    noise: float,
    places: Regrafts,
) -> int:
    """List the places on one side of the pruned subtree, and give the best; 0 is where it is."""
    direction, previous, weight, to_behind, change = places
    sister = onward[pruned ^ 1, 1 - side] >> 1
    from_pruned, from_sister = averages[pruned >> 1], averages[sister]
    direction[0], weight[0], change[0] = onward[pruned ^ 1, side], 0.5, 0.0
    to_behind[0] = from_pruned[sister]
    at, count, best, depth, level_end = 0, 1, 0, 0, 1
    while at < count and depth < radius:
        here = direction[at]
        for turn in range(2 if onward[here, 0] != TIP else 0):
            ahead, passed = onward[here, turn] >> 1, onward[here, 1 - turn] >> 1
            # The table still counts the pruned subtree behind, where its sister now stands alone.
            passed_to_behind = averages[here >> 1, passed] + weight[at] * (
                from_sister[passed] - from_pruned[passed]
            )
            after = passed_to_behind + from_pruned[ahead]
            before = to_behind[at] + averages[ahead, passed]
            direction[count], previous[count] = onward[here, turn], at
            weight[count], change[count] = weight[at] / 2, change[at] + (after - before) / 4
            to_behind[count] = (to_behind[at] + from_pruned[passed]) / 2
            if change[count] < change[best] - noise:
                best = count
            count += 1
        at += 1
        if at == level_end:
            depth, level_end = depth + 1, count
    return best


@borrowing
def _interchange(onward: Ints, pruned: int, crossed: int, ahead: int) -> None:
    """The NNI that carries a subtree across one branch, to stand beside `ahead`."""
    behind = onward[crossed ^ 1, 0] + onward[crossed ^ 1, 1] - pruned
    passed = onward[crossed, 0] + onward[crossed, 1] - ahead
    make_node(onward, crossed, behind, passed)
    make_node(onward, crossed ^ 1, pruned, ahead)
