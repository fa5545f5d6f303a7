import json
import warnings
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform

import phylohac as ph
from phylohac.analyse.check import conditions
from phylohac.analyse.check import measurements as survey
from tests.analyse.matrices import counts, named, points, shuffled
from tests.analyse.trees import random_tree, taxa
from tests.support import DATASETS, expected


def clock(n=16):
    return cophenet(linkage(points(n, seed=1).to_condensed(), "average"))


def uneven(n=16):
    return ph.cophenetic(random_tree(taxa(n), seed=1)).to_condensed()


def noisy(values):
    return values * np.random.default_rng(1).lognormal(0, 0.03, len(values))


def test_the_conditions_follow_their_definitions():
    matrix = named(np.random.default_rng(1).random(45))
    d, found = matrix.to_numpy(), ph.check(matrix)
    sides = np.sort([[d[a, b], d[a, c], d[b, c]] for a, b, c in combinations(range(10), 3)]).T
    assert (found.triples.examined, found.triples.sampled) == (120, False)
    assert found.triples.breaches == (sides[2] > sides[0] + sides[1]).sum()
    assert found.triples.deviation == pytest.approx(1 - sides[1].sum() / sides[2].sum())
    worst = found.triples.worst_breach
    assert worst.direct == matrix[worst.ends]
    assert worst.detour == sum(matrix[end, worst.via] for end in worst.ends)
    assert worst.direct - worst.detour == pytest.approx(
        max(d[a, b] - d[a, c] - d[c, b] for a, b, c in permutations(range(10), 3))
    )
    quartets = np.array(list(combinations(range(10), 4)))
    least, middle, most = np.sort(
        [[d[a, b] + d[c, e], d[a, c] + d[b, e], d[a, e] + d[b, c]] for a, b, c, e in quartets]
    ).T
    assert found.quartets.delta == pytest.approx(((most - middle) / (most - least)).mean())
    for taxon in found.quartets.worst_taxa:
        own = (quartets == matrix.names.index(taxon.name)).any(axis=1)
        assert taxon.deviation == pytest.approx((most - middle)[own].mean() / most[own].mean())


def test_the_range_identical_taxa_and_ties_are_counted():
    matrix = counts(20, seed=2)
    found, values = ph.check(matrix), matrix.to_condensed()
    frame = matrix.to_dataframe()
    groups = {frozenset(frame.index[frame[name] == 0]) for name in frame}
    _, repeats = np.unique(values[values > 0], return_counts=True)
    assert (found.distances.minimum, found.distances.maximum) == (0, values.max())
    assert found.distances.mean == pytest.approx(values.mean())
    assert found.distances.zero_pairs == (values == 0).sum()
    assert set(map(frozenset, found.distances.identical)) == {g for g in groups if len(g) > 1}
    assert (found.ties.tied, found.ties.distinct) == (repeats[repeats > 1].sum(), len(repeats))
    assert "--ties merge" in found.advice[-1]


def test_the_fits_agree_with_r_and_the_check_issues_no_note():
    with warnings.catch_warnings(action="error"):
        fits = ph.check(ph.read_distances(DATASETS / "primates.tsv")).fits
    methods = expected("linkage")["primates"]["methods"]
    for method in fits.keys() - {"nj", "bionj", "bme"}:
        assert fits[method] == pytest.approx(methods[method]["cophenetic_correlation"])


@pytest.mark.parametrize("blur", [np.asarray, noisy])
def test_a_clock_gets_upgma_and_uneven_rates_get_bme(blur):
    steady, unsteady = ph.check(named(blur(clock()))), ph.check(named(blur(uneven())))
    assert (steady.tree_like, steady.clock_like, steady.method) == (True, True, "upgma")
    assert (unsteady.tree_like, unsteady.clock_like, unsteady.method) == (True, False, "bme")
    assert "(-m bme) rather than UPGMA" in unsteady.advice[0]


def test_rounding_is_no_misfit():
    found = ph.check(named(uneven()))
    assert (found.quartets.delta, found.quartets.worst_taxa, found.triples.breaches) == (0, (), 0)


def test_a_cloud_of_points_is_no_tree():
    found = ph.check(named(pdist(np.random.default_rng(1).normal(size=(25, 10)))))
    assert not found.tree_like
    assert "not as a history" in found.advice[0]


def test_features_get_no_advice_about_rates():
    found = ph.check(ph.distances(DATASETS / "points.tsv", metric="euclidean"))
    assert (found.tree_like, found.clock_like, found.method) == (True, False, "upgma")
    assert "is a clustering" in found.advice[0]


def test_a_typing_error_is_pointed_at():
    square = squareform(clock())
    square[2, 5] = square[5, 2] = 10 * square[2, 5]
    found = ph.check(square)
    assert found.triples.worst_breach.ends == ("3", "6")
    assert any(text.startswith("Check the distances among 3, 6 and") for text in found.advice)


def test_a_mixed_sample_fits_worst():
    square = squareform(uneven(24))
    a, b = np.unravel_index(square.argmax(), square.shape)
    mixed = (square[a] + square[b]) / 2
    square = np.block([[square, mixed[:, None]], [mixed, 0]])
    found = ph.check(ph.DistanceMatrix(square, [*taxa(24), "mixed"]))
    assert found.quartets.worst_taxa[0].name == "mixed"
    assert "Look at mixed" in found.advice[1]


def test_a_distant_outgroup_is_no_suspect():
    square = squareform(uneven(24))
    far = square[0] + 10 * square.max()
    square = np.block([[square, far[:, None]], [far, 0]])
    found = ph.check(named(noisy(squareform(square))))
    assert not any(text.startswith("Look at") for text in found.advice)


def test_a_close_fit_to_few_taxa_does_not_make_a_tree():
    found = ph.check(ph.read_distances(DATASETS / "five_taxa.tsv"))
    assert found.fits["nj"] > 0.95
    assert not found.tree_like


def test_samples_are_seeded_close_to_the_truth_and_blind_to_row_order(monkeypatch):
    matrix = points(32, seed=1)
    whole = ph.check(matrix)
    monkeypatch.setattr(conditions, "LEAST_SAMPLE", 4_000)
    monkeypatch.setattr(survey, "MOST_TAXA_FOR_TREES", 20)
    found = ph.check(matrix)
    assert (found.triples.sampled, found.quartets.sampled, found.sample_taxa) == (True, True, 20)
    assert found.quartets.delta == pytest.approx(whole.quartets.delta, rel=0.05)
    assert found.triples.deviation == pytest.approx(whole.triples.deviation, rel=0.05)
    assert "in a sample of 20 taxa" in found.findings[-1].text
    assert ph.check(shuffled(matrix)) == found != ph.check(matrix, seed=2)


@pytest.mark.parametrize("value", [0, 1])
@pytest.mark.parametrize("n", range(1, 6))
def test_tiny_and_flat_matrices_get_an_answer(n, value):
    found = ph.check(value * (1 - np.eye(n)))
    assert json.loads(found.to_json())["taxa"] == n
    assert ("only one tree" if n < 3 else "equally far apart") in found.advice[0]
