"""Identical taxa, which are set aside during the search and then put back beside their twin.

Left in, they are pulled apart wherever a negative branch between them shortens the tree. A clade
of twins weighs as much as one of them, so setting them aside changes no other branch's length.
"""

from collections.abc import Iterator
from hashlib import blake2b

import numpy as np

from phylohac.build.minimum_evolution.search import Shortened
from phylohac.build.minimum_evolution.topology import taxon_count, with_taxa_added
from phylohac.model.condensed import row_after
from phylohac.model.distances import Distances, is_large_data
from phylohac.model.matrix import DistanceMatrix
from phylohac.runtime.arrays import Ints


def first_twins(distances: Distances) -> Ints:
    """For each place, the first whose taxon has the same distances, or without a matrix, data."""
    rows = _data(distances) if is_large_data(distances) else _rows_with_a_zero(distances.matrix)
    twin, first = np.arange(len(distances)), dict[bytes, int]()
    for place, row in rows:
        twin[place] = first.setdefault(blake2b(row, digest_size=16).digest(), place)
    return twin


def _rows_with_a_zero(matrix: DistanceMatrix) -> Iterator[tuple[int, bytes]]:
    n, has_zero = len(matrix), np.zeros(len(matrix), np.bool_)
    for place in range(n):
        is_zero = row_after(matrix.packed, n, place) == 0
        has_zero[place + 1 :] |= is_zero
        if has_zero[place] or is_zero.any():
            yield place, matrix.tile(np.array([place]), range(n)).tobytes()


def _data(distances: Distances) -> Iterator[tuple[int, bytes]]:
    from phylohac.measure.rows import Features
    from phylohac.measure.sequences import Sequences

    if isinstance(distances, Sequences | Features):
        layers = distances.planes if isinstance(distances, Sequences) else distances.layers
        yield from enumerate(own.tobytes() for own in np.moveaxis(layers, 2, 0))


def with_twins(found: Shortened, sister: Ints) -> Shortened:
    """The tree with one more tip beside each of these, at no distance from it."""
    n, added = taxon_count(found.onward), len(sister)
    length = np.concatenate([found.length[:n], np.zeros(added), found.length[n:], np.zeros(added)])
    # The stem that is added first leads to all of a taxon's twins.
    taxa, first = np.unique(sister, return_index=True)
    length[len(length) - added + first], length[taxa] = length[taxa], 0.0
    return found._replace(onward=with_taxa_added(found.onward, sister), length=length)
