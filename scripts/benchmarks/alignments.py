"""Simulated alignments for the benchmarks."""

from pathlib import Path

import numpy as np
from shapes import Generator, taxon_names

from phylohac.model.alignment import Alignment

# In this order, flipping the lowest bit of a base's index is a transition.
BASES = b"AGCT"
CHANGES = np.array([1, 1, 1, 1, 2, 3], np.uint8)
SHARE_THAT_SPLITS = 0.2


def tree_like_alignment(
    n: int, sites: int, rng: Generator, mutations: float = 1.5, unknown: float = 0.0
) -> Alignment:
    """DNA evolved on a random tree, in shuffled order.

    A branch has `mutations` substitutions on average, two in three of them transitions. Each
    sequence then has a run of N over a share `unknown` of its sites.
    """
    bases = np.empty((n, sites), np.uint8)
    rows = rng.permutation(n)
    bases[rows[0]] = rng.integers(4, size=sites)
    alive = 1
    while alive < n:
        born = min(n - alive, 1 + int(SHARE_THAT_SPLITS * alive))
        parents, children = rng.choice(rows[:alive], born, replace=False), rows[alive:][:born]
        bases[children] = bases[parents]
        hit = np.concatenate([parents, children]).repeat(rng.poisson(mutations, 2 * born))
        bases[hit, rng.integers(sites, size=len(hit))] ^= rng.choice(CHANGES, len(hit))
        alive += born
    spelling, run = BASES.ljust(256), round(unknown * sites)
    for row, start in zip(bases, rng.integers(sites - run + 1, size=n), strict=True):
        row[:] = np.frombuffer(row.tobytes().translate(spelling), np.uint8)
        row[start : start + run] = ord("N")
    bases.flags.writeable = False
    return Alignment(tuple(taxon_names(n)), bases)


def write_fasta(alignment: Alignment, path: Path) -> Path:
    with path.open("wb") as file:
        for name, row in zip(alignment.names, alignment.letters, strict=True):
            file.write(b">%b\n%b\n" % (name.encode(), row.tobytes()))
    return path
