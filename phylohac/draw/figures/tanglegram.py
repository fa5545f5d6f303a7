"""Two trees face to face, with a link for each taxon and the clades in conflict marked."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phylohac.draw.figures.branches import FIRM_LINE, Stage, draw_branches
from phylohac.draw.figures.labels import inches_for_rows, lettering, shown, text_widths
from phylohac.draw.figures.sheet import compose
from phylohac.draw.figures.style import MUTED, font_points, keep_spines, paper_style, size_in_points
from phylohac.draw.figures.tips import GAP_POINTS, draw_tips
from phylohac.draw.groups import Marks
from phylohac.draw.untangle import CONFLICT_COLOUR, Half, Tangle

TREE_POINTS = 110
LINK_POINTS = 70


def tanglegram_figure(tangle: Tangle, ax: Axes | None) -> Figure:
    def draw(area: Axes) -> list[str]:
        area.set_axis_off()
        width, height = size_in_points(area)
        left, right = (_room_for_names(half, height) / width for half in tangle.halves)
        share = max(1 - left - right, 0.2) * TREE_POINTS / (2 * TREE_POINTS + LINK_POINTS)
        for at, orientation in enumerate(("horizontal", "mirrored")):
            half, side = tangle.halves[at], area.inset_axes((at * (1 - share), 0, share, 1))
            thinning = _draw_half(Stage(side, half.placed, orientation), half)
        _draw_links(area, tangle, share + left, 1 - share - right)
        return [*tangle.caption, *thinning]

    height = max(inches_for_rows(len(tangle.links)), 0.8)
    with paper_style():
        names = sum(_room_for_names(half, 72 * height) for half in tangle.halves)
    return compose(draw, ((2 * TREE_POINTS + LINK_POINTS + names) / 72, height), ax)


def _room_for_names(half: Half, height: float) -> float:
    names = half.placed.names
    letters = lettering(height / len(names))
    named = [shown(names[row]) for row in letters.rows(len(names))]
    return max(text_widths(named, letters.points)) + 2 * GAP_POINTS


def _draw_half(stage: Stage, half: Half) -> list[str]:
    """Conflicts in clades too narrow to make out get no dot, which would hide their neighbours."""
    placed = stage.placed
    keep_spines(stage.ax)
    stage.ax.set_title(shown(half.title), fontsize=font_points(+1), weight="bold")
    draw_branches(stage)
    firm = max(stage.line_width, FIRM_LINE)
    narrow, wide = half.conflicts & ~stage.roomy, half.conflicts & stage.roomy
    for nodes, width in (narrow, stage.line_width), (wide, 1.8 * firm):
        style = {"color": CONFLICT_COLOUR, "linewidth": width, "solid_capstyle": "butt"}
        stage.lines(placed.start[nodes], placed.y[nodes], placed.x[nodes], placed.y[nodes], **style)
    stage.plot(placed.x[wide], placed.y[wide], "o", color=CONFLICT_COLOUR, ms=4.5 * firm, mew=0)
    return draw_tips(stage, Marks())


def _draw_links(ax: Axes, tangle: Tangle, left: float, right: float) -> None:
    n = len(tangle.links)
    ax.set(xlim=(0, 1), ylim=(n - 0.5, -0.5))
    x = np.tile([left, right, np.nan], n)
    y = np.column_stack([np.arange(n), tangle.links, np.full(n, np.nan)]).ravel()
    pitch = size_in_points(ax)[1] / n
    ax.plot(x, y, color=MUTED, linewidth=float(np.clip(pitch / 8, 0.03, 0.7)))
