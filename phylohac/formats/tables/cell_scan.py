"""Kernels that cut delimited text into cells. Every table, large or small, goes through them."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from phylohac.formats.decimals import UNSURE, read_decimal
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import borrowing, inlined, kernel

Offsets: TypeAlias = NDArray[np.int32]

# What a byte does in a dialect. A blank that separates cells both pads and ends them.
PADS, ENDS_CELL, QUOTES = 1, 2, 4
_LINE_FEED, _QUOTE, _HASH, _BLANK = b'\n"# '


@borrowing
def scan_cells(
    text: bytes, digits: bytes, roles: bytes, values: Floats, bounds: Offsets, rows: Offsets
) -> tuple[int, int, int]:
    """Fill the arrays from whole lines of text, and count the cells, rows and lines.

    `digits` is the text with points for decimal marks. A cell gets its start and end, and its value
    or NaN. A row gets its first cell, the end of its filled cells, the end of all, and its line.
    Comments and empty lines make no row.
    """
    at = cells = row = line = 0
    while at < len(text):
        first = filled = cells
        if text[at] == _HASH and (text[at + 1] == _BLANK or text[at + 1] == _HASH):
            while text[at] != _LINE_FEED:
                at += 1
        while True:
            at, count = _plain_cells(digits, roles, at, values, bounds, cells)
            if count > cells:
                filled = cells = count
                if text[at - 1] == _LINE_FEED:
                    break
            start, end, stop = _cell_at(text, roles, at)
            value, number_end = read_decimal(digits, start)
            values[cells] = value if number_end == end and value != UNSURE else np.nan
            bounds[cells, 0], bounds[cells, 1] = start, end
            cells, at = cells + 1, stop + 1
            filled = cells if end > start else filled
            if text[stop] == _LINE_FEED:
                break
        if filled > first:
            rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3] = first, filled, cells, line
            row += 1
        else:
            cells = first
        line += 1
    return cells, row, line


@inlined
def _plain_cells(
    digits: bytes, roles: bytes, at: int, values: Floats, bounds: Offsets, cells: int
) -> tuple[int, int]:
    """Take the line's next cells while each is a number and nothing more, as nearly all are.

    Returns where the next cell starts, and the new count. A loop this short stays in registers.
    """
    at, cells = max(at, 0), max(cells, 0)
    while True:
        value, end = read_decimal(digits, at)
        end = max(end, 0)
        if not value < UNSURE or not roles[digits[end]] & ENDS_CELL:
            return at, cells
        values[cells], bounds[cells, 0], bounds[cells, 1] = value, at, end
        at, cells = end + 1, cells + 1
        if digits[end] == _LINE_FEED:
            return at, cells


@inlined
def _cell_at(text: bytes, roles: bytes, start: int) -> tuple[int, int, int]:
    """Where a cell's contents start and end, and where the byte that ends the cell stands."""
    while roles[text[start]] & PADS:
        start += 1
    if roles[text[start]] & QUOTES:
        end = _closing_quote(text, start + 1)
        stop = min(end + 1, len(text) - 1)
        while roles[text[stop]] == PADS:
            stop += 1
        if end < len(text) and roles[text[stop]] & ENDS_CELL:
            return start + 1, end, stop
    stop = start
    while not roles[text[stop]] & ENDS_CELL:
        stop += 1
    end = stop
    while end > start and roles[text[end - 1]] & PADS:
        end -= 1
    return start, end, stop


@kernel
def _closing_quote(text: bytes, at: int) -> int:
    while at < len(text) and (text[at] != _QUOTE or text[at + 1] == _QUOTE):
        at += 2 if text[at] == _QUOTE else 1
    return at


@kernel
def number_alike(text: bytes, bounds: Offsets, slots: Ints, codes: Ints, firsts: Ints) -> int:
    """Give cells with the same bytes one code, list the first cell of each, and count them.

    `slots` is a hash table of -1, whose length is a power of two.
    """
    count = 0
    for cell in range(len(bounds)):
        start, end, key = int(bounds[cell, 0]), int(bounds[cell, 1]), 0
        for at in range(start, end):
            key = (key * 1_000_003 + text[at]) & 0x7FFFFFFF
        slot = (key * 2_654_435_761 >> 20) & (len(slots) - 1)
        while slots[slot] >= 0 and not _same(text, bounds, firsts[slots[slot]], start, end):
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            slots[slot], firsts[count] = count, cell
            count += 1
        codes[cell] = slots[slot]
    return count


@inlined
def _same(text: bytes, bounds: Offsets, cell: int, start: int, end: int) -> bool:
    shift = int(bounds[cell, 0]) - start
    if bounds[cell, 1] != end + shift:
        return False
    while start < end and text[start] == text[start + shift]:
        start += 1
    return start == end
