"""The report's folder, in which all the files are replaced or none is."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from phylohac.errors import InputError
from phylohac.formats.output import replacing, require_writable
from phylohac.model.names import distinct_names
from phylohac.model.tree import Tree

LONGEST_STEM = 60


@contextmanager
def drafting(
    folder: Path, expected: Sequence[str], inputs: Sequence[str]
) -> Iterator[Callable[[str], Path]]:
    """Give a function from a file's name to its draft. The drafts take their places at the end.

    The folder and the `expected` files are checked at once. A failure leaves no new folder.
    """
    new = [path for path in (folder, *folder.parents) if not path.exists()]

    def draft(name: str) -> Path:
        require_writable(folder / name, *inputs)
        return drafts.enter_context(replacing(folder / name))

    try:
        _make(folder)
        for name in expected:
            require_writable(folder / name, *inputs)
        with ExitStack() as drafts:
            yield draft
    except BaseException:
        for path in new:
            with suppress(OSError):
                path.rmdir()
        raise


def _make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except FileExistsError:
        raise InputError("the output must be a folder, but this is a file.", str(folder)) from None
    except OSError as error:
        reason = str(error.strerror).lower()
        raise InputError(f"cannot write to this folder: {reason}.", str(folder)) from None


def file_stems(trees: Sequence[Tree]) -> tuple[str, ...]:
    """A file may call its trees anything, and some file systems ignore letter case."""
    plain = (re.sub(r"[^\w-]+", "_", tree.name.lower()[:LONGEST_STEM]) for tree in trees)
    return distinct_names([name.strip("_-") or "tree" for name in plain])
