"""For drawings without rows: discs divided among groups, shaded branches, and names beside them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from phylohac.draw.figures.key import NO_VALUE
from phylohac.draw.figures.labels import label_width, write
from phylohac.draw.figures.room import TEXT_EMS, Room, box, direction, path
from phylohac.draw.figures.style import INK, MUTED, plot, size_in_points
from phylohac.draw.groups import Groups
from phylohac.draw.italics import Span
from phylohac.runtime.arrays import Floats, Ints

PLAIN_FILL = "#D9D9D9"
SHADE_SHARE = 0.22
# The directions in which a name is tried, in turn, from the one that it prefers.
TURNS = np.radians([0, 180, 90, -90, 30, -30, 150, -150, 60, -60, 120, -120])


def frame(ax: Axes, places: Floats) -> float:
    """Fit the axes around these places, at one scale both ways. Returns a point's length there."""
    low, high = places.min(axis=0), places.max(axis=0)
    room = np.array(size_in_points(ax))
    point = float(((high - low) / room).max()) or 1.0
    (left, bottom), (right, top) = (low + high + np.outer([-1, 1], room * point)) / 2
    ax.set(xlim=(left, right), ylim=(bottom, top))
    ax.set_axis_off()
    return point


def strokes(starts: Floats, ends: Floats) -> Floats:
    """Segments as the x and y of one line, broken by NaN."""
    return np.stack([starts, ends, np.full_like(ends, np.nan)], axis=1).reshape(-1, 2).T


def shade(ax: Axes, starts: Floats, ends: Floats, colour: str, points: float) -> None:
    """A pale band along these segments."""
    pale = 1 - SHADE_SHARE * (1 - np.array(to_rgb(colour)))
    style = {"linewidth": points, "solid_capstyle": "round", "snap": False, "zorder": 0.5}
    plot(ax, *strokes(starts, ends), color=tuple(pale), **style)


def draw_discs(
    ax: Axes, centres: Floats, radii: Floats, disc_of: Ints, groups: Groups | None
) -> None:
    """Each disc is divided among the groups of its taxa, clockwise from the top."""
    colours = (*groups.colours, NO_VALUE) if groups else (PLAIN_FILL,)
    of_taxon = groups.of_tip % len(colours) if groups else np.zeros_like(disc_of)
    counts = np.zeros((len(centres), len(colours)))
    np.add.at(counts, (disc_of, of_taxon), 1)
    stops = 360 * counts.cumsum(axis=1) / counts.sum(axis=1, keepdims=True)
    starts, circle = np.c_[np.zeros(len(stops)), stops], Path.unit_circle()

    def add(discs: Ints, shapes: Sequence[Path], **style: object) -> None:
        each = zip(shapes, centres[discs], radii[discs], strict=True)
        paths = [Path(centre + radius * own.vertices, own.codes) for own, centre, radius in each]
        patch = PathPatch(Path.make_compound_path(*paths), zorder=2.5, clip_on=False, snap=False)
        patch.set(**style)
        ax.add_artist(patch)

    for at in np.flatnonzero(counts.any(axis=0)).tolist():
        discs = np.flatnonzero(counts[:, at])
        arcs = zip(starts[discs, at], stops[discs, at], strict=True)
        shapes = [circle if b - a == 360 else Path.wedge(90 - b, 90 - a) for a, b in arcs]
        add(discs, shapes, facecolor=colours[at], linewidth=0)
    add(np.arange(len(centres)), [circle] * len(centres), fill=False, edgecolor=INK, linewidth=0.4)


def write_beside(
    room: Room,
    label: Sequence[Span],
    at: Floats,
    heading: float,
    reaches: Sequence[float],
    points: float,
) -> bool:
    """Write a level label in the first free place, so many points from a place on the page.

    Beyond the first reach it gets a pointer, which may pass over other marks.
    Returns whether there was such a place.
    """
    half = np.array([label_width(label, points), TEXT_EMS * points]) / 2 + 0.8
    shape, ways = box(np.zeros(2), *(2 * half)), direction(heading + TURNS)
    for reach in reaches:
        for way in ways:
            # The box touches the end of its pointer with the side or corner that faces the place.
            middle = at + reach * way + half * np.clip(2 * way, -1, 1)
            if room.claim(shape + middle):
                write(room.ax, label, room.in_axes(middle).tolist(), 0, points, centred=True)
                draw_pointer(room, at + (reaches[0] - 1) * way, at + reach * way)
                return True
    return False


def draw_pointer(room: Room, start: Floats, end: Floats) -> None:
    """A dotted line to a label that had to stand off."""
    if np.hypot(*(end - start)) > 3:
        room.take(path(np.array([start, end])))
        line = room.in_axes(np.array([start, end])).T
        plot(room.ax, *line, color=MUTED, linewidth=0.4, linestyle=(0, (1, 1.5)), zorder=1)
