"""How two trees resolve every four taxa, or every three, counted exactly.

A resolved quartet ab|cd is *claimed* by two nodes: the one at which a and b part while c and d lie
along a third branch, and its mirror image. For a node of each tree, the table of how many taxa
each two of their branches share gives the claims that agree and those that do not. Time is
quadratic, times the smaller degree where there are polytomies.
"""

from collections.abc import Callable
from math import comb
from typing import NamedTuple

import numpy as np

from phylohac.model.tree import Tree
from phylohac.model.walk import Walk
from phylohac.runtime.arrays import Ints
from phylohac.runtime.kernels import borrowing, kernel, prepared
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import map_tasks, spans_of

NODE_PAIRS_A_TASK = 1_000_000


class Resolutions(NamedTuple):
    """Counts of quartets, or of triplets."""

    same: int
    different: int
    unresolved: int
    """In either tree."""
    unresolved_in_both: int

    @property
    def total(self) -> int:
        return self.same + self.different + self.unresolved

    @property
    def distance(self) -> int:
        """Those that differ, or that just one tree resolves."""
        return self.different + self.unresolved - self.unresolved_in_both

    def to_dict(self) -> dict[str, int]:
        """The three counts that add up to `total`."""
        return {"same": self.same, "different": self.different, "unresolved": self.unresolved}


def count_quartets(one: Tree, other: Tree) -> Resolutions:
    """The quartets of two trees that have the same tips under the same numbers."""
    return _count(one, other, outside=0)


def count_triplets(one: Tree, other: Tree, quartets: Resolutions) -> Resolutions:
    """The rooted triplets, which are the quartets that one more tip above both roots would add."""
    more = _count(one, other, outside=1)
    return Resolutions(*(after - before for after, before in zip(more, quartets, strict=True)))


