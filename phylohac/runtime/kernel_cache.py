"""Where compiled kernels are kept, and how much each has been interpreted in earlier runs.

Both can be looked up without importing Numba, which takes longer than a small job does.
"""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

LEDGER = "interpreted.json"


def folders() -> list[Path]:
    """All are read, and the first that can be is written: a shared install may be read-only."""
    tag = f"kernels.{sys.implementation.cache_tag}"
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, "phylohac", tag)]
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    users = Path(home or os.path.expanduser("~/.cache"))  # noqa: PTH111 (Path raises with no home)
    return [Path(__file__).parent.parent / "__pycache__" / tag, users / "phylohac" / tag]


def holds(kernel: str) -> bool:
    """Whether this kernel was compiled before, for any types."""
    return kernel in _kept_kernels()


@cache
def _kept_kernels() -> set[str]:
    kept = set()
    for folder in folders():
        with suppress(OSError):
            kept |= {file.name.rpartition("-")[0] for file in folder.iterdir()}
    return kept


def read(name: str) -> Iterator[bytes]:
    for folder in folders():
        with suppress(OSError):
            yield (folder / name).read_bytes()


def write(name: str, content: bytes) -> Path | None:
    """Write a file whole, so that jobs may run side by side, and say in which folder."""
    for folder in folders():
        draft = folder / f"{os.urandom(6).hex()}.tmp"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(content)
                draft.replace(folder / name)
            finally:
                draft.unlink(missing_ok=True)
            return folder
    return None


@cache
def interpreted_before() -> dict[str, int]:
    """The steps that each kernel has taken uncompiled."""
    steps: dict[str, int] = {}
    for content in read(LEDGER):
        with suppress(ValueError, TypeError, AttributeError):
            steps |= {kernel: int(count) for kernel, count in json.loads(content).items()}
    return steps


def add_interpreted(steps: Mapping[str, int]) -> None:
    before = interpreted_before()
    totals = before | {kernel: before.get(kernel, 0) + count for kernel, count in steps.items()}
    write(LEDGER, json.dumps(totals).encode())
