"""Refuse a job that cannot fit before its memory is taken."""

import sys

from phylohac.errors import InputError
from phylohac.runtime.cgroups import memory_ceilings

ALWAYS_FITS = 64 * 2**20


def require_memory(size: float, purpose: str, remedy: str = "") -> None:
    """Raise InputError unless `size` more bytes fit; `purpose` is the subject of its sentence."""
    if size > ALWAYS_FITS and size > (free := free_memory()):
        raise InputError(
            f"{purpose} needs {size / 1e9:,.1f} GB of memory, "
            f"but this process may use only {free / 1e9:,.1f} GB more.\n"
            + (remedy or "Use fewer taxa, or a machine with more memory.")
        )


def free_memory() -> int:
    """The bytes left under the machine's, the resource limits' and the cgroup's ceilings."""
    import psutil

    rooms = [psutil.virtual_memory().available]
    if sys.platform == "linux":
        process = psutil.Process()
        used = process.memory_info()
        for limit, taken in (psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data):
            if (ceiling := process.rlimit(limit)[0]) != psutil.RLIM_INFINITY:
                rooms.append(ceiling - taken)
        rooms.extend(ceiling - used.rss for ceiling in memory_ceilings())
    return max(0, int(min(rooms)))
