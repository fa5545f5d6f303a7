import warnings

import numpy as np
import pytest

import phylohac as ph
from phylohac.build.linkage import chain, chain_rows, read_ahead, single
from phylohac.build.linkage.cluster_matrix import matrix_of_taxa
from phylohac.build.linkage.formulas import Linkage
from phylohac.build.merges import no_merges
from phylohac.runtime.kernels import forcing
from tests.support import DATASETS, EXPECTED


@pytest.fixture
def without_matrix(monkeypatch):
    def build(data, method, **options):
        with monkeypatch.context() as patch:
            patch.setattr("phylohac.model.distances.MOST_TAXA_WITH_A_MATRIX", 0)
            patch.delattr("phylohac.measure.computed.Computed.condensed")
            patch.setattr(single, "TILE", 23)
            patch.setattr(chain_rows, "MOST_PUT_OFF", 5)
            patch.setattr(chain_rows, "PAIRS_A_TASK", 700)
            patch.setattr(chain_rows, "FEWEST_PAIRS_SHARED", 500)
            patch.setattr(chain_rows, "TOTALS_MOVED_AT_ONCE", 5_000)
            patch.setattr(read_ahead, "BLOCKS_SEARCHED", 3)
            patch.setattr(read_ahead, "MOST_WAITING", 12)
            return ph.build_tree(data, method, **options)

    return build


@pytest.mark.notes("tie")
@pytest.mark.parametrize("method", ["single", "complete", "upgma", "wpgma"])
def test_snp_trees_have_the_bytes_of_the_stored_matrix(method, without_matrix, each_form):
    outbreak = ph.read_alignment(DATASETS / "outbreak.fasta")
    part = ph.Alignment(outbreak.names[::-3], outbreak.letters[::-3])
    stored, free = (
        ph.build_tree(part, method, model="snps"),
        without_matrix(part, method, model="snps"),
    )
    assert ph.to_newick(free) == ph.to_newick(stored)
    np.testing.assert_array_equal(ph.to_linkage(free), ph.to_linkage(stored))


@pytest.mark.parametrize("method", ["single", "complete", "upgma", "wpgma"])
def test_model_distances_agree_with_the_stored_matrix(method, without_matrix):
    stored = ph.build_tree(EXPECTED / "sim10.fasta", method, model="tn93")
    free = without_matrix(EXPECTED / "sim10.fasta", method, model="tn93")
    np.testing.assert_array_equal(free.parent, stored.parent)
    np.testing.assert_allclose(free.height, stored.height, rtol=1e-12)


def simulated(shape, n=600, sites=120):
    """Enough sequences for a row to have many blocks."""
    rng, bases = np.random.default_rng(5), np.frombuffer(b"ACGT", np.uint8)
    letters = rng.choice(bases, (n, sites))
    for row in range(1, 1 if shape == "unrelated" else n):
        letters[row] = letters[0 if shape == "star" else rng.integers(row)]
        changed = rng.integers(sites, size=rng.poisson(0.1 if shape == "identical" else 2))
        letters[row, changed] = rng.choice(bases, len(changed))
    if shape == "unknown":
        letters[rng.random(letters.shape) < 0.05] = ord("N")
    return ph.Alignment(tuple(f"s{number}" for number in rng.permutation(n)), letters)


def noting_ties(build, *arguments, **options):
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        tree = build(*arguments, **options)
    return tree, any(note.message.code == "tie" for note in notes)


@pytest.mark.parametrize("shape", ["tree", "unrelated", "identical", "star", "unknown"])
@pytest.mark.parametrize("method", ["complete", "upgma", "wpgma"])
def test_skipping_blocks_loses_no_neighbour(method, shape, without_matrix):
    alignment = simulated(shape)
    with forcing(compiled=True):
        stored, tied = noting_ties(ph.build_tree, alignment, method, model="snps")
        free, free_tied = noting_ties(without_matrix, alignment, method, model="snps")
    np.testing.assert_array_equal(free.parent, stored.parent)
    # WPGMA halves a total at each merge, so in a deep tree it rounds.
    np.testing.assert_allclose(free.height, stored.height, rtol=1e-12 if method == "wpgma" else 0)
    assert free_tied == tied


@pytest.mark.notes("tie")
def test_sums_round_alike_on_any_threads_and_however_far_rows_are_read_ahead(
    without_matrix, monkeypatch
):
    alignment, trees = simulated("tree"), set()
    for threads, ahead in (1, 0), (2, 3), (5, 11):
        monkeypatch.setattr(read_ahead, "ROWS_AHEAD", ahead)
        with forcing(compiled=True):
            tree = without_matrix(alignment, "upgma", model="k80", threads=threads)
        trees.add(ph.to_newick(tree))
    assert len(trees) == 1


def test_a_cluster_that_rounding_puts_on_the_chain_twice_merges_once(each_form):
    """Taxon 2 prefers 3 to 1 by a last bit, which is lost when 1 merges with 4."""
    values = np.array([9, 2, 9, 9, 1 + 0.75 * 2.0**-40, 1.125, 0.125, 1, 1, 0.875])
    linkage, merges = Linkage(by_size=True), no_merges(5)
    matrix = matrix_of_taxa(values, 5, linkage)
    chain.follow_chains(linkage, matrix, chain.stored_rows(matrix), merges)
    assert merges.parent.tolist() == [8, 5, 6, 7, 5, 6, 7, 8, -1]
    np.testing.assert_allclose(merges.height[5:], [0.125, 1, 1, 29 / 4])


def test_progress_is_whole_and_can_interrupt(without_matrix):
    alignment, shares = simulated("unrelated"), []

    def stop_midway(label, done, total):
        if label == "Clustering" and done > total / 2:
            raise KeyboardInterrupt

    def record(label, done, total):
        shares.extend([done / total] * (label == "Clustering"))

    with forcing(compiled=True):
        with pytest.raises(KeyboardInterrupt):
            without_matrix(alignment, "upgma", model="snps", progress=stop_midway)
        noting_ties(without_matrix, alignment, "upgma", model="snps", progress=record)
    assert shares == sorted(shares)
    assert shares[0] < 0.1
    assert shares[-1] == 1


def test_data_that_needs_too_many_rows_is_refused(without_matrix, monkeypatch):
    letters = np.random.default_rng(1).choice(np.frombuffer(b"ACGT", np.uint8), (300, 200))
    alignment = ph.Alignment(tuple(f"s{i}" for i in range(300)), letters)
    monkeypatch.setattr(chain_rows, "free_memory", lambda: 50_000)
    with pytest.raises(ph.InputError, match='method="single"'):
        without_matrix(alignment, "upgma", model="snps")
