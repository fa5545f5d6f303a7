"""A tree without a root, in which each clade fans out over an angle by its number of tips."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phylohac.draw.figures.branches import FIRM_LINE, TRIANGLE_ROWS, branch_colours, draw_triangles
from phylohac.draw.figures.discs import (
    draw_discs,
    draw_pointer,
    frame,
    shade,
    strokes,
    write_beside,
)
from phylohac.draw.figures.key import add_legends, legend_of
from phylohac.draw.figures.labels import MOST_NAMED_ROWS, all_shown, label_width, lettering, write
from phylohac.draw.figures.room import TEXT_EMS, Room, box, direction
from phylohac.draw.figures.scales import draw_scale_bar
from phylohac.draw.figures.sheet import compose, is_upright
from phylohac.draw.figures.style import MUTED, font_points, plot, size_in_points
from phylohac.draw.figures.support import Forks, draw_support
from phylohac.draw.figures.tips import row_labels
from phylohac.draw.groups import Groups
from phylohac.draw.italics import Italics
from phylohac.draw.layout import Layout
from phylohac.draw.marks import Marks
from phylohac.model.walk import depths
from phylohac.runtime.arrays import Floats, Ints

DISC_POINTS = 2.4
SHADE_POINTS = 9
# How far from its tip a name may stand, in turn.
REACHES = np.r_[0:30:3, 30:150:6]


def unrooted_figure(placed: Layout, marks: Marks, ax: Axes | None) -> Figure:
    """Felsenstein's equal-angle layout, in which no two branches cross."""
    tree, n = placed.tree, len(placed.tree)
    headings = np.pi / 2 - 2 * np.pi * (tree.walk.first + tree.walk.size / 2) / n
    lengths = np.ones(len(headings)) if placed.style == "cladogram" else placed.lengths
    steps = direction(headings) * lengths[:, None]
    places = np.column_stack([depths(tree.parent, step.copy()) for step in steps.T])
    ends = places[:n] + direction(headings[:n]) * (placed.tip_ends - placed.x[:n])[:, None]
    corners = np.concatenate([places, ends])

    def draw(area: Axes) -> list[str]:
        point, pitch = frame(area, corners), np.pi * max(size_in_points(area)) / n
        _draw_branches(area, placed, places, ends, marks.on_branches, pitch)
        room, radius = Room(area), min(DISC_POINTS, 1 + pitch / 4) * len(marks.columns)
        room.take_discs(room.on_page(ends), radius)
        caption = [*marks.caption, *_draw_names(room, placed, marks, ends, headings, radius, pitch)]
        for groups in filter(None, [marks.barred, marks.brackets]):
            _draw_groups(room, placed, groups, marks.italics, places, headings)
        forks = Forks(places, headings, np.ones(len(places)), lengths / point, pitch)
        support, dots = draw_support(area, _with_each_support_once(placed), forks, room)
        for groups in marks.columns:
            _draw_tip_discs(area, ends, radius * point, groups, marks.tip_of)
        if placed.style == "phylogram" and np.ptp(corners):
            draw_scale_bar(area, placed, point, "unrooted")
        keys = [legend_of(each, shapes=False, italics=marks.italics) for each in marks.columns]
        add_legends(area, [*keys, *dots], below=is_upright(ax))
        return [*caption, *placed.on_negative_lengths, *support, *marks.support_caption]

    spans = np.ptp(corners, axis=0)
    longest = float(np.clip(n / 14, 3.6, 14)) if n <= MOST_NAMED_ROWS else 7
    return compose(draw, tuple(longest * np.maximum(spans / (spans.max() or 1), 0.2)), ax)


def _with_each_support_once(placed: Layout) -> Layout:
    """The two branches at a root are one here."""
    tree, top = placed.tree, placed.tree.walk.children_of(placed.tree.root)
    if tree.support is None or len(top) != 2 or tree.support[top[0]] != tree.support[top[1]]:
        return placed
    support = tree.support.copy()
    support[top[(placed.x - placed.start)[top].argmin()]] = np.nan
    return replace(placed, tree=tree.changed(support=support))


