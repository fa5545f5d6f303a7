"""How many clusters? The jumps in merge distance, beside the silhouettes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phylohac.analyse.clusters.hierarchy import Hierarchy
from phylohac.analyse.clusters.separation import in_stored_order, separation
from phylohac.analyse.numerals import figure
from phylohac.build.merges import NOISE
from phylohac.model.distances import Distances
from phylohac.runtime.arrays import Bools, Floats

LISTED_UP_TO = 10
LARGEST_JUMPS_LISTED = 3
# A k stands out when its jump is this share of the merge that ends it, and this many times the
# next largest jump, and its clusters have at least this mean silhouette.
CLEAR_SHARE = 1 / 3
CLEAR_LEAD = 1.25
CLEAR_SILHOUETTE = 0.45
# A gap, as between barcodes of one species and of two, is a jump that multiplies the merge distance
# by this much. It must be this share of the last merge, or a few near-identical samples would make
# one; more from 0, since any first difference is infinitely larger. And this share of the merges
# must lie below it.
GAP_FACTOR = 2.5
GAP_SIZE = 1 / 20
GAP_SIZE_FROM_ZERO = 1 / 3
GAP_MERGES_BELOW = 1 / 10


class Candidate(NamedTuple):
    k: int
    height: float
    """The distance of the merge that leaves k clusters."""
    jump: float
    """How much larger the next merge's distance is."""
    silhouette: float | None
    """The mean over all taxa; None without distances."""


@dataclass(frozen=True, repr=False)
class Recommendation:
    """The number of clusters before the clearest jump in merge distance.

    Attributes
    ----------
    k
        It is 1 when there is no jump at all.
    stands_out
        False when the data gives little reason to prefer it; `verdict` says why.
    candidates
        Each plausible `k` with its `height`, `jump` and `silhouette`; fit for `pandas.DataFrame`.
    """

    k: int
    stands_out: bool
    verdict: str
    candidates: tuple[Candidate, ...]

    def table(self) -> str:
        """The candidates as aligned text."""
        lines = [f"{'k':>6}  {'height':>10}  {'jump':>10}  silhouette"]
        for k, height, jump, silhouette in self.candidates:
            width = "-" if silhouette is None else f"{silhouette:.3f}"
            mark = "  <-" * (k == self.k)
            lines.append(f"{k:>6}  {figure(height):>10}  {figure(jump):>10}  {width:>10}{mark}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"{self.verdict}\n{self.table()}" if self.candidates else self.verdict


def recommend(hierarchy: Hierarchy, distances: Distances | None) -> Recommendation:
    """The choice rests on the tree alone. The distances add each candidate's silhouette."""
    n, ks, heights = len(hierarchy.order), hierarchy.ks[1:-1], hierarchy.heights[1:-1]
    jumps = hierarchy.heights[: len(ks)] - heights
    jumps[jumps <= NOISE * heights + hierarchy.widened(0.0)] = 0.0
    is_gap = _are_gaps(hierarchy, jumps)
    # Past n / 2 the clusters are mostly lone taxa, for which only a gap is reason enough.
    most_without_gap = max(LISTED_UP_TO, n // 2)
    largest = _largest(jumps, (ks <= most_without_gap) | is_gap)
    is_small = bool(largest) and _is_small(heights[largest[0]], jumps[largest[0]])
    contenders = _largest(jumps, is_gap) if is_small and is_gap.any() else largest

    listed = sorted({*np.flatnonzero(ks <= LISTED_UP_TO).tolist(), *largest, *contenders})
    candidates = [
        Candidate(int(ks[at]), float(heights[at]), float(jumps[at]), None) for at in listed
    ]
    if candidates and distances is not None:
        candidates = _with_silhouettes(candidates, hierarchy, distances)
    if not contenders:
        verdict = "no k stands out: the merge distances make no jump, so all is one cluster."
        return Recommendation(1, False, verdict, tuple(candidates))
    best, *rivals = (candidates[listed.index(at)] for at in contenders)
    doubt = _doubt(best, rivals, mostly_lone=best.k > most_without_gap)
    what = "jump" if contenders is largest else "gap"
    verdict = (
        f"no k stands out: the largest {what} in merge distance is at k = {best.k}, but {doubt}."
        if doubt
        else f"k = {best.k} is recommended: the merge distance then jumps {_rise(best)}."
    )
    return Recommendation(best.k, not doubt, verdict, tuple(candidates))


def _are_gaps(hierarchy: Hierarchy, jumps: Floats) -> Bools:
    n, ks, heights = len(hierarchy.order), hierarchy.ks[1:-1], hierarchy.heights[1:-1]
    is_zero = heights <= hierarchy.widened(0.0)
    least = np.where(is_zero, GAP_SIZE_FROM_ZERO, GAP_SIZE) * hierarchy.heights[0]
    is_wide = (heights + jumps >= GAP_FACTOR * heights) & (jumps >= least)
    gaps: Bools = is_wide & (n - ks >= max(2, GAP_MERGES_BELOW * n))
    return gaps


def _largest(jumps: Floats, among: Bools) -> list[int]:
    """The places of the few largest of these jumps, from the largest down."""
    places = np.flatnonzero(among & (jumps > 0))
    return [
        int(at) for at in places[np.argsort(-jumps[places], kind="stable")[:LARGEST_JUMPS_LISTED]]
    ]


def _is_small(height: float, jump: float) -> bool:
    return jump < CLEAR_SHARE * (height + jump)


def _with_silhouettes(
    candidates: list[Candidate], hierarchy: Hierarchy, distances: Distances
) -> list[Candidate]:
    distances, tips = in_stored_order(hierarchy.tree.names, distances)
    finest, *coarser = (hierarchy.labels(each.k)[tips] - 1 for each in reversed(candidates))
    means = separation(distances, finest, coarser).silhouettes.mean(axis=0)[::-1]
    return [
        candidate._replace(silhouette=float(mean))
        for candidate, mean in zip(candidates, means, strict=True)
    ]


def _rise(candidate: Candidate) -> str:
    return f"from {figure(candidate.height)} to {figure(candidate.height + candidate.jump)}"


def _doubt(best: Candidate, rivals: list[Candidate], mostly_lone: bool) -> str:
    """Why this is no clear choice, if it is not."""
    if _is_small(best.height, best.jump):
        return f"it is small, {_rise(best)}"
    if rivals and best.jump < CLEAR_LEAD * rivals[0].jump:
        return f"the one at k = {rivals[0].k} is about as large"
    # A lone taxon's silhouette is 0, however far it is from the others.
    if not mostly_lone and best.silhouette is not None and best.silhouette < CLEAR_SILHOUETTE:
        return f"those clusters' mean silhouette is only {best.silhouette:.2f}"
    return ""
