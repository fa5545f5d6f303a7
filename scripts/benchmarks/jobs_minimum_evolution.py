"""Balanced minimum evolution from a matrix, beside scikit-bio and ape's FastME."""

from collections.abc import Callable
from functools import partial

import numpy as np
from harness import Contest, Job, Setup
from jobs_joining import dist_in_r, timed_in_r
from shapes import Generator, taxon_names, tree_like
from yule import evolved, yule_tree

import phylohac as ph

LONGER_BY_AT_MOST = 1e-4

Simulation = Callable[[int, Generator], ph.DistanceMatrix]

INPUTS: dict[str, Simulation] = {
    "DNA": lambda n, rng: ph.distances(evolved(yule_tree(n, 0.4, rng), 1000, rng), model="k80"),
    "tree-like": lambda n, rng: ph.DistanceMatrix(tree_like(n, rng), taxon_names(n)),
}


def is_as_short(tree: ph.Tree, length: float | str) -> bool:
    return np.nansum(tree.length) <= float(length) * (1 + LONGER_BY_AT_MOST)


def beside_scikit_bio(simulate: Simulation, setup: Setup) -> Contest:
    import skbio

    matrix = simulate(setup.taxa(4000), np.random.default_rng(setup.seed))
    theirs = skbio.DistanceMatrix(matrix.to_numpy(), matrix.names)
    return Contest(
        lambda: ph.build_tree(matrix, "bme"),
        lambda: skbio.tree.nni(skbio.tree.bme(theirs), theirs, neg_as_zero=False),
        lambda tree, found: is_as_short(tree, found.total_length()),
    )


def beside_ape(simulate: Simulation, setup: Setup) -> Contest:
    matrix = simulate(setup.taxa(2000), np.random.default_rng(setup.seed))
    peer = partial(
        timed_in_r,
        f"library(ape); {dist_in_r(matrix, setup)}",
        "tree <- fastme.bal(d, nni = TRUE, spr = TRUE)",
        "cat(format(sum(tree$edge.length), digits = 15))",
    )
    return Contest(lambda: ph.build_tree(matrix, "bme"), peer, is_as_short)


JOBS = [
    Job(f"bme, {taxa} taxa, {name}", peer, target, partial(contest, simulate))
    for taxa, peer, target, contest in [
        ("4,000", "scikit-bio bme, then nni", 2, beside_scikit_bio),
        ("2,000", "ape fastme.bal with SPR", 10, beside_ape),
    ]
    for name, simulate in INPUTS.items()
]
