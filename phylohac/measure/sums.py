"""The one loop behind every distance: for each pair of taxa, add up a term over the data's layers.

The data is indexed [layer, plane, taxon]. A layer is 64 sites of an alignment or one feature of a
table. Taxa come last so that one vector instruction serves several pairs, however few the layers,
and so that each pair's terms are added in one order whatever block it falls in.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.at_once import steps_at_once
from phylohac.runtime.kernels import compiled, kernel

Layers: TypeAlias = NDArray[Any]
# A kernel of (one's layers, other's layers, layer, one's taxon, other's taxon).
Term: TypeAlias = Callable[[Layers, Layers, int, int, int], Any]

# One pass of this many columns stays in the nearest cache while every row goes over it.
COLUMNS_A_PIECE = 512
LAYERS_A_PIECE = 32
# A sum stays in a register for this many layers.
LAYERS_A_PASS = 4


def pair_sums(
    term: Term,
    data: Layers,
    rows: Ints,
    columns: range,
    others: Layers | None = None,
    steps: int = 1,
) -> Floats:
    """The sum of `term` for each row and column. Columns are read from `others`, if given.

    `steps` is what the term costs, if it does the work of several.
    """
    others, pairs = data if others is None else others, len(rows) * len(columns)
    steps_in_all = steps_at_once(steps * len(data) + 1, pairs)
    if not (add_up := compiled(_summing(term), steps_in_all)):
        return _sums_by_numpy(term, data, others, rows, columns)
    sums = np.empty((len(rows), len(columns)))
    add_up(data, others, rows, columns.start, sums)
    return sums


@np.errstate(all="ignore")
def _sums_by_numpy(term: Any, data: Layers, others: Layers, rows: Ints, columns: range) -> Floats:
    """A term has no branch, so it takes all the pairs at once. They are added in the same order."""
    sums, span = np.zeros((len(rows), len(columns))), np.arange(columns.start, columns.stop)
    for top in range(0, len(data), LAYERS_A_PIECE):
        partial = np.zeros(sums.shape, data.dtype)
        for layer in range(top, min(top + LAYERS_A_PIECE, len(data))):
            partial += term(data, others, layer, rows[:, None], span)
        sums += partial
    return sums


@cache
def _summing(term: Term) -> Callable[[Layers, Layers, Ints, int, Floats], None]:
    def add_up(data: Layers, others: Layers, rows: Ints, first: int, sums: Floats) -> None:
        piece = COLUMNS_A_PIECE if len(rows) > 1 else COLUMNS_A_PIECE * 4
        partial = np.empty((len(rows), min(piece, sums.shape[1])), data.dtype)
        for done in range(0, sums.shape[1], piece):
            width = min(piece, sums.shape[1] - done)
            # The compiler vectorises only over an index that it can see is not negative.
            start = max(first + done, 0)
            for top in range(0, max(len(data), 1), LAYERS_A_PIECE):
                bottom = min(top + LAYERS_A_PIECE, len(data))
                rest = bottom - (bottom - top) % LAYERS_A_PASS
                for k in range(len(rows)):
                    for j in range(width):
                        partial[k, j] = 0
                for layer in range(top, rest, LAYERS_A_PASS):
                    for k in range(len(rows)):
                        row = rows[k]
                        for j in range(width):
                            total = partial[k, j]
                            for step in range(LAYERS_A_PASS):
                                total += term(data, others, layer + step, row, start + j)
                            partial[k, j] = total
                for k in range(len(rows)):
                    row, target = rows[k], sums[k, done:]
                    for layer in range(rest, bottom):
                        for j in range(width):
                            partial[k, j] += term(data, others, layer, row, start + j)
                    for j in range(width):
                        target[j] = partial[k, j] + (target[j] if top else 0.0)

    add_up.__qualname__ = f"add_up_{term.__name__}"
    return kernel(add_up)
