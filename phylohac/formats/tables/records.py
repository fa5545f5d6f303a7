"""A table with one row a sample, as cells. A file and a DataFrame both become one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from phylohac.errors import InputError
from phylohac.formats.numbers import format_number
from phylohac.formats.tables.headings import is_unheaded
from phylohac.formats.tables.spellings import is_ambiguous, not_a_number, number_of
from phylohac.model.names import match_names
from phylohac.runtime.arrays import Bools, Floats, Ints
from phylohac.runtime.memory import require_memory

if TYPE_CHECKING:
    import pandas as pd

Codes: TypeAlias = NDArray[np.int32]
Content: TypeAlias = Literal["numbers", "alleles", "text"]
"""What a table is read for: features, allele profiles, or metadata and new names."""

EXACT_BELOW = 2**53
MOST_CELLS = 2**31 - 1
CELLS_A_PIECE = 2**16


class Vocabulary:
    """What a table's cells hold, so that each distinct cell is judged once.

    A code from 0 up stands for a plain number, which needs no text. A code from -1 down stands for
    a cell as it is spelt, and -1 is the empty cell.
    """

    def __init__(self, decimal_comma: bool = False) -> None:
        self.decimal_comma = decimal_comma
        self._code_of = {"": -1}
        self._plain: list[Floats] = [np.empty(0)]
        self._plain_count = 0

    def add_numbers(self, numbers: Floats) -> Codes:
        """A code for each; NaN is the empty cell. Equal numbers need not share a code."""
        import pandas as pd

        if len(pd.unique(numbers[:1000])) > 900:  # Measurements seldom repeat.
            places, distinct = np.where(np.isnan(numbers), -1, np.arange(len(numbers))), numbers
        else:
            places, distinct = pd.factorize(numbers, size_hint=4096)
        codes = np.arange(self._plain_count, self._plain_count + len(distinct) + 1, dtype=np.int32)
        codes[-1] = -1
        self._plain.append(distinct)
        self._plain_count += len(distinct)
        return codes.take(places)

    def add_texts(self, texts: Iterable[str]) -> Codes:
        known = self._code_of
        return np.array([known.setdefault(text, ~len(known)) for text in texts], np.int32)

    @cached_property
    def plain(self) -> Floats:
        return np.concatenate(self._plain)

    @cached_property
    def spellings(self) -> list[str]:
        """In the order that lets a negative code index them."""
        return list(self._code_of)[::-1]

    @cached_property
    def _spelt_numbers(self) -> list[float | None]:
        return [number_of(text, self.decimal_comma) for text in self.spellings]

    @cached_property
    def numbers(self) -> Floats:
        """For each code its number, or NaN."""
        return np.concatenate([self.plain, np.array(self._spelt_numbers, dtype=float)])

    @cached_property
    def is_text(self) -> Bools:
        """For each code, whether it is neither a number nor a mark for a missing one."""
        texts = [number is None for number in self._spelt_numbers]
        return np.concatenate([np.zeros(len(self.plain), np.bool_), texts])

    def texts(self, codes: Codes) -> list[str]:
        return [
            self.spellings[code] if code < 0 else format_number(self.plain[code])
            for code in codes.tolist()
        ]


@dataclass(frozen=True, eq=False)
class Records:
    headings: Sequence[str]
    names: Sequence[str]
    """Of the rows. They are numbered until a column is found to name them."""
    codes: Codes
    vocabulary: Vocabulary
    names_heading: str = ""

    def texts(self, column: int) -> list[str]:
        return self.vocabulary.texts(self.codes[:, column])

    def as_rows(self) -> list[list[str]]:
        """The header, and then each row's cells."""
        return [list(self.headings), *map(self.vocabulary.texts, self.codes)]

    @property
    def has_row_numbers(self) -> bool:
        """Whether the first column is like the one that pandas and R write, unheaded."""
        return is_unheaded(self.headings[0]) and all(map(str.isdecimal, self.texts(0)))

    def rows(self, kept: Ints) -> Self:
        return replace(self, names=[self.names[at] for at in kept.tolist()], codes=self.codes[kept])

    def columns(self, kept: Ints) -> Self:
        is_run = len(kept) and (np.diff(kept) == 1).all()
        codes = self.codes[:, kept[0] : kept[-1] + 1] if is_run else self.codes.take(kept, axis=1)
        return replace(self, headings=[self.headings[at] for at in kept.tolist()], codes=codes)

    def transposed(self) -> Self:
        return replace(self, headings=self.names, names=self.headings, codes=self.codes.T)

    def stacked(self, more: "Records") -> Self:
        """The rows of both tables, whose columns are in one order."""
        both = Vocabulary(self.vocabulary.decimal_comma or more.vocabulary.decimal_comma)
        parts = []
        for table in self, more:
            old = table.vocabulary
            new = np.concatenate([both.add_numbers(old.plain), both.add_texts(old.spellings)])
            parts.append(new[table.codes])
        names = [*self.names, *more.names]
        return replace(self, names=names, codes=np.concatenate(parts), vocabulary=both)

    def look_up(self, by_code: NDArray[Any]) -> NDArray[Any]:
        """`by_code[codes]`, in pieces that stay in the cache, which is several times quicker."""
        found = np.empty(self.codes.shape, by_code.dtype)
        step = 1 + CELLS_A_PIECE // max(1, self.codes.shape[1])
        for top in range(0, len(found), step):
            found[top : top + step] = by_code.take(self.codes[top : top + step])
        return found

    def numbers(self) -> tuple[Floats, Bools]:
        """Each cell's number or NaN, and which cells are text."""
        self.require_unambiguous(self.vocabulary.is_text)
        return self.look_up(self.vocabulary.numbers), self.look_up(self.vocabulary.is_text)

    def require_one_scale(self) -> None:
        """5% is 0.05, so a 7 below it is more likely 7% than 700%."""
        marks = [text.endswith("%") for text in self.vocabulary.spellings]
        if not any(marks):
            return
        is_percent = self.look_up(np.append(np.zeros(len(self.vocabulary.plain), np.bool_), marks))
        numbers = self.look_up(self.vocabulary.numbers)
        is_percent &= ~np.isnan(numbers)
        if len(cells := np.argwhere((np.abs(numbers) > 0) & ~is_percent & is_percent.any(axis=0))):
            row, column = cells[0].tolist()
            raise InputError(
                f"{self.headings[column]} has percentages, but that of {self.names[row]} is "
                f"{self.texts(column)[row]}.\nWrite % in all of its cells, or in none."
            )

    def require_unambiguous(self, is_unread: Bools) -> None:
        """Refuse a cell such as 1,234, among the codes that were not read as numbers."""
        spellings = self.vocabulary.spellings
        is_unclear = np.zeros_like(is_unread)
        is_unclear[-len(spellings) :] = list(map(is_ambiguous, spellings))
        is_unclear &= is_unread
        if is_unclear.any() and len(cells := np.argwhere(self.look_up(is_unclear))):
            row, column = cells[0].tolist()
            what = f"{self.headings[column]} of {self.names[row]}"
            raise InputError(not_a_number(spellings[self.codes[row, column]], what))

    def to_frame(self, *, as_text: bool) -> "pd.DataFrame":
        """Every cell as it is written, or else floats in each column that holds no text."""
        import pandas as pd

        if as_text:
            cells = np.array(self.vocabulary.texts(self.codes.ravel()), dtype=object)
            frame = pd.DataFrame(cells.reshape(self.codes.shape), dtype=object)
        else:
            self.require_one_scale()
            numbers, is_text = self.numbers()
            frame = pd.DataFrame(numbers)
            for at in np.flatnonzero(is_text.any(axis=0)).tolist():
                texts = pd.Series(self.texts(at), dtype=object)
                frame[at] = texts.mask(np.isnan(numbers[:, at]) & ~is_text[:, at])
        index = pd.Index(self.names, name=self.names_heading or None)
        return frame.set_axis(index).set_axis(list(self.headings), axis=1)


