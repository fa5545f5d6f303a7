"""Progress of long work, as a bar with the time left or as calls to the user's function."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext

from phylohac.runtime.settings import Progress, current, running

SECONDS_BEFORE_A_BAR = 0.5


def stage(label: str, total: float) -> AbstractContextManager[Callable[[float], None]]:
    """Give a function to call with each amount of work done. Stages inside this one are silent."""
    progress = current().progress
    return _reported(progress, label, total) if progress else nullcontext(lambda _: None)


@contextmanager
def _reported(progress: Progress, label: str, total: float) -> Iterator[Callable[[float], None]]:
    started, done = time.monotonic(), 0.0
    show: Callable[[float], None] | None = None

    def advance(amount: float) -> None:
        nonlocal done, show
        done += amount
        if callable(progress):
            progress(label, done, total)
        elif show:
            show(done)
        elif time.monotonic() - started > SECONDS_BEFORE_A_BAR and sys.stderr.isatty():
            show = stack.enter_context(_bar(label, total, done))

    with ExitStack() as stack, running(progress=False):
        yield advance


@contextmanager
def _bar(label: str, total: float, done: float) -> Iterator[Callable[[float], None]]:
    from rich import console, progress

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bars:
        bar = bars.add_task(label, total=total, completed=int(done))
        yield lambda done: bars.update(bar, completed=done)
