"""Names that last from one cut to the next, as a collection grows, and what has changed."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from phylohac.analyse.clusters.bridges import note_bridges
from phylohac.analyse.clusters.cut import Cut
from phylohac.errors import InputError, UsageError, counted, listing, note
from phylohac.formats.tables.columns import Columns, in_one_cell
from phylohac.inputs.cluster_table import ClusterTable
from phylohac.model.distances import Distances
from phylohac.model.names import match_names, name_order
from phylohac.runtime.arrays import Ints

CHANGES = ("new", "grown", "merged", "split", "shrunk", "vanished", "same")

_PLAIN_NUMBER = re.compile("0|[1-9][0-9]{0,17}")
_NUMBERED = re.compile(r"(.*?)([0-9]{0,18})", re.DOTALL)


class Change(NamedTuple):
    threshold: float | None
    cluster: str
    change: str
    size: int
    previous_size: int
    formerly: list[str]
    """The old clusters that its members were in, the largest first."""
    added: list[str]
    """The members that are new samples."""


def check_prefix(prefix: str | None) -> None:
    if prefix is not None and (not isinstance(prefix, str) or re.search(r"^\s|[0-9]$", prefix)):
        raise UsageError(
            f"--prefix is text that neither starts with a blank nor ends in a digit, which would "
            f"pass for part of the number, but it is {prefix!r}.\nEnd it with - or _."
        )


def require_a_cut(options: Container[str]) -> None:
    """For a picture, which need not show clusters at all."""
    if "previous" in options and "k" not in options and "at" not in options:
        raise UsageError("--previous names the clusters of a cut, so it needs --at or -k.")


def with_names(
    taxa: Sequence[str],
    cuts: Sequence[Cut],
    previous: ClusterTable | None,
    prefix: str | None = None,
    chained: Distances | None = None,
) -> list[Cut]:
    """The cuts with their clusters' names, and notes on what casts doubt on them.

    If the cuts are those of single linkage at thresholds, `chained` has their distances.
    """
    if previous:
        cuts = _with_lasting_names(taxa, cuts, previous, prefix, by_chains=chained is not None)
    elif prefix:
        cuts = [cut._replace(names=[f"{prefix}{number}" for number in cut.titles]) for cut in cuts]
    if chained is not None:
        note_bridges(chained, cuts)
    return list(cuts)


def _with_lasting_names(
    taxa: Sequence[str],
    cuts: Sequence[Cut],
    previous: ClusterTable,
    prefix: str | None,
    by_chains: bool,
) -> list[Cut]:
    """Without a prefix, new names take the one that the old numbered names have."""
    columns = previous.at([cut.threshold for cut in cuts], every=False)
    rows = _rows_in(previous, taxa)
    parts = {title: _parts(title) for title in set().union(*previous.clusters.values()) - {""}}
    series = _series([part for part in parts.values() if part[1]], previous.last_number)
    if prefix is None:
        prefix = min(series) if len(series) == 1 else ""
    used = (number for text, number in parts.values() if text in series or text == prefix)
    last = max([previous.last_number, *used])
    named, highest = [], last
    for cut, column in zip(cuts, columns, strict=True):
        titles = _inherited(cut, column, rows, parts, by_chains)
        fresh = [at for at, title in enumerate(titles) if not title]
        for number, at in enumerate(fresh, last + 1):
            titles[at] = f"{prefix}{number}"
        named.append(titles)
        highest = max(highest, last + len(fresh))
    return [
        cut._replace(names=names, last_number=highest)
        for cut, names in zip(cuts, as_numbers(named), strict=True)
    ]


def _series(parts: Sequence[tuple[str, int]], last_number: int) -> set[str]:
    """The prefixes of names that a cut gave. A user's own, such as `Ward 3`, stands alone."""
    uses = Counter(text for text, number in parts if not 0 < last_number < number)
    return {text for text, count in uses.items() if count > 1} or set(uses)


def as_numbers(named: list[list[str]]) -> Sequence[Sequence[str | int]]:
    """Names that are all plain numbers, as those; others as they are."""
    if all(_PLAIN_NUMBER.fullmatch(title) for titles in named for title in titles):
        return [list(map(int, titles)) for titles in named]
    return named


def _parts(title: str) -> tuple[str, int]:
    """A name's prefix and number. One that a user has renamed may have no number, which is 0."""
    found = _NUMBERED.fullmatch(title)
    assert found
    return found[1], int(found[2] or 0)


def _rows_in(previous: ClusterTable, names: Sequence[str]) -> Ints:
    rows = match_names(names, previous.names)
    if (rows < 0).all():
        raise InputError(
            f"names last through the samples that both cuts hold, but this has "
            f"{listing(previous.names, 3)} and the input {listing(names, 3)}.\n"
            "Cut the old samples together with the new: --add joins two files.",
            previous.source,
        )
    return rows


