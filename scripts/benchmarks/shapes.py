"""Simulated inputs for the benchmarks. Matrices are condensed, with their taxa in random order."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import pdist, squareform

from phylohac.runtime.arrays import Floats

Generator = np.random.Generator


def taxon_names(n: int) -> list[str]:
    return [f"t{number}" for number in range(1, n + 1)]


def _path_lengths(n: int, rng: Generator, branch: Callable[[], float]) -> Floats:
    """Tip-to-tip distances on a tree that joins random pairs."""
    square, depth = np.zeros((n, n)), np.zeros(n)
    clades = [np.array([tip]) for tip in range(n)]
    while len(clades) > 1:
        left, right = (clades.pop(rng.integers(len(clades))) for _ in range(2))
        depth[left] += branch()
        depth[right] += branch()
        across = depth[left, None] + depth[right]
        square[np.ix_(left, right)], square[np.ix_(right, left)] = across, across.T
        clades.append(np.concatenate([left, right]))
    return squareform(square, checks=False)


def tree_like(n: int, rng: Generator) -> Floats:
    paths = _path_lengths(n, rng, lambda: rng.exponential(0.05))
    return paths * rng.lognormal(0, 0.02, len(paths))


def snp(n: int, rng: Generator) -> Floats:
    return _path_lengths(n, rng, lambda: rng.poisson(1.5))


def growing_gaps(n: int, rng: Generator) -> Floats:
    return pdist(rng.permutation(np.arange(n, dtype=float) ** 2)[:, None])


def star(n: int, rng: Generator) -> Floats:
    arms = rng.permutation(np.append(0.0, 1 + rng.random(n - 1)))
    return squareform(arms[:, None] + arms, checks=False)


SHAPES: dict[str, Callable[[int, Generator], Floats]] = {
    "tree-like": tree_like,
    "SNP": snp,
    "2-D": lambda n, rng: pdist(rng.random((n, 2))),
    "50-D": lambda n, rng: pdist(rng.normal(size=(n, 50))),
    "uniform": lambda n, rng: rng.random(n * (n - 1) // 2),
    "all equal": lambda n, rng: np.ones(n * (n - 1) // 2),
    "growing gaps": growing_gaps,
    "star": star,
}
