"""Each site's rate of change on a tree, by empirical Bayes (Mayrose et al. 2004)."""

from typing import NamedTuple

import numpy as np

from phylohac.measure.planes import Census, census, letter_codes
from phylohac.measure.substitution import Process
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Bytes, Floats, Ints, Words
from phylohac.runtime.parallel import map_tasks

# The rates that are tried at each site, and the gamma distributions that they may follow.
RATES = np.geomspace(0.02, 24, 14)
SHAPES = (0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.3, 1.6, 2.0, 3.0, 5.0, 10.0, 20.0)
# The first tree's branches are too short where changes were hidden, so the mean may be above 1.
MEANS = (1.0, 1.1, 1.2, 1.35, 1.5, 1.75, 2.0, 2.5, 3.0)
MOST_SITES_FOR_THE_SHAPE = 4000
SITES_A_TASK = 512
# Constant sites are alike if they hold one letter, and are known in as many sixteenths of the tips.
SHARES = 16


class SiteRates(NamedTuple):
    rates: Floats
    """Each site's mean, given its letters. Their own mean is 1."""
    squares: Floats
    """Each site's mean square, which is larger where the rate is in doubt."""
    shape: float
    """Of the gamma distribution that fits best."""


def site_rates(planes: Words, n_sites: int, tree: Tree, process: Process) -> SiteRates:
    """The tree's tips are the planes' sequences, in order."""
    found = census(planes, n_sites)
    lengths = np.maximum(tree.length[:-1], 0.1 / n_sites)
    chances = process.joint(np.outer(lengths, RATES)) / process.frequencies[:, None]
    likelihoods, pattern = _by_pattern(planes, found, tree, chances, process.frequencies)
    seen = pattern[found.seen]
    counts = np.bincount(seen[_some(len(seen))])
    typical = likelihoods[:, np.flatnonzero(counts)]

    def fit(shape_and_mean: tuple[float, float]) -> float:
        mixed = np.einsum("r,rs->s", _prior(*shape_and_mean), typical)
        return float((counts[counts > 0] * np.log(mixed)).sum())

    shape, mean = max(((shape, mean) for shape in SHAPES for mean in MEANS), key=fit)
    likelihoods *= _prior(shape, mean)[:, None]
    likelihoods /= likelihoods.sum(axis=0)
    rates, squares = np.einsum("pr,rs->ps", [RATES, RATES**2], likelihoods)[:, pattern]
    overall = rates[found.seen].mean()
    return SiteRates(rates / overall, squares / overall**2, shape)


def _some(count: int) -> Ints | slice:
    """Drawn at random, since every third site would be one codon position."""
    if count <= MOST_SITES_FOR_THE_SHAPE:
        return slice(None)
    return np.random.default_rng(0).integers(count, size=MOST_SITES_FOR_THE_SHAPE)


def _prior(shape: float, mean: float) -> Floats:
    """The gamma distribution on `RATES`. The first stands for all slower rates too."""
    density = RATES**shape * np.exp(-shape * RATES / mean)
    density[0] /= 1 - (RATES[0] / RATES[1]) ** shape
    prior: Floats = density / density.sum()
    return prior


def _by_pattern(
    planes: Words, found: Census, tree: Tree, chances: Floats, frequencies: Floats
) -> tuple[Floats, Ints]:
    """[rate, pattern] of likelihoods, and each site's pattern. Constant sites share a few."""
    n, size = len(tree), len(frequencies)
    everywhere = np.tile(np.arange(size, dtype=np.uint8), (n, 1))
    constant = _pruned(tree, chances, frequencies, everywhere)
    thinned = constant[:, :, None] ** np.linspace(0, 1, SHARES + 1)

    def at_varying(sites: Ints) -> Floats:
        return _pruned(tree, chances, frequencies, letter_codes(planes, sites))

    def at_constant(sites: Ints) -> Ints:
        codes = letter_codes(planes, sites)
        others = np.maximum(np.count_nonzero(codes < size, axis=0) - 1, 0)
        letter = codes.min(axis=0).astype(np.int64) % size
        share: Ints = np.rint(others * (SHARES / (n - 1))).astype(np.int64)
        return np.ravel_multi_index((letter, share), (size, SHARES + 1))

    pattern, varying = np.empty(len(found.seen), np.int64), np.flatnonzero(found.varying)
    pattern[varying] = thinned[0].size + np.arange(len(varying))
    pieces = _pieces(np.flatnonzero(~found.varying), 16 * SITES_A_TASK)
    pattern[~found.varying] = np.concatenate(map_tasks(at_constant, pieces))
    parts = map_tasks(at_varying, _pieces(varying, SITES_A_TASK), label="Estimating rates")
    return np.hstack([thinned.reshape(len(RATES), -1), *parts]), pattern


def _pieces(sites: Ints, size: int) -> list[Ints]:
    return np.array_split(sites, len(sites) // size + 1)


def _pruned(tree: Tree, chances: Floats, frequencies: Floats, codes: Bytes) -> Floats:
    """[rate, site] is the likelihood, up to a factor for each site (Felsenstein 1981).

    `chances[node, rate, a, b]` is that of letter b at a node whose parent has a.
    """
    below: dict[int, Floats] = {}
    unknown = np.ones((len(RATES), len(frequencies), 1))
    parents = tree.parent.tolist()
    for node in tree.walk.preorder[:0:-1].tolist():
        if node < len(tree):
            passed = np.concatenate([chances[node], unknown], axis=2).take(codes[node], axis=2)
        else:
            partial = below.pop(node)
            partial *= 1 / partial.max(axis=(0, 1))
            passed = chances[node] @ partial
        if parents[node] in below:
            passed *= below[parents[node]]
        below[parents[node]] = passed
    likelihoods: Floats = np.einsum("a,ras->rs", frequencies, below[tree.root])
    likelihoods /= likelihoods.max(axis=0)
    return likelihoods
