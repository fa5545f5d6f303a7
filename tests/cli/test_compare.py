import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

import phylohac as ph
from tests.support import CASES, CORPUS, DATASETS, needs_corpus

PRIMATES, REFERENCE = DATASETS / "primates.tsv", DATASETS / "primates_reference.nwk"
HERE, THERE = CASES / "rooted_here.nwk", CASES / "rooted_there.nwk"


def results(outcome):
    assert outcome.exit_code == 0, outcome.stderr
    return {result["name"]: result for result in json.loads(outcome.stdout)["results"]}


def test_the_primates_as_json(run):
    found = results(run("compare", PRIMATES, "--reference", REFERENCE, "--format", "json"))
    assert list(found) == ["upgma", "wpgma", "single", "complete", "nj"]
    upgma = found["upgma"]
    assert [upgma[key] for key in ("rf", "rf_max", "rooted_rf", "rooted_rf_max")] == [0, 18, 2, 20]
    assert upgma["verdict"] == (
        "The unrooted trees are the same and only the root differs: "
        "the tree pairs Tarsius_syrichta with Lemur_catta, and the reference does not."
    )
    (lost,) = [clade for clade in upgma["clades"] if clade["status"] != "recovered"]
    assert (lost["size"], len(lost["taxa"]), len(upgma["clades"])) == (11, 11, 10)
    rival = upgma["tree_clades"][lost["contradicted_by"]]
    assert rival["taxa"] == ["Lemur_catta", "Tarsius_syrichta"]
    assert upgma["quartets"] == {"same": 495, "different": 0, "unresolved": 0}
    assert upgma["triplet_distance"] == 10
    assert upgma["weighted_rf"] is upgma["branch_score"] is found["nj"]["rooted_rf"] is None
    assert 0.9 < upgma["cophenetic_r"] < found["nj"]["cophenetic_r"] < 1


def test_python_gives_what_the_command_gives(run):
    ranking = ph.compare_all(PRIMATES, REFERENCE, ["ward", "NJ"])
    for format in "text", "tsv", "csv", "json":
        ph.write_comparison(ranking, file := io.StringIO(), format)
        words = "--reference", REFERENCE, "-m", "ward", "-m", "nj", "--format", format
        assert run("compare", PRIMATES, *words).stdout == file.getvalue()
    assert ranking.to_dataframe()["rank"].to_dict() == {"ward": 2, "nj": 1}


def test_other_libraries_trees_are_ranked():
    reference = ph.read_tree(REFERENCE)
    ranking = ph.compare_all([ph.to_ete3(reference), ph.to_biopython(reference)], reference)
    assert [comparison.rf for comparison in ranking] == [0, 0]


def test_the_extension_picks_the_format(run):
    assert run("compare", HERE, "--reference", THERE, "-o", "out.tsv").stdout == ""
    text = Path("out.tsv").read_text(encoding="utf-8")
    (row,) = csv.DictReader(io.StringIO(text), delimiter="\t")
    wanted = {"name": "rooted_here", "rf": "0", "rooted_rf": "4", "cophenetic_r": ""}
    assert wanted.items() <= row.items()


def test_all_pairs_can_be_clustered(run):
    outcome = run("compare", PRIMATES, REFERENCE, "-m", "upgma", "-m", "ward")
    matrix = ph.read_distances(io.StringIO(outcome.stdout))
    assert matrix.names == ("upgma", "ward", "primates_reference")
    assert matrix.to_numpy().tolist() == [[0, 2, 0], [2, 0, 2], [0, 2, 0]]
    assert "ward" in run("tree", "-", input=outcome.stdout).stdout
    as_json = json.loads(run("compare", HERE, THERE, "--rooted", "--format", "json").stdout)
    assert as_json == {"names": ["rooted_here", "rooted_there"], "rf": [[0, 4], [4, 0]]}


@pytest.mark.notes("default-model")
def test_trees_are_named_after_their_files_and_methods(run):
    Path("two.nwk").write_text(REFERENCE.read_text(encoding="utf-8") * 2, encoding="utf-8")
    inputs = PRIMATES, DATASETS / "primates_simulated.fasta", "two.nwk"
    found = results(
        run("compare", *inputs, "-m", "nj", "--reference", REFERENCE, "--format", "json")
    )
    assert list(found) == ["primates_nj", "primates_simulated_nj", "two_1", "two_2"]


def test_rooting_options_are_for_trees_from_files(run):
    words = "--reference", REFERENCE, "-m", "upgma", "-m", "nj", "--format", "json"
    for option, rooted_rf in ("--rooted", [2, None]), ("--unrooted", [None, None]):
        found = results(run("compare", PRIMATES, option, *words))
        assert [result["rooted_rf"] for result in found.values()] == rooted_rf


@pytest.mark.notes("zero-branches")
def test_map_collapse_and_keep_zero(run):
    Path("map.tsv").write_text("x\tA\n", encoding="utf-8")
    tree = "((x:1,C:1)40:1,B:1,(D:1,E:1)90:0);"
    words = "compare", "-", "--reference", HERE, "--map", "map.tsv", "--format", "json"
    for more, rf in ([], 3), (["--keep-zero"], 2), (["--keep-zero", "--collapse", 50], 1):
        (result,) = results(run(*words, *more, input=tree)).values()
        assert (result["shared_taxa"], result["rf"]) == (5, rf)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ([HERE], 1, "needs two trees"),
        ([HERE, "--reference", REFERENCE], 1, "4 shared taxa"),
        ([HERE, "--reference", "absent.nwk"], 1, "absent.nwk"),
        ([HERE, "--reference", PRIMATES], 1, "tree"),
        ([HERE, "--reference", "kept.nwk", "-o", "kept.nwk"], 1, "is an input"),
        ([HERE, THERE, "--rooted", "--unrooted"], 2, "not both"),
        ([HERE, THERE, "--collapse", "0.7"], 2, "Did you mean 70"),
        ([HERE, "--reference", THERE, "--format", "phylip"], 2, "unknown format"),
        ([HERE, "--reference", THERE, "-o", "out.png"], 2, "cannot be written as .png"),
        (["-", "--reference", "-"], 2, "only once"),
    ],
)
def test_refusals(run, words, status, message):
    Path("kept.nwk").write_bytes(THERE.read_bytes())
    outcome = run("compare", *words)
    assert (outcome.exit_code, outcome.stdout) == (status, "")
    assert message in outcome.stderr
    assert Path("kept.nwk").read_bytes() == THERE.read_bytes()


def test_a_small_comparison_imports_nothing_heavy():
    command = "-m", "phylohac", "compare", PRIMATES, "--reference", REFERENCE
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *command], capture_output=True, encoding="utf-8"
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "only the root differs" in done.stdout
    assert not imported & {"numba", "pandas", "scipy", "pyarrow", "matplotlib"}


@needs_corpus
def test_real_trees_agree_with_dendropy(run):
    import dendropy
    from dendropy.calculate import treecompare

    paths = [CORPUS / "trees" / f"laurasiatherian_{method}.nwk" for method in ("nj", "upgma")]
    options = {"taxon_namespace": dendropy.TaxonNamespace(), "rooting": "force-unrooted"}
    trees = [dendropy.Tree.get(path=path, schema="newick", **options) for path in paths]
    (result,) = results(
        run("compare", paths[0], "--reference", paths[1], "--format", "json")
    ).values()
    assert result["rf"] == treecompare.symmetric_difference(*trees)
    assert result["branch_score"] == pytest.approx(treecompare.euclidean_distance(*trees))
