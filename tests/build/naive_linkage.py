"""Agglomeration straight from Fernandez and Gomez's formula, in exact fractions."""

from fractions import Fraction
from itertools import combinations, product
from math import sqrt

LINKAGES = [
    "upgma",
    "wpgma",
    "single",
    "complete",
    "ward",
    "centroid",
    "median",
    "joint-between-within",
]


def naive_merges(square, method, *, unsquared=False, merge_ties=False):
    """[(members, height, top of the band)] in merge order, and whether a tie shaped them."""
    squared = method in ("ward", "centroid", "median") and not unsquared
    root = sqrt if squared else float
    clusters = [(i,) for i in range(len(square))]
    distance = {
        frozenset((a, b)): Fraction(str(square[a[0]][b[0]])) ** (2 if squared else 1)
        for a, b in combinations(clusters, 2)
    }

    def d(a, b):
        return distance[frozenset((a, b))]

    def preference(pair):
        if method == "single":
            return min((square[i][j], min(i, j), max(i, j)) for i, j in product(*pair))
        return (d(*pair), pair[0][0], pair[1][0])

    merges, tied = [], False
    while len(clusters) > 1:
        pairs = list(combinations(clusters, 2))
        best = min(pairs, key=preference)
        groups = _connected([pair for pair in pairs if d(*pair) == d(*best)])
        tied |= d(*best) > 0 and any(len(group) > 2 for group in groups)
        for group in groups if merge_ties else [best]:
            inner = [d(a, b) for a, b in combinations(group, 2)]
            new = tuple(sorted(sum(group, ())))
            merges.append((new, root(max(min(inner), 0)), root(max(*inner, 0))))
            clusters = [cluster for cluster in clusters if cluster not in group]
            for other in clusters:
                distance[frozenset((new, other))] = _updated(method, group, other, d)
            clusters = sorted([*clusters, new])
    return merges, tied


def _connected(pairs):
    groups = []
    for pair in pairs:
        touching = [group for group in groups if group & set(pair)]
        groups = [group for group in groups if group not in touching] + [set(pair).union(*touching)]
    return groups


def _updated(method, group, other, d):
    if method in ("single", "complete"):
        return (min if method == "single" else max)(d(a, other) for a in group)
    size, inner = sum(map(len, group)), list(combinations(group, 2))
    if method in ("ward", "joint-between-within"):
        between = sum((len(a) + len(other)) * d(a, other) for a in group)
        within = sum((len(a) + len(b)) * d(a, b) for a, b in inner)
        return (between - Fraction(len(other), size) * within) / (size + len(other))
    by_size = method in ("upgma", "centroid")
    weight = {a: Fraction(len(a), size) if by_size else Fraction(1, len(group)) for a in group}
    mean = sum(weight[a] * d(a, other) for a in group)
    if method in ("upgma", "wpgma"):
        return mean
    return mean - sum(weight[a] * weight[b] * d(a, b) for a, b in inner)
