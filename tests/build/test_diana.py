import warnings
from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import phylohac as ph
from phylohac.build import diana as module
from phylohac.build.diana import diana
from phylohac.runtime.kernels import forcing
from tests.analyse.trees import below, taxa
from tests.support import DATASETS, EXPECTED, expected


def clusters(tree):
    n = len(tree)
    return dict(zip(below(tree)[n:], tree.height[n:].tolist(), strict=True))


def naive(square, names):
    """Each cluster's diameter, with every mean worked out afresh."""
    found, pending = {}, [list(range(len(names)))]
    while pending:
        rest, splinter = pending.pop(), []
        if len(rest) == 1:
            continue
        found[frozenset(names[at] for at in rest)] = float(square[np.ix_(rest, rest)].max())
        while len(rest) > 1:
            preference = square[np.ix_(rest, rest)].sum(axis=1) / (len(rest) - 1)
            if splinter:
                preference -= square[np.ix_(rest, splinter)].sum(axis=1) / len(splinter)
                if preference.max() <= 0:
                    break
            splinter.append(rest.pop(preference.argmax()))
        pending += [sorted(splinter), rest]
    return found


def dataset(name):
    if name == "points":
        return ph.distances(ph.read_table(DATASETS / "points.tsv"), metric="euclidean")
    return ph.read_distances((EXPECTED if name == "random40" else DATASETS) / f"{name}.tsv")


@pytest.mark.parametrize("name", expected("linkage"))
def test_agrees_with_r(name, each_form):
    answer, matrix = expected("linkage")[name]["methods"]["diana"], dataset(name)
    tree = diana(matrix)
    assert [sorted(members) for members in clusters(tree)] == answer["clusters"]
    assert tree.height[len(tree) :] == pytest.approx(answer["heights"], rel=1e-12)
    assert ph.cophenetic(tree).to_numpy().max() == pytest.approx(matrix.packed.max())


def test_matches_the_definition(each_form):
    rng = np.random.default_rng(1)
    for n in 1, 2, 3, 7, 20, 60:
        square = squareform(rng.random(n * (n - 1) // 2))
        assert clusters(diana(ph.DistanceMatrix(square, taxa(n)))) == naive(square, taxa(n))


@pytest.mark.notes("tie")
def test_ties_go_by_name_as_in_exact_arithmetic(each_form):
    rng = np.random.default_rng(2)
    for n in rng.integers(3, 13, size=40):
        square = squareform(rng.integers(0, 4, n * (n - 1) // 2))
        matrix = ph.DistanceMatrix(square / 10, taxa(n)).subset(rng.permutation(n))
        assert clusters(diana(matrix)) == naive(square.astype(object) * Fraction(1, 10), taxa(n))


def test_a_tight_cluster_is_split_as_if_the_far_taxa_had_never_been():
    points = np.random.default_rng(3).random((30, 2))
    points[:8] *= 10.0 ** np.arange(10, 18)[:, None]
    square = squareform(pdist(points))
    assert clusters(diana(ph.DistanceMatrix(square, taxa(30)))) == naive(square, taxa(30))


def test_a_split_can_be_paused_after_any_move(monkeypatch):
    matrix = dataset("random40")
    whole = ph.to_newick(diana(matrix))
    monkeypatch.setattr(module, "READS_A_SLICE", 5)
    with forcing(compiled=False):
        assert ph.to_newick(diana(matrix)) == whole


@pytest.mark.parametrize(
    ("places", "notes"),
    [([0, 1, 2], 1), ([0, 1, 2, 10, 11, 12], 1), ([0, 1, 10, 11], 0), ([0, 0, 0, 5], 0)],
)
def test_only_a_tie_that_changes_a_split_gets_a_note(places, notes):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        diana(ph.DistanceMatrix(pdist(np.array(places)[:, None])))
    assert len(caught) == notes
