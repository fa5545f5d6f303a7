"""The linkages against R's answers, and the cases that other tools get wrong."""

from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import phylohac as ph
from tests.build.naive_linkage import LINKAGES
from tests.support import CASES, DATASETS, EXPECTED, expected

METHODS = [*LINKAGES, "centroid-unsquared", "median-unsquared"]
TIED = DATASETS / "layouts" / "simple_list.txt"


def matrix_named(name):
    if name == "points":
        points = ph.read_table(DATASETS / "points.tsv")
        return ph.DistanceMatrix(pdist(points.to_numpy(float)), points.index)
    folder = EXPECTED if name in ("random40", "snp30") else DATASETS
    return ph.read_distances(TIED if name == "four_node" else folder / f"{name}.tsv")


def clusters_of(tree):
    return [
        sorted(tree.names[tip] for tip in tree.walk.tips_of(node))
        for node in range(len(tree), len(tree.parent))
    ]


@pytest.mark.notes("negative-branches")
@pytest.mark.parametrize("name", expected("linkage"))
def test_heights_and_clusters_agree_with_hclust(name):
    matrix = matrix_named(name)
    for method in METHODS:
        wanted = expected("linkage")[name]["methods"][method]
        plain = method.removesuffix("-unsquared")
        tree = ph.build_tree(matrix, plain, unsquared=plain != method)
        assert clusters_of(tree) == wanted["clusters"], method
        np.testing.assert_allclose(tree.height[len(tree) :], wanted["heights"], rtol=1e-12)
        assert ph.cophenetic_correlation(tree, matrix) == pytest.approx(
            wanted["cophenetic_correlation"], abs=1e-12
        )


@pytest.mark.parametrize("digits", [None, 10, 0])
@pytest.mark.parametrize("name", ["four_node", "snp30"])
def test_merged_ties_agree_with_mdendro(name, digits):
    answers = expected("ties")[name]["digits_0" if digits == 0 else "digits_10"]
    for method, merges in answers.items():
        tree = ph.build_tree(matrix_named(name), method, ties="merge", digits=digits)
        found = {
            tuple(members): (
                len(tree.walk.children_of(node)),
                tree.height[node],
                tree.height_max[node],
            )
            for node, members in enumerate(clusters_of(tree), len(tree))
        }
        assert found == {
            tuple(merge["members"]): pytest.approx(
                (merge["n_children"], merge["height"], merge["height"] + merge["range"]), abs=1e-9
            )
            for merge in merges
        }


def test_the_primates_last_merge():
    assert ph.build_tree(ph.example("primates")).height[-1] == pytest.approx(0.30445, abs=1e-12)


@pytest.mark.notes("negative-branches")
@pytest.mark.parametrize("method", LINKAGES)
def test_the_primates_against_their_phylogeny(method):
    wanted = expected("compare")["primates"][method]
    tree = ph.build_tree(ph.example("primates"), method)
    found = ph.compare(tree, ph.example("primates-reference"))
    assert (found.rf, found.rf_max) == (wanted["rf_unrooted"], 18)
    assert (found.rooted_rf, found.rooted_rf_max) == (wanted["rf_rooted"], 20)


@pytest.mark.parametrize(("file", "scale"), [("unequal_clusters", 1), ("tiny_distances", 1e-9)])
@pytest.mark.parametrize(("method", "last"), [("upgma", 11), ("wpgma", 12)])
def test_upgma_weighs_taxa_and_wpgma_clusters(file, scale, method, last, tmp_path):
    tree = ph.build_tree(CASES / f"{file}.tsv", method)
    assert tree.height[-1] / scale == pytest.approx(last, rel=1e-12)
    for extension in ("nwk", "xml", "nex"):
        ph.write_tree(tree, tmp_path / f"tree.{extension}")
        depths = ph.read_tree(tmp_path / f"tree.{extension}").depth[: len(tree)]
        np.testing.assert_allclose(depths / scale, last / 2, rtol=1e-12)


@pytest.mark.notes("tie")
def test_a_tie_gives_one_tree_and_one_note_in_every_row_order():
    table, trees = ph.read_distances(TIED).to_dataframe(), set()
    for order in map(list, permutations(table.index)):
        with pytest.warns(ph.Note, match='ties="merge"') as notes:
            trees.add(ph.to_newick(ph.build_tree(table.loc[order, order])))
        assert len(notes) == 1
    assert len(trees) == 1
    assert "(a:1,b:1)" in trees.pop()


@pytest.mark.parametrize(
    ("alias", "method"),
    [
        ("Average", "upgma"),
        ("unweighted-average", "upgma"),
        ("weighted", "wpgma"),
        ("mcquitty", "wpgma"),
        ("weighted-average", "wpgma"),
        ("UPGMC", "centroid"),
        ("unweighted-centroid", "centroid"),
        ("wpgmc", "median"),
        ("weighted-centroid", "median"),
        ("ward.D", "joint-between-within"),
        ("ward.D2", "ward"),
    ],
)
def test_other_programs_names_are_accepted(alias, method):
    assert ph.build_tree(ph.example("cities"), alias).name == method


def test_an_inversion_is_kept_with_a_note_unless_told_otherwise():
    triangle = ph.DistanceMatrix([1, 1.01, 1.02])
    with pytest.warns(ph.Note, match="inversion"):
        assert np.nanmin(ph.build_tree(triangle, "centroid").length) < 0
    assert np.nanmin(ph.build_tree(triangle, "centroid", no_negative=True).length) == 0
