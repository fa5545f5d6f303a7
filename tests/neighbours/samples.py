"""Simulated samples with many ties, and their distances by the definition."""

import numpy as np
import pandas as pd

import phylohac as ph

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def descendants(n, sites, states, seed, unknown=0.0):
    """Each row is an earlier one with a few changes or none; -1 is unknown, in runs or not."""
    rng = np.random.default_rng(seed)
    table = np.tile(rng.integers(states, size=sites), (n, 1))
    for row in range(1, n):
        table[row] = table[rng.integers(row)]
        hit = rng.integers(sites, size=rng.choice([0, 1, 1, 2, 3, 12]))
        table[row, hit] = rng.integers(states, size=len(hit))
    table[rng.random(table.shape) < unknown / 2] = -1
    for row in table:
        row[(start := rng.integers(sites)) : start + int(unknown * sites / 2)] = -1
    return table[rng.permutation(n)]


def names_for(table):
    return [f"s{number}" for number in range(len(table))]


def as_sequences(table, letters="ACGT"):
    spelt = np.array(list(letters + "?"))[table]
    return ph.Alignment(names_for(table), ["".join(row) for row in spelt])


def as_profiles(table):
    return pd.DataFrame(table + 1, names_for(table)).add_prefix("locus")


KINDS = {
    "snps": (4, as_sequences, {"model": "snps"}),
    "p": (4, as_sequences, {"model": "p"}),
    "protein": (20, lambda table: as_sequences(table, AMINO_ACIDS), {"model": "snps"}),
    "alleles": (40_000, as_profiles, {"metric": "alleles"}),
}


def simulated(kind, n, seed, unknown=0.0, sites=150):
    """The input, its options, and the squares of its distances and of the sites compared."""
    states, dress, options = KINDS[kind]
    table = descendants(n, sites, states, seed, unknown)
    both = (table[:, None] >= 0) & (table >= 0)
    differences, compared = (both & (table[:, None] != table)).sum(axis=2), both.sum(axis=2)
    return dress(table), options, differences / (compared if kind == "p" else 1), compared


def rows_of(frame):
    return list(frame.itertuples(index=False, name=None))


def pairs_by_definition(square, within):
    near = np.argwhere(np.triu(square <= within, 1))
    return [(f"s{i}", f"s{j}", square[i, j]) for i, j in near]
