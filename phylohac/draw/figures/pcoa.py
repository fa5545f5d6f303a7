"""The taxa on their first two principal coordinates."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phylohac.analyse.pcoa import Ordination
from phylohac.draw.figures.discs import write_beside
from phylohac.draw.figures.key import (
    NO_VALUE,
    add_legends,
    legend_of,
    listed_groups,
    marker_of,
    outline_of,
)
from phylohac.draw.figures.labels import all_shown
from phylohac.draw.figures.room import Room, box
from phylohac.draw.figures.sheet import compose
from phylohac.draw.figures.style import font_points, keep_spines, size_in_points
from phylohac.draw.groups import Groups
from phylohac.draw.italics import Span
from phylohac.draw.marks import Marks
from phylohac.formats.palette import COLOURS, RARER
from phylohac.model.names import name_order
from phylohac.runtime.arrays import Floats, Ints

INCHES = 4.6
MOST_NAMED = 50
# How far from its taxon a name may go, in points: close by first, and then at the end of a line.
REACHES = 5, 14, 24, 36, 50, 66
AXIS_POINTS = 40


def pcoa_figure(found: Ordination, groups: Groups | None, marks: Marks, ax: Axes | None) -> Figure:
    """Both axes have one scale, so that distances on paper can be compared."""
    order = name_order(found.names)
    points = found.points[order]
    spans = np.ptp(points, axis=0)
    shape = float(np.clip(spans[1] / spans[0], 0.6, 1.1)) if spans[0] else 0.7

    def draw(ax: Axes) -> list[str]:
        keep_spines(ax, "left", "bottom")
        _draw_points(ax, points, groups.of_tip[order] if groups else None, groups)
        ax.margins(0.12 if len(points) <= MOST_NAMED else 0.04)
        ax.set_aspect("equal", adjustable="datalim")
        ax.apply_aspect()
        ax.set_xlabel(f"PCo1 ({found.share[0]:.1%} of variance)")
        ax.set_ylabel(f"PCo2 ({found.share[1]:.1%} of variance)")
        unnamed = 0
        if len(points) <= MOST_NAMED and marks.is_named:
            labels = all_shown(marks.labels or found.names)
            unnamed = _draw_names(ax, points, [marks.italics.spans(labels[at]) for at in order])
        if groups:
            add_legends(ax, [legend_of(groups, italics=marks.italics)])
        return [*marks.caption, *[f"{unnamed} of the names had no room."] * bool(unnamed)]

    return compose(draw, (INCHES, INCHES * shape), ax)


def _draw_points(ax: Axes, points: Floats, of_point: Ints | None, groups: Groups | None) -> None:
    size = float(np.clip(24 / len(points) ** 0.27, 2, 6))
    style: dict[str, Any] = {
        "markersize": size,
        "markeredgewidth": size / 14,
        "markeredgecolor": "white",
    }
    if groups is None or of_point is None:
        ax.plot(*points.T, "o", color=COLOURS[0], **style)
        return
    if (lone := of_point < 0).any():
        ax.plot(*points[lone].T, "o", color=NO_VALUE, markersize=size, **outline_of(NO_VALUE))
    listed = listed_groups(groups)
    if (rest := (of_point >= 0) & ~np.isin(of_point, listed)).any():
        ax.plot(*points[rest].T, "o", color=RARER, **style)
    for at in listed:
        ax.plot(*points[of_point == at].T, marker_of(at), color=groups.colours[at], **style)


def _draw_names(ax: Axes, points: Floats, labels: list[list[Span]]) -> int:
    """Give each name the first place where it covers nothing. Returns how many found none."""
    room, (width, height) = Room(ax), size_in_points(ax)
    corner = room.on_page([ax.get_xlim()[0], ax.get_ylim()[0]]) - AXIS_POINTS / 2
    room.take(box(corner + np.array([0, height / 2]), AXIS_POINTS, height + 2 * AXIS_POINTS))
    room.take(box(corner + np.array([width / 2, 0]), width + 2 * AXIS_POINTS, AXIS_POINTS))
    places = zip(labels, room.on_page(points), strict=True)
    return sum(not write_beside(room, *place, 0, REACHES, font_points(-1)) for place in places)
