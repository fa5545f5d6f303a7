"""The minimum spanning tree: discs by the number of samples, distances on the lines, clusters."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phylohac.draw.figures.discs import draw_discs, frame, shade, strokes, write_beside
from phylohac.draw.figures.key import add_legends, legend_of
from phylohac.draw.figures.labels import all_shown, text_widths, write
from phylohac.draw.figures.room import DIGIT_EMS, Room, box, path
from phylohac.draw.figures.sheet import compose, is_upright
from phylohac.draw.figures.style import INK, LEAST_POINTS, MUTED, font_points, paper_style, plot
from phylohac.draw.groups import Groups
from phylohac.draw.italics import Span
from phylohac.draw.layout import axis_title
from phylohac.draw.marks import Marks
from phylohac.draw.network import Network, node_places
from phylohac.errors import InputError
from phylohac.formats.palette import COLOURS, NEUTRAL
from phylohac.model.units import Units
from phylohac.runtime.arrays import Floats, Ints

MOST_NODES = 5000
MOST_NAMED = 60
RADIUS_POINTS = 3.2
# A disc's area follows its count, up to this radius.
LARGEST_RADIUS_POINTS = 40
SHADE_POINTS = 3
# What is kept free around a disc that is named.
NAME_POINTS = 5
NAME_REACHES = np.array([1.5, 6, 12, 20, 32, 48, 70])
# A cluster's label cannot be taken for that of a node this many points away.
LABEL_REACH = 70
# Where a number is tried, in turn, along the line from a parent.
NUMBER_SHARES = 0.5, 0.7, 0.85, 1, 0.3, 0.1
# A sheet is enlarged toward the first size, and shrunk to the second.
USUAL_INCHES, MOST_INCHES = 5, 24


class NetworkSketch(NamedTuple):
    """The nodes' centres and radii, in the axes' coordinates."""

    centres: Floats
    radii: Floats


def spanning_figure(
    network: Network, names: Sequence[str], units: Units, marks: Marks, ax: Axes | None
) -> Figure:
    counts, numbers = np.bincount(network.node_of), list(map(_number, network.distance))
    if len(counts) > MOST_NODES:
        raise InputError(
            f"a minimum spanning tree is drawn for up to {MOST_NODES:,} different samples, "
            f"not {len(counts):,}.\nDraw one cluster, with --at and --cluster."
        )
    is_named = len(counts) <= MOST_NAMED if marks.labels is None else any(marks.labels)
    with paper_style():
        sketch = _sketch(network, numbers, roomy=is_named)
    reach = sketch.radii[:, None] + SHADE_POINTS
    corners = np.concatenate([sketch.centres - reach, sketch.centres + reach])

    def draw(area: Axes) -> list[str]:
        point = frame(area, corners)
        room = Room(area)
        for centre, radius in zip(room.on_page(sketch.centres), sketch.radii, strict=True):
            room.take_discs(centre[None], radius / point + 0.5)
        gaps = _draw_numbers(room, network, sketch, numbers, point)
        _draw_lines(area, network, sketch, gaps, marks.clusters)
        caption = [*marks.caption, axis_title("Numbers on lines are distances", units) + ","]
        caption.append("which are not drawn to scale.")
        if lacking := int((gaps[1:, 0] == gaps[1:, 1]).sum()):
            caption.append(f"{lacking:,} of them had no room.")
        if counts.max() > 1:
            caption.append(f"A disc's area counts its identical samples, up to {counts.max():,}.")
        if not network.distance[1:].all():
            caption.append("Discs joined by 0 hold samples that differ, linked by missing data.")
        if marks.clusters:
            in_grey = bool(marks.columns)
            caption.append("Clusters are shaded and numbered, and lines between them dashed.")
            if lacking := _draw_clusters(room, network, sketch, marks.clusters, point, in_grey):
                caption.append(f"{lacking:,} of their numbers had no room.")
        if is_named and (lacking := _draw_names(room, network, sketch, names, marks, point)):
            caption.append(f"{lacking:,} of the names had no room.")
        draw_discs(area, *sketch, network.node_of, marks.columns[0] if marks.columns else None)
        keys = [legend_of(each, shapes=False, italics=marks.italics) for each in marks.columns]
        add_legends(area, keys, below=is_upright(ax))
        return caption

    inches = np.ptp(corners, axis=0) / 72
    scale = np.clip(USUAL_INCHES / inches.max(), 1, 1.6)
    return compose(draw, tuple(inches * min(scale, MOST_INCHES / inches.max())), ax)


def _number(distance: float) -> str:
    return f"{distance:.0f}" if distance >= 100 else f"{distance:.3g}"


def _sketch(network: Network, numbers: list[str], roomy: bool) -> NetworkSketch:
    """In points. A line has room for its number, and grows with the log of its distance."""
    areas = np.bincount(network.node_of)
    radii = np.sqrt(areas) * min(RADIUS_POINTS, LARGEST_RADIUS_POINTS / areas.max() ** 0.5)
    shortest = network.distance.min(where=network.distance > 0, initial=np.inf)
    lines = 3 * np.log2(np.maximum(network.distance / shortest, 1)) + 9
    places = node_places(
        network.parent, radii + NAME_POINTS * roomy, lines + text_widths(numbers, LEAST_POINTS)
    )
    # The longest way across lies level.
    places = places * np.exp(-0.5j * np.angle(((places - places.mean()) ** 2).sum()))
    return NetworkSketch(np.column_stack([places.real, places.imag]), radii)


def _of_nodes(network: Network, clusters: Groups) -> Ints:
    cluster = np.empty(len(network.parent), np.int64)
    cluster[network.node_of] = clusters.of_tip
    return cluster


def _draw_numbers(
    room: Room, network: Network, sketch: NetworkSketch, numbers: list[str], point: float
) -> Floats:
    """Each stands level in a gap of its line, and the longest distances choose first.

    Returns for each node the shares of the way from its parent at which the gap starts and ends.
    """
    centres, radii = room.on_page(sketch.centres), sketch.radii / point
    points = float(np.clip(LEAST_POINTS / point, LEAST_POINTS, font_points(-1)))
    spans, gaps = centres - centres[network.parent], np.zeros((len(centres), 2))
    lengths, lines = np.hypot(*spans.T), {}
    for node in (1 + np.argsort(-network.distance[1:], kind="stable")).tolist():
        above, way = network.parent[node], spans[node] / lengths[node]
        rims = radii[above] + 1, lengths[node] - radii[node] - 1
        lines[node] = rims, path(centres[above] + np.outer(rims, way))
        room.take(lines[node][1])
    for node, (rims, line) in lines.items():
        start, way = centres[network.parent[node]], spans[node] / lengths[node]
        size = np.array([text_widths([numbers[node]], points)[0], DIGIT_EMS * points])
        half, shape = 1 / (np.abs(way) / (size / 2 + 0.7)).max(), box(np.zeros(2), *size)
        room.release(line)
        for along in np.interp(NUMBER_SHARES, (0, 1), (rims[0] + half, rims[1] - half)):
            if rims[1] - rims[0] > 2 * half and room.claim(shape + (middle := start + along * way)):
                write(
                    room.ax, [Span(numbers[node])], room.in_axes(middle).tolist(), 0, points, True
                )
                gaps[node] = (along + np.array([-half, half])) / lengths[node]
                break
        room.take(line)
    return gaps


def _draw_lines(
    ax: Axes, network: Network, sketch: NetworkSketch, gaps: Floats, clusters: Groups | None
) -> None:
    ends, starts = sketch.centres[1:], sketch.centres[network.parent[1:]]
    before, after = starts + (ends - starts) * gaps[1:].T[..., None]
    within = np.ones(len(ends), dtype=bool)
    if clusters:
        cluster = _of_nodes(network, clusters)
        within = (cluster[1:] == cluster[network.parent[1:]]) & (cluster[1:] >= 0)
    for own, colour, dashes in (within, INK, "-"), (~within, MUTED, (0, (4, 2.5))):
        halves = strokes(np.r_[before[own], after[own]], np.r_[starts[own], ends[own]])
        plot(ax, *halves, color=colour, linewidth=0.6, linestyle=dashes, solid_capstyle="butt")


def _draw_clusters(
    room: Room,
    network: Network,
    sketch: NetworkSketch,
    clusters: Groups,
    point: float,
    in_grey: bool,
) -> int:
    """A cluster is numbered beside a node that is far from other clusters, the largest first.

    Returns how many numbers had no room.
    """
    cluster, centres = _of_nodes(network, clusters), sketch.centres
    above = np.where(cluster == cluster[network.parent], network.parent, -1)
    above = np.where(above < 0, np.arange(len(above)), above)
    bands = 2 * (sketch.radii + SHADE_POINTS) / point
    shaded = np.flatnonzero(np.append(clusters.sizes, 0)[cluster] > 1)
    colours = np.where(in_grey, NEUTRAL, np.array(clusters.colours)[cluster[shaded]])
    for colour in sorted(set(colours.tolist())):
        own = shaded[colours == colour]
        shade(room.ax, centres[above[own]], centres[own], colour, bands.min())
        for band in np.unique(bands[own]):
            discs = centres[own[bands[own] == band]]
            shade(room.ax, discs, discs + 1e-3, colour, band)
    on_page, count = room.on_page(centres), np.count_nonzero(clusters.sizes > 1)
    prefixes, lacking = ["Cluster ", "#"] if count <= len(COLOURS) else ["#"], 0
    for at in np.argsort(-clusters.sizes, kind="stable")[:count]:
        nodes = np.flatnonzero(cluster == at)
        outward, others = on_page[nodes] - on_page[nodes].mean(axis=0), on_page[cluster != at]
        apart = np.linalg.norm(on_page[nodes, None] - others, axis=2).min(
            axis=1, initial=LABEL_REACH
        )
        order = np.lexsort((np.hypot(*outward.T), -apart)).tolist()
        for prefix, node in product(prefixes, order):
            label = [Span(prefix + clusters.labels[at], bold=True)]
            place, heading = on_page[nodes[node]], np.arctan2(*outward[node, ::-1])
            reach = [bands[nodes[node]] / 2]
            if write_beside(room, label, place, heading, reach, font_points(-1.5)):
                break
        else:
            lacking += 1
    return lacking


def _draw_names(
    room: Room,
    network: Network,
    sketch: NetworkSketch,
    names: Sequence[str],
    marks: Marks,
    point: float,
) -> int:
    """A disc has its first label, and a count of its other labels. Returns how many had no room."""
    held: list[dict[str, None]] = [{} for _ in network.parent]
    for node, name in zip(network.node_of, all_shown(marks.labels or names), strict=True):
        held[node][name] = None
    centres, lacking = room.on_page(sketch.centres), 0
    for node in np.argsort(-sketch.radii, kind="stable").tolist():
        first, *others = held[node]
        label = marks.italics.spans(f"{first} +{len(others):,}" if others else first)
        heading = np.arctan2(*(centres[node] - centres[max(network.parent[node], 0)])[::-1])
        reaches = (sketch.radii[node] / point + NAME_REACHES).tolist()
        lacking += not write_beside(room, label, centres[node], heading, reaches, font_points(-2))
    return lacking
