"""Which columns of a list hold the two names and the value, and what the value is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from phylohac.formats.tables.cells import Dialect, Row
from phylohac.formats.tables.doubts import (
    MOST_TITLE_WORDS,
    QUOTE_NAMES,
    Doubt,
    about_cells,
    about_header,
)
from phylohac.formats.tables.layout import Fit, Remarks
from phylohac.formats.tables.sheet import Sheet
from phylohac.model.tidying.raw import Meaning, RawDistances

MOST_COLUMNS = 100

# Headings, in the order in which they are preferred when a list has several columns of numbers.
_HEADINGS: tuple[tuple[re.Pattern[str], Meaning | None], ...] = (
    (re.compile(r"(\w+_)?(dist|distances?|dissimilarity|snps?|differences)"), "distance"),
    (re.compile(r"average_containment_ani"), "similarity"),
    (re.compile(r"(\w+_)?(ani|aai|p?ident|identity|similarity)(_percent)?"), "similarity"),
    (re.compile(r"jaccard|value"), None),
)
_SOURMASH_NAMES = ("query_name", "match_name")
_SHARED_HASHES = re.compile(r"[0-9]+/[0-9]+")


@dataclass(frozen=True)
class ListLayout:
    dialect: Dialect
    body: int
    """The index of the first pair's row."""
    header: list[str] | None
    names: tuple[int, int]
    value: int | None
    """None where several columns could hold it."""
    meaning: Meaning | None
    width: int

    def describe(self) -> str:
        where = "" if self.value is None else f" with its values in column {self.value + 1}"
        return f"a list of pairs{where}"

    def read(self, sheet: Sheet, remarks: Remarks) -> RawDistances:
        from phylohac.formats.tables.pair_list import read_pairs

        return read_pairs(self, sheet, remarks)

    def holds_pair(self, row: Row) -> bool:
        value = self.width - 1 if self.value is None else self.value
        return (
            row.width <= self.width
            and row.size > max(value, *self.names)
            and all(row.cell(column) for column in self.names)
            and self._has_value(row)
        )

    def _has_value(self, row: Row) -> bool:
        if self.value is None:
            return bool(row.is_text[list(self.names)].all()) and not row.is_text.all()
        return not row.is_text[self.value : self.value + 1].any()

    def fit(self, sample: Sequence[Row], is_all: bool) -> Fit:
        rows = [row for row in sample[self.body :] if self.holds_pair(row)]
        others = [row for row in sample[self.body :] if not self.holds_pair(row)]
        misfits = sum(not row.is_prose for row in others) + len(sample) * (not rows)
        return Fit(
            skipped=len(sample) - len(rows) - bool(self.header) - min(misfits, len(others)),
            misfits=misfits,
            oddities=(self.value is None) + self._oddities(rows),
            doubt=self._doubt(rows, sample),
        )

    def _doubt(self, rows: list[Row], sample: Sequence[Row]) -> Doubt | None:
        is_lone = len(rows) == 1 and self.value and not self.meaning
        if is_lone and rows[0].is_text[self.names[1] + 1 : self.value].any():
            return Doubt(f"this pair has more than two names.\n{QUOTE_NAMES}", rows[0].line)
        if self.header:
            head = sample[self.body - 1]
            doubt = about_header(head, rows) if len(rows) <= MOST_TITLE_WORDS else None
            is_plain = self.meaning and len(sample) == len(rows) + 1
            return doubt or (None if is_plain else about_cells(head, rows, sample))
        return about_cells(None, rows, sample)

    def _oddities(self, rows: list[Row]) -> int:
        """Numbers are names only where they behave as names; in a feature table they do not."""
        if self.body and _is_distance_square(rows):
            return 1
        ones, others = ([row.cell(column) for row in rows] for column in self.names)
        left, right = self.names
        if any(row.is_text[right] for row in rows) or set(ones) & set(others):
            return 0
        if self.meaning and len(rows) == 1:
            return 0
        if any(row.is_text[left] for row in rows) and len(set(ones)) == len(ones):
            return len(rows)
        whole = all(row.value(column) % 1 == 0 for row in rows for column in self.names)
        return 0 if whole or len(set(ones)) < len(ones) else len(rows)


def list_layouts(dialect: Dialect, sample: Sequence[Row], top: int) -> Iterator[ListLayout]:
    """The lists that could start at row `top`, without a header and with one."""
    head = sample[top]
    if head.width > MOST_COLUMNS:
        return
    if (layout := _layout(dialect, sample, top, None)) and layout.holds_pair(head):
        yield layout
    if top + 1 < len(sample) and (head.after_text or head.indent):
        # R leaves out the heading of its row numbers.
        header = [""] * (sample[top + 1].width == head.width + 1 > 3) + head.texts()
        layout = _layout(dialect, sample, top + 1, header)
        if layout and not (len(header) == head.width and _is_pair(layout, head)):
            yield layout


def _is_distance_square(rows: list[Row]) -> bool:
    if [row.width for row in rows] != [3, 3, 3]:
        return False
    square = np.array([row.numbers()[0] for row in rows])
    return bool((square == square.T).all() and not square.diagonal().any())


def _is_pair(layout: ListLayout, row: Row) -> bool:
    return layout.value is not None and layout.holds_pair(row)


def _layout(
    dialect: Dialect, sample: Sequence[Row], body: int, header: list[str] | None
) -> ListLayout | None:
    row = sample[body]
    width = len(header) if header else max(row.width, min(row.size, row.indent + 3))
    headings = [re.sub(r"[\W_]+", "_", text.lower()).strip("_") for text in header or [""] * width]
    numbered = bool(header) and width > 3 and not headings[0] and bool(headings[1])
    if numbered and any(other.value(0) % 1 != 0 for other in sample[body : body + 2]):
        return None
    columns = list(range(max(row.indent, numbered), width))
    if len(columns) < 3 or row.width > width or (dialect.merged and row.width < width - 1):
        return None
    texts = [column for column in columns if row.is_text[column : column + 1].any()]
    if set(_SOURMASH_NAMES) <= set(headings):
        left, right = map(headings.index, _SOURMASH_NAMES)
    else:
        left, right = texts[:2] if header and len(texts) > 1 else columns[:2]
    rest = [column for column in columns if column not in (left, right)]
    value, meaning = _value_column(row, [at for at in rest if at not in texts] or rest, headings)
    if value is not None and headings[left] == _SOURMASH_NAMES[0]:
        meaning = meaning or "similarity"
    if dialect.merged and not header and any(right < column < (value or 0) for column in texts):
        value = None  # Blanks have split a name.
    if value is None and not {left, right} <= set(texts):
        return None
    return ListLayout(dialect, body, header, (left, right), value, meaning, width)


def _value_column(
    row: Row, numeric: list[int], headings: list[str]
) -> tuple[int | None, Meaning | None]:
    for pattern, meaning in _HEADINGS:
        for column in numeric:
            if pattern.fullmatch(headings[column]):
                return column, meaning
    if row.width == 5 and numeric[0] == 2:
        if _SHARED_HASHES.fullmatch(row.cell(4)):  # mash dist: distance, p-value, shared hashes
            return 2, "distance"
        # fastANI: identity, fragments matched, fragments in all
        ani, matched, total = (row.value(column) for column in (2, 3, 4))
        if 50 <= ani <= 100 and matched % 1 == total % 1 == 0 and 0 < matched <= total:
            return 2, "similarity"
    return (numeric[0] if len(numeric) == 1 else None), None
