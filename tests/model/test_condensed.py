from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import squareform

import phylohac as ph
from phylohac.model.condensed import empty_condensed, pair_at, pair_index, take


def test_pairs_stand_in_scipy_s_order():
    for index, (i, j) in enumerate(combinations(range(9), 2)):
        assert pair_index(9, j, i) == index
        assert pair_at(9, index) == (i, j)
    assert pair_at(200_000, pair_index(200_000, 199_998, 199_999)) == (199_998, 199_999)


@pytest.mark.parametrize(("n", "count"), [(1, 1), (2, 2), (9, 4), (150, 30), (150, 150)])
def test_taking_taxa_agrees_with_indexing_the_square(n, count, each_form):
    rng = np.random.default_rng(n)
    values, kept = rng.random(n * (n - 1) // 2), rng.permutation(n)[:count]
    wanted = squareform(squareform(values)[np.ix_(kept, kept)])
    np.testing.assert_array_equal(take(values, n, kept), wanted)


def test_a_matrix_past_the_limit_is_refused():
    with pytest.raises(ph.InputError, match="200,000"):
        empty_condensed(200_001)
