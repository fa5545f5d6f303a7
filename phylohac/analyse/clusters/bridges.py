"""Samples whose missing data joins what would otherwise be separate clusters.

Counts of differences pass over unknown sites, so a sample that lacks the sites at which two groups
differ is close to both. The poorest samples are taken out, and put back from the best covered down.
One is a bridge if it then joins two parts whose members nearest to it are farther from each other
than their two distances to it add up to, which complete data never allows. A bridge stays out, so
that each sample that could take its place is found too.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from phylohac.analyse.clusters.cut import Cut, cut_tree
from phylohac.analyse.neighbours.components import cuts_without_tree
from phylohac.build.methods import build
from phylohac.errors import counted, listing, muted, note
from phylohac.measure.close.overlaps import known_sites
from phylohac.model.distances import Distances
from phylohac.runtime.arrays import Ints

MOST_SUSPECTS = 200
# A larger one is cut again only for a sample that lacks twice as much as the median sample does.
LARGE_CLUSTER = 1_000
MOST_PARTS_COMPARED = 64
MOST_CLUSTERS_IN_A_NOTE = 10


class Bridge(NamedTuple):
    cut: int
    cluster: int
    """The place of the cut, and the cluster's number in it."""
    name: str
    coverage: float
    across: float
    """The largest distance that it was found to span."""


def find_bridges(distances: Distances, cuts: Sequence[Cut]) -> list[Bridge]:
    """Among the poorest samples in single-linkage clusters of counts, which it cuts again."""
    if not distances.units.counts or (known := known_sites(distances)) is None:
        return []
    widest = min(cuts, key=lambda cut: cut.k).labels[distances.order]
    missing, size = known.total - known.counts, np.bincount(widest)[widest]
    ordinary = np.where(size > LARGE_CLUSTER, 2 * np.sort(missing)[len(missing) // 2], 0)
    poor = np.flatnonzero((missing > ordinary) & (size > 2))
    suspects = poor[np.argsort(known.counts[poor], kind="stable")[:MOST_SUSPECTS]]
    if not len(suspects):
        return []
    is_sound = np.isin(widest, widest[suspects])
    is_sound[suspects] = False
    sound = np.flatnonzero(is_sound)
    places = np.concatenate([sound, suspects[::-1]])
    parts = _clusters(distances, sound, [cut.line for cut in cuts])
    bridges = []
    for cluster in np.unique(widest[suspects]).tolist():
        own = np.flatnonzero(widest[places] == cluster)
        among, settled = distances.take(places[own]), own[own < len(sound)]
        for level, at, across in _put_back(among, [part[settled] for part in parts], cuts):
            place = places[own[at]]
            row, coverage = distances.order[place], known.counts[place] / known.total
            number = int(cuts[level].labels[row])
            bridges.append(Bridge(level, number, distances.names[row], float(coverage), across))
    return sorted(bridges, key=lambda bridge: (bridge.coverage, bridge.name, bridge.cut))


def _clusters(distances: Distances, places: Ints, thresholds: list[float]) -> list[Ints]:
    if not len(places):
        return [places] * len(thresholds)
    among = distances.take(places)
    with muted():
        cuts = cuts_without_tree(among, thresholds, {})
        return [cut.labels for cut in cuts or cut_tree(build(among, "single"), at=thresholds)]


def _put_back(
    among: Distances, settled: list[Ints], cuts: Sequence[Cut]
) -> Iterator[tuple[int, int, float]]:
    """The cut, place and span of each bridge. The first samples have their parts, for each cut."""
    count = len(settled[0])
    parts = [np.append(part, -np.arange(1, len(among) - count + 1)) for part in settled]
    is_in, found = np.ones((len(cuts), len(among)), np.bool_), []
    for at in range(max(count, 1), len(among)):
        row = among.tile(np.array([at]), range(at))[0]
        for level, (part, cut) in enumerate(zip(parts, cuts, strict=True)):
            close = np.flatnonzero((row <= cut.line) & is_in[level, :at])
            close = close[np.argsort(row[close], kind="stable")]
            joined, firsts = np.unique(part[close], return_index=True)
            if len(joined) > 1:
                ends = close[np.sort(firsts)[:MOST_PARTS_COMPARED]]
                direct = among.take(ends).tile(np.arange(len(ends)), range(len(ends)))
                if (is_short := row[ends, None] + row[ends] < direct).any():
                    found.append((level, at, ends[np.argwhere(is_short)].T, direct[is_short]))
                    is_in[level, at] = False
                    continue
            part[np.isin(part, joined)] = part[at]
    for level, at, (ones, others), spans in found:
        if (is_apart := parts[level][ones] != parts[level][others]).any():
            yield level, at, float(spans[is_apart].max())


def _percent(share: float) -> str:
    return f"{int(1000 * share) / 10:g}%"


def note_bridges(distances: Distances, cuts: Sequence[Cut]) -> None:
    bridges, clusters = find_bridges(distances, cuts), defaultdict(list)
    if not bridges:
        return
    for bridge in bridges:
        clusters[bridge.cut, bridge.cluster].append(bridge)
    lines = [
        f"{counted(len(clusters), 'cluster holds', 'clusters hold')} together only through samples "
        f"with missing data{', such as' if len(clusters) > MOST_CLUSTERS_IN_A_NOTE else ''}:"
    ]
    for (level, number), own in list(clusters.items())[:MOST_CLUSTERS_IN_A_NOTE]:
        size, across = (cuts[level].labels == number).sum(), max(each.across for each in own)
        named = listing([f"{each.name} ({_percent(each.coverage)} known)" for each in own])
        lines.append(
            f"At {cuts[level].line:g}, the {size:,} samples of cluster "
            f"{cuts[level].titles[number - 1]}, through {named}, between samples {across:,g} apart."
        )
    known = known_sites(distances)
    assert known is not None
    lines.append(
        f"The median sample is {_percent(float(np.median(known.counts)) / known.total)} known. "
        "Leave such samples out with --min-coverage or --exclude."
    )
    # Across more than twice the threshold, no filling of the gaps could keep both links.
    is_false = any(bridge.across > 2 * cuts[bridge.cut].line for bridge in bridges)
    note("bridged-clusters", "\n".join(lines), routine=not is_false)
