"""A hash table of labels for kernels. A label is bytes up to a line break."""

from typing import NamedTuple

import numpy as np

from phylohac.runtime.arrays import Bytes, Ints
from phylohac.runtime.kernels import kernel, prepared

_NEWLINE = ord("\n")


class LabelIndex(NamedTuple):
    text: Bytes
    starts: Ints
    slots: Ints
    """A label's number, or -1. Their count is a power of two."""


def index_of(text: Bytes, count: int) -> LabelIndex:
    """The index of `count` distinct labels."""
    index = LabelIndex(text, np.empty(count, dtype=np.int64), np.full(8 << count.bit_length(), -1))
    prepared(_fill, len(text))(*index)
    return index


@kernel
def _fill(text: Bytes, starts: Ints, slots: Ints) -> None:
    at = 0
    for label in range(len(starts)):
        starts[label] = at
        slot, at = _hash(text, at, len(slots))
        while slots[slot] >= 0:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = label


@kernel
def find_all(text: Bytes, index: LabelIndex, place: Ints) -> bool:
    """Whether the `len(place)` labels of `text` are the index's. `place` gets where each is."""
    known, starts, slots = index
    if len(place) != len(starts):
        return False
    for label in range(len(place)):
        place[label] = -1
    at = 0
    for label in range(len(place)):
        slot, end = _hash(text, at, len(slots))
        while slots[slot] >= 0 and not _same_label(text, at, known, starts[slots[slot]]):
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0 or place[slots[slot]] >= 0:
            return False
        place[slots[slot]], at = label, end
    return True


@kernel
def _hash(text: Bytes, at: int, slots: int) -> tuple[int, int]:
    """The label's first slot (by FNV-1a), and where the next label starts."""
    code, at = 2166136261, max(at, 0)  # Spares a check for a negative index at every byte.
    while text[at] != _NEWLINE:
        code = ((code ^ int(text[at])) * 16777619) & 0xFFFFFFFF
        at += 1
    return (code ^ (code >> 15)) & (slots - 1), at + 1


@kernel
def _same_label(text: Bytes, at: int, other: Bytes, other_at: int) -> bool:
    at, other_at = max(at, 0), max(other_at, 0)
    while text[at] == other[other_at] and text[at] != _NEWLINE:
        at, other_at = at + 1, other_at + 1
    return bool(text[at] == other[other_at])
