"""How groups are told apart without relying on colour alone: shapes, numbers and a legend."""

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from phylohac.draw.figures.branches import Stage
from phylohac.draw.figures.labels import shown
from phylohac.draw.figures.sheet import FONT_POINTS, size_in_points
from phylohac.draw.groups import Groups
from phylohac.formats.palette import COLOURS

MARKERS = "os^Dv"
MOST_ENTRIES = len(COLOURS) + 1


def marker_of(group: int) -> str:
    return MARKERS[group % len(MARKERS)]


def add_legend(ax: Axes, groups: Groups, *, shapes: bool = True) -> None:
    """List the groups and their sizes, to the right of all that has been drawn so far."""
    listed = range(min(len(groups.labels), MOST_ENTRIES))
    sizes = groups.sizes
    marks = [
        Line2D([], [], ls="", marker=marker_of(at) if shapes else "s", color=groups.colours[at])
        for at in listed
    ]
    labels = [f"{shown(groups.labels[at])}  (n = {sizes[at]:,})" for at in listed]
    if len(groups.labels) > len(listed):
        marks.append(Line2D([], [], ls=""))
        labels.append(f"and {len(groups.labels) - len(listed):,} more")
    drawn = ax.get_tightbbox() or ax.bbox
    ax.legend(
        marks,
        labels,
        title=shown(groups.title),
        loc="upper left",
        bbox_to_anchor=((drawn.x1 - ax.bbox.x0) / ax.bbox.width + 8 / size_in_points(ax)[0], 1),
        alignment="left",
        borderaxespad=0,
        handlelength=1,
        markerscale=0.85,
    )


def draw_strip(stage: Stage, groups: Groups, x: float, points: float, gap: float = 0) -> None:
    """A bar along each group's rows, from x outward; `gap` is the rows left clear at each end."""
    runs = groups.runs(stage.placed.tips)
    for colour in dict.fromkeys(groups.colours):
        spans = [(a - 0.5 + gap, b - 0.5 - gap) for g, a, b in runs if groups.colours[g] == colour]
        stage.blocks([(x, a, x + points * stage.point, b) for a, b in spans], facecolor=colour)


def draw_cluster_bars(stage: Stage, clusters: Groups, x: float) -> None:
    """A bar beside each cluster, and its number where there is room, the largest first."""
    pitch = stage.pitch_at(x)
    draw_strip(stage, clusters, x, 3.5, gap=min(0.25, 1 / pitch))
    points = FONT_POINTS if len(clusters.labels) <= MOST_ENTRIES else FONT_POINTS - 2
    numbered: list[float] = []
    runs = sorted(clusters.runs(stage.placed.tips), key=lambda run: run[1] - run[2])
    for group, first, stop in runs:
        middle = (first + stop - 1) / 2
        if all(abs(middle - other) * pitch > 1.15 * points for other in numbered):
            numbered.append(middle)
            label = clusters.labels[group]
            stage.text(label, x + 6.5 * stage.point, middle, fontsize=points, weight="bold")
