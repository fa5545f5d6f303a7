"""Where results are written: a file is replaced whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, TypeAlias

Destination: TypeAlias = str | os.PathLike[str] | TextIO


@contextmanager
def replacing(destination: str | os.PathLike[str]) -> Iterator[Path]:
    """A draft with the same extension, which takes the destination's place if all goes well."""
    path = Path(destination)
    if path.exists() and not path.is_file():  # A device or a pipe cannot be replaced.
        yield path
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
