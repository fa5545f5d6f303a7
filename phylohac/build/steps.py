"""Replay the merges of a small tree, with each matrix and one new distance worked out in numbers.

The merges are read from the tree that the method built, and the matrices come from the method's
own code. Only the arithmetic is written here, as the textbooks give it.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from phylohac.build.joining import replace_pair
from phylohac.build.linkage.cluster_matrix import matrix_of_taxa
from phylohac.build.linkage.formulas import SMALLEST, SUM, Linkage, pair_key
from phylohac.build.linkage.phase import Phase, fill_totals, merge_group, new_phase
from phylohac.build.linkage.survey import NO_LISTS
from phylohac.build.merges import NOISE, no_merges
from phylohac.build.methods import build, linkage_with, method_named
from phylohac.errors import InputError, UsageError
from phylohac.model.distances import Distances
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tree import Tree
from phylohac.options import BuildOptions
from phylohac.runtime.arrays import Floats

MOST_TAXA = 30


class Worked(NamedTuple):
    """A value, and the arithmetic that gives it, in which * multiplies and / divides."""

    arithmetic: str
    value: float


class Step(NamedTuple):
    nodes: list[int]
    """The clusters that stand before the step, as nodes of the tree, in name order."""
    distances: Floats
    """Their square matrix."""
    merged: list[int]
    """Rows of that matrix, as is `third`."""
    node: int
    third: int | None
    """The first cluster that is not merged, if there is one."""
    to_third: Worked | None
    q: Floats | None = None
    """In neighbour joining, the matrix whose least pair is joined."""
    least_q: Worked | None = None
    branches: tuple[Worked, ...] = ()


class Replay(NamedTuple):
    tree: Tree
    steps: list[Step]
    squared: bool
    """Whether the matrices hold squared distances."""


def replay(distances: Distances, method: str, options: BuildOptions) -> Replay:
    chosen = method_named(method)
    if not chosen.is_linkage and chosen.name != "nj":
        raise UsageError(
            f"--format steps shows the linkages, such as upgma, and nj, but not {chosen.name}.\n"
            "Choose one of those with -m, or another --format."
        )
    if len(distances) > MOST_TAXA:
        raise InputError(
            f"--format steps prints a matrix for each merge, so it takes up to {MOST_TAXA} taxa, "
            f"but there are {len(distances):,}.\nChoose some with --keep, or another --format."
        )
    matrix = distances.matrix
    tree = build(matrix, method, options)
    if not isinstance(chosen.algorithm, Linkage):
        return Replay(tree, list(_joining_steps(matrix, tree)), False)
    linkage = linkage_with(chosen.algorithm, options)
    return Replay(tree, list(_linkage_steps(linkage, matrix, tree)), linkage.squared)


def numeral(value: float) -> str:
    """Six digits, or all that stand before the point."""
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value + 0.0:.6g}"


def _term(value: float) -> str:
    return f"({numeral(value)})" if value < 0 else numeral(value)


def _merges(matrix: DistanceMatrix, tree: Tree) -> Iterator[tuple[int, list[int], list[int]]]:
    """Each inner node, the nodes that stand before it is made, and which of those it merges."""
    nodes: list[int] = matrix.order.tolist()
    for node in range(len(tree), len(tree.parent)):
        merged = [at for at, child in enumerate(nodes) if tree.parent[child] == node]
        yield node, nodes, merged
        nodes = [
            node if at == merged[0] else x for at, x in enumerate(nodes) if at not in merged[1:]
        ]


def _first_other(count: int, merged: list[int]) -> int | None:
    return next((at for at in range(count) if at not in merged), None)


def _linkage_steps(linkage: Linkage, matrix: DistanceMatrix, tree: Tree) -> Iterator[Step]:
    n = len(matrix)
    phase = new_phase(linkage, matrix_of_taxa(matrix.packed, n, linkage), NO_LISTS, row_count=0)
    clusters = np.arange(n)
    square = _keys_among(phase, clusters.tolist())
    for node, nodes, merged in _merges(matrix, tree):
        merge_group(phase, clusters[merged], no_merges(n), node)
        clusters, before = np.delete(clusters, merged[1:]), square
        square = _keys_among(phase, clusters.tolist())
        third, to_third = _first_other(len(nodes), merged), None
        if third is not None:
            sizes = tree.walk.size[nodes].tolist()
            # The new cluster and the first other one are the first two of the next matrix.
            value = square[merged[0], 0 if merged[0] else 1]
            to_third = Worked(_lance_williams(linkage, before, sizes, merged, third), value)
        yield Step(nodes, before, merged, node, third, to_third)


def _keys_among(phase: Phase, clusters: list[int]) -> Floats:
    """A key that is negative is kept so, since later ones follow from it."""
    linkage, mass, within = phase.linkage, phase.clusters.mass, phase.clusters.within
    square, total = np.zeros((len(clusters), len(clusters))), np.zeros(1)
    for (i, x), (j, y) in combinations(enumerate(clusters), 2):
        fill_totals(linkage, phase.matrix, phase.clusters, phase.rows, x, np.array([y]), total)
        above, below = (
            pair_key(linkage, sign * total[0], mass[x], mass[y], sign * within[x], sign * within[y])
            for sign in (1, -1)
        )
        square[i, j] = square[j, i] = above - below
    return _without_noise(square, square.max()) if linkage.centred else square


def _without_noise(values: Floats, scale: float) -> Floats:
    return np.where(np.abs(values) <= NOISE * scale, 0.0, values)


def _lance_williams(
    linkage: Linkage, square: Floats, size: list[int], merged: list[int], third: int
) -> str:
    """For any number of merged clusters (Fernandez and Gomez 2008)."""
    far = {a: _term(square[a, third]) for a in merged}
    near = {(a, b): _term(square[a, b]) for a, b in combinations(merged, 2)}
    whole, outer = sum(size[a] for a in merged), size[third]
    if linkage.total != SUM:
        return f"{'min' if linkage.total == SMALLEST else 'max'}({', '.join(far.values())})"
    if linkage.ward:
        between = " + ".join(f"{size[a] + outer} * {d}" for a, d in far.items())
        inside = " + ".join(f"{size[a] + size[b]} * {d}" for (a, b), d in near.items())
        inside = f"({inside}) / {whole}" if len(merged) > 2 else near[merged[0], merged[1]]
        return f"({between} - {outer} * {inside}) / {whole + outer}"
    if linkage.by_size:
        far = {a: f"{size[a]} * {d}" for a, d in far.items()}
        near = {(a, b): f"{size[a]} * {size[b]} * {d}" for (a, b), d in near.items()}
    parts = whole if linkage.by_size else len(merged)
    mean, inside = f"({' + '.join(far.values())}) / {parts}", " + ".join(near.values())
    if not linkage.centred:
        return mean
    return f"{mean} - {f'({inside})' if len(merged) > 2 else inside} / {parts * parts}"


def _joining_steps(matrix: DistanceMatrix, tree: Tree) -> Iterator[Step]:
    d = matrix.tile(np.arange(len(matrix)), range(len(matrix)))
    for node, nodes, merged in _merges(matrix, tree):
        if node == tree.root:
            yield Step(nodes, d, merged, node, None, None, branches=_last_branches(d))
            return
        (i, j), m, total = merged, len(nodes), d.sum(axis=1)
        q = _without_noise((m - 2) * d - total - total[:, None], total.max())
        gap, sum_i, sum_j = _term(d[i, j]), _term(total[i]), _term(total[j])
        least_q = Worked(f"{m - 2} * {gap} - {sum_i} - {sum_j}", q[i, j])
        lean = (total[i] - total[j]) / (m - 2)
        to_i, to_j = _without_noise((d[i, j] + np.array([lean, -lean])) / 2, d.max())
        branches = (
            Worked(f"{gap} / 2 + ({sum_i} - {sum_j}) / {2 * (m - 2)}", to_i),
            Worked(f"{gap} - {_term(to_i)}", to_j),
        )
        row, third = d[i].copy(), min(set(range(m)) - {i, j})
        replace_pair(total, i, j, row, d[j], 0.5, d[i, j] / 2)
        row = _without_noise(row, d.max())
        to_third = Worked(f"({_term(d[i, third])} + {_term(d[j, third])} - {gap}) / 2", row[third])
        yield Step(nodes, d, merged, node, third, to_third, q, least_q, branches)
        d = d.copy()
        d[i] = d[:, i] = row
        d = np.delete(np.delete(d, j, axis=0), j, axis=1)


def _last_branches(d: Floats) -> tuple[Worked, ...]:
    """The last three clusters, or the only two, meet at one node."""
    if len(d) == 2:
        return (Worked(f"{_term(d[0, 1])} / 2", d[0, 1] / 2),) * 2
    trios = np.array([[d[a, b], d[a, c], d[b, c]] for a, b, c in [(0, 1, 2), (1, 0, 2), (2, 0, 1)]])
    lengths = _without_noise(trios @ [0.5, 0.5, -0.5], d.max())
    return tuple(
        Worked("({} + {} - {}) / 2".format(*map(_term, trio)), length)
        for trio, length in zip(trios, lengths, strict=True)
    )
