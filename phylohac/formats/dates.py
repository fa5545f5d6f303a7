"""Dates as people write them in a column of metadata, whole or in part.

    2021-11-21   2021/11/21   20211121   2021-11-21 14:30   21-Nov-2021   November 21, 2021
    2021-11      2021-11-XX   11/2021    Nov 2021           2021          2021-XX-XX
    21/11/2021   11/21/2021   21.11.21   (the column as a whole says which is the day)

A year of two digits comes last, and is from 1969 to 2068, as in POSIX.
"""

import calendar
import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from phylohac.errors import InputError
from phylohac.formats.tables.spellings import MISSING

FIRST_SHORT_YEAR = 1969
# INSDC's words for a date that was not given, and a template whose year has blanks.
_UNKNOWN = re.compile(
    r"missing(:.*)?|unknown|not (applicable|collected|provided)|restricted access"
    r"|([12][0-9]{0,2})?[x?]+([-/][x?]+)*|[0-9x?]{3}[x?]([-/][0-9x?]{2}){1,2}"
)
_MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_TIME = re.compile(r"[t ]\d{1,2}:\d\d[\d:.+\- ]*(z|utc|[ap]m)?$")
_PART = r"\d{1,2}|xx|\?\?"
_NAME = r"(?P<month>[a-z]{3,9})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_SHAPES = [
    re.compile(shape, re.ASCII)
    for shape in (
        rf"(?P<year>\d{{4}})([-/.](?P<month>{_PART}|[a-z]{{3,9}})[-/.](?P<day>{_PART}))?",
        rf"(?P<year>\d{{4}})[-/](?P<month>{_PART}|[a-z]{{3,9}})",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        r"(?P<month>\d{1,2}|[a-z]{3,9})[-/ ](?P<year>\d{4})",
        rf"(?P<day>{_PART})[-/. ]?{_NAME}[-/, ]*{_YEAR}",
        rf"{_NAME}[-/ ](?P<day>\d{{1,2}})[-/, ]+{_YEAR}",
    )
]
_DAY_AND_MONTH = re.compile(rf"({_PART})[-/.]({_PART})[-/.]{_YEAR}", re.ASCII)
_SHORT_PARTS = re.compile(r"(\d\d)[-/.]\d\d[-/.](\d\d)(?!\d)", re.ASCII)


class Date(NamedTuple):
    """A day, or only a month or a year: what is not known is 0. Dates sort by their first day."""

    year: int
    month: int = 0
    day: int = 0

    @property
    def earliest(self) -> date:
        return date(self.year, self.month or 1, self.day or 1)

    @property
    def latest(self) -> date:
        month = self.month or 12
        return date(self.year, month, self.day or calendar.monthrange(self.year, month)[1])

    def __str__(self) -> str:
        """As ISO 8601 has it: 2021-11-21, 2021-11 or 2021."""
        return "-".join(f"{part:02}" for part in self if part)


def parse_dates(
    cells: Sequence[str], heading: str, others: Iterable[str] = ()
) -> list[Date | None]:
    """A column's dates, with None for a cell that is empty or marks a missing value.

    `others` are more cells of that column, which may settle whether the day or the month is first.
    """
    readings = {cell: _readings(cell) for cell in dict.fromkeys(cells) if not _is_unknown(cell)}
    if unread := [cell for cell, both in readings.items() if not any(both)]:
        raise InputError(
            f"{heading} must hold dates, but it has {min(unread)[:40]!r}.\n"
            "Write a date as 2021-11-21, or as 2021-11 or 2021 if no more is known."
        )
    order, others = 0, set(others)
    if any(first != second for first, second in readings.values()):
        order = _order(readings | {cell: _readings(cell) for cell in others}, heading)
    if order == 0:
        _require_year_last([*readings, *others], heading)
    return [readings[cell][order] if cell in readings else None for cell in cells]


def are_dates(cells: Iterable[str]) -> bool:
    """Whether every value reads as a date, and not all are bare numbers, as years would be."""
    given = [cell for cell in set(cells) if not _is_unknown(cell)]
    return all(map(any, map(_readings, given))) and not all(c.strip().isdigit() for c in given)


def _order(readings: dict[str, tuple[Date | None, Date | None]], heading: str) -> int:
    """0 if the column has the day first, and 1 if the month."""
    day_first = [cell for cell, (first, second) in readings.items() if first and not second]
    month_first = [cell for cell, (first, second) in readings.items() if second and not first]
    if bool(day_first) != bool(month_first):
        return 0 if day_first else 1
    if day_first:
        fault = f"{min(day_first)} has the day first and {min(month_first)} the month"
    else:
        cell = min(cell for cell, (first, second) in readings.items() if first != second)
        first, second = readings[cell]
        fault = f"{cell} could be {first} or {second}, and no other row settles it"
    raise InputError(
        f"the dates in {heading} must show which is the day, but {fault}.\n"
        "Write them with the year first, as 2021-11-21."
    )


def _require_year_last(cells: Iterable[str], heading: str) -> None:
    """In 21-03-25 and 21-11-05 the first number varies less than the last, as a year would."""
    found = [short for cell in cells if (short := _SHORT_PARTS.match(cell.strip()))]
    firsts, lasts = ([int(short[part]) for short in found] for part in (1, 2))
    if found and max(firsts) - min(firsts) < max(lasts) - min(lasts) and max(lasts) <= 31:
        raise InputError(
            f"the dates in {heading} must show which is the year, but in "
            f"{min(short[0] for short in found)} it could be first or last.\n"
            "Write it with four digits, as 2021-11-21."
        )


def _is_unknown(cell: str) -> bool:
    text = cell.strip().lower()
    return text in MISSING or bool(_UNKNOWN.fullmatch(text))


def _readings(cell: str) -> tuple[Date | None, Date | None]:
    """What it is if the day comes first, and if the month does; None where it cannot be so."""
    text = _TIME.sub("", " ".join(cell.lower().split()))
    if found := _DAY_AND_MONTH.fullmatch(text):
        return _date(found["year"], found[2], found[1]), _date(found["year"], found[1], found[2])
    for shape in _SHAPES:
        if found := shape.fullmatch(text):
            either = _date(**found.groupdict(""))
            return either, either
    return None, None


def _date(year: str, month: str, day: str = "") -> Date | None:
    number = int(year)
    if len(year) == 2:
        number = FIRST_SHORT_YEAR + (number - FIRST_SHORT_YEAR) % 100
    if month.isalpha() and month != "xx":
        month = next(
            (str(at) for at, name in enumerate(_MONTHS, 1) if name.startswith(month)), "13"
        )
    found = Date(number, *(int(part) if part.isdigit() else 0 for part in (month, day)))
    try:
        _ = found.earliest
    except ValueError:
        return None
    return found if number >= 1000 and (found.month or not found.day) else None
