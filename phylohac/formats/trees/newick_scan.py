"""The kernel that lists the nodes of Newick trees, children first, without recursion.

Its data holds no line breaks, and ends with a NUL byte so that no loop has to check its index.
`max(at, 0)` tells the compiler that an index is not negative, which spares it another check.
"""

from typing import NamedTuple

import numpy as np

from phylohac.formats.decimals import UNSURE, read_decimal
from phylohac.runtime.arrays import Bytes, Floats, Ints
from phylohac.runtime.kernels import borrowing, inlined, kernel
from phylohac.runtime.memory import require_memory

DONE, UNEXPECTED, UNCLOSED_QUOTE, UNBALANCED, BAD_LENGTH = range(5)
# The columns of Scan.marks: a tree's span in the data, and how much of each part is filled by then.
START, END, NODES, TIPS, TIP_TEXT, INNER_TEXT, COMMENTS, UNSURES = range(8)

_BYTES_A_NODE = 250
_OPEN, _CLOSE, _COMMA, _COLON, _SEMICOLON, _COMMENT, _COMMENT_END = b"(),:;[]"
_NUL, _TAB, _NEWLINE, _BLANK, _QUOTE, _DOUBLE_QUOTE, _BACKSLASH = b"\0\t\n '\"\\"
_SLASH, _MINUS, _N, _A, _LOWER_CASE = b"/-na "
_ENDS_LABEL = np.array([byte in b"(),:;[]\0" for byte in range(256)])


class Scan(NamedTuple):
    """The nodes of several trees, end to end."""

    marks: Ints
    """A row of zeros, then a row for each tree."""
    level: Ints
    """For each node, the number of its ancestors."""
    length: Floats
    tip_text: Bytes
    inner_text: Bytes
    """The labels without their quotes, each followed by a line break. NUL marks a quoted one."""
    comments: Ints
    """Rows of an inner node's number in its tree, and the span of data that holds its comments."""
    unsure: Ints
    """Rows of a node and the span of its length, where that is UNSURE."""


def room_for(data: bytes) -> Scan:
    """Nearly all of it goes untouched, and so takes no memory."""
    letters = np.frombuffer(data, np.uint8)
    opens, commas, semicolons = (int(np.count_nonzero(letters == mark)) for mark in b"(,;")
    trees = opens + semicolons + 1
    nodes = opens + commas + trees
    require_memory(_BYTES_A_NODE * (opens + commas + semicolons), "reading a tree of this size")
    return Scan(
        np.empty((trees + 1, UNSURES + 1), dtype=np.int64),
        np.empty(nodes, dtype=np.int64),
        np.empty(nodes),
        np.empty(len(data) + trees, dtype=np.uint8),
        np.empty(len(data), dtype=np.uint8),
        np.empty((opens, 3), dtype=np.int64),
        np.empty((nodes, 3), dtype=np.int64),
    )


@borrowing
def scan_trees(data: bytes, scan: Scan) -> tuple[int, int, int]:
    """Fill `scan`. Returns a status, where in the data it stopped, and the number of trees."""
    for column in range(UNSURES + 1):
        scan.marks[0, column] = 0
    status, at, trees = DONE, _tree_start(data, 0), 0
    while status == DONE and data[at] != _NUL:
        status, at = _scan_tree(data, at, scan, scan.marks[trees], scan.marks[trees + 1])
        if status == DONE:
            at, trees = _tree_start(data, at), trees + 1
    return status, at, trees


@kernel
def _tree_start(data: bytes, at: int) -> int:
    """Pass semicolons, comments, and a name that stands before the first parenthesis."""
    at = _skip_filler(data, at)
    while data[at] == _SEMICOLON:
        at = _skip_filler(data, at + 1)
    end = at
    while not _ENDS_LABEL[data[end]] and data[at] != _QUOTE:
        end += 1
    end = _skip_filler(data, end)
    return end if data[end] == _OPEN else at


