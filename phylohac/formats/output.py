"""Where results are written: a file is replaced whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO, TypeAlias

from phylohac.errors import InputError, UsageError

Destination: TypeAlias = str | os.PathLike[str] | TextIO

MOST_LINKS = 40


@contextmanager
def replacing(destination: str | os.PathLike[str]) -> Iterator[Path]:
    """A draft with the same extension, which takes the destination's place if all goes well."""
    path = Path(destination)
    if path.exists() and not path.is_file():  # A device or a pipe cannot be replaced.
        yield path
        return
    if (descriptor := _descriptor_named(path)) is not None:
        with _copied_to(descriptor, path.suffix) as draft:
            yield draft
        return
    path = path.resolve()
    draft = path.with_name(f".phylohac-{os.urandom(6).hex()}{path.suffix}")
    try:
        draft.touch()
        if path.exists():
            shutil.copymode(path, draft)
        yield draft
        draft.replace(path)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = os.fspath(destination)
        raise
    finally:
        draft.unlink(missing_ok=True)


def _descriptor_named(path: Path) -> int | None:
    """The number of the open file that /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(MOST_LINKS):
        if path.name.isdigit() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


@contextmanager
def _copied_to(descriptor: int, suffix: str) -> Iterator[Path]:
    """The shell may have opened a log to append to. Opening it again by name would erase it."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="phylohac-") as folder:
        yield (draft := Path(folder, f"draft{suffix}"))
        with draft.open("rb") as whole, open(descriptor, "wb", closefd=False) as file:
            shutil.copyfileobj(whole, file)


@contextmanager
def writing(destination: Destination) -> Iterator[TextIO]:
    """An open file as it is, or a path as UTF-8 text, compressed if its extension says so."""
    if not isinstance(destination, str | os.PathLike):
        yield destination
        return
    from xopen import xopen

    with (
        replacing(destination) as draft,
        xopen(draft, "wt", encoding="utf-8", newline="", threads=0) as file,
    ):
        yield file


def require_writable(destination: str | os.PathLike[str], *inputs: object) -> None:
    """Fail before the work if the result could not be written, or would replace an input."""
    path = Path(destination)
    if path.is_dir():
        raise InputError("the output must be a file, but this is a folder.", str(path))
    if path.is_file() and any(_is_same_file(path, source) for source in inputs):
        raise InputError("this is an input, so it is not replaced.\nName another.", str(path))
    if (path.exists() and not path.is_file()) or _descriptor_named(path) is not None:
        return
    folder = path.resolve().parent
    if not folder.is_dir():
        raise InputError(f"cannot write here: there is no folder {path.parent}.", str(path))
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise InputError("cannot write here: permission denied.", str(path))


def require_separate(destinations: Iterable[Destination | None], inputs: Sequence[object]) -> None:
    """`require_writable` for several results, each of which needs a file of its own."""
    paths = [Path(each) for each in destinations if isinstance(each, str | os.PathLike)]
    for path in paths:
        require_writable(path, *inputs)
    replaced = (path for path in paths if path.is_file() or not path.exists())
    files = [path.resolve() for path in replaced if _descriptor_named(path) is None]
    if twice := next((file for file in files if files.count(file) > 1), None):
        raise UsageError(f"results each need a file of their own, but two would be {twice.name}.")


def _is_same_file(path: Path, source: object) -> bool:
    with suppress(OSError, ValueError):
        if isinstance(source, str | os.PathLike):
            status = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
            return os.path.samestat(path.stat(), status)
        if hasattr(source, "fileno"):
            return os.path.samestat(path.stat(), os.fstat(source.fileno()))
    return False
