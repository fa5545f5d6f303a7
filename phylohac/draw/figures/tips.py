"""What stands beyond a tree's tips: marks, names, the bars of clusters, and brackets."""

import numpy as np

from phylohac.draw.figures.branches import Stage
from phylohac.draw.figures.key import Legend, legend_of
from phylohac.draw.figures.labels import (
    all_shown,
    label_width,
    lettering,
    names_every_row,
    text_widths,
)
from phylohac.draw.figures.strips import STRIP_POINTS, draw_runs, draw_shapes, draw_strip
from phylohac.draw.figures.style import FAINT, INK, MUTED, font_points
from phylohac.draw.groups import Groups
from phylohac.draw.italics import Italics, Span
from phylohac.draw.layout import Layout
from phylohac.draw.marks import Marks
from phylohac.formats.palette import COLOURS

GAP_POINTS = 4
BAR_POINTS = 3.5
BRACKET_POINTS = 3


def draw_tips(stage: Stage, marks: Marks, skip: float = 0) -> list[str]:
    """Draw them `skip` points beyond the farthest tip. Returns sentences for the caption."""
    placed, letters = stage.placed, lettering(stage.pitch)
    ends, right = placed.tip_ends[placed.tips], placed.extent[1]
    rows, thinned = np.array(letters.rows(len(ends))), letters.every > 1
    starts, shapes = np.maximum(ends, placed.start[placed.tips]), _has_shapes(stage, marks)
    # Names leave their tips for a common line when they would be crowded or ambiguous there.
    if thinned or skip or stage.orientation == "circular" or (marks.columns and not shapes):
        starts = np.full(len(ends), right + skip * stage.point)
        dots = {"color": FAINT, "linewidth": 0.4, "linestyle": (0, (1, 2)), "zorder": 1}
        led = rows if marks.is_named or not thinned else rows[:0]
        stage.lines(ends[led], led, right, led, **dots)
    for groups in marks.columns:
        starts += 2 * stage.point
        if shapes:
            draw_shapes(stage, groups, starts)
        else:
            draw_strip(stage, groups, marks.tip_of, starts[0], titled=len(marks.columns) > 1)
        starts += STRIP_POINTS * stage.point
    if thinned and marks.is_named:
        tick = starts[0] + stage.point
        stage.lines(tick, rows, tick + 2 * stage.point, rows, color=MUTED, linewidth=0.4)
    starts += GAP_POINTS * stage.point
    labels = row_labels(placed, marks, letters.rows(len(ends)))
    widths = np.array([label_width(label, letters.points) for label in labels])
    level = stage.orientation == "vertical" and widths.max() < 0.85 * stage.pitch
    for label, row in zip(labels, rows.tolist(), strict=True):
        (stage.level_text if level else stage.text)(label, starts[row], row, points=letters.points)
    reach = (letters.points if level else widths) + 1.5 * GAP_POINTS
    beyond = (starts[rows] + reach * stage.point).max()
    caption = letters.caption * marks.is_named
    if marks.barred:
        beyond = _draw_cluster_bars(stage, marks.barred, beyond)
        caption += ["Bars mark the clusters of two or more."] * bool(marks.barred.of_tip.min() < 0)
    if marks.brackets:
        caption += _draw_brackets(stage, marks.brackets, marks.italics, beyond)
    return caption


def room_for_tips(placed: Layout, marks: Marks, pitch: float) -> float:
    """The most points that `draw_tips` takes beyond the farthest tip, with a gap to spare."""
    letters, em = lettering(pitch), font_points()
    labels = row_labels(placed, marks, letters.rows(len(placed.tree)))
    room = max(label_width(label, letters.points) for label in labels) + 2 * GAP_POINTS
    room += (STRIP_POINTS + 2) * len(marks.columns)
    for groups in filter(None, [marks.barred, marks.brackets]):
        room += max(text_widths(all_shown(groups.labels), em), default=0) + 4 * GAP_POINTS
    return room


def row_labels(placed: Layout, marks: Marks, rows: range) -> list[list[Span]]:
    labels, tips = all_shown(marks.labels or placed.tree.names), placed.tips
    return [marks.italics.spans(labels[tips[row]]) for row in rows]


def tip_legends(stage: Stage, marks: Marks) -> list[Legend]:
    shapes = _has_shapes(stage, marks)
    return [legend_of(groups, shapes=shapes, italics=marks.italics) for groups in marks.columns]


def _has_shapes(stage: Stage, marks: Marks) -> bool:
    """One column of kinds gets a shape at each named tip. Anything more gets strips."""
    is_simple = len(marks.columns) == 1 and not marks.columns[0].graded and marks.tip_of is None
    return is_simple and names_every_row(stage.pitch)


def _draw_cluster_bars(stage: Stage, clusters: Groups, x: float) -> float:
    """A bar beside each cluster, and its number where there is room. Returns the x beyond them."""
    draw_runs(stage, clusters, x, BAR_POINTS, gap=1)
    points = font_points(0 if np.count_nonzero(clusters.sizes) <= len(COLOURS) else -2)
    digits = max(map(len, clusters.labels))
    apart = max(1.15, 0 if stage.orientation == "horizontal" else 0.7 * digits + 0.4) * points
    x += (BAR_POINTS + 3) * stage.point
    for group, middle in _spaced(stage, clusters, apart / stage.pitch_at(x)):
        stage.level_text([Span(clusters.labels[group], bold=True)], x, middle, points=points)
    return x + (0.7 * digits * points + GAP_POINTS) * stage.point


def _draw_brackets(stage: Stage, groups: Groups, italics: Italics, x: float) -> list[str]:
    _, first, stop = np.array(groups.runs(stage.placed.tips), dtype=int).reshape(-1, 3).T
    clear = np.minimum(0.3 * lettering(stage.pitch).points / stage.pitch_at(x), (stop - first) / 5)
    top, bottom, back = first - 0.5 + clear, stop - 0.5 - clear, x + BRACKET_POINTS * stage.point
    for line in (x, top, back, top), (back, top, back, bottom), (x, bottom, back, bottom):
        stage.lines(*line, color=INK, linewidth=0.7, solid_capstyle="projecting")
    points = min(font_points(), max(font_points(-1.5), lettering(stage.pitch).points))
    named, names = _spaced(stage, groups, points / stage.pitch_at(x)), all_shown(groups.labels)
    for group, middle in named:
        label = italics.spans(names[group])
        stage.text(label, back + GAP_POINTS * stage.point, middle, points=points)
    unnamed = len(first) - len(named)
    return [f"{unnamed:,} of the brackets had no room for a name."] * bool(unnamed)


def _spaced(stage: Stage, groups: Groups, apart: float) -> list[tuple[int, float]]:
    """Groups, with their middle rows, that are this many rows apart. The largest choose first."""
    chosen, middles = [], np.empty(0)
    for group, first, stop in sorted(groups.runs(stage.placed.tips), key=lambda r: r[1] - r[2]):
        if (np.abs(middles - (middle := (first + stop - 1) / 2)) > apart).all():
            middles = np.append(middles, middle)
            chosen.append((group, middle))
    return chosen
