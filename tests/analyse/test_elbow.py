import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

import phylohac as ph
from tests.analyse.matrices import named, points
from tests.support import DATASETS


def blobs(k):
    """Groups of five points at the corners of a simplex."""
    centres = np.repeat(10 * np.eye(k), 5, axis=0)
    return named(pdist(centres + np.random.default_rng(k).normal(0, 0.2, centres.shape)))


def test_the_table_holds_the_jumps_and_silhouettes():
    matrix = points(30, seed=1)
    heights = linkage(matrix.to_condensed(), "ward")[::-1, 2]
    tree = ph.build_tree(matrix, "ward")
    advice = ph.recommend_k(tree, matrix)
    assert [each.k for each in advice.candidates][:9] == list(range(2, 11))
    assert advice.k == 2 + np.argmax(-np.diff(heights))
    for k, height, jump, silhouette in advice.candidates:
        assert (height, height + jump) == pytest.approx((heights[k - 1], heights[k - 2]))
        assert silhouette == pytest.approx(ph.silhouette(ph.cut(tree, k=k), matrix).mean())


@pytest.mark.parametrize("method", ["upgma", "single", "ward"])
@pytest.mark.parametrize("k", [2, 4, 15])
def test_planted_groups_stand_out(method, k):
    tree = ph.build_tree(blobs(k), method)
    advice = ph.recommend_k(tree, blobs(k))
    assert (advice.k, advice.stands_out) == (k, True)
    with pytest.warns(ph.Note, match=f"k = {k} is recommended") as notes:
        assert ph.cut(tree).nunique() == k
    assert [each.message.routine for each in notes] == [True]


@pytest.mark.parametrize("method", ["upgma", "single", "complete", "ward"])
@pytest.mark.parametrize("dimensions", [2, 10])
def test_no_k_stands_out_in_one_cloud(method, dimensions):
    matrix = named(pdist(np.random.default_rng(1).random((80, dimensions))))
    tree = ph.build_tree(matrix, method)
    with pytest.warns(ph.Note, match="no k stands out") as notes:
        ph.cut(tree, distances=matrix)
    assert [each.message.routine for each in notes] == [False]


def test_equal_distances_are_one_cluster():
    advice = ph.recommend_k(ph.build_tree(named(np.full(45, 0.1))))
    assert (advice.k, advice.stands_out) == (1, False)


def test_the_diets_part_by_protein_and_then_the_high_protein_ones():
    table = ph.read_table(DATASETS / "diets.csv")
    tree = ph.build_tree(ph.distances(table, metric="euclidean"), "ward")
    two, three = ph.cut(tree, k=2), ph.cut(tree, k=3)
    means = table.groupby(two).mean()
    assert (len(table), ph.recommend_k(tree).k) == (150, 2)
    assert means.idxmax().to_dict() == {"protein": 1, "fat": 2, "carbohydrate": 2}
    assert three.groupby(two).nunique().to_dict() == {1: 2, 2: 1}
