"""A layout on axes: its branches, in any orientation, and text placed relative to them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from numpy.typing import ArrayLike

from phylohac.draw.figures.labels import text_widths
from phylohac.draw.figures.style import INK, size_in_points
from phylohac.draw.groups import Groups
from phylohac.draw.layout import Layout
from phylohac.runtime.arrays import Bools, Floats

# A circle starts at the top, and leaves a gap there for its axis.
SWEEP = np.radians(345)
ARC_STEP = np.radians(1.5)
HUB = 0.08
# In a crowded tree, a clade that spans this many points is still drawn with a firm line.
ROOMY_POINTS = 6
FIRM_LINE = 0.7


@dataclass(frozen=True)
class Stage:
    """Axes that show a layout. Points are given as the layout's x and y, whichever way it grows."""

    ax: Axes
    placed: Layout
    orientation: str = "horizontal"
    """Or vertical, circular, or mirrored for a tree that grows to the left."""
    margin: float = 0
    """Points of the axes that stay free beyond the tips."""

    def __post_init__(self) -> None:
        if self.orientation == "circular":
            self.ax.set(xlim=(-1, 1), ylim=(-1, 1), aspect="equal")
            self.ax.apply_aspect()
            return
        left, right = self.placed.extent
        along, across = (
            (left, right + self.margin * self.point),
            (len(self.placed.tree) - 0.5, -0.5),
        )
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
        return (height, width) if self.orientation == "vertical" else (width, height)

    @property
    def pitch(self) -> float:
        """The points from one tip to the next."""
        return self._points[1] / len(self.placed.tree)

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
        return (y, x) if self.orientation == "vertical" else (x, y)

    def trace(self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Floats:
        """Segments as one line broken by NaN, in the axes' coordinates; on a circle, as arcs."""
        ends = np.array(np.broadcast_arrays(x0, y0, x1, y1), dtype=float).reshape(4, -1)
        turn = np.abs(self.heading(ends[3]) - self.heading(ends[1]))
        steps = (turn // ARC_STEP).astype(int) + 1
        segment = np.repeat(np.arange(len(steps)), steps + 2)
        first = np.cumsum(steps + 2) - (steps + 2)
        share = (np.arange(len(segment)) - first[segment]) / steps[segment]
        share[share > 1] = np.nan
        x, y = ends[:2, segment] * (1 - share) + ends[2:, segment] * share
        return np.array(self.project(x, y))

    def lines(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **style: Any
    ) -> None:
        self.plot(*self.trace(x0, y0, x1, y1), **style)

    def plot(self, *data: Any, **style: Any) -> None:
        """Lines or marks that may lie beyond the axes."""
        # matplotlib would count a line without points as a mark in the sheet's corner.
        if len(data[0]):
            self.ax.plot(*data, clip_on=False, scalex=False, scaley=False, **style)

    def blocks(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **style: Any
    ) -> None:
        """Fill boxes, or pieces of a ring, each given by two opposite corners."""
        corners = np.array(np.broadcast_arrays(x0, y0, x1, y1)).reshape(4, -1)
        # Each box is its inner side and then its outer side, backward.
        sides = [corners[pair].T.ravel() for pair in ([0, 2], [1, 3], [0, 2], [3, 1])]
        outline = self.trace(*sides).T
        gaps = np.isnan(outline[:, 0])
        codes = np.full(len(outline), Path.LINETO)
        codes[np.r_[0, np.flatnonzero(gaps)[1:-1:2] + 1]] = Path.MOVETO
        path = Path(outline[~gaps], codes[~gaps])
        self.ax.add_artist(PathPatch(path, linewidth=0, clip_on=False, snap=False, **style))

    def text(
        self, text: str, x: float, y: float, *, points: float, backward: bool = False, **style: Any
    ) -> Text:
        """Text that runs from a point toward the tips, or back from it, never upside down."""
        degrees = float(np.degrees(self.heading(y))) % 360
        flipped = 90 < degrees <= 270
        across, up = self.project(x, y)
        return self.ax.text(
            across,
            up,
            text,
            fontsize=points,
            rotation=degrees - 180 * flipped,
            rotation_mode="anchor",
            ha="right" if flipped != backward else "left",
            va="center_baseline",
            **style,
        )

    def level_text(self, text: str, x: float, y: float, *, points: float, **style: Any) -> Text:
        """Short text just beyond a point, level on the page whichever way the tree grows."""
        angle, width = float(self.heading(y)), text_widths([text], points)[0]
        reach = (abs(np.cos(angle)) * width + abs(np.sin(angle)) * points) / 2
        across, up = self.project(x + reach * self.point, y)
        return self.ax.text(
            across, up, text, fontsize=points, ha="center", va="center_baseline", **style
        )


def draw_branches(stage: Stage, groups: Groups | None = None) -> None:
    """Draw every branch, each in the colour of the group that holds all of its tips."""
    placed, n = stage.placed, len(stage.placed.tree)
    colours = np.full(len(placed.x), INK)
    if groups:
        colours = np.array([*groups.colours, INK])[groups.of_nodes(placed.tree)]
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
