import numpy as np
import pytest

import phylohac as ph
from phylohac.build.linkage import chain, read_ahead, single
from tests.support import DATASETS, EXPECTED


@pytest.fixture
def without_matrix(monkeypatch):
    def build(data, method, **options):
        with monkeypatch.context() as patch:
            patch.setattr("phylohac.model.distances.MOST_TAXA_WITH_A_MATRIX", 0)
            patch.delattr("phylohac.measure.computed.Computed.condensed")
            patch.setattr(single, "TILE", 23)
            patch.setattr(chain, "CHUNK", 16)
            patch.setattr(read_ahead, "COLUMNS_A_TASK", 37)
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


def test_data_that_needs_too_many_rows_is_refused(without_matrix, monkeypatch):
    letters = np.random.default_rng(1).choice(np.frombuffer(b"ACGT", np.uint8), (300, 200))
    alignment = ph.Alignment(tuple(f"s{i}" for i in range(300)), letters)
    monkeypatch.setattr(chain, "free_memory", lambda: 50_000)
    with pytest.raises(ph.InputError, match='method="single"'):
        without_matrix(alignment, "upgma", model="snps")
