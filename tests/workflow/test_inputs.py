"""Whatever users hand to a call or a command either works or is explained."""

import pickle
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import phylohac as ph
from tests.support import DATASETS

PRIMATES = DATASETS / "primates.tsv"
POINTS = np.array([[0, 0], [9, 9], [0, 1], [9, 8], [1, 0.5]])


@pytest.mark.parametrize(
    "index", [pd.RangeIndex(5), pd.Index([30, 4, 100, 7, 1]), pd.date_range("2024", periods=5)]
)
def test_results_line_up_with_a_table_whose_index_is_not_text(index):
    table = pd.DataFrame(POINTS, index)
    matrix = ph.distances(table, metric="euclidean")
    tree = pickle.loads(pickle.dumps(ph.build_tree(matrix)))
    assert tree.names == tuple(map(str, index))
    clusters = table.assign(cluster=ph.cut(tree, k=2))["cluster"]
    assert (clusters == clusters.iloc[0]).tolist() == [True, False, True, False, True]
    assert ph.pcoa(matrix).to_dataframe().index.tolist() == index.tolist()
    assert ph.summarize_clusters(clusters, matrix, table)["size"].sum() == 5


@pytest.mark.parametrize("table", [POINTS, POINTS.tolist()])
def test_an_array_with_a_metric_is_features(table):
    matrix = ph.distances(table, metric="euclidean")
    assert matrix.names == ("1", "2", "3", "4", "5")
    np.testing.assert_allclose(matrix.to_condensed(), pdist(POINTS))


def test_a_first_column_of_ids_is_no_feature():
    table = pd.DataFrame({"Sample_ID": [101, 205, 330, 470, 512], "x": POINTS[:, 0]})
    assert ph.distances(table, metric="manhattan")["101", "205"] == 9


@pytest.mark.notes("total-row")
@pytest.mark.parametrize(
    "text",
    [
        "x,name,y\n0.5,a,1\n3.5,b,5\n9.5,c,1\n",
        "name,x,y\na,0.5,1\nb,3.5,5\nc,9.5,1\nTotal,13.5,7\n",
    ],
)
def test_a_spreadsheet_may_have_its_names_anywhere_and_a_total(text):
    matrix = ph.distances(StringIO(text), metric="euclidean")
    assert (matrix.names, matrix["a", "b"]) == (("a", "b", "c"), 5)


def test_distances_given_as_features_get_a_note():
    with pytest.warns(ph.Note, match="looks like a distance matrix"):
        ph.distances(PRIMATES, metric="euclidean")


@pytest.mark.notes("idle-option")
def test_a_cluster_that_would_stand_idle_gets_a_note():
    with pytest.warns(ph.Note, match="scheduler= has no effect"):
        ph.build_tree(PRIMATES, scheduler="unused")


def test_features_of_one_name_each_keep_their_summary_column():
    table = pd.DataFrame(POINTS, list("abcde"), ["x", "x"])
    matrix = ph.distances(table, metric="euclidean")
    summary = ph.summarize_clusters(ph.cut(ph.build_tree(matrix), k=2), matrix, table)
    assert summary.filter(like="mean_x").iloc[1].tolist() == [9, 8.5]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (pd.Series([1.0, 2, 3]), {}, "one feature"),
        (ph.example("cities"), {"metric": "euclidean"}, "DistanceMatrix"),
        (PRIMATES, {"metod": "nj"}, "Did you mean method"),
        (PRIMATES, {"standardise": True}, "Did you mean standardize"),
        (DATASETS / "primates_reference.nwk", {"model": "p"}, "for an alignment"),
        (DATASETS / "primates_reference.nwk", {"fill": 1}, "for distances"),
    ],
)
def test_a_mistaken_call_is_explained(data, options, cause):
    with pytest.raises(ph.InputError, match=cause):
        ph.build_tree(data, **options)


