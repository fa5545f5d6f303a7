"""A distance matrix or a table of features as the cells of a heat map."""

import numpy as np

from phylohac.model.condensed import row_after
from phylohac.model.matrix import DistanceMatrix
from phylohac.runtime.arrays import Floats, Ints


def distance_cells(matrix: DistanceMatrix, order: Ints, most: int) -> Floats:
    """The square matrix with its taxa, as indices of `names`, in this order. Others are left out.

    Beyond `most` taxa a cell is the mean of a block of neighbours. The distances are read once,
    and no square of all the taxa is made.
    """
    n, side = len(matrix), min(len(order), most)
    block = np.full(n, side)  # A spare block takes the taxa that are left out.
    block[order] = np.arange(len(order)) * side // len(order)
    block, sums = block[matrix.order], np.zeros((side, side))
    for i in np.flatnonzero(block[:-1] < side).tolist():
        sums[block[i]] += np.bincount(block[i + 1 :], row_after(matrix.packed, n, i), side)[:side]
    sizes = np.bincount(block)[:side]
    pairs = np.outer(sizes, sizes) - np.diag(sizes)
    cells: Floats = (sums + sums.T) / np.maximum(pairs, 1)
    return cells


def table_cells(values: Floats, most: int) -> Floats:
    """The values, or beyond `most` rows or columns the means of blocks of them."""
    for _ in range(2):
        n, side = len(values), min(len(values), most)
        edges = np.arange(side + 1) * n // side
        values = np.add.reduceat(values, edges[:-1]).T / np.diff(edges)
    return values