@kernel
def _scan_tree(data: bytes, at: int, scan: Scan, before: Ints, after: Ints) -> tuple[int, int]:
    """Each turn opens a parenthesis, or takes one node's label, length and comments."""
    node, tip_end, inner_end = before[NODES], before[TIP_TEXT], before[INNER_TEXT]
    after[START], after[COMMENTS], after[UNSURES] = at, before[COMMENTS], before[UNSURES]
    depth, inners, is_tip = 0, 0, True
    while True:
        start, at, node = at, _skip_filler(data, at), max(node, 0)
        if is_tip and data[at] == _OPEN:
            depth, at = depth + 1, at + 1
            continue
        label_start = at
        if is_tip:
            label_end, tip_end = _copy_label(data, at, scan.tip_text, tip_end)
        else:
            if data[at] == _QUOTE or data[at] == _DOUBLE_QUOTE:
                scan.inner_text[inner_end] = _NUL
                inner_end += 1
            label_end, inner_end = _copy_label(data, at, scan.inner_text, inner_end)
        if tip_end < 0 or inner_end < 0:
            return UNCLOSED_QUOTE, at
        at = _skip_filler(data, label_end)
        scan.level[node], scan.length[node], filler = depth, np.nan, at - label_end
        if data[at] == _COLON:
            colon, digits = at, _skip_filler(data, at + 1)
            length, end = read_decimal(data, digits)
            scan.length[node] = length
            if length == UNSURE:
                after[UNSURES] = _append(scan.unsure, after[UNSURES], node, digits, end)
            elif end == digits:
                end = _skip_not_a_number(data, digits)
            at = _skip_filler(data, end)
            filler += (digits - colon - 1) + (at - end)
            if not _ENDS_LABEL[data[at]] or data[at] == _COLON:
                return BAD_LENGTH, digits
        if not is_tip and (filler > 0 or label_start > start):
            start = start if label_start > start else label_end
            after[COMMENTS] = _append(scan.comments, after[COMMENTS], inners, start, at)
        node, inners = node + 1, inners + (not is_tip)
        if depth == 0 or not (data[at] == _COMMA or data[at] == _CLOSE):
            break
        is_tip = data[at] == _COMMA
        depth, at = depth - (not is_tip), at + 1
    after[END], after[NODES], after[TIP_TEXT], after[INNER_TEXT] = at, node, tip_end, inner_end
    after[TIPS] = before[TIPS] + node - before[NODES] - inners
    return _ending(data[at], depth, is_tip), at


@kernel
def _skip_not_a_number(data: bytes, at: int) -> int:
    """Pass a missing length as R and C write it: NA, NaN, nan or -nan."""
    start = at + (data[at] == _MINUS)
    if data[start] | _LOWER_CASE != _N or data[start + 1] | _LOWER_CASE != _A:
        return at
    return start + (3 if data[start + 2] | _LOWER_CASE == _N else 2)


@kernel
def _append(rows: Ints, count: int, node: int, start: int, end: int) -> int:
    rows[count, 0], rows[count, 1], rows[count, 2] = node, start, end
    return count + 1


@kernel
def _ending(byte: int, depth: int, is_tip: bool) -> int:
    """A tree in parentheses may lack its semicolon."""
    if depth > 0:
        return UNBALANCED if byte in (_SEMICOLON, _NUL) else UNEXPECTED
    if byte == _SEMICOLON or (not is_tip and byte in (_NUL, _OPEN)):
        return DONE
    return UNEXPECTED if is_tip or byte not in (_CLOSE, _COMMA) else UNBALANCED


@inlined
def _skip_filler(data: bytes, at: int) -> int:
    """Pass blanks and comments, which may nest. Stops before a comment that never closes."""
    at = max(at, 0)
    while data[at] == _BLANK or data[at] == _TAB or data[at] == _COMMENT:
        end, depth = at + 1, 1 if data[at] == _COMMENT else 0
        while depth > 0 and data[end] != _NUL:
            depth += (1 if data[end] == _COMMENT else 0) - (1 if data[end] == _COMMENT_END else 0)
            end += 1
        if depth > 0:
            break
        at = end
    return at


@inlined
def _copy_label(data: bytes, at: int, text: Bytes, start: int) -> tuple[int, int]:
    """Where the label ends in the data and in `text`; -1 there if its quote never closes."""
    at, end = max(at, 0), max(start, 0)
    has_bare_text = True
    if data[at] == _QUOTE or data[at] == _DOUBLE_QUOTE:
        # The standard reading comes first, so a label may end in a backslash.
        for escape in (data[at] + 0, _BACKSLASH):
            after, end = _copy_quoted(data, at, escape, text, start)
            if end >= 0:
                at = after
                break
        # IQ-TREE adds its values to ASTRAL's label, outside the quotes: '[pp1=1]'/25.4/47.0
        has_bare_text = end >= 0 and data[at] == _SLASH
    if has_bare_text:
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
    while data[at] != _NUL:
        if data[at] == escape and data[at + 1] == quote:
            at += 1
        elif data[at] == quote:
            has_values = data[at - 1] == _COMMENT_END and data[at + 1] == _SLASH
            return at + 1, end if has_values or _ENDS_LABEL[
                data[_skip_filler(data, at + 1)]
            ] else -1
        text[end] = data[at]
        at, end = at + 1, end + 1
    return at, -1
