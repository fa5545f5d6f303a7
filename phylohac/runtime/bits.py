"""The bits of a number, and bits that look random."""

from typing import TypeVar

import numpy as np

from phylohac.runtime.arrays import Words
from phylohac.runtime.at_once import as_float64
from phylohac.runtime.kernels import inlined

Bits = TypeVar("Bits", np.uint64, Words)

GOLDEN, _FIRST, _SECOND = map(
    np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
)
_30, _27, _31 = map(np.uint64, (30, 27, 31))


@inlined
def bits_of(value: float) -> int:
    """Viewing a whole array as integers takes far longer to compile."""
    return as_float64(value).view(np.int64)  # type: ignore[return-value]


@inlined
def mixed(bits: Bits) -> Bits:
    """As in SplitMix64: no two values give the same, and each bit bears on all."""
    bits = (bits ^ bits >> _30) * _FIRST
    bits = (bits ^ bits >> _27) * _SECOND
    return bits ^ bits >> _31
