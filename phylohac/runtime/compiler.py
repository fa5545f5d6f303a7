"""The one module that imports Numba."""

import logging
import zlib
from collections.abc import Callable, Container
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.core import event
from numba.extending import register_jitable

AnyFunction = Callable[..., Any]

_log = logging.getLogger("phylohac")
_registered: set[AnyFunction] = set()


def compile_kernel(function: AnyFunction, kernels: Container[AnyFunction]) -> AnyFunction:
    """A dispatcher that compiles on its first call, or loads what an earlier process compiled."""
    reached = _reachable(function, kernels)
    for helper in reached - _registered - {function}:
        register_jitable(error_model="numpy")(helper)
        _registered.add(helper)
    # Numba's cache watches the kernel's own file only, so the name carries the helpers' files.
    files = sorted({helper.__code__.co_filename for helper in reached})
    stamp = zlib.crc32(b"".join(Path(file).read_bytes() for file in files))
    twin = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    twin.__qualname__ = f"{function.__qualname__}_{stamp:08x}"
    options = {"nogil": True, "error_model": "numpy"}
    if hasattr(function, "borrows"):
        options |= _without_reference_counts()
    dispatcher: AnyFunction
    try:
        dispatcher = numba.njit(twin, cache=True, **options)
    except RuntimeError:
        _log.info("no writable folder to keep compiled code in")
        dispatcher = numba.njit(twin, **options)
    else:
        with suppress(AttributeError):
            dispatcher._cache = _ForgivingCache(dispatcher._cache)  # type: ignore[attr-defined]
    return dispatcher


# What follows uses Numba's private names. If a release drops one, that costs only speed.


def _without_reference_counts() -> dict[str, bool]:
    with suppress(ImportError):
        from numba.core.cpu import CPUTargetOptions

        if hasattr(CPUTargetOptions, "_nrt"):
            return {"_nrt": False}
    return {}


class _ForgivingCache:
    """Numba's cache, except that a file that cannot be read or written means compiling again."""

    def __init__(self, cache: Any) -> None:
        self._cache = cache

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cache, name)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # The public way first imports all that compiling needs, which takes a quarter of a second.
        # Compiled code needs only the memory manager.
        with suppress(Exception):
            from numba.core.runtime import rtsys

            rtsys.initialize(context)
            return self._cache._load_overload(signature, context)
        with suppress(Exception):  # Unpickling a damaged file can raise anything.
            return self._cache.load_overload(signature, context)
        with suppress(Exception):
            self._cache.flush()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            self._cache.save_overload(signature, compiled)
        except Exception:
            _log.info("the compiled code could not be kept, so the next run compiles again")


def _reachable(function: AnyFunction, kernels: Container[AnyFunction]) -> set[AnyFunction]:
    """The function, and every kernel that it names directly or through another."""
    reached, pending = {function}, [function]
    while pending:
        caller = pending.pop()
        named = [caller.__globals__.get(name) for name in caller.__code__.co_names]
        enclosed = [cell.cell_contents for cell in caller.__closure__ or ()]
        for callee in named + enclosed:
            if isinstance(callee, FunctionType) and callee in kernels and callee not in reached:
                reached.add(callee)
                pending.append(callee)
    return reached


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Numba sends this event only when the cache had nothing to load."""

    def on_start(self, _: object) -> None:
        _log.info("compiling for large inputs; later runs skip this")

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())
