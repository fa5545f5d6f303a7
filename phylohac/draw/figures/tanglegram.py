"""Two trees face to face, with a link for each taxon and the clades in conflict marked."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phylohac.draw.figures.branches import FIRM_LINE, Stage, draw_branches
from phylohac.draw.figures.key import add_legends
from phylohac.draw.figures.labels import inches_for_rows, shown
from phylohac.draw.figures.sheet import compose
from phylohac.draw.figures.style import MUTED, font_points, keep_spines, paper_style, size_in_points
from phylohac.draw.figures.support import draw_support
from phylohac.draw.figures.tips import draw_tips, room_for_tips
from phylohac.draw.marks import Marks
from phylohac.draw.untangle import CONFLICT_COLOUR, Half, Tangle

TREE_POINTS = 110
SUPPORTED_TREE_POINTS = 150
LINK_POINTS = 70


def tanglegram_figure(tangle: Tangle, marks: Marks, ax: Axes | None) -> Figure:
    n = len(tangle.links)
    tree = SUPPORTED_TREE_POINTS if any(half.support for half in tangle.halves) else TREE_POINTS

    def draw(area: Axes) -> list[str]:
        area.set_axis_off()
        width, height = size_in_points(area)
        left, right = (
            room_for_tips(half.placed, marks, height / n) / width for half in tangle.halves
        )
        share = max(1 - left - right, 0.2) * tree / (2 * tree + LINK_POINTS)
        caption, keys = list(tangle.caption), []
        for at, orientation in enumerate(("horizontal", "mirrored")):
            half, side = tangle.halves[at], area.inset_axes((at * (1 - share), 0, share, 1))
            stage = Stage(side, half.placed, orientation)
            _draw_half(stage, half)
            caption += draw_tips(stage, marks)
            support, legends = draw_support(side, half.placed, stage.forks)
            caption += support
            keys += legends
        _draw_links(area, tangle, share + left, 1 - share - right)
        add_legends(area, sorted(keys, key=lambda key: -len(key.entries))[:1], below=True)
        return [*caption, *marks.support_caption]

    height = max(inches_for_rows(n), 0.8)
    with paper_style():
        names = sum(room_for_tips(half.placed, marks, 72 * height / n) for half in tangle.halves)
    return compose(draw, ((2 * tree + LINK_POINTS + names) / 72, height), ax)


def _draw_half(stage: Stage, half: Half) -> None:
    """A conflict gets a dot, unless that would hide its neighbours or be taken for support."""
    placed = stage.placed
    keep_spines(stage.ax)
    stage.ax.set_title(shown(half.title), fontsize=font_points(+1), weight="bold")
    draw_branches(stage)
    firm = max(stage.line_width, FIRM_LINE)
    narrow, wide = half.conflicts & ~stage.roomy, half.conflicts & stage.roomy
    for nodes, width in (narrow, stage.line_width), (wide, 1.8 * firm):
        style = {"color": CONFLICT_COLOUR, "linewidth": width, "solid_capstyle": "butt"}
        stage.lines(placed.start[nodes], placed.y[nodes], placed.x[nodes], placed.y[nodes], **style)
    if not half.support:
        stage.plot(placed.x[wide], placed.y[wide], "o", color=CONFLICT_COLOUR, ms=4.5 * firm, mew=0)


def _draw_links(ax: Axes, tangle: Tangle, left: float, right: float) -> None:
    n = len(tangle.links)
    ax.set(xlim=(0, 1), ylim=(n - 0.5, -0.5))
    x = np.tile([left, right, np.nan], n)
    y = np.column_stack([np.arange(n), tangle.links, np.full(n, np.nan)]).ravel()
    pitch = size_in_points(ax)[1] / n
    ax.plot(x, y, color=MUTED, linewidth=float(np.clip(pitch / 8, 0.03, 0.7)))
