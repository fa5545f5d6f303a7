"""What phylohac has to say about the data: errors that stop a job, and notes that do not."""

import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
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
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("phylohac."):
        frame, level = frame.f_back, level + 1
    warnings.warn(said, stacklevel=level)


_listener: ContextVar[Callable[[Note], None]] = ContextVar("listener", default=_warn)


def note(code: str, message: str, *, routine: bool = False) -> None:
    _listener.get()(Note(message, routine, code))


@contextmanager
def recorded(*, passed_on: bool = True) -> Iterator[list[Note]]:
    """Collect this thread's notes. Each is kept, and passed on, only the first time."""
    outer, notes = _listener.get(), list[Note]()

    def listen(said: Note) -> None:
        if str(said) not in map(str, notes):
            notes.append(said)
            if passed_on:
                outer(said)

    token = _listener.set(listen)
    try:
        yield notes
    finally:
        _listener.reset(token)


def muted() -> AbstractContextManager[object]:
    """Drop this thread's notes, for work that the user did not ask for by name."""
    return recorded(passed_on=False)


def doubts_among(notes: Sequence[Note]) -> list[str]:
    """The notes that are not routine, each as one line."""
    return [str(said).replace("\n", " ") for said in notes if not said.routine]


@contextmanager
def located(source: str) -> Iterator[None]:
    """Name `source` in any InputError that names no file yet."""
    try:
        yield
    except InputError as error:
        if error.source is None and not isinstance(error, UsageError):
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
