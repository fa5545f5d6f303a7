"""Newick text to trees. The dialects are described in `newick`."""

import re
from collections.abc import Iterator, Mapping
from math import isfinite

import numpy as np

from phylohac.errors import InputError
from phylohac.formats import newick_scan as scanning
from phylohac.formats.inner_labels import interpret, support_in_comments
from phylohac.formats.nodes import assemble, tip_names
from phylohac.model.names import MAX_NAMES
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Bytes, Floats, Ints
from phylohac.runtime.kernels import prepared
from phylohac.runtime.memory import require_memory
from phylohac.runtime.progress import stage

ALL_NAMES, PERCENT = "[&labels=names]", "[&support=percent]"

_BYTES_A_NODE = 250
_BYTES_A_MEMORY_CHECK = 2**23
_TREE_NAME = re.compile(rb"[^][(),:;\0]*")
_ROOTING = re.compile(r"\[&([RU])\]", re.IGNORECASE)
_PROBLEMS = {
    scanning.UNEXPECTED: "a comma, a parenthesis or a semicolon must come before {!r}.\n"
    "A name that holds any of ( ) [ ] , : ; must stand in single quotes.",
    scanning.UNCLOSED_QUOTE: "the quoted name at {!r} does not end.\n"
    "Close the quote, and double any quote inside the name.",
    scanning.UNBALANCED: "parentheses must balance, but they do not at {!r}.\n"
    "Check that the tree is whole.",
    scanning.BAD_LENGTH: "a colon must be followed by a branch length, not by {!r}.\n"
    "A name that holds a colon must stand in single quotes.",
}


def trees_in(text: bytes, translation: Mapping[str, str]) -> list[Tree]:
    """All the trees of UTF-8 text, with the tip labels in `translation` replaced."""
    return list(_Reader(text, translation))


class _Tips:
    """The tips of one tree, kept so that later trees of the same tips can share their names."""

    def __init__(self, text: Bytes, translation: Mapping[str, str]) -> None:
        labels = _lines(text)
        self.names = tip_names([translation.get(x, x) for x in labels] if translation else labels)
        self._text = text.copy()
        self._index: tuple[Ints, Ints] | None = None

    def places_in(self, text: Bytes, n: int) -> Ints | None:
        """Where each name comes among the n labels of `text`, if those are the same ones."""
        if n != len(self.names) or len(text) != len(self._text):
            return None
        if self._index is None:
            self._index = np.empty(n, dtype=np.int64), np.full(4 << n.bit_length(), -1)
            prepared(scanning.index_labels, len(text))(self._text, *self._index)
        place = np.empty(n, dtype=np.int64)
        place.fill(-1)
        match = prepared(scanning.match_labels, 2 * len(text))
        return place if match(text, self._text, *self._index, place) else None


