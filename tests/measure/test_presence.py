"""Jaccard distances."""

import io

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import phylohac as ph


@pytest.mark.parametrize("features", [1, 64, 150])
def test_it_is_scipy_s_on_what_is_above_zero(features, each_form):
    table = np.random.default_rng(features).choice([0, 0, 0, -1, 0.5, 3], (12, features))
    table[:2] = 0
    found = ph.distances(table, metric="jaccard")
    np.testing.assert_array_equal(found, squareform(pdist(table > 0, "jaccard")))
    assert found["1", "2"] == 0
    np.testing.assert_array_equal(ph.distances(table > 0, metric="jaccard"), found)


@pytest.mark.parametrize("names", [("a", "b", "c"), ("1001", "007", "12")])
def test_a_pangenome_s_table_has_a_column_for_each_sample(names):
    text = "Gene\t" + "\t".join(names) + "\ndnaA\t1\t1\t1\ngroup_7\t1\t0\t1\na~~~b\t0\t1\t1\n"
    matrix = ph.distances(io.StringIO(text), metric="jaccard", transpose=True)
    assert matrix.names == names
    assert np.asarray(matrix)[0].tolist() == [0, 2 / 3, 1 / 3]


def test_presence_has_no_scale():
    with pytest.raises(ph.InputError, match="jaccard"):
        ph.distances(np.eye(3), metric="jaccard", standardize=True)
