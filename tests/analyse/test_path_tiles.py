import numpy as np
import pytest

import phylohac as ph
from phylohac.analyse import paths


@pytest.mark.notes("negative-paths", "negative-branches", "tie")
@pytest.mark.parametrize("method", ["upgma", "nj", "single"])
def test_tiles_equal_the_matrix_in_every_bit(method):
    rng = np.random.default_rng(1)
    matrix = ph.DistanceMatrix(rng.random(435), rng.permutation(30), values_are="distance")
    tree = ph.build_tree(matrix, method)
    lengths, whole, kept = paths.path_lengths(tree), ph.cophenetic(tree), rng.permutation(30)[:20]
    for ours, theirs in (lengths, whole), (lengths.take(kept), whole.take(kept)):
        for columns in range(len(ours)), range(3, 11), range(19, 20):
            rows = rng.permutation(len(ours))
            assert ours.tile(rows, columns).tobytes() == theirs.tile(rows, columns).tobytes()


def test_negative_paths_are_counted_without_a_matrix():
    with pytest.warns(ph.Note, match="1 path negative"):
        lengths = paths.path_lengths(ph.read_tree("((a:1,b:-2):2,c:3);"))
    assert lengths.tile(np.array([0]), range(3)).tolist() == [[0, 0, 6]]


def test_the_summary_of_a_tree_stores_no_matrix(tmp_path, monkeypatch):
    monkeypatch.setattr("phylohac.model.condensed.MAX_STORED_TAXA", 2)
    ph.write_clusters("((a:1,b:1):2,c:3);", tmp_path / "c.tsv", at=2, summary=tmp_path / "s.tsv")
    row = (tmp_path / "s.tsv").read_text().splitlines()[1]
    assert row.split("\t")[:6] == ["1", "2", "2", "a", "c", "6"]
