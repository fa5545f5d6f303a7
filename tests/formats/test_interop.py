import csv
import io
import pickle

import numpy as np
import pytest
from Bio import Align, AlignIO, Phylo, SeqIO
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

import phylohac as ph
from phylohac.formats.interop import as_alignment
from phylohac.formats.trees.ete import ete3
from tests.analyse.trees import ladder, taxa
from tests.formats.phylo import AWKWARD, decorated_tree, facts, tree, written
from tests.support import DATASETS


def merge_table(tree):
    return list(csv.reader(io.StringIO(written(tree, "merges")), delimiter="\t"))


@pytest.mark.parametrize("export", [ph.to_ete3, ph.to_biopython])
def test_everything_survives_another_library(export):
    for seed in range(60):
        original = decorated_tree(AWKWARD[: 1 + seed % 15], seed)
        assert facts(ph.as_tree(export(original))) == facts(original)


@pytest.mark.parametrize("export", [ph.to_ete3, ph.to_biopython])
def test_nothing_recurses(export):
    deep = ladder(taxa(5000))
    assert np.array_equal(ph.as_tree(export(deep)).parent, deep.parent)


def test_the_exports_work_in_their_libraries():
    ours = tree("((A:1,B:2)95:0.5,'C c':3);")
    node, phylo = ph.to_ete3(ours), ph.to_biopython(ours)
    assert node.get_distance("A", "C c") == phylo.distance("A", "C c") == 4.5
    assert node.get_common_ancestor("A", "B").support == 95
    assert phylo.common_ancestor("A", "B").confidence == 95


@pytest.mark.parametrize(
    "text", ["((A,B),C);", "((A:1,B:1):1,C:1);", "(((A,B)95,C),D);", "((A:1,B:2)X:1,C:2,D:1);"]
)
def test_other_libraries_trees_gain_nothing_that_their_text_lacks(text):
    theirs = ete3().Tree(text, format=int("X" in text)), Phylo.read(io.StringIO(text), "newick")
    assert [ph.to_newick(ph.as_tree(thing)) for thing in (*theirs, text)] == [text] * 3


def test_a_pickled_ete3_tree_gains_no_support():
    assert ph.as_tree(pickle.loads(pickle.dumps(ete3().Tree("((A:1,B:2):1,C:2);")))).support is None


def test_ete3_alone_would_change_names_and_round_lengths():
    node = ph.to_ete3(tree("('a:b':0.123456789,c:1);"))
    assert node.write(format=1) == "(a_b:0.123457,c:1);"
    assert ph.to_newick(ph.as_tree(node)) == "('a:b':0.123456789,c:1);"


@pytest.mark.parametrize("method", ["single", "average", "ward", "centroid"])
def test_linkage_matrices_are_scipys(method):
    distances = pdist(np.random.default_rng(1).random((30, 2)))
    names = taxa(30)[::-1]
    theirs = hierarchy.linkage(distances, method)
    ours = ph.build_tree(ph.DistanceMatrix(distances, names), method=method)
    np.testing.assert_allclose(ph.to_linkage(ours), theirs, rtol=1e-12)
    adopted = ph.as_tree(theirs, names=names)
    assert np.array_equal(ph.to_linkage(adopted), theirs)
    assert [x[0] for x in facts(adopted)[1]] == [x[0] for x in facts(ours)[1]]


def test_the_linkage_of_a_file_with_polytomies_and_lone_children(each_form):
    linkage = ph.to_linkage(tree("(((A:2,B:2,C:2):0.5):0.5,(D:1,E:1):2);"))
    assert linkage.tolist() == [[3, 4, 2, 2], [0, 1, 4, 2], [2, 6, 4, 3], [5, 7, 6, 5]]
    assert hierarchy.is_valid_linkage(linkage)


def test_tied_merges_in_every_export():
    matrix = ph.read_distances(DATASETS / "layouts" / "simple_list.txt")
    tied = ph.build_tree(matrix, ties="merge")
    assert merge_table(tied) == [
        ["step", "height", "height_max", "size", "children"],
        ["1", "2", "4", "3", "a,b,c"],
        ["2", "5", "5", "4", "#1,d"],
    ]
    assert ph.to_linkage(tied).tolist() == [[0, 1, 2, 2], [2, 4, 2, 3], [3, 5, 5, 4]]
    for format in "newick", "nexus", "phyloxml":
        assert ph.to_newick(tree(written(tied, format))) == "((a:1,b:1,c:1):1.5,d:2.5);"


def test_the_merge_table_tells_a_name_from_a_step():
    assert merge_table(tree("(('#1':1,'a,b':1):1,c:2);"))[1][4].endswith("'#1','a,b'")


@pytest.mark.parametrize(
    ("text", "reason"),
    [("(A:1,B:2,C:3);", "unrooted"), ("(A,B);", "lacks"), ("(A:1,B:2);", "from 1 to 2 below")],
)
def test_merges_need_an_ultrametric_tree(text, reason):
    for export in ph.to_linkage, merge_table:
        with pytest.raises(ph.InputError, match=f"(?s)needs a linkage tree.*{reason}"):
            export(tree(text))


@pytest.mark.parametrize(
    ("thing", "names", "message"),
    [
        ([[0, 0, 1, 2]], None, "joined once"),
        ([[0, 3, 1, 2], [1, 2, 1, 3]], None, "after it is made"),
        ([[0, 1, np.nan, 2]], None, "finite"),
        ([[0, 1, 1, 2]], "abc", "needs 2 names"),
        ("tree.nwk", None, "No such file"),
        ("(A,B);", "ab", "names="),
    ],
)
def test_what_is_no_tree(thing, names, message):
    with pytest.raises(ph.InputError, match=message):
        ph.as_tree(thing, names=names)


@pytest.mark.parametrize(
    "read", [AlignIO.read, Align.read, lambda *where: list(SeqIO.parse(*where))]
)
def test_biopython_alignments(read):
    alignment = as_alignment(read(io.StringIO(">b\nac-t\n>a\nACGN\n"), "fasta"))
    assert alignment.names == ("b", "a")
    assert alignment.letters.tobytes() == b"AC-TACGN"
