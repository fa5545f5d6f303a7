"""LG, WAG and JTT against phangorn, and against the likelihood itself."""

import numpy as np
import pytest
from scipy import linalg, optimize, stats
from scipy.spatial.distance import squareform

import phylohac as ph
from phylohac.measure.planes import AMINO_ACIDS
from phylohac.measure.substitution import published
from tests.measure.alignments import measured, related
from tests.support import EXPECTED, expected

pytestmark = pytest.mark.notes("fitted-model")

ANSWERS = expected("protein_ml")


@pytest.mark.parametrize("deletion", ["pairwise", "complete"])
@pytest.mark.parametrize("model", ANSWERS["models"])
def test_agrees_with_phangorn(model, deletion):
    """It stops climbing a few parts in 100,000 short of the peak, which the next test finds."""
    matrix = ph.distances(EXPECTED / ANSWERS["file"], model=model, deletion=deletion)
    assert list(matrix.names) == ANSWERS["labels"]
    assert matrix.to_condensed() == pytest.approx(ANSWERS["models"][model][deletion], rel=5e-5)


@pytest.mark.parametrize("gamma", [None, 0.7])
@pytest.mark.parametrize(("sites", "change"), [(4000, 0.0005), (300, 0.1), (300, 0.3)])
def test_no_distance_is_more_likely(sites, change, gamma):
    pair = related(2, sites, change=change, letters=AMINO_ACIDS)
    one, other = ([AMINO_ACIDS.index(letter) for letter in text] for text in pair.values())
    exchange, frequencies = published("wag")[:2]
    q = squareform(exchange) * frequencies
    q = (q - np.diag(q.sum(axis=1))) / (frequencies @ q.sum(axis=1))
    rates = np.geomspace(1e-12, 100, 150) if gamma else np.ones(1)
    weights = rates * stats.gamma.pdf(rates, gamma, scale=1 / gamma) if gamma else rates

    def badness(log_distance):
        chances = linalg.expm(q * np.exp(log_distance) * rates[:, None, None])
        return -np.log(np.tensordot(weights, chances, 1)[one, other]).sum()

    best = optimize.minimize_scalar(badness, bounds=(-9, 2), options={"xatol": 1e-6}).x
    found = measured(pair, model="wag", gamma=gamma)["t1", "t2"]
    assert found == pytest.approx(np.exp(best), rel=1e-5)


@pytest.mark.parametrize("model", ["lg", "fitted"])
def test_identical_saturated_and_disjoint_proteins(each_form, model):
    assert str(measured({"a": "MKVLE-", "b": "MKVLEW"}, model=model)["a", "b"]) == "0.0"
    with pytest.raises(ph.InputError, match="saturated"):
        measured({"a": "WDFGLE" * 5, "b": "DWGFEC" * 5}, model=model)
    with pytest.raises(ph.InputError, match="a and b share no site"):
        measured({"a": "MKL---", "b": "---FEW"}, model=model)
