"""DistanceMatrix, and the checks and repairs that every table of distances goes through."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import squareform

import phylohac as ph
from tests.support import CASES, DATASETS

PRIMATES = pd.read_csv(DATASETS / "primates.tsv", sep="\t", index_col=0)
PRIMATES_TREE = ph.to_newick(ph.build_tree(PRIMATES))
NAN = np.nan


def saved(frame):
    return io.StringIO(frame.to_csv(sep="\t"))


def test_every_kind_of_array_gives_one_matrix(each_form):
    square, names = PRIMATES.to_numpy(), list(PRIMATES.index)
    for matrix in (
        ph.DistanceMatrix(square, names),
        ph.DistanceMatrix(square.tolist(), names),
        ph.DistanceMatrix(squareform(square), names),
        ph.DistanceMatrix(np.tril(square), names),
        ph.DistanceMatrix(PRIMATES),
        ph.DistanceMatrix(PRIMATES.iloc[:, ::-1]),
        ph.DistanceMatrix(PRIMATES.reset_index()),
    ):
        assert (matrix.names, len(matrix)) == (tuple(names), 12)
        assert matrix["Pan", "Gorilla"] == matrix["gorilla", "Pan"] == PRIMATES["Pan"]["Gorilla"]
        np.testing.assert_array_equal(matrix.to_numpy(), square)
        np.testing.assert_array_equal(matrix.to_condensed(), squareform(square))
        assert matrix.to_dataframe().equals(PRIMATES.rename_axis(None))


@pytest.mark.parametrize("values", [[1.0, 2, 3], [[0, 1, 2], [1 + 1e-9, 0, 3], [2, 3, 0]]])
def test_the_caller_s_array_is_neither_changed_nor_shared(values):
    array = np.array(values)
    matrix = ph.DistanceMatrix(array)
    assert array.tolist() == values
    array[:] = 9
    matrix.to_numpy()[:] = 9
    assert matrix.names == ("1", "2", "3")
    assert matrix.to_condensed() == pytest.approx([1, 2, 3])


@pytest.mark.parametrize(
    ("values", "names", "message"),
    [
        ([[0, 1, 2], [1, 0, 3]], None, "must be square"),
        ([[0, 1], [1]], None, "rows differ in length"),
        ([1, 2], None, "such as 1 or 3"),
        ([[0, "x"], [1, 0]], None, "must be a number"),
        ([1, 2, 3], ["a", "b"], "given 2 names"),
        ([1, 2, 3], "abc", "list of names"),
        ([1, 2, 3], ["a", "b", "a"], "duplicates of a"),
        ([1], ["a", "b" * 10_001], "10,000 characters"),
        ([1, -2, 3], None, "cannot be negative, but 1 to 3 is -2"),
        ([1, NAN, np.inf], None, "2 pairs are missing or infinite"),
        ([[0, 1], [2, 0]], None, "must be symmetric"),
        ([[0, 1], [1, 3]], None, "2 to 2 is 3"),
        ([[1, 0.2], [0.2, 1]], None, "the diagonal is all 1"),
    ],
)
def test_bad_values_are_refused(values, names, message):
    with pytest.raises(ph.InputError, match=message):
        ph.DistanceMatrix(values, names)


@pytest.mark.notes("filled")
@pytest.mark.parametrize(
    ("options", "distances"),
    [
        ({"triangle": "lower", "fill": 9}, [3, 9, 6]),
        ({"triangle": "upper", "fill": "max"}, [1, 4, 4]),
        ({"symmetrize": "mean", "fill": 9}, [2, 9, 5]),
        ({"symmetrize": "min", "fill": 0}, [1, 0, 4]),
        ({"symmetrize": "max", "exclude": ["1"]}, [6]),
    ],
)
def test_repairs(options, distances):
    matrix = ph.DistanceMatrix([[0, 1, NAN], [3, 0, 4], [NAN, 6, 0]], **options)
    assert matrix.to_condensed().tolist() == distances


@pytest.mark.notes("negative-distances")
def test_negative_distances_become_zero_only_when_asked():
    assert ph.DistanceMatrix([1, -2, 3], no_negative=True).to_condensed().tolist() == [1, 0, 3]


def test_missing_pairs_are_blamed_on_their_taxon():
    frame = PRIMATES.copy()
    frame.loc["Pan"] = frame["Pan"] = NAN
    with pytest.raises(ph.InputError, match=r"(?s)11 pairs.*pairs of Pan \(11\).*fill="):
        ph.read_distances(saved(frame))


def test_noise_and_the_last_printed_digit_are_averaged():
    assert ph.read_distances(CASES / "float_noise.tsv")["P", "Q"] == pytest.approx(0.3, abs=1e-12)
    with pytest.warns(ph.Note, match="last digit"):
        assert ph.DistanceMatrix([[0, 0.123], [0.124, 0]])["1", "2"] == pytest.approx(0.1235)


def test_a_real_asymmetry_names_the_pair_and_the_options():
    with pytest.raises(ph.InputError, match=r"(?s)Q to P is 0.1\d+ and P to Q.*triangle=.*symm"):
        ph.read_distances(CASES / "asymmetric.tsv")
    matrix = ph.read_distances(CASES / "asymmetric.tsv", symmetrize="mean")
    assert matrix["P", "Q"] == pytest.approx(0.144, abs=1e-12)


@pytest.mark.notes("similarities")
def test_fastani_s_pairs():
    matrix = ph.read_distances(CASES / "ani_pairs.tsv")
    assert matrix["g1.fna", "g2.fna"] == pytest.approx(0.01, abs=1e-12)
    assert ph.to_linkage(ph.build_tree(matrix))[:, 2] == pytest.approx([0.01, 0.15], abs=1e-12)


def test_zeros_above_the_diagonal_are_padding():
    matrix = ph.read_distances(saved(PRIMATES * np.tri(12)))
    assert ph.to_newick(ph.build_tree(matrix)) == PRIMATES_TREE


def test_percent_identity_is_refused_until_the_user_says_so():
    identity = (100 - 100 * PRIMATES).round(1).where(np.tri(12, k=-1, dtype=bool))
    with pytest.raises(ph.InputError, match='values="similarity"'):
        ph.read_distances(saved(identity))
    matrix = ph.read_distances(saved(identity), values="similarity")
    np.testing.assert_allclose(matrix.to_numpy(), PRIMATES, atol=1e-12)
    assert ph.compare(ph.build_tree(matrix), ph.as_tree(PRIMATES_TREE)).rooted_rf == 0


def test_one_taxon_is_a_tree_of_one_tip():
    assert ph.build_tree(ph.read_distances(io.StringIO("snp-dists 0.8\ta\na\t0\n"))).names == ("a",)
