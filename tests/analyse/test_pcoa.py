import numpy as np
import pytest
from scipy.spatial.distance import pdist

import phylohac as ph
from phylohac.analyse import pcoa
from tests.analyse.matrices import counts, named, shuffled
from tests.support import DATASETS, expected


@pytest.fixture(params=["all axes", "leading axes"])
def each_solver(request, monkeypatch):
    if request.param == "leading axes":
        monkeypatch.setattr(pcoa, "MOST_TAXA_FOR_ALL_AXES", 4)


@pytest.mark.parametrize("name", ["primates", "cities"])
def test_points_agree_with_r(name, each_solver, each_form):
    wanted = expected("pcoa")[name]
    found = ph.pcoa(ph.read_distances(DATASETS / f"{name}.tsv"))
    signs = np.sign(found.points[0] * wanted["points"][0])
    assert list(found.names) == wanted["labels"]
    assert found.points * signs == pytest.approx(np.array(wanted["points"]), rel=1e-8)
    assert found.eigenvalues[:2] == pytest.approx(wanted["eigenvalues"][:2], rel=1e-10)
    assert found.share.sum() <= 1 + 1e-12


@pytest.mark.parametrize("name", ["primates", "cities"])
def test_eigenvalues_and_shares_agree_with_r(name):
    wanted = expected("pcoa")[name]
    found = ph.pcoa(ph.read_distances(DATASETS / f"{name}.tsv"))
    assert found.eigenvalues == pytest.approx(wanted["eigenvalues"], rel=1e-12, abs=1e-9)
    assert found.share.sum() == pytest.approx(wanted["gof"][1])


def test_euclidean_distances_give_principal_components():
    cloud = np.random.default_rng(1).normal(size=(600, 5)) * [5, 4, 3, 2, 1]
    left, singular, _ = np.linalg.svd(cloud - cloud.mean(axis=0), full_matrices=False)
    found = ph.pcoa(named(pdist(cloud)), axes=3)
    assert np.abs(found.points) == pytest.approx(np.abs(left * singular)[:, :3], abs=1e-7)
    assert found.share == pytest.approx((singular**2 / (singular**2).sum())[:3])


def test_two_equal_axes_are_both_found(each_solver):
    angles = np.arange(60) * np.pi / 30
    circle = pdist(np.column_stack([np.cos(angles), np.sin(angles)]))
    assert pdist(ph.pcoa(named(circle)).points) == pytest.approx(circle, abs=1e-8)


def test_row_order_changes_nothing(each_solver):
    matrix = counts(40, seed=1)
    ours = ph.pcoa(matrix).to_dataframe()
    assert ph.pcoa(shuffled(matrix)).to_dataframe().loc[ours.index].equals(ours)


@pytest.mark.parametrize("places", [[0], [0, 3], [0] * 6, [0, 1, 2, 4, 8, 16]])
def test_an_axis_without_variance_is_zero(places, each_solver):
    line = np.array(places, dtype=float)
    found = ph.pcoa(ph.DistanceMatrix(np.abs(line - line[:, None])))
    assert np.abs(found.points[:, 0]) == pytest.approx(np.abs(line - line.mean()))
    assert not found.points[:, 1].any()
    assert found.share == pytest.approx([float(line.any()), 0])


@pytest.mark.parametrize("axes", [2, 10, 40])
def test_every_copy_of_a_repeated_eigenvalue_is_found(axes):
    """A balanced tree has one value for each level, as many times as the level has clades."""
    tips = np.arange(1024)
    square = sum(1.0 * (tips[:, None] >> level != tips >> level) for level in range(8))
    centring = np.eye(len(tips)) - 1 / len(tips)
    wanted = np.linalg.eigvalsh(-centring @ square**2 @ centring / 2)[::-1][:axes]
    assert ph.pcoa(ph.DistanceMatrix(square), axes).eigenvalues == pytest.approx(wanted, rel=1e-9)
