"""A figure and a report show the clusters of `cut`, under its names and with its doubts."""

import pandas as pd
import pytest

import phylohac as ph
from phylohac.errors import UsageError, recorded
from tests.cli.test_plot import texts_in
from tests.support import DATASETS

TABLE = pd.DataFrame({"x": {"a": 0, "b": 1, "m": 10, "n": 11, "y": 30, "z": 31}, "y": 1})
LINE = {"metric": "manhattan", "method": "single"}
# a and b are new, and take the number after the highest of either cut.
BEFORE = pd.DataFrame(
    {"cluster_2": ["Lm-7", "Lm-7", "Lm-3", "Lm-3"], "cluster_12": ["Lm-40"] * 2 + ["Lm-2"] * 2},
    list("mnyz"),
)


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with recorded(passed_on=False) as said:
        yield said


def words_in(**options):
    ph.plot(TABLE, "figure.svg", at=2, previous=BEFORE, **LINE, **options)
    return set(" ".join(texts_in("figure.svg")).split())


@pytest.mark.parametrize("kind", ["tree", "heatmap", "pcoa", "profiles", "mst"])
def test_a_figure_has_the_lasting_names(kind):
    assert {word for word in words_in(kind=kind) if "Lm" in word} == {"Lm-41", "Lm-7", "Lm-3"}


def test_a_cluster_is_chosen_and_collapsed_under_its_lasting_name():
    assert words_in(cluster="Lm-7") & {*"bmnz"} == {"m", "n"}
    assert {"Lm-41", "Lm-7", "Lm-3"} <= words_in(collapse_by="cluster")


def test_a_report_writes_the_table_of_cut(tmp_path):
    options = {"at": [2, 12], "previous": BEFORE, **LINE}
    ph.report(TABLE, "out", **options)
    ph.write_clusters(TABLE, "cut.tsv", **options)
    text = (tmp_path / "out" / "clusters.tsv").read_text()
    assert text == (tmp_path / "cut.tsv").read_text()
    assert "a\tLm-41\tLm-40\t41\n" in text


@pytest.mark.parametrize(("call", "output"), [(ph.plot, "figure.svg"), (ph.report, "out")])
def test_previous_needs_one_of_its_cuts(call, output):
    with pytest.raises(UsageError, match="needs at= or k="):
        call(TABLE, output, previous=BEFORE, **LINE)
    with pytest.raises(ph.InputError, match="same thresholds"):
        call(TABLE, output, at=5, previous=BEFORE, **LINE)


@pytest.mark.parametrize(("call", "output"), [(ph.plot, "figure.svg"), (ph.report, "out")])
def test_a_cluster_that_missing_data_holds_together_is_pointed_out(call, output, notes):
    sequences = {"a": "AAAAAAAA", "b": "CCCAAAAA", "x": "NNNAAAAA"}
    call(sequences, output, at=0, method="single", model="snps")
    assert [each.routine for each in notes if each.code == "bridged-clusters"] == [False]


def test_the_bootstrap_does_not_change_a_cut():
    options = {"k": 40, "method": "single"}
    clusters = ph.cut(DATASETS / "outbreak.fasta", **options)
    largest = clusters.value_counts().idxmax()
    ph.plot(DATASETS / "outbreak.fasta", "f.svg", bootstrap=2, cluster=largest, **options)
    shown = set(texts_in("f.svg")) & set(clusters.index)
    assert shown == set(clusters.index[clusters == largest])


def test_a_tanglegram_keeps_zero_branches_if_asked(notes):
    tree = "(((a:1,b:1):0,c:1):1,d:1,e:1);"
    ph.plot(tree, kind="tanglegram", reference=tree, keep_zero=True)
    assert notes == []
    ph.plot(tree, kind="tanglegram", reference=tree)
    assert [each.code for each in notes] == ["zero-branches"]
