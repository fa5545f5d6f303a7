from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import phylohac as ph


def kruskal(matrix):
    names = sorted(matrix.names)
    part, edges = {name: name for name in names}, []
    for distance, a, b in sorted((matrix[a, b], a, b) for a, b in combinations(names, 2)):
        if (old := part[a]) != part[b]:
            part = {name: part[b] if own == old else own for name, own in part.items()}
            edges.append([a, b, distance])
    return edges


@pytest.mark.parametrize("has_matrix", [True, False])
@pytest.mark.parametrize("n", [1, 2, 3, 9, 40])
def test_edges_are_kruskal_s_with_ties_by_name(n, has_matrix, monkeypatch):
    rng = np.random.default_rng(n)
    table = pd.DataFrame(rng.integers(4, size=(n, 3)), [f"t{i:02}" for i in rng.permutation(n)])
    wanted = kruskal(ph.distances(table, metric="manhattan"))
    if not has_matrix:
        monkeypatch.setattr("phylohac.model.distances.MOST_TAXA_WITH_A_MATRIX", 0)
        monkeypatch.setattr("phylohac.build.linkage.single.TILE", 7)
    assert ph.spanning_tree(table, metric="manhattan").to_numpy().tolist() == wanted


def test_the_command_writes_edges_for_single_linkage_alone(run):
    pairs = "a b 2\na c 6\nb c 5\n"
    written = run("tree", "-", "-m", "single", "--format", "edges", input=pairs).stdout
    assert written == "name_a\tname_b\tdistance\na\tb\t2\nb\tc\t5\n"
    for refused in (["-m", "nj"], ["--midpoint"], ["--ties", "merge"], ["--bootstrap", "3"]):
        assert run("tree", "-", "--format", "edges", *refused, input=pairs).exit_code == 2
