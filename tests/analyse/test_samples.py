"""Quality control: the table of samples, and the options on coverage."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phylohac as ph
from phylohac.errors import recorded

SEEDS = st.integers(0, 10**6)


def patchy(rng, as_alleles):
    """Calls with 0 for unknown, the input that holds them, and the options that read it."""
    calls = rng.integers(1, 3, size=(9, 20)) * (rng.random((9, 20)) > 0.2 * rng.random(20))
    names = [f"s{at}" for at in rng.permutation(9)]
    table = pd.DataFrame(calls, names, [f"locus{at}" for at in range(20)])
    if as_alleles:
        return table, table, {"metric": "alleles"}
    letters = {name: "".join("NAC"[call] for call in row) for name, row in table.iterrows()}
    return table, letters, {"model": "snps"}


def differences(table, a, b):
    x, y = table.loc[a], table.loc[b]
    return ((x != y) & (x > 0) & (y > 0)).sum()


@given(SEEDS, st.booleans())
def test_each_sample_s_row(seed, as_alleles):
    table, data, options = patchy(np.random.default_rng(seed), as_alleles)
    known = (table > 0).sum(axis=1)
    least = sorted(known)[2] / 20
    with recorded(passed_on=False):
        rows = ph.check_samples(data, min_coverage=least, **options)
        kept = ph.distances(data, min_coverage=least, **options).names
    assert list(rows["known"].items()) == list(known.items())
    assert rows["coverage"].tolist() == (known / 20).tolist()
    assert tuple(rows.dropna().index) == kept
    for name in kept:
        nearest = min((differences(table, name, b), b) for b in kept if b != name)
        assert tuple(rows.loc[name, ["distance", "nearest"]]) == nearest


@pytest.mark.notes("low-coverage")
def test_a_poor_sample_is_no_error_in_the_table(run):
    fasta = ">a\nACGTACGT\n>b\nACGTACGA\n>c\nNNNNNNGA\n"
    assert run("check", "-", "--model", "snps", input=fasta).exit_code == 1
    assert run("check", "-", "--model", "snps", "--format", "tsv", input=fasta).stdout.split(
        "\n"
    ) == [
        "name\tknown\tcoverage\tnearest\tdistance",
        "a\t8\t1\tb\t1",
        "b\t8\t1\ta\t1",
        "c\t2\t0.25\tb\t0",
        "",
    ]


@pytest.mark.notes("low-coverage-dropped")
@pytest.mark.parametrize("poor", ["ACGAANNNNN", "NNNNNNNNNN"])
def test_a_dropped_sample_takes_no_site_from_the_others(poor):
    sequences = {"a": "ACGTACGTAC", "b": "ACGTACGTTT", "c": poor, "d": "TCGTACGAAG"}
    rows = ph.check_samples(sequences, model="snps", deletion="complete", min_coverage=0.8)
    assert rows["distance"].dropna().to_dict() == {"a": 2, "b": 2, "d": 3}
    assert rows.loc["c", "known"] == 10 - poor.count("N")


def test_a_table_s_labels_come_back_as_they_were():
    table = pd.DataFrame({"x": [0.0, 1.0, 5.0]}, [30, 10, 20])
    assert ph.check_samples(table, metric="euclidean")["nearest"].to_dict() == {
        30: 10,
        10: 30,
        20: 10,
    }


@pytest.mark.notes("masked", "low-coverage-dropped")
def test_a_mask_and_a_list_that_can_be_read_only_once(run):
    Path("a.fasta").write_text(">a\nACGTAC\n>b\nTTGTAA\n>c\nACGNNN\n")
    options = "a.fasta", "--model", "snps", "--format", "csv", "--min-coverage", 0.5
    rows = run("check", *options, "--mask", "-", input="x 0 2\n").stdout.split()
    assert rows[1:] == ["a,4,1,b,1", "b,4,1,a,1", "c,1,0.25,,"]
    rows = run("check", *options, "--exclude-from", "-", input="c\n").stdout.split()
    assert rows[1:] == ["a,6,1,b,3", "b,6,1,a,3"]


def test_a_matrix_has_no_coverage(run):
    result = run("check", "-", "--format", "csv", input="a b 2\na c 6\nb c 5\n")
    assert result.stdout.split()[1:] == ["a,,,b,2", "b,,,a,2", "c,,,b,5"]


@given(SEEDS, st.booleans())
def test_poor_sites_go_after_the_excluded_and_before_poor_samples(each_form, seed, as_alleles):
    table, data, options = patchy(np.random.default_rng(seed), as_alleles)
    table = table.drop("s0")
    table = table.loc[:, (table > 0).sum() >= 7]
    table = table[(table > 0).mean(axis=1) >= 0.95]
    options |= {"exclude": "s0", "min_site_coverage": 7 / 8, "min_coverage": 0.95}
    with recorded(passed_on=False):
        matrix, rows = ph.distances(data, **options), ph.check_samples(data, **options)
    assert matrix.names == tuple(table.index) == tuple(rows.index[rows["coverage"] >= 0.95])
    wanted = [[differences(table, a, b) for a in table.index] for b in table.index]
    assert np.asarray(matrix).tolist() == wanted


def test_site_coverage_that_cannot_be_met():
    with pytest.raises(ph.InputError, match="leaves no site: the best is known in 1 of 2"):
        ph.distances({"a": "AN", "b": "NA"}, model="p", min_site_coverage=0.9)
    with pytest.raises(ph.InputError, match="a fraction from 0 to 1"):
        ph.distances("absent.fasta", min_site_coverage=95)


def test_a_long_list_of_dropped_samples_is_whole_only_in_the_table():
    sequences = {f"s{at}": "ACGT" if at < 2 else "ACGN" for at in range(40)}
    with pytest.warns(ph.Note, match="38 samples: s2, .* s21 and 18 more"):
        rows = ph.check_samples(sequences, model="p", min_coverage=0.9)
    assert rows["nearest"].isna().sum() == 38
