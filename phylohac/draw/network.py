"""A minimum spanning tree on the page: identical samples as one node, and no line crossing another.

Working inward from the leaves, each node gives each of its subtrees a wedge of its own, and
lengthens their lines until the wedges fit around it. The result is then packed closer.
"""

from typing import NamedTuple

import numpy as np

from phylohac.draw.packing import CLEAR_POINTS, Places, packed
from phylohac.model.distances import Distances
from phylohac.runtime.arrays import Floats, Ints

# In radians: what a node keeps free for the line to its parent, and most between two subtrees.
STEM_ANGLE = 0.5
WIDEST_GAP = 0.9
GROWTH = 1.08


class Network(NamedTuple):
    """Its nodes are numbered outward from the most central, so parents come first."""

    node_of: Ints
    """For each sample."""
    parent: Ints
    """For each node; -1 for the first."""
    distance: Floats
    """From each node to its parent."""


def network_of(
    n: int, one: Ints, other: Ints, distance: Floats, kind: Ints | None = None
) -> Network:
    """From the edges of a tree of n samples. Edges of 0 join those of a `kind` into a node."""
    kind = np.zeros(n, np.int64) if kind is None else kind
    links: list[list[tuple[int, float]]] = [[] for _ in range(n)]
    for a, b, apart in zip(one.tolist(), other.tolist(), distance.tolist(), strict=True):
        links[a].append((b, apart))
        links[b].append((a, apart))
    size, visits = [1] * n, _outward(links, 0)
    for sample, above, _ in visits[:0:-1]:
        size[above] += size[sample]
    centre = next(sample for sample, _, _ in reversed(visits) if 2 * size[sample] > n)
    node_of, parent, lengths = np.zeros(n, np.int64), [-1], [0.0]
    for sample, above, apart in _outward(links, centre)[1:]:
        is_new = apart > 0 or kind[sample] != kind[above]
        node_of[sample] = len(parent) if is_new else node_of[above]
        if is_new:
            parent.append(node_of[above])
            lengths.append(apart)
    return Network(node_of, np.array(parent), np.array(lengths))


def identical_kinds(network: Network, distances: Distances) -> Ints:
    """Number the samples of each node so that no two with one number differ.

    A sample with missing data can be at 0 from two others that are far apart.
    """
    kind = np.zeros(len(distances), np.int64)
    for node in np.flatnonzero(np.bincount(network.node_of) > 2).tolist():
        members = np.flatnonzero(network.node_of == node)
        among = distances.take(members)
        for at in range(1, len(members)):
            differing = kind[members[:at]][among.tile(np.array([at]), range(at))[0] > 0]
            kind[members[at]] = np.setdiff1d(np.arange(len(differing) + 1), differing)[0]
    return kind


def _outward(links: list[list[tuple[int, float]]], start: int) -> list[tuple[int, int, float]]:
    """Each sample, the one from which it is reached, and their distance."""
    visits = [(start, -1, 0.0)]
    for sample, above, _ in visits:
        visits += [(below, sample, apart) for below, apart in links[sample] if below != above]
    return visits


class _Subtree(NamedTuple):
    nodes: Ints
    places: Places
    """From its top node, whose parent lies along the negative real axis."""
    radii: Floats

    def wedge(self, length: float) -> tuple[float, float]:
        """The angles between which it lies, seen from a parent this far off."""
        seen = self.places + length
        angle, half = np.angle(seen), np.arcsin((self.radii + CLEAR_POINTS) / np.abs(seen))
        return (angle - half).min(), (angle + half).max()


def node_places(parent: Ints, radii: Floats, lines: Floats) -> Places:
    """Where the discs stand. The visible part of each one's line is at least as long as given."""
    below: list[list[_Subtree]] = [[] for _ in parent]
    for node in reversed(range(len(parent))):
        parts = sorted(below[node], key=lambda part: -len(part.nodes))
        parts = parts[1::2][::-1] + parts[::2]  # The largest in the middle.
        fan = _fanned(parts, radii[node], lines, is_top=node == 0)
        nodes = np.concatenate([[node], *(part.nodes for part in parts)])
        whole = _Subtree(nodes, np.concatenate([[0j], *fan]), radii[nodes])
        below[node] = []
        below[parent[node]].append(whole)
    places = whole.places[np.argsort(whole.nodes)]
    return packed(parent, places, radii, lines + radii + radii[parent])


def _fanned(parts: list[_Subtree], radius: float, lines: Floats, is_top: bool) -> list[Places]:
    """The places of subtrees around a node at 0."""
    if not parts:
        return []
    room = 2 * np.pi - (0 if is_top else STEM_ANGLE)
    least = radius + np.array(
        [
            max(lines[nodes[0]] + radii[0], (radii - places.real).max() + CLEAR_POINTS)
            for nodes, places, radii in parts
        ]
    )
    # The lines are shortest in sum when each goes by the square root of its subtree's width.
    weights = np.sqrt([np.ptp(part.places.imag) + 2 * part.radii.max() for part in parts])
    scale = (least / weights).min()
    while True:
        lengths = np.maximum(least, scale * weights)
        low, high = np.array(list(map(_Subtree.wedge, parts, lengths))).T
        if (spare := room - (high - low).sum()) >= 0:
            break
        scale *= GROWTH
    gap = spare / len(parts) if is_top else min(spare / len(parts), WIDEST_GAP)
    ends = np.cumsum(high - low + gap)
    turns = np.exp(1j * (ends - high - (ends[-1] + gap) / 2))
    return [(part.places + at) * turn for part, at, turn in zip(parts, lengths, turns, strict=True)]
