"""Distances that are already in memory: a square or condensed array, or a DataFrame."""

from collections.abc import Iterable
from math import isqrt
from typing import Any

import numpy as np

from phylohac.errors import InputError, counted
from phylohac.model.condensed import frozen, pair_count
from phylohac.model.tidying.columns import align_columns
from phylohac.model.tidying.raw import RawDistances
from phylohac.runtime.arrays import Floats


def raw_from_array(thing: Any, names: Iterable[object] | None) -> RawDistances:
    """A table over the caller's memory, which is only read."""
    if isinstance(names, str):
        raise InputError(f"give a list of names, not the one string {names!r}.")
    if hasattr(thing, "to_frame"):
        raise InputError("a Series is one feature, not distances: give metric= with it.")
    rows = columns = None
    if hasattr(thing, "columns") and hasattr(thing, "index"):
        thing, rows, columns = _parts_of_frame(thing)
    elif hasattr(thing, "ids") and hasattr(thing, "data"):  # scikit-bio's
        thing, rows = thing.data, list(map(str, thing.ids))
    elif hasattr(thing, "to_condensed"):  # Ours
        thing, rows = thing.to_condensed(), list(thing.names)
    elif hasattr(thing, "names") and hasattr(thing, "matrix"):  # Biopython's
        return _named(_from_lower_triangle(thing.matrix), thing.names if names is None else names)
    array = _numbers(thing, rows, columns)
    raw = _from_condensed(array) if array.ndim == 1 else _from_square(array)
    raw.names = rows or columns
    if rows and columns:
        raw = align_columns(raw, columns)
    return raw if names is None else _named(raw, names)


def _named(raw: RawDistances, names: Iterable[object]) -> RawDistances:
    raw.names = list(map(str, names))
    if len(raw.names) != raw.n:
        raise InputError(
            f"the matrix has {counted(raw.n, 'taxon', 'taxa')}, "
            f"but it was given {counted(len(raw.names), 'name')}."
        )
    return raw


def _from_lower_triangle(rows: list[list[float]]) -> RawDistances:
    raw = RawDistances(len(rows))
    for i, row in enumerate(rows):
        raw.set_row(i, row)
    return raw


def _parts_of_frame(frame: Any) -> tuple[Any, list[str] | None, list[str] | None]:
    """The cells and each axis's names. Pandas' own numbering yields to names on the other axis."""
    if frame.shape[1] == frame.shape[0] + 1 and _is_numbering(frame.index):
        indexed = frame.set_index(frame.columns[0])
        if indexed.index.dtype.kind == "O" or set(map(str, indexed.index)) == set(indexed.columns):
            frame = indexed
    rows, columns = list(map(str, frame.index)), list(map(str, frame.columns))
    if _is_numbering(frame.index) and set(rows) != set(columns):
        return frame, None, columns
    return frame, rows, columns


def _is_numbering(index: Any) -> bool:
    return index.dtype.kind == "i" and list(index) == list(range(len(index)))


def _numbers(thing: Any, rows: list[str] | None, columns: list[str] | None) -> Floats:
    if np.ma.isMaskedArray(thing):
        thing = np.ma.filled(thing.astype(object), np.nan)
    try:
        array = thing.to_numpy(na_value=np.nan) if columns else np.asarray(thing)
    except ValueError:
        array = np.asarray(thing, dtype=object)
    if array.ndim not in (1, 2) or array.dtype.kind in "cmMV":
        raise InputError(
            "distances are a square or condensed array of real numbers, or a DataFrame, "
            f"but this is a {type(thing).__name__} of shape {array.shape} and type {array.dtype}."
        )
    try:
        return np.asarray(array, dtype=np.float64)
    except (TypeError, ValueError):
        place, cell = next(found for found in np.ndenumerate(array) if not _is_number(found[1]))
    if isinstance(cell, list | tuple | np.ndarray):
        raise InputError("a distance matrix must be square, but its rows differ in length.")
    where = f"{rows[place[0]]} to {columns[place[1]]}" if rows and columns else f"cell {place}"
    raise InputError(f"a distance must be a number, but {where} is {str(cell)!r}.")


def _is_number(cell: Any) -> bool:
    try:
        return np.asarray(cell, dtype=np.float64).ndim == 0
    except (TypeError, ValueError):
        return False


def _from_condensed(array: Floats) -> RawDistances:
    n = (1 + isqrt(1 + 8 * len(array))) // 2
    if pair_count(n) != len(array):
        raise InputError(
            f"a condensed matrix of n taxa holds n(n - 1)/2 distances, such as {pair_count(n):,} "
            f"or {pair_count(n + 1):,}, but this one holds {len(array):,}."
        )
    raw = RawDistances(n, values="distance")
    raw.upper.adopt(frozen(np.ascontiguousarray(array)))
    return raw


def _from_square(array: Floats) -> RawDistances:
    n = len(array)
    if array.shape != (n, n):
        raise InputError(
            f"a distance matrix must be square, but this one is {n:,} by {array.shape[1]:,}.\n"
            "For a table of features, use distances(table, metric=...)."
        )
    square = np.ascontiguousarray(array)
    raw = RawDistances(n)
    raw.diagonal[:] = square.diagonal()
    for i in range(n):
        raw.upper.put(i, 0, square[i, i + 1 :])
    raw.lower.adopt(frozen(square.ravel()), starts=np.arange(n) * n)
    return raw
