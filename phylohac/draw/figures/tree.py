"""A tree with its names, scale, support, tied merges, cut and coloured tips."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from phylohac.draw.figures.branches import SWEEP, Stage, draw_branches
from phylohac.draw.figures.key import add_legend, draw_cluster_bars, draw_strip, marker_of
from phylohac.draw.figures.labels import (
    MOST_NAMED_ROWS,
    SMALLEST_POINTS,
    inches_for_rows,
    lettering,
    shown,
    text_widths,
)
from phylohac.draw.figures.scales import draw_scale
from phylohac.draw.figures.sheet import FAINT, INK, MUTED, add_caption, drawing_area, keep_spines
from phylohac.draw.groups import Groups, Marks
from phylohac.draw.layout import Layout, axis_title, support_labels
from phylohac.runtime.arrays import Floats

BRANCH_INCHES = 4.2
GAP_POINTS = 4
STRIP_POINTS = 7
MOST_SUPPORT_LABELS = 600


def draw_tree(placed: Layout, marks: Marks, orientation: str, ax: Axes | None = None) -> Axes:
    with drawing_area(ax, _inches(len(placed.tree), orientation)) as ax:
        keep_spines(ax)
        stage = Stage(ax, placed, orientation)
        draw_bands(stage)
        draw_branches(stage, marks.clusters)
        draw_cut_line(stage, marks.cut_line)
        caption = [*marks.caption, *_draw_tips(stage, marks), *_draw_support(stage)]
        draw_scale(stage)
        if orientation == "circular" and placed.style == "dendrogram":
            caption.append(axis_title("Rings mark merge distance", placed.tree.units) + ".")
        if placed.bands():
            caption.append("Grey bands span the distances within tied merges.")
        if marks.tip_groups:
            add_legend(ax, marks.tip_groups, shapes=lettering(stage.pitch).every == 1)
        add_caption(ax, caption)
    return ax


def _inches(n: int, orientation: str) -> tuple[float, float]:
    if orientation == "circular":
        rim = inches_for_rows(n) if n <= MOST_NAMED_ROWS else 16
        return (max(3.2, 2 * rim / SWEEP),) * 2
    if orientation == "vertical":
        return max(inches_for_rows(n, page=6.5), 1.2), 0.7 * BRANCH_INCHES
    return BRANCH_INCHES, max(inches_for_rows(n), 0.8)


def draw_bands(stage: Stage) -> None:
    placed = stage.placed
    corners = [
        (placed.x[node], placed.y[placed.top[node]], end, placed.y[placed.bottom[node]])
        for node, end in placed.bands()
    ]
    stage.blocks(corners, facecolor=MUTED, alpha=0.2)


def draw_cut_line(stage: Stage, height: float | None) -> None:
    """A threshold above the root is drawn just clear of it."""
    if height is not None and stage.placed.style == "dendrogram":
        x = max(-height, stage.placed.extent[0] - 4 * stage.point)
        last = len(stage.placed.tree) - 0.5
        stage.lines(x, -0.5, x, last, color=INK, linewidth=0.7, linestyle=(0, (4, 3)))


def _draw_tips(stage: Stage, marks: Marks) -> list[str]:
    """Marks, names and cluster bars, outward from the tips. Returns lines for the caption."""
    placed, letters = stage.placed, lettering(stage.pitch)
    ends, right = placed.x[placed.tips], placed.extent[1]
    # Names leave their tips for a common line when they would be crowded or ambiguous there.
    aligned = letters.every > 1 or stage.orientation == "circular"
    starts = np.full(len(ends), right) if aligned else np.maximum(ends, placed.start[placed.tips])
    rows = np.array(letters.rows(len(ends)))
    if aligned:
        dots = {"color": FAINT, "linewidth": 0.4, "linestyle": (0, (1, 2)), "zorder": 1}
        stage.lines(ends[rows], rows, right, rows, **dots)
    if marks.tip_groups:
        _draw_tip_marks(stage, marks.tip_groups, starts, shapes=letters.every == 1)
        starts += (STRIP_POINTS + 2) * stage.point
    if letters.every > 1:
        tick = starts[0] + stage.point
        stage.lines(tick, rows, tick + 2 * stage.point, rows, color=MUTED, linewidth=0.4)
    starts += GAP_POINTS * stage.point
    every_name = placed.names
    names = [shown(every_name[row]) for row in rows]
    for name, row in zip(names, rows.tolist(), strict=True):
        stage.text(name, starts[row], row, fontsize=letters.points)
    if marks.clusters:
        widths = np.array(text_widths(names, letters.points)) + 1.5 * GAP_POINTS
        draw_cluster_bars(stage, marks.clusters, (starts[rows] + widths * stage.point).max())
    return letters.caption


def _draw_tip_marks(stage: Stage, groups: Groups, starts: Floats, shapes: bool) -> None:
    if not shapes:
        draw_strip(stage, groups, starts[0] + 2 * stage.point, STRIP_POINTS)
        return
    of_row = groups.of_tip[stage.placed.tips]
    for group, colour in enumerate(groups.colours):
        rows = np.flatnonzero(of_row == group)
        stage.ax.plot(
            *stage.project(starts[rows] + (2 + STRIP_POINTS / 2) * stage.point, rows),
            marker_of(group),
            color=colour,
            markersize=min(5.5, 0.62 * stage.pitch),
            markeredgewidth=0,
            clip_on=False,
        )


def _draw_support(stage: Stage) -> list[str]:
    """Each value goes beside its node, where it covers no other; large clades choose first."""
    placed, labels = stage.placed, support_labels(stage.placed.tree)
    if not labels:
        return []
    points = float(np.clip(stage.pitch / 2, SMALLEST_POINTS - 1, SMALLEST_POINTS + 0.5))
    size = placed.tree.walk.size
    roomy = [node for node in labels if size[node] * stage.pitch_at(placed.x[node]) > points]
    taken: list[Bbox] = []
    for node in sorted(roomy, key=lambda node: (-size[node], placed.y[node]))[:MOST_SUPPORT_LABELS]:
        for side in _sides(stage, node):
            x = placed.x[node] - 1.5 * stage.point
            y = placed.y[node] + side * (0.55 * points + 1) / stage.pitch_at(x)
            text = stage.text(labels[node], x, y, backward=True, fontsize=points, color=MUTED)
            text.set_bbox({"facecolor": "white", "linewidth": 0, "pad": 0, "alpha": 0.75})
            box = text.get_window_extent()
            if not box.count_overlaps(taken):
                taken.append(box)
                break
            text.remove()
    left_out = len(labels) - len(taken)
    return ["Numbers are support (%)" + (f"; {left_out:,} had no room." if left_out else ".")]


def _sides(stage: Stage, node: int) -> tuple[int, int]:
    """Above and below a branch: first the side that is away from its parent's line."""
    placed = stage.placed
    return (1, -1) if placed.y[node] > placed.y[placed.tree.parent[node]] else (-1, 1)
