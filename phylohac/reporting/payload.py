"""The data from which the page's script draws: places, shades and tables of cuts."""

from base64 import b64encode
from math import inf, nextafter
from typing import Any

import numpy as np

from phylohac.analyse.clusters.cut import Cut
from phylohac.analyse.clusters.hierarchy import Hierarchy
from phylohac.analyse.clusters.thresholds import check_units
from phylohac.analyse.pcoa import Ordination
from phylohac.draw.cells import distance_cells
from phylohac.draw.groups import GREYS, SMALL_GREYS, Groups
from phylohac.draw.layout import Layout, axis_title, printable, round_number, support_labels
from phylohac.draw.short_names import short_names
from phylohac.draw.untangle import CONFLICT_COLOUR, Half, Tangle
from phylohac.errors import InputError
from phylohac.formats.palette import COLOURS, NEUTRAL
from phylohac.formats.tables.delimited import format_cell
from phylohac.model.matrix import DistanceMatrix
from phylohac.reporting.contents import Contents, Cutting, View
from phylohac.reporting.neighbours import MOST_NEIGHBOURS, Neighbours
from phylohac.runtime.arrays import Floats
from phylohac.runtime.progress import stage

MOST_CELLS = 400
LEVELS = 255
LONGEST_TITLE = 32
LABEL_LENGTHS = 60, 44, 32, 24, 18, 13

Data = dict[str, Any]


class Taxa(dict[str, int]):
    """A number for each name, so that the page holds it once however many trees show it."""

    def __missing__(self, name: str) -> int:
        return self.setdefault(name, len(self))


def payload(contents: Contents) -> Data:
    matrix, methods, taxa = contents.matrix, [], Taxa()
    with stage("Drawing the page", len(contents.views)) as advance:
        for view in contents.views:
            methods.append(_method(view, matrix, taxa))
            advance(1)
    names = [printable(name) for name in taxa]
    return {
        "methods": methods,
        "names": names,
        "shortNames": _short_names(names),
        "nameCells": {
            at: cell
            for at, name in enumerate(taxa)
            if (cell := format_cell(name, "\t")) != printable(name)
        },
        "colours": COLOURS,
        "greys": GREYS,
        "smallGreys": SMALL_GREYS,
        "neutralColour": NEUTRAL,
        "conflictColour": CONFLICT_COLOUR,
        "distances": matrix.to_numpy() if matrix and len(matrix) <= MOST_CELLS else None,
        "distanceTitle": axis_title(
            "Distance" if contents.neighbours else "Path in the tree", contents.views[0].tree.units
        ),
        "neighbours": contents.neighbours and _neighbours(contents.neighbours),
        "mostNeighbours": MOST_NEIGHBOURS,
        "pcoa": contents.ordination and _points(contents.ordination),
    }


def _short_names(names: list[str]) -> list[list[str]]:
    """Ever shorter labels, of which each picture takes the longest that it has room for."""
    longest = max(map(len, names))
    return [short_names(names, most) for most in LABEL_LENGTHS if most < longest]


def _neighbours(near: Neighbours) -> Data:
    return {
        "taxa": near.taxa.ravel(),
        "distances": _short(near.distances.ravel()),
        "tied": near.tied,
    }


def _method(view: View, matrix: DistanceMatrix | None, taxa: Taxa) -> Data:
    return {
        "stem": view.stem,
        "option": view.option,
        "newick": view.newick,
        "phyloxml": view.phyloxml,
        "tree": _places(view.placed, taxa) | _measures(view.placed),
        "cuts": view.cutting and _cuts(view.cutting, view.placed),
        "groups": view.groups and _groups(view.groups),
        "tangle": view.tangle and _tangle(view.tangle, taxa),
        "heat": matrix and _heat(matrix, view.placed),
    }


def _places(placed: Layout, taxa: Taxa) -> Data:
    """x runs from 0 at the root's side to 1."""
    tree, (left, right) = placed.tree, placed.extent
    return {
        "taxa": [taxa[name] for name in tree.names],
        "parent": tree.parent,
        "x": ((placed.x - left) / (right - left)).round(5),
        "y": placed.y.round(2),
        "support": support_labels(tree),
    }


def _measures(placed: Layout) -> Data:
    tree, (left, right) = placed.tree, placed.extent
    by_height = placed.style == "dendrogram"
    bar = f"{placed.scale_bar:g} {tree.units.name}".rstrip()
    return {
        "style": placed.style,
        "left": left,
        "span": right - left,
        "ticks": placed.ticks if by_height else None,
        "scaleBar": placed.scale_bar,
        "scaleTitle": axis_title("Merge distance", tree.units) if by_height else bar,
        "height": _short(-placed.x) if by_height else None,
        "length": _short(tree.length),
        "bands": {node: -x for node, x in placed.bands()},
    }


