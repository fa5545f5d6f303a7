"""What says how long a tree's branches are: a dendrogram's axis, or a phylogram's scale bar."""

from math import ceil
from typing import Any

from matplotlib.transforms import ScaledTranslation

from phylohac.draw.figures.branches import Stage
from phylohac.draw.figures.sheet import extent_of
from phylohac.draw.figures.style import FAINT, INK, MUTED, font_points, keep_spines
from phylohac.draw.layout import axis_title


def draw_scale(stage: Stage) -> list[str]:
    """Returns sentences for the caption."""
    if stage.placed.style == "cladogram" or not stage.placed.x.any():
        return []
    if stage.placed.style == "phylogram":
        _draw_scale_bar(stage)
    elif stage.orientation != "circular":
        _draw_axis(stage)
    else:
        _draw_rings(stage)
        return [axis_title("Rings mark merge distance", stage.placed.tree.units) + "."]
    return []


def _ticks(stage: Stage) -> list[float]:
    """Those of the layout, or as many as have room."""
    ticks = stage.placed.ticks
    digits = max(len(f"{tick:g}") for tick in ticks) if stage.orientation == "horizontal" else 1
    return ticks[:: ceil((0.65 * digits + 0.6) * font_points() * stage.point / ticks[1])]


def _draw_axis(stage: Stage) -> None:
    ax, ticks = stage.ax, _ticks(stage)
    axis, side = (ax.yaxis, "left") if stage.orientation == "vertical" else (ax.xaxis, "bottom")
    keep_spines(ax, side)
    ax.spines[side].set_position(("outward", 6))
    axis.set_ticks([-tick for tick in ticks], [f"{tick:g}" for tick in ticks])
    axis.set_label_text(axis_title("Merge distance", stage.placed.tree.units))


def _draw_rings(stage: Stage) -> None:
    last = len(stage.placed.tree) - 0.5
    for tick in _ticks(stage)[1:]:
        stage.lines(-tick, -0.5, -tick, last, color=FAINT, linewidth=0.3, zorder=1)
        stage.ax.annotate(
            f"{tick:g}",
            stage.project(-tick, -0.5),
            (-1.5, 0),
            textcoords="offset points",
            ha="right",
            va="center",
            color=MUTED,
            fontsize=font_points(-2),
        )


def _draw_scale_bar(stage: Stage) -> None:
    """The bar hangs a fixed way off the corner by the root, parallel to the branches."""
    ax, length = stage.ax, stage.placed.scale_bar
    inches, upright = length / stage.point / 72, stage.orientation == "vertical"
    place = (0.0, float(upright))
    if stage.orientation == "circular":
        place = tuple((extent_of(ax).p0 - ax.bbox.p0) / ax.bbox.size)
    to_pixels: Any = ax.transAxes
    corner = ax.figure.dpi_scale_trans + ScaledTranslation(*place, to_pixels)
    along, across = [0, inches], [-0.14, -0.14]
    stage.plot(
        *((across, [-inches, 0]) if upright else (along, across)),
        transform=corner,
        color=INK,
        linewidth=0.8,
        marker="_" if upright else "|",
        markersize=4,
    )
    label = f"{length:g} {stage.placed.tree.units.name}".strip()
    x, y = (-0.14, -inches - 0.07) if upright else (inches + 0.07, -0.14)
    ha, turn = ("right", 90) if upright else ("left", 0)
    ax.text(
        x, y, label, transform=corner, ha=ha, va="center", rotation=turn, rotation_mode="anchor"
    )
