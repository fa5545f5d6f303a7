"""The kernel that lists the nodes of one Newick tree, children first, without recursion.

Its data holds no line breaks, and ends with a NUL byte so that no loop has to check its index.
"""

from typing import NamedTuple

import numpy as np

from phylohac.formats.decimals import UNSURE, read_decimal
from phylohac.runtime.arrays import Bytes, Floats, Ints
from phylohac.runtime.kernels import kernel

DONE, FULL, UNEXPECTED, UNCLOSED_QUOTE, UNBALANCED, BAD_LENGTH = range(6)

_OPEN, _CLOSE, _COMMA, _COLON, _SEMICOLON, _COMMENT, _COMMENT_END = b"(),:;[]"
_END, _TAB, _NEWLINE, _BLANK, _QUOTE, _DOUBLE_QUOTE, _BACKSLASH = b"\0\t\n '\"\\"
_ENDS_LABEL = np.array([byte in b"(),:;[]\0" for byte in range(256)])


class Scan(NamedTuple):
    """Room for one tree, used again for the next."""

    level: Ints
    """For each node, the number of its ancestors."""
    length: Floats
    tip_text: Bytes
    inner_text: Bytes
    """The labels without their quotes, each followed by a line break."""
    comments: Ints
    """Rows of an inner node's number and the span of the data that holds its comments."""
    unsure: Ints
    """Rows of a node and the span of its length, where that is UNSURE."""


def room_for(nodes: int, text: int) -> Scan:
    return Scan(
        np.empty(nodes, dtype=np.int64),
        np.empty(nodes),
        np.empty(text, dtype=np.uint8),
        np.empty(text, dtype=np.uint8),
        np.empty((nodes, 3), dtype=np.int64),
        np.empty((nodes, 3), dtype=np.int64),
    )


@kernel
def scan_tree(
    data: bytes,
    at: int,
    level: Ints,
    length: Floats,
    tip_text: Bytes,
    inner_text: Bytes,
    comments: Ints,
    unsure: Ints,
) -> tuple[int, int, int, int, int, int, int, int]:
    """Fill a Scan. Returns a status, where it stopped, and how much of each part is filled."""
    depth = nodes = inners = tip_end = inner_end = commented = unsures = 0
    is_tip, status = True, FULL
    while nodes < len(level):
        start = at
        at = skip_filler(data, at)
        if is_tip and data[at] == _OPEN:
            depth, at = depth + 1, at + 1
            continue
        comment_start = start if at > start else -1
        if is_tip:
            at, tip_end = _copy_label(data, at, tip_text, tip_end)
        else:
            at, inner_end = _copy_label(data, at, inner_text, inner_end)
        if tip_end < 0 or inner_end < 0:
            status = UNCLOSED_QUOTE
            break
        label_end = at
        at = skip_filler(data, at)
        level[nodes], length[nodes], bare_end = depth, np.nan, label_end
        if data[at] == _COLON:
            start = skip_filler(data, at + 1)
            length[nodes], end = read_decimal(data, start)
            if length[nodes] == UNSURE:
                unsure[unsures, 0], unsure[unsures, 1], unsure[unsures, 2] = nodes, start, end
                unsures += 1
            at, bare_end = skip_filler(data, end), label_end + 1 + end - start
            if not _ENDS_LABEL[data[at]] or data[at] == _COLON:
                status, at = BAD_LENGTH, start
                break
        if not is_tip and (comment_start >= 0 or at > bare_end):
            comments[commented, 0], comments[commented, 2] = inners, at
            comments[commented, 1] = comment_start if comment_start >= 0 else label_end
            commented += 1
        nodes, inners = nodes + 1, inners + (not is_tip)
        if depth == 0 or not (data[at] == _COMMA or data[at] == _CLOSE):
            status = _ending(data[at], depth, is_tip)
            break
        is_tip = data[at] == _COMMA
        depth, at = depth - (not is_tip), at + 1
    return status, at, nodes, nodes - inners, tip_end, inner_end, commented, unsures


