"""Room for a drawing: a sheet that grows around it, or the user's axes, which it shrinks to fit."""

import io
import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from phylohac.draw.figures.style import FONT_POINTS, MUTED, font_points, paper_style, size_in_points
from phylohac.draw.layout import printable
from phylohac.errors import note

MARGIN_INCHES = 0.1
PAGE_MARGIN_INCHES = 0.06
NARROWEST_CAPTION = 40
MOST_FITTINGS = 5
# Axes narrower than this get smaller text.
WIDE_POINTS = 280
SMALLEST_SHARE = 0.2

Drawing = Callable[[Axes], list[str]]
"""Fills the axes, with labels that may reach beyond them, and returns a caption's sentences."""


class StyledFigure(Figure):
    """A Figure that is saved in the style in which it was drawn, and shows itself in a notebook."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with paper_style():
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=110)
        return picture.getvalue()


def compose(draw: Drawing, inches: tuple[float, float], ax: Axes | None) -> Figure:
    """Draw in axes of this size on a new sheet, or else within the user's axes."""
    if ax is None:
        with paper_style():
            return _on_new_sheet(draw, inches)
    figure = ax.get_figure(root=True)
    assert figure is not None
    ax.set_axis_off()
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    with paper_style(FONT_POINTS * float(np.clip(size_in_points(ax)[0] / WIDE_POINTS, 0.7, 1))):
        _within(draw, ax)
    return figure


def blank_page(inches: tuple[float, float]) -> Axes:
    """Axes that fill a new sheet of just this size, but for a thin margin."""
    with paper_style():
        sheet = StyledFigure(figsize=inches)
        FigureCanvasAgg(sheet)
        across, up = PAGE_MARGIN_INCHES / np.array(inches)
        return sheet.add_axes((across, up, 1 - 2 * across, 1 - 2 * up))


def is_upright(ax: Axes | None) -> bool:
    """Whether the given room is so tall that a round drawing is larger with its keys below it."""
    return ax is not None and ax.bbox.height > 0.95 * ax.bbox.width


def _on_new_sheet(draw: Drawing, inches: tuple[float, float]) -> Figure:
    sheet = StyledFigure(figsize=inches)
    FigureCanvasAgg(sheet)
    ax = sheet.add_axes((0, 0, 1, 1))
    caption = draw(ax)
    drawn = extent_of(ax)
    drawn = Bbox.union([drawn, _add_caption(ax, caption, drawn, drawn.width)])
    # The sheet's size changes but the axes' does not, so every label keeps its room.
    drawn = drawn.transformed(sheet.dpi_scale_trans.inverted()).padded(MARGIN_INCHES)
    sheet.set_size_inches(drawn.width, drawn.height)
    place = Bbox.from_bounds(-drawn.x0, -drawn.y0, *inches)
    ax.set_position(place.transformed(sheet.dpi_scale_trans - sheet.transFigure))
    return sheet


def _within(draw: Drawing, ax: Axes) -> None:
    """Labels depend on their room and it on them, so draw again until nothing sticks out."""
    room, margins = ax.bbox.frozen(), np.zeros((2, 2))
    for attempts_left in reversed(range(MOST_FITTINGS)):
        low = np.minimum(margins[0] / room.size, 1 - SMALLEST_SHARE)
        size = np.maximum(1 - margins.sum(axis=0) / room.size, SMALLEST_SHARE)
        inner = ax.inset_axes((low[0], low[1], size[0], size[1]))
        caption = draw(inner)
        drawn = extent_of(inner)
        below = _add_caption(inner, caption, drawn, room.x1 - max(drawn.x0, room.x0)).y0
        needed = np.array([inner.bbox.p0 - (drawn.x0, below), drawn.p1 - inner.bbox.p1])
        if not attempts_left or (needed <= margins + 1).all():
            if (margins.sum(axis=0) / room.size > 1 - SMALLEST_SHARE).any():
                note(
                    "figure-too-small",
                    "the labels need more room than the figure has, so some stick out of it.\n"
                    "Make it larger, or shorten the names with --label-by.",
                )
            return
        margins = np.maximum(margins, needed)
        inner.remove()


def extent_of(ax: Axes) -> Bbox:
    """The pixels that the axes and all their labels take up."""
    return ax.get_tightbbox() or ax.bbox


def _add_caption(ax: Axes, sentences: list[str], drawn: Bbox, width: float) -> Bbox:
    """Small print under what was drawn. Returns its extent."""
    if not sentences:
        return drawn
    points = 72 / ax.figure.dpi
    letters = max(NARROWEST_CAPTION, int(width * points / (0.54 * font_points(-1))))
    x, y = (drawn.p0 - ax.bbox.p0) * points
    return ax.annotate(
        textwrap.fill(printable(" ".join(dict.fromkeys(sentences))), letters),
        (0, 0),
        (x, y - 6),
        xycoords="axes fraction",
        textcoords="offset points",
        va="top",
        color=MUTED,
        fontsize=font_points(-1),
        linespacing=1.4,
    ).get_window_extent()
