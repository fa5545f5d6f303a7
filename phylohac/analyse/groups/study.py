"""All that is found about named groups: their table, that of their specimens, and the notes."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phylohac.analyse.clusters.cut import cut_tree
from phylohac.analyse.groups.gaps import Gaps
from phylohac.analyse.groups.matching import MATCHES, BestThresholds, best_thresholds, matches
from phylohac.analyse.groups.monophyly import Standing
from phylohac.analyse.groups.strays import Stray, find_strays
from phylohac.analyse.numerals import figure
from phylohac.build.methods import build
from phylohac.errors import counted, listing, muted, note
from phylohac.formats.tables.columns import Columns, in_one_cell
from phylohac.model.names import inverse, labels_of
from phylohac.model.tree import Tree

MOST_STRAYS_IN_A_NOTE = 10
MOST_OVERLAPS_IN_A_NOTE = 3


@dataclass(frozen=True, eq=False)
class Study:
    gaps: Gaps
    threshold: float | None
    ungrouped: list[object]
    """The specimens that have no group, and so no part in the rest."""

    @cached_property
    def strays(self) -> list[Stray]:
        return find_strays(self.gaps)

    @cached_property
    def best(self) -> BestThresholds | None:
        return best_thresholds(self._single, self.gaps.labels[inverse(self.gaps.distances.order)])

    @cached_property
    def _single(self) -> Tree:
        with muted("tie"):  # Connected components are the same however a tie is broken.
            return build(self.gaps.distances, "single")

    @cached_property
    def _matches(self) -> tuple[list[int], list[str]]:
        clusters = cut_tree(self._single, at=self.threshold)[0].labels
        return matches(self.gaps.labels, clusters[self.gaps.distances.order])

    def group_columns(self, standings: list[Standing]) -> Columns:
        """A row for each group, from the smallest gap up, and then the lone specimens."""
        gaps = self.gaps
        columns: Columns = {
            "group": gaps.groups,
            "size": gaps.size.tolist(),
            "mean_within": gaps.mean_within.tolist(),
            "max_within": gaps.max_within.tolist(),
            "nearest_group": gaps.nearest_group,
            "min_between": gaps.min_between.tolist(),
            "gap": gaps.gap.tolist(),
            "monophyletic": [each.verdict for each in standings],
            "intruders": [self._intruders(each) for each in standings],
        }
        if self.threshold is not None:
            columns["clusters"], columns["match"] = self._matches
        order = gaps.narrowest_first.tolist()
        return {heading: [cells[at] for at in order] for heading, cells in columns.items()}

    def _intruders(self, standing: Standing) -> str | None:
        named = in_one_cell(self.gaps.specimens[at] for at in standing.intruders)
        more = standing.total - len(standing.intruders)
        return f"{named} and {more:,} more" if more else named or None

    def specimen_columns(self) -> Columns:
        """A row for each specimen: the strays, those with no group, and the rest by their gaps."""
        gaps, found = self.gaps, self.gaps.found
        given = labels_of(gaps.distances.names)
        names = [given[at] for at in gaps.distances.order.tolist()]
        groups = [gaps.groups[label] for label in gaps.labels.tolist()]
        outsiders = found.outsider.tolist()  # With one group they point past the last specimen.
        lies_with = {stray.specimen: gaps.groups[stray.group] for stray in self.strays}
        columns: Columns = {
            "name": names,
            "group": groups,
            "lies_with": list(map(lies_with.get, range(len(names)))),
            "max_within": np.where(gaps.size[gaps.labels] > 1, found.farthest, np.nan).tolist(),
            "nearest_outsider": list(map([*names, None].__getitem__, outsiders)),
            "nearest_group": list(map([*groups, None].__getitem__, outsiders)),
            "min_between": np.where(np.isfinite(found.gap), found.gap, np.nan).tolist(),
        }
        own_gaps = np.where(gaps.size[gaps.labels] > 1, found.gap - found.farthest, np.inf)
        by_gap = np.lexsort([found.gap, own_gaps]).tolist()
        rest = [at for at in by_gap if at not in lies_with]
        return {
            heading: [
                *(cells[at] for at in lies_with),
                *(self.ungrouped if heading == "name" else [None] * len(self.ungrouped)),
                *(cells[at] for at in rest),
            ]
            for heading, cells in columns.items()
        }

    def note_strays(self) -> None:
        if not self.strays:
            return
        gaps = self.gaps
        lines = [
            f"{gaps.specimens[specimen]} is {figure(to_own)} from its own "
            f"{gaps.groups[gaps.labels[specimen]]}, "
            f"but {figure(to_other)} from {gaps.groups[other]}."
            for specimen, other, to_own, to_other in self.strays[:MOST_STRAYS_IN_A_NOTE]
        ]
        if len(lines) < len(self.strays):
            lines.append("--specimens FILE lists them all.")
        heading = f"{counted(len(self.strays), 'specimen')} may be mislabelled, by the distances "
        note("strays", "\n".join([f"{heading}to each group's most typical member:", *lines]))

    def note_summary(self, standings: list[Standing]) -> None:
        gaps, is_several = self.gaps, self.gaps.size > 1
        lines = [
            f"{counted(len(gaps.specimens), 'specimen')} in {counted(len(gaps.groups), 'group')}."
        ]
        if is_several.any() and len(gaps.groups) > 1:
            verdicts = Counter(standings[at].verdict for at in np.flatnonzero(is_several).tolist())
            lines[0] += (
                f" Of the {is_several.sum():,} with several specimens: {(gaps.gap > 0).sum():,} "
                f"with a gap, {verdicts['yes']:,} monophyletic"
                + f", {verdicts['unresolved']:,} unresolved" * ("unresolved" in verdicts)
                + "."
            )
        lines += self._on_overlaps()
        if self.threshold is not None:
            kinds = Counter(self._matches[1])
            counts = listing([f"{kinds[kind]:,} {kind}" for kind in MATCHES if kind in kinds])
            lines.append(f"Against single linkage at {self.threshold:g}: {counts}.")
        if best := self.best:
            lines.append(
                f"The most groups match a cluster, {best.matched:,}, at thresholds from "
                f"{' up to '.join(best.bounds)}, such as --at {best.suggested:.12g}."
            )
        note("groups-summary", "\n".join(lines), routine=True)

    def _on_overlaps(self) -> list[str]:
        """The deepest that no stray explains, as when a group holds two lineages."""
        gaps, found, lines = self.gaps, self.gaps.found, []
        explained = {at for one in self.strays for at in (one.group, gaps.labels[one.specimen])}
        deepest = [at for at in gaps.narrowest_first if gaps.gap[at] < 0 and at not in explained]
        for group in deepest[:MOST_OVERLAPS_IN_A_NOTE]:
            members = np.flatnonzero(gaps.labels == group)
            worst = members[np.argmin((found.gap - found.farthest)[members])]
            other = gaps.groups[gaps.labels[found.outsider[worst]]]
            lines.append(
                f"No gap in {gaps.groups[group]}: {gaps.specimens[worst]} is up to "
                f"{figure(found.farthest[worst])} from its own, "
                f"and {figure(found.gap[worst])} from {other}."
            )
        return lines
