"""What the fields of a Tree must be. Each function returns a checked array that is read-only."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phylohac.errors import InputError, counted
from phylohac.runtime.arrays import Floats, Ints


def checked_parents(given: ArrayLike, tips: int) -> Ints:
    parent = whole_numbers(given, "parent", None)
    nodes = len(parent)
    if nodes < tips or parent[-1] != -1:
        raise InputError(
            f"parent needs an entry for each of the {counted(tips, 'tip')} and then for each inner "
            "node, and must end with -1 for the root."
        )
    above = parent[:-1]
    if (wrong := (above <= np.arange(nodes - 1)) | (above < tips) | (above >= nodes)).any():
        node = int(wrong.argmax())
        raise InputError(
            "a node's parent must be an inner node with a larger number,\n"
            f"but that of node {node} is {parent[node]}. The tips are nodes 0 to {tips - 1}."
        )
    if not (children := np.bincount(above, minlength=nodes)[tips:]).all():
        node = tips + int(children.argmin())
        raise InputError(f"an inner node needs a child, but node {node} has none, and no name.")
    return parent


def whole_numbers(given: ArrayLike, field: str, count: int | None) -> Ints:
    return _own(given, field, count, np.int64, "whole numbers")


def node_values(given: ArrayLike, field: str, nodes: int) -> Floats:
    values = _own(given, field, nodes, np.float64, "numbers")
    if (infinite := np.isinf(values)).any():
        raise InputError(
            f"{field} must be finite, or NaN for none, but that of node {infinite.argmax()} is not."
        )
    if field == "support" and (wrong := np.abs(values - 50) > 50 + 1e-9).any():
        node = wrong.argmax()
        raise InputError(
            f"support lies from 0 to 100, but that of node {node} is {values[node]:g}."
        )
    return values


def _own(given: Any, field: str, count: int | None, dtype: type, what: str) -> NDArray[Any]:
    """A copy, unless nobody can write to the array anyway, as when it is another tree's."""
    try:
        array = np.asarray(given, dtype=float if dtype is np.float64 else None)
        is_sealed = not (array.flags.writeable or _base_is_writeable(array))
        array = array.astype(dtype, order="C", casting="same_kind", copy=not is_sealed)
    except (TypeError, ValueError):
        array = None
    if array is None or array.ndim != 1:
        raise InputError(f"{field} must be a flat list of {what}.")
    if count not in (None, len(array)):
        raise InputError(f"{field} needs {count:,} {what} in this tree, but has {len(array):,}.")
    array.setflags(write=False)
    return array


def _base_is_writeable(array: NDArray[Any]) -> bool:
    return isinstance(array.base, np.ndarray) and array.base.flags.writeable
