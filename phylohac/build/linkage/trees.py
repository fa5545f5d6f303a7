"""Choose the algorithm for a linkage, and turn its merges into a tree."""

import numpy as np

from phylohac.build.linkage.agglomeration import agglomerate
from phylohac.build.linkage.chain import RowReader, follow_chains
from phylohac.build.linkage.cluster_matrix import matrix_of_taxa
from phylohac.build.linkage.formulas import SMALLEST, Linkage
from phylohac.build.linkage.single import single_linkage, single_linkage_by_tiles
from phylohac.build.merges import Merges, Taxa, linkage_tree, no_merges
from phylohac.build.tie_note import note_tie
from phylohac.model.distances import Distances
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats, Ints


def linkage_from_matrix(linkage: Linkage, matrix: DistanceMatrix) -> Tree:
    if linkage.total == SMALLEST and not linkage.merge_ties:
        return _tree(linkage, matrix, *single_linkage(matrix.packed, len(matrix)))
    return _tree(linkage, matrix, *agglomerate(linkage, matrix.packed, len(matrix)))


def linkage_from_tiles(linkage: Linkage, distances: Distances) -> Tree:
    """Each distance is computed once, when it is needed, and none is kept."""
    n = len(distances)
    if linkage.total == SMALLEST:
        return _tree(
            linkage, distances, *single_linkage_by_tiles(type(distances).tile, distances, n)
        )

    def among(kept: Ints) -> RowReader:
        remaining = distances.take(kept)

        def read(i: int, row: Floats) -> None:
            row[:] = remaining.tile(np.array([i]), range(len(kept)))[0]

        return read

    merges = no_merges(n)
    tied = follow_chains(linkage, matrix_of_taxa(np.empty(0), n, linkage), among, merges)
    return _tree(linkage, distances, merges, tied)


def _tree(linkage: Linkage, taxa: Taxa, merges: Merges, tied: bool) -> Tree:
    if tied:
        note_tie()
    band = merges.height_max if linkage.merge_ties else None
    return linkage_tree(taxa, merges.parent, merges.height, band)
