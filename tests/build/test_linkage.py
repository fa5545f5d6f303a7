import warnings

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import phylohac as ph
from phylohac.build.linkage import agglomeration, contraction, spanning, survey
from phylohac.build.methods import build
from phylohac.options import BuildOptions
from phylohac.runtime.settings import running
from tests.build.naive_linkage import LINKAGES, naive_merges

SCIPY = {"upgma": "average", "wpgma": "weighted"}


def merges_of(tree):
    top = tree.height if tree.height_max is None else tree.height_max
    return [
        (tuple(sorted(tree.walk.tips_of(node).tolist())), tree.height[node], top[node])
        for node in range(len(tree), len(tree.parent))
    ]


def built_with_notes(square, method, **options):
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        tree = build(ph.DistanceMatrix(square), method, BuildOptions(**options))
    return tree, any(note.message.code == "tie" for note in notes)


def assert_same_merges(found, wanted):
    assert [members for members, *_ in found] == [members for members, *_ in wanted]
    np.testing.assert_allclose([m[1:] for m in found], [m[1:] for m in wanted], 1e-11, 1e-12)


def small_matrices(seed, count, most):
    """Whole numbers with many ties and zeros, decimals with a few, and noise with none."""
    rng = np.random.default_rng(seed)
    for case in range(count):
        n = int(rng.integers(2, most))
        yield squareform(
            [
                pdist(rng.integers(0, 4, (n, 3)), "cityblock"),
                rng.integers(0, 12, n * (n - 1) // 2).astype(float),
                rng.integers(1, 200, n * (n - 1) // 2) / 1000,
                pdist(rng.random((n, 2))),
            ][case % 4]
        )


@pytest.fixture(params=["rows", "phases", "chain"])
def each_path(request, monkeypatch):
    """Make small inputs take the paths that large ones take."""
    if request.param != "rows":
        monkeypatch.setattr(contraction, "ROWS_A_TASK", 3)
        monkeypatch.setattr(spanning, "PAIRS_A_TASK", 40)
        monkeypatch.setattr(spanning, "SHRINKAGE_BEFORE_TABLE", 2)
    if request.param == "phases":
        monkeypatch.setattr(agglomeration, "FEW_CLUSTERS", 11)
        monkeypatch.setattr(agglomeration, "READS_A_MERGE_FROM_LISTS", 3)
        monkeypatch.setattr(agglomeration, "READS_A_CALL_WITH_LISTS", 2)
        monkeypatch.setattr(survey, "PAIRS_A_CLUSTER", 2)
    if request.param == "chain":
        monkeypatch.setattr(agglomeration, "READS_A_MERGE_FROM_ROWS", 0)
        monkeypatch.setattr(agglomeration, "READS_A_CALL_WITH_ROWS", 1)
    return request.param


@pytest.mark.parametrize("method", LINKAGES)
def test_matches_the_definition(method, each_form, each_path):
    for case, square in enumerate(small_matrices(1, 20, 26)):
        unsquared = case % 3 == 0
        tree, noted = built_with_notes(square, method, unsquared=unsquared)
        wanted, tied = naive_merges(square.tolist(), method, unsquared=unsquared)
        assert_same_merges(merges_of(tree), wanted)
        assert noted == tied


@pytest.mark.parametrize("each_path", ["rows", "phases"], indirect=True)
@pytest.mark.parametrize("method", LINKAGES)
def test_merged_ties_match_the_definition(method, each_form, each_path):
    for square in small_matrices(2, 20, 26):
        tree, noted = built_with_notes(square, method, ties="merge")
        wanted, _ = naive_merges(square.tolist(), method, merge_ties=True)
        assert_same_merges(sorted(merges_of(tree)), sorted(wanted))
        assert not noted


def large_matrix(shape, n):
    rng = np.random.default_rng(3)
    rank = rng.permutation(n) + 1.0
    return {
        "plane": lambda: pdist(rng.random((n, 2))),
        "50-D": lambda: pdist(rng.normal(size=(n, 50))),
        "uniform": lambda: rng.random(n * (n - 1) // 2),
        "ties": lambda: pdist(rng.integers(0, 6, (n, 5)), "cityblock"),
        # Every merge makes every cluster's nearest neighbour stale.
        "stale": lambda: (
            squareform(np.minimum.outer(rank, rank), checks=False)
            + rng.random(n * (n - 1) // 2) / 9
        ),
    }[shape]()


@pytest.mark.notes("negative-branches")
@pytest.mark.parametrize("shape", ["plane", "50-D", "uniform", "stale"])
@pytest.mark.parametrize("method", LINKAGES[:-1])
def test_large_inputs_agree_with_scipy(method, shape):
    values = large_matrix(shape, 900)
    found = ph.to_linkage(build(ph.DistanceMatrix(values), method))
    wanted = hierarchy.linkage(values, SCIPY.get(method, method))
    np.testing.assert_allclose(found[:, 2:], wanted[:, 2:], rtol=1e-10)
    np.testing.assert_array_equal(np.sort(found[:, :2]), np.sort(wanted[:, :2]))


@pytest.mark.notes("negative-branches", "tie")
@pytest.mark.parametrize("ties", ["name", "merge"])
@pytest.mark.parametrize("method", LINKAGES)
def test_row_order_and_threads_change_no_byte(method, ties):
    n = 700
    square = squareform(large_matrix("ties", n)) / 7
    names, order = np.array([f"t{i}" for i in range(n)]), np.random.default_rng(4).permutation(n)
    options = BuildOptions(ties=ties)
    with running(threads=1):
        first = build(ph.DistanceMatrix(square, names), method, options)
    with running(threads=3):
        second = build(ph.DistanceMatrix(square[order][:, order], names[order]), method, options)
    assert ph.to_newick(first) == ph.to_newick(second)


@pytest.mark.parametrize("method", LINKAGES)
def test_one_taxon_and_two(method):
    assert ph.to_newick(build(ph.DistanceMatrix([[0]], ["a"]), method)).strip() == "a;"
    assert (
        ph.to_newick(build(ph.DistanceMatrix([3], ["b", "a"]), method)).strip() == "(a:1.5,b:1.5);"
    )
