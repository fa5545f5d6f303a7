"""A barcoding study, beside the time that its distances alone take."""

import numpy as np
from harness import Contest, Job, Setup

import phylohac as ph

SITES = 658
SPECIMENS_A_SPECIES = 10
SHARE_MISLABELLED = 0.005


def study(setup: Setup) -> Contest:
    rng, n = np.random.default_rng(setup.seed), setup.taxa(20_000)

    def mutated(bases, mean):
        bases, sites = bases.copy(), rng.integers(SITES, size=rng.poisson(mean))
        bases[sites] ^= rng.choice([1, 1, 1, 2, 3], len(sites))
        return bases

    species = [rng.integers(4, size=SITES)]
    while len(species) < max(2, n // SPECIMENS_A_SPECIES):
        parent = species.pop(rng.integers(len(species)))
        species += [mutated(parent, 8), mutated(parent, 8)]
    truth, wrong = rng.integers(len(species), size=(2, n))
    labels = np.where(rng.random(n) < SHARE_MISLABELLED, wrong, truth)
    letters = np.frombuffer(b"AGCT", np.uint8)
    sequences = [letters[mutated(species[at], 1.2)].tobytes().decode() for at in truth]
    alignment = ph.Alignment([f"s{at}_{label}" for at, label in enumerate(labels)], sequences)
    return Contest(
        lambda: ph.groups(alignment, group_pattern="_(.+)"),
        lambda: ph.distances(alignment),
        lambda table, matrix: table["size"].sum() == len(matrix),
    )


JOBS = [Job("`groups`, 20,000 specimens", "their distances alone", 0.67, study)]
