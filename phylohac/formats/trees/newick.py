"""Newick: a tree in nested parentheses, `((A:1,B:1)95:2,C:3);`.

Read: one tree or many, with line breaks and comments anywhere, NHX, labels in either kind of quote
with `''` or `\\'` inside, and no final semicolon. Support is an inner label or stands in a comment.
Underscores are kept.

Written: exact lengths, and quotes only where they are needed. Support is the inner label, or an
NHX comment on a node that has a name. The root has a comment, of `marks`, only where a reader
would otherwise mistake the tree's rooting, support, inner names or weight.
"""

import re
from collections.abc import Iterable
from math import isnan
from typing import TextIO

from phylohac.errors import InputError, note
from phylohac.formats.numbers import format_number
from phylohac.formats.source import Source
from phylohac.formats.trees.ete import newick_of
from phylohac.formats.trees.inner_labels import (
    WAS_QUOTED,
    holds_values,
    is_whole_number,
    read_as_names,
    support_by_node,
)
from phylohac.formats.trees.marks import TreeTags, root_comment
from phylohac.formats.trees.newick_reader import trees_in
from phylohac.formats.trees.nodes import rooted_by_shape
from phylohac.model.tree import Tree

# Newick's own punctuation, and the five marks that stop DendroPy. ape keeps quotes in a name.
NEEDS_QUOTES = re.compile(r"""[][(),:;'\s\0-\x1f"=\\{}]""")

_ANY = re.compile(".")
_UNWRITABLE = re.compile("[\0\n\r]")
# Lines of prose, a count of trees or a column's header, above a line that opens a tree.
_TITLE = re.compile(
    rb"""(?:(?![ \t]*"?[(\[])(?:[^()\[\n;]|\([^()\n]*\)|;(?!\s*[\n(]))*+\n)++(?=[ \t]*"?[(\[])"""
)
_IN_A_CELL = re.compile(rb'^[ \t]*"((?:\[[^]\n]*\] ?)*\(.*[);])"[ \t,;]*$', re.MULTILINE)
_FIRST_TIP_HAS_LENGTH = re.compile(rb"[^(]*[(\s]*+(?:'[^']*')*[^,():]*:")
_LENGTH_WITH_POINT = re.compile(rb":\s*-?[0-9]*\.[0-9]")
_QUOTED_OR_DECIMAL_COMMA = re.compile(
    rb"('[^']*')|(:\s*-?[0-9]++),(?=[0-9]++(?:[eE][-+]?[0-9]+)?\s*[,);\[])|(\)[0-9]++),(?=[0-9]+:)"
)
_BARE_TIP = re.compile(rb"[(,][^(),:']+[,)]")


def read(source: Source) -> list[Tree]:
    return parse_newick(source.read_utf8())


def parse_newick(text: str | bytes) -> list[Tree]:
    """The trees in Newick text, in time linear in its length. Bytes are UTF-8.

    Trees with the same tips as the first share its tuple of names.
    """
    data = text.encode() if isinstance(text, str) else text
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not (trees := trees_in(_with_decimal_points(_without_wrapping(data)), {})):
        raise InputError("there is no tree. A Newick tree looks like ((A,B),C);")
    return trees


def _without_wrapping(data: bytes) -> bytes:
    """The text without a title, or the quotes and empty cells that a spreadsheet adds."""
    if _ends_in_empty_cells(data):
        data = re.sub(rb"(?m);,++$", b";", data)
    if title := _TITLE.match(data):
        data = b"\n" * title[0].count(b"\n") + data[title.end() :]
    if re.match(rb'\s*"[(\[]', data):
        return _IN_A_CELL.sub(lambda cell: cell[1].replace(b'""', b'"'), data)
    return data


def _ends_in_empty_cells(data: bytes) -> bool:
    """Looking for the two bytes at once is far slower, as commas are so common."""
    after = 0
    while after := data.find(b";", after) + 1:
        if data.startswith(b",", after):
            return True
    return False


def _with_decimal_points(data: bytes) -> bytes:
    """As it stands, (A:0,1,B:0,2) is four tips, two of them numbers without a length."""
    if not _FIRST_TIP_HAS_LENGTH.match(data) or _LENGTH_WITH_POINT.search(data):
        return data
    if not re.search(rb":\s*-?[0-9]++,[0-9]++(?:[eE][-+]?[0-9]+)?\s*[,);\[]", data):
        return data
    mended = _QUOTED_OR_DECIMAL_COMMA.sub(lambda x: x[1] or (x[2] or x[3]) + b".", data)
    if mended == data or _BARE_TIP.search(re.sub(rb"'[^']*'", b"name", mended)):
        return data
    note("decimal-commas", "the branch lengths are read with decimal commas.")
    return mended


def _line(tree: Tree) -> str:
    marks = TreeTags(
        None if tree.rooted == rooted_by_shape(tree) else tree.rooted, weight=tree.weight
    )
    return newick_text(tree, [quoted(name) for name in tree.names], NEEDS_QUOTES, marks)


def write(trees: Iterable[Tree], file: TextIO) -> None:
    for tree in trees:
        file.write(_line(tree) + "\n")


def quoted(name: str, special: re.Pattern[str] = NEEDS_QUOTES) -> str:
    """The name as one word of Newick or NEXUS."""
    if not special.search(name):
        return name
    if _UNWRITABLE.search(name):
        raise InputError(f"a name in this format must be one line of text, but one is {name!r}.")
    return "'" + name.replace("'", "''") + "'"


def newick_text(tree: Tree, tips: list[str], special: re.Pattern[str], marks: TreeTags) -> str:
    """The text with these tip labels. An inner name is quoted if `special` is found in it."""
    texts = tips + [""] * (tree.root + 1 - len(tree))
    labels = list(tree.labels.values())
    has_numbers = any(map(holds_values, labels))
    # Quotes make a name of a whole number. Other names that look like support need a mark.
    needs_quotes = has_numbers and not read_as_names(labels)
    for node, label in tree.labels.items():
        texts[node] = quoted(label, _ANY if needs_quotes and is_whole_number(label) else special)
    as_read = [WAS_QUOTED * (texts[node] != label) + label for node, label in tree.labels.items()]
    support = support_by_node(tree)
    in_comments = [node for node in support if has_numbers or node in tree.labels]
    comments = {node: f"[&&NHX:B={format_number(support[node])}]" for node in in_comments}
    for node in support.keys() - comments:
        texts[node] = format_number(support[node])
    texts = [
        text if isnan(length) else f"{text}:{format_number(length)}"
        for text, length in zip(texts, tree.length.tolist(), strict=True)
    ]
    for node, comment in comments.items():
        texts[node] += comment
    seems_proportion = 0 < max(support.values(), default=0) <= 1
    texts[-1] += root_comment(
        marks._replace(all_names=not read_as_names(as_read), percent=seems_proportion)
    )
    return newick_of(tree, texts)
