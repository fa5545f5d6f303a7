import io
from pathlib import Path

import pandas as pd
import pytest

import phylohac as ph
from phylohac.analyse.clusters import separation
from tests.support import CASES, CORPUS, DATASETS, needs_corpus

PRIMATES = DATASETS / "primates.tsv"
OUTBREAK = DATASETS / "outbreak.fasta"


def table(text):
    return pd.read_csv(io.StringIO(text), sep="\t", index_col=0)


@pytest.mark.notes("parted-pairs")
def test_several_thresholds_give_a_column_each_and_a_summary_of_all(run):
    at = "--at", 1.5, "--at", 0.4, "--at", 0.05
    points = DATASETS / "points.tsv", "--metric", "euclidean", "-m", "complete"
    result = run("cut", *points, *at, "--summary", "summary.csv", "--itol", "itol.txt")
    assert table(result.stdout).max().to_dict() == {
        "cluster_1.5": 3,
        "cluster_0.4": 5,
        "cluster_0.05": 12,
    }
    summary = pd.read_csv("summary.csv")
    assert summary["threshold"].value_counts().to_dict() == {1.5: 3, 0.4: 5, 0.05: 12}
    assert (summary["diameter"] <= summary["threshold"]).all()
    assert "DATASET_LABEL\tcluster_1.5\n" in Path("itol.txt").read_text(encoding="utf-8")
    assert "DATASET_LABEL\tcluster_0.4\n" in Path("itol_0.4.txt").read_text(encoding="utf-8")
    all_alone = Path("itol_0.05.txt").read_text(encoding="utf-8")
    assert all_alone.endswith("DATA\n")
    assert "LEGEND" not in all_alone
    assert "-m single" in result.stderr


def test_the_command_and_python_write_the_same(run):
    result = run("cut", PRIMATES, "-k", 3)
    file = io.StringIO()
    ph.write_clusters(PRIMATES, file, k=3)
    assert (result.stdout, result.stderr) == (file.getvalue(), "")
    assert table(result.stdout)["cluster"].equals(ph.cut(ph.build_tree(PRIMATES), k=3))


@pytest.mark.notes("recommended-k")
def test_the_recommended_k_comes_with_its_table(run):
    diets = DATASETS / "diets.csv", "--metric", "euclidean", "-m", "ward"
    result = run("cut", *diets)
    assert table(result.stdout)["cluster"].max() == 2
    assert "k = 2 is recommended" in result.stderr
    assert "silhouette" in result.stderr
    assert run("cut", *diets, "--quiet").stderr == ""


def test_feature_means_are_in_the_tables_own_units(run):
    cars = DATASETS / "mtcars.csv", "--metric", "euclidean", "--standardize"
    result = run("cut", *cars, "-k", 3, "--summary", "summary.tsv")
    wanted = pd.read_csv(cars[0], index_col=0).groupby(table(result.stdout)["cluster"]).mean()
    summary = pd.read_csv("summary.tsv", sep="\t")
    assert summary.filter(like="mean_").to_numpy() == pytest.approx(wanted.to_numpy())


def test_allele_profiles_get_no_means(run):
    profiles = "FILE\tx\ty\tz\na\t1\t1\t1\nb\t1\t1\t2\nc\t3\t3\t3\n"
    options = "--metric", "alleles", "--at", 1, "-o", "clusters.tsv", "--summary", "-"
    summary = table(run("cut", "-", *options, input=profiles).stdout)
    assert summary["size"].tolist() == [2, 1]
    assert summary.columns[-1] == "silhouette"


def test_a_tree_file_is_summarised_by_its_path_lengths(run):
    options = "--at", 4, "-o", "clusters.tsv", "--summary", "-"
    summary = table(run("cut", "-", *options, input="((a:1,b:3):2,c:5);").stdout)
    assert summary[["diameter", "outsider_distance"]].to_numpy().tolist() == [[4, 8], [0, 8]]


def test_awkward_names_come_back(run):
    run("cut", CASES / "awkward_names.csv", "-k", 2, "-o", "clusters.csv")
    names = ph.read_distances(CASES / "awkward_names.csv").names
    assert tuple(ph.read_table("clusters.csv").index) == names
    assert "\n'=1+1," in Path("clusters.csv").read_text(encoding="utf-8")


@pytest.mark.notes("default-model", "parted-pairs", "recommended-k", "tie")
@pytest.mark.parametrize("asked", [["--at", 5, "--at", 12], []])
def test_a_huge_alignment_needs_no_matrix(run, monkeypatch, asked):
    words = "cut", OUTBREAK, "--summary", "-", *asked
    stored = run(*words)
    monkeypatch.setattr("phylohac.model.distances.MOST_TAXA_WITH_A_MATRIX", 5)
    monkeypatch.setattr(separation, "COLUMNS_A_TILE", 20)
    monkeypatch.delattr("phylohac.measure.computed.Computed.condensed")
    result = run(*words)
    assert (result.exit_code, result.stdout) == (0, stored.stdout)
    wanted = "in different clusters" if asked else "silhouette"
    (said,) = [each for each in stored.stderr.split("note: ") if wanted in each]
    assert said in result.stderr


@pytest.mark.notes("default-model", "tie")
def test_ties_cast_no_doubt_on_single_linkage_at_a_threshold(run):
    assert "--ties merge" not in run("cut", OUTBREAK, "-m", "single", "--at", 5).stderr
    assert "--ties merge" in run("cut", OUTBREAK, "-m", "single", "-k", 5).stderr


@pytest.mark.notes("idle-option", "one-cluster")
def test_an_option_without_effect_gets_a_note(run):
    assert "all is one cluster" in run("cut", PRIMATES, "--at", 5).stderr
    assert "no effect" in run("cut", "-", "-m", "single", "--at", 1, input="(a:1,b:1);").stderr


@pytest.mark.notes("similarities")
def test_a_similarity_is_no_threshold(run):
    result = run("cut", CASES / "ani_pairs.tsv", "--at", 95)
    assert result.exit_code == 1
    assert "use --at 0.05" in result.stderr
    assert table(run("cut", CASES / "ani_pairs.tsv", "--at", 0.01).stdout)["cluster"].max() == 2


@pytest.mark.notes("default-model", "tie")
@needs_corpus
def test_a_count_on_an_alignment_asks_for_snps(run):
    woodmouse = CORPUS / "alignments" / "woodmouse.fasta"
    result = run("cut", woodmouse, "--at", 5)
    assert result.exit_code == 1
    assert "Add --model snps" in result.stderr
    assert run("cut", woodmouse, "--at", 5, "--model", "snps").exit_code == 0


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["-k", 0], 2, "from 1 to the number of taxa"),
        (["-k", 13], 1, "which is 12"),
        (["--at", -1], 2, "not negative"),
        (["-k", 2, "-m", "nj"], 1, "--at works on any tree"),
        (["--summary", "kept.tsv"], 2, "a file of their own"),
        (["--summary", "summary.xlsx"], 2, "as .xlsx"),
        (["--itol", "absent/itol.txt"], 1, "no folder"),
    ],
)
def test_a_refusal_leaves_the_output_as_it_was(run, options, status, message):
    Path("kept.tsv").write_text("before", encoding="utf-8")
    result = run("cut", PRIMATES, "-o", "kept.tsv", *options)
    assert result.exit_code == status
    assert message in result.stderr
    assert Path("kept.tsv").read_text(encoding="utf-8") == "before"
