"""Which parts of a drawing are still free, so that a label can go where it covers nothing."""

from math import radians

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from phylohac.draw.figures.labels import label_width
from phylohac.draw.italics import Span
from phylohac.draw.layout import points_along
from phylohac.runtime.arrays import Floats, Ints

CELL_POINTS = 0.6
MARGIN_POINTS = 500
CORNERS_AT_ONCE = 500
# From the top of a capital to the foot of a "p", in ems; digits are lower.
TEXT_EMS = 1.0
DIGIT_EMS = 0.8


class Room:
    """A fine grid over the axes and their surroundings. Places are in points on the page.

    The lines, marks and labels that the axes already hold are taken.
    """

    def __init__(self, ax: Axes) -> None:
        self.ax, self._scale = ax, 72 / ax.figure.dpi
        self._corner = np.array(ax.bbox.p0) * self._scale - MARGIN_POINTS
        cells = (np.array(ax.bbox.size) * self._scale + 2 * MARGIN_POINTS) / CELL_POINTS
        self._taken = np.zeros(cells.astype(int), dtype=bool)
        for line in ax.lines:
            places = self.on_page(line.get_xydata())
            if line.get_linestyle() == "None":
                self.take_discs(places, line.get_markersize() / 2)
            else:
                for at in range(0, len(places), CORNERS_AT_ONCE):
                    self.take(path(places[at : at + CORNERS_AT_ONCE + 1]))
        for text in ax.texts:
            at = text.get_transform().transform(text.get_position()) * self._scale
            points, turn = float(text.get_fontsize()), radians(text.get_rotation())
            font = text.get_fontstyle() == "italic", text.get_fontweight() == "bold"
            width = label_width([Span(text.get_text(), *font)], points)
            lead = {"left": 0.5, "center": 0, "right": -0.5}[text.get_horizontalalignment()]
            self.take(box(at + lead * width * direction(turn), width, TEXT_EMS * points, turn))

    def on_page(self, places: ArrayLike) -> Floats:
        """From the axes' coordinates."""
        points: Floats = self.ax.transData.transform(places) * self._scale
        return points

    def in_axes(self, places: Floats) -> Floats:
        return self.ax.transData.inverted().transform(places / self._scale)

    def take(self, shape: Floats) -> None:
        self._taken[self._cells(shape)] = True

    def release(self, shape: Floats) -> None:
        self._taken[self._cells(shape)] = False

    def take_discs(self, centres: Floats, radius: float) -> None:
        square = box(np.zeros(2), 2 * radius, 2 * radius)
        self.take((centres[:, None] + square[np.hypot(*square.T) <= radius]).reshape(-1, 2))

    def claim(self, shape: Floats) -> bool:
        """Take the shape if all of it is free, and say whether it was."""
        cells = self._cells(shape)
        if self._taken[cells].any():
            return False
        self._taken[cells] = True
        return True

    def _cells(self, shape: Floats) -> tuple[Ints, Ints]:
        cells = ((shape - self._corner) / CELL_POINTS).astype(np.int64)
        across, up = cells.clip(0, np.array(self._taken.shape) - 1).T
        return across, up


def direction(angle: ArrayLike) -> Floats:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def path(corners: Floats) -> Floats:
    """Points along a line through these corners, which is broken at NaN."""
    starts, spans = corners[:-1], np.diff(corners, axis=0)
    steps = np.nan_to_num(np.hypot(*spans.T) / CELL_POINTS + 2).astype(int)
    segment, step = points_along(steps)
    points: Floats = starts[segment] + spans[segment] * (step / (steps[segment] - 1))[:, None]
    return points


def box(centre: Floats, width: float, height: float, angle: float = 0) -> Floats:
    """Points that fill a turned rectangle."""
    along, across = (
        np.linspace(-side / 2, side / 2, int(side / CELL_POINTS) + 2) for side in (width, height)
    )
    turned = (along[:, None] + 1j * across).ravel() * np.exp(1j * angle)
    return np.column_stack([centre[0] + turned.real, centre[1] + turned.imag])
