"""Presence and absence as bits, indexed [word of 64 features, 1, sample]."""

import numpy as np

from phylohac.measure.counts import shared_sites
from phylohac.measure.planes import known_counts
from phylohac.runtime.arrays import Bools, Floats, Ints, Words


def presence_words(present: Bools) -> Words:
    """The features run down the first axis, and become 64 to a word."""
    padded = np.zeros((*present.shape[:0:-1], -(-len(present) // 64) * 64), np.bool_)
    padded[..., : len(present)] = present.T
    words: Words = np.packbits(padded, axis=-1).view(np.uint64).T
    return words


def jaccard(layers: Words, rows: Ints, columns: range) -> Floats:
    """The share of the features of either sample that only one has."""
    both = shared_sites(layers, rows, columns)
    theirs = known_counts(layers[:, :, columns.start : columns.stop])
    either = known_counts(layers.take(rows, axis=2))[:, None] + theirs - both
    distances: Floats = (either - both) / np.maximum(either, 1)
    return distances
