"""Time one job beside its peer, and measure the memory of each."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import psutil

SECONDS_OF_REPEATS = 2.0
SECONDS_FOR_ONE_RUN = 30.0
MOST_RUNS = 9
RELEASE = "the release"


@dataclass(frozen=True)
class Setup:
    seed: int
    scale: float
    """Multiplies the number of taxa."""
    folder: Path
    """Scratch space, removed afterwards."""
    release: Path | None = None
    """A checkout of the released version, for the jobs whose peer it is."""

    def taxa(self, usual: int) -> int:
        return max(5, round(usual * self.scale))


class Contest(NamedTuple):
    ours: Callable[[], Any]
    peer: Callable[[], Any]
    agree: Callable[[Any, Any], bool]


class Job(NamedTuple):
    name: str
    peer: str
    target: float
    prepare: Callable[[Setup], Contest]


class SelfTimed(NamedTuple):
    """The answer of a peer in another process that timed just the work, without its start-up."""

    seconds: float
    answer: Any


class Measurement(NamedTuple):
    seconds: float
    peak_bytes: int
    answer: Any


def run_phylohac(*words: object, checkout: Path | None = None) -> bytes:
    """What a command prints as a whole process: the installed one, or that of a checkout."""
    command = [sys.executable, "-m", "phylohac", *map(str, words)]
    return subprocess.run(command, check=True, capture_output=True, cwd=checkout).stdout


def run_r(code: str) -> str:
    """What a piece of R prints."""
    return subprocess.run(
        ["Rscript", "-e", code], check=True, capture_output=True, text=True
    ).stdout


def measure(work: Callable[[], Any]) -> Measurement:
    """The best time of several runs, and the memory that one of them adds to the process."""
    seconds, peak, answer = watched(work)
    if seconds > SECONDS_FOR_ONE_RUN:
        return Measurement(seconds, peak, answer)
    # The first run may have compiled, and watching the memory takes a little time.
    again, peak, _ = watched(work)
    deadline = time.perf_counter() + SECONDS_OF_REPEATS
    times = [seconds, again, _timed(work)[0]]
    while len(times) < MOST_RUNS and time.perf_counter() < deadline:
        times.append(_timed(work)[0])
    return Measurement(min(times), peak, answer)


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    answer = work()
    return answer if isinstance(answer, SelfTimed) else (time.perf_counter() - started, answer)


def watched(work: Callable[[], Any]) -> Measurement:
    process, finished = psutil.Process(), threading.Event()

    def resident() -> int:
        total = 0
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                total += member.memory_info().rss
        return total

    def watch() -> None:
        while not finished.wait(0.005):
            samples.append(resident())

    samples = [resident()]
    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        seconds, answer = _timed(work)
        samples.append(resident())
    finally:
        finished.set()
        watcher.join()
    return Measurement(seconds, max(samples) - samples[0], answer)
