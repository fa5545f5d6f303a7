"""Where each node of a tree stands. The text drawing, the figures and the page all draw this."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import expm1, floor, log1p, log10

import numpy as np

from phylohac.errors import InputError, choose, counted
from phylohac.model.heights import merge_heights
from phylohac.model.tree import Tree
from phylohac.model.units import Units
from phylohac.runtime.arrays import Floats, Ints

# Control characters, line separators, and the code points that XML forbids.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, eq=False)
class Layout:
    """A tree that grows from left to right, with a row for each tip."""

    tree: Tree
    style: str
    x: Floats
    """For each node. In a dendrogram this is minus its merge distance, so the tips stand at 0."""
    y: Floats
    """A tip's row, counted from the top; an inner node is midway between its outer children."""
    top: Ints
    bottom: Ints
    """Each node's first and last child. A tip is its own."""
    ends: Floats | None = None
    """For each tip that stands for a collapsed clade, the x at which that ends; otherwise NaN."""
    knee: float | None = None
    """On a log axis, the merge distance below which it is nearly linear."""

    @property
    def tips(self) -> Ints:
        """The tip in each row."""
        return np.argsort(self.y[: len(self.tree)])

    @property
    def names(self) -> list[str]:
        """The name in each row."""
        return [self.tree.names[tip] for tip in self.tips.tolist()]

    @property
    def start(self) -> Floats:
        """Where the branch above each node begins."""
        return self.x[self.tree.parent]

    @property
    def lengths(self) -> Floats:
        """Of the branches, for a drawing in which none can run backward."""
        lengths: Floats = (self.x - self.start).clip(0)
        return lengths

    @property
    def on_negative_lengths(self) -> list[str]:
        """The sentence that such a drawing owes its reader, if any."""
        count = int(np.count_nonzero(self.x < self.start))
        lengths = counted(count, "negative branch length is", "negative branch lengths are")
        return [f"{lengths} drawn as 0."] * bool(count)

    @property
    def tip_ends(self) -> Floats:
        """The x at which each tip, or the clade that it stands for, ends."""
        own = self.x[: len(self.tree)]
        return own if self.ends is None else np.fmax(own, self.ends)

    def x_of(self, distance: float) -> float:
        """Where a merge distance stands in a dendrogram."""
        return -distance if self.knee is None else -log1p(distance / self.knee)

    @property
    def extent(self) -> tuple[float, float]:
        """The range of x, tied merges' bands included. It is never empty."""
        left, right = float(self.x.min()), float(max(self.x.max(), self.tip_ends.max()))
        if self.style == "dendrogram" and self.tree.height_max is not None:
            left = min(left, self.x_of(float(np.nanmax(self.tree.height_max))))
        return (left, right) if left < right else (right - 1.0, right)

    @property
    def ticks(self) -> list[float]:
        """Round merge distances for a dendrogram's axis."""
        highest = -self.extent[0]
        if self.knee is not None:
            ticks = [round_number(self.knee * expm1(highest))]
            while ticks[-1] > self.knee:
                ticks.append(round_number(0.9 * ticks[-1]))
            return [0.0, *reversed(ticks)]
        step = round_number(highest / 3)
        return [float(f"{step * at:.12g}") for at in range(floor(highest / step + 1e-9) + 1)]

    @property
    def scale_bar(self) -> float:
        """A round branch length for a phylogram's scale bar."""
        left, right = self.extent
        return round_number((right - left) / 4)

    def bands(self) -> list[tuple[int, float]]:
        """Each tied merge that has a band, and the x at which the band ends."""
        tree = self.tree
        if self.style != "dendrogram" or tree.height_max is None:
            return []
        ends = enumerate(map(self.x_of, tree.height_max.tolist()))
        return [(node, end) for node, end in ends if node >= len(tree) and end < self.x[node]]


def _by_height(tree: Tree) -> Floats:
    return -merge_heights(tree, "a dendrogram")


