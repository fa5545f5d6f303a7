"""Bits that look random, by SplitMix64."""

from typing import TypeVar

import numpy as np

from phylohac.runtime.arrays import Words
from phylohac.runtime.kernels import inlined

Bits = TypeVar("Bits", np.uint64, Words)

GOLDEN, _FIRST, _SECOND = map(
    np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
)
_30, _27, _31 = map(np.uint64, (30, 27, 31))


@inlined
def mixed(bits: Bits) -> Bits:
    """No two values give the same, and each bit given bears on every bit returned."""
    bits = (bits ^ bits >> _30) * _FIRST
    bits = (bits ^ bits >> _27) * _SECOND
    return bits ^ bits >> _31
