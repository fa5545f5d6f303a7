import io

import numpy as np
import pytest

import phylohac as ph
from phylohac.formats import numbers
from phylohac.runtime.kernels import forcing

ODD = [0, 1, 12, 1e15, 1e16, 1e100, 1e-5, 1.2345678901234567e-5, 2.2250738585072014e-308, 5e-324]


@pytest.mark.parametrize("format", ["tsv", "csv", "phylip"])
@pytest.mark.parametrize("distinct", [0, 30, 10_000])
def test_copied_digits_are_those_that_are_worked_out(monkeypatch, format, distinct):
    rng = np.random.default_rng(1)
    values = rng.choice([*ODD, *rng.random(distinct)], 40 * 39 // 2)
    matrix = ph.DistanceMatrix(values, rng.permutation(40))
    with forcing(compiled=False):
        ph.write_distances(matrix, plain := io.StringIO(), format)
    monkeypatch.setattr(numbers, "CELLS_A_TASK", 500)
    with forcing(compiled=True):
        ph.write_distances(matrix, copied := io.StringIO(), format)
    assert copied.getvalue() == plain.getvalue()
    assert (
        ph.read_distances(io.StringIO(copied.getvalue())).packed.tolist() == matrix.packed.tolist()
    )
