"""Names for the array types that annotations use, and arrays that suit vector instructions."""

from math import prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]
Words: TypeAlias = NDArray[np.uint64]

CACHE_LINE = 64


def take_aligned(words: Words, kept: Ints) -> Words:
    """These places of the last axis, from the start of a cache line, which NumPy does not see to.

    A vector that straddles two lines takes twice as long to load.
    """
    size = prod(words.shape[:-1]) * len(kept)
    room = np.empty(size + CACHE_LINE // words.itemsize, words.dtype)
    aligned = room[-room.ctypes.data % CACHE_LINE // words.itemsize :][:size]
    # Under the default mode NumPy fills a second array first.
    return words.take(kept, axis=-1, out=aligned.reshape(*words.shape[:-1], len(kept)), mode="wrap")
