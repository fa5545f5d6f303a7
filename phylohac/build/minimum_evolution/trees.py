"""The balanced minimum evolution tree of any distances, by the search that suits their number."""

import numpy as np

from phylohac.build.joining import neighbour_joining
from phylohac.build.merges import unrooted_tree
from phylohac.build.minimum_evolution.growth import growing_work, grown_tree, sample_order
from phylohac.build.minimum_evolution.search import Shortened, from_neighbour_joining, shorten
from phylohac.build.minimum_evolution.sweeps import shorten_exactly, sweep_from_tiles
from phylohac.build.minimum_evolution.topology import to_parents
from phylohac.build.tie_note import note_tie
from phylohac.model.distances import Distances, is_large_data
from phylohac.model.names import inverse
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints
from phylohac.runtime.progress import stage

MOST_TAXA_FOR_EVERY_SPR = 1_000
LAST_SWEEPS = 6


def minimum_evolution(distances: Distances) -> Tree:
    """The unrooted tree, with balanced branch lengths and any negative ones kept.

    With a matrix no NNI shortens it, nor, up to 1,000 taxa, any SPR move.
    """
    n = len(distances)
    if n <= 3:
        return neighbour_joining(distances)
    taxa = np.arange(n)
    if is_large_data(distances):
        taxa, found = _from_tiles(distances, LAST_SWEEPS)
    else:
        values = distances.matrix.packed
        start = from_neighbour_joining(values, n)
        small = n <= MOST_TAXA_FOR_EVERY_SPR
        found = shorten(start, values, radius=n) if small else shorten_exactly(start, values)
    if found.tied:
        note_tie()
    return _as_tree(distances, taxa, found)


def rough_tree(distances: Distances) -> Tree:
    """A quick unrooted tree of any number of taxa, from about 2,000 distances for each.

    It has a few more wrong splits than `minimum_evolution` gives, and never needs the matrix.
    """
    if len(distances) <= 3:
        return neighbour_joining(distances)
    return _as_tree(distances, *_from_tiles(distances, sweeps=1))


def _from_tiles(distances: Distances, sweeps: int) -> tuple[Ints, Shortened]:
    n, taxa = len(distances), sample_order(len(distances))
    with stage("Growing the tree", growing_work(n) + sweeps * (2 * n - 3)) as advance:
        found = sweep_from_tiles(distances, taxa, grown_tree(distances, taxa, advance), advance)
        for _ in range(sweeps - 1):
            found = sweep_from_tiles(distances, taxa, found.onward, advance)
    return taxa, found


def _as_tree(distances: Distances, taxa: Ints, found: Shortened) -> Tree:
    """Tip t of what was found is the taxon at place `taxa[t]` in name order."""
    parent, length = to_parents(found.onward, found.length)
    nodes = np.append(inverse(distances.order[taxa]), np.arange(len(taxa), len(parent)))
    return unrooted_tree(distances, parent[nodes], length[nodes])
