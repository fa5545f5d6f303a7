"""A whole matrix from tiles of its rows, computed on threads or on a cluster."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from phylohac.model.condensed import empty_condensed, pair_count, row_start
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage

# A tile's arrays fit in the cache, little of it lies below the diagonal, and it ends in a moment.
PAIRS_A_TILE = 2**17
ROWS_A_TILE = 64
TERMS_A_TILE = 2**27


def condensed_from_tiles(
    block: Callable[[Any, Ints, range], Floats], data: Any, n: int, layers: int
) -> Floats:
    """The condensed matrix whose rows and columns are `block(data, rows, columns)`."""
    packed = empty_condensed(n)
    spans = list(rows_of_tiles(n, layers))
    task = partial(_tile, block, n)
    with stage("Measuring distances", pair_count(n)) as advance:
        tiles = stream_tasks(task, spans, shared=(data,), remote=True)
        for tile, span in zip(tiles, spans, strict=True):
            target = packed[row_start(n, span.start) : row_start(n, span.stop)]
            np.concatenate([row[k:] for k, row in enumerate(tile)], out=target)
            advance(len(target))
    return packed


def rows_of_tiles(n: int, layers: int) -> Iterator[range]:
    """The rows of each tile of the upper triangle."""
    pairs = min(PAIRS_A_TILE, TERMS_A_TILE // max(layers, 1))
    start = 0
    while start < n - 1:
        stop = min(start + max(1, min(pairs // (n - start), ROWS_A_TILE)), n - 1)
        yield range(start, stop)
        start = stop


def _tile(block: Callable[[Any, Ints, range], Floats], n: int, data: Any, span: range) -> Floats:
    return block(data, np.arange(span.start, span.stop), range(span.start + 1, n))
