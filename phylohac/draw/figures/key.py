"""Keys to colours and shapes. Shapes tell groups apart without relying on colour alone."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.offsetbox import AnchoredOffsetbox, DrawingArea, HPacker, TextArea, VPacker

from phylohac.draw.figures.labels import BLANK_EMS, all_shown, font_of, label_width, shown
from phylohac.draw.figures.sheet import extent_of
from phylohac.draw.figures.style import MUTED, font_points, size_in_points
from phylohac.draw.groups import Groups
from phylohac.draw.italics import Italics, Span
from phylohac.formats.palette import COLOURS, RARER

MARKERS = "os^Dv"
NO_VALUE = "white"
GAP_POINTS = 10
LINE_EMS = 1.4
# Keys are stacked to this height even beside a lower drawing.
LEAST_STACK_POINTS = 220


class Entry(NamedTuple):
    label: list[Span]
    colour: str
    marker: str = "s"
    size: float = 0.75
    """Of the marker, in ems."""


class Legend(NamedTuple):
    title: str
    entries: list[Entry]


def marker_of(group: int) -> str:
    return "o" if group < 0 else MARKERS[group % len(MARKERS)]


def outline_of(colour: str) -> dict[str, Any]:
    """The edge of a marker, which only a white one needs."""
    return {"markeredgecolor": MUTED, "markeredgewidth": 0.5 * (colour == NO_VALUE)}


def listed_groups(groups: Groups) -> list[int]:
    """Those that have tips and a colour of their own."""
    present = np.flatnonzero(groups.sizes).tolist()
    is_whole = len({groups.colours[at] for at in present}) == len(present)
    return present if is_whole else groups.largest(len(COLOURS))


def legend_of(groups: Groups, *, shapes: bool = True, italics: Italics | None = None) -> Legend:
    """Each group with its size, and the tips that have none. Clusters without a colour are one."""
    sizes, labels = groups.sizes, all_shown(groups.labels)
    listed = listed_groups(groups)
    rows = [(labels[at], sizes[at], groups.colours[at], marker_of(at)) for at in listed]
    if rest := sorted(set(np.flatnonzero(sizes).tolist()).difference(listed)):
        rows.append((f"{len(rest):,} smaller", sizes[rest].sum(), RARER, "o"))
    if lacking := np.count_nonzero(groups.of_tip < 0):
        rows.append((groups.none, lacking, NO_VALUE, marker_of(-1)))
    spans = (italics or Italics()).spans
    entries = [
        Entry(spans(f"{label}  (n = {size:,})"), colour, marker if shapes else "s")
        for label, size, colour, marker in rows
    ]
    return Legend(shown(groups.title), entries)


def add_legends(ax: Axes, legends: Sequence[Legend], *, below: bool = False) -> None:
    """Set them to the right of all that has been drawn so far, or else below it."""
    if not legends:
        return
    drawn, gap = extent_of(ax), GAP_POINTS * ax.figure.dpi / 72
    corner = (drawn.x0, drawn.y0 - gap) if below else (drawn.x1 + gap, min(drawn.y1, ax.bbox.y1))
    limit = 0 if below else max(size_in_points(ax)[1], LEAST_STACK_POINTS)
    rows = _rows_within(legends, drawn.width * 72 / ax.figure.dpi) if below else 0
    stacks: list[list[Artist]] = []
    height = np.inf
    for legend in legends:
        own = (len(legend.entries) + 1) * LINE_EMS * font_points(-1) + GAP_POINTS
        if (height := height + own) > limit:
            stacks.append([])
            height = own
        stacks[-1].append(_box(legend, rows or len(legend.entries)))
    columns: list[Artist] = [VPacker(0, GAP_POINTS, align="left", children=own) for own in stacks]
    box = AnchoredOffsetbox(
        "upper left",
        child=HPacker(0, 2 * GAP_POINTS, align="top", children=columns),
        pad=0,
        borderpad=0,
        frameon=False,
        bbox_to_anchor=tuple((corner - ax.bbox.p0) / ax.bbox.size),
        bbox_transform=ax.transAxes,
    )
    ax.add_artist(box).set_clip_on(False)


def _rows_within(legends: Sequence[Legend], width: float) -> int:
    """The fewest rows of entries with which the legends, side by side, fit this many points."""
    em, counts = font_points(-1), np.array([len(legend.entries) for legend in legends])
    widest = [max(label_width(each.label, em) for each in legend.entries) for legend in legends]
    steps = np.array(widest) + 1.5 * em + 1.5 * GAP_POINTS
    fitting = (rows for rows in range(3, counts.max()) if np.ceil(counts / rows) @ steps <= width)
    return next(fitting, int(counts.max()))


def _box(legend: Legend, rows: int) -> Artist:
    em, lines = font_points(-1), list(map(_line, legend.entries))
    gap = (LINE_EMS - 1) * em
    columns: list[Artist] = [
        VPacker(0, gap, align="left", children=lines[at : at + rows])
        for at in range(0, len(lines), rows)
    ]
    title = TextArea(legend.title, textprops={"size": font_points()})
    entries = HPacker(0, GAP_POINTS, align="top", children=columns)
    return VPacker(0, gap, align="left", children=[title, entries])


def _line(entry: Entry) -> Artist:
    em = font_points(-1)
    swatch = DrawingArea(1.2 * em, 0.72 * em)
    mark = Line2D([0.45 * em], [0.36 * em], marker=entry.marker, color=entry.colour)
    mark.set(markersize=entry.size * em, **outline_of(entry.colour))
    swatch.add_artist(mark)
    words = [TextArea(span.text, textprops={"size": em, **font_of(span)}) for span in entry.label]
    return HPacker(0, BLANK_EMS * em, align="baseline", children=[swatch, *words])
