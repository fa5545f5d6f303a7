"""Alignments for the tests."""

import numpy as np

import phylohac as ph
from phylohac.inputs.loading import load
from phylohac.options import InputOptions
from phylohac.runtime.calls import checked


def alignment_of(**sequences):
    letters = np.array([list(text.upper().encode()) for text in sequences.values()], np.uint8)
    return ph.Alignment(tuple(sequences), letters)


def related(n, sites, seed=1, change=0.1, unknown=0.0, letters="AAACCGTTT"):
    """Texts that each differ from one ancestor, and lack letters, at random sites."""
    rng = np.random.default_rng(seed)
    table = np.tile(rng.choice(list(letters), sites), (n, 1))
    for share, drawn_from in (change, letters), (unknown, "-?X"):
        hit = rng.random(table.shape) < share
        table[hit] = rng.choice(list(drawn_from), hit.sum())
    return {f"t{number}": "".join(row) for number, row in enumerate(table, 1)}


def prepared(sequences, **options):
    return load(alignment_of(**sequences), checked(options, InputOptions)).distances


def measured(sequences, **options):
    return prepared(sequences, **options).matrix
