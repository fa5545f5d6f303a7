"""The linkages beside fastcluster."""

from functools import lru_cache, partial

import fastcluster
import numpy as np
from harness import Contest, Job, Setup
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform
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
SQUARED = ("ward", "centroid", "median")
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


def lance_williams(
    method: str, ac: Floats, bc: Floats, ab: float, a: float, b: float, c: Floats
) -> Floats:
    """The distances to every cluster once A and B, of sizes a and b, have merged."""
    match PEER_METHODS[method]:
        case "single":
            return np.minimum(ac, bc)
        case "complete":
            return np.maximum(ac, bc)
        case "ward":
            return ((a + c) * ac + (b + c) * bc - c * ab) / (a + b + c)
    share = a / (a + b) if method in ("upgma", "centroid") else 0.5
    return share * ac + (1 - share) * (bc - share * ab * (method in SQUARED))


def follows_the_definition(tree: ph.Tree, values: Floats, method: str) -> bool:
    """Ties allow many trees, and the peer's is only one. So replay our merges: each must be at
    its pair's distance, and no two clusters may stand nearer than a merge that they outlive.
    """
    merges, n, power = ph.to_linkage(tree), len(tree), 2 if method in SQUARED else 1
    square, floors = squareform(values**power), merges[:, 2] ** power * (1 - 1e-9)
    ends = np.full(2 * n - 1, n - 2)
    ends[merges[:, :2].astype(int)] = np.arange(n - 1)[:, None]
    row_of, size, end = list(range(n)), np.ones(n), ends[:n].copy()

    def too_near(x: int, highest: Floats) -> bool:
        rivals = (size > 0) & (np.arange(n) != x)
        return bool((square[x] < highest[np.minimum(end, end[x])])[rivals].any())

    highest = np.maximum.accumulate(floors)
    if any(too_near(x, highest) for x in range(n)):
        return False
    for step, (left, right, height, _) in enumerate(merges):
        x, y = row_of[int(left)], row_of[int(right)]
        if not np.isclose(square[x, y], height**power, rtol=1e-9, atol=0):
            return False
        square[x] = square[:, x] = lance_williams(
            method, square[x], square[y], square[x, y], size[x], size[y], size
        )
        size[x], size[y], end[x] = size[x] + size[y], 0, ends[n + step]
        row_of.append(x)
        highest[step + 1 :] = np.maximum.accumulate(floors[step + 1 :])
        if too_near(x, highest):
            return False
    return True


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
            same_tree(tree, merges)
            or (shape in TIED_SHAPES and follows_the_definition(tree, values, method))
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
