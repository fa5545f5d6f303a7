"""The clustering information distance, against its definition and against TreeDist."""

from collections import Counter
from math import log2

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import phylohac as ph
from phylohac.analyse.compare import result as findings
from phylohac.analyse.compare.assignment import cheapest_assignment
from tests.analyse.trees import groups_of, ladder, moved, random_tree, taxa
from tests.support import expected


def entropy(names, *splits):
    parts = Counter(tuple(name in split for split in splits) for name in names)
    return -sum(size / len(names) * log2(size / len(names)) for size in parts.values())


@pytest.mark.parametrize("seed", range(30))
def test_it_follows_the_definition(seed):
    names = taxa(5 + seed % 12)
    one = random_tree(names, seed, widest=2 + seed % 3, rooted=seed % 2 > 0)
    other = moved(one, 0, 3) if seed % 4 == 0 else random_tree(names, -seed, widest=3, lone=0.1)
    own, theirs = groups_of(one, False), groups_of(other, False)
    shared = np.array(
        [entropy(names, a) + entropy(names, b) - entropy(names, a, b) for a in own for b in theirs]
    ).reshape(len(own), len(theirs))
    total = sum(entropy(names, split) for split in [*own, *theirs])
    distance = total - 2 * shared[linear_sum_assignment(shared, maximize=True)].sum()
    for result in ph.compare(one, other), ph.compare(other, one):
        assert result.clustering_information_distance == pytest.approx(distance, abs=1e-9)
        assert result.normalised_cid == pytest.approx(distance / (total or 1), abs=1e-9)


@pytest.mark.parametrize("pair", expected("information"), ids=lambda pair: pair["name"])
def test_it_is_treedist_s(pair):
    result = ph.compare(pair["tree1"], pair["tree2"])
    assert result.clustering_information_distance == pytest.approx(pair["distance"], abs=1e-8)
    assert result.normalised_cid == pytest.approx(pair["normalised"], abs=1e-8)


def test_one_rogue_saturates_rf_but_not_this():
    names = taxa(60)
    result = ph.compare(ladder([*names[1:], names[0]]), ladder(names))
    assert result.normalised_rf == 1
    assert result.normalised_cid < 0.2


@pytest.mark.parametrize("seed", range(10))
def test_the_assignment_is_as_cheap_as_scipy_s(seed, each_form):
    rng = np.random.default_rng(seed)
    cost = rng.normal(size=(4 * seed, 5 * seed)).round(seed % 3)
    columns = cheapest_assignment(cost)
    assert len(set(columns.tolist())) == len(cost)
    best = cost[linear_sum_assignment(cost)].sum()
    assert cost[np.arange(len(cost)), columns].sum() == pytest.approx(best)


def test_its_limit_is_on_the_splits_that_differ(monkeypatch):
    monkeypatch.setattr(findings, "INFORMATION_BY_DEFAULT", 10)
    one, other = random_tree(taxa(20), 1), random_tree(taxa(20), 2)
    with pytest.warns(ph.Note, match="above an RF of 10, the clustering information is left out"):
        result = ph.compare(one, other)
    assert result.left_out == ["clustering_information_distance"]
    assert result.clustering_information_distance is None
    assert result.quartets
    assert ph.compare(one, one).clustering_information_distance == 0
    assert ph.compare(one, other, all_measures=True).normalised_cid > 0.5
