"""Time whole commands on simulated sequences whose matrix is too large to store. No peer can.

python scripts/benchmarks/matrix_free.py [SEQUENCES [PATTERN]]
"""

import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from alignments import tree_like_alignment, write_fasta
from harness import measure

SITES = 1_000
COMMANDS = [
    "tree -m upgma",
    "tree -m wpgma",
    "tree -m complete",
    "tree -m single",
    "cut -m single --at 12",
    "dist --within 12",
]


def main() -> None:
    n = int(sys.argv[1]) if sys.argv[1:] else 100_000
    print("| Command, with `--model snps` | Seconds | Peak memory (MB) |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        alignment = tree_like_alignment(n, SITES, np.random.default_rng(1))
        path = write_fasta(alignment, Path(folder) / "simulated.fasta")
        for row in filter(re.compile("".join(sys.argv[2:3])).search, COMMANDS):
            command = [sys.executable, "-m", "phylohac", *row.split(), path, "--model", "snps"]
            taken = measure(partial(subprocess.run, command, check=True, capture_output=True))
            print(f"| `phylohac {row}` | {taken.seconds:.0f} | {taken.peak_bytes / 1e6:,.0f} |")


if __name__ == "__main__":
    main()