def _inherited(
    cut: Cut, column: list[str], rows: Ints, parts: dict[str, tuple[str, int]], by_chains: bool
) -> list[str]:
    """Each cluster's old name, or "". Each old one claims the cluster with most of its members."""
    sizes = Counter(filter(None, column))
    ranked = sorted(sizes, key=lambda title: (-sizes[title], parts[title][1], title))
    rank_of = {title: rank for rank, title in enumerate(ranked)}
    ranks = np.array([*(rank_of.get(title, -1) for title in column), -1])[rows]
    pairs, shared = np.unique((ranks * cut.k + cut.labels - 1)[ranks >= 0], return_counts=True)
    old, new = np.divmod(pairs, cut.k)
    # Under single linkage only a new sample joins clusters, and only a lost one parts a cluster.
    # Under another method, either can change any cluster.
    gained = np.bincount(cut.labels - 1, ranks < 0, cut.k) > 0
    lost = np.bincount(old, shared, len(ranked)) < [sizes[title] for title in ranked]
    is_odd = ((np.bincount(new)[new] > 1) & ~gained[new]) | (
        (np.bincount(old)[old] > 1) & ~lost[old]
    )
    if is_odd.any() and (by_chains or not (gained.any() or lost.any())):
        _note_other_settings(cut, [ranked[rank] for rank in np.unique(old[is_odd]).tolist()])
    by_share = np.lexsort((new, -shared, old))
    claims = by_share[np.flatnonzero(np.diff(old[by_share], prepend=-1))]
    winner = np.full(cut.k, len(ranked))
    np.minimum.at(winner, new[claims], old[claims])
    return list(map([*ranked, ""].__getitem__, winner.tolist()))


def _note_other_settings(cut: Cut, titles: Sequence[str]) -> None:
    """A file of one cut does not say its threshold, and none says its method or model."""
    at = "" if cut.threshold is None else f"at {cut.threshold:g}, "
    note(
        "previous-differs",
        f"{at}{counted(len(titles), 'cluster')} of --previous ({listing(titles, 3)}) merged or "
        "split, and no new or lost sample explains that.\n"
        "Either the data has changed, or that cut had another threshold, method or model.",
    )


def changes_between(previous: ClusterTable, current: ClusterTable) -> list[Change]:
    """A row for each cluster, and each old one with no member left, in the order of CHANGES."""
    order = name_order(current.names).tolist()
    rows = _rows_in(previous, current.names)[order].tolist()
    names, changes = [current.names[at] for at in order], []
    columns = previous.at(list(current.clusters))
    for (threshold, now), before in zip(current.clusters.items(), columns, strict=True):
        was_in = ["" if row < 0 else before[row] for row in rows]
        samples = zip(names, was_in, (now[at] for at in order), strict=True)
        found = _changes(threshold, samples, Counter(filter(None, before)))
        changes += sorted(found, key=lambda row: (CHANGES.index(row.change), _age(row.cluster)))
    return changes


def _age(title: str) -> tuple[int, str]:
    return _parts(title)[1], title


def _changes(
    threshold: float | None, samples: Iterable[tuple[str, str, str]], old_sizes: Counter[str]
) -> Iterator[Change]:
    """`samples` gives each one's name, its old cluster and its new."""
    sizes: Counter[str] = Counter()
    sources, added = defaultdict(set), defaultdict(list)
    for name, old, new in samples:
        sizes[new] += 1
        sources[new].add(old) if old else added[new].append(name)
    pieces = Counter(old for olds in sources.values() for old in olds)
    for title, size in sizes.items():
        formerly, gained = list(sources.get(title, ())), added.get(title, [])
        if len(formerly) != 1:
            formerly.sort(key=lambda old: (-old_sizes[old], _age(old)))
            change = "merged" if formerly else "new"
        elif pieces[formerly[0]] > 1:
            change = "split"
        else:
            change = "shrunk" if size < old_sizes[formerly[0]] else "grown" if gained else "same"
        yield Change(threshold, title, change, size, old_sizes[title], formerly, gained)
    for title in old_sizes.keys() - pieces.keys():
        yield Change(threshold, title, "vanished", 0, old_sizes[title], [], [])


def change_columns(changes: Sequence[Change]) -> Columns:
    columns = dict(zip(Change._fields, map(list, zip(*changes, strict=True)), strict=True))
    return columns | {
        heading: [in_one_cell(cell) or None for cell in columns[heading]]
        for heading in ("formerly", "added")
    }
