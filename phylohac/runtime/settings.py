"""How the current job runs. A public call sets this once, and the stages below it look it up."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from phylohac.errors import UsageError
from phylohac.options import Progress as Progress
from phylohac.runtime.cgroups import cpu_quota


class Settings(NamedTuple):
    threads: int | None = None
    progress: Progress = False
    scheduler: str | None = None
    is_task: bool = False
    """Whether this is one of a larger job's tasks, which starts none of its own."""


_current: ContextVar[Settings] = ContextVar("settings", default=Settings())  # noqa: B039


def current() -> Settings:
    return _current.get()


def thread_count() -> int:
    """The threads asked for, or else as many as this process may use."""
    if asked := current().threads:
        return asked
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # Pipelines limit a job with this variable. Of a list, the first number is the outermost.
    limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return min(filter(None, [cores or 1, cpu_quota(), int(limit) if limit.isdecimal() else None]))


def running(
    threads: int | None = None, progress: Progress | None = None, scheduler: str | None = None
) -> AbstractContextManager[None]:
    """Apply a call's options. None keeps the enclosing call's."""
    if threads is not None and threads < 1:
        raise UsageError(f"--threads must be 1 or more, not {threads}.")
    outer = current()
    progress = outer.progress if progress is None else progress
    scheduler = outer.scheduler if scheduler is None else scheduler
    return applied(Settings(threads or outer.threads, progress, scheduler, outer.is_task))


@contextmanager
def applied(settings: Settings) -> Iterator[None]:
    token = _current.set(settings)
    try:
        yield
    finally:
        _current.reset(token)
