"""The taxa on their first two principal coordinates."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from phylohac.analyse.pcoa import Ordination
from phylohac.draw.figures.key import (
    NO_VALUE,
    add_legends,
    legend_of,
    listed_groups,
    marker_of,
    outline_of,
)
from phylohac.draw.figures.labels import all_shown, text_widths
from phylohac.draw.figures.sheet import compose
from phylohac.draw.figures.style import font_points, keep_spines
from phylohac.draw.groups import Groups
from phylohac.formats.palette import COLOURS, NEUTRAL, RARER
from phylohac.model.names import name_order
from phylohac.runtime.arrays import Floats, Ints

INCHES = 4.6
MOST_NAMED = 50
# Where a name may go, in points from its taxon: close by first, and then at the end of a line.
PLACES = [
    (radius * np.cos(angle), radius * np.sin(angle))
    for radius in (6, 14, 24, 36, 50, 66)
    for angle in np.radians([0, 180, 90, 270, 35, 325, 145, 215, 65, 295, 115, 245])
]


def pcoa_figure(
    found: Ordination, groups: Groups | None, caption: list[str], ax: Axes | None
) -> Figure:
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
        if len(points) <= MOST_NAMED:
            unnamed = _draw_names(ax, points, all_shown([found.names[at] for at in order]))
        if groups:
            add_legends(ax, [legend_of(groups)])
        return [*caption, *[f"{unnamed} of the names had no room."] * bool(unnamed)]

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


def _draw_names(ax: Axes, points: Floats, names: list[str]) -> int:
    """Give each name the first place where it covers nothing. Returns how many found none."""
    pixels = ax.figure.dpi / 72
    centres = ax.transData.transform(points)
    taken = [Bbox([centre - 3 * pixels, centre + 3 * pixels]) for centre in centres]
    unnamed = 0
    for name, point, centre in zip(names, points, centres, strict=True):
        width = text_widths([name], font_points(-1))[0]
        half = np.array([width / 2 + 0.5, font_points(-1) / 2 + 0.5])
        for place in PLACES:
            # The box touches the place with the side or corner that faces the taxon.
            middle = place + half * np.clip(2 * np.array(place) / np.hypot(*place), -1, 1)
            box = Bbox([centre + (middle - half) * pixels, centre + (middle + half) * pixels])
            if box.x0 > ax.bbox.x0 and box.y0 > ax.bbox.y0 and not box.count_overlaps(taken):
                taken.append(box)
                _annotate(ax, name, point, middle, place)
                break
        else:
            unnamed += 1
    return unnamed


def _annotate(ax: Axes, name: str, point: Floats, middle: Floats, end: tuple[float, float]) -> None:
    at: dict[str, Any] = {"xy": (point[0], point[1]), "textcoords": "offset points"}
    ax.annotate(
        name, xytext=tuple(middle), ha="center", va="center", fontsize=font_points(-1), **at
    )
    if np.hypot(*end) > 10:
        line = {"arrowstyle": "-", "linewidth": 0.4, "color": NEUTRAL, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", xytext=end, arrowprops=line, zorder=1, **at)