def require_room_for(cells: int) -> None:
    if cells > MOST_CELLS:
        raise InputError(f"a table may have {MOST_CELLS:,} cells, but this has more.")
    require_memory(16 * cells, f"a table of {cells:,} cells or more", "Use a smaller one.")


def has_default_index(frame: "pd.DataFrame") -> bool:
    """Whether its rows are only counted, as `read_csv` leaves them, and so have no names yet."""
    import pandas as pd

    return isinstance(frame.index, pd.RangeIndex) and frame.index.name is None


def records_of(frame: "pd.DataFrame", content: Content) -> Records:
    """The cells of a DataFrame, whose rows are named by its index."""
    require_room_for(frame.size)
    vocabulary, codes = Vocabulary(), np.empty(frame.shape, np.int32)
    kinds = "biuf" if content == "numbers" else "iuf"
    is_plain = np.array([dtype.kind in kinds for dtype in frame.dtypes], np.bool_)
    numbers = frame.iloc[:, is_plain].to_numpy(np.float64, na_value=np.nan)
    codes[:, is_plain] = vocabulary.add_numbers(numbers.ravel()).reshape(numbers.shape)
    is_plain[is_plain] = ~(np.abs(numbers) >= EXACT_BELOW).any(axis=0)
    for at in np.flatnonzero(~is_plain).tolist():
        try:
            places, distinct = frame.iloc[:, at].factorize()
        except TypeError:  # Cells such as lists cannot be hashed.
            places, distinct = frame.iloc[:, at].map(str).factorize()
        codes[:, at] = vocabulary.add_texts([*map(cell_text, distinct.tolist()), ""])[places]
    headings, names = list(map(str, frame.columns)), list(map(str, frame.index))
    return without_repeated_headers(Records(headings, names, codes, vocabulary))