def _draw_branches(
    ax: Axes, placed: Layout, places: Floats, ends: Floats, clusters: Groups | None, pitch: float
) -> None:
    colours, width = branch_colours(placed, clusters), float(np.clip(pitch / 9, 0.35, FIRM_LINE))
    for colour in sorted(set(colours[:-1].tolist())):
        own = np.flatnonzero(colours[:-1] == colour)
        lines = strokes(places[placed.tree.parent[own]], places[own])
        plot(ax, *lines, color=colour, linewidth=width, solid_capstyle="round")
    if placed.ends is not None:
        tips = np.flatnonzero(~np.isnan(placed.ends))
        spread = np.tan(TRIANGLE_ROWS * np.pi / max(len(ends), 6))
        aside = (ends[tips] - places[tips])[:, ::-1] * (-spread, spread)
        corners = np.stack([places[tips], ends[tips] + aside, ends[tips] - aside], axis=1)
        draw_triangles(ax, corners, colours[tips], width)


def _draw_tip_discs(
    ax: Axes, ends: Floats, radius: float, groups: Groups, tip_of: Ints | None
) -> None:
    """Tips that stand in one place share a disc."""
    centres, disc_of = np.unique(ends, axis=0, return_inverse=True)
    disc_of = disc_of if tip_of is None else disc_of[tip_of]
    draw_discs(ax, centres, np.full(len(centres), radius), disc_of, groups)


def _draw_names(
    room: Room,
    placed: Layout,
    marks: Marks,
    ends: Floats,
    headings: Floats,
    radius: float,
    pitch: float,
) -> list[str]:
    """Each continues its branch, from the nearest place where it covers nothing."""
    n, tips, ends = len(ends), placed.tips, room.on_page(ends)
    if not marks.is_named:
        return []
    if n > MOST_NAMED_ROWS:
        return [f"Names are shown for up to {MOST_NAMED_ROWS} tips."]
    points, lacking = min(lettering(0.6 * pitch).points, font_points()), 0
    labels = row_labels(placed, marks, range(n))
    outward = (ends * direction(headings[:n])).sum(axis=1) - direction(headings[:n]) @ ends.mean(0)
    for row in np.argsort(-outward[tips], kind="stable").tolist():
        tip, width = tips[row], label_width(labels[row], points)
        way, heading = direction(headings[tip]), headings[tip]
        shape = box(width / 2 * way, width, TEXT_EMS * points, heading)
        starts = ends[tip] + np.outer(radius + 2.5 + REACHES, way)
        if (start := next((at for at in starts if room.claim(shape + at)), None)) is None:
            lacking += 1
            continue
        write(room.ax, labels[row], room.in_axes(start).tolist(), heading, points)
        draw_pointer(room, starts[0] - way, start - way)
    return [f"{lacking:,} of the names had no room."] * bool(lacking)


def _draw_groups(
    room: Room, placed: Layout, groups: Groups, italics: Italics, places: Floats, headings: Floats
) -> None:
    """Each group's branches are shaded, and its name stands beyond its tips."""
    tree, names, on_page = placed.tree, all_shown(groups.labels), room.on_page(places)
    of_node, tops = groups.of_nodes(tree), groups.clades(tree)
    for top in tops[np.argsort(-tree.walk.size[tops], kind="stable")].tolist():
        group = of_node[top]
        nodes = np.flatnonzero(of_node == group)
        above = np.where(np.isin(nodes, tops), nodes, tree.parent[nodes])
        colour = groups.colours[group] if len(set(groups.colours)) > 2 else MUTED
        shade(room.ax, places[above], places[nodes] + 1e-9, colour, SHADE_POINTS)
        way, own = direction(headings[top]), on_page[nodes]
        edge = own.mean(axis=0) + way * ((own - own.mean(axis=0)) @ way).max()
        label = [span._replace(bold=True) for span in italics.spans(names[group])]
        for reach in (SHADE_POINTS + REACHES).tolist():
            if write_beside(room, label, edge, headings[top], [reach], font_points()):
                break
