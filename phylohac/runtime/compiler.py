"""The one module that imports Numba."""

import hashlib
import logging
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any

import numba
from numba.core import event
from numba.core.compiler import Compiler
from numba.extending import overload

from phylohac.runtime import kernel_cache
from phylohac.runtime.at_once import WHEN_COMPILED, choose, itself

AnyFunction = Callable[..., Any]

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_STAND_INS: set[AnyFunction] = {choose, itself}
_log = logging.getLogger("phylohac")
_registered: set[AnyFunction] = set()


def compile_kernel(function: AnyFunction, reached: set[AnyFunction], name: str) -> AnyFunction:
    """A dispatcher that compiles on its first call, or loads what an earlier process compiled."""
    for helper in (reached | _STAND_INS) - _registered - {function}:
        _register(helper)
    twin = _with_plain_loops(function)
    twin.__qualname__ = name
    options = _OPTIONS | {"nogil": True}
    if hasattr(function, "borrows"):
        options |= _without_reference_counts()
    dispatcher: Any = numba.njit(twin, **options)
    dispatcher._cache = _Cache(name)
    return dispatcher  # type: ignore[no-any-return]


def _register(helper: AnyFunction) -> None:
    twin, is_inlined = _with_plain_loops(helper), hasattr(helper, "is_inlined")
    options = _OPTIONS | {"forceinline": is_inlined} | _left_for_callers(is_inlined)
    overload(helper, jit_options=options, strict=False)(lambda *_: twin)
    _registered.add(helper)


def _with_plain_loops(function: AnyFunction) -> AnyFunction:
    """A copy in which `at_once` means `range`, and so on."""
    names = {
        name: WHEN_COMPILED.get(value, value) if isinstance(value, FunctionType) else value
        for name, value in function.__globals__.items()
    }
    return FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)


# What follows uses Numba's private names. If a release drops one, that costs only speed.


def _without_reference_counts() -> dict[str, bool]:
    with suppress(ImportError):
        from numba.core.cpu import CPUTargetOptions

        if hasattr(CPUTargetOptions, "_nrt"):
            return {"_nrt": False}
    return {}


@cache
def _left_for_callers(is_inlined: bool) -> dict[str, Any]:
    """The option by which a helper gets no machine code of its own, as each caller takes a copy.

    They optimise it too. Only an inlined one must be optimised first, or the loops that call it
    may not be vectorised.
    """
    library: Any = getattr(numba.core.codegen, "JITCodeLibrary", object)
    overridden = "_optimize_final_module", "_get_module_for_linking"
    if not all(hasattr(library, name) for name in overridden):
        return {}

    class HelperCode(library):  # type: ignore[misc]
        def _optimize_final_module(self) -> None:
            if is_inlined:
                super()._optimize_final_module()
            self.for_callers = self._final_module.clone()
            kinds = {self.for_callers: "linkonce_odr", self._final_module: "available_externally"}
            for module, linkage in kinds.items():
                for function in module.functions:
                    if not function.is_declaration and function.linkage.name != "internal":
                        function.linkage = linkage

        def _get_module_for_linking(self) -> Any:
            return self.for_callers

    class HelperCompiler(Compiler):  # type: ignore[misc]
        def __init__(self, typing: Any, target: Any, _: None, *rest: Any) -> None:
            super().__init__(typing, target, HelperCode(target.codegen(), "helper"), *rest)

    return {"pipeline_class": HelperCompiler}


class _Cache:
    """One file for each kernel and types. One that cannot be read means compiling again.

    Numba's own cache ends the job at a damaged file, ignores a folder that it cannot write, and
    before it loads anything imports all that compiling needs, which takes a quarter of a second.
    """

    def __init__(self, kernel: str) -> None:
        self._kernel = kernel

    def __getattr__(self, name: str) -> Any:
        return getattr(numba.core.caching.NullCache(), name)

    def _file(self, signature: Any, codegen: Any) -> str:
        key = f"{signature}{codegen.magic_tuple()}{numba.__version__}"
        return f"{self._kernel}-{hashlib.sha256(key.encode()).hexdigest()[:16]}.nbc"

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):
            from numba.core.compiler import CompileResult
            from numba.core.runtime import rtsys

            for content in kernel_cache.read(self._file(signature, context.codegen())):
                if content[:4] == _checksum(content[4:]) and content[4:]:
                    rtsys.initialize(context)
                    return CompileResult._rebuild(context, *pickle.loads(content[4:]))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            from numba.core.serialize import dumps

            content, file = dumps(compiled._reduce()), self._file(signature, compiled.codegen)
            is_portable = not compiled.library.has_dynamic_globals
            if is_portable and kernel_cache.write(file, _checksum(content) + content):
                return
        _log.info("the compiled code could not be kept, so the next run compiles again")


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Numba sends this event only when the cache had nothing to load."""

    def on_start(self, _: object) -> None:
        _log.info("compiling for large inputs; later runs skip this")

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())
