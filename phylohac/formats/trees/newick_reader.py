"""Newick text to trees, a batch at a time. The dialects are described in `newick`."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import isfinite
from typing import NamedTuple

import numpy as np

from phylohac.errors import InputError
from phylohac.formats.trees.inner_labels import (
    InnerNodes,
    in_percent,
    interpret,
    support_in_comments,
)
from phylohac.formats.trees.label_index import LabelIndex, find_all, index_of
from phylohac.formats.trees.marks import TreeTags, marks_in
from phylohac.formats.trees.newick_scan import (
    BAD_LENGTH,
    COMMENTS,
    DONE,
    END,
    INNER_TEXT,
    NODES,
    START,
    TIP_TEXT,
    TIPS,
    UNBALANCED,
    UNCLOSED_QUOTE,
    UNEXPECTED,
    UNSURES,
    Scan,
    room_for,
    scan_trees,
)
from phylohac.formats.trees.nodes import link, tip_names
from phylohac.model.names import MAX_NAMES
from phylohac.model.support_labels import values_and_name
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Bools, Bytes, Floats, Ints
from phylohac.runtime.kernels import prepared, repeating, walking
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage

_BYTES_A_BATCH = 2**19
_FEWER = "Keep fewer trees, or use a machine with more memory."
_NO_MARKS = TreeTags()
_PROBLEMS = {
    UNEXPECTED: "a comma, a parenthesis or a semicolon must come before {!r}.\n"
    "A name that holds any of ( ) [ ] , : ; must stand in single quotes.",
    UNCLOSED_QUOTE: "the quoted name at {!r} does not end.\n"
    "Close the quote, and double any quote inside the name.",
    UNBALANCED: "parentheses must balance, but they do not at {!r}.\nCheck that the tree is whole.",
    BAD_LENGTH: "a colon must be followed by a branch length, not by {!r}.\n"
    "A name that holds a colon must stand in single quotes.",
}


class _Tips(NamedTuple):
    """Those of a file's first tree. Later trees with the same tips share its tuple of names."""

    names: tuple[str, ...]
    labels: LabelIndex


class _Linked(NamedTuple):
    """A batch's arrays as Trees hold them, end to end, and two facts about each tree."""

    parent: Ints
    length: Floats
    place: Ints
    has_first_tips: Bools
    seems_rooted: Bools


