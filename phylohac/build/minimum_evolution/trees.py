"""The balanced minimum evolution tree of any distances, by the search that suits their number."""

import numpy as np

from phylohac.build.joining import joined_branches, neighbour_joining
from phylohac.build.merges import unrooted_tree
from phylohac.build.minimum_evolution.growth import growing_work, grown_tree, sample_order
from phylohac.build.minimum_evolution.search import Shortened, shorten
from phylohac.build.minimum_evolution.sweeps import shorten_exactly, sweep_from_tiles
from phylohac.build.minimum_evolution.topology import from_parents, to_parents
from phylohac.build.minimum_evolution.twins import first_twins, with_twins
from phylohac.build.tie_note import note_tie
from phylohac.model.distances import Distances, is_large_data
from phylohac.model.editing import prune
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import inverse
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints
from phylohac.runtime.progress import stage

MOST_TAXA_FOR_EVERY_SPR = 1_000
LAST_SWEEPS = 6


def minimum_evolution(distances: Distances) -> Tree:
    """The unrooted tree, with balanced branch lengths and any negative ones kept.

    Identical taxa form a clade. With a matrix no NNI among the rest shortens the tree, nor, up to
    1,000 of them, any SPR move.
    """
    n = len(distances)
    if n <= 3:
        return neighbour_joining(distances)
    twin = first_twins(distances)
    # The search needs three taxa, which have only one tree.
    aside = np.flatnonzero(twin != np.arange(n))[: n - 3]
    kept = np.delete(np.arange(n), aside)
    if is_large_data(distances):
        kept = kept[sample_order(len(kept))]
        found = _from_tiles(distances, kept)
    else:
        found = _from_matrix(distances.matrix, kept)
    if found.tied:
        note_tie()
    taxa = np.append(kept, aside)  # Tip t is the taxon at place `taxa[t]`.
    found = with_twins(found, inverse(taxa)[twin[aside]])
    parent, length = to_parents(found.onward, found.length)
    nodes = np.append(inverse(distances.order[taxa]), np.arange(n, len(parent)))
    return unrooted_tree(distances, parent[nodes], length[nodes])


def _from_matrix(matrix: DistanceMatrix, kept: Ints) -> Shortened:
    """It starts from NJ's tree of all the taxa, so it never ends longer than that."""
    joined = unrooted_tree(matrix, *joined_branches(matrix.packed, matrix.order)[:2])
    start, n = from_parents(prune(joined, matrix.order[kept]).parent), len(kept)
    values = (matrix.take(kept) if n < len(matrix) else matrix).packed
    if n <= MOST_TAXA_FOR_EVERY_SPR:
        return shorten(start, values, radius=n)
    return shorten_exactly(start, values)


def _from_tiles(distances: Distances, taxa: Ints) -> Shortened:
    n = len(taxa)
    with stage("Growing the tree", growing_work(n) + LAST_SWEEPS * (2 * n - 3)) as advance:
        found = sweep_from_tiles(distances, taxa, grown_tree(distances, taxa, advance), advance)
        for _ in range(LAST_SWEEPS - 1):
            found = sweep_from_tiles(distances, taxa, found.onward, advance)
    return found
