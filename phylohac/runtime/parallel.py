"""One way to run many tasks: in this thread, on a thread pool, or on a Dask cluster."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from phylohac.errors import muted
from phylohac.runtime.progress import stage
from phylohac.runtime.settings import Progress, Settings, applied, current, thread_count

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

Result = TypeVar("Result")


def spans_of(stop: int, size: int, start: int = 0) -> list[tuple[int, int]]:
    """The starts and stops that cut a range into tasks of this size, and a last that is shorter."""
    return [(at, min(at + size, stop)) for at in range(start, stop, size)]


def stream_tasks(
    function: Callable[..., Result],
    items: Iterable[Any],
    *,
    shared: tuple[Any, ...] = (),
    remote: bool = False,
) -> Iterator[Result]:
    """Yield `function(*shared, item)` for each item, in order, with few tasks ahead at a time.

    A task runs on one thread and issues no notes; keep it under a second, or have it report
    progress, so that Ctrl-C is prompt.

    With `remote` it may run on the job's cluster, where each worker receives `shared`
    once: it must then return its result, not write into its arguments.
    """
    if current().is_task:
        yield from (function(*shared, item) for item in items)
        return
    task = partial(_as_worker, function)
    alone = thread_count() == 1 or (isinstance(items, Sized) and len(items) == 1)
    if alone and not (remote and current().scheduler):
        yield from (task(*shared, item) for item in items)
        return
    with _submitter(task, shared, remote) as (submit, workers):
        pending: deque[Any] = deque()
        try:
            for item in items:
                pending.append(submit(item))
                if len(pending) > 4 * workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


def map_tasks(
    function: Callable[..., Result],
    items: Iterable[Any],
    *,
    shared: tuple[Any, ...] = (),
    remote: bool = False,
    label: str | None = None,
) -> list[Result]:
    """All the results of `stream_tasks`, with progress shown under `label`."""
    items = list(items)
    stream = stream_tasks(function, items, shared=shared, remote=remote)
    if label is None:
        return list(stream)
    results = []
    with stage(label, len(items)) as advance:
        for result in stream:
            results.append(result)
            advance(1)
    return results


def _as_worker(
    function: Callable[..., Result], *arguments: Any, progress: Progress = False
) -> Result:
    with muted(), applied(Settings(1, progress, is_task=True)):
        return function(*arguments)


@contextmanager
def _submitter(
    task: Callable[..., Any], shared: tuple[Any, ...], remote: bool
) -> Iterator[tuple[Callable[[Any], Any], int]]:
    """A function from an item to its future, and the number of tasks that run at once."""
    if remote and (address := current().scheduler):
        from phylohac.runtime.cluster import cluster_submitter

        with cluster_submitter(address, task, shared) as submitter:
            yield submitter
        return
    abandoned = threading.Event()

    def stop_if_abandoned(*_: object) -> None:
        """A thread cannot be interrupted, but a long task calls this as it reports progress."""
        if abandoned.is_set():
            raise KeyboardInterrupt

    pool = _pool(thread_count(), os.getpid())
    try:
        yield partial(pool.submit, task, *shared, progress=stop_if_abandoned), thread_count()
    finally:
        abandoned.set()


@cache
def _pool(threads: int, process: int) -> "ThreadPoolExecutor":
    """Kept by process, because a forked child inherits the pool but not its threads."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(threads, thread_name_prefix="phylohac")
