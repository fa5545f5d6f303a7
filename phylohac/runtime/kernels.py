"""Kernels: functions written once, interpreted for small jobs and compiled for large ones."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

# Interpreted steps that cost about as much as importing Numba, and as loading one more kernel.
STEPS_WORTH_IMPORTING = 1_500_000
STEPS_WORTH_LOADING = 20_000

_kernels: set[Callable[..., Any]] = set()
_compiled: dict[Callable[..., Any], Callable[..., Any]] = {}
_steps: Counter[Callable[..., Any]] = Counter()
_lock = threading.Lock()
_forced: bool | None = None


def kernel(function: Function) -> Function:
    """Mark plain Python over arrays as fit for `prepared`, and for other kernels to call."""
    _kernels.add(function)
    return function


def borrowing(function: Function) -> Function:
    """A kernel that makes no array and returns none, so it need not count references."""
    function.__dict__["borrows"] = True
    return kernel(function)


def prepared(function: Function, steps: float) -> Function:
    """The kernel in the form that suits a job of about `steps` inner-loop turns in all.

    Small jobs add up, so a kernel that is called often gets compiled too. Either form divides
    by zero as NumPy does, in silence; the compiled one releases the GIL.
    """
    with _lock:
        if function not in _compiled or _forced is False:
            _steps[function] += int(steps)
            worthwhile = (
                _steps[function] > STEPS_WORTH_LOADING
                if _compiled
                else _steps.total() > STEPS_WORTH_IMPORTING
            )
            if not (worthwhile if _forced is None else _forced):
                return np.errstate(all="ignore")(function)
            from phylohac.runtime.compiler import compile_kernel

            _compiled[function] = compile_kernel(function, _kernels)
        return cast(Function, _compiled[function])


@contextmanager
def forcing(*, compiled: bool) -> Iterator[None]:
    """Run every kernel in one form whatever the job's size, so that the two can be compared."""
    global _forced
    before, _forced = _forced, compiled
    try:
        yield
    finally:
        _forced = before
