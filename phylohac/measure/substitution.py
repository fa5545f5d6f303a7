"""A reversible Markov process of substitution, and the published ones for protein."""

from functools import cache
from math import isqrt
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phylohac.measure.planes import AMINO_ACIDS
from phylohac.runtime.arrays import Floats

PUBLISHED_ORDER = "ARNDCQEGHILKMFPSTWYV"
LEAST_DECAY = 0.05
_PAIRS = np.triu_indices(4, 1)


class Process(NamedTuple):
    """Letter a becomes b at their exchange rate times b's frequency; time is in substitutions."""

    exchange: Floats
    """For each pair of letters, condensed: AC, AG, AT, CG, CT and GT."""
    frequencies: Floats
    eigenvalues: Floats
    vectors: Floats
    """After time t, a and b stand at the two ends with chance Σ V[a, k] V[b, k] exp(λ[k] t)."""

    @classmethod
    def of(cls, exchange: Floats, frequencies: Floats) -> "Process":
        """Either may be on any scale."""
        frequencies = frequencies / frequencies.sum()
        square, roots = _square(exchange), np.sqrt(frequencies)
        leaving = (square * frequencies).sum(axis=1)
        symmetric = square * np.outer(roots, roots) - np.diag(leaving)
        eigenvalues, vectors = np.linalg.eigh(symmetric / (leaving * frequencies).sum())
        eigenvalues[-1] = 0.0
        return cls(exchange, frequencies, eigenvalues, roots[:, None] * vectors)

    def joint(self, times: Floats) -> Floats:
        """[..., a, b] is the chance of these letters at the two ends of a branch of each length."""
        change = self.by_letters(np.expm1(times[..., None] * self.eigenvalues))
        return change + np.diag(self.frequencies)

    def by_letters(self, terms: Floats) -> Floats:
        """From a term for each eigenvalue, [..., a, b] is Σ V[a, k] V[b, k] term[..., k]."""
        products = self.vectors[:, None] * self.vectors
        # Unlike a matrix product, this adds in one order however many threads BLAS has.
        sums: Floats = np.einsum("...k,abk->...ab", terms, products)
        return sums


def over_gamma(exponents: Floats, shape: Floats | float) -> Floats:
    """For each x, the logarithm of the mean of exp(x rate), over gamma rates of mean 1."""
    logarithms: Floats = -shape * np.log1p(exponents / -shape)
    return logarithms


def _square(condensed: Floats) -> Floats:
    size = isqrt(2 * len(condensed)) + 1
    square = np.zeros((size, size))
    square[np.triu_indices(size, 1)] = condensed
    return square + square.T


def gtr_from(pairs: Floats, gamma: float | None) -> Process:
    """The process that turns close sequences into this 4 x 4 table of counts (Lanave et al. 1984).

    One more count in each cell stands in for what the data cannot say.
    """
    joint = pairs + pairs.T + 1
    totals = joint.sum(axis=1)
    roots = np.sqrt(np.outer(totals, totals))
    decay, vectors = np.linalg.eigh(joint / roots)
    exponents = np.log(np.maximum(decay, LEAST_DECAY))
    if gamma is not None:
        exponents = -gamma * np.expm1(exponents / -gamma)
    exchange = (np.einsum("ak,bk,k->ab", vectors, vectors, exponents) / roots)[_PAIRS]
    # Near saturation the correction for hidden changes is wild, and can even make a rate negative.
    seen = (joint / np.square(roots))[_PAIRS]
    return Process.of(np.clip(exchange, seen / 2, seen * 10), totals)


@cache
def published(name: str) -> Process:
    """LG, WAG or JTT. Each table names its source."""
    lines = (Path(__file__).parent / "rates" / f"{name}.txt").read_text("utf-8").splitlines()
    numbers = np.array([x for line in lines if line[0] != "#" for x in line.split()], float)
    size, order = len(AMINO_ACIDS), [PUBLISHED_ORDER.index(letter) for letter in AMINO_ACIDS]
    lower = np.zeros((size, size))
    lower[np.tril_indices(size, -1)] = numbers[:-size]
    exchange = (lower + lower.T)[np.ix_(order, order)][np.triu_indices(size, 1)]
    return Process.of(exchange, numbers[-size:][order])
