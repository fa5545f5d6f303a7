"""The assignment problem, by shortest augmenting paths (Jonker and Volgenant 1987).

SciPy solves it too, but importing its solver takes longer than a whole small comparison.
"""

from typing import NamedTuple

import numpy as np

from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.parallel import spans_of
from phylohac.runtime.progress import stage

ROWS_A_STEP = 16


class _ColumnState(NamedTuple):
    """Each array has an entry for each column."""

    row: Ints
    """The row that has it, or -1."""
    price: Floats
    """Less these prices, each row's own column is its cheapest."""
    distance: Floats
    reached_from: Ints
    queue: Ints
    """The search takes a column from the front of this to the back once its distance is final."""


def cheapest_assignment(cost: Floats) -> Ints:
    """A column of its own for each row, with the least total cost. No fewer columns than rows."""
    rows, width = cost.shape
    column_of, free = np.full(rows, -1), np.full(width, -1)
    columns = _ColumnState(free, np.zeros(width), np.empty(width), free.copy(), np.arange(width))
    assign = prepared(_assign, 50 * rows * width)
    with stage("Pairing splits", rows) as advance:
        for start, stop in spans_of(rows, ROWS_A_STEP):
            assign(cost, start, stop, column_of, columns)
            advance(stop - start)
    return column_of


@kernel
def _assign(cost: Floats, start: int, stop: int, column_of: Ints, columns: _ColumnState) -> None:
    """Give each new row a column, along the cheapest chain of rows that each move to another."""
    row_of, price, distance, reached_from, queue = columns
    for new in range(start, stop):
        for column in range(len(price)):
            distance[column], queue[column] = np.inf, column
        row, waiting, so_far, nearest, column = new, len(price), 0.0, 0.0, 0
        while row >= 0:
            nearest, best = np.inf, 0
            for at in range(waiting):
                each = np.uint64(queue[np.uint64(at)])
                through = so_far + cost[row, each] - price[each]
                if through < distance[each]:
                    distance[each], reached_from[each] = through, row
                if distance[each] < nearest or (distance[each] == nearest and row_of[each] < 0):
                    nearest, best = distance[each], at
            waiting -= 1
            column = queue[best]
            queue[best], queue[waiting] = queue[waiting], column
            row = row_of[column]
            so_far = nearest - cost[row, column] + price[column]
        for at in range(waiting, len(price)):
            price[queue[at]] += distance[queue[at]] - nearest
        while column >= 0:
            row = row_of[column] = reached_from[column]
            column, column_of[row] = column_of[row], column
