"""A tree as a list of merges: the merge table, and SciPy's linkage matrix.

The table has a row for each merge, in order, with the columns `step`, `height`, `height_max`,
`size` and `children`. The children are separated by commas: a tip by its name, quoted as in
Newick, and an earlier merge as `#step`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

import numpy as np

from phylohac.errors import InputError, counted
from phylohac.formats.tables.delimited import write_rows
from phylohac.formats.trees.newick import NEEDS_QUOTES, quoted
from phylohac.model.heights import merge_heights, merge_order
from phylohac.model.names import checked_names, inverse, name_order, numbered
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats

_NEEDS_QUOTES = re.compile(f"^#|{NEEDS_QUOTES.pattern}")


def write(trees: Sequence[Tree], file: TextIO) -> None:
    if len(trees) != 1:
        raise InputError(
            f"a merge table holds one tree, but there are {len(trees):,}.\n"
            "Write them as newick, nexus or phyloxml."
        )
    tree = trees[0]
    height = merge_heights(tree, "a merge table")
    top = height if tree.height_max is None else np.fmax(height, tree.height_max)
    heights, tops, sizes = height.tolist(), top.tolist(), tree.walk.size.tolist()
    names = {tip: quoted(name, _NEEDS_QUOTES) for tip, name in enumerate(tree.names)}
    rows: list[Sequence[Any]] = [("step", "height", "height_max", "size", "children")]
    for step, (node, children) in enumerate(_merges(tree, height), 1):
        names[node] = f"#{step}"
        members = ",".join([names[child] for child in children])
        rows.append((step, heights[node], tops[node], sizes[node], members))
    write_rows(file, rows)


def linkage_of(tree: Tree) -> Floats:
    """A merge of k children becomes k - 1 rows at one height."""
    height = merge_heights(tree, "SciPy's linkage matrix")
    heights, sizes = height.tolist(), tree.walk.size.tolist()
    cluster = list(range(len(tree.parent)))
    rows: list[tuple[float, ...]] = []
    for node, (first, *others) in _merges(tree, height):
        grown, size = cluster[first], sizes[first]
        for child in others:
            size += sizes[child]
            rows.append((*sorted((grown, cluster[child])), heights[node], size))
            grown = len(tree) + len(rows) - 1
        cluster[node] = grown
    return np.array(rows, dtype=np.float64).reshape(-1, 4)


def _merges(tree: Tree, height: Floats) -> Iterator[tuple[int, list[int]]]:
    """Each fork in turn with the tips and forks that it joins, past any nodes with one child."""
    starts, children = tree.walk.child_start.tolist(), tree.walk.children.tolist()
    stands_for = list(range(len(tree.parent)))
    for node in np.flatnonzero(np.diff(tree.walk.child_start) == 1).tolist():
        stands_for[node] = stands_for[children[starts[node]]]
    for node in merge_order(tree, height).tolist():
        yield node, [stands_for[child] for child in children[starts[node] : starts[node + 1]]]


def tree_of_linkage(linkage: Floats, names: Iterable[object] | None) -> Tree:
    n = len(linkage) + 1
    tips = numbered(n) if names is None else checked_names(names)
    if len(tips) != n:
        raise InputError(
            f"a linkage matrix of {counted(n - 1, 'row')} needs {counted(n, 'name')}, "
            f"but there are {len(tips):,}."
        )
    joined, made = linkage[:, :2], np.arange(n, 2 * n - 1)[:, None]
    each_once = np.array_equal(np.sort(joined, axis=None), np.arange(2 * n - 2))
    if not (each_once and (joined < made).all()):
        raise InputError("in a linkage matrix each cluster is joined once, after it is made.")
    height = np.concatenate([np.zeros(n), linkage[:, 2] + 0.0])
    if not (np.isfinite(height) & (height >= 0)).all():
        raise InputError("the heights in a linkage matrix must be finite and not negative.")
    parent = np.full(2 * n - 1, -1)
    parent[joined.astype(np.int64)] = made
    length = (height[parent] - height) / 2
    length[-1] = np.nan
    return Tree(tips, parent, length, True, tip_key=inverse(name_order(tips)), height=height)
