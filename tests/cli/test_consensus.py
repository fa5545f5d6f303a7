from pathlib import Path

import dendropy
import pytest

import phylohac as ph
from phylohac.formats.trees.newick import parse_newick
from tests.analyse.trees import groups_of
from tests.support import CORPUS, needs_corpus

TREES = "((A,C),B,(D,E));\n" + "((A,B),C,(D,E));\n" * 3


@pytest.mark.notes("burn-in")
@pytest.mark.parametrize(
    ("options", "newick"),
    [
        ([], "(A,B,(C,(D,E)100)75);"),
        (["--min-frequency", 1], "(A,B,C,(D,E)100);"),
        (["--min-frequency", 1, "--burnin", 0.25], "(A,B,(C,(D,E)100)100);"),
        (["--outgroup", "E"], "((((A,B)75,C)100,D),E);"),
        (["--rooted"], "((A,B)75,C,(D,E)100)[&&NHX:rooted=yes];"),
    ],
)
def test_rules_burnin_and_rooting(run, options, newick):
    assert run("consensus", "-", *options, input=TREES).stdout.strip() == newick


def test_the_extension_picks_the_format(run):
    assert run("consensus", "-", "-o", "out.xml", input=TREES).exit_code == 0
    assert "<phyloxml" in Path("out.xml").read_text(encoding="utf-8")
    assert groups_of(ph.read_tree("out.xml"), rooted=False) == {frozenset("DE"), frozenset("CDE")}


@pytest.mark.notes("burn-in")
def test_a_tree_with_other_taxa_is_named_with_its_file(run):
    Path("sample.nwk").write_text(TREES + "((A,B),C,(D,F));", encoding="utf-8")
    result = run("consensus", "sample.nwk", "--burnin", 0.4)
    assert result.exit_code == 1
    assert "sample.nwk" in result.stderr
    assert "tree 5 lacks E, and adds F" in result.stderr


def test_a_count_for_a_share_is_refused_before_reading(run):
    result = run("consensus", "absent.nwk", "--burnin", 1000)
    assert result.exit_code == 2
    assert "0.25" in result.stderr


@pytest.mark.notes("burn-in")
@needs_corpus
def test_a_mrbayes_sample_agrees_with_dendropy(run):
    path = CORPUS / "trees" / "pythonidae_mrbayes_run.t"
    (tree,) = parse_newick(run("consensus", path, "--burnin", 0.26).stdout)
    sample = dendropy.TreeList.get(
        path=path, schema="nexus", tree_offset=26, preserve_underscores=True
    )
    text = sample.consensus(min_freq=0.5).as_string("newick", unquoted_underscores=True)
    (theirs,) = parse_newick(text)
    assert groups_of(tree, rooted=False) == groups_of(theirs, rooted=False)
