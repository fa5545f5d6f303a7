"""Take in a large square as one half in name order, as long as the other half mirrors it.

A row gives its pairs with later names. Looking up each of its other pairs would miss the cache, so
the two halves are compared by a checksum of 64 bits. That always shows one pair that differs, and
misses several once in 2**64.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from phylohac.model.condensed import empty_condensed, row_after
from phylohac.model.names import inverse, name_order
from phylohac.model.tidying.raw import RawDistances
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.at_once import at_once, plus, steps_at_once
from phylohac.runtime.bits import GOLDEN, bits_of, mixed
from phylohac.runtime.kernels import inlined, kernel, prepared

FEWEST_TAXA = 500


class NotMirroredError(Exception):
    """The square must be read again, with both halves kept."""


def store_one_half(raw: RawDistances, header: Sequence[str] | None, rows: Iterable[Floats]) -> None:
    """Fill `raw` from its rows, which must be in the order of the columns."""
    order = name_order(header) if header else np.arange(raw.n)
    rank, packed = inverse(order), empty_condensed(raw.n)
    store_row = prepared(_store_row, steps_at_once(4 * raw.n, raw.n))
    imbalance, i, above = 0, -1, None
    for i, values in enumerate(rows):
        # One pair of each row is compared at once, to stop early if the halves differ throughout.
        if len(values) != raw.n or (above is not None and values[i - 1] != above[i]):
            raise NotMirroredError
        more, gaps = store_row(values, order, rank[i], packed)
        if gaps:
            raise NotMirroredError
        imbalance, raw.diagonal[i], above = imbalance + int(more), values[i], values
    if i + 1 < raw.n or imbalance % 2**64:
        raise NotMirroredError
    raw.upper.adopt(packed)
    raw.is_mirrored, raw.places = True, rank


@kernel
def _store_row(values: Floats, order: Ints, place: int, packed: Floats) -> tuple[np.uint64, int]:
    """Give the checksum of the pairs stored less that of the others, and count stored NaNs."""
    n, gaps = len(order), 0
    stored, later = row_after(packed, n, place), order[place + 1 :]
    of_stored = of_others = np.uint64(0)
    for j in at_once(len(later)):
        stored[j] = value = values[np.uint64(later[j])]
        gaps = plus(gaps, np.isnan(value))
        of_stored = plus(of_stored, _hash_of_pair(value, n, place, place + 1 + j))
    for j in at_once(place):
        of_others = plus(of_others, _hash_of_pair(values[np.uint64(order[j])], n, j, place))
    return of_stored - of_others, gaps


@inlined
def _hash_of_pair(value: float, n: int, i: int, j: int) -> np.uint64:
    return mixed(np.uint64(bits_of(value)) + np.uint64(i * n + j) * GOLDEN)
