"""Every tree format: public files, round trips, and other programs reading what we write."""

import io
import shutil
import subprocess
from dataclasses import replace

import dendropy
import numpy as np
import pytest
from Bio import Phylo
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import phylohac as ph
from tests.analyse.trees import below, ladder, random_tree, taxa
from tests.formats.phylo import (
    AWKWARD,
    decorated_tree,
    facts,
    manifest,
    needs_r,
    path_length,
    run_r,
    tree,
    written,
)
from tests.support import CASES, CORPUS, DATASETS, needs_corpus

each_format = pytest.mark.parametrize("format", ["newick", "nexus", "phyloxml"])


def lengths_by_clade(tree):
    return dict(zip(below(tree)[:-1], tree.length.tolist(), strict=False))


@pytest.mark.parametrize("row", manifest("trees"))
def test_public_files(row):
    trees = ph.read_trees(CORPUS / row["file"])
    assert (len(trees[0]), len(trees)) == (int(row["count"]), int(row["size"]))
    length = path_length(trees[0], row["name_a"], row["name_b"])
    assert length == pytest.approx(float(row["value"] or "nan"), rel=1e-11, nan_ok=True)


@each_format
def test_everything_survives_a_round_trip(format):
    for seed in range(80):
        original = decorated_tree(AWKWARD[: 1 + seed % 15], seed)
        assert facts(tree(written(original, format))) == facts(original)


@each_format
@given(
    names=st.lists(
        st.text("ab1 _'\"\\()[],:;=#>&<é\t", min_size=1, max_size=6).filter(
            lambda x: x == x.strip()
        ),
        min_size=1,
        max_size=5,
        unique=True,
    )
)
def test_any_names_survive_a_round_trip(format, names):
    original = replace(random_tree(names, 1), name=names[0])
    assert facts(tree(written(original, format))) == facts(original)


@each_format
def test_several_trees_in_a_file(format):
    trees = [decorated_tree(taxa(n), n) for n in (5, 5, 8)]
    again = ph.read_trees(io.StringIO(written(trees, format)))
    assert list(map(facts, again)) == list(map(facts, trees))


@each_format
def test_tiny_lengths_are_kept(format):
    built = ph.build_tree(ph.read_distances(CASES / "tiny_distances.tsv"))
    assert lengths_by_clade(tree(written(built, format))) == lengths_by_clade(built)


@pytest.mark.parametrize("format", ["newick", "nexus", "phyloxml", "merges"])
def test_the_bytes_do_not_depend_on_the_order_of_rows(format):
    matrix = ph.read_distances(DATASETS / "primates.tsv")
    backwards = ph.DistanceMatrix(matrix.to_numpy()[::-1, ::-1], matrix.names[::-1])
    assert written(ph.build_tree(matrix), format) == written(ph.build_tree(backwards), format)


@each_format
def test_a_ladder_of_100_000_tips(format):
    deep = ladder(taxa(100_000))
    again = tree(written(deep, format))
    assert again.names == deep.names
    assert np.array_equal(again.parent, deep.parent)


@pytest.mark.parametrize("format", ["newick", "nexus"])
def test_dendropy_reads_what_we_write(format):
    ours = random_tree(AWKWARD, 3, widest=4)
    theirs = dendropy.Tree.get(data=written(ours, format), schema=format, preserve_underscores=True)
    assert lengths_by_clade(ours) == {
        frozenset(tip.taxon.label for tip in node.leaf_iter()): node.edge.length
        for node in theirs
        if node.parent_node
    }


@each_format
def test_biopython_reads_what_we_write(format):
    names = AWKWARD if format == "phyloxml" else [*taxa(9), "Homo_sapiens", "M.mulatta"]
    ours = random_tree(names, 4, widest=4)
    theirs = Phylo.read(io.StringIO(written(ours, format)), format)
    assert lengths_by_clade(ours) == {
        frozenset(tip.name for tip in clade.get_terminals()): clade.branch_length
        for clade in theirs.find_clades()
        if clade is not theirs.root
    }


@needs_r
def test_ape_reads_what_we_write(tmp_path):
    ours = tree("((A_1:0.1,B:0.25)0.005:1e-09,(C:2,(D.x:1,E:1,F:1)0.01:1):3);")
    for name in "tree.nwk", "tree.nex":
        ph.write_tree(ours, tmp_path / name)
    printed = run_r(
        """for (tree in list(ape::read.tree("tree.nwk"), ape::read.nexus("tree.nex")))
        cat(ape::write.tree(tree), "\\n")""",
        tmp_path,
    )
    assert printed.split() == ["((A_1:0.1,B:0.25)0.5:1e-09,(C:2,(D.x:1,E:1,F:1)1:1):3);"] * 2


@pytest.mark.skipif(not shutil.which("phylip"), reason="PHYLIP is not installed")
def test_phylip_reads_what_we_write(tmp_path):
    texts = "(A:1,B:1,(C:1,(D:1,E:1):1)90:1e-05);", "(A:1,B:1,(C:1,(D:1,E:2):1):0.5);"
    ph.write_tree([tree(text) for text in texts], tmp_path / "intree")
    subprocess.run(
        ["phylip", "treedist"], input=b"Y\n", cwd=tmp_path, capture_output=True, timeout=20
    )
    score = (tmp_path / "outfile").read_text(encoding="ascii").split()[-1]
    assert float(score) == pytest.approx(np.hypot(0.5 - 1e-5, 1), abs=1e-6)


@needs_corpus
@pytest.mark.parametrize("version", ["1.10", "1.20"])
def test_phyloxml_is_valid(version):
    schema = etree.XMLSchema(file=str(CORPUS / "schemas" / f"phyloxml-{version}.xsd"))
    trees = [replace(decorated_tree(AWKWARD[: 1 + x], x), name="R&D " * x) for x in range(15)]
    schema.assertValid(etree.fromstring(written(trees, "phyloxml").encode()))
