"""What says how long a tree's branches are: a dendrogram's axis, or a phylogram's scale bar."""

from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation

from phylohac.draw.figures.branches import Stage
from phylohac.draw.figures.sheet import extent_of
from phylohac.draw.figures.style import FAINT, INK, MUTED, font_points, keep_spines, plot
from phylohac.draw.layout import Layout, axis_title


def draw_scale(stage: Stage) -> list[str]:
    """Returns sentences for the caption."""
    if stage.placed.style == "cladogram" or not (
        stage.placed.x.any() or stage.placed.tip_ends.any()
    ):
        return []
    if stage.placed.style == "phylogram":
        draw_scale_bar(stage.ax, stage.placed, stage.point, stage.orientation)
    elif stage.orientation != "circular":
        _draw_axis(stage)
    else:
        _draw_rings(stage)
        return [_title(stage, "Rings mark merge distance") + "."]
    return []


def _ticks(stage: Stage) -> list[float]:
    """Those of the layout, or as many as have room."""
    ticks, x_of = stage.placed.ticks, stage.placed.x_of
    is_level, em = stage.orientation == "horizontal", font_points() * stage.point
    room = {tick: (0.65 * (len(f"{tick:g}") if is_level else 1) + 0.6) * em for tick in ticks}
    if stage.placed.knee is None:
        return ticks[:: ceil(max(room.values()) / ticks[1])]
    kept: list[float] = []
    for tick in sorted(ticks, key=lambda tick: f"{tick:e}"[0]):  # 0, the powers of ten, the rest.
        if all(2 * abs(x_of(tick) - x_of(other)) >= room[tick] + room[other] for other in kept):
            kept.append(tick)
    return sorted(kept)


def _title(stage: Stage, quantity: str) -> str:
    title = axis_title(quantity, stage.placed.tree.units)
    return title if stage.placed.knee is None else f"{title}, on a log scale"


def _draw_axis(stage: Stage) -> None:
    ax, ticks = stage.ax, _ticks(stage)
    axis, side = (ax.yaxis, "left") if stage.orientation == "vertical" else (ax.xaxis, "bottom")
    keep_spines(ax, side)
    ax.spines[side].set_position(("outward", 6))
    along = [*map(stage.placed.x_of, ticks), *stage.placed.extent]
    shifts = [stage.project(0, row)[0] for row in stage.first_rows[1:]]
    places = np.add.outer([0, *shifts], along)
    axis.set_ticks(places[:, :-2].ravel(), [f"{tick:g}" for tick in ticks] * len(places))
    ax.spines[side].set_bounds(*places[0, -2:])
    for ends in places[1:, -2:]:
        plot(ax, ends, [0, 0], color=INK, linewidth=0.6, transform=ax.get_xaxis_transform("tick1"))
    axis.set_label_text(_title(stage, "Merge distance"))


def _draw_rings(stage: Stage) -> None:
    last = len(stage.placed.tree) - 0.5
    for tick in _ticks(stage)[1:]:
        x = stage.placed.x_of(tick)
        stage.lines(x, -0.5, x, last, color=FAINT, linewidth=0.3, zorder=1)
        stage.ax.annotate(
            f"{tick:g}",
            stage.project(x, -0.5),
            (-1.5, 0),
            textcoords="offset points",
            ha="right",
            va="center",
            color=MUTED,
            fontsize=font_points(-2),
        )


def draw_scale_bar(ax: Axes, placed: Layout, point: float, orientation: str) -> None:
    """The bar hangs a fixed way off the corner by the root. A `point` is this long on a branch."""
    length = placed.scale_bar
    inches, upright = length / point / 72, orientation == "vertical"
    place = (0.0, float(upright))
    if orientation in ("circular", "unrooted"):
        place = tuple((extent_of(ax).p0 - ax.bbox.p0) / ax.bbox.size)
    to_pixels: Any = ax.transAxes
    corner = ax.figure.dpi_scale_trans + ScaledTranslation(*place, to_pixels)
    along, across = [0, inches], [-0.14, -0.14]
    plot(
        ax,
        *((across, [-inches, 0]) if upright else (along, across)),
        transform=corner,
        color=INK,
        linewidth=0.8,
        marker="_" if upright else "|",
        markersize=4,
    )
    label = f"{length:g} {placed.tree.units.name}".strip()
    x, y = (-0.14, -inches - 0.07) if upright else (inches + 0.07, -0.14)
    ha, turn = ("right", 90) if upright else ("left", 0)
    ax.text(
        x, y, label, transform=corner, ha=ha, va="center", rotation=turn, rotation_mode="anchor"
    )
