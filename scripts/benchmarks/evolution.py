"""Sequences simulated on known trees, under the fitted model's assumptions and against them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from shapes import Generator
from yule import yule_tree

from phylohac.measure.planes import AMINO_ACIDS
from phylohac.measure.substitution import Process, published
from phylohac.model.alignment import Alignment
from phylohac.model.tree import Tree

# A to C, G and T, C to G and T, and G to T; and the shares of A, C, G and T.
GTR = Process.of(np.array([1.3, 4.0, 0.8, 1.1, 5.0, 1.0]), np.array([0.3, 0.2, 0.22, 0.28]))
MITOCHONDRIAL = Process.of(np.array([2, 20, 2, 0.5, 25, 1.0]), np.array([0.34, 0.3, 0.1, 0.26]))
JUKES_CANTOR = Process.of(np.ones(6), np.ones(4))
PROFILES = 10


def with_lengths(tree: Tree, length: np.ndarray) -> Tree:
    return Tree(tree.names, tree.parent, length, rooted=True)


def long_tips(n: int, height: float, rng: Generator) -> Tree:
    """A rapid radiation: short inner branches, and long ones to the tips."""
    tree = yule_tree(n, height / 2, rng)
    tips = np.pad(rng.exponential(height / 2, n), (0, n - 1))
    return with_lengths(tree, tree.length + tips)


def uneven_rates(n: int, height: float, rng: Generator) -> Tree:
    """Far from a clock, so that long branches attract each other."""
    tree = yule_tree(n, height, rng)
    return with_lengths(tree, tree.length * rng.lognormal(-0.5, 1.0, 2 * n - 1))


def ladder(n: int, height: float, rng: Generator) -> Tree:
    """Each inner node has a tip, as in a virus that is sampled over many years."""
    parent = np.concatenate([[n], np.arange(n, 2 * n - 1), np.arange(n + 1, 2 * n - 1), [-1]])
    length = rng.exponential(height / n, 2 * n - 1) * np.where(np.arange(2 * n - 1) < n, 5, 1)
    length[-1] = np.nan
    return Tree(yule_tree(n, height, rng).names, parent, length, rooted=True)


class Setting(NamedTuple):
    taxa: int = 200
    sites: int = 1000
    height: float = 0.4
    shape: Callable[[int, float, Generator], Tree] = yule_tree
    process: Process = GTR
    gamma: float | None = 0.5
    rate_shifts: float = 0.0
    """How often a site draws a new rate, for each unit of branch length."""
    drift: float = 0.0
    """How far the frequencies of the letters wander along the branches."""
    profiles: bool = False
    """Whether each site favours letters of its own."""
    gaps: bool = False
    fragments: float = 0.0
    """The share of the sequences that have only the first quarter of the sites."""

    @property
    def is_protein(self) -> bool:
        return len(self.process.frequencies) > 4


def simulate(setting: Setting, seed: int) -> tuple[Tree, Alignment]:
    rng = np.random.default_rng([seed, setting.taxa, round(100 * setting.height)])
    tree = setting.shape(setting.taxa, setting.height, rng)
    processes = [setting.process]
    if setting.profiles:
        size = len(setting.process.frequencies)
        processes = [_favouring(setting.process, rng.normal(0, 1.2, size)) for _ in range(PROFILES)]
    sites = setting.sites // len(processes)
    states = np.hstack([_evolved(tree, process, sites, setting, rng) for process in processes])
    letters = np.frombuffer((AMINO_ACIDS if setting.is_protein else "ACGT").encode(), np.uint8)
    rows = letters[states[:, rng.permutation(states.shape[1])]]
    if setting.gaps:
        _make_gaps(rows, tree, rng)
    rows[rng.random(len(rows)) < setting.fragments, setting.sites // 4 :] = ord("-")
    return tree, Alignment(tree.names, rows)


def _favouring(process: Process, logarithms: np.ndarray) -> Process:
    return Process.of(process.exchange, process.frequencies * np.exp(logarithms))


def _evolved(
    tree: Tree, process: Process, sites: int, setting: Setting, rng: Generator
) -> np.ndarray:
    def rates(count: int) -> np.ndarray:
        shape = setting.gamma
        return rng.gamma(shape, 1 / shape, count) if shape else np.ones(count)

    size = len(process.frequencies)
    at = {tree.root: (rng.choice(size, sites, p=process.frequencies), rates(sites), process)}
    for node in range(tree.root - 1, -1, -1):
        (states, rate, process), length = at[tree.parent[node]], tree.length[node]
        if setting.rate_shifts:
            kept = rng.random(sites) < np.exp(-setting.rate_shifts * length)
            rate = np.where(kept, rate, rates(sites))
        if setting.drift:
            process = _favouring(process, rng.normal(0, setting.drift * np.sqrt(length), size))
        decay = np.exp(np.outer(rate * length, process.eigenvalues))
        chances = (process.vectors[states] * decay) @ process.vectors.T
        totals = chances.cumsum(axis=1)
        drawn = (totals < rng.random((sites, 1)) * totals[:, -1:]).sum(axis=1)
        at[node] = drawn, rate, process
    return np.array([at[tip][0] for tip in range(len(tree))], np.uint8)


def _make_gaps(rows: np.ndarray, tree: Tree, rng: Generator) -> None:
    """Deletions that clades share, and ragged ends of up to a quarter of the sites each."""
    sites = rows.shape[1]
    for node in rng.integers(tree.root, size=len(tree)):
        start = rng.integers(sites)
        rows[tree.walk.tips_of(node), start : start + rng.geometric(0.1)] = ord("-")
    for row, (head, tail) in zip(rows, rng.integers(sites // 4, size=(len(rows), 2)), strict=True):
        row[:head] = row[sites - tail :] = ord("-")


SETTINGS = {
    "Height 0.1": Setting(height=0.1),
    "Height 0.4": Setting(),
    "Height 1.0": Setting(height=1.0),
    "20 taxa, 500 sites": Setting(taxa=20, sites=500),
    "1,000 taxa": Setting(taxa=1000),
    "Long tips": Setting(taxa=100, shape=long_tips),
    "Far from a clock": Setting(taxa=100, shape=uneven_rates),
    "Ladder": Setting(taxa=100, shape=ladder),
    "Gaps": Setting(taxa=100, gaps=True),
    "Fragments": Setting(taxa=100, fragments=0.15),
    "One rate, JC69": Setting(taxa=100, height=0.25, process=JUKES_CANTOR, gamma=None),
    "Mitochondrial": Setting(taxa=100, height=1.0, process=MITOCHONDRIAL, gamma=0.3),
    "Sites change rate": Setting(taxa=100, rate_shifts=2.0),
    "Frequencies drift": Setting(taxa=100, drift=1.5),
    "Sites favour bases": Setting(taxa=100, profiles=True),
    "Protein, LG": Setting(100, 300, 1.0, process=published("lg"), gamma=0.8),
    "Protein, WAG, sites favour residues": Setting(
        100, 300, 1.0, process=published("wag"), gamma=0.8, profiles=True
    ),
}
