import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import dendrogram, linkage
from scipy.spatial.distance import pdist, squareform

import phylohac as ph
from phylohac.draw.cells import distance_cells, table_cells
from phylohac.draw.layout import layout, printable, round_number, support_labels
from tests.analyse.trees import below, random_tree, read, taxa
from tests.support import DATASETS


@given(st.integers(2, 30), st.integers(), st.sampled_from(["phylogram", "cladogram"]))
def test_clades_stand_together_around_their_node(n, seed, style):
    tree = random_tree(taxa(n), seed, widest=4, lone=0.1)
    placed = layout(tree, style)
    assert sorted(placed.y[:n]) == list(range(n))
    assert (placed.x > placed.start)[:-1].all()
    for node, names in enumerate(below(tree)):
        rows = sorted(map(placed.names.index, names))
        assert rows == list(range(rows[0], rows[-1] + 1))
        if node >= n:
            children = placed.y[tree.parent == node]
            assert placed.y[node] == (children.min() + children.max()) / 2


def test_a_dendrogram_has_the_heights_of_scipys():
    distances = pdist(np.random.default_rng(1).random((20, 3)))
    placed = layout(ph.build_tree(ph.DistanceMatrix(distances)))
    theirs = dendrogram(linkage(distances, "average"), no_plot=True)["dcoord"]
    assert sorted(-placed.x[20:]) == pytest.approx(sorted(link[1] for link in theirs))
    assert not placed.x[:20].any()


def test_the_style_follows_the_tree():
    assert layout(read("((a:1,b:2):1,c:4);")).x[:3].tolist() == [2, 3, 4]
    assert layout(read("((a,b),c);")).style == "cladogram"
    with pytest.raises(ph.InputError, match='style="cladogram"'):
        layout(read("((a,b),c);"), "phylogram")
    with pytest.raises(ph.InputError, match="ultrametric"):
        layout(read("((a:1,b:2):1,c:4);"), "dendrogram")


def test_a_tied_merge_has_a_band():
    placed = layout(ph.build_tree(DATASETS / "layouts" / "simple_list.txt", ties="merge"))
    assert [(placed.x[node], end) for node, end in placed.bands()] == [(-2, -4)]


@pytest.mark.parametrize(("limit", "number"), [(1, 1), (0.3, 0.2), (999, 500), (1e-9, 1e-9)])
def test_round_numbers(limit, number):
    assert round_number(limit) == number


def test_support_is_not_rounded_up_to_certainty():
    labels = support_labels(read("(((a,b)99.7,c)72.5,(d,e)100,f);"))
    assert sorted(labels.values()) == ["100", "73", "99"]


def test_only_invisible_characters_are_escaped():
    assert printable("São\\ 東\t\x1b\uffff") == r"São\ 東\t\x1b\uffff"


@pytest.mark.parametrize("side", [12, 4])
def test_cells_are_the_means_of_blocks_of_pairs(side):
    rng = np.random.default_rng(2)
    square, order = squareform(rng.random(66)), rng.permutation(12)
    matrix = ph.DistanceMatrix(square, rng.permutation(taxa(12)).tolist())
    size = 12 // side
    sums = square[np.ix_(order, order)].reshape(side, size, side, size).sum(axis=(1, 3))
    pairs = np.maximum(size**2 - size * np.eye(side), 1)
    assert distance_cells(matrix, order, side) == pytest.approx(sums / pairs)


def test_a_long_table_is_averaged_down_its_rows_only():
    assert table_cells(np.arange(12.0).reshape(6, 2), 3).tolist() == [[1, 2], [5, 6], [9, 10]]