def _count(one: Tree, other: Tree, outside: int) -> Resolutions:
    one, other = sorted([one, other], key=_degree)
    n, nodes = len(one), len(other.parent)
    cells = (_degree(one) + 1) * (nodes + _degree(other))
    require_memory(8 * cells, f"counting quartets at polytomies of {_degree(one):,} branches")
    step = max(1, NODE_PAIRS_A_TASK // nodes)
    spans = spans_of(one.root + 1, step, start=n)
    wide_cells = _polytomy_branches(one) * nodes + _polytomy_branches(other) * len(one.parent)
    claim = prepared(_claims, 3 * n * n + 25 * int(one.walk.size.sum()) + 8 * wide_cells)
    shared = claim, one, other, n + outside
    claims = map_tasks(
        _claims_of, spans, shared=shared, label="Triplets" if outside else "Quartets"
    )
    same, different = (sum(int(pair[at]) for pair in claims) // (2, 4)[at] for at in (0, 1))
    total, both = comb(n + outside, 4), same + different
    either = _resolved(one, n + outside) + _resolved(other, n + outside) - both
    return Resolutions(same, different, total - both, total - either)


def _claims_of(
    claim: Callable[..., tuple[int, int]], one: Tree, other: Tree, taxa: int, span: tuple[int, int]
) -> tuple[int, int]:
    rows, columns = (
        _degree(other) + 1,
        np.diff(one.walk.child_start[span[0] : span[1] + 1]).max() + 1,
    )
    shapes = (len(other.parent), columns + 1), (rows, columns), (5, rows), (5, columns)
    workspace = [np.empty(shape, dtype=np.int64) for shape in shapes]
    return claim(one.walk, other.walk, other.parent, taxa, span, *workspace)


def _degree(tree: Tree) -> int:
    return int(np.diff(tree.walk.child_start).max())


def _polytomy_branches(tree: Tree) -> int:
    children = np.diff(tree.walk.child_start)
    return int(children[children > 3].sum())


def _resolved(tree: Tree, taxa: int) -> int:
    """Half the claims: two taxa along one branch of a node, and two along different others."""
    size, inner = tree.walk.size, np.arange(len(tree), tree.root + 1)
    at, along = np.append(tree.parent[:-1], inner), np.append(size[:-1], taxa - size[inner])
    squares = np.zeros(len(size), dtype=np.int64)
    np.add.at(squares, at, along**2)
    apart = ((taxa - along) ** 2 - (squares[at] - along**2)) // 2
    return int((along * (along - 1) // 2 * apart).sum()) // 2


@borrowing
def _claims(
    one: Walk,
    other: Walk,
    parent: Ints,
    taxa: int,
    span: tuple[int, int],
    under: Ints,
    table: Ints,
    by_row: Ints,
    by_column: Ints,
) -> tuple[int, int]:
    """Twice the quartets that agree, and four times those that differ, over a span of nodes."""
    same = different = 0
    for node in range(span[0], span[1]):
        children = one.children[one.child_start[node] : one.child_start[node + 1]]
        _share_out(one, children, parent, under)
        width = len(children)
        for theirs in range(len(other.tip_order), len(parent)):
            # A claim needs the node's tips along two branches of their node.
            if under[theirs, width + 1] + (under[theirs, width] < one.size[node]) > 1:
                branches = other.children[other.child_start[theirs] : other.child_start[theirs + 1]]
                cells = len(branches) + 1, width + 1
                _tabulate(one.size, children, other.size, theirs, branches, under, taxa, table)
                if cells == (3, 3):
                    agree, differ = _claims_of_bifurcations(table)
                elif cells[0] >= cells[1]:
                    agree, differ = _claims_in(table, cells, taxa, by_row, by_column)
                else:  # The time grows with the square of the columns, so they must be the fewer.
                    agree, differ = _claims_in(table.T, cells[::-1], taxa, by_column, by_row)
                same += agree
                different += differ
    return same, different


@kernel
def _share_out(one: Walk, children: Ints, parent: Ints, under: Ints) -> None:
    """For each node of the other tree: its tips under each child, their sum, and their branches."""
    width = len(children)
    for node in range(len(parent)):
        for j in range(width + 2):
            under[node, j] = 0
    for j in range(width):
        for at in range(one.first[children[j]], one.first[children[j]] + one.size[children[j]]):
            under[one.tip_order[at], j] = under[one.tip_order[at], width] = 1
    for node in range(len(parent) - 1):
        if under[node, width] != 0:
            under[parent[node], width + 1] += 1
            for j in range(width + 1):
                under[parent[node], j] += under[node, j]


@kernel
def _tabulate(
    size: Ints,
    children: Ints,
    other_size: Ints,
    theirs: int,
    branches: Ints,
    under: Ints,
    taxa: int,
    table: Ints,
) -> None:
    """The taxa that each of their node's branches shares with each child; the way up comes last."""
    rows, width = len(branches), len(children)
    for i in range(rows):
        for j in range(width):
            table[i, j] = under[branches[i], j]
        table[i, width] = other_size[branches[i]] - under[branches[i], width]
    table[rows, width] = taxa - other_size[theirs]
    for j in range(width):
        table[rows, j] = size[children[j]] - under[theirs, j]
        table[rows, width] -= table[rows, j]


@kernel
def _claims_of_bifurcations(table: Ints) -> tuple[int, int]:
    """The claims that agree and that differ, for two nodes of three branches each.

    They agree on two taxa in one cell, and two more that share no row or column with them or
    each other. They differ on a taxon in a cell, one more in its row, one more in its column, and
    a fourth in a row and column of its own. Each cell takes its turn as `a`.
    """
    a, b, c = table[0, 0], table[0, 1], table[0, 2]
    d, e, f = table[1, 0], table[1, 1], table[1, 2]
    g, h, i = table[2, 0], table[2, 1], table[2, 2]
    agree = differ = 0
    for _row in range(3):
        for _column in range(3):
            agree += a * (a - 1) * (e * i + f * h)
            differ += a * (b * (d * i + g * f) + c * (d * h + g * e))
            a, b, c, d, e, f, g, h, i = b, c, a, e, f, d, h, i, g
        a, b, c, d, e, f, g, h, i = d, e, f, g, h, i, a, b, c
    return agree // 2, differ


@kernel
def _claims_in(
    table: Ints, cells: tuple[int, int], taxa: int, by_row: Ints, by_column: Ints
) -> tuple[int, int]:
    """The same for any table. Margins sum each inner choice in advance."""
    total, square, apart, beside = 0, 1, 2, 3
    (rows, columns), squares = cells, 0
    for margin in range(4):
        for i in range(rows):
            by_row[margin, i] = 0
        for j in range(columns):
            by_column[margin, j] = 0
    for i in range(rows):
        for j in range(columns):
            by_row[total, i] += table[i, j]
            by_column[total, j] += table[i, j]
    for i in range(rows):
        for j in range(columns):
            cell = table[i, j]
            in_row, in_column = by_row[total, i] - cell, by_column[total, j] - cell
            squares += cell * cell
            by_row[square, i] += cell * cell
            by_row[apart, i] += in_column * in_column
            by_row[beside, i] += cell * in_column
            by_column[square, j] += cell * cell
            by_column[apart, j] += in_row * in_row
            by_column[beside, j] += cell * in_row
    agree = differ = 0
    for i in range(rows):
        for j in range(columns):
            cell = table[i, j]
            if cell == 0:
                continue
            in_row, in_column = by_row[total, i] - cell, by_column[total, j] - cell
            rest = taxa - cell - in_row - in_column
            one_row = by_column[apart, j] - in_row * in_row
            one_column = by_row[apart, i] - in_column * in_column
            one_cell = squares - by_row[square, i] - by_column[square, j] + cell * cell
            agree += cell * (cell - 1) // 2 * ((rest * rest - one_row - one_column + one_cell) // 2)
            differ += cell * (
                rest * in_row * in_column
                - in_row * (by_column[beside, j] - cell * in_row)
                - in_column * (by_row[beside, i] - cell * in_column)
            )
            differ -= cell * cell * (by_row[square, i] - cell * cell)  # Flat rectangles.
    return agree, differ + _rectangles(table, cells, by_column[4])


@kernel
def _rectangles(table: Ints, cells: tuple[int, int], products: Ints) -> int:
    """The ways to take a taxon at each corner of a rectangle of cells, flat ones included.

    This alone costs more than the table's size, since it pairs the columns.
    """
    (rows, columns), found = cells, 0
    for j in range(columns):
        for k in range(j):
            products[k] = 0
        for i in range(rows):
            if table[i, j] != 0:
                for k in range(j):
                    products[k] += table[i, j] * table[i, k]
        for k in range(j):
            found += 2 * products[k] * products[k]
    return found
