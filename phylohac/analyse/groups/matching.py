"""How the clusters of single linkage at a threshold match the named groups."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from math import floor, log10
from typing import NamedTuple

import numpy as np

from phylohac.analyse.groups.monophyly import clade_of_each
from phylohac.analyse.numerals import figure
from phylohac.model.tolerances import largest_within
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints

MATCHES = ("match", "merge", "split", "mixture")


class BestThresholds(NamedTuple):
    matched: int
    """How many groups are then each one cluster, with nothing else in it."""
    low: float
    high: float
    """The range runs up to this, but not to it."""

    @property
    def bounds(self) -> tuple[str, str]:
        """To four digits or more, rounded inwards so that the first works as a threshold."""
        if self.low == int(self.low) and self.high == int(self.high):
            return figure(self.low), figure(self.high)
        for digits in range(4, 13):
            low = Context(digits, ROUND_CEILING).create_decimal(f"{self.low:.12g}")
            high = Context(digits, ROUND_FLOOR).create_decimal(f"{self.high:.12g}")
            if low < high:
                break
        return f"{float(low):,.12g}", f"{float(high):,.12g}"

    @property
    def suggested(self) -> float:
        """The middle of the range, rounded as far as it stays inside."""
        if self.low == int(self.low) and self.high == self.low + 1:  # These are counts.
            return self.low
        middle = (self.low + self.high) / 2
        start = -floor(log10(self.high))
        rounded = (round(middle, digits) for digits in range(start, start + 17))
        return next(
            (at for at in rounded if self.low <= at and largest_within(at) < self.high), middle
        )


def matches(labels: Ints, clusters: Ints) -> tuple[list[int], list[str]]:
    """For each group, the number of clusters that its members are in, and one of MATCHES."""
    span = clusters.max() + 1
    group, cluster = np.divmod(np.unique(labels * span + clusters), span)
    parts = np.bincount(group)
    is_shared = np.bincount(group, np.bincount(cluster)[cluster] > 1) > 0
    return parts.tolist(), [MATCHES[kind] for kind in (2 * (parts > 1) + is_shared).tolist()]


def best_thresholds(single: Tree, of_tip: Ints) -> BestThresholds | None:
    """The widest range in which the most groups match; None if none ever does, or there is one.

    A group matches from the height of its clade in the single-linkage tree up to the parent's.
    """
    assert single.height is not None
    clades = clade_of_each(single, of_tip)
    clades = clades[(clades >= 0) & (clades != single.root)]
    opens, closes = single.height[clades], single.height[single.parent[clades]]
    is_real = closes > opens * largest_within(1.0)
    if not is_real.any():
        return None
    opens, closes = np.sort(opens[is_real]), np.sort(closes[is_real])
    steps = np.unique(np.append(opens, closes))
    matched = np.searchsorted(opens, steps, "right") - np.searchsorted(closes, steps, "right")
    edges = np.flatnonzero(np.diff(matched == matched.max(), prepend=False))
    lows, highs = steps[edges[::2]], steps[edges[1::2]]
    widest = np.argmax(highs - lows)
    return BestThresholds(int(matched.max()), float(lows[widest]), float(highs[widest]))
