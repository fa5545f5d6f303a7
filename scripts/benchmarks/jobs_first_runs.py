"""Middling jobs as whole processes, with an empty compile cache and with a full one."""

import os
import tempfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from alignments import tree_like_alignment, write_fasta
from harness import RELEASE, Contest, Job, Setup, run_phylohac


def contest(command: str, sequences: int, is_first: bool, setup: Setup) -> Contest:
    alignment = tree_like_alignment(setup.taxa(sequences), 2_000, np.random.default_rng(setup.seed))
    fasta = write_fasta(alignment, setup.folder / "simulated.fasta")

    def run(checkout: Path | None) -> bytes:
        output = setup.folder / "output"
        cache = {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=setup.folder)} if is_first else {}
        with patch.dict(os.environ, cache):
            run_phylohac(command, fasta, "-o", output, checkout=checkout)
        return (output / "upgma.nwk" if command == "report" else output).read_bytes()

    return Contest(partial(run, None), partial(run, setup.release), bytes.__eq__)


JOBS = [
    Job(
        f"phylohac {command}, {sequences:,} sequences, {'first' if is_first else 'later'} run",
        RELEASE,
        target,
        partial(contest, command, sequences, is_first),
    )
    for command, sequences, is_first, target in [
        ("tree", 300, False, 2),
        ("tree", 300, True, 4),
        ("report", 300, True, 4),
        ("tree", 5_000, True, 2),
        ("report", 5_000, True, 2),
    ]
]
