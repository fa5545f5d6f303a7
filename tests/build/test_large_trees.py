"""Balanced minimum evolution without a matrix, with pieces so small that every path is taken."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import phylohac as ph
from phylohac.build.minimum_evolution import growth, pieces, sweeps, topology, trees
from phylohac.inputs.loading import load
from phylohac.measure.computed import Computed
from phylohac.runtime.settings import running
from tests.build.test_minimum_evolution import (
    assert_gives_back,
    assert_twins_coincide,
    branches_of,
    paths,
    random_tree,
)
from tests.measure.alignments import alignment_of, related
from tests.support import DATASETS

pytestmark = pytest.mark.notes("tie")


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(growth, "FIRST_SAMPLE", 16)
    monkeypatch.setattr(growth, "SEARCHED_PIECE", 24)
    monkeypatch.setattr(growth, "HUB", 6)
    monkeypatch.setattr(growth, "PAIRS_A_TASK", 500)
    monkeypatch.setattr(sweeps, "SAMPLED_PIECE", 24)


@pytest.fixture
def without_matrix(monkeypatch):
    def build(data, **options):
        with monkeypatch.context() as patch:
            patch.setattr("phylohac.model.distances.MOST_TAXA_WITH_A_MATRIX", 0)
            patch.setattr(Computed, "matrix", None)
            return ph.build_tree(data, "bme", **options)

    return build


def topology_of(branches):
    return topology.from_parents(np.array([parent for _, parent in sorted(branches)] + [-1]))


@pytest.mark.parametrize("ladder", [False, True])
@pytest.mark.parametrize("size", [4, 7, 30, 500])
def test_the_pieces_of_a_round_share_no_node_and_the_rounds_miss_no_branch(size, ladder):
    n = 120
    onward, covered = topology_of(random_tree(n, np.random.default_rng(1), ladder=ladder)[0]), set()
    for found in pieces.covering_rounds(onward, size):
        leaving = np.concatenate([[*p.hanging, *p.inner, *(p.inner ^ 1)] for p in found])
        assert len(set(leaving)) == len(leaving)
        for piece in found:
            assert len(piece.inner) + 3 == len(piece.hanging) <= size
            assert sorted(pieces.representatives(onward, piece.hanging, n).taxa) == list(range(n))
            covered |= set(piece.inner >> 1)
    assert covered == set(range(n, 2 * n - 3))


@pytest.mark.parametrize("n", [4, 17, 90])
def test_additive_distances_give_back_their_tree(n, without_matrix, each_form):
    branches, length = random_tree(n, np.random.default_rng(n))
    square = paths(branches, n, length)
    assert_gives_back(without_matrix((square + square.T) / 2), branches, length)


def test_an_outbreak_s_tree_is_as_short_as_the_matrix_gives(without_matrix):
    outbreak = ph.read_alignment(DATASETS / "outbreak.fasta")
    stored = ph.build_tree(outbreak, "bme", model="snps")
    free = without_matrix(outbreak, model="snps")
    assert np.nansum(free.length) == pytest.approx(np.nansum(stored.length), rel=0.01)


@pytest.mark.notes("negative-branches")
@pytest.mark.parametrize("distinct", [1, 2, 3, 4, 40])
def test_identical_sequences_and_rows_coincide(distinct, without_matrix):
    rng = np.random.default_rng(distinct)
    kind = rng.permutation(90) % distinct
    rows = (rng.random((distinct, 30)) < 0.15)[kind]
    rows = np.c_[rows, np.eye(distinct)[kind]]
    names = tuple(f"s{i}" for i in range(90))
    alignment = ph.Alignment(names, np.where(rows, ord("C"), ord("A")).astype(np.uint8))
    assert_twins_coincide(without_matrix(alignment, model="snps"), kind)
    assert_twins_coincide(without_matrix(rows, metric="euclidean"), kind)


def test_relatives_find_each_other_around_a_hub(without_matrix, monkeypatch):
    """Sixty pairs of identical sequences, each one step from eighty others, and none set aside."""
    monkeypatch.setattr(trees, "first_twins", lambda distances: np.arange(len(distances)))
    letters = np.full((200, 61), ord("A"), np.uint8)
    letters[np.arange(120), np.arange(120) % 60] = ord("C")
    tree = without_matrix(ph.Alignment(tuple(f"s{i}" for i in range(200)), letters), model="snps")
    assert np.nansum(tree.length) == pytest.approx(60)
    assert (paths(branches_of(tree), 200)[np.arange(60), np.arange(60, 120)] == 2).all()


@pytest.mark.notes("default-model")
def test_row_order_and_threads_change_no_byte(without_matrix):
    outbreak = ph.read_alignment(DATASETS / "outbreak.fasta")
    backward = ph.Alignment(outbreak.names[::-1], outbreak.letters[::-1])
    first, second = without_matrix(outbreak, threads=1), without_matrix(backward, threads=3)
    assert ph.to_newick(first) == ph.to_newick(second)


def test_the_tree_is_the_same_after_a_method_that_stored_the_matrix(monkeypatch):
    monkeypatch.setattr("phylohac.model.distances.MOST_TAXA_WITH_A_MATRIX", 50)
    points = load(np.random.default_rng(4).random((90, 5)), {"metric": "euclidean"}).distances
    alone = ph.to_newick(trees.minimum_evolution(points))
    assert not points.is_stored
    assert ph.to_newick(trees.minimum_evolution(points.matrix)) != alone
    assert ph.to_newick(trees.minimum_evolution(points)) == alone


def test_features_need_no_matrix(without_matrix):
    """Points on a line are the tips of a ladder."""
    points = np.random.default_rng(3).random((80, 1))
    tree = without_matrix(points, metric="euclidean")
    assert np.nansum(tree.length) == pytest.approx(pdist(points).max())


@pytest.mark.notes("default-model")
def test_progress_reaches_its_total_and_can_stop_the_job(without_matrix):
    outbreak, seen = ph.read_alignment(DATASETS / "outbreak.fasta"), []
    without_matrix(outbreak, progress=lambda *call: seen.append(call))
    done = [done / total for label, done, total in seen if label == "Growing the tree"]
    assert done == sorted(done)
    assert done[-1] == 1

    def interrupt(label, done, total):
        if label == "Growing the tree" and done > total / 2:
            raise KeyboardInterrupt

    with running(threads=2), pytest.raises(KeyboardInterrupt):
        without_matrix(outbreak, progress=interrupt)


@pytest.mark.notes("bootstrap", "default-model")
def test_a_cluster_gives_the_same_bytes(without_matrix):
    pytest.importorskip("distributed")
    from tests.runtime.test_cluster import local_cluster

    alignment = alignment_of(**related(70, 200))
    with local_cluster(1) as cluster:
        remote = {"scheduler": cluster.scheduler_address}
        there = without_matrix(alignment, **remote), ph.bootstrap(alignment, "bme", 3, **remote)
    here = without_matrix(alignment), ph.bootstrap(alignment, "bme", 3)
    assert list(map(ph.to_newick, there)) == list(map(ph.to_newick, here))
