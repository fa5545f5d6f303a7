"""Two trees face to face, with a link for each taxon and the clades in conflict marked."""

import numpy as np
from matplotlib.axes import Axes

from phylohac.draw.figures.branches import Stage, draw_branches
from phylohac.draw.figures.labels import inches_for_rows, lettering, shown, text_widths
from phylohac.draw.figures.sheet import (
    MUTED,
    add_caption,
    drawing_area,
    keep_spines,
    paper_style,
    size_in_points,
)
from phylohac.draw.untangle import CONFLICT_COLOUR, Half, Tangle

TREE_POINTS = 110
LINK_POINTS = 70
GAP_POINTS = 4


def draw_tanglegram(tangle: Tangle, ax: Axes | None = None) -> Axes:
    n = len(tangle.links)
    height = max(inches_for_rows(n), 0.8)
    letters = lettering((size_in_points(ax)[1] if ax else 72 * height) / n)
    rows = letters.rows(n)
    names = [[*map(shown, half.placed.names[rows.start :: rows.step])] for half in tangle.halves]
    with paper_style():
        rooms = [max(text_widths(side, letters.points)) + 2 * GAP_POINTS for side in names]
    with drawing_area(ax, ((2 * TREE_POINTS + LINK_POINTS + sum(rooms)) / 72, height)) as ax:
        ax.set_axis_off()
        width = size_in_points(ax)[0]
        spare = max(width - sum(rooms), 0.2 * width) / width
        share = spare * TREE_POINTS / (2 * TREE_POINTS + LINK_POINTS)
        for at, orientation in enumerate(("horizontal", "mirrored")):
            half, area = tangle.halves[at], ax.inset_axes((at * (1 - share), 0, share, 1))
            stage = Stage(area, half.placed, orientation)
            _draw_half(stage, half)
            for name, row in zip(names[at], rows, strict=True):
                stage.text(name, GAP_POINTS * stage.point, row, fontsize=letters.points)
        _draw_links(ax, tangle, share + rooms[0] / width, 1 - share - rooms[1] / width)
        add_caption(ax, [*tangle.caption, *letters.caption])
    return ax


def _draw_half(stage: Stage, half: Half) -> None:
    placed, nodes = stage.placed, np.flatnonzero(half.conflicts)
    keep_spines(stage.ax)
    stage.ax.set_title(shown(half.title), fontsize=9, weight="bold")
    draw_branches(stage)
    x, y = placed.x[nodes], placed.y[nodes]
    style = {
        "color": CONFLICT_COLOUR,
        "linewidth": 1.8 * stage.line_width,
        "solid_capstyle": "butt",
    }
    stage.lines(placed.start[nodes], y, x, y, **style)
    size = 4.5 * stage.line_width
    stage.ax.plot(x, y, "o", color=CONFLICT_COLOUR, markersize=size, mew=0, clip_on=False)


def _draw_links(ax: Axes, tangle: Tangle, left: float, right: float) -> None:
    n = len(tangle.links)
    ax.set(xlim=(0, 1), ylim=(n - 0.5, -0.5))
    x = np.tile([left, right, np.nan], n)
    y = np.column_stack([np.arange(n), tangle.links, np.full(n, np.nan)]).ravel()
    pitch = size_in_points(ax)[1] / n
    ax.plot(x, y, color=MUTED, linewidth=float(np.clip(pitch / 8, 0.03, 0.7)))
