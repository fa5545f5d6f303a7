"""What says how long a tree's branches are: a dendrogram's axis, or a phylogram's scale bar."""

from matplotlib.transforms import ScaledTranslation

from phylohac.draw.figures.branches import Stage
from phylohac.draw.figures.sheet import FAINT, FONT_POINTS, INK, MUTED, keep_spines
from phylohac.draw.layout import axis_title


def draw_scale(stage: Stage) -> None:
    if stage.placed.style == "phylogram":
        _draw_scale_bar(stage)
    elif stage.placed.style == "dendrogram":
        (_draw_rings if stage.orientation == "circular" else _draw_axis)(stage)


def _draw_axis(stage: Stage) -> None:
    ax, ticks = stage.ax, stage.placed.ticks
    axis, side = (ax.yaxis, "left") if stage.orientation == "vertical" else (ax.xaxis, "bottom")
    keep_spines(ax, side)
    ax.spines[side].set_position(("outward", 6))
    axis.set_ticks([-tick for tick in ticks], [f"{tick:g}" for tick in ticks])
    axis.set_label_text(axis_title("Merge distance", stage.placed.tree.units))


def _draw_rings(stage: Stage) -> None:
    last = len(stage.placed.tree) - 0.5
    for tick in stage.placed.ticks[1:]:
        stage.lines(-tick, -0.5, -tick, last, color=FAINT, linewidth=0.3, zorder=1)
        stage.ax.annotate(
            f"{tick:g}",
            stage.project(-tick, -0.5),
            (-1.5, 0),
            textcoords="offset points",
            ha="right",
            va="center",
            color=MUTED,
            fontsize=FONT_POINTS - 2,
        )


def _draw_scale_bar(stage: Stage) -> None:
    """The bar hangs a fixed way off the corner by the root, parallel to the branches."""
    ax, length = stage.ax, stage.placed.scale_bar
    inches, upright = length / stage.point / 72, stage.orientation == "vertical"
    corner = ax.figure.dpi_scale_trans + ScaledTranslation(0, int(upright), ax.transAxes)
    if stage.orientation == "circular":
        drawn = (ax.get_tightbbox() or ax.bbox).transformed(ax.transAxes.inverted())
        corner = ax.figure.dpi_scale_trans + ScaledTranslation(0, drawn.y0, ax.transAxes)
    along, across = [0, inches], [-0.14, -0.14]
    ax.plot(
        *((across, [-inches, 0]) if upright else (along, across)),
        transform=corner,
        color=INK,
        linewidth=0.8,
        marker="_" if upright else "|",
        markersize=4,
        clip_on=False,
    )
    label = f"{length:g} {stage.placed.tree.units.name}".strip()
    x, y = (-0.14, -inches - 0.07) if upright else (inches + 0.07, -0.14)
    ha, turn = ("right", 90) if upright else ("left", 0)
    ax.text(
        x, y, label, transform=corner, ha=ha, va="center", rotation=turn, rotation_mode="anchor"
    )
