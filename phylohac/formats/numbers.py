"""Numbers as text, with the shortest digits that read back exactly."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TextIO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from phylohac.model.condensed import fill_rows, frozen
from phylohac.model.matrix import DistanceMatrix
from phylohac.runtime.arrays import Bytes, Floats, Ints, Words
from phylohac.runtime.kernels import compiled, kernel, prepared
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage

Codes: TypeAlias = NDArray[np.uint32]

CELLS_A_TASK = 2**18
STEPS_SAVED_A_CELL = 0.25
WORDS_A_CELL = 3  # The longest distance has 23 characters, and then comes a separator.
SLOT_BITS = 15
_SCRAMBLE, _TO_SLOT = np.uint64(0x9E3779B97F4A7C15), np.uint64(64 - SLOT_BITS)


def format_number(value: float) -> str:
    """'0.1', '2' for 2.0, '1e-09'."""
    return repr(float(value) + 0.0).removesuffix(".0")


def format_numbers(values: Floats, separator: str) -> str:
    """A contiguous row of finite numbers, many times faster than one at a time."""
    import orjson

    text = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
    return text.replace(b".0,", b",")[:-1].replace(b",", separator.encode()).decode("ascii")


def write_square(
    matrix: DistanceMatrix, file: TextIO, labels: Sequence[str], separator: str
) -> None:
    """One line a taxon, in the order of the names: its label, and then all of its distances."""
    n, values = len(matrix), frozen(matrix.to_condensed())
    fill, step = prepared(fill_rows, n * n), max(8, CELLS_A_TASK // n)
    # Interpreted, these two would cost far more than they save.
    saved = STEPS_SAVED_A_CELL * n * n
    has_kernels = all([compiled(_find_repeats, saved), compiled(_spell, saved)])

    def lines_from(start: int) -> list[str]:
        fill(values, n, start, rows := np.empty((min(step, n - start), n)))
        if has_kernels:
            return _lines_of_repeats(rows, separator)
        return [format_numbers(row, separator) for row in rows]

    blocks = stream_tasks(lines_from, range(0, n, step))
    with stage("Writing", n) as advance:
        for label, line in zip(labels, (line for block in blocks for line in block), strict=True):
            file.writelines([label, separator, line, "\n"])
            advance(1)


def _lines_of_repeats(rows: Floats, separator: str) -> list[str]:
    """`format_numbers` of each row. Distances recur, and copying digits beats finding them."""
    codes, fresh = np.empty(rows.shape, np.uint32), np.zeros(rows.size + 1, np.uint64)
    slots = np.zeros(2**SLOT_BITS, np.uint32)
    find, spell = prepared(_find_repeats, rows.size), prepared(_spell, rows.size)
    count = find(rows.view(np.uint64).ravel(), slots, fresh, codes.ravel())
    if count > rows.size / 2:
        return [format_numbers(row, separator) for row in rows]
    text = format_numbers(fresh[:count].view(np.float64), separator) + separator
    letters = np.frombuffer(text.encode() + bytes(8 * WORDS_A_CELL), np.uint8)
    starts = np.append(0, np.flatnonzero(letters == ord(separator)) + 1)
    lines, ends = np.empty(8 * WORDS_A_CELL * rows.size, np.uint8), np.empty(len(rows), np.int64)
    spell(_word_at_each_byte(letters), starts, codes, _word_at_each_byte(lines), ends)
    return [str(lines.data[a : b - 1], "ascii") for a, b in pairwise([0, *ends.tolist()])]


def _word_at_each_byte(text: Bytes) -> Words:
    """Overlapping words, through which eight bytes are copied at once from or to any place."""
    return np.ndarray(len(text) - 7, np.uint64, text, strides=1)


@kernel
def _find_repeats(bits: Words, slots: Codes, fresh: Words, codes: Codes) -> int:
    """List the values in `fresh`, after 0, and give each one's place there in `codes`.

    A slot remembers only its latest value, so some are listed more than once.
    """
    count = 1
    for at in range(len(bits)):
        slot = bits[at] * _SCRAMBLE >> _TO_SLOT
        if fresh[slots[slot]] != bits[at]:
            slots[slot], fresh[count] = count, bits[at]
            count += 1
        codes[at] = slots[slot]
    return count


@kernel
def _spell(text: Words, starts: Ints, codes: Codes, lines: Words, ends: Ints) -> None:
    """Each cell is copied at the greatest width, and the next one overwrites the excess."""
    at = 0
    for i in range(len(codes)):
        for code in codes[i]:
            start = starts[code]
            for word in range(WORDS_A_CELL):
                lines[np.uint64(at + 8 * word)] = text[np.uint64(start + 8 * word)]
            at += starts[np.uint64(code + 1)] - start
        ends[i] = at