class _Reader:
    def __init__(self, text: bytes, translation: Mapping[str, str]) -> None:
        require_memory(4 * len(text), "reading this tree file")
        self.text, self.translation = text, translation
        # Some programs wrap lines in the middle of a name or a number.
        self.data = text.replace(b"\n", b"") + b"\0"
        self.room = scanning.room_for(min(len(self.data), 2**18), len(self.data))
        self.scan_tree = prepared(scanning.scan_tree, len(text))
        self.tips: _Tips | None = None

    def __iter__(self) -> Iterator[Tree]:
        if (stray := self.data.index(0)) < len(self.data) - 1:
            raise self._error(stray, "a tree file must be text, but this one holds a NUL byte.")
        at = checked = 0
        with stage("Reading trees", len(self.data)) as advance:
            while True:
                name, remarks, start = self._heading(at)
                if not self.data[start]:
                    return
                end = start + 1
                if self.data[start] != ord(";"):
                    tree, end = self._tree(start, name, remarks)
                    yield tree
                at = end
                if at - checked > _BYTES_A_MEMORY_CHECK:
                    require_memory(12 * (at - checked), "reading more trees", "Keep fewer trees.")
                    advance(at - checked)
                    checked = at

    def _heading(self, at: int) -> tuple[str, str, int]:
        """The name and the comments that stand before a tree, and where the tree starts."""
        data = self.data
        if data[at] == ord("("):
            return "", "", at
        start = scanning.skip_filler(data, at)
        name = _TREE_NAME.match(data, start)
        assert name is not None
        if data[after := scanning.skip_filler(data, name.end())] == ord("(") and not (
            name[0].startswith((b"'", b'"'))
        ):
            return name[0].decode().strip(" \t="), data[at:after].decode(), after
        return "", data[at:start].decode(), start

    def _tree(self, start: int, name: str, remarks: str) -> tuple[Tree, int]:
        end, nodes, n, tip_end, inner_end, commented, unsure = self._scan(start)
        room = self.room
        if unsure:
            self._settle_lengths(room.unsure[:unsure])
        inner: tuple[Floats | None, dict[int, str]] = None, {}
        if commented or inner_end > nodes - n:
            stated = self._commented_support(room.comments[:commented], nodes - n)
            labels = _lines(room.inner_text[:inner_end])
            inner = interpret(
                labels, stated, all_names=ALL_NAMES in remarks, percent=PERCENT in remarks
            )
        rooting = _ROOTING.search(remarks) if remarks else None
        rooted = rooting[1] in "Rr" if rooting else None
        names, place = self._names(room.tip_text[:tip_end], n, start)
        tree = assemble(room.level[:nodes], room.length[:nodes], names, place, inner, rooted, name)
        return tree, end + (self.data[end] == ord(";"))

    def _scan(self, start: int) -> list[int]:
        while True:
            status, *found = self.scan_tree(self.data, start, *self.room)
            if status == scanning.DONE:
                break
            if status != scanning.FULL:
                raise self._syntax_error(status, found[0])
            nodes = 2 * len(self.room.level)
            self._check_size(start, found[2], nodes // 2)
            require_memory(_BYTES_A_NODE * nodes, f"a tree of over {nodes // 2:,} nodes")
            self.room = scanning.room_for(nodes, len(self.data))
        if found[1] > MAX_NAMES:
            self._check_size(start, found[2], found[1])
        return found

    def _check_size(self, start: int, tips: int, nodes: int) -> None:
        if max(tips, self.room.level[:nodes].max()) > MAX_NAMES:
            raise self._error(start, f"a tree may have {MAX_NAMES:,} tips, and as many levels.")

    def _names(self, text: Bytes, n: int, start: int) -> tuple[tuple[str, ...], Ints]:
        if self.tips and (place := self.tips.places_in(text, n)) is not None:
            return self.tips.names, place
        try:
            self.tips = _Tips(text, self.translation)
        except InputError as error:
            raise self._error(start, error.message) from None
        return self.tips.names, np.arange(n)

    def _settle_lengths(self, unsure: Ints) -> None:
        for node, start, end in unsure.tolist():
            self.room.length[node] = length = float(self.data[start:end])
            if not isfinite(length):
                raise self._syntax_error(scanning.BAD_LENGTH, start)

    def _commented_support(self, comments: Ints, inners: int) -> Floats | None:
        if not len(comments):
            return None
        stated = np.full(inners, np.nan)
        stated[comments[:, 0]] = [
            support_in_comments(self.data, start, end) for start, end in comments[:, 1:].tolist()
        ]
        return stated

    def _syntax_error(self, status: int, at: int) -> InputError:
        if self.data[at] == ord("["):
            return self._error(at, "a comment that opens with [ must close with ].")
        # Where nothing follows, show what came before.
        start = at if len(self.data) - at > 3 else max(0, at - 30)
        excerpt = self.data[start : start + 34].decode(errors="ignore").rstrip("\0")
        return self._error(at, _PROBLEMS[status].format(excerpt))

    def _error(self, at: int, message: str) -> InputError:
        breaks = np.flatnonzero(np.frombuffer(self.text, dtype=np.uint8) == ord("\n"))
        passed = breaks - np.arange(len(breaks)) <= min(at, len(self.data) - 2)
        return InputError(message, line=1 + int(passed.sum()))


def _lines(text: Bytes) -> list[str]:
    return text.tobytes().decode().split("\n")[:-1]
