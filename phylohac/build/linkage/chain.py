"""The nearest-neighbour chain (Murtagh 1983), holding rows only for the clusters it has reached.

It is quadratic on any input, and uses each distance once, so they need not be stored.
"""

import numpy as np

from phylohac.build.linkage.chain_rows import NONE, RowStore, Tiles, TileSource
from phylohac.build.linkage.chain_steps import ChainStatus, Clusters, Held, follow
from phylohac.build.linkage.cluster_matrix import ClusterMatrix
from phylohac.build.linkage.formulas import Linkage, height_of
from phylohac.build.linkage.read_ahead import ReadAhead
from phylohac.build.merges import Merges
from phylohac.model.condensed import fill_tile
from phylohac.model.distances import Distances
from phylohac.runtime import progress
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import prepared

MERGES_BEFORE_FORECAST = 2_000


def computed_rows(distances: Distances) -> TileSource:
    """Taxa are made up to a multiple of eight, so that each plane starts on a cache line."""
    return lambda kept: distances.take(np.pad(kept, (0, -len(kept) % 8), "edge")).tile


def stored_rows(matrix: ClusterMatrix) -> TileSource:
    n = len(matrix.mass)
    fill = prepared(fill_tile, n * n)

    def among(kept: Ints) -> Tiles:
        def tile_at(rows: Ints, columns: range) -> Floats:
            wanted = kept[columns.start : columns.stop]
            span = np.empty((len(rows), wanted[-1] + 1 - wanted[0]))
            fill(matrix.values, n, kept[rows], int(wanted[0]), span)
            tile: Floats = span.take(wanted - wanted[0], axis=1)
            return tile * tile if matrix.to_square else tile

        return tile_at

    return among


def follow_chains(
    linkage: Linkage, matrix: ClusterMatrix, source: TileSource, merges: Merges
) -> bool:
    """Finish `merges` for a reducible linkage, and say whether a tie shaped them."""
    n = len(matrix.mass)
    store, steps = RowStore(linkage, source, n), prepared(follow, 4 * n * n)
    clusters = _unreached(linkage, matrix, store.space)
    status = ChainStatus(length=1, held=0, merged=0, put_off=0, tied=False)
    ahead = ReadAhead()
    with progress.stage("Clustering", n * n - 1) as advance:
        while (before := status.merged) < n - 1:
            store.add(ahead.columns(store.rows, clusters, status), status.put_off)
            store.compact(n - status.held - status.merged)
            status = steps(linkage, clusters, store.rows, status._replace(put_off=0))
            if before < MERGES_BEFORE_FORECAST <= status.merged:
                store.require(status.held / status.merged * n * n / 4)
            advance((n - before) ** 2 - (n - status.merged) ** 2)
    _record_in_order(linkage, clusters, matrix.node.tolist(), merges)
    return status.tied


def _unreached(linkage: Linkage, matrix: ClusterMatrix, space: Floats) -> Clusters:
    n = len(matrix.mass)
    return Clusters(
        mass=matrix.mass.copy(),
        within=matrix.within.copy(),
        heaviest=float(matrix.mass.max()),
        lost_at=np.full(n, np.inf),
        place_of=np.full(n, NONE),
        held=Held(np.full(n, NONE), np.full(n, NONE), np.empty(n), space, np.empty((2, n))),
        chain=np.zeros(2 * n, np.int64),
        pairs=np.empty((n - 1, 2), np.int64),
        keys=np.empty((n - 1, 2)),
    )


def _record_in_order(linkage: Linkage, clusters: Clusters, node: list[int], merges: Merges) -> None:
    """Sort the merges as the closest-pair rule would have made them, children first."""
    found = list(zip(*clusters.pairs.T.tolist(), *clusters.keys.T.tolist(), strict=True))
    latest = [(-1.0, 0, 0)] * len(node)
    turns = []
    for x, y, key, _ in found:
        latest[x] = max((key, x, y), latest[x], latest[y])
        turns.append(latest[x])
    in_order = sorted(range(len(found)), key=turns.__getitem__)
    for new, at in enumerate(in_order, len(merges.parent) - len(found)):
        x, y, _, key = found[at]
        merges.parent[node[x]] = merges.parent[node[y]] = node[x] = new
        merges.height[new] = height_of(linkage, key)
