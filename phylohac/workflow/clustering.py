"""An input's clusters under their names, and the tables and files that describe them."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from phylohac.analyse.clusters.cut import Cut, column_name
from phylohac.analyse.clusters.facts import SampleFacts
from phylohac.analyse.clusters.lasting import Change, changes_between
from phylohac.analyse.clusters.summary import summary_table
from phylohac.analyse.paths import path_lengths
from phylohac.errors import listing, located, note
from phylohac.formats.numbers import format_number
from phylohac.formats.output import Destination
from phylohac.formats.tables.columns import Columns
from phylohac.inputs.cluster_table import LAST_NUMBER, ClusterTable
from phylohac.inputs.loading import Input
from phylohac.measure.rows import Features


@dataclass(frozen=True, eq=False)
class Clustering:
    loaded: Input
    names: tuple[str, ...]
    cuts: list[Cut]
    previous: ClusterTable | None
    facts: SampleFacts | None

    def sample_columns(self, *, by_threshold: bool = False) -> Columns:
        """All but the names."""
        columns = cluster_columns(self.cuts, by_threshold=by_threshold)
        return self.facts.beside_samples(columns) if self.facts else columns

    def summary_columns(self, min_size: int) -> Columns:
        """With several thresholds, a first column says which one a row is about."""
        loaded, whole = self.loaded, Columns()
        with located(loaded.name):
            distances = path_lengths(loaded.trees[0]) if loaded.holds_trees else loaded.distances
            table = distances.unscaled if isinstance(distances, Features) else None
            for cut in self.cuts:
                part = summary_table(
                    self.names, cut.labels, cut.titles, distances, table, self.facts, min_size
                )
                if self.cuts[1:]:
                    part = {"threshold": [cut.threshold] * len(part["size"])} | part
                for heading, cells in part.items():
                    whole.setdefault(heading, []).extend(cells)
        return whole

    def changes(self) -> list[Change]:
        assert self.previous
        clusters = {cut.threshold: list(map(str, cut.title_of_each())) for cut in self.cuts}
        return changes_between(self.previous, ClusterTable("", self.names, clusters, 0))


def cluster_columns(cuts: Sequence[Cut], *, by_threshold: bool = False) -> Columns:
    """Each taxon's cluster. The column of one cut is headed `cluster`, unless `by_threshold`."""
    headings = map(column_name, cuts) if by_threshold or cuts[1:] else ["cluster"]
    # The cells stay arrays, which pandas takes far sooner than lists.
    columns: dict[str, Any] = dict(zip(headings, map(Cut.title_of_each, cuts), strict=True))
    if numbers := [cut.last_number for cut in cuts if cut.last_number is not None]:
        columns[LAST_NUMBER] = [max(numbers)] * len(cuts[0].labels)
    return columns


def note_changes(changes: Sequence[Change]) -> None:
    counts: defaultdict[float | None, Counter[str]] = defaultdict(Counter)
    for row in changes:
        counts[row.threshold][row.change] += 1
    lines = [
        ("clusters: " if threshold is None else f"clusters at {threshold:g}: ")
        + listing([f"{count:,} {kind}" for kind, count in kinds.items()], len(kinds))
        + "."
        for threshold, kinds in counts.items()
    ]
    note("cluster-changes", "\n".join(lines), routine=True)


def itol_files(first: Destination | None, thresholds: Sequence[float]) -> list[Destination]:
    """An iTOL file holds one strip, so each further threshold gets its own: itol_12.txt."""
    if not first:
        return []
    path = Path(first) if isinstance(first, str | os.PathLike) else None
    if path is None or (path.exists() and (path.is_symlink() or not path.is_file())):
        if thresholds[1:]:
            message = f"an iTOL file holds one cut, so it shows the first: --at {thresholds[0]:g}."
            note("itol-one-cut", f"{message}\nName a file, and the others are written beside it.")
        return [first]
    return [path, *(path.with_stem(f"{path.stem}_{format_number(at)}") for at in thresholds[1:])]
