"""How the current job runs. A public call sets this once, and the stages below it look it up."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeAlias

from phylohac.errors import UsageError

# True draws bars on a terminal; a function is called with (label, done, total).
Progress: TypeAlias = bool | Callable[[str, float, float], None]


@dataclass(frozen=True)
class Settings:
    threads: int | None = None
    progress: Progress = False
    scheduler: str | None = None


_current: ContextVar[Settings] = ContextVar("settings", default=Settings())  # noqa: B039


def current() -> Settings:
    return _current.get()


def thread_count() -> int:
    """The threads asked for, or else the cores that this process may use."""
    if asked := current().threads:
        return asked
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def running(
    threads: int | None = None, progress: Progress | None = None, scheduler: str | None = None
) -> Iterator[None]:
    """Apply a call's options. None keeps the enclosing call's; an empty scheduler means none."""
    if threads is not None and threads < 1:
        raise UsageError(f"--threads must be 1 or more, not {threads}.")
    outer = current()
    token = _current.set(
        Settings(
            threads or outer.threads,
            outer.progress if progress is None else progress,
            outer.scheduler if scheduler is None else scheduler,
        )
    )
    try:
        yield
    finally:
        _current.reset(token)
