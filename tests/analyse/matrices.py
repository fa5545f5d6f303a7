"""Distances for the tests of paths, clusters and checks."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

import phylohac as ph

LINKAGES = ["upgma", "wpgma", "single", "complete", "ward", "centroid", "median"]


def named(values):
    """A matrix whose names are not in name order."""
    n = len(squareform(values)) if np.ndim(values) == 1 else len(values)
    return ph.DistanceMatrix(values, [f"t{at}" for at in np.random.default_rng(n).permutation(n)])


def points(n, seed):
    return named(pdist(np.random.default_rng(seed).normal(size=(n, 3))))


def counts(n, seed):
    """Small whole numbers, with many ties and some zeros."""
    return named(pdist(np.random.default_rng(seed).integers(3, size=(n, 4)), "cityblock"))


def shuffled(matrix, seed=0):
    return matrix.subset(np.random.default_rng(seed).permutation(len(matrix)))


def partition(labels):
    """The groups of positions that share a label."""
    labels = np.asarray(labels)
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels.tolist())}
