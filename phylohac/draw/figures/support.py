"""Support beside the branches: a number wherever it covers nothing, and otherwise a dot."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from phylohac.draw.figures.key import Entry, Legend
from phylohac.draw.figures.labels import USUAL_SMALLEST_POINTS, text_widths, write
from phylohac.draw.figures.room import DIGIT_EMS, Room, box, direction
from phylohac.draw.figures.style import INK, LEAST_POINTS, MUTED, plot
from phylohac.draw.italics import Span
from phylohac.draw.layout import Layout, support_text
from phylohac.runtime.arrays import Floats, Ints

# The least support of each kind of dot, its name and its fill.
DOTS = ((95, "95 to 100", INK), (70, "70 to 94", "#A6A6A6"), (0, "below 70", "white"))
CLEAR_POINTS = 1.5
# What a number within a fork keeps free, if the clade holds other clades.
FORK_ROWS = 1.3
# A clade whose tips span fewer points cannot be made out, and a mark would only hide it.
LEAST_CLADE_POINTS = 8


class Forks(NamedTuple):
    """Where a layout's nodes are drawn."""

    places: Floats
    """In the axes' coordinates."""
    headings: Floats
    """The direction of the branch that leads to each, in radians."""
    sides: Floats
    """1 if the left of that branch has more room, and -1 if the right."""
    stems: Floats
    """The length of that branch in points."""
    pitch: float
    """The points from one tip to the next."""


def draw_support(
    ax: Axes, placed: Layout, forks: Forks, room: Room | None = None
) -> tuple[list[str], list[Legend]]:
    """Stronger values choose their places first. Returns a caption, and a key to any dots."""
    tree = placed.tree
    least = int(LEAST_CLADE_POINTS / forks.pitch) + 1
    known = _supported(placed)
    if tree.support is None or not len(known):
        return [], []
    nodes = known if least <= 2 else known[tree.walk.size[known] >= least]
    nodes = nodes[np.lexsort((placed.y[nodes], -tree.walk.size[nodes], -tree.support[nodes]))]
    points = float(np.clip(forks.pitch / 1.8, LEAST_POINTS, USUAL_SMALLEST_POINTS + 0.5))
    room, dot = room or Room(ax), float(np.clip(forks.pitch / 2.5, 2.4, 3.6))
    places = room.on_page(forks.places)
    room.take_discs(places[nodes], dot / 2)
    dotted: dict[int, int] = {}
    for node in nodes.tolist():
        text, heading = support_text(tree.support[node]), forks.headings[node]
        width, height = text_widths([text], points)[0], DIGIT_EMS * points
        starts = places[node] + _starts(forks, node, width, height, dot / 2)
        clear = np.full(len(starts), height + 1)
        if tree.walk.size[node] > 2:  # Next to a descendant's line, it would seem to be its.
            clear[-1] = np.clip(FORK_ROWS * forks.pitch, height + 1, 4 * height)
        for start, across in zip(starts, clear, strict=True):
            if room.claim(
                box(start + width / 2 * direction(heading), width + 1.6, across, heading)
            ):
                write(ax, [Span(text)], room.in_axes(start).tolist(), heading, points, color=MUTED)
                break
        else:
            dotted[node] = int(text)
    caption = [f"{'Numbers and dots' if dotted else 'Numbers'} are support (%)"]
    caption[0] += f", for clades of {least:,} or more tips." if len(nodes) < len(known) else "."
    _draw_dots(ax, forks.places[list(dotted)], np.array([*dotted.values()]), dot)
    weakest = min(dotted.values(), default=0)
    kinds = DOTS[: 1 + sum(kind[0] > weakest for kind in DOTS)]
    entries = [Entry([Span(name)], fill, "o", 0.55) for _, name, fill in kinds]
    return caption, [Legend("Support (%)", entries)] * bool(dotted)


def _supported(placed: Layout) -> Ints:
    """The forks, and the collapsed clades, whose branches have support."""
    if (support := placed.tree.support) is None:
        return np.empty(0, np.int64)
    known = ~np.isnan(support)
    known[: len(placed.tree)] &= placed.ends is not None and ~np.isnan(placed.ends)
    return np.flatnonzero(known[:-1])


def _starts(forks: Forks, node: int, width: float, height: float, radius: float) -> Floats:
    """Where a number may start, from its node: on either side of the branch, or within the fork.

    Behind a branch that is too short to see, it would seem to belong to the one before.
    """
    back, aside = -width - radius - 0.9, forks.sides[node] * (height / 2 + CLEAR_POINTS)
    steps = [(back, aside), (back, -aside)] * bool(forks.stems[node] >= radius)
    ways = direction(forks.headings[node] + np.array([0, np.pi / 2]))
    starts: Floats = np.array([*steps, (radius + CLEAR_POINTS + 0.4, 0)]) @ ways
    return starts


def _draw_dots(ax: Axes, places: Floats, values: Ints, size: float) -> None:
    """The stronger lie on top."""
    for (least, _, fill), above in zip(DOTS, (101, *(dot[0] for dot in DOTS)), strict=False):
        own = (least <= values) & (values < above)
        plot(ax, *places[own].T, "o", ms=size, mfc=fill, mec=INK, mew=0.4, zorder=3 + least)
