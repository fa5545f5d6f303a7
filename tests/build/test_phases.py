"""docs/linkage-algorithm.md in plain Python, for UPGMA."""

import re
from itertools import combinations, product

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import phylohac as ph
from phylohac.build.linkage import agglomeration, survey
from tests.build.naive_linkage import naive_merges
from tests.build.test_linkage import assert_same_merges, merges_of
from tests.support import PROJECT


def mean_distance(matrix, one, other):
    """Between two clusters, each a tuple of members. A member is a tuple of taxa."""
    total = sum(len(a) * len(b) * matrix[a, b] for a, b in product(one, other))
    return total / (sum(map(len, one)) * sum(map(len, other)))


def taxa_of(cluster):
    return tuple(sorted(sum(cluster, ())))


def one_phase(matrix, cutoff):
    """The merges below the cutoff, and the matrix of the clusters that are left."""
    neighbours = {pair for pair, distance in matrix.items() if distance < cutoff}
    # In the order of forming, and a pair is a candidate of the later cluster.
    clusters = [(member,) for member in sorted({a for a, _ in matrix}, reverse=True)]
    queue, merges = {}, []

    def renew_nearest(x):
        older = clusters[: clusters.index(x)]
        candidates = [y for y in older if neighbours.intersection(product(x, y))]
        queue[x] = min(((mean_distance(matrix, x, y), y) for y in candidates), default=(np.inf, ()))

    for x in clusters:
        renew_nearest(x)
    while True:
        x = min(queue, key=queue.get)
        key, y = queue[x]
        if key >= cutoff:
            break
        if y not in clusters:
            renew_nearest(x)
            continue
        for absorbed in (x, y):
            clusters.remove(absorbed)
            del queue[absorbed]
        clusters.append(x + y)
        renew_nearest(x + y)
        merges.append((taxa_of(x + y), key, key))

    pairs = ((x, y) for x, y in product(clusters, clusters) if x != y)
    return merges, {(taxa_of(x), taxa_of(y)): mean_distance(matrix, x, y) for x, y in pairs}


def by_member(square):
    taxa = range(len(square))
    return {((i,), (j,)): square[i][j] for i, j in product(taxa, taxa) if i != j}


def merges_in_phases(square):
    matrix, merges = by_member(square), []
    while matrix:
        more, matrix = one_phase(matrix, cutoff=1.001 * np.quantile(list(matrix.values()), 0.2))
        merges += more
    return merges


def test_the_page_s_example():
    page = (PROJECT / "docs" / "linkage-algorithm.md").read_text(encoding="utf-8")
    rows = [
        line.split()[1:] for line in re.search(r"```text\n(.*?)```", page, re.S)[1].splitlines()
    ]
    square = np.zeros((6, 6))
    for i, j in combinations(range(6), 2):
        square[i, j] = square[j, i] = float(rows[j][i])
    merges, matrix = one_phase(by_member(square), cutoff=6)
    assert merges == [((0, 1), 2, 2), ((3, 4), 3, 3), ((3, 4, 5), 5, 5)]
    assert {a for a, _ in matrix} == {(0, 1), (2,), (3, 4, 5)}
    assert matrix[(0, 1), (2,)] == 7


@pytest.mark.parametrize("seed", range(5))
def test_the_plain_version_makes_the_merges_of_the_definition_and_the_program(seed, monkeypatch):
    monkeypatch.setattr(agglomeration, "FEW_CLUSTERS", 11)
    monkeypatch.setattr(agglomeration, "READS_A_MERGE_FROM_LISTS", 3)
    monkeypatch.setattr(survey, "PAIRS_A_CLUSTER", 2)
    square = squareform(pdist(np.random.default_rng(seed).random((30, 3))))
    plain = merges_in_phases(square)
    assert_same_merges(plain, naive_merges(square.tolist(), "upgma")[0])
    assert_same_merges(plain, merges_of(ph.build_tree(square, "upgma")))
