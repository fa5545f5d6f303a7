import numpy as np
import pytest

from phylohac.runtime.at_once import at_once, greatest, least, plus, smaller, where
from phylohac.runtime.kernels import kernel, prepared


@kernel
def summarise(row, capped):
    low, high, total, negative = np.inf, -np.inf, 0.25, 0
    for j in at_once(len(row)):
        low, high, total = least(low, row[j]), greatest(high, row[j]), plus(total, row[j])
        negative = plus(negative, row[j] < 0)
        capped[j] = where(j % 2 == 0, smaller(row[j], 1.0), 7.0)
    return low, high, total, negative


@pytest.mark.parametrize("size", [0, 1, 1000])
@pytest.mark.usefixtures("each_form")
def test_a_loop_at_once_gives_the_bits_of_a_plain_loop(size):
    rng = np.random.default_rng(size)
    row, capped = rng.normal(size=size) * 10.0 ** rng.integers(-9, 9, size), np.empty(size)
    values, total = row.tolist(), 0.25
    for value in values:
        total += value
    extremes = min(values, default=np.inf), max(values, default=-np.inf)
    assert prepared(summarise, 1)(row, capped) == (*extremes, total, sum(row < 0))
    assert capped.tolist() == [7.0 if j % 2 else min(value, 1.0) for j, value in enumerate(values)]
