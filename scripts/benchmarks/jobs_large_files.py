"""Large inputs and outputs as whole processes, beside the released version."""

import filecmp
from functools import partial
from pathlib import Path

import numpy as np
from alignments import tree_like_alignment, write_fasta
from harness import RELEASE, Contest, Job, Setup, run_phylohac
from jobs_reading import saved

SITES = 1_000


def simulated_fasta(setup: Setup, sequences: int) -> Path:
    alignment = tree_like_alignment(setup.taxa(sequences), SITES, np.random.default_rng(setup.seed))
    return write_fasta(alignment, setup.folder / "simulated.fasta")


def same_command(setup: Setup, *words: object) -> Contest:
    """Both versions must write the same bytes."""
    ours, peer = setup.folder / "ours", setup.folder / "peer"
    return Contest(
        lambda: run_phylohac(*words, "-o", ours),
        lambda: run_phylohac(*words, "-o", peer, checkout=setup.release),
        lambda *_: filecmp.cmp(ours, peer, shallow=False),
    )


def write_tsv(model: str, setup: Setup) -> Contest:
    return same_command(setup, "dist", simulated_fasta(setup, 10_000), "--model", model)


def tsv_to_newick(setup: Setup) -> Contest:
    return same_command(setup, "tree", saved(setup, 10_000, "tsv"))


def upgma(setup: Setup) -> Contest:
    fasta = simulated_fasta(setup, 100_000)
    contest = same_command(setup, "tree", fasta, "--model", "snps", "-m", "upgma")
    # A run this long is timed only once, so a smaller one compiles for it.
    (folder := setup.folder / "smaller").mkdir()
    smaller = simulated_fasta(Setup(setup.seed, setup.scale, folder), 21_000)
    for checkout in None, setup.release:
        run_phylohac("tree", smaller, "--model", "snps", "-m", "upgma", checkout=checkout)
    return contest


JOBS = [
    *(
        Job(f"phylohac dist, {model} to TSV, 10,000 taxa", RELEASE, 2, partial(write_tsv, model))
        for model in ("snps", "k80")
    ),
    Job("phylohac tree, TSV to Newick, 10,000 taxa", RELEASE, 1.6, tsv_to_newick),
    Job("phylohac tree, UPGMA of 100,000 sequences", RELEASE, 2, upgma),
]
