"""A small job as a whole process, where starting up is most of the time."""

import subprocess
import sys
from functools import partial
from io import StringIO

from harness import Contest, Job, Setup

import phylohac as ph
from phylohac.workflow.examples import example_path

SCIKIT_BIO = """
import sys
import pandas as pd, skbio

table = pd.read_csv(sys.argv[1], sep="\\t", index_col=0)
skbio.tree.upgma(skbio.DistanceMatrix(table.to_numpy(), table.index)).write(sys.stdout)
"""
IMPORTS = "import numpy, typer, ete3"


def printed(*arguments: str) -> str:
    command = [sys.executable, *arguments, example_path("primates")]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def same_tree(ours: str, peer: str) -> bool:
    """scikit-bio quotes the names that hold an underscore, which changes nothing."""
    difference = ph.compare(ph.read_tree(StringIO(ours)), ph.read_tree(StringIO(peer)))
    return difference.rooted_rf == 0 and difference.branch_score < 1e-12


def primates(script: str, _: Setup) -> Contest:
    return Contest(
        lambda: printed("-m", "phylohac", "tree"),
        lambda: printed("-c", script),
        lambda ours, _: same_tree(ours, printed("-c", SCIKIT_BIO)),
    )


JOBS = [
    Job("phylohac tree, primates", "a scikit-bio script", 4, partial(primates, SCIKIT_BIO)),
    Job("phylohac tree, primates", "importing NumPy, Typer, ete3", 1, partial(primates, IMPORTS)),
]
