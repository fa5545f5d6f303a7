"""A drawing of a tree made compact, by moving one subtree at a time to where it touches nothing.

Places are complex numbers, in points. Nodes are numbered so that parents come first.
"""

import numpy as np
from numpy.typing import NDArray

from phylohac.draw.layout import points_along
from phylohac.runtime.arrays import Bools, Floats, Ints

Places = NDArray[np.complex128]

CLEAR_POINTS = 2.0
CELL_POINTS = 3.0
MOST_CELLS_ACROSS = 3000
ROUNDS = 5
# Only so many subtrees are moved in a round, so that the time does not grow with the square.
MOST_MOVED = 350
# A subtree's stem swings about its parent, and the subtree twists about the stem's end.
SWINGS = np.exp(1j * np.radians([0, 4, -4, 12, -12, 25, -25, 45, -45, 70, -70, 110, -110, 180]))
TWISTS = np.exp(1j * np.radians([0, 10, -10, 30, -30, 60, -60]))
# The shares of a stem's needless length that it may keep.
SHARES = np.array([0, 0.1, 0.25, 0.5, 0.75, 0.9, 1])
# How many points farther from the centre a subtree may go, to have a stem one point shorter.
STEM_WEIGHT = 2
MOST_PROBES, MOST_TRIES = 40, 25


def packed(parent: Ints, places: Places, radii: Floats, least: Floats) -> Places:
    """Stems get shorter, down to the `least`, and subtrees turn toward the centre."""
    drawing, below = _Drawing(parent, places.copy(), radii), [[at] for at in range(len(parent))]
    for node in range(len(parent) - 1, 0, -1):
        below[parent[node]] += below[node]
    movable = sorted((own for own in below[1:] if len(own) > 1), key=len, reverse=True)
    for turn in range(ROUNDS):
        for nodes in movable[:: -1 if turn % 2 else 1][:: len(movable) // MOST_MOVED + 1]:
            drawing.move(np.array(nodes), least[nodes[0]])
    return drawing.places


class _Drawing:
    """Discs and lines, and a grid that counts their points in each cell."""

    def __init__(self, parent: Ints, places: Places, radii: Floats) -> None:
        self.parent, self.places, self.radii = parent, places, radii
        self._half = 1.5 * (np.abs(places) + radii).max()
        self._cell = max(CELL_POINTS, 2 * self._half / MOST_CELLS_ACROSS)
        self._side = int(2 * self._half / self._cell) + 1
        self._counts = np.zeros(self._side**2, np.int32)
        nodes = np.arange(len(parent))
        self._mark(np.r_[self._rims(nodes), self._lines(nodes[1:])], 1)

    def move(self, nodes: Ints, least: float) -> None:
        """Put the subtree of these nodes, whose top comes first, in the best place that is free."""
        top, own = nodes[0], self.places[nodes] - self.places[nodes[0]]
        start = self.places[self.parent[top]]
        stem, body = self.places[top] - start, np.r_[self._rims(nodes), self._lines(nodes[1:])]
        lengths = least + (abs(stem) - least) * SHARES[: None if abs(stem) > least + 1 else 1]
        length, swing, twist = (each.ravel() for each in np.meshgrid(lengths, SWINGS, TWISTS))
        ends, turns = start + length * swing * stem / abs(stem), swing * twist
        centre = self.places.mean()
        gain = abs(start + stem + own.mean() - centre) - np.abs(ends + own.mean() * turns - centre)
        gain += STEM_WEIGHT * (abs(stem) - length)
        tries = np.argsort(-gain, kind="stable")[: np.count_nonzero(gain > self._cell)]
        self._mark(np.r_[body, self._lines(nodes[:1])], -1)
        body = body - self.places[top]
        probes = body[:: len(body) // MOST_PROBES + 1]
        tries = tries[self._are_free(ends[tries, None] + turns[tries, None] * probes)]
        others = np.setdiff1d(np.arange(len(self.parent)), nodes, assume_unique=True)
        tries = tries[self._are_open(self.parent[top], ends[tries], others)]
        for at in tries[:MOST_TRIES].tolist():
            before, self.places[nodes] = self.places[nodes], ends[at] + turns[at] * own
            is_free = self._are_free(ends[at] + turns[at] * body)
            if is_free and self._are_open(top, np.array([start]), nodes)[0]:
                break
            self.places[nodes] = before
        self._mark(np.r_[self._rims(nodes), self._lines(nodes)], 1)

    def _are_open(self, node: int, ends: Places, others: Ints) -> Bools:
        """Whether a line from this node to each end is clear of the others' discs and lines."""
        others = others[others != node]
        spans, here = ends - self.places[node], self.places[others] - self.places[node]
        above = self.parent[others]
        there = np.where(above < 0, here, self.places[above] - self.places[node])
        near = np.abs(here) < np.abs(spans).max(initial=0) + np.abs(there - here) + self.radii.max()
        lines = near & (above != node)
        length, back = np.abs(spans)[:, None], np.conj(spans / np.abs(spans))[:, None]
        discs = here[near] * back
        apart = np.abs(discs - discs.real.clip(0, length))
        a, b = here[lines] * back, there[lines] * back
        with np.errstate(divide="ignore", invalid="ignore"):
            cut = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
        crosses = (a.imag * b.imag < 0) & (cut > 0) & (cut < length)
        touches = apart < self.radii[others[near]] + CLEAR_POINTS
        is_open: Bools = ~(touches.any(axis=1) | crosses.any(axis=1))
        return is_open

    def _rims(self, nodes: Ints) -> Places:
        radii = self.radii[nodes] + 2 * CLEAR_POINTS
        which, share = self._steps(2 * np.pi * radii)
        rims: Places = self.places[nodes][which] + radii[which] * np.exp(2j * np.pi * share)
        return rims

    def _lines(self, nodes: Ints) -> Places:
        """Two rows of points along each node's stem, which nothing can cross unseen."""
        spans = self.places[self.parent[nodes]] - self.places[nodes]
        which, share = self._steps(np.abs(spans))
        along = self.places[nodes][which] + spans[which] * share
        aside = 0.5j * self._cell * (spans / np.abs(spans))[which]
        return np.concatenate([along + aside, along - aside])

    def _steps(self, lengths: Floats) -> tuple[Ints, Floats]:
        """Points less than a cell apart on lines of these lengths: each one's line and share."""
        counts = (lengths / (0.7 * self._cell)).astype(np.int64) + 1
        which, step = points_along(counts)
        return which, step / counts[which]

    def _cells(self, points: Places) -> Ints:
        x, y = (np.array([points.real, points.imag]) + self._half) / self._cell
        places, shape = (x.astype(np.int64), y.astype(np.int64)), (self._side, self._side)
        cells: Ints = np.ravel_multi_index(places, shape, mode="clip")
        return cells

    def _mark(self, points: Places, count: int) -> None:
        np.add.at(self._counts, self._cells(points), np.int32(count))

    def _are_free(self, points: Places) -> Bools:
        return np.logical_not(self._counts[self._cells(points)].any(axis=-1))
