"""The linkages beside fastcluster."""

from functools import lru_cache, partial

import fastcluster
import numpy as np
from harness import Contest, Job, Setup
from scipy.cluster.hierarchy import cophenet
from shapes import SHAPES, taxon_names

import phylohac as ph
from phylohac.runtime.arrays import Floats

PEER_METHODS = {
    "upgma": "average",
    "wpgma": "weighted",
    "single": "single",
    "complete": "complete",
    "ward": "ward",
    "centroid": "centroid",
    "median": "median",
    "joint-between-within": "ward",
}
TARGETS = {"tree-like": 4, "SNP": 4, "2-D": 2, "50-D": 2, "uniform": 2}
TIED_SHAPES = ("SNP", "all equal", "growing gaps")


@lru_cache(maxsize=1)
def simulated(shape: str, n: int, seed: int) -> Floats:
    return SHAPES[shape](n, np.random.default_rng(seed))


def by_peer(values: Floats, method: str) -> Floats:
    """fastcluster has no unsquared Ward, so it is given roots, as in `contest`."""
    merges = fastcluster.linkage(values, PEER_METHODS[method])
    if method == "joint-between-within":
        merges[:, 2] **= 2
    return merges


def same_tree(tree: ph.Tree, merges: Floats) -> bool:
    return np.allclose(cophenet(ph.to_linkage(tree)), cophenet(merges), rtol=1e-9, atol=0)


def peer_accepts(tree: ph.Tree, values: Floats, method: str) -> bool:
    """Ties allow many trees. Shrink each pair by a hair, the more the earlier we merge it, and
    the peer must arrive at our heights.
    """
    merges = ph.to_linkage(tree)
    heights = merges[:, 2].copy()
    merges[:, 2] = np.linspace(1 - 1e-8, 1, len(merges))
    theirs = by_peer(values * cophenet(merges), method)[:, 2]
    return np.allclose(np.sort(heights), np.sort(theirs), rtol=1e-4, atol=0)


def contest(shape: str, method: str, from_array: bool, setup: Setup) -> Contest:
    n = setup.taxa(10_000)
    values = simulated(shape, n, setup.seed)
    names = np.random.default_rng(setup.seed).permutation(taxon_names(n)).tolist()
    matrix = ph.DistanceMatrix(values, names)
    given = np.sqrt(values) if method == "joint-between-within" else values
    return Contest(
        lambda: ph.build_tree(ph.DistanceMatrix(values, names) if from_array else matrix, method),
        lambda: by_peer(given, method),
        lambda tree, merges: (
            peer_accepts(tree, given, method) if shape in TIED_SHAPES else same_tree(tree, merges)
        ),
    )


def merged_ties(method: str, setup: Setup) -> Contest:
    matrix = ph.DistanceMatrix(simulated("SNP", setup.taxa(10_000), setup.seed))

    def identical_taxa(tree: ph.Tree) -> list[int]:
        return ph.cut(tree, at=0).tolist()

    return Contest(
        lambda: ph.build_tree(matrix, method, ties="merge"),
        lambda: ph.build_tree(matrix, method),
        lambda merged, binary: identical_taxa(merged) == identical_taxa(binary),
    )


JOBS = [
    Job(
        f"{'DistanceMatrix + ' * from_array}{method}, {shape}, 10,000",
        "fastcluster",
        2 if from_array else TARGETS.get(shape, 1),
        partial(contest, shape, method, from_array),
    )
    for shape in SHAPES
    for from_array in ([False, True] if shape in ("tree-like", "SNP") else [False])
    for method in PEER_METHODS
] + [
    Job(
        f"{method} --ties merge, SNP, 10,000", "our binary tree", 0.33, partial(merged_ties, method)
    )
    for method in PEER_METHODS
]
