"""Tips in coloured groups: the clusters of a cut, or the values of a column of metadata."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from phylohac.draw.layout import round_number
from phylohac.formats.palette import COLOURS, NEUTRAL, colour_of
from phylohac.model.names import name_order
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats, Ints

MOST_RANGES = 8


@dataclass(frozen=True, eq=False)
class Groups:
    title: str
    of_tip: Ints
    """Each tip's index in `labels` and `colours`, or -1 for none."""
    labels: tuple[str, ...]
    colours: tuple[str, ...]

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.of_tip[self.of_tip >= 0], minlength=len(self.labels))

    def of_nodes(self, tree: Tree) -> Ints:
        """The group that holds all of each node's tips, or -1."""
        walk = tree.walk
        groups = self.of_tip[walk.tip_order]
        run = np.r_[0, np.cumsum(groups[1:] != groups[:-1])]
        return np.where(run[walk.first] == run[walk.first + walk.size - 1], groups[walk.first], -1)

    def runs(self, tips: Ints) -> list[tuple[int, int, int]]:
        """The group, first row and row after the last of each stretch of these tips."""
        groups = self.of_tip[tips]
        edges = [0, *(np.flatnonzero(np.diff(groups)) + 1).tolist(), len(groups)]
        return [(int(groups[a]), a, b) for a, b in pairwise(edges) if groups[a] >= 0]


@dataclass(frozen=True)
class Marks:
    """What is shown on a tree, beside the tree itself."""

    clusters: Groups | None = None
    cut_line: float | None = None
    tip_groups: Groups | None = None
    caption: tuple[str, ...] = ()


def cluster_groups(numbers: Ints) -> Groups:
    """Clusters, which are numbered from 1."""
    each = range(1, int(numbers.max()) + 1)
    return Groups("Cluster", numbers - 1, tuple(map(str, each)), tuple(map(colour_of, each)))


def value_groups(title: str, values: Sequence[str]) -> Groups:
    """A group for each value, where "" is none. Too many are binned if numbers, or else pooled."""
    counts = Counter(filter(None, values))
    distinct = list(counts)
    labels = [distinct[at] for at in name_order(distinct)]
    colours = COLOURS[: len(labels)]
    if len(labels) > len(COLOURS):
        try:
            return _ranges(title, np.array([float(value or "nan") for value in values]))
        except ValueError:
            common = set(sorted(labels, key=lambda label: -counts[label])[: len(COLOURS)])
            labels = [label for label in labels if label in common]
    index = {label: at for at, label in enumerate(labels)} | {"": -1}
    of_tip = np.array([index.get(value, len(labels)) for value in values])
    if pooled := len(counts) - len(labels):
        labels, colours = [*labels, f"{pooled:,} rarer"], (*colours, NEUTRAL)
    return Groups(title, of_tip, tuple(labels), colours)


def _ranges(title: str, numbers: Floats) -> Groups:
    from matplotlib import colormaps, colors

    known = np.isfinite(numbers)
    step = round_number(np.ptp(numbers[known]) * 2.5 / MOST_RANGES)
    bins = np.floor(np.round(numbers / step, 9))
    first, last = int(bins[known].min()), int(bins[known].max())
    labels = [f"{at * step:.10g} to <{(at + 1) * step:.10g}" for at in range(first, last + 1)]
    shades = colormaps["viridis"](np.linspace(0, 0.95, len(labels)))
    of_tip = np.where(known, bins - first, -1).astype(np.int64)
    return Groups(title, of_tip, tuple(labels), tuple(map(colors.to_hex, shades)))