@kernel
def _ending(byte: int, depth: int, is_tip: bool) -> int:
    """A tree in parentheses may lack its semicolon."""
    if depth > 0:
        return UNBALANCED if byte in (_SEMICOLON, _END) else UNEXPECTED
    if byte == _SEMICOLON or (not is_tip and byte in (_END, _OPEN)):
        return DONE
    return UNEXPECTED if is_tip or byte not in (_CLOSE, _COMMA) else UNBALANCED


@kernel
def skip_filler(data: bytes, at: int) -> int:
    """Pass blanks and comments, which may nest. Stops before a comment that never closes."""
    while data[at] == _BLANK or data[at] == _TAB or data[at] == _COMMENT:
        end, depth = at + 1, 1 if data[at] == _COMMENT else 0
        while depth > 0 and data[end] != _END:
            depth += (1 if data[end] == _COMMENT else 0) - (1 if data[end] == _COMMENT_END else 0)
            end += 1
        if depth > 0:
            break
        at = end
    return at


@kernel
def _copy_label(data: bytes, at: int, text: Bytes, start: int) -> tuple[int, int]:
    """Where the label ends in the data and in `text`; -1 there if its quote never closes."""
    end = start
    if data[at] == _QUOTE or data[at] == _DOUBLE_QUOTE:
        # The standard reading comes first, so a label may end in a backslash.
        for escape in (data[at] + 0, _BACKSLASH):
            after, end = _copy_quoted(data, at, escape, text, start)
            if end >= 0:
                at = after
                break
    else:
        while not _ENDS_LABEL[data[at]]:
            text[end] = data[at]
            at, end = at + 1, end + 1
        while end > start and (text[end - 1] == _BLANK or text[end - 1] == _TAB):
            end -= 1
    if end >= 0:
        text[end] = _NEWLINE
        end += 1
    return at, end


@kernel
def _copy_quoted(data: bytes, at: int, escape: int, text: Bytes, end: int) -> tuple[int, int]:
    """A quote stands for itself after `escape`. The closing one must end the label."""
    quote = data[at]
    at += 1
    while data[at] != _END:
        if data[at] == escape and data[at + 1] == quote:
            at += 1
        elif data[at] == quote:
            return at + 1, end if _ENDS_LABEL[data[skip_filler(data, at + 1)]] else -1
        text[end] = data[at]
        at, end = at + 1, end + 1
    return at, -1


@kernel
def index_labels(text: Bytes, starts: Ints, table: Ints) -> None:
    """Fill a hash table, of a size that is a power of two, with the numbers of distinct labels."""
    at = 0
    for label in range(len(starts)):
        starts[label] = at
        slot, at = _hash(text, at, len(table))
        while table[slot] >= 0:
            slot = (slot + 1) & (len(table) - 1)
        table[slot] = label


@kernel
def match_labels(text: Bytes, known: Bytes, starts: Ints, table: Ints, place: Ints) -> bool:
    """Whether `text` holds each known label once. `place`, all -1 at first, gets where."""
    at = 0
    for label in range(len(place)):
        slot, end = _hash(text, at, len(table))
        while table[slot] >= 0 and not _same_label(text, at, known, starts[table[slot]]):
            slot = (slot + 1) & (len(table) - 1)
        if table[slot] < 0 or place[table[slot]] >= 0:
            return False
        place[table[slot]], at = label, end
    return True


@kernel
def _hash(text: Bytes, at: int, slots: int) -> tuple[int, int]:
    """The label's first slot (by FNV-1a), and where the next label starts."""
    code = 2166136261
    while text[at] != _NEWLINE:
        code = ((code ^ int(text[at])) * 16777619) & 0xFFFFFFFF
        at += 1
    return (code ^ (code >> 15)) & (slots - 1), at + 1


@kernel
def _same_label(text: Bytes, at: int, other: Bytes, other_at: int) -> bool:
    while text[at] == other[other_at] and text[at] != _NEWLINE:
        at, other_at = at + 1, other_at + 1
    return bool(text[at] == other[other_at])
