"""Divisive clustering (DIANA; Kaufman and Rousseeuw 1990, chapter 6).

A cluster's most distant member starts a splinter group, which then takes, one at a time, the member
that most prefers it to the rest. Each member carries its sum of distances within its cluster, so a
split reads only the rows of the members that move.
"""

from typing import NamedTuple

import numpy as np

from phylohac.build.merges import tree_from_merges
from phylohac.build.tie_note import note_tie
from phylohac.model.condensed import pair_count, row_spans, row_start
from phylohac.model.distances import Distances
from phylohac.model.names import inverse
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Bools, Floats, Ints
from phylohac.runtime.at_once import at_once, plus, steps_at_once
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.progress import stage

# Preferences this close, as a share of the largest mean distance, count as tied.
NOISE = 1e-12
READS_A_SLICE = 20_000_000
# Subtraction loses digits, so totals that have shrunk by this factor are added up afresh.
SHRINKAGE = 16


class Cluster(NamedTuple):
    members: Ints
    """In name order."""
    total: Floats
    """Each member's sum of distances to the others."""
    scale: float
    """The largest total when they were last added up."""


class Division(NamedTuple):
    moved: Bools
    to_splinter: Floats
    """Each member's sum of distances to the splinter group."""
    widest: float
    """The largest distance from a member of the splinter group."""
    tied: bool


def diana(distances: Distances) -> Tree:
    """The rooted tree of splits, in which a cluster's height is its diameter.

    Ties go to the first taxon by name. The matrix is not copied. The time is the sum, over the
    splits, of the cluster's size times the splinter group's: quadratic on all usual data.
    """
    n, values = len(distances), distances.matrix.packed
    children, height = np.empty((n - 1, 2), dtype=np.int64), np.zeros(2 * n - 1)
    shaped, number = False, 2 * n - 2
    with stage("Dividing clusters", pair_count(n)) as advance:
        pending = [(number, _summed(values, n, np.arange(n)))] if n > 1 else []
        while pending:
            node, cluster = pending.pop()
            split = _split(values, n, cluster, last_wins=False)
            if split.tied and not shaped and split.widest > 0:
                same = split.moved == _split(values, n, cluster, last_wins=True).moved
                shaped = bool(same.any() and not same.all())
            height[node] = split.widest
            parts = _parts(values, n, cluster, split)
            for side, part in enumerate(parts):
                if len(part.members) > 1:
                    number -= 1
                    pending.append((number, part))
                children[node - n, side] = number if len(part.members) > 1 else part.members[0]
            advance(len(parts[0].members) * len(parts[1].members))
    if shaped:
        note_tie()
    for node, (left, right) in enumerate(children.tolist(), start=n):
        height[node] = max(height[node], height[left], height[right])
    order = np.argsort(height, kind="stable")
    left, right = inverse(order)[children[order[n:] - n]].T
    return tree_from_merges(distances, left, right, height[order[n:]])


def _split(values: Floats, n: int, cluster: Cluster, last_wins: bool) -> Division:
    size = len(cluster.members)
    move_some = prepared(_move_some, 3 * size * size)
    moved, to_splinter = np.zeros(size, dtype=bool), np.zeros(size)
    noise, widest, tied, finished = NOISE * cluster.scale / size, 0.0, False, False
    while not finished:
        finished, farthest, tie = move_some(
            values, n, cluster.members, cluster.total, to_splinter, moved, noise, last_wins
        )
        widest, tied = max(widest, farthest), tied or tie
    return Division(moved, to_splinter, widest, tied and size > 2)


def _parts(values: Floats, n: int, cluster: Cluster, split: Division) -> tuple[Cluster, Cluster]:
    """The splinter group and the rest."""
    inner, stayed = split.to_splinter[split.moved], ~split.moved
    splinter = Cluster(cluster.members[split.moved], inner, inner.max())
    total = (cluster.total - split.to_splinter)[stayed]
    if len(total) > 2 and total.max() * SHRINKAGE < cluster.scale:
        return splinter, _summed(values, n, cluster.members[stayed])
    return splinter, Cluster(cluster.members[stayed], total, cluster.scale)


def _summed(values: Floats, n: int, members: Ints) -> Cluster:
    size = len(members)
    total, add_rows = np.zeros(size), prepared(_add_rows, steps_at_once(size, size))
    for span in row_spans(size, READS_A_SLICE):
        add_rows(values, n, members, total, span)
    return Cluster(members, total, total.max())


@kernel
def _add_rows(values: Floats, n: int, members: Ints, total: Floats, span: tuple[int, int]) -> None:
    for i in range(span[0], span[1]):
        later, totals = members[i + 1 :], total[i + 1 :]
        base, running = row_start(n, members[i]) - members[i] - 1, total[i]
        for j in at_once(len(later)):
            distance = values[np.uint64(base + later[j])]
            totals[j] += distance
            running = plus(running, distance)
        total[i] = running


@kernel
def _move_some(
    values: Floats,
    n: int,
    members: Ints,
    total: Floats,
    to_splinter: Floats,
    moved: Bools,
    noise: float,
    last_wins: bool,
) -> tuple[bool, float, bool]:
    """Grow the splinter group for a moment: whether it is whole, the widest distance, any tie."""
    size, count, widest, tied = len(members), 0, 0.0, False
    for k in at_once(size):
        count = plus(count, moved[k])
    for _ in range(1 + READS_A_SLICE // size):
        if count == size - 1:
            return True, widest, tied
        chosen, preference, tie = _next_to_move(total, to_splinter, moved, count, noise, last_wins)
        if count > 0 and preference <= noise:
            return True, widest, tied
        moved[chosen], count, tied = True, count + 1, tied or tie
        widest = max(widest, _add_row(values, n, members, chosen, to_splinter))
    return False, widest, tied


@kernel
def _next_to_move(
    total: Floats, to_splinter: Floats, moved: Bools, count: int, noise: float, last_wins: bool
) -> tuple[int, float, bool]:
    """The member whose mean distance to the rest most exceeds that to the `count` that moved."""
    per_rest, per_moved = 1 / (len(total) - count - 1), 1 / max(count, 1)
    chosen, best, tied = 0, -np.inf, False
    for k in range(len(total)):
        preference = (total[k] - to_splinter[k]) * per_rest - to_splinter[k] * per_moved
        if (preference >= best - noise) & (not moved[k]):
            if preference > best + noise:
                chosen, best, tied = k, preference, False
            else:
                chosen, tied = k if last_wins else chosen, True
    return chosen, best, tied


@kernel
def _add_row(values: Floats, n: int, members: Ints, chosen: int, sums: Floats) -> float:
    """Add one member's distance to each member's sum, and give the largest of them."""
    taxon, widest = members[chosen], 0.0
    for k in range(chosen):
        distance = values[np.uint64(row_start(n, members[k]) + taxon - members[k] - 1)]
        sums[k] += distance
        widest = max(widest, distance)
    base = row_start(n, taxon) - taxon - 1
    for k in range(chosen + 1, len(members)):
        distance = values[np.uint64(base + members[k])]
        sums[k] += distance
        widest = max(widest, distance)
    return widest
