"""Loops over a row that are written once, and are quick both compiled and interpreted.

    for j in at_once(len(row)):
        row[j] = where(row[j] > 0, row[j], 0.0)

Compiled, that is a plain loop. Interpreted, it takes one turn in which `j` is every index, so NumPy
does the work, and a middling job needs no compiling. The body must have no branch, and no turn may
read what another writes. Both forms give the same bits.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np

Number = TypeVar("Number", int, float, np.int64, np.uint64)
Array = TypeVar("Array", bound=np.ndarray)

# What NumPy takes for a loop's body, in the steps of an interpreted kernel.
STEPS_A_LOOP, TURNS_A_STEP = 40, 30


def steps_at_once(loops: float, turns: float) -> float:
    """The cost of so many loops, each of so many turns, for `prepared`."""
    return loops * (STEPS_A_LOOP + turns / TURNS_A_STEP)


def at_once(stop: int) -> Iterable[int]:
    return [np.arange(stop)] if stop > 0 else []  # type: ignore[list-item]


def where(condition: Any, yes: Number, no: Number) -> Number:
    if isinstance(condition, np.ndarray):
        return np.where(condition, yes, no)  # type: ignore[return-value]
    return yes if condition else no


def as_float64(value: float) -> np.float64:
    return np.asarray(value, np.float64)[()]  # type: ignore[return-value]


def smaller(one: Number, other: Number) -> Number:
    return where(other < one, other, one)


def least(so_far: Number, more: Any) -> Number:
    return min(so_far, more.min())


def greatest(so_far: Number, more: Any) -> Number:
    return max(so_far, more.max())


def plus(so_far: Number, more: Any) -> Number:
    """Adds from left to right, as a loop does and `np.sum` does not."""
    return np.concatenate(([so_far], more)).cumsum()[-1]  # type: ignore[no-any-return]


def one_by_one(array: Array) -> Array:
    """For a loop that cannot run at once. Interpreted, its items are Python's quicker numbers."""
    return array.data  # type: ignore[return-value]


def itself(array: Array) -> Array:
    return array


def choose(condition: bool, yes: Number, no: Number) -> Number:
    return yes if condition else no


WHEN_COMPILED: dict[Callable[..., Any], Callable[..., Any]] = {
    at_once: range,
    where: choose,
    as_float64: np.float64,
    one_by_one: itself,
    smaller: min,
    least: min,
    greatest: max,
    plus: operator.add,
}
