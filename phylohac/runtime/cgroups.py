"""The limits that a container or a job queue sets through Linux's cgroups, in either version."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import ceil
from pathlib import Path

MEMBERSHIP, MOUNT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def memory_ceilings() -> Iterator[int]:
    for controller, folder in _folders("memory"):
        with suppress(OSError, ValueError):
            yield int(
                (folder / ("memory.limit_in_bytes" if controller else "memory.max")).read_text()
            )


@cache
def cpu_quota() -> int | None:
    """How many cores' worth of time the process may have, as Docker's `--cpus` sets it."""
    quotas = []
    for controller, folder in _folders("cpu"):
        names = ["cpu.cfs_quota_us", "cpu.cfs_period_us"] if controller else ["cpu.max"]
        with suppress(OSError, ValueError):  # No limit is spelt max, or -1.
            quota, period = map(int, " ".join((folder / n).read_text() for n in names).split())
            quotas += [ceil(quota / period)] * (quota > 0)
    return min(quotas, default=None)


def _folders(wanted: str) -> Iterator[tuple[str, Path]]:
    """This process's cgroup and its ancestors, with their controller: empty in version 2."""
    with suppress(OSError):
        for line in MEMBERSHIP.read_text().splitlines():
            _, controller, group = line.split(":", 2)
            if not controller or wanted in controller.split(","):
                path = Path(group.lstrip("/"))
                yield from (
                    (controller, MOUNT / controller / each) for each in [path, *path.parents]
                )
