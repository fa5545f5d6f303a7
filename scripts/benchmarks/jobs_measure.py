"""Distances from alignments and feature tables."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from alignments import tree_like_alignment, write_fasta
from harness import Contest, Job, SelfTimed, Setup, run_r

import phylohac as ph


def snp_counts(n: int, sites: int, mutations: float, setup: Setup) -> Contest:
    import hammingdist

    alignment = tree_like_alignment(
        setup.taxa(n), sites, np.random.default_rng(setup.seed), mutations
    )
    path = str(write_fasta(alignment, setup.folder / "simulated.fasta"))
    # Its quicker function stops counting at 255, so it serves only where that is enough.
    small = ph.distances(alignment, model="snps").packed.max() <= 255
    peer = hammingdist.from_fasta if small else hammingdist.from_fasta_large

    def agree(ours: ph.DistanceMatrix, theirs: hammingdist.DataSet) -> bool:
        return np.array_equal(ours.to_numpy()[np.tril_indices(len(ours), -1)], theirs.lt_array)

    return Contest(lambda: ph.distances(path, model="snps"), silenced()(lambda: peer(path)), agree)


@contextmanager
def silenced() -> Iterator[None]:
    """hammingdist prints from C++, which would break up the table."""
    kept = os.dup(1)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def divergent_alignment(setup: Setup) -> ph.Alignment:
    """Nearly every site varies, and nearly every site is unknown in some sequence."""
    rng = np.random.default_rng(setup.seed)
    return tree_like_alignment(setup.taxa(2000), 10_000, rng, mutations=40, unknown=0.01)


def close(ours: ph.DistanceMatrix, condensed: np.ndarray) -> bool:
    return np.allclose(ours.to_condensed(), condensed, rtol=1e-10, atol=1e-12)


def beside_ape(model: str, setup: Setup) -> Contest:
    alignment, answers = divergent_alignment(setup), setup.folder / "distances"
    path = write_fasta(alignment, setup.folder / "simulated.fasta")

    def peer() -> SelfTimed:
        seconds = run_r(
            f"x <- as.matrix(ape::read.FASTA('{path.as_posix()}'));"
            f"t <- system.time(d <- ape::dist.dna(x, '{model}', pairwise.deletion = TRUE));"
            f"writeBin(as.vector(d), '{answers.as_posix()}'); cat(t[['elapsed']])"
        )
        return SelfTimed(float(seconds), np.fromfile(answers))

    return Contest(lambda: ph.distances(alignment, model=model), peer, close)


def beside_scikit_bio(model: str, metric: str, setup: Setup) -> Contest:
    from skbio import DNA, TabularMSA
    from skbio.alignment import align_dists

    alignment = divergent_alignment(setup)
    msa = TabularMSA([DNA(row.tobytes()) for row in alignment.letters], index=alignment.names)
    return Contest(
        lambda: ph.distances(alignment, model=model),
        lambda: align_dists(msa, metric, shared_by_all=False),
        lambda ours, theirs: close(ours, theirs.condensed_form()),
    )


def features(metric: str, in_scipy: str, setup: Setup) -> Contest:
    import pandas as pd
    from scipy.spatial.distance import pdist

    values = np.random.default_rng(setup.seed).normal(size=(setup.taxa(10_000), 50))
    table = pd.DataFrame(values)
    return Contest(
        lambda: ph.distances(table, metric=metric), lambda: pdist(values, in_scipy), close
    )


JOBS = [
    *(
        Job(
            f"SNP counts from FASTA, {n:,} x {sites:,} sites, {kind}",
            "hammingdist",
            2.5 if (n, kind) == (2000, "divergent") else 2,
            partial(snp_counts, n, sites, mutations),
        )
        for n, sites, kind, mutations in [
            (2000, 10_000, "close", 2),
            (2000, 10_000, "divergent", 40),
            (500, 1_000_000, "close", 20),
            (500, 1_000_000, "divergent", 1000),
        ]
    ),
    *(
        Job(f"{model} distances, 2,000 x 10,000 sites", peer, 100, contest)
        for model, metric in [("K80", "k2p"), ("TN93", "tn93")]
        for peer, contest in [
            ("ape", partial(beside_ape, model)),
            ("scikit-bio", partial(beside_scikit_bio, model, metric)),
        ]
    ),
    *(
        Job(
            f"Feature distances, {metric}, 10,000 x 50", "SciPy", 2, partial(features, metric, name)
        )
        for metric, name in [
            ("euclidean", "euclidean"),
            ("manhattan", "cityblock"),
            ("correlation", "correlation"),
        ]
    ),
]
