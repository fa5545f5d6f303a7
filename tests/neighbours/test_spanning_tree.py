import numpy as np
import pytest

from phylohac.build.linkage import spanning_index
from phylohac.build.linkage.single import minimum_spanning_tree
from phylohac.inputs.loading import load
from phylohac.runtime.kernels import forcing
from tests.neighbours.samples import KINDS, as_sequences, simulated


def kruskal(square):
    """The edges in order of distance and then of their two taxa."""
    cluster, edges = np.arange(len(square)), []
    low, high = np.triu_indices(len(square), 1)
    for distance, i, j in sorted(zip(square[low, high], low, high, strict=True)):
        if cluster[i] != cluster[j]:
            cluster[cluster == cluster[j]] = cluster[i]
            edges.append((distance, i, j))
    return edges


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("seed", "unknown"), [(1, 0), (2, 0.1)])
def test_the_index_gives_kruskal_s_tree_with_its_ties(indexed, monkeypatch, kind, seed, unknown):
    monkeypatch.setattr(spanning_index, "BUDGET", np.inf)
    data, options, square, _ = simulated(kind, 250, seed, unknown)
    with forcing(compiled=True):
        edges = spanning_index.edges_by_index(load(data, options).distances)
    assert list(zip(*edges, strict=True)) == kruskal(square)


def test_unrelated_sequences_are_left_to_the_tiles(indexed, monkeypatch):
    monkeypatch.setattr("phylohac.model.distances.MOST_TAXA_WITH_A_MATRIX", 0)
    table = np.random.default_rng(1).integers(4, size=(200, 100))
    distances = load(as_sequences(table), {"model": "snps"}).distances
    with forcing(compiled=True):
        assert spanning_index.edges_by_index(distances) is None
        edges = minimum_spanning_tree(distances)
    assert list(zip(*edges, strict=True)) == kruskal((table[:, None] != table).sum(axis=2))


def test_saturated_halves_end_the_search(indexed, monkeypatch):
    monkeypatch.setattr(spanning_index, "BUDGET", np.inf)
    table = np.arange(40) % 4
    distances = load(as_sequences(np.array([table, 3 - table] * 3)), {"model": "jc69"}).distances
    assert spanning_index.edges_by_index(distances) is None
