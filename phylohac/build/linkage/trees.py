"""Choose the algorithm for a linkage, and turn its merges into a tree."""

import numpy as np

from phylohac.build.linkage.agglomeration import agglomerate
from phylohac.build.linkage.chain import computed_rows, follow_chains
from phylohac.build.linkage.cluster_matrix import matrix_of_taxa
from phylohac.build.linkage.formulas import SMALLEST, Linkage
from phylohac.build.linkage.single import single_linkage, single_linkage_by_tiles
from phylohac.build.merges import Merges, linkage_tree, no_merges
from phylohac.build.tie_note import note_tie
from phylohac.model.distances import Distances, is_matrix_free
from phylohac.model.tree import Tree
from phylohac.runtime.settings import current


def agglomerative_tree(linkage: Linkage, distances: Distances) -> Tree:
    is_single = linkage.total == SMALLEST and not linkage.merge_ties
    on_cluster = is_single and current().scheduler and not distances.is_stored
    if (is_matrix_free(distances) or on_cluster) and not (linkage.centred or linkage.merge_ties):
        merges, tied = _from_tiles(linkage, distances)
    elif is_single:
        merges, tied = single_linkage(distances.matrix.packed, len(distances))
    else:
        merges, tied = agglomerate(linkage, distances.matrix.packed, len(distances))
    if tied:
        note_tie()
    band = merges.height_max if linkage.merge_ties else None
    return linkage_tree(distances, merges.parent, merges.height, band)


def _from_tiles(linkage: Linkage, distances: Distances) -> tuple[Merges, bool]:
    """Distances are computed when they are needed, and none is kept."""
    n = len(distances)
    if linkage.total == SMALLEST:
        return single_linkage_by_tiles(distances)
    merges, taxa = no_merges(n), matrix_of_taxa(np.empty(0), n, linkage)
    tied = follow_chains(linkage, taxa, computed_rows(distances), merges)
    return merges, tied
