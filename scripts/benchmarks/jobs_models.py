"""The fitted model beside FastTree, and the protein models beside phangorn."""

import subprocess
import sys

import numpy as np
from accuracy import fasttree
from alignments import write_fasta
from evolution import SETTINGS, Setting, simulate
from harness import Contest, Job, Setup
from jobs_joining import timed_in_r
from yule import wrong_splits

import phylohac as ph

# Two methods give two trees, so they agree if ours misses at most this share more of the truth.
MORE_MISSED_AT_MOST = 0.04


def beside_fasttree(setup: Setup) -> Contest:
    truth, alignment = simulate(Setting(taxa=setup.taxa(1000)), setup.seed)
    fasta = write_fasta(alignment, setup.folder / "simulated.fasta")
    command = [sys.executable, "-m", "phylohac", "tree", fasta, "-m", "bme", "--model", "fitted"]

    def agree(*newicks: str) -> bool:
        ours, theirs = (wrong_splits(truth, ph.as_tree(newick)) for newick in newicks)
        return ours <= theirs + MORE_MISSED_AT_MOST

    return Contest(
        lambda: subprocess.run(command, check=True, capture_output=True, text=True).stdout,
        lambda: fasttree(fasta),
        agree,
    )


def beside_phangorn(setup: Setup) -> Contest:
    _, alignment = simulate(SETTINGS["Protein, LG"]._replace(taxa=setup.taxa(300)), setup.seed)
    fasta = write_fasta(alignment, setup.folder / "simulated.fasta")
    return Contest(
        lambda: ph.distances(alignment, model="lg"),
        lambda: timed_in_r(
            f"x <- phangorn::read.phyDat('{fasta.as_posix()}', 'fasta', type = 'AA')",
            "d <- phangorn::dist.ml(x, 'LG')",
            "cat(d)",
        ),
        lambda ours, text: np.allclose(ours.to_condensed(), np.array(text.split(), float), 1e-3),
    )


JOBS = [
    Job("tree -m bme --model fitted, 1,000 x 1,000 sites", "FastTree -gtr", 10, beside_fasttree),
    Job("LG distances, 300 x 300 sites", "phangorn", 2, beside_phangorn),
]
