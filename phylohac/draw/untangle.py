"""Two trees of the same taxa, with their clades turned so that few links between them cross."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phylohac.analyse.compare.conflicts import CONTRADICTED, sides_of
from phylohac.analyse.compare.result import Comparison
from phylohac.analyse.compare.verdict import group_word
from phylohac.draw.layout import Layout, layout, support_labels
from phylohac.errors import counted
from phylohac.model.names import inverse
from phylohac.model.rooting import root
from phylohac.model.sides import chosen_below, sum_below
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Bools, Ints

CONFLICT_COLOUR = "#D55E00"
MOST_ROUNDS = 8


class Half(NamedTuple):
    title: str
    placed: Layout
    conflicts: Bools
    """For each node, whether the other tree contradicts the branch above it."""

    @property
    def support(self) -> dict[int, str]:
        """The support to print, by node."""
        return support_labels(self.placed.tree)


class Tangle(NamedTuple):
    halves: tuple[Half, Half]
    links: Ints
    """For each row on the left, the row of the same taxon on the right."""
    caption: list[str]


def tangle_of(comparison: Comparison, titles: tuple[str, str]) -> Tangle:
    """The compared tree on the left and its reference on the right, on their shared taxa."""
    tree, reference = comparison.tree, comparison.reference
    if not reference.rooted:
        reference = _rooted_like(reference, tree if tree.rooted else reference)
    if not tree.rooted:
        tree = _rooted_like(tree, reference)
    side = sides_of(tree, reference, comparison.rooted)[0]
    ledger = comparison.ledger
    own_names = tuple(ledger.tree_names[tip] for tip in ledger.tree_tips.tolist())
    rows, opposite = untangled_rows(tree, reference)
    placed = layout(replace(tree, names=own_names), "cladogram", rows)
    left = Half(titles[0], placed, side.status == CONTRADICTED)
    placed = layout(reference, "cladogram", opposite)
    right = Half(titles[1], placed, side.other.status == CONTRADICTED)
    caption = _caption(comparison, group_word(side), bool(left.conflicts.any()))
    return Tangle((left, right), opposite[inverse(rows)], caption)


def _caption(comparison: Comparison, word: str, conflict: bool) -> list[str]:
    lines = [
        f"Orange branches are {word}s that the other tree contradicts."
        if conflict
        else f"Neither tree contradicts any {word} of the other."
    ]
    if not comparison.rooted:
        lines.append("An unrooted tree is drawn from the point that best suits the other.")
    if absent := len(comparison.only_in_tree) + len(comparison.only_in_reference):
        lines.append(f"Not shown: {counted(absent, 'taxon', 'taxa')} in one tree only.")
    return lines


def _rooted_like(tree: Tree, model: Tree) -> Tree:
    """The tree rooted on the branch that comes closest to the first split of `model`."""
    top = model.walk.children_of(model.root)
    wanted = model.walk.tips_of(top[model.walk.size[top].argmax()])
    walk, n = tree.walk, len(tree)
    misplaced = len(wanted) + walk.size - 2 * chosen_below(tree, wanted)
    branches = walk.preorder[1:]
    best = branches[np.minimum(misplaced, n - misplaced)[branches].argmin()]
    return root(tree, outgroup=[tree.names[tip] for tip in walk.tips_of(best).tolist()])


def untangled_rows(left: Tree, right: Tree) -> tuple[Ints, Ints]:
    """Each tip's row in two trees that have the same tips under the same numbers.

    The trees take turns to sort each fork's children by their mean row on the other side, and
    the arrangement with the shortest links is kept. Equal trees come out without a crossing. A
    round takes near-linear time; the fewest crossings possible are NP-hard to find.
    """
    n, tried = len(left), []
    for rows in (left.walk.first[:n], _facing(left, right.walk.first[:n])):
        for _ in range(MOST_ROUNDS):
            opposite = _facing(right, rows)
            before, rows = rows, _facing(left, opposite)
            tried.append((rows, opposite))
            if np.array_equal(rows, before):
                break
    return min(tried, key=lambda pair: int(np.abs(pair[0] - pair[1]).sum()))


def _facing(tree: Tree, target: Ints) -> Ints:
    """Each tip's row, once every fork's children are sorted by their tips' mean target row."""
    walk = tree.walk
    mean = sum_below(tree, target) / walk.size
    children = np.lexsort((walk.first[:-1], mean[:-1], tree.parent[:-1]))
    before = np.cumsum(walk.size[children]) - walk.size[children]
    # A child's offset is the size of the siblings above it, and it shifts all the child's tips.
    offset = before - before[walk.child_start[tree.parent[children]]]
    shifts = np.zeros(len(tree) + 1, dtype=np.int64)
    np.add.at(shifts, walk.first[children], offset)
    np.add.at(shifts, (walk.first + walk.size)[children], -offset)
    return np.cumsum(shifts)[walk.first[: len(tree)]]
