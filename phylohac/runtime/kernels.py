"""Kernels: functions written once, interpreted for small jobs and compiled for large ones."""

import atexit
import threading
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np

import phylohac
from phylohac.runtime import kernel_cache
from phylohac.runtime.at_once import at_once, one_by_one

AnyFunction: TypeAlias = Callable[..., Any]
Function = TypeVar("Function", bound=AnyFunction)

# Interpreted steps, of about 0.3 microseconds, that cost as much as importing Numba, as loading a
# compiled kernel, as starting the compiler, and as compiling, which costs more for each byte.
STEPS_WORTH_IMPORTING = 250_000
STEPS_WORTH_LOADING = 20_000
STEPS_WORTH_STARTING = 1_200_000
STEPS_WORTH_COMPILING = 200_000
STEPS_WORTH_A_BYTE = 600
COST_OF_WALKING = 0.4

_kernels: set[AnyFunction] = set()
_compiled: dict[AnyFunction, AnyFunction] = {}
_steps: Counter[AnyFunction] = Counter()
_lock = threading.Lock()
_forced: bool | None = None
_repeats = [1]


def kernel(function: Function) -> Function:
    """Mark plain Python over arrays as fit for `prepared`, and for other kernels to call."""
    _kernels.add(function)
    return function


def borrowing(function: Function) -> Function:
    """A kernel that makes no array and returns none, so it need not count references."""
    function.__dict__["borrows"] = True
    return kernel(function)


def inlined(function: Function) -> Function:
    """A kernel that others call for every cell or node, where the call would cost as much."""
    function.__dict__["is_inlined"] = True
    return kernel(function)


def walking(function: Function) -> Function:
    """A kernel that uses its flat arrays only item by item, so it is given them `one_by_one`."""
    function.__dict__["walks"] = True
    return kernel(function)


def prepared(function: Function, steps: float) -> Function:
    """The kernel in the form that suits a job of about `steps` inner-loop turns in all.

    Small jobs add up, from run to run too, so a kernel that is used often gets compiled. Either
    form divides by zero as NumPy does, in silence; the compiled one releases the GIL.
    """
    walks = hasattr(function, "walks")
    if form := compiled(function, steps * (COST_OF_WALKING if walks else 1)):
        return form
    plain = (lambda *given: function(*map(_all_one_by_one, given))) if walks else function
    return cast(Function, np.errstate(all="ignore")(plain))


def _all_one_by_one(given: Any) -> Any:
    if hasattr(given, "_make"):
        return given._make(map(_all_one_by_one, given))
    return one_by_one(given) if isinstance(given, np.ndarray) and given.ndim == 1 else given


def compiled(function: Function, steps: float) -> Function | None:
    """As `prepared`, but None where the kernel is not worth compiling."""
    with _lock:
        if function not in _compiled or _forced is False:
            _steps[function] += int(steps) if _forced is None else 0
            if not (_repays_its_cost(function, steps) if _forced is None else _forced):
                return None
            from phylohac.runtime.compiler import compile_kernel

            _compiled[function] = compile_kernel(function, _reachable(function), _stamped(function))
        return cast(Function, _compiled[function])


def _repays_its_cost(function: AnyFunction, steps: float) -> bool:
    """Until Numba is imported, the kernels must together repay that as well."""
    # Repetitions are judged at their start, and again only if they prove twice as costly.
    done, times = _steps[function], max(_repeats)
    if not (gain := _gain(function, max(int(steps) * times, done // min(times, 2)))):
        return False
    others = (_gain(each, so_far) for each, so_far in _steps.items() if each is not function)
    overhead = STEPS_WORTH_IMPORTING if _is_ready(function) else STEPS_WORTH_STARTING
    return bool(_compiled) or gain + sum(others) > overhead


def _gain(function: AnyFunction, steps: int) -> int:
    if steps < STEPS_WORTH_LOADING:
        return 0
    cost = STEPS_WORTH_LOADING if _is_ready(function) else _cost_of_compiling(function)
    return max(steps - cost, 0)


@cache
def _cost_of_compiling(function: AnyFunction) -> int:
    size = sum(len(each.__code__.co_code) for each in _reachable(function))
    return STEPS_WORTH_COMPILING + STEPS_WORTH_A_BYTE * size


@cache
def _is_ready(function: AnyFunction) -> bool:
    """Whether an earlier run compiled it, or earlier runs together have paid for that."""
    name = _stamped(function)
    interpreted = kernel_cache.interpreted_before().get(name, 0)
    return kernel_cache.holds(name) or interpreted > _cost_of_compiling(function)


@atexit.register
def _remember_steps() -> None:
    """Only of a job that would have gained much from loading compiled kernels."""
    slow = {each: steps for each, steps in _steps.items() if steps >= STEPS_WORTH_LOADING}
    unready = {
        _stamped(each): steps
        for each, steps in slow.items()
        if each not in _compiled and not _is_ready(each)
    }
    if unready and sum(slow.values()) > 2 * STEPS_WORTH_IMPORTING:
        kernel_cache.add_interpreted(unready)


@cache
def _stamped(function: AnyFunction) -> str:
    """A kernel's name, which changes with any source file or constant that goes into its code."""
    reached = _reachable(function)
    files = sorted({each.__code__.co_filename for each in (*reached, at_once)})
    constants = sorted(
        f"{name}={value}"
        for each in reached
        for name in each.__code__.co_names
        if isinstance(value := each.__globals__.get(name), int | float | np.number)
    )
    source = b"".join(Path(file).read_bytes() for file in files)
    stamp = zlib.crc32(source + f"{phylohac.__version__}{constants}".encode())
    return f"{function.__qualname__.replace('<', '').replace('>', '')}_{stamp:08x}"


def _reachable(function: AnyFunction) -> set[AnyFunction]:
    """The function, and every kernel that it names directly or through another."""
    reached, pending = {function}, [function]
    while pending:
        caller = pending.pop()
        named = [caller.__globals__.get(name) for name in caller.__code__.co_names]
        enclosed = [cell.cell_contents for cell in caller.__closure__ or ()]
        for callee in named + enclosed:
            if isinstance(callee, FunctionType) and callee in _kernels and callee not in reached:
                reached.add(callee)
                pending.append(callee)
    return reached


@contextmanager
def repeating(times: int) -> Iterator[None]:
    """Say that the work inside is to be done so many times, so that none of it is interpreted
    only for its kernels to be compiled after all.
    """
    _repeats.append(times)
    try:
        yield
    finally:
        _repeats.remove(times)


@contextmanager
def forcing(*, compiled: bool) -> Iterator[None]:
    """Run every kernel in one form whatever the job's size, so that the two can be compared."""
    global _forced
    before, _forced = _forced, compiled
    try:
        yield
    finally:
        _forced = before
