"""Keep the notes of a run, since the page's readers never see its terminal."""

import warnings

from phylohac.errors import Note, note


class HeldNotes:
    """Gives a list that, at the end, holds each note that casts a doubt. Each is then issued once.

    It is a class so that no frame of contextlib stands between a note and the user's own line.
    """

    def __init__(self, passed_on: bool = True) -> None:
        self._passed_on = passed_on
        self._catcher = warnings.catch_warnings(record=True)
        self._doubts: list[str] = []

    def __enter__(self) -> list[str]:
        self._caught = self._catcher.__enter__()
        warnings.simplefilter("always", Note)
        return self._doubts

    def __exit__(self, *_: object) -> None:
        self._catcher.__exit__(None, None, None)
        for text, each in {str(each.message): each for each in self._caught}.items():
            if not isinstance(each.message, Note):
                warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)
                continue
            if not each.message.routine:
                self._doubts.append(on_one_line(text))
            if self._passed_on:
                note(text, routine=each.message.routine)


def on_one_line(message: str) -> str:
    return message.replace("\n", " ")
