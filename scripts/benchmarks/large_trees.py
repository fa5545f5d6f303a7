"""Simulate many sequences, run `phylohac tree -m bme`, and print its time, memory and errors.

python scripts/benchmarks/large_trees.py 100000 1000000 [--model fitted]

A million take 1 GB on disk, and a few minutes to simulate.
"""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from alignments import write_fasta
from harness import watched
from yule import evolved, wrong_splits, yule_tree

import phylohac as ph


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sequences", type=int, nargs="*", default=[4_000, 25_000, 100_000])
    parser.add_argument("--sites", type=int, default=1_000)
    parser.add_argument("--height", type=float, default=0.4, help="in substitutions a site")
    parser.add_argument("--model", default="k80")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("| Sequences | Seconds | Peak memory (MB) | Wrong splits |\n|--:|--:|--:|--:|")
    for n in options.sequences:
        rng = np.random.default_rng(options.seed)
        with tempfile.TemporaryDirectory() as folder:
            truth, built = yule_tree(n, options.height, rng), Path(folder) / "built.nwk"
            path = write_fasta(evolved(truth, options.sites, rng), Path(folder) / "simulated.fasta")
            command = [sys.executable, "-m", "phylohac", "tree", path, "-m", "bme", "-o", built]
            taken = watched(
                partial(subprocess.run, [*command, "--model", options.model], check=True)
            )
            wrong = wrong_splits(ph.read_tree(built), truth)
        print(
            f"| {n:,} | {taken.seconds:.1f} | {taken.peak_bytes / 1e6:,.0f} | {wrong:.1%} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
