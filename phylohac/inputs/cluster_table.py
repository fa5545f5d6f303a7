"""The clusters that an earlier cut wrote or returned.

name    cluster_5  cluster_12  last_number  ward
sim_01  3          2           41           ICU

Only the names and one column of clusters must be there. With one cut it is headed `cluster`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from phylohac.errors import InputError, listing, located
from phylohac.formats.tables.spellings import is_missing_text
from phylohac.inputs.metadata import text_table
from phylohac.model.names import checked_names, loose_spelling
from phylohac.options import Data

LAST_NUMBER = "last_number"
_CLUSTER_HEADING = re.compile(r"cluster(?:_([0-9]+(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?))?")
_WHOLE = re.compile(r"([0-9]{1,18})(?:\.0+)?")


def is_reserved(heading: str) -> bool:
    """Whether a column under this heading would be read as a part of the clusters."""
    spelt = loose_spelling(heading)
    return spelt in ("name", LAST_NUMBER) or bool(_CLUSTER_HEADING.fullmatch(spelt))


class ClusterTable(NamedTuple):
    source: str
    names: Sequence[str]
    clusters: dict[float | None, list[str]]
    """For each threshold, or None where the table does not say, each sample's cluster or ""."""
    last_number: int
    """0 if the table does not say."""

    def at(self, thresholds: Sequence[float | None], *, every: bool = True) -> list[list[str]]:
        """Its columns for these thresholds, by default all that it has. None is a cut by k."""
        if None in self.clusters and len(self.clusters) == len(thresholds) == 1:
            return [self.clusters[None]]
        if set(thresholds) - self.clusters.keys() or (
            every and len(thresholds) < len(self.clusters)
        ):
            raise InputError(
                f"names last only at the same thresholds, but this holds {_cuts(self.clusters)} "
                f"and the new clusters are {_cuts(thresholds)}.\n"
                "Give the same --at as then, or start afresh without --previous.",
                self.source,
            )
        return [self.clusters[threshold] for threshold in thresholds]

    def lone(self) -> list[str]:
        """The samples that have a cluster to themselves in every cut."""
        sizes = [Counter(column) for column in self.clusters.values()]
        return [
            name
            for name, *titles in zip(self.names, *self.clusters.values(), strict=True)
            if all(title and size[title] == 1 for title, size in zip(titles, sizes, strict=True))
        ]


def _cuts(thresholds: Iterable[float | None]) -> str:
    known = [f"{threshold:g}" for threshold in thresholds if threshold is not None]
    return f"cut at {listing(known, 10)}" if known else "cut once"


def previous_in(
    options: Mapping[str, Data], thresholds: Sequence[float], *, every: bool = True
) -> ClusterTable | None:
    """The table that --previous names, once it is known to hold cuts at these thresholds."""
    if "previous" not in options:
        return None
    previous = read_cluster_table(options["previous"])
    previous.at(thresholds or [None], every=every)
    return previous


def read_cluster_table(table: Data, source: str = "--previous") -> ClusterTable:
    """A file, or what `cut` returned. A Series has in its `attrs` what a file has in columns."""
    attrs = getattr(table, "attrs", {})
    is_one = isinstance(table, Mapping) or getattr(table, "ndim", None) == 1
    source, records = text_table(table, source)
    clusters: dict[float | None, list[str]] = {}
    last = [str(attrs.get(LAST_NUMBER, 0))]
    headings = list(map(loose_spelling, records.headings))
    names_at = headings.index("name") if "name" in headings else 0
    with located(source):
        for at, heading in enumerate(headings):
            if heading == LAST_NUMBER:
                last += {_title(cell) for cell in set(records.texts(at))} - {""} or {""}
            elif at != names_at and ((found := _CLUSTER_HEADING.fullmatch(heading)) or is_one):
                threshold = float(found[1]) if found and found[1] else attrs.get("threshold")
                if threshold in clusters:
                    raise InputError(f"two columns hold the cut {heading}.\nRemove one of them.")
                cells = records.texts(at)
                titles = {cell: _title(cell) for cell in set(cells)}
                clusters[threshold] = list(map(titles.__getitem__, cells))
        if not clusters:
            raise InputError(
                "the output of cut has the names and then a column cluster, or cluster_T for each "
                f"threshold, but this has {listing(records.headings)}."
            )
        if unread := [cell for cell in last if not _WHOLE.fullmatch(cell)]:
            raise InputError(f"{LAST_NUMBER} must be a whole number, not {min(unread)[:40]!r}.")
        return ClusterTable(
            source, checked_names(records.texts(names_at)), clusters, max(map(int, last))
        )


def _title(cell: str) -> str:
    """A column with a gap comes back from pandas with 4.0 for 4."""
    whole = _WHOLE.fullmatch(cell)
    return whole[1] if whole else "" if is_missing_text(cell) else cell
