"""How many clusters? The jumps in merge distance, beside the silhouettes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phylohac.analyse.clusters.hierarchy import Hierarchy, merge_hierarchy
from phylohac.analyse.clusters.separation import Distances, in_stored_order, separation
from phylohac.analyse.numerals import figure
from phylohac.build.merges import NOISE
from phylohac.formats.interop import as_tree
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tree import Tree
from phylohac.runtime.settings import Progress, running

LISTED_UP_TO = 10
LARGEST_JUMPS_LISTED = 3
# A k stands out when its jump is this share of the merge that ends it, and this many times the
# next largest jump, and its clusters have at least this mean silhouette.
CLEAR_SHARE = 1 / 3
CLEAR_LEAD = 1.25
CLEAR_SILHOUETTE = 0.45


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
    """The number of clusters before the largest jump in merge distance.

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


def recommend_k(
    tree: Tree,
    distances: DistanceMatrix | None = None,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Recommendation:
    """Recommend a number of clusters for a linkage tree or an ultrametric one.

    The choice rests on the tree alone. With `distances`, one pass over them adds the mean
    silhouette of every candidate.
    """
    with running(threads, progress):
        return recommend(merge_hierarchy(as_tree(tree), "a recommended k"), distances)


def recommend(hierarchy: Hierarchy, distances: Distances | None) -> Recommendation:
    """`recommend_k` for a tree whose cuts are already known."""
    candidates = _candidates(hierarchy)
    if candidates and distances is not None:
        candidates = _with_silhouettes(candidates, hierarchy, distances)
    ranked = sorted(candidates, key=lambda candidate: -candidate.jump)
    if not ranked or ranked[0].jump == 0:
        verdict = "no k stands out: the merge distances make no jump, so all is one cluster."
        return Recommendation(1, False, verdict, tuple(candidates))
    best, doubt = ranked[0], _doubt(ranked)
    verdict = (
        f"no k stands out: the largest jump in merge distance is at k = {best.k}, but {doubt}."
        if doubt
        else f"k = {best.k} is recommended: the merge distance then jumps {_rise(best)}."
    )
    return Recommendation(best.k, not doubt, verdict, tuple(candidates))


def _candidates(hierarchy: Hierarchy) -> list[Candidate]:
    """The small k and those with the largest jumps. Past n / 2, clusters are mostly lone taxa."""
    n = len(hierarchy.order)
    plausible = np.count_nonzero(hierarchy.ks <= min(n - 1, max(LISTED_UP_TO, n // 2)))
    ks, heights = hierarchy.ks[1:plausible], hierarchy.heights[1:plausible]
    jumps = hierarchy.heights[: len(ks)] - heights
    jumps[jumps <= NOISE * heights + hierarchy.noise] = 0.0
    largest = np.argsort(-jumps, kind="stable")[:LARGEST_JUMPS_LISTED]
    listed = ks <= LISTED_UP_TO
    listed[largest[jumps[largest] > 0]] = True
    return [
        Candidate(int(ks[at]), float(heights[at]), float(jumps[at]), None)
        for at in np.flatnonzero(listed)
    ]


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


def _doubt(ranked: list[Candidate]) -> str:
    """Why the first of these is no clear choice, if it is not."""
    best = ranked[0]
    if best.jump < CLEAR_SHARE * (best.height + best.jump):
        return f"it is small, {_rise(best)}"
    if len(ranked) > 1 and best.jump < CLEAR_LEAD * ranked[1].jump:
        return f"the one at k = {ranked[1].k} is about as large"
    if best.silhouette is not None and best.silhouette < CLEAR_SILHOUETTE:
        return f"those clusters' mean silhouette is only {best.silhouette:.2f}"
    return ""
