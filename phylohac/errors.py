"""What phylohac has to say about the data: errors that stop a job, and notes that do not."""

import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

from phylohac.keywords import as_keywords

Entry = TypeVar("Entry")

# Notes that may be routine to whoever chose the input, but not to a reader who never saw it.
ON_MISSING_DATA = {"bridged-clusters", "heterozygotes", "variants", "sites-dropped"}


class InputError(ValueError):
    """Bad data. The message gives the rule, the offender and the remedy.

    Parameters
    ----------
    message
        With options as the shell spells them. `str` gives it with Python's keywords.
    source, line
        The file and the line at fault, where they are known.

    Examples
    --------
    >>> import phylohac as ph
    >>> try:
    ...     ph.DistanceMatrix([1, -2, 3])
    ... except ph.InputError as error:
    ...     print(error)
    a distance cannot be negative, but 1 to 3 is -2.
    Correct it, or set negative distances to zero with no_negative=True.
    """

    def __init__(self, message: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.source = source
        self.line = line

    def __str__(self) -> str:
        return as_keywords(self.for_the_shell())

    def for_the_shell(self) -> str:
        place = ", ".join(filter(None, [self.source, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.message}" if place else self.message


class UsageError(InputError):
    """An option that is unknown, out of range or at odds with another, whatever the data."""


class Note(UserWarning):
    """Something to know about a result. Python's `warnings` can hide notes or make them errors.

    Parameters
    ----------
    message
        With options as the shell spells them. `str` gives it with Python's keywords.
    routine
        Whether it casts no doubt on the result.
    code
        The kind of note, for a program to tell it by.

    Examples
    --------
    >>> import warnings
    >>> import phylohac as ph
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     matrix = ph.distances(ph.example("primates-simulated"))
    >>> caught[0].message.code, caught[0].message.routine
    ('default-model', True)
    """

    def __init__(self, message: str, routine: bool = False, code: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.routine = routine
        self.code = code

    def __str__(self) -> str:
        return as_keywords(self.message)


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
        if any(said.message == kept.message for kept in notes):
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
    """What the reader of a report must know, each note as one line."""
    told = (said for said in notes if not said.routine or said.code in ON_MISSING_DATA)
    return [said.message.replace("\n", " ") for said in told]


@contextmanager
def located(source: str, *, in_notes: bool = False) -> Iterator[None]:
    """Name `source` in any InputError that names no file yet, and if asked in the notes too."""

    def named(said: Note) -> Note:
        return Note(f"{source}: {said.message}", said.routine, said.code)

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


def choose(table: Mapping[str, Entry], name: str, what: str) -> Entry:
    """The entry that an option names, in any letter case."""
    try:
        return table[str(name).lower()]
    except KeyError:
        raise UsageError(f"unknown {what} {name!r}.\nChoose from {', '.join(table)}.") from None
