"""Tips in coloured groups: the clusters of a cut, or the values of a column of metadata."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from phylohac.draw.backend import import_matplotlib
from phylohac.draw.layout import round_number
from phylohac.errors import note
from phylohac.formats.palette import COLOURS, NEUTRAL, colour_of
from phylohac.model.names import name_order
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats, Ints

MOST_RANGES = 8
GREYS = ("#222222", "#949494")
ISO_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])(-\d\d([T ].*)?)?")
# Whether the day or the month comes first cannot always be told.
LOCAL_DATE = re.compile(r"\d\d?[./-]\d\d?[./-]\d{2,4}")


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

    def largest(self, most: int) -> list[int]:
        """The groups with the most tips, in their own order."""
        return sorted(np.argsort(-self.sizes, kind="stable")[:most].tolist())

    def in_greys(self, tips: Ints) -> "Groups":
        """Dark and light by turns along these tips, for when colour means something else."""
        turn = {group: at % 2 for at, (group, _, _) in enumerate(self.runs(tips))}
        return replace(self, colours=tuple(GREYS[turn[group]] for group in sorted(turn)))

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
    """A group for each value, where "" is none.

    With more values than colours, dates and quantities are binned; otherwise the rarest are pooled.
    """
    counts = Counter(filter(None, values))
    distinct = list(counts)
    labels = [distinct[at] for at in name_order(distinct)]
    colours = COLOURS[: len(labels)]
    if len(labels) > len(COLOURS):
        if binned := _periods(title, values) or _ranges(title, values):
            return binned
        if all(map(LOCAL_DATE.fullmatch, labels)):
            note(
                "dates-as-text",
                f"{title} is coloured as text. Write dates as 2024-11-26 to colour by period.",
            )
        common = set(sorted(labels, key=lambda label: -counts[label])[: len(COLOURS)])
        labels = [label for label in labels if label in common]
    index = {label: at for at, label in enumerate(labels)} | {"": -1}
    of_tip = np.array([index.get(value, len(labels)) for value in values])
    if pooled := len(counts) - len(labels):
        labels, colours = [*labels, f"{pooled:,} rarer"], (*colours, NEUTRAL)
    return Groups(title, of_tip, tuple(labels), colours)


def _ranges(title: str, values: Sequence[str]) -> Groups | None:
    try:
        numbers = np.array([float(value or "nan") for value in values])
    except ValueError:
        return None
    known = numbers[~np.isnan(numbers)]
    if not np.isfinite(known).all() or _are_codes(known):
        return None
    return _equal_ranges(title, numbers)


def _equal_ranges(title: str, numbers: Floats) -> Groups:
    step = round_number((np.nanmax(numbers) - np.nanmin(numbers)) * 2.5 / MOST_RANGES)
    bins = np.floor(np.round(numbers / step, 9))
    return _graded(title, bins, lambda at: f"{at * step:.10g} to <{(at + 1) * step:.10g}")


def _are_codes(numbers: Floats) -> bool:
    """Whole numbers that recur and lie far apart, as sequence types do, are names and not sizes."""
    distinct = np.unique(numbers)
    sparse = len(distinct) < 2 or np.ptp(distinct) > 3 * len(distinct)
    return bool(sparse and len(numbers) >= 3 * len(distinct) and (distinct % 1 == 0).all())


def _periods(title: str, values: Sequence[str]) -> Groups | None:
    """Dates by month, quarter or year: the finest of which there are few enough."""
    dates = [ISO_DATE.fullmatch(value) for value in values]
    if any(value and not date for value, date in zip(values, dates, strict=True)):
        return None
    months = np.array([12 * int(date[1]) + int(date[2]) - 1 if date else np.nan for date in dates])
    periods: dict[int, Callable[[int], str]] = {
        1: lambda at: f"{at // 12}-{at % 12 + 1:02}",
        3: lambda at: f"{at // 4} Q{at % 4 + 1}",
        12: str,
    }
    for length, label in periods.items():
        bins = months // length
        if np.nanmax(bins) - np.nanmin(bins) <= len(COLOURS):
            return _graded(title, bins, label)
    return _equal_ranges(title, months // 12)


def _graded(title: str, bins: Floats, label: Callable[[int], str]) -> Groups:
    """Numbered bins, with NaN for none, from dark to light."""
    import_matplotlib()
    from matplotlib import colormaps, colors

    first, last = int(np.nanmin(bins)), int(np.nanmax(bins))
    labels = tuple(map(label, range(first, last + 1)))
    shades = colormaps["viridis"](np.linspace(0, 0.95, len(labels)))
    of_tip = np.nan_to_num(bins - first, nan=-1).astype(np.int64)
    return Groups(title, of_tip, labels, tuple(map(colors.to_hex, shades)))