def _short(values: Floats) -> list[float]:
    """To the digits that the page shows."""
    return [float(f"{value:.6g}") for value in values.tolist()]


def _cuts(cutting: Cutting, placed: Layout) -> Data:
    """The reader steps through `ks`. Only `-k` can part merges of equal height."""
    stepped = cutting.by_number or cutting.by_threshold
    thresholds = _round_thresholds(stepped)
    steps = np.flatnonzero([bool(cutting.by_number) or t is not None for t in thresholds])
    limits, highest = cutting.by_threshold, float(stepped.heights[0]) or 1.0
    return {
        "ks": stepped.ks[steps],
        "heights": _short(stepped.heights[steps]),
        "thresholds": [thresholds[step] for step in steps.tolist()],
        "byNumber": cutting.by_number and _nesting(cutting.by_number),
        "byThreshold": _nesting(limits) | {"ks": limits.ks, "heights": limits.heights},
        "ticks": np.arange(0, highest * (1 + 1e-9), round_number(highest / 3)),
        "widening": [limits.widened(1.0) - limits.widened(0.0), limits.widened(0.0)],
        "recommended": cutting.advice and cutting.advice.k,
        "asked": [
            {"k": cut.k, "threshold": cut.threshold, "notes": notes, "lasting": _lasting(cut)}
            for cut, notes in zip(cutting.asked, cutting.notes, strict=True)
        ],
        "naming": cutting.naming,
        "refusals": _refusals(limits),
        "title": axis_title(
            "Merge distance" if cutting.by_number else "Longest path in a cluster",
            placed.tree.units,
        ),
    }


def _lasting(cut: Cut) -> Data | None:
    if cut.last_number is None:
        return None
    return {
        "names": [printable(str(title)) for title in cut.titles],
        "cells": [format_cell(title, "\t") for title in cut.titles],
        "lastNumber": cut.last_number,
    }


def _refusals(hierarchy: Hierarchy) -> list[Data]:
    """The thresholds that `phylohac cut` takes for a mistake of units, from edge to edge."""
    last_merge = float(hierarchy.heights[0])

    def is_refused(threshold: float) -> bool:
        try:
            check_units(threshold, hierarchy.tree.units, last_merge)
        except InputError:
            return True
        return False

    return [
        {"edge": edge, "at": is_refused(edge), "above": is_refused(nextafter(edge, inf))}
        for edge in sorted({0.0, 0.5, 1.0, last_merge})
    ]


def _nesting(hierarchy: Hierarchy) -> Data:
    return {"order": hierarchy.order, "joins": hierarchy.joins, "leadsFrom": hierarchy.leads_from}


def _round_thresholds(hierarchy: Hierarchy) -> list[float | None]:
    """For each k, a threshold of few digits that gives it, or None if there is none."""
    lows = hierarchy.heights.tolist()
    thresholds: list[float | None] = []
    for low, high in zip(lows, [1.1 * lows[0] or 1.0, *lows], strict=False):
        middle, leeway = (low + high) / 2, (high - low) / 3
        if hierarchy.widened(middle + leeway) >= high and thresholds:
            thresholds.append(None)
            continue
        rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
        thresholds.append(next(each for each in rounded if abs(each - middle) <= leeway))
    return thresholds


def _groups(groups: Groups) -> Data:
    return {
        "title": printable(groups.title),
        "ofTip": groups.of_tip,
        "labels": [printable(label) for label in groups.labels],
        "colours": groups.colours,
        "none": groups.none,
    }


def _tangle(tangle: Tangle, taxa: Taxa) -> Data:
    def side(half: Half, title: str) -> Data:
        marks = {"title": title, "conflicts": np.flatnonzero(half.conflicts)}
        return _places(half.placed, taxa) | marks

    titles = short_names([printable(half.title) for half in tangle.halves], LONGEST_TITLE)
    left, right = map(side, tangle.halves, titles)
    return {"left": left, "right": right, "links": tangle.links}


def _heat(matrix: DistanceMatrix, placed: Layout) -> Data:
    """Half the square. A cell's level goes by its square root, to keep small distances apart."""
    cells = distance_cells(matrix, placed.tips, MOST_CELLS)
    largest = float(cells.max())
    levels = np.rint(np.sqrt(cells[np.tril_indices(len(cells))].clip(0) / (largest or 1)) * LEVELS)
    return {
        "side": len(cells),
        "levels": b64encode(levels.astype(np.uint8).tobytes()).decode(),
        "largest": largest,
    }


def _points(found: Ordination) -> Data:
    """In units of the farthest coordinate, since the picture has no scale."""
    points = (found.points / (np.abs(found.points).max() or 1)).round(4)
    return {
        "points": points,
        "low": points.min(axis=0),
        "high": points.max(axis=0),
        "titles": [f"PCo{at} ({share:.1%} of variance)" for at, share in enumerate(found.share, 1)],
    }
