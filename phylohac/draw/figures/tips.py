"""What stands beyond a tree's tips: their marks, their names, and the bars of their clusters."""

import numpy as np

from phylohac.draw.figures.branches import Stage
from phylohac.draw.figures.key import MOST_ENTRIES, add_legend, marker_of
from phylohac.draw.figures.labels import lettering, shown, text_widths
from phylohac.draw.figures.style import FAINT, MUTED, font_points
from phylohac.draw.groups import Groups, Marks
from phylohac.runtime.arrays import Floats

GAP_POINTS = 4
STRIP_POINTS = 7
BAR_POINTS = 3.5


def draw_tips(stage: Stage, marks: Marks, skip: float = 0) -> list[str]:
    """Draw them `skip` points beyond the farthest tip. Returns sentences for the caption."""
    placed, letters = stage.placed, lettering(stage.pitch)
    ends, right = placed.x[placed.tips], placed.extent[1]
    rows, thinned = np.array(letters.rows(len(ends))), letters.every > 1
    starts = np.maximum(ends, placed.start[placed.tips])
    # Names leave their tips for a common line when they would be crowded or ambiguous there.
    if thinned or skip or stage.orientation == "circular":
        starts = np.full(len(ends), right + skip * stage.point)
        dots = {"color": FAINT, "linewidth": 0.4, "linestyle": (0, (1, 2)), "zorder": 1}
        stage.lines(ends[rows], rows, right, rows, **dots)
    if marks.tip_groups:
        (_draw_strip if thinned else _draw_shapes)(stage, marks.tip_groups, starts)
        starts += (STRIP_POINTS + 2) * stage.point
    if thinned:
        tick = starts[0] + stage.point
        stage.lines(tick, rows, tick + 2 * stage.point, rows, color=MUTED, linewidth=0.4)
    starts += GAP_POINTS * stage.point
    names = [shown(name) for name in placed.names[rows[0] :: letters.every]]
    widths = np.array(text_widths(names, letters.points))
    level = stage.orientation == "vertical" and widths.max() < 0.85 * stage.pitch
    for name, row in zip(names, rows.tolist(), strict=True):
        (stage.level_text if level else stage.text)(name, starts[row], row, points=letters.points)
    if marks.clusters:
        reach = (letters.points if level else widths) + 1.5 * GAP_POINTS
        _draw_cluster_bars(stage, marks.clusters, (starts[rows] + reach * stage.point).max())
    if marks.tip_groups:
        add_legend(stage.ax, marks.tip_groups, shapes=not thinned)
    return letters.caption


def _draw_shapes(stage: Stage, groups: Groups, starts: Floats) -> None:
    of_row = groups.of_tip[stage.placed.tips]
    for group, colour in enumerate(groups.colours):
        rows = np.flatnonzero(of_row == group)
        stage.plot(
            *stage.project(starts[rows] + (2 + STRIP_POINTS / 2) * stage.point, rows),
            marker_of(group),
            color=colour,
            markersize=min(5.5, 0.66 * stage.pitch),
            markeredgewidth=0,
        )


def _draw_strip(stage: Stage, groups: Groups, starts: Floats) -> None:
    _draw_runs(stage, groups, starts[0] + 2 * stage.point, STRIP_POINTS, gap=0)


def _draw_runs(stage: Stage, groups: Groups, x: float, points: float, gap: float) -> None:
    """A bar along each group's rows, from x outward, with `gap` points clear at each end."""
    group, first, stop = np.array(groups.runs(stage.placed.tips), dtype=int).reshape(-1, 3).T
    clear = np.minimum(gap / stage.pitch_at(x), (stop - first) / 5)
    top, bottom = first - 0.5 + clear, stop - 0.5 - clear
    colours = np.array(groups.colours)[group]
    for colour in sorted(set(colours.tolist())):
        own = colours == colour
        stage.blocks(x, top[own], x + points * stage.point, bottom[own], facecolor=colour)


def _draw_cluster_bars(stage: Stage, clusters: Groups, x: float) -> None:
    """A bar beside each cluster, and its number where there is room, the largest first."""
    _draw_runs(stage, clusters, x, BAR_POINTS, gap=1)
    points = font_points(0 if len(clusters.labels) <= MOST_ENTRIES else -2)
    digits = 0 if stage.orientation == "horizontal" else len(clusters.labels[-1])
    apart = max(1.15, 0.7 * digits + 0.4) * points / stage.pitch_at(x)
    beyond, numbered = x + (BAR_POINTS + 3) * stage.point, np.empty(0)
    runs = sorted(clusters.runs(stage.placed.tips), key=lambda run: run[1] - run[2])
    for group, first, stop in runs:
        middle = (first + stop - 1) / 2
        if (np.abs(numbered - middle) > apart).all():
            numbered = np.append(numbered, middle)
            stage.level_text(clusters.labels[group], beyond, middle, points=points, weight="bold")
