from io import StringIO

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import phylohac as ph
from phylohac.errors import UsageError
from phylohac.measure.metrics import METRICS
from phylohac.runtime.kernels import forcing
from phylohac.runtime.settings import running
from tests.support import DATASETS, expected

IN_SCIPY = {"euclidean": "euclidean", "manhattan": "cityblock", "correlation": "correlation"}
PROFILES = """\
FILE\tST\tl1\tl2\tl3\tl4\tl5\tl6
a\t1\t1\tINF-7\t3\t01\t86f7e437fc\t2
b\t2\t1\t7\tLNF\t1\t86f7e437fd\t5
c\t3\t2\t8\t0\t-\t86f7e437fc\t
d\t4\tNIPHEM\t7\t4\t1\tPLOT5\t2
"""


def measured(table, metric="euclidean", **options):
    return ph.distances(table, metric=metric, **options)


def random_table(n, features):
    values = np.random.default_rng(1).normal(size=(n, features))
    return pd.DataFrame(values).rename(index="s{}".format, columns="f{}".format)


def table_of(text):
    return pd.read_csv(StringIO(text), sep=" ", index_col=0)


@pytest.mark.parametrize("metric", IN_SCIPY)
@pytest.mark.parametrize("shape", [(2, 3), (9, 70), (1100, 3)])
def test_agrees_with_scipy(metric, shape):
    table = random_table(*shape)
    wanted = pdist(table, IN_SCIPY[metric])
    np.testing.assert_allclose(measured(table, metric).to_condensed(), wanted, 1e-13, 1e-14)


@pytest.mark.parametrize("metric", IN_SCIPY)
@pytest.mark.parametrize("scaling", ["raw", "scaled"])
def test_agrees_with_r(metric, scaling):
    answers = expected("cuts")["mtcars_first6"]
    matrix = ph.distances(DATASETS / "mtcars.csv", metric=metric, standardize=scaling == "scaled")
    assert list(matrix.names[:6]) == answers["labels"]
    wanted = answers[scaling]["pearson" if metric == "correlation" else metric]
    assert matrix.subset(np.arange(6)).to_condensed() == pytest.approx(wanted, abs=1e-12)


@pytest.mark.parametrize("metric", METRICS)
def test_same_bytes_for_any_order_threads_and_form(metric):
    table, numeric = random_table(20, 40), METRICS[metric].numeric
    table = table if numeric else table.round() + 2
    scales = numeric and metric != "jaccard"
    with forcing(compiled=False), running(threads=1):
        first = measured(table, metric, standardize=scales)
    shuffled = table.sample(frac=1, random_state=1).T.sample(frac=1, random_state=2)
    with forcing(compiled=True), running(threads=3):
        second = measured(shuffled, metric, standardize=scales, transpose=True)
    assert second.names == tuple(shuffled.columns)
    assert second.packed.tobytes() == first.packed.tobytes()


@pytest.mark.parametrize("unit", [1e-170, 1e-310])
def test_tiny_values_are_standardized(unit):
    table = pd.DataFrame({"e": [unit, 2 * unit, 3 * unit]}, [*"abc"])
    assert measured(table, standardize=True).to_condensed() == pytest.approx([1, 2, 1])


def test_large_offsets_and_copies_lose_nothing():
    table = pd.DataFrame([[1e9, 1e9 + 1, 5], [1e9 + 3, 1e9 + 5, 5], [1e9, 1e9 + 1, 5]], [*"abc"])
    assert measured(table).to_condensed().tolist() == [5, 0, 5]
    assert measured(table, "correlation")["a", "c"] == 0


def test_text_column_is_left_out_and_the_table_is_unchanged():
    table = table_of("name x kind y\na 0 cat 0\nb 3 dog 4")
    before = table.copy()
    with pytest.warns(ph.Note, match="left out 1 column without measurements: kind"):
        assert measured(table)["a", "b"] == 5
    assert table.equals(before)


