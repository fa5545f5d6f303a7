"""What phylohac has to say about the data: errors that stop a job, and notes that do not."""

import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

Entry = TypeVar("Entry")


class InputError(ValueError):
    """Bad data. The message gives the rule, the offender and the remedy."""

    def __init__(self, message: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.source = source
        self.line = line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.source, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.message}" if place else self.message


class UsageError(InputError):
    """An option that is unknown, out of range or at odds with another, whatever the data."""


class Note(UserWarning):
    """Something to know about a result. A routine note casts no doubt on it."""

    def __init__(self, message: str, routine: bool = False, code: str = "") -> None:
        super().__init__(message)
        self.routine = routine
        self.code = code


def _warn(said: Note) -> None:
    """Warn against the line that called into the package."""
    frame, depth, level = inspect.currentframe(), 1, 1
    while frame:  # Frames of functools and contextlib may lie between ours.
        if frame.f_globals.get("__name__", "").startswith("phylohac."):
            level = depth + 1
        frame, depth = frame.f_back, depth + 1
    warnings.warn(said, stacklevel=level)


_listener: ContextVar[Callable[[Note], None]] = ContextVar("listener", default=_warn)


def note(code: str, message: str, *, routine: bool = False) -> None:
    _listener.get()(Note(message, routine, code))


@contextmanager
def recorded(*, passed_on: bool = True) -> Iterator[list[Note]]:
    """Collect this thread's notes. Each is kept, and passed on, only the first time."""
    notes: list[Note] = []

    def keep(said: Note) -> Note | None:
        if str(said) in map(str, notes):
            return None
        notes.append(said)
        return said if passed_on else None

    with _relaying(keep):
        yield notes


def muted(*codes: str) -> AbstractContextManager[object]:
    """Drop this thread's notes of these codes, or all of them."""
    return _relaying(lambda said: said if codes and said.code not in codes else None)


@contextmanager
def _relaying(relay: Callable[[Note], Note | None]) -> Iterator[None]:
    outer = _listener.get()

    def listen(said: Note) -> None:
        if relayed := relay(said):
            outer(relayed)

    token = _listener.set(listen)
    try:
        yield
    finally:
        _listener.reset(token)


def doubts_among(notes: Sequence[Note]) -> list[str]:
    """The notes that are not routine, each as one line."""
    return [str(said).replace("\n", " ") for said in notes if not said.routine]


@contextmanager
def located(source: str, *, in_notes: bool = False) -> Iterator[None]:
    """Name `source` in any InputError that names no file yet, and if asked in the notes too."""

    def named(said: Note) -> Note:
        return Note(f"{source}: {said}", said.routine, said.code)

    try:
        with _relaying(named) if in_notes and source else nullcontext():
            yield
    except InputError as error:
        if not error.source and not isinstance(error, UsageError):
            error.source = source
        raise


def listing(items: Sequence[object], most: int = 5) -> str:
    """'a, b and c', or the first few and a count of the rest."""
    shown = [str(item) for item in items[:most]]
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """'1 taxon', '2,000 taxa'."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def flag_for(option: str) -> str:
    """The command line's spelling of an option."""
    return {"k": "-k", "method": "-m"}.get(option, f"--{option.replace('_', '-')}")


def choose(table: Mapping[str, Entry], name: str, what: str) -> Entry:
    """The entry that an option names, in any letter case."""
    try:
        return table[str(name).lower()]
    except KeyError:
        raise UsageError(f"unknown {what} {name!r}.\nChoose from {', '.join(table)}.") from None
