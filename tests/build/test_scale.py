"""At an extreme scale a method gives the right tree, or refuses."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import phylohac as ph

pytestmark = pytest.mark.notes("negative-branches", "tie")

JOINING = ["nj", "bionj", "bme"]
POINTS = np.random.default_rng(1).random((12, 5))


def with_remote_taxon(distance):
    square = np.pad(squareform(pdist(POINTS)), (0, 1), constant_values=distance)
    square[-1, -1] = 0
    return square


@pytest.mark.parametrize("method", JOINING)
def test_a_remote_taxon_leaves_the_topology_or_is_refused(method):
    near, far = (ph.build_tree(with_remote_taxon(x), method) for x in (100, 1e7))
    assert far.parent.tolist() == near.parent.tolist()
    for distance in 1e9, 1e12, 1e99:
        with pytest.raises(ph.InputError, match=r"may be 1e\+08 times the usual ones"):
            ph.build_tree(with_remote_taxon(distance), method)


@pytest.mark.parametrize("pairs", [1, 60])
def test_a_stand_in_for_missing_pairs_is_refused(pairs):
    values = pdist(POINTS)
    values[:pairs] = 1e99
    with pytest.raises(ph.InputError, match="stands for a missing distance"):
        ph.build_tree(values, "nj")


@pytest.mark.notes("remote-taxa", "negative-branches", "tie")
def test_a_method_that_nobody_asked_for_refuses_nothing(tmp_path):
    values = pdist(POINTS)
    values[0] = 1e9
    checkup = ph.check(values)
    assert [method for method, fit in checkup.fits.items() if fit is None] == JOINING
    assert checkup.triples.worst_breach.direct == 1e9
    assert list(ph.report(values, tmp_path, method="upgma").trees) == ["upgma"]
    assert ph.check(1e-200 * pdist(POINTS)).fits["ward"] is None


@pytest.mark.parametrize("method", [*JOINING, "ward"])
def test_rounding_around_zero_is_no_extreme_scale(method):
    clones = np.vstack([1e-15 * POINTS, np.full(5, 40.0)])
    large_with_twins = 1e13 * np.vstack([POINTS, POINTS[:4] * (1 + 2e-16)])
    for points in clones, large_with_twins:
        assert len(ph.build_tree(pdist(points), method)) == len(points)


@pytest.mark.parametrize("method", ["ward", "centroid", "median"])
def test_squares_must_not_round_to_zero(method):
    usual, small = (ph.build_tree(x * pdist(POINTS), method) for x in (1, 1e-99))
    assert small.parent.tolist() == usual.parent.tolist()
    with pytest.raises(ph.InputError, match="at least 1e-100"):
        ph.build_tree(1e-200 * pdist(POINTS), method)


def test_features_too_small_to_square_are_refused_where_they_matter():
    points = np.array([[1.0, 1e-170], [2, 5e-170], [4, 2e-170]])
    assert ph.distances(points, metric="euclidean").to_condensed().tolist() == [1, 3, 2]
    with pytest.raises(ph.InputError, match="must span at least 1e-100"):
        ph.distances(points[:, 1:], metric="euclidean")
