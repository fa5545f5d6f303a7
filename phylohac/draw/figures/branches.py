"""A layout on axes: its branches, in any orientation, and text placed relative to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike, NDArray

from phylohac.draw.figures.labels import label_width, write
from phylohac.draw.figures.style import INK, plot, size_in_points
from phylohac.draw.figures.support import Forks
from phylohac.draw.groups import Groups
from phylohac.draw.italics import Span
from phylohac.draw.layout import Layout, points_along
from phylohac.runtime.arrays import Bools, Floats

# A circle starts at the top, and leaves a gap there for its axis.
SWEEP = np.radians(345)
ARC_STEP = np.radians(1.5)
HUB = 0.08
# In a crowded tree, a clade that spans this many points is still drawn with a firm line.
ROOMY_POINTS = 6
FIRM_LINE = 0.7
TRIANGLE_ROWS = 0.8


@dataclass(frozen=True)
class Stage:
    """Axes that show a layout. Points are given as the layout's x and y, whichever way it grows."""

    ax: Axes
    placed: Layout
    orientation: str = "horizontal"
    """Or vertical, circular, or mirrored for a tree that grows to the left."""
    margin: float = 0
    """Points of the axes that stay free beyond the tips."""
    columns: int = 1
    """A horizontal tree may continue from the foot of one column at the head of the next."""

    def __post_init__(self) -> None:
        if self.orientation == "circular":
            self.ax.set(xlim=(-1, 1), ylim=(-1, 1), aspect="equal")
            self.ax.apply_aspect()
            return
        left = self.placed.extent[0]
        along, across = (left, left + self.columns * self._stride), (self._rows - 0.5, -0.5)
        if self.orientation == "vertical":
            self.ax.set(xlim=across[::-1], ylim=along[::-1])
        else:
            self.ax.set(xlim=along[:: -1 if self.orientation == "mirrored" else 1], ylim=across)

    @cached_property
    def _points(self) -> tuple[float, float]:
        """The room along the branches and across the tips."""
        width, height = size_in_points(self.ax)
        if self.orientation == "circular":
            return (1 - HUB) * width / 2, SWEEP * width / 2
        return (height, width) if self.orientation == "vertical" else (width / self.columns, height)

    @property
    def _rows(self) -> int:
        """In one column."""
        return ceil(len(self.placed.tree) / self.columns)

    @property
    def _stride(self) -> float:
        """From one column to the next, in the layout's x."""
        return self._points[0] * self.point

    @property
    def first_rows(self) -> range:
        """That of each column."""
        return range(0, len(self.placed.tree), self._rows)

    @property
    def pitch(self) -> float:
        """The points from one tip to the next."""
        return self._points[1] / self._rows

    @property
    def point(self) -> float:
        """One point along the branches, in the layout's x."""
        left, right = self.placed.extent
        return (right - left) / (self._points[0] - self.margin)

    @property
    def line_width(self) -> float:
        return float(np.clip(self.pitch / 9, 0.3, 1.1))

    @property
    def roomy(self) -> Bools:
        """For each node, whether its clade is wide enough to be made out."""
        return self.placed.tree.walk.size * self.pitch > ROOMY_POINTS

    def pitch_at(self, x: float) -> float:
        return self.pitch * float(self._radius(x) if self.orientation == "circular" else 1)

    def heading(self, y: ArrayLike) -> Floats:
        """The direction in which the branch in row y grows, in radians anticlockwise."""
        if self.orientation == "circular":
            turned: Floats = (np.asarray(y) + 0.5) * SWEEP / len(self.placed.tree)
            return np.pi / 2 - turned
        fixed = {"horizontal": 0.0, "vertical": -np.pi / 2, "mirrored": np.pi}
        return np.full(np.shape(y), fixed[self.orientation])

    def _radius(self, x: ArrayLike) -> Floats:
        left, right = self.placed.extent
        return HUB + (1 - HUB) * (np.asarray(x, np.float64) - left) / (right - left)

    def project(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The axes' coordinates of the layout's."""
        if self.orientation == "circular":
            radius, angle = self._radius(x), self.heading(y)
            return radius * np.cos(angle), radius * np.sin(angle)
        if self.columns > 1:
            column = np.clip((np.asarray(y) + 0.5) // self._rows, 0, self.columns - 1)
            return x + column * self._stride, y - column * self._rows
        return (y, x) if self.orientation == "vertical" else (x, y)

    def _pieces(self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Floats:
        """The four as rows of an array, in which what spans two columns is cut in two."""
        ends = np.array(np.broadcast_arrays(x0, y0, x1, y1), dtype=float).reshape(4, -1)
        if self.columns == 1:
            return ends
        pieces = []
        for first in self.first_rows:
            head, foot = first - 0.5, first + self._rows - 0.501
            piece = ends[:, (ends[1::2].max(axis=0) >= head) & (ends[1::2].min(axis=0) <= foot)]
            piece[1::2] = piece[1::2].clip(head, foot)
            pieces.append(piece)
        return np.concatenate(pieces, axis=1)

    def _trace(self, ends: Floats) -> Floats:
        """Segments as one line broken by NaN, in the axes' coordinates; on a circle, as arcs."""
        turn = np.abs(self.heading(ends[3]) - self.heading(ends[1]))
        steps = (turn // ARC_STEP).astype(int) + 1
        segment, step = points_along(steps + 2)
        share = step / steps[segment]
        share[share > 1] = np.nan
        x, y = ends[:2, segment] * (1 - share) + ends[2:, segment] * share
        return np.array(self.project(x, y))

    def lines(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **style: Any
    ) -> None:
        self.plot(*self._trace(self._pieces(x0, y0, x1, y1)), **style)

    def plot(self, *data: Any, **style: Any) -> None:
        plot(self.ax, *data, **style)

    def blocks(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **style: Any
    ) -> None:
        """Fill boxes, or pieces of a ring, each given by two opposite corners."""
        corners = self._pieces(x0, y0, x1, y1)
        # Each box is its inner side and then its outer side, backward.
        sides = [corners[pair].T.ravel() for pair in ([0, 2], [1, 3], [0, 2], [3, 1])]
        outline = self._trace(np.array(sides)).T
        gaps = np.isnan(outline[:, 0])
        codes = np.full(len(outline), Path.LINETO)
        codes[np.r_[0, np.flatnonzero(gaps)[1:-1:2] + 1]] = Path.MOVETO
        path = Path(outline[~gaps], codes[~gaps])
        self.ax.add_artist(PathPatch(path, linewidth=0, clip_on=False, snap=False, **style))

    def text(self, label: Sequence[Span], x: float, y: float, *, points: float) -> None:
        """A label that runs outward from a point."""
        write(self.ax, label, self.project(x, y), float(self.heading(y)), points)

    def level_text(self, label: Sequence[Span], x: float, y: float, *, points: float) -> None:
        """A short label just beyond a point, level on the page whichever way the tree grows."""
        angle, width = float(self.heading(y)), label_width(label, points)
        reach = (abs(np.cos(angle)) * width + abs(np.sin(angle)) * points) / 2
        write(self.ax, label, self.project(x + reach * self.point, y), 0, points, centred=True)

    @property
    def forks(self) -> Forks:
        """The side of a branch that is away from its parent's line has more room."""
        x, y = self.placed.x, self.placed.y
        is_upper = y <= y[self.placed.tree.parent]
        sides = np.where(is_upper == (self.orientation in ("horizontal", "circular")), 1.0, -1.0)
        places, stems = np.column_stack(self.project(x, y)), (x - self.placed.start) / self.point
        return Forks(places, self.heading(y), sides, stems, self.pitch)


def draw_branches(stage: Stage, groups: Groups | None = None) -> None:
    """Draw every branch, each in the colour of the group that holds all of its tips."""
    placed, n = stage.placed, len(stage.placed.tree)
    colours = branch_colours(placed, groups)
    widths = np.where(stage.roomy, max(stage.line_width, FIRM_LINE), stage.line_width)
    looks = set(zip(widths.tolist(), colours.tolist(), strict=True))
    for width, colour in sorted(looks, key=lambda look: (look[1] == INK, look)):
        own = (colours == colour) & (widths == width)
        stems, forks = np.flatnonzero(own[:-1]), n + np.flatnonzero(own[n:])
        stage.lines(
            np.r_[placed.start[stems], placed.x[forks]],
            np.r_[placed.y[stems], placed.y[placed.top[forks]]],
            np.r_[placed.x[stems], placed.x[forks]],
            np.r_[placed.y[stems], placed.y[placed.bottom[forks]]],
            color=colour,
            linewidth=width,
            solid_capstyle="projecting",
        )
    if placed.ends is not None:
        tips = np.flatnonzero(~np.isnan(placed.ends))
        x, y, end, half = placed.x[tips], placed.y[tips], placed.ends[tips], TRIANGLE_ROWS / 2
        corners = stage.project(np.array([x, end, end]), np.array([y, y - half, y + half]))
        draw_triangles(stage.ax, np.array(corners).T, colours[tips], stage.line_width)


def branch_colours(placed: Layout, groups: Groups | None) -> NDArray[np.str_]:
    if groups is None:
        return np.full(len(placed.x), INK)
    return np.array([*groups.colours, INK])[groups.of_nodes(placed.tree)]


def draw_triangles(ax: Axes, corners: Floats, colours: NDArray[np.str_], width: float) -> None:
    """Collapsed clades, each given by its three corners."""
    fills = [to_rgba(colour, 0.3) for colour in colours]
    ax.add_collection(PolyCollection(list(corners), fc=fills, lw=0, clip_on=False), autolim=False)
    for colour in sorted(set(colours.tolist())):
        own = corners[colours == colour]
        outlines = np.concatenate([own, own[:, :1], np.full_like(own[:, :1], np.nan)], axis=1)
        plot(ax, *outlines.reshape(-1, 2).T, color=colour, linewidth=min(width, FIRM_LINE))
