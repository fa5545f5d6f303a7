"""A tree with its names, scale, support, tied merges, cut and coloured tips."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phylohac.draw.figures.branches import SWEEP, Stage, draw_branches
from phylohac.draw.figures.labels import MOST_NAMED_ROWS, SMALLEST_POINTS, inches_for_rows
from phylohac.draw.figures.scales import draw_scale
from phylohac.draw.figures.sheet import compose
from phylohac.draw.figures.style import INK, MUTED, keep_spines
from phylohac.draw.figures.tips import draw_tips
from phylohac.draw.groups import Marks
from phylohac.draw.layout import Layout, support_labels

BRANCH_INCHES = 4.2
MOST_SUPPORT_LABELS = 600


def tree_figure(placed: Layout, marks: Marks, orientation: str, ax: Axes | None) -> Figure:
    def draw(area: Axes) -> list[str]:
        stage = Stage(area, placed, orientation)
        caption = [*draw_marked_tree(stage, marks), *draw_tips(stage, marks)]
        return [*caption, *draw_scale(stage), *_draw_support(stage)]

    return compose(draw, _inches(len(placed.tree), orientation), ax)


def draw_marked_tree(stage: Stage, marks: Marks) -> list[str]:
    """The branches, the bands of tied merges and the cut. Returns sentences for the caption."""
    keep_spines(stage.ax)
    bands = _draw_bands(stage)
    draw_branches(stage, marks.clusters)
    _draw_cut_line(stage, marks.cut_line)
    return [*marks.caption, *bands]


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
        x = max(-height, stage.placed.extent[0] - 4 * stage.point)
        last = len(stage.placed.tree) - 0.5
        stage.lines(x, -0.5, x, last, color=INK, linewidth=0.7, linestyle=(0, (4, 3)))


def _draw_support(stage: Stage) -> list[str]:
    """Each value goes beside its node, where it covers no other; large clades choose first."""
    placed, labels = stage.placed, support_labels(stage.placed.tree)
    if not labels:
        return []
    points = float(np.clip(stage.pitch / 2, SMALLEST_POINTS - 1, SMALLEST_POINTS + 0.5))
    size = placed.tree.walk.size
    roomy = [node for node in labels if size[node] * stage.pitch_at(placed.x[node]) > 2 * points]
    taken = [text.get_window_extent() for text in stage.ax.texts]
    left_out = len(labels) + len(taken)
    for node in sorted(roomy, key=lambda node: (-size[node], placed.y[node]))[:MOST_SUPPORT_LABELS]:
        for side in _sides(stage, node):
            x = placed.x[node] - 1.5 * stage.point
            y = placed.y[node] + side * (0.55 * points + 1) / stage.pitch_at(x)
            text = stage.text(labels[node], x, y, backward=True, points=points, color=MUTED)
            text.set_bbox({"facecolor": "white", "linewidth": 0, "pad": 0, "alpha": 0.75})
            box = text.get_window_extent()
            if not box.count_overlaps(taken):
                taken.append(box)
                break
            text.remove()
    left_out -= len(taken)
    return ["Numbers are support (%)" + (f"; {left_out:,} had no room." if left_out else ".")]


def _sides(stage: Stage, node: int) -> tuple[int, int]:
    """Above and below a branch: first the side that is away from its parent's line."""
    placed = stage.placed
    return (1, -1) if placed.y[node] > placed.y[placed.tree.parent[node]] else (-1, 1)
