"""Clusters with their metadata, and those that missing data holds together."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

import phylohac as ph
from phylohac.errors import recorded
from tests.support import DATASETS

TREE = "((a:1,b:1,c:1,d:1):9,(e:1,f:1):9,g:10);"
METADATA = """\
id,ward,sampled,latitude,cluster,note
a,ICU,21/11/2021,-6.25,x,=1+1
b,ICU,03/12/2021,-6.25,x,
c,Surgery,01/11/2021,5,x,
d,NA,,5,x,
e,ICU,2012-XX-XX,5,y,
f,ICU,2013-02-05,5,y,
"""


@pytest.mark.notes("no-metadata", "no-date")
def test_the_tables_with_metadata(run):
    Path("metadata.csv").write_text(METADATA)
    options = "--metadata", "metadata.csv", "--date", "sampled", "--summary", "s.tsv"
    result = run("cut", "-", "--at", 2, *options, "--min-size", 2, input=TREE)
    assert "no row for 1 sample: g" in result.stderr
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    assert (
        " ".join(rows[0])
        == "name cluster ward sampled latitude metadata_cluster note year month day"
    )
    assert rows[1] == ["a", "1", "ICU", "21/11/2021", "-6.25", "x", "'=1+1", "2021", "11", "21"]
    assert rows[5][-3:] == ["2012", "", ""]
    assert rows[7] == ["g", "3", *[""] * 8]
    summary = pd.read_table("s.tsv", dtype=str).fillna("")
    assert summary[["first_date", "last_date", "days", "members", "ward"]].to_numpy().tolist() == [
        ["2021-11-01", "2021-12-03", "32", "a, b, c, d", "ICU (50%), Surgery (25%)"],
        ["2012", "2013-02-05", "", "e, f", "ICU (100%)"],
    ]
    assert ph.cut(TREE, at=2, previous=io.StringIO(result.stdout)).tolist() == [1, 1, 1, 1, 2, 2, 3]


def test_the_summary_agrees_with_pandas():
    metadata, alignment = ph.example("outbreak-metadata"), DATASETS / "outbreak.fasta"
    table = ph.cut(alignment, at=5, method="single", model="snps", metadata=metadata)
    summary = ph.summarize_clusters(
        table["cluster"], alignment, model="snps", metadata=metadata, date="date", min_size=3
    )
    large = {title: rows for title, rows in table.groupby("cluster") if len(rows) >= 3}
    assert list(summary.index) == list(large)
    for title, rows in large.items():
        row, days = summary.loc[title], pd.to_datetime(rows["date"])
        assert (row["first_date"], row["last_date"]) == (min(rows["date"]), max(rows["date"]))
        assert row["days"] == (days.max() - days.min()).days
        assert row["members"].split(", ") == sorted(rows.index)
        ward = rows["ward"].mode()[0]
        assert row["ward"].startswith(f"{ward} ({(rows['ward'] == ward).mean():.0%})")


def test_a_row_of_another_sample_settles_day_and_month():
    metadata = pd.DataFrame({"date": ["03/04/2021", "04/13/2021"]}, ["a", "other"])
    assert ph.cut("(a:1);", at=1, metadata=metadata, date="date").loc["a", "month"] == 3


@pytest.mark.notes("no-outsiders")
def test_a_summary_of_very_many_measures_only_within_clusters(monkeypatch):
    alignment = DATASETS / "outbreak.fasta"
    clusters = ph.cut(alignment, at=3, method="single", model="snps")
    wanted = ph.summarize_clusters(clusters, alignment, model="snps")
    monkeypatch.setattr("phylohac.model.distances.MOST_TAXA_WITH_A_MATRIX", 0)
    monkeypatch.setattr("phylohac.analyse.clusters.summary.MOST_TAXA_WITH_OUTSIDERS", 0)
    monkeypatch.setattr("phylohac.analyse.clusters.separation.COLUMNS_A_TILE", 50)
    found = ph.summarize_clusters(clusters, alignment, model="snps")
    assert found.dropna(axis=1).equals(wanted[["size", "diameter", "medoid"]])


def bridges_in(data, at, **options):
    with recorded(passed_on=False) as notes:
        ph.cut(data, at=at, method="single", **options)
    return "".join(said.message for said in notes if said.code == "bridged-clusters")


def test_a_sample_that_lacks_the_differing_sites_is_named():
    rest = "A" * 91
    sequences = {"a1": "A" * 9, "a2": "N" + "A" * 8, "b1": "C" * 9, "b2": "C" * 9, "x": "N" * 9}
    text = bridges_in(
        {name: start + rest for name, start in sequences.items()}, [0, 9], model="snps"
    )
    assert "At 0, the 5 samples of cluster 1, through x (91% known), between samples 9" in text
    assert "a2" not in text
    assert "At 9" not in text


def test_a_true_intermediate_is_no_bridge():
    sequences = {"a": "AAAAAAAA", "x": "CAAAAAAN", "b": "CCAAAAAA"}
    assert bridges_in(sequences, 1, model="snps") == ""


@given(st.integers(0, 10**6))
def test_at_zero_a_cluster_of_unlike_complete_profiles_has_a_bridge(seed):
    """And each that is named joins parts among the samples that are at least as well covered."""
    rng = np.random.default_rng(seed)
    calls = np.where(rng.random((10, 6)) < 0.12, 0, 1 + (rng.random((10, 6)) < 0.2))
    table = pd.DataFrame(calls, [f"s{at}" for at in range(10)], list("uvwxyz"))
    options, known = {"metric": "alleles", "min_coverage": 0, "fill": 6}, (calls > 0).sum(axis=1)
    with recorded(passed_on=False):
        square = np.asarray(ph.distances(table, **options))
    text, clusters = bridges_in(table, 0, **options), connected_components(square == 0)[1]
    named = [at for at in range(10) if f"s{at} (" in text]
    for cluster in set(clusters):
        complete = np.flatnonzero((clusters == cluster) & (known == 6))
        if square[np.ix_(complete, complete)].any():
            assert cluster in clusters[named]
    for at in named:
        better = [b for b in range(10) if (known[b], b) > (known[at], at) and b not in named]
        parts = connected_components(square[np.ix_(better, better)] == 0)[1]
        assert len(set(parts[square[at, better] == 0])) > 1


def test_a_large_cluster_is_searched_for_its_unusually_poor_samples(monkeypatch):
    monkeypatch.setattr("phylohac.analyse.clusters.bridges.LARGE_CLUSTER", 2)
    sequences = {"a": "AAANAAAA", "b": "CCCANAAA", "x": "NNNAAAAA"}
    assert "through x (62.5% known)" in bridges_in(sequences, 0, model="snps")


def test_a_sample_that_could_take_the_place_of_a_bridge_is_named_too():
    starts = {"a": "AAAA", "b": "CCCA", "b2": "CCCA", "x": "NNNA", "y": "NNNN"}
    text = bridges_in({name: x + "A" * 96 for name, x in starts.items()}, 0, model="snps")
    assert "x (97% known)" in text
    assert "y (96% known)" in text
    assert "The median sample is 100% known" in text