def trees_in(text: bytes, translation: Mapping[str, str]) -> list[Tree]:
    """All the trees of UTF-8 text, with the tip labels in `translation` replaced."""
    trees: list[Tree] = []
    marked: set[int] = set()
    with stage("Reading trees", len(text)) as advance, repeating(len(text) // _BYTES_A_BATCH):
        for batch in _batches(text, translation):
            # The trees to come are taken to be like these.
            each_byte = batch.tree_bytes / (batch.span[1] - batch.span[0] or 1)
            require_memory(each_byte * (len(text) - batch.span[0]), "reading these trees", _FEWER)
            for tree, marks in batch.trees():
                if marks.percent:
                    marked.add(len(trees))
                trees.append(tree)
            advance(batch.span[1] - batch.span[0])
    return in_percent(trees, marked)


def _batches(text: bytes, translation: Mapping[str, str]) -> Iterator["_Batch"]:
    """The text is cut at semicolons. If one was in a quote or a comment, the rest goes uncut."""
    cuts = [0]
    while cuts[-1] < len(text):
        cut = text.find(b";", cuts[-1] + _BYTES_A_BATCH * (len(cuts) > 1)) + 1
        cuts.append(cut if 0 < cut < len(text) - 2 else len(text))
    done, tips, spans = 0, None, list(pairwise(cuts)) or [(0, 0)]
    try:
        yield (first := _Batch(text, translation, None, spans[0]))
        done, tips = first.span[1], first.tips
        for batch in (
            stream_tasks(_Batch, spans[1:], shared=(text, translation, tips)) if spans[1:] else ()
        ):
            yield batch
            done = batch.span[1]
    except _CutError:
        yield _Batch(text, translation, tips, (done, len(text)))


class _CutError(Exception):
    """A batch does not parse, and more text follows it."""


class _Batch:
    """The trees in a span of the text. Making one is work for kernels, and may be threaded."""

    def __init__(
        self, text: bytes, translation: Mapping[str, str], tips: _Tips | None, span: tuple[int, int]
    ) -> None:
        self.text, self.translation, self.span = text, translation, span
        # Some programs wrap lines in the middle of a name or a number.
        self.data = text[span[0] : span[1]].replace(b"\n", b"") + b"\0"
        self.scan = self._scanned()
        self.rows: list[list[int]] = self.scan.marks.tolist()
        self.tips = tips or self._first_tips()
        trees, nodes = len(self.rows) - 1, self.rows[-1][NODES]
        self.linked = _Linked(
            np.empty(nodes, dtype=np.int64),
            np.empty(nodes),
            np.empty(self.rows[-1][TIPS], dtype=np.int64),
            np.empty(trees, dtype=np.bool_),
            np.empty(trees, dtype=np.bool_),
        )
        prepared(_link_trees, 15 * nodes)(self.scan, self.tips.labels, self.linked)

    def _scanned(self) -> Scan:
        if (stray := self.data.index(0)) < len(self.data) - 1:
            raise self._error(stray, "a tree file must be text, but this one holds a NUL byte.")
        scan = room_for(self.data)
        status, at, trees = prepared(scan_trees, len(self.data))(self.data, scan)
        if status != DONE:
            raise _CutError if self.span[1] < len(self.text) else self._syntax_error(status, at)
        marks = scan.marks[: trees + 1]
        if marks[-1, NODES] > MAX_NAMES:
            widest, deepest = np.diff(marks[:, TIPS]).max(), scan.level[: marks[-1, NODES]].max()
            if max(widest, deepest) > MAX_NAMES:
                raise InputError(f"a tree may have {MAX_NAMES:,} tips, and as many levels.")
        for node, start, end in scan.unsure[: marks[-1, UNSURES]].tolist():
            scan.length[node] = length = float(self.data[start:end])
            if not isfinite(length):
                raise self._syntax_error(BAD_LENGTH, start)
        return scan._replace(marks=marks)

    def _first_tips(self) -> _Tips:
        """A file of one tree needs no index."""
        if len(self.rows) == 1 or (len(self.rows) == 2 and self.span[1] == len(self.text)):
            return _Tips((), index_of(self.scan.tip_text[:0], 0))
        names = self._names(*self.rows[:2])
        return _Tips(names, index_of(self.scan.tip_text[: self.rows[1][TIP_TEXT]], len(names)))

    @property
    def tree_bytes(self) -> int:
        """About how much memory the Trees will take."""
        unshared = np.diff(self.scan.marks[:, TIPS])[~self.linked.has_first_tips].sum()
        return 1000 * len(self.rows) + 30 * self.rows[-1][NODES] + 70 * int(unshared)

    def trees(self) -> Iterator[tuple[Tree, TreeTags]]:
        parent, length, place, has_first_tips, seems_rooted = self.linked
        facts = zip(has_first_tips.tolist(), seems_rooted.tolist(), strict=True)
        for (before, row), (is_shared, rooted) in zip(pairwise(self.rows), facts, strict=True):
            names = self.tips.names if is_shared else self._names(before, row)
            nodes = slice(before[NODES], row[NODES])
            heading = self.data[before[END] : row[START]].decode().lstrip("; \t")
            marks = self._marks(heading, row)
            support, first_support, labels = self._inner(before, row, marks)
            tree = Tree.unchecked(
                names=names,
                parent=parent[nodes],
                length=length[nodes],
                rooted=rooted if marks.rooted is None else marks.rooted,
                support=support,
                first_support=first_support,
                labels=labels,
                tip_key=place[before[TIPS] : row[TIPS]],
                name=heading.partition("[")[0].strip(" \t=;"),
                weight=marks.weight,
            )
            yield tree, marks

    def _marks(self, heading: str, row: list[int]) -> TreeTags:
        comments = heading
        if self.data[row[END] - 1] in b"] \t":
            ending = self.data[max(self.data.rfind(b"[", *row[: END + 1]), row[START]) : row[END]]
            if ending.startswith(b"[&&NHX:") and ending.find(b"]") == len(ending.rstrip()) - 1:
                comments += ending.decode()
        try:
            return marks_in(comments) if comments else _NO_MARKS
        except InputError as error:
            raise self._error(row[START], error.message) from None

    def _names(self, before: list[int], row: list[int]) -> tuple[str, ...]:
        labels = _lines(self.scan.tip_text[before[TIP_TEXT] : row[TIP_TEXT]])
        if self.translation:
            labels = [self.translation.get(label, label) for label in labels]
        try:
            return tip_names(labels)
        except InputError as error:
            raise self._error(row[START], error.message) from None

    def _inner(self, before: list[int], row: list[int], marks: TreeTags) -> InnerNodes:
        tips = row[TIPS] - before[TIPS]
        inners = row[NODES] - before[NODES] - tips
        has_comments = row[COMMENTS] > before[COMMENTS]
        if not has_comments and row[INNER_TEXT] - before[INNER_TEXT] == inners:
            return InnerNodes(None, None, {})
        labels = _lines(self.scan.inner_text[before[INNER_TEXT] : row[INNER_TEXT]])
        stated = np.full(inners, np.nan) if has_comments else None
        if stated is not None:
            for node, start, end in self.scan.comments[before[COMMENTS] : row[COMMENTS]].tolist():
                written = support_in_comments(self.data, start, end)
                if "/" not in written:
                    stated[node] = float(written or "nan")
                elif not labels[node]:
                    labels[node] = written  # FigTree moves a label into a comment.
                elif 0 < len(values := values_and_name(written)[0]) < 3:
                    stated[node] = values[-1]
        return interpret(labels, stated, tips, marks.all_names, percent=True)

    def _syntax_error(self, status: int, at: int) -> InputError:
        if self.data[at] == ord("["):
            return self._error(at, "a comment that opens with [ must close with ].")
        # Where nothing follows, show what came before.
        start = at if len(self.data) - at > 3 else max(0, at - 30)
        excerpt = self.data[start : start + 34].decode(errors="ignore").rstrip("\0")
        return self._error(at, _PROBLEMS[status].format(excerpt))

    def _error(self, at: int, message: str) -> InputError:
        """`at` counts no line breaks, so they are put back."""
        start, stop = self.span
        breaks = np.flatnonzero(np.frombuffer(self.text, dtype=np.uint8)[start:stop] == ord("\n"))
        passed = breaks - np.arange(len(breaks)) <= min(at, len(self.data) - 2)
        return InputError(message, line=1 + self.text.count(b"\n", 0, start) + int(passed.sum()))


def _lines(text: Bytes) -> list[str]:
    return text.tobytes().decode().split("\n")[:-1]


@walking
def _link_trees(scan: Scan, first_tips: LabelIndex, linked: _Linked) -> None:
    for tree in range(len(scan.marks) - 1):
        before, row = scan.marks[tree], scan.marks[tree + 1]
        place = linked.place[before[TIPS] : row[TIPS]]
        linked.has_first_tips[tree] = find_all(scan.tip_text[before[TIP_TEXT] :], first_tips, place)
        if not linked.has_first_tips[tree]:
            for tip in range(len(place)):
                place[tip] = tip
        start, end = before[NODES], row[NODES]
        linked.seems_rooted[tree] = link(
            scan.level[start:end],
            scan.length[start:end],
            place,
            linked.parent[start:end],
            linked.length[start:end],
        )
