"""Keep the notes of a run, since the page's readers never see its terminal."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from phylohac.errors import Note, note


@contextmanager
def held_notes(passed_on: bool = True) -> Iterator[list[str]]:
    """A list that, at the end, holds each note that casts a doubt. Each is then issued once."""
    doubts: list[str] = []
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", Note)
            yield doubts
    finally:
        for text, each in {str(each.message): each for each in caught}.items():
            if not isinstance(each.message, Note):
                warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)
                continue
            if not each.message.routine:
                doubts.append(on_one_line(text))
            if passed_on:
                note(text, routine=each.message.routine)


def on_one_line(message: str) -> str:
    return message.replace("\n", " ")
