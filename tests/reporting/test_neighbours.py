"""Nearest neighbours, against a sort of every row."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import phylohac as ph
from phylohac.reporting.neighbours import neighbours_in


@pytest.mark.parametrize("n", [1, 2, 6, 40])
def test_they_are_the_nearest_by_distance_and_then_name(monkeypatch, n):
    monkeypatch.setattr("phylohac.reporting.neighbours.CELLS_A_TASK", 300)
    rng = np.random.default_rng(n)
    names = [f"t{at:02}" for at in rng.permutation(n)]
    matrix = ph.DistanceMatrix(pdist(rng.integers(3, size=(n, 2)), "cityblock"), names)
    for name, taxa, distances, tied in zip(names, *neighbours_in(matrix), strict=True):
        others = sorted((matrix[name, other], other) for other in names if other != name)
        assert list(zip(distances, [names[at] for at in taxa], strict=True)) == others[:5]
        assert tied == sum(distance == distances[-1] for distance, _ in others[5:])