def text_records(frame: "pd.DataFrame") -> Records:
    """A DataFrame as a file of metadata would hold it, with the names in the first column."""
    if not has_default_index(frame) or frame.shape[1] == 1:
        heading, frame = frame.index.name or "", frame.set_axis(list(map(str, frame.index)))
        frame = frame.reset_index(names=str(heading), allow_duplicates=True)
    return records_of(frame, "text")


def cell_text(cell: object) -> str:
    # One gap makes pandas hold whole numbers as floats, and 3.0 is no way to name a ward.
    return format_number(cell) if isinstance(cell, float) else str(cell)


def without_repeated_headers(records: Records) -> Records:
    """Files that were joined with `cat` repeat their header, and must agree in it."""
    headings = list(records.headings)
    if len(headings) < 2:
        return records
    repeats, first = [], headings[0].replace("Unnamed: 0", "")
    for row in np.flatnonzero(records.codes[:, 0] < 0).tolist():
        if records.vocabulary.spellings[records.codes[row, 0]].lstrip("\ufeff") != first:
            continue
        cells = records.vocabulary.texts(records.codes[row, 1:])
        if cells == headings[1:]:
            repeats.append(row)
        elif (records.codes[row, 1:] < -1).any() and (
            match_names(cells, headings) >= 0
        ).mean() > 0.5:
            pairs = zip(cells, headings[1:], strict=True)
            cell, heading = next(pair for pair in pairs if pair[0] != pair[1])
            raise InputError(
                f"joined tables need the same columns in the same order, but row {row + 1:,} is a "
                f"second header, with {cell[:40]!r} under {heading[:40]!r}.\n"
                "Put their columns in one order."
            )
    return records.rows(np.delete(np.arange(len(records.names)), repeats)) if repeats else records
