"""Single linkage, whose merges are the edges of the minimum spanning tree in order."""

import numpy as np

from phylohac.build.linkage.spanning import (
    Edges,
    Pairs,
    joined,
    lightest_forest,
    spanning_forest,
)
from phylohac.build.linkage.spanning_index import edges_by_index
from phylohac.build.linkage.tied_groups import find_leader
from phylohac.build.merges import NOISE, Merges, no_merges
from phylohac.model.condensed import frozen
from phylohac.model.distances import Distances, is_matrix_free
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import prepared, walking
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage

TILE = 2048


def single_linkage(values: Floats, n: int) -> tuple[Merges, bool]:
    """The merges of a condensed matrix in name order, and whether a tie shaped them."""
    return _merges_along(_edges_of_matrix(values, n), n)


def single_linkage_by_tiles(distances: Distances) -> tuple[Merges, bool]:
    """The same with no matrix."""
    return _merges_along(_edges_of_tiles(distances), len(distances))


def minimum_spanning_tree(distances: Distances) -> Edges:
    """Its edges between places in name order, by distance and then by those places."""
    n = len(distances)
    if is_matrix_free(distances):
        return lightest_forest(_edges_of_tiles(distances), n)
    return lightest_forest(_edges_of_matrix(distances.matrix.packed, n), n)


def _edges_of_matrix(values: Floats, n: int) -> Edges:
    rows = np.arange(n)
    pairs = Pairs(values.view(np.int64), rows * (2 * n - rows - 1) // 2, rows + 1, n)
    return spanning_forest(pairs)


def _edges_of_tiles(distances: Distances) -> Edges:
    """Some that include the tree's: an edge of the tree is in its tile's forest."""
    if (edges := edges_by_index(distances)) is not None:
        return edges
    n = len(distances)
    starts = range(0, n, TILE)
    tiles = [(row, column) for row in starts for column in starts if row <= column]
    forests: list[Edges] = []
    with stage("Clustering", len(tiles)) as advance:
        for forest in stream_tasks(_tile_forest, tiles, shared=(distances,), remote=True):
            forests.append(forest)
            if len(forests) > 2 * len(starts):
                forests = [lightest_forest(joined(*forests), n)]
            advance(1)
    return joined(*forests)


def _tile_forest(distances: Distances, corner: tuple[int, int]) -> Edges:
    rows, columns = (np.arange(start, min(start + TILE, len(distances))) for start in corner)
    bits = frozen(distances.tile(rows, range(columns[0], columns[-1] + 1)).ravel()).view(np.int64)
    local = np.arange(len(rows))
    if corner[0] == corner[1]:
        taxa, start, first = rows, local * (len(rows) + 1) + 1, local + 1
    else:
        taxa, start, first = np.append(rows, columns), local * len(columns), local * 0 + len(rows)
    forest = spanning_forest(Pairs(bits, start, first, len(taxa)))
    return Edges(forest.distance, taxa[forest.low], taxa[forest.high])


def _merges_along(edges: Edges, n: int) -> tuple[Merges, bool]:
    edges, merges = lightest_forest(edges, n), no_merges(n)
    prepared(_link, 5 * n)(edges.low, edges.high, np.arange(2 * n - 1), merges.parent)
    merges.height[n:] = edges.distance
    below, above = merges.height[n:-1], merges.height[merges.parent[n:-1]]
    return merges, bool(((below > 0) & (above <= below * (1 + NOISE))).any())


@walking
def _link(low: Ints, high: Ints, leader: Ints, parent: Ints) -> None:
    for edge in range(len(low)):
        for taxon in (low[edge], high[edge]):
            top = find_leader(leader, taxon)
            parent[top] = leader[top] = len(low) + 1 + edge