def _by_length(tree: Tree) -> Floats:
    if not tree.has_lengths:
        raise InputError(
            "a phylogram needs a length on every branch, but this tree lacks some.\n"
            "Draw it with --style cladogram."
        )
    return tree.depth


def _by_level(tree: Tree) -> Floats:
    level = [0] * len(tree.parent)
    for node, above in enumerate(tree.parent[:-1].tolist()):
        level[above] = max(level[above], level[node] + 1)
    return -np.array(level, dtype=np.float64)


STYLES: dict[str, Callable[[Tree], Floats]] = {
    "dendrogram": _by_height,
    "phylogram": _by_length,
    "cladogram": _by_level,
}


def layout(tree: Tree, style: str | None = None, rows: Ints | None = None) -> Layout:
    """Place a tree's nodes, in linear time.

    Parameters
    ----------
    style
        One of `STYLES`. By default a linkage tree is a dendrogram, any other tree with branch
        lengths a phylogram, and the rest cladograms.
    rows
        The row of each tip, in which every clade must stay together. By default the tips stand
        in the order in which the tree is written.
    """
    if style is None:
        lengths = "phylogram" if tree.has_lengths else "cladogram"
        style = "dendrogram" if tree.height is not None else lengths
    x = choose(STYLES, style, "style")(tree)
    n, nodes = len(tree), len(tree.parent)
    y = (tree.walk.first[:n] if rows is None else rows).tolist() + [0.0] * (nodes - n)
    top, bottom = list(range(nodes)), list(range(nodes))
    for node, above in enumerate(tree.parent.tolist()):
        y[node] = (y[top[node]] + y[bottom[node]]) / 2
        if above >= 0:
            if top[above] == above or y[node] < y[top[above]]:
                top[above] = node
            if bottom[above] == above or y[node] > y[bottom[above]]:
                bottom[above] = node
    return Layout(tree, style.lower(), x, np.array(y), np.array(top), np.array(bottom))


def on_log_axis(placed: Layout, cut: float | None) -> Layout:
    """A dendrogram whose low merges, and a cut among them, have as much room as the high ones."""
    knee = round_number((cut or -placed.extent[0] / 200) / 5)
    placed = replace(placed, knee=max(knee, 1.0) if placed.tree.units.counts else knee)
    return replace(placed, x=np.array([placed.x_of(max(-x, 0)) for x in placed.x.tolist()]))


def points_along(counts: Ints) -> tuple[Ints, Ints]:
    """For lines of so many points each, every point's line and its number along that."""
    line = np.repeat(np.arange(len(counts)), counts)
    return line, np.arange(len(line)) - (np.cumsum(counts) - counts)[line]


def round_number(limit: float) -> float:
    """The largest of 1, 2 or 5 times a power of ten that is within the limit."""
    power = 10.0 ** floor(log10(limit) + 1e-9)
    return float(f"{max(s for s in (1, 2, 5) if s * power <= limit * (1 + 1e-8)) * power:.1g}")


def support_labels(tree: Tree) -> dict[int, str]:
    """The support to print at each inner node."""
    if tree.support is None:
        return {}
    inner = len(tree) + np.flatnonzero(~np.isnan(tree.support[len(tree) : -1]))
    return dict(zip(inner.tolist(), map(support_text, tree.support[inner].tolist()), strict=True))


def support_text(value: float) -> str:
    """It is rounded down to 99, never up to 100."""
    return str(99 if 99 < value < 100 else floor(value + 0.5))


def without_support_below(tree: Tree, least: float | None) -> Tree:
    """The same branches, of which only those with at least this much support show it."""
    if tree.support is None or least is None:
        return tree
    return tree.changed(support=np.where(tree.support < least, np.nan, tree.support))


def axis_title(quantity: str, units: Units) -> str:
    return f"{quantity} ({units.name})" if units.name else quantity


def printable(name: str) -> str:
    """A name on one line: tabs, line ends and other control characters become visible."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], name)
