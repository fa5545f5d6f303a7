"""Cut a tree into clusters."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phylohac.analyse.clusters.hierarchy import Hierarchy, merge_hierarchy, threshold_hierarchy
from phylohac.analyse.clusters.recommend import recommend
from phylohac.analyse.clusters.separation import count_parted_pairs, in_stored_order
from phylohac.analyse.clusters.thresholds import check_units, checked_request
from phylohac.errors import counted, listing, note
from phylohac.formats.numbers import format_number
from phylohac.model.distances import Distances
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints


class Cut(NamedTuple):
    labels: Ints
    """The number of each tip's cluster, in the order of the tree's names."""
    k: int
    threshold: float | None
    """None for a cut by number of clusters."""
    line: float
    """The merge distance at which a figure draws it."""
    names: Sequence[str | int] = ()
    """What each cluster is called, if not by its number."""
    last_number: int | None = None
    """If the names come from an earlier cut, the highest number that has been given so far."""

    @property
    def titles(self) -> Sequence[Any]:
        """Each cluster's name, or else its number."""
        return self.names or range(1, self.k + 1)

    def title_of_each(self) -> NDArray[Any]:
        """The same for each tip's cluster."""
        return np.array(self.names)[self.labels - 1] if self.names else self.labels


def column_name(cut: Cut) -> str:
    """What tells a cut from those at other thresholds."""
    return "cluster" if cut.threshold is None else f"cluster_{format_number(cut.threshold)}"


def cut_tree(
    tree: Tree,
    k: int | None = None,
    at: float | Iterable[float] | None = None,
    distances: Distances | None = None,
) -> list[Cut]:
    """One Cut for each threshold, or a single one by number."""
    if thresholds := checked_request(k, at):
        hierarchy = threshold_hierarchy(tree)
        for threshold in thresholds:
            check_units(threshold, tree.units, hierarchy.heights[0])
        return _cuts_at(hierarchy, thresholds, distances)
    if k is not None:
        return [_cut_into(merge_hierarchy(tree), k)]
    hierarchy = merge_hierarchy(tree, "a cut without --at")
    advice = recommend(hierarchy, distances)
    note("recommended-k", str(advice), routine=advice.stands_out)
    return [_cut_into(hierarchy, advice.k)]


def _cut_into(hierarchy: Hierarchy, k: int) -> Cut:
    low, high = hierarchy.span_of(k)
    slack = hierarchy.widened(low) - low
    if k < len(hierarchy.tree) and high - low <= slack:
        more = hierarchy.ks[np.count_nonzero(hierarchy.heights[:-1] >= high - slack)]
        note(
            "tied-cut",
            f"-k {k} falls among several merges that count at {low:g}, so their order chose "
            f"these clusters.\nThe nearest cuts that part no such merges are "
            f"-k {hierarchy.k_at(low)} and -k {more}.",
        )
    return Cut(hierarchy.labels(k), k, None, low if k == 1 else (low + high) / 2)


def _cuts_at(
    hierarchy: Hierarchy, thresholds: list[float], distances: Distances | None
) -> list[Cut]:
    ks = map(hierarchy.k_at, thresholds)
    cuts = [Cut(hierarchy.labels(k), k, at, at) for k, at in zip(ks, thresholds, strict=True)]
    if hierarchy.tree.method != "single":
        for threshold in thresholds:
            _note_open_bands(hierarchy.tree, threshold, hierarchy.widened(threshold))
        if distances is not None:
            _note_parted_pairs(hierarchy, cuts, distances)
    return cuts


def _note_parted_pairs(hierarchy: Hierarchy, cuts: list[Cut], distances: Distances) -> None:
    distances, tips = in_stored_order(hierarchy.tree.names, distances)
    limits = [(cut.labels[tips], hierarchy.widened(cut.line)) for cut in cuts]
    counts = count_parted_pairs(distances, limits)
    parted = [
        f"{counted(count, 'pair')} within {cut.line:g}"
        for cut, count in zip(cuts, counts, strict=True)
        if count
    ]
    if parted:
        note(
            "parted-pairs",
            f"{listing(parted, len(parted))} of each other "
            f"{'ends' if sum(counts) == 1 else 'end'} in different clusters.\n"
            "-m single keeps every such pair together, "
            "which is what outbreak laboratories usually mean.",
        )


def _note_open_bands(tree: Tree, threshold: float, limit: float) -> None:
    if tree.height is None or tree.height_max is None:
        return
    tops = tree.height_max[(tree.height <= limit) & (tree.height_max > limit)]
    if len(tops):
        note(
            "cut-in-band",
            f"--at {threshold:g} falls inside the band of {counted(len(tops), 'tied merge')}, "
            f"so a cluster holds groups up to {tops.max():g} apart.",
        )
