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


def barcodes(sizes, within, between, seed=1):
    """Species of these sizes, with distances drawn from a range within and another between."""
    rng, species = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    differ = pdist(species[:, None]) > 0
    return np.where(differ, rng.uniform(*between, len(differ)), rng.uniform(*within, len(differ)))


@pytest.mark.parametrize("method", ["upgma", "single", "complete"])
@pytest.mark.parametrize("within", [(0, 0), (0.001, 0.01)])
@pytest.mark.parametrize("sizes", [[2] * 7 + [1] * 7, [3] * 5 + [1] * 60])
def test_a_gap_is_found_among_many_singletons(sizes, within, method):
    matrix = named(barcodes(sizes, within, (0.08, 0.12)))
    advice = ph.recommend_k(ph.build_tree(matrix, method), matrix)
    assert (advice.k, advice.stands_out) == (len(sizes), True)


@pytest.mark.notes("tie")
def test_a_gap_beats_a_larger_jump_that_changes_little():
    depth = np.repeat([*np.linspace(0.03, 0.2, 19), 0.26], 3)
    between = np.maximum.outer(depth, depth)[np.triu_indices(60, 1)]
    advice = ph.recommend_k(ph.build_tree(named(np.where(pdist(depth[:, None]), between, 0.003))))
    assert max(advice.candidates, key=lambda each: each.jump).k == 2
    assert (advice.k, advice.stands_out) == (20, True)


def test_one_duplicate_makes_no_gap():
    cloud = np.random.default_rng(1).random((40, 100))
    advice = ph.recommend_k(ph.build_tree(named(pdist(np.vstack([cloud, cloud[:1]])))))
    assert advice.k <= 20
    assert not advice.stands_out


@pytest.mark.notes("tie")
@pytest.mark.parametrize("method", ["upgma", "single", "complete"])
def test_the_first_snp_among_identical_isolates_is_no_gap(method):
    rng = np.random.default_rng(1)
    genomes = np.zeros((80, 80))
    for case in range(1, 80):
        genomes[case] = genomes[rng.integers(max(0, case - 8), case)]
        genomes[case, case] = rng.choice([0, 0, 1, 1, 2, 4])
    advice = ph.recommend_k(ph.build_tree(named(pdist(genomes, "cityblock")), method))
    assert advice.k < len(np.unique(genomes, axis=0)) / 2


@pytest.mark.notes("tie")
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
