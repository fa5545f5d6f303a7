"""Dates and quantities in a few steps, so that a shade can stand for each step."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from phylohac.draw.layout import round_number
from phylohac.formats.dates import Date
from phylohac.formats.palette import COLOURS
from phylohac.formats.tables.spellings import number_of
from phylohac.runtime.arrays import Floats, Ints

MOST_RANGES = 8
YEARS = 1900, 2100
# Each period's length in months, and its name from its number.
_PERIODS: dict[int, Callable[[int], str]] = {
    1: lambda at: f"{at // 12}-{at % 12 + 1:02}",
    3: lambda at: f"{at // 4} Q{at % 4 + 1}",
    12: str,
}


class Bins(NamedTuple):
    of_value: Ints
    """Each value's index in `steps` followed by `vague`, or -1 for none."""
    steps: tuple[str, ...]
    """From the least or earliest."""
    vague: tuple[str, ...] = ()
    """The years whose dates lack the month that would put them in a step."""


def number_bins(values: Sequence[str]) -> Bins | None:
    """Equal ranges, if the values are quantities."""
    number = {value: number_of(value, decimal_comma=False) for value in set(values)}
    if None in number.values():
        return None
    numbers = np.array([number[value] for value in values], np.float64)
    known = numbers[~np.isnan(numbers)]
    if not np.isfinite(known).all() or _are_codes(known):
        return None
    return _equal_ranges(numbers)


def date_bins(dates: Sequence[Date | None]) -> Bins:
    """Dates as they are or by month, quarter or year: the finest of which there are few enough."""
    if len(distinct := sorted(set(filter(None, dates)))) <= len(COLOURS):
        index = {date: at for at, date in enumerate(distinct)}
        of_value = np.array([index[date] if date else -1 for date in dates])
        return Bins(of_value, tuple(map(str, distinct)))
    year, month, _ = np.array([date or (np.nan,) * 3 for date in dates], dtype=float).T
    first, last = 12 * year + np.maximum(month, 1) - 1, 12 * year + (month - 1) % 12
    for length, label in _PERIODS.items():
        if np.nanmax(last // length) - np.nanmin(first // length) <= len(COLOURS):
            is_vague = first // length < last // length
            bins = _numbered(np.where(is_vague, np.nan, first // length), label)
            years, which = np.unique(year[is_vague], return_inverse=True)
            bins.of_value[is_vague] = len(bins.steps) + which
            return bins._replace(vague=tuple(f"{each:.0f}, no month" for each in years))
    return _equal_ranges(year)


def _are_codes(numbers: Floats) -> bool:
    """Whole numbers that recur and lie far apart, as sequence types do, are names and not sizes."""
    distinct = np.unique(numbers)
    if len(distinct) > 1 and YEARS[0] <= distinct[0] and distinct[-1] <= YEARS[1]:
        return False
    sparse = len(distinct) < 2 or np.ptp(distinct) > 3 * len(distinct)
    return bool(sparse and len(numbers) >= 3 * len(distinct) and (distinct % 1 == 0).all())


def _equal_ranges(numbers: Floats) -> Bins:
    step = round_number((np.nanmax(numbers) - np.nanmin(numbers)) * 2.5 / MOST_RANGES)
    bins = np.floor(np.round(numbers / step, 9))
    return _numbered(bins, lambda at: f"{at * step:.15g} to <{(at + 1) * step:.15g}")


def _numbered(bins: Floats, label: Callable[[int], str]) -> Bins:
    """From each value's number of a step, with NaN for none."""
    first, last = int(np.nanmin(bins)), int(np.nanmax(bins))
    of_value = np.nan_to_num(bins - first, nan=-1).astype(np.int64)
    return Bins(of_value, tuple(map(label, range(first, last + 1))))
