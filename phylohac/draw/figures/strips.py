"""The colours of a column of metadata beside the tips, as shapes or as a strip."""

import numpy as np

from phylohac.draw.figures.branches import Stage
from phylohac.draw.figures.key import NO_VALUE, marker_of, outline_of
from phylohac.draw.figures.labels import shown, write
from phylohac.draw.figures.style import FAINT, font_points
from phylohac.draw.groups import Groups
from phylohac.draw.italics import Span
from phylohac.runtime.arrays import Floats, Ints

STRIP_POINTS = 7


def draw_shapes(stage: Stage, groups: Groups, starts: Floats) -> None:
    of_row = groups.of_tip[stage.placed.tips]
    for group, colour in enumerate((NO_VALUE, *groups.colours), -1):
        rows = np.flatnonzero(of_row == group)
        stage.plot(
            *stage.project(starts[rows] + STRIP_POINTS / 2 * stage.point, rows),
            marker_of(group),
            color=colour,
            markersize=min(5.5, 0.66 * stage.pitch),
            **outline_of(colour),
        )


def draw_strip(stage: Stage, groups: Groups, tip_of: Ints | None, x: float, titled: bool) -> None:
    """From x outward. The row of a collapsed clade is divided among its taxa's values."""
    end, last = x + STRIP_POINTS * stage.point, len(stage.placed.tree) - 0.5
    if tip_of is None:
        draw_runs(stage, groups, x, STRIP_POINTS, gap=0)
    else:
        rows = stage.placed.y[tip_of].astype(np.int64)
        order, sizes = np.lexsort((groups.of_tip, rows)), np.bincount(rows)
        rows, values = rows[order], groups.of_tip[order]
        first = np.flatnonzero(np.r_[True, (np.diff(rows) != 0) | (np.diff(values) != 0)])
        row, edges = rows[first], np.array([first, np.r_[first[1:], len(rows)]])
        shares = (edges - (np.cumsum(sizes) - sizes)[row]) / sizes[row]
        _fill(stage, groups, values[first], x, end, *(row + 0.88 * (shares - 0.5)))
    if (groups.of_tip < 0).any():
        frame = (
            [x, x, end, x],
            [-0.5, -0.5, -0.5, last],
            [x, end, end, end],
            [last, -0.5, last, last],
        )
        stage.lines(*frame, color=FAINT, linewidth=0.3)
    for head in stage.first_rows if titled else ():
        heading = np.pi if stage.orientation == "vertical" else stage.heading(-0.5) + np.pi / 2
        at = stage.project((x + end) / 2, head - 0.5)
        write(stage.ax, [Span(shown(groups.title))], at, float(heading), font_points(-1), gap=3)


def draw_runs(stage: Stage, groups: Groups, x: float, points: float, gap: float) -> None:
    """A bar along each group's rows, from x outward, with `gap` points clear at each end."""
    group, first, stop = np.array(groups.runs(stage.placed.tips), dtype=int).reshape(-1, 3).T
    clear = np.minimum(gap / stage.pitch_at(x), (stop - first) / 5)
    _fill(
        stage, groups, group, x, x + points * stage.point, first - 0.5 + clear, stop - 0.5 - clear
    )


def _fill(
    stage: Stage, groups: Groups, which: Ints, x: float, end: float, top: Floats, bottom: Floats
) -> None:
    colours = np.array([*groups.colours, ""])[which]
    for colour in sorted(set(colours.tolist()) - {""}):
        own = colours == colour
        stage.blocks(x, top[own], end, bottom[own], facecolor=colour)