@pytest.mark.parametrize("export", [ph.to_ete3, ph.to_biopython])
def test_other_libraries_trees_serve_wherever_ours_do(export, tmp_path):
    tree = ph.build_tree(PRIMATES)
    theirs, newick = export(tree), ph.to_newick(tree)
    ph.write_tree(theirs, tmp_path / "tree.nwk")
    assert (tmp_path / "tree.nwk").read_text().strip() == ph.to_newick(theirs) == newick
    assert ph.to_newick(ph.build_tree(theirs)) == newick
    rooted = [ph.root(each, pd.Index(["Pan"])) for each in (tree, theirs)]
    assert ph.compare(*rooted).rooted_rf == 0
    assert ph.compare(ph.consensus([theirs, theirs]), tree).rooted_rf == 0
    np.testing.assert_allclose(ph.to_linkage(theirs)[:, 2], ph.to_linkage(tree)[:, 2])


def test_rooting_done_in_ete3_comes_back():
    joined, linked = (ph.to_ete3(ph.build_tree(PRIMATES, method)) for method in ("nj", "upgma"))
    joined.set_outgroup("Lemur_catta")
    linked.unroot()
    assert (ph.as_tree(joined).rooted, ph.as_tree(linked).rooted) == (True, False)


@pytest.mark.notes("idle-option")
def test_a_tree_as_input_heeds_or_notes_the_building_options():
    tree = ph.as_tree("((a:1,b:-0.5):1,c:2);")
    assert ph.to_newick(ph.build_tree(tree, no_negative=True)) == "((a:1,b:0):1,c:2);"
    with pytest.warns(ph.Note, match="method= has no effect"):
        ph.build_tree(tree, "nj")


def test_a_tree_may_be_compared_beside_an_alignment_with_its_options(run):
    inputs = DATASETS / "primates_reference.nwk", DATASETS / "primates_simulated.fasta"
    assert run("compare", *inputs, "--model", "p").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tree", "-m", "nj", "-m", "upgma"], "only once"),
        (["plot", "-o", "t.svg", "--at", "0.1", "--at", "0.2"], "only once"),
        (["plot", "-o", "t.svg", "--at", "0.2", "--outgroup", "Pan"], "change the clusters"),
        (["tree", "--bootstrap", "5", "--format", "merges"], "no place for support"),
        (["check", "-o", "check.nwk"], "cannot be written"),
    ],
)
def test_no_option_is_dropped_in_silence(run, arguments, cause):
    result = run(arguments[0], PRIMATES, *arguments[1:])
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.notes("leftover-files", "written")
def test_a_report_names_what_an_earlier_one_left(run):
    run("report", PRIMATES, "-m", "nj", "-m", "single", "--at", 0.1, "-o", "out")
    again = run("report", DATASETS / "cities.tsv", "-m", "single", "-o", "out")
    assert "still holds nj.nwk, nj.xml and clusters.tsv" in again.stderr
    assert Path("out/nj.nwk").exists()


def test_other_libraries_matrices_are_taken():
    from Bio.Phylo.TreeConstruction import DistanceMatrix as BiopythonMatrix
    from skbio import DistanceMatrix as SkbioMatrix

    ours = ph.read_distances(PRIMATES)
    square, names = np.asarray(ours), list(ours.names)
    lower = [row[: at + 1] for at, row in enumerate(square.tolist())]
    for theirs in SkbioMatrix(square, names), BiopythonMatrix(names, lower), ours:
        assert ph.DistanceMatrix(theirs).to_dataframe().equals(ours.to_dataframe())
        assert ph.to_newick(ph.build_tree(theirs, "nj")) == ph.to_newick(ph.build_tree(ours, "nj"))


def test_a_stored_matrix_may_hold_similarities():
    identities = ph.DistanceMatrix([0.9, 0.5, 0.25], ["a", "b", "c"])
    assert ph.distances(identities, values="similarity")["b", "c"] == 0.75


def test_k2p_is_k80():
    one, other = (ph.distances(ph.example("primates-simulated"), model=m) for m in ("K2P", "k80"))
    assert one.packed.tobytes() == other.packed.tobytes()


@pytest.mark.notes("default-model")
def test_with_several_inputs_a_note_names_the_file(run):
    inputs = DATASETS / "primates_simulated.fasta", PRIMATES
    assert "primates_simulated.fasta: using K80" in run("compare", *inputs, "-m", "nj").stderr


def test_a_note_points_at_the_caller_s_line():
    with pytest.warns(ph.Note) as notes:
        ph.distances(DATASETS / "primates_simulated.fasta")
    assert notes[0].filename == __file__
