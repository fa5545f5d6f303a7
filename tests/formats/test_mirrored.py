import io
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import squareform

import phylohac as ph
from phylohac.formats.reading import read_any
from phylohac.formats.source import open_source

N = 23


@pytest.fixture
def as_if_large(monkeypatch):
    return lambda: monkeypatch.setattr("phylohac.formats.tables.matrix_layout.FEWEST_TAXA", 0)


def square():
    values = squareform(np.random.default_rng(1).integers(1, 40, N * (N - 1) // 2) / 4)
    names = [f"t{at * 7 % N}" for at in range(N)]
    return pd.DataFrame(values, names, names)


def with_cell(i, j, value):
    table = square()
    table.iloc[i, j] = value
    return table


def outcome(table, options):
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        try:
            found = (
                ph.read_distances(io.StringIO(table.to_csv()), **options).to_dataframe().to_csv()
            )
        except ph.InputError as error:
            found = str(error)
    return found, [str(note.message) for note in notes]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"triangle": "lower"},
        {"symmetrize": "max"},
        {"values": "similarity"},
        {"exclude": "t3", "triangle": "lower"},
    ],
)
@pytest.mark.parametrize(
    "table",
    [
        square(),
        square()[:-1],
        square().sort_index().sort_index(axis=1),
        1 - square() / 10,
        square().iloc[:, [*range(12), 13, 12, *range(14, N)]],
        square() * np.tri(N),
        square().where(np.tri(N, dtype=bool).T),
        *(with_cell(i, j, 77) for i, j in [(1, 0), (13, 2), (14, 13), (22, 21), (3, 20), (7, 7)]),
        *(with_cell(i, j, np.nan) for i, j in [(13, 2), (2, 13), (12, 22)]),
    ],
)
def test_the_outcome_is_that_of_storing_both_halves(table, options, as_if_large):
    both = outcome(table, options)
    as_if_large()
    assert outcome(table, options) == both


def test_no_pair_escapes_the_comparison(as_if_large, each_form):
    as_if_large()
    for i, j in zip(*np.triu_indices(N, 1), strict=True):
        assert "must be symmetric" in outcome(with_cell(j, i, 77), {})[0]


def test_faults_that_would_cancel_in_a_plain_sum_are_found(as_if_large, each_form):
    as_if_large()
    swapped, opposed, signed = square(), square(), square()
    swapped.iloc[20, [2, 9]] = swapped.iloc[20, [9, 2]].to_numpy()
    opposed.iloc[20, [2, 9]] += [0.125, -0.125]
    signed.iloc[20, [2, 9]] *= -1
    for table in swapped, opposed, signed:
        assert "must be symmetric" in outcome(table, {})[0]


def test_a_footnote_counts_once_when_the_square_is_read_again(as_if_large):
    as_if_large()
    text = with_cell(20, 2, 77).to_csv() + "Values were measured in the year of the survey\n"
    with pytest.warns(ph.Note, match="left out 1 line of text"):
        ph.read_distances(io.StringIO(text), symmetrize="max")


def test_a_symmetric_square_is_stored_as_one_half_in_name_order(as_if_large, each_form):
    as_if_large()
    with open_source(io.StringIO(square().to_csv())) as source:
        raw = read_any(source, {})
    assert not raw.lower
    names = [f"t{at}" for at in range(N)]
    assert raw.upper.cells().tolist() == squareform(square().loc[names, names]).tolist()
