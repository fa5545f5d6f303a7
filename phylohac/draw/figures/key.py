"""How groups are told apart without relying on colour alone: shapes and a legend."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from phylohac.draw.figures.labels import shown
from phylohac.draw.figures.sheet import extent_of
from phylohac.draw.groups import Groups
from phylohac.formats.palette import COLOURS

MARKERS = "os^Dv"
MOST_ENTRIES = len(COLOURS) + 1


def marker_of(group: int) -> str:
    return MARKERS[group % len(MARKERS)]


def add_legend(ax: Axes, groups: Groups, *, shapes: bool = True) -> None:
    """List the largest groups and their sizes, to the right of all that has been drawn so far."""
    sizes, listed = groups.sizes, groups.largest(MOST_ENTRIES)
    marks = [
        Line2D([], [], ls="", marker=marker_of(at) if shapes else "s", color=groups.colours[at])
        for at in listed
    ]
    labels = [f"{shown(groups.labels[at])}  (n = {sizes[at]:,})" for at in listed]
    if len(groups.labels) > len(listed):
        marks.append(Line2D([], [], ls=""))
        labels.append(f"and {len(groups.labels) - len(listed):,} smaller")
    corner = (extent_of(ax).p1 + np.array([ax.figure.dpi / 12, 0]) - ax.bbox.p0) / ax.bbox.size
    ax.legend(
        marks,
        labels,
        title=shown(groups.title),
        loc="upper left",
        bbox_to_anchor=tuple(corner),
        alignment="left",
        borderaxespad=0,
        handlelength=1,
        markerscale=0.85,
    )
