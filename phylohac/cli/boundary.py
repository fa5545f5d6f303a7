"""The one error boundary: notes and errors become a few lines on stderr, and an exit status."""

import errno
import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import typer

from phylohac.draw.layout import printable
from phylohac.errors import InputError, Note, UsageError

BAD_DATA, BAD_USAGE, INTERRUPTED = 1, 2, 130


@contextmanager
def reporting(quiet: bool, output: Path | None) -> Iterator[None]:
    """`output` is what -o names. A command writes it after its other results."""
    said: set[str] = set()
    unwritten = None if str(output) == "-" else output

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in said and not (quiet and getattr(message, "routine", False)):
            said.add(str(message))
            if isinstance(message, Note):
                _say("note", message.message)
            else:
                _say("warning", str(message))

    class LogAsNotes(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            show(Note(record.getMessage(), routine=True))

    log, handler = logging.getLogger("phylohac"), LogAsNotes()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", Note)
            warnings.showwarning = show
            yield
        unwritten = None
        sys.stdout.flush()
    except BrokenPipeError:
        _abandon(sys.stdout)
        if unwritten and (unwritten.is_file() or not unwritten.exists()):
            raise _failure(
                f"{unwritten} was not written, because a pipe was closed before that.\n"
                "Read the pipe to its end, or write that result to a file too.",
                BAD_DATA,
            ) from None
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None
    except InputError as error:
        raise _failure(
            error.for_the_shell(), BAD_USAGE if isinstance(error, UsageError) else BAD_DATA
        ) from None
    except OSError as error:
        if error.filename is None:
            _abandon(sys.stdout)
            if error.errno == errno.EBADF:
                raise _failure(
                    "standard output is closed.\nName a file with -o.", BAD_DATA
                ) from None
        place = f"{error.filename}: " if error.filename else ""
        raise _failure(f"{place}{(error.strerror or str(error)).lower()}.", BAD_DATA) from None
    except MemoryError:
        raise _failure("the job needs more memory than this process may use.", BAD_DATA) from None
    finally:
        log.removeHandler(handler)


def _failure(message: str, status: int) -> typer.Exit:
    _say("error", message)
    return typer.Exit(status)


def _say(kind: str, message: str) -> None:
    """If nobody reads the notes any more, the results must still be written."""
    try:
        print(f"{kind}: " + "\n  ".join(map(printable, message.split("\n"))), file=sys.stderr)
    except OSError:
        _abandon(sys.stderr)


def _abandon(stream: TextIO) -> None:
    """Python flushes the standard streams as it exits, which would fail a second time."""
    if stream in (sys.__stdout__, sys.__stderr__):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
