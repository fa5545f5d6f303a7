"""Tips in coloured groups: the clusters of a cut, or the values of a column of metadata."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from phylohac.draw.backend import import_matplotlib
from phylohac.draw.bins import Bins, date_bins, number_bins
from phylohac.draw.layout import printable
from phylohac.errors import InputError, note
from phylohac.formats.dates import are_dates, parse_dates
from phylohac.formats.palette import COLOURS, RARER
from phylohac.model.names import name_order
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints

GREYS = ("#222222", "#949494")
# For the clusters that are too small to get a colour.
SMALL_GREYS = (RARER, "#B0B0B0")
# For dates that give only the year. No more than three years are shown by month or quarter.
VAGUE_GREYS = ("#6E6E6E", "#C4C4C4", "#333333")
# For each column of dates or quantities in turn: a colour map, and the part of it that is used.
# The first has the palette's blues and greens, so it is passed over beside a column of kinds.
RAMPS = (("viridis", 0, 0.95), ("magma", 0.05, 0.93), ("YlOrBr", 1, 0.15), ("Blues", 1, 0.2))


@dataclass(frozen=True, eq=False)
class Groups:
    title: str
    of_tip: Ints
    """Each tip's index in `labels` and `colours`, or -1 for none."""
    labels: tuple[str, ...]
    colours: tuple[str, ...]
    none: str = "no value"
    """What a key calls the tips that are in no group."""
    graded: bool = False
    """Whether the groups have an order, which their shades follow."""

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.of_tip[self.of_tip >= 0], minlength=len(self.labels))

    def largest(self, most: int) -> list[int]:
        """The groups with the most tips, in their own order."""
        return sorted(np.argsort(-self.sizes, kind="stable")[:most].tolist())

    def in_greys(self, tips: Ints) -> "Groups":
        """Dark and light by turns along these tips, for when colour means something else."""
        turn = {group: at % 2 for at, (group, _, _) in enumerate(self.runs(tips))}
        greys = (GREYS[turn.get(group, 0)] for group in range(len(self.labels)))
        return replace(self, colours=tuple(greys))

    def among(self, tips: Ints) -> "Groups":
        """The groups of these tips alone, numbered in the order given."""
        return replace(self, of_tip=self.of_tip[tips])

    def of_nodes(self, tree: Tree) -> Ints:
        """The group that holds all of each node's tips, or -1."""
        walk = tree.walk
        groups = self.of_tip[walk.tip_order]
        run = np.r_[0, np.cumsum(groups[1:] != groups[:-1])]
        return np.where(run[walk.first] == run[walk.first + walk.size - 1], groups[walk.first], -1)

    def clades(self, tree: Tree) -> Ints:
        """The nodes whose tips are all of one group, and whose parents' tips are not."""
        own = self.of_nodes(tree)
        return np.flatnonzero((own >= 0) & (np.append(own, -1)[tree.parent] < 0))

    def runs(self, tips: Ints) -> list[tuple[int, int, int]]:
        """The group, first row and row after the last of each stretch of these tips."""
        groups = self.of_tip[tips]
        edges = [0, *(np.flatnonzero(np.diff(groups)) + 1).tolist(), len(groups)]
        return [(int(groups[a]), a, b) for a, b in pairwise(edges) if groups[a] >= 0]


def cluster_groups(
    numbers: Ints, tips: Ints | None = None, titles: Iterable[object] = ()
) -> Groups:
    """Clusters, which are numbered from 1 and may have other `titles`. No two get one colour.

    When the colours are too few, the largest clusters have them, and lone samples are in no group.
    The rest are in two greys, by turns along `tips` if those are given, so that neighbours differ.
    """
    sizes = np.bincount(numbers)[1:]
    labels = tuple(printable(str(title)) for title in titles or range(1, len(sizes) + 1))
    if len(sizes) <= len(COLOURS):
        return Groups("Cluster", numbers - 1, labels, COLOURS[: len(sizes)])
    of_tip = np.where(sizes[numbers - 1] > 1, numbers - 1, -1)
    groups = Groups("Cluster", of_tip, labels, (), "lone samples")
    largest = np.argsort(-sizes, kind="stable")[: len(COLOURS)].tolist()
    colour = {at: own for at, own in zip(largest, COLOURS, strict=True) if sizes[at] > 1}
    if tips is not None:
        smaller = [group for group, _, _ in groups.runs(tips) if group not in colour]
        colour |= {group: SMALL_GREYS[turn % 2] for turn, group in enumerate(smaller)}
    return replace(groups, colours=tuple(colour.get(at, RARER) for at in range(len(sizes))))


def named_groups(title: str, values: Sequence[str]) -> Groups:
    """A group for each value, however many there are, in natural order and without colours."""
    distinct = list(set(filter(None, values)))
    labels = tuple(distinct[at] for at in name_order(distinct))
    index = {label: at for at, label in enumerate(labels)}
    of_tip = np.array([index.get(value, -1) for value in values])
    return Groups(title, of_tip, labels, (GREYS[0],) * len(labels))


def value_groups(
    title: str, values: Sequence[str], beside: Sequence[Groups] = (), others: Iterable[str] = ()
) -> Groups:
    """A group for each value, where "" is none, in colours that the groups `beside` it left free.

    Dates are shaded in order. With more values than colours, dates and quantities are binned, and
    otherwise the rarest are pooled. `others` are more cells, which may settle a date's order.
    """
    counts = Counter(filter(None, values))
    bins = _as_dates(title, values, others)
    if bins := bins or (number_bins(values) if len(counts) > len(COLOURS) else None):
        turn = sum(groups.graded for groups in beside) + any(not each.graded for each in beside)
        return _graded(title, bins, turn)
    groups = named_groups(title, values)
    used = {colour for groups in beside for colour in groups.colours}
    colours = sorted(COLOURS, key=used.__contains__)
    common = groups.largest(len(COLOURS))
    labels, index = [groups.labels[at] for at in common], np.full(len(counts) + 1, len(common))
    index[common], index[-1] = range(len(common)), -1
    if rarer := sorted(set(groups.labels).difference(labels)):
        labels.append(f"{len(rarer):,} rarer" if len(rarer) > 1 else rarer[0])
    return Groups(title, index[groups.of_tip], tuple(labels), (*colours, RARER)[: len(labels)])


def _as_dates(title: str, values: Sequence[str], others: Iterable[str]) -> Bins | None:
    if not are_dates(values):
        return None
    try:
        return date_bins(parse_dates(values, title, others))
    except InputError as doubt:
        note("dates-as-text", f"{title} is coloured as text: {doubt}")
        return None


def _graded(title: str, bins: Bins, turn: int) -> Groups:
    """From dark to light."""
    import_matplotlib()
    from matplotlib import colormaps, colors

    name, start, stop = RAMPS[turn % len(RAMPS)]
    shades = map(colors.to_hex, colormaps[name](np.linspace(start, stop, len(bins.steps))))
    colours = (*shades, *VAGUE_GREYS[: len(bins.vague)])
    return Groups(title, bins.of_value, bins.steps + bins.vague, colours, graded=True)
