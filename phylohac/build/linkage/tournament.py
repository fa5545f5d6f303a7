"""A priority queue of each cluster's best pair, as a knockout tournament."""

from typing import NamedTuple

import numpy as np

from phylohac.runtime.arrays import Bools, Floats, Ints
from phylohac.runtime.at_once import one_by_one
from phylohac.runtime.kernels import kernel


class Tournament(NamedTuple):
    key: Floats
    nearest: Ints
    has_tie: Bools
    """Whether a second cluster was as near."""
    winner: Ints
    """Slot 1 holds the best of all; slot s, the better of slots 2s and 2s + 1."""


def new_tournament(n: int) -> Tournament:
    return Tournament(np.empty(n), np.empty(n, np.int64), np.empty(n, bool), np.arange(-n, n))


@kernel
def _play(key: Floats, nearest: Ints, winner: Ints, slot: int) -> None:
    """The smaller key wins, and then the pair whose names come first."""
    x, y = winner[2 * slot], winner[2 * slot + 1]
    if key[x] == key[y]:
        a, b = nearest[x], nearest[y]
        winner[slot] = x if (min(x, a), max(x, a)) <= (min(y, b), max(y, b)) else y
    else:
        winner[slot] = x if key[x] < key[y] else y


@kernel
def play_all(queue: Tournament) -> None:
    keys, nearest, winner = one_by_one(queue.key), queue.nearest, one_by_one(queue.winner)
    for slot in range(len(keys) - 1, 0, -1):
        _play(keys, nearest, winner, slot)


@kernel
def set_key(queue: Tournament, x: int, key: float) -> None:
    keys, nearest, winner = one_by_one(queue.key), queue.nearest, one_by_one(queue.winner)
    keys[x], slot = key, (len(keys) + int(x)) // 2
    while slot:
        _play(keys, nearest, winner, slot)
        slot //= 2
