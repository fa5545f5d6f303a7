"""The one module that imports Numba."""

import logging
import zlib
from collections.abc import Callable, Container
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import register_jitable

AnyFunction = Callable[..., Any]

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
    dispatcher: Any = numba.njit(
        twin, nogil=True, error_model="numpy", _nrt=not hasattr(function, "borrows")
    )
    try:
        dispatcher._cache = _QuickCache(twin)
    except RuntimeError:
        logging.getLogger("phylohac").info("no writable folder to keep compiled code in")
    return dispatcher  # type: ignore[no-any-return]


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Numba's own cache first imports all that compiling needs, which takes a quarter of a second.

    Compiled code needs only the memory manager.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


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
        logging.getLogger("phylohac").info("compiling for large inputs; later runs skip this")

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())
