"""A tree with its names, scale, support, tied merges, cut and coloured tips."""

from dataclasses import replace
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phylohac.draw.figures.branches import SWEEP, Stage, draw_branches
from phylohac.draw.figures.key import add_legends
from phylohac.draw.figures.labels import MOST_NAMED_ROWS, inches_for_rows, names_every_row
from phylohac.draw.figures.scales import draw_scale
from phylohac.draw.figures.sheet import compose, is_upright
from phylohac.draw.figures.style import INK, MUTED, keep_spines, size_in_points
from phylohac.draw.figures.support import draw_support
from phylohac.draw.figures.tips import draw_tips, room_for_tips, tip_legends
from phylohac.draw.layout import Layout
from phylohac.draw.marks import Marks

BRANCH_INCHES = 4.2
MOST_COLUMNS = 4
LEAST_IN_COLUMNS = 40
GUTTER_POINTS = 6
SCALE_AND_CAPTION_POINTS = 65
LEAST_BRANCH_POINTS = 60


def tree_figure(placed: Layout, marks: Marks, orientation: str, ax: Axes | None) -> Figure:
    def draw(area: Axes) -> list[str]:
        stage = Stage(area, placed, orientation)
        if ax is not None and orientation == "horizontal" and marks.is_named:
            stage = _in_columns(stage, marks, ax)
        caption = [*draw_marked_tree(stage, marks), *draw_tips(stage, marks)]
        support, dots = draw_support(area, placed, stage.forks)
        scale = draw_scale(stage)
        below = stage.columns > 1 or (orientation == "circular" and is_upright(ax))
        add_legends(area, [*tip_legends(stage, marks), *dots], below=below)
        wrapped = ["The tree continues from each column to the next."] * (stage.columns > 1)
        return [*caption, *wrapped, *scale, *support, *marks.support_caption]

    return compose(draw, _inches(len(placed.tree), orientation), ax)


def draw_marked_tree(stage: Stage, marks: Marks) -> list[str]:
    """The branches, the bands of tied merges and the cut. Returns sentences for the caption."""
    keep_spines(stage.ax)
    bands = _draw_bands(stage)
    draw_branches(stage, marks.on_branches)
    _draw_cut_line(stage, marks.cut_line)
    return [*marks.caption, *bands]


def _in_columns(stage: Stage, marks: Marks, room: Axes) -> Stage:
    """As few as let every tip be named. If no number does, one."""
    n, (width, height) = len(stage.placed.tree), size_in_points(stage.ax)
    # Judged by the whole room, the answer is the same each time that the drawing is fitted to it.
    if n < LEAST_IN_COLUMNS or names_every_row(
        (size_in_points(room)[1] - SCALE_AND_CAPTION_POINTS) / n
    ):
        return stage
    for columns in range(2, MOST_COLUMNS + 1):
        if names_every_row(pitch := height / ceil(n / columns)):
            margin = room_for_tips(stage.placed, marks, pitch) + GUTTER_POINTS
            if width / columns - margin >= LEAST_BRANCH_POINTS:
                return replace(stage, margin=margin, columns=columns)
    return stage


def _inches(n: int, orientation: str) -> tuple[float, float]:
    if orientation == "circular":
        rim = inches_for_rows(n) if n <= MOST_NAMED_ROWS else 14
        return (max(3.6, 2 * rim / SWEEP),) * 2
    if orientation == "vertical":
        return max(inches_for_rows(n, page=6.5), 1.2), 0.7 * BRANCH_INCHES
    return BRANCH_INCHES, max(inches_for_rows(n), 0.8)


def _draw_bands(stage: Stage) -> list[str]:
    placed = stage.placed
    if not (bands := placed.bands()):
        return []
    nodes, ends = map(list, zip(*bands, strict=True))
    top, bottom = placed.y[placed.top[nodes]], placed.y[placed.bottom[nodes]]
    stage.blocks(placed.x[nodes], top, np.array(ends), bottom, facecolor=MUTED, alpha=0.2)
    return ["Grey bands span the distances within tied merges."]


def _draw_cut_line(stage: Stage, height: float | None) -> None:
    """A threshold above the root is drawn just clear of it."""
    if height is not None and stage.placed.style == "dendrogram":
        x = max(stage.placed.x_of(height), stage.placed.extent[0] - 4 * stage.point)
        last = len(stage.placed.tree) - 0.5
        stage.lines(x, -0.5, x, last, color=INK, linewidth=0.7, linestyle=(0, (4, 3)))
