"""Other programs read our Newick, marks and all, and we read what our first release wrote."""

import io
import shutil
import subprocess

import dendropy
import pytest
from Bio import Phylo

import phylohac as ph
from phylohac.formats.trees.ete import ete3
from tests.formats.phylo import needs_r, run_r, tree
from tests.support import CASES

NAMES = ["hCoV-19/Wuhan/1|EPI_1|2019", "b#2+%&@!?*~<>", "São", "d"]
PLAIN = "(({}:1,{}:2)90:1,{}:1,{}:3);".format(*NAMES)
MARKED = [
    "[&R] " + PLAIN,
    "[&U] (({}:1,{}:1):1,({}:1,{}:1):1);".format(*NAMES),
    "[&W 0.5] [&support=percent] " + PLAIN.replace(")90", ")0.5"),
    "[&labels=names] " + PLAIN.replace(")90", ")0.5"),
]


def by_ete3(text):
    return ete3().Tree(text).get_leaf_names()


def by_dendropy(text):
    found = dendropy.Tree.get(data=text, schema="newick", preserve_underscores=True)
    return [tip.taxon.label for tip in found.leaf_node_iter()]


def by_biopython(text):
    return [tip.name for tip in Phylo.read(io.StringIO(text), "newick").get_terminals()]


def by_scikit_bio(text):
    found = pytest.importorskip("skbio").TreeNode.read([text], "newick", convert_underscores=False)
    return [tip.name for tip in found.tips()]


@pytest.mark.parametrize("reader", [by_ete3, by_dendropy, by_biopython, by_scikit_bio])
def test_python_libraries_find_the_names(reader):
    for text in PLAIN, *MARKED:
        assert reader(ph.to_newick(tree(text))) == NAMES


@needs_r
def test_ape_finds_the_names(tmp_path):
    ph.write_tree([tree(text.replace("ã", "a")) for text in (PLAIN, *MARKED)], tmp_path / "t.nwk")
    printed = run_r('for (tree in ape::read.tree("t.nwk")) cat(tree$tip.label, "")', tmp_path)
    assert printed.split() == [name.replace("ã", "a") for name in NAMES] * 5


@pytest.mark.skipif(not shutil.which("fasttree"), reason="FastTree is not installed")
def test_fasttree_starts_from_our_tree(tmp_path):
    rows = zip(NAMES, ["ACGTAA", "ACGTAC", "ACGGGC", "TCGGGC"], strict=True)
    (tmp_path / "a.fa").write_text("".join(f">{x}\n{row}\n" for x, row in rows), encoding="utf-8")
    ph.write_tree(
        ph.build_tree(ph.distances(tmp_path / "a.fa", model="p"), "nj"), tmp_path / "t.nwk"
    )
    command = ["fasttree", "-nt", "-noml", "-intree", "t.nwk", "a.fa"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
    assert set(tree(done.stdout).names) == set(NAMES)


def test_a_tag_on_another_node_is_no_mark():
    assert not tree("(A,B,C[&&NHX:rooted=yes]) ;").rooted
    assert tree("(A,B,C):0[&&NHX:rooted=yes] ;").rooted


@pytest.mark.parametrize("extension", ["nwk", "nex", "xml"])
def test_files_of_the_first_release_read_back_whole(extension):
    trees = ph.read_trees(CASES.parent / "released" / "trees" / f"marked.{extension}")
    assert [ph.to_newick(found) for found in trees] == [
        "((A:1,B:2)90:1,C:1,D:3)[&&NHX:rooted=yes];",
        "((A:1,B:1):1,C:2)[&&NHX:rooted=no];",
        "((A,B)'14'[&&NHX:B=80],(C,D)80/95,E)0.5[&&NHX:labels=names];",
        "((A,B)0.5,(C,D)1,E)[&&NHX:rooted=yes:scale=percent];",
        "((a/1:1,b|2:1)Apes:1[&&NHX:B=95],'it''s':2.5);",
    ]