@pytest.mark.notes("columns-left-out")
def test_columns_and_transpose():
    table = table_of("gene about a b c\ng1 kinase 0 3 9\ng2 pump 0 4 9\ng3 pore 1 1 9")
    assert measured(table, columns=["b"]).to_condensed().tolist() == [1, 2, 3]
    assert measured(table, transpose=True).names == ("a", "b", "c")
    assert measured(table, transpose=True, exclude=["c"]).names == ("a", "b")
    assert measured(table, transpose=True, columns=["a", "b"]).to_condensed().tolist() == [5]
    assert measured(table, transpose=True, columns=["g2"]).to_condensed().tolist() == [4, 9, 5]


def test_frame_without_an_index_is_named_by_its_first_column_of_text():
    assert measured(pd.DataFrame({"id": ["p", "q"], "x": [1, 3]}))["p", "q"] == 2
    assert measured(pd.DataFrame({"x": [1, 3], "yes": [True, True]}))["0", "1"] == 2


@pytest.mark.notes("constant-features")
def test_standardizing_follows_exclusion_and_ignores_a_constant():
    table = table_of("name x same\na 1 0.1\nb 2 0.1\nc 3 0.1\nodd NA 7")
    matrix = measured(table, standardize=True, exclude=["odd"])
    assert matrix.to_condensed().tolist() == [1, 2, 1]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("n x y\na 1 2\nb NA 3", {}, "x of b is missing"),
        ("n x y\na 1 2\nb inf 3", {}, "x of b is too large"),
        ("n x y\na 1 2\nb 1O 3\nc 2 2", {}, "x of b is '1O'"),
        ("n x y\na u 2\nb v 3", {"columns": ["x"]}, "x of a is 'u'"),
        ("n x\na u\nb v", {}, "no column of numbers"),
        ("n x y\na 1 2\na 2 3", {}, "duplicates of a"),
        ("n height y\na 1 2\nb 2 3", {"columns": ["hight"]}, "Did you mean height"),
        ("n x y\na 1 2\nb 0.1 0.1", {"metric": "correlation"}, "constant in b"),
        ("n x y\na 1 2", {"exclude": ["a"]}, "leaves no taxa"),
        ("n x y", {}, "at least one sample"),
    ],
)
def test_bad_tables(text, options, message):
    with pytest.raises(ph.InputError, match=message):
        measured(table_of(text), **options)


@pytest.mark.parametrize(
    "options",
    [{"metric": "cosine"}, {"metric": "alleles", "standardize": True}, {"min_coverage": 0.5}],
)
def test_bad_usage(options):
    with pytest.raises(UsageError):
        measured(random_table(3, 3), **options)


@pytest.mark.notes("columns-left-out")
def test_alleles_are_numbers_or_hashes(each_form):
    matrix = ph.distances(StringIO(PROFILES), metric="alleles", min_coverage=0)
    assert (matrix.names, matrix.units.name) == (("a", "b", "c", "d"), "alleles")
    assert matrix.to_condensed().tolist() == [2, 2, 1, 3, 1, 1]


def test_alleles_that_pandas_read_as_numbers():
    table = table_of("n l1 l2 l3\na 1 2 INF-3\nb 1 NA 3\nc 0 4 5")
    assert measured(table, "alleles").to_condensed().tolist() == [0, 2, 1]


@pytest.mark.notes("filled", "low-coverage-dropped")
@pytest.mark.notes("columns-left-out")
def test_poor_profile():
    text = PROFILES + "poor\t-\t1\tLNF\tLNF\tLNF\tASM\tALM\n"
    with pytest.raises(ph.InputError, match=r"(?s)poor \(1\).*min_coverage="):
        ph.distances(StringIO(text), metric="alleles")
    assert len(ph.distances(StringIO(text), metric="alleles", min_coverage=0.4, fill=9)) == 4


@pytest.mark.notes("filled")
def test_profiles_without_a_shared_locus():
    table = table_of("n l1 l2\na 1 LNF\nb LNF 2\nc 1 3")
    with pytest.raises(ph.InputError, match="without a shared locus: a to b"):
        measured(table, "alleles")
    assert measured(table, "alleles", fill=7).to_condensed().tolist() == [7, 0, 1]
