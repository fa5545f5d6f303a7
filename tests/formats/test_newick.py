import subprocess
import sys

import numpy as np
import pytest

import phylohac as ph
from phylohac.formats.trees import newick_reader
from phylohac.formats.trees.newick import parse_newick
from phylohac.runtime.settings import running
from tests.analyse.trees import random_tree, taxa
from tests.formats.phylo import tree

CLEAN = "((A:1,B:2.5)95:0.5,C:3);"


@pytest.mark.notes("decimal-commas", "support-pair")
@pytest.mark.parametrize(
    "text",
    [
        "((A:1,B:2.5)95:0.5,C:3)",
        " ( ( A : 1 ,\tB : 2.5 ) 95 : 0.5 , C : 3 ) ; \n\n",
        "(\r\n(\r\nA:1,\r\nB:2.\r\n5)\r\n9\r\n5:0.5,C:3);",
        "[a (b, 'c); [nested]]((A[x]:1,[y]B:[z]2.5)95:0.5[w],C:3)[v];[end]",
        "(('A':1e0,\"B\":25E-1)0.95:+.5,C:3.);",
        "((A:1,B:2.5):0.5[95],C:3);",
        "((A:1[&&NHX:S=x],B:2.5):0.5[&&NHX:S=y:B=95],C:3);",
        "((A:1,B:2.5)[&height={1,2},posterior=0.95]:[&rate=2]0.5,C:3);",
        '((A:1,B:2.5)[&prob=9.5e-01,prob_stddev=0.1,prob(percent)="95"]:0.5,C:3);',
        "((A:1,B:2.5)80.5/95:0.5,C:3);",
        "((A:1,B:2.5)/95:0.5,C:3)100;",
        "Primates (mtDNA), 2020; draft\n\n((A:1,B:2.5)95:0.5,C:3);",
        "1\n((A:1,B:2.5)95:0.5,C:3);",
        "tree1((A:1,B:2.5)95:0.5,C:3);",
        '"x"\n"((A:1,B:2.5)95:0.5,C:3);"\n',
        "((A:1,B:2,5)0,95:0,5,C:3);",
    ],
)
def test_dialects_give_the_clean_tree(text, each_form):
    assert ph.to_newick(tree(text)) == CLEAN


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("'it''s'", "it's"),
        (r"'it\'s'", "it's"),
        (r"'5\''", "5'"),
        (r"'a\'", "a\\"),
        (r"'a\''b'", r"a\'b"),
        ("O'Brien", "O'Brien"),
        ("Homo sapiens ", "Homo sapiens"),
        ("a_b", "a_b"),
        ("'[x] (y):z;'", "[x] (y):z;"),
        ("007", "007"),
        ("São", "São"),
    ],
)
def test_labels(label, name, each_form):
    assert tree(f"({label}:1,'other one':1);").names == (name, "other one")


def test_empty_cells_after_a_tree():
    assert ph.to_newick(tree("Apes,,,,\n((A,B),C);,,\n")) == "((A,B),C);"


def test_numeric_tips_after_whole_lengths_are_not_decimal_commas():
    assert tree("((1,2):1,3);").names == ("1", "2", "3")
    assert tree("(1:1,2:1,3:5);").names == ("1", "2", "3")


def test_tips_without_any_names_are_numbered():
    assert tree("(,(,));").names == ("1", "2", "3")


@pytest.mark.parametrize(
    ("text", "rooted"),
    [
        ("((A,B),C);", True),
        ("(((A,B),C));", True),
        ("(A,B,C);", False),
        ("((A,B,C));", False),
        ("(A:1,B:1,C:1);", True),
        ("(A:1,B:1,C:2);", False),
        ("[&R](A,B,C);", True),
        ("[&u] ((A,B),C);", False),
    ],
)
def test_rooting_is_read_and_is_written_only_where_the_shape_misleads(text, rooted, each_form):
    assert tree(text).rooted is rooted
    mark = f"[&&NHX:rooted={'yes' if rooted else 'no'}]" * text.startswith("[")
    assert ph.to_newick(tree(text)) == f"{text[text.index('(') : -1]}{mark};"


def test_a_label_may_hold_support_and_a_name():
    found = tree("((A,B)'100.0:p__X; c__Y',C)d__Z;")
    assert found.support[3] == 100
    assert found.labels == {3: "p__X; c__Y", 4: "d__Z"}


def test_node_numbers_past_100_are_names_and_not_support():
    found = tree("(((A,B)99,C)101,D)102;")
    assert found.support is None
    assert sorted(found.labels.values()) == ["101", "102", "99"]


def test_proportions_become_round_percentages():
    assert tree("(((A,B)0.57,C)1,D);").support[4:6].tolist() == [57, 100]


def test_trees_of_the_same_tips_share_their_names_and_keep_their_order(each_form):
    texts = ["((A,B),C);", "(C,('B',A));", "(C,(D,A));", "((A,D),C);", "(A,B);"]
    trees = parse_newick("\n".join(texts))
    assert [ph.to_newick(found) for found in trees] == [x.replace("'", "") for x in texts]
    assert trees[0].names is trees[1].names


def test_one_tree_a_line_needs_no_semicolons():
    assert len(parse_newick("((A,B),C)\n((A,C),B)\n")) == 2


def test_lengths_of_any_size_are_exact(each_form):
    lengths = ["1e-300", "9007199254740993", "0.24240784786309346743", "-1.7976931348623157e308"]
    found = tree("(" + ",".join(f"t{at}:{x}" for at, x in enumerate(lengths)) + ");")
    assert found.length[:-1].tolist() == [float(x) for x in lengths]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("((A,B),\nC;", "line 2: parentheses must balance"),
        ("((A,B),C));", "parentheses must balance"),
        ("((A,B),(C", "parentheses must balance"),
        ("((A,B)(C,D));", "a comma, a parenthesis or a semicolon"),
        ("(A,\n\n'B,C);", "line 3: the quoted name"),
        ("(A,B[c,D);", "must close with"),
        ("(chr1:100-200,B);", "not by '100-200"),
        ("(A:1e999,B:1);", "branch length"),
        ("(A:nano,B:1);", "branch length"),
        ("(A,B,C);\n(A,B,A);", "line 2: names must be distinct"),
        ("(A,,C);", "needs a name"),
        ("(A,B);\nsome prose", "line 2"),
        ("(A,B\0);", "NUL"),
        (f"({'x' * 10_001},B);", "10,000 characters"),
        ("[nothing]", "no tree"),
    ],
)
def test_errors_name_the_line_and_the_rule(text, message, each_form):
    with pytest.raises(ph.InputError, match=message):
        parse_newick(text)


@pytest.mark.parametrize("text", ["(" * 60 + "A" + ")" * 60 + ";", "(" + "," * 60 + ");"])
def test_the_limit_on_tips_and_levels(text, monkeypatch):
    monkeypatch.setattr(newick_reader, "MAX_NAMES", 50)
    with pytest.raises(ph.InputError, match="may have 50 tips"):
        parse_newick(text)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("awkward", [None, 0, 11])
def test_batches_give_the_same_trees_wherever_they_are_cut(threads, awkward, monkeypatch):
    texts = [ph.to_newick(random_tree(taxa(6), seed)) for seed in range(20)]
    if awkward is not None:
        texts[awkward] = texts[awkward].replace("t1", "'t;1'").replace("t2", "'t;2'")
    monkeypatch.setattr(newick_reader, "_BYTES_A_BATCH", 300)
    with running(threads):
        assert [ph.to_newick(found) for found in parse_newick("\n".join(texts))] == texts
        texts[15] = texts[15].replace(":", ":x")
        with pytest.raises(ph.InputError, match="line 16: a colon"):
            parse_newick("\n".join(texts))


def test_a_name_with_a_line_break_is_refused_and_not_changed():
    broken = ph.as_tree(np.array([[0, 1, 1, 2]]), names=["a\nb", "c"])
    for export in ph.to_newick, ph.to_phyloxml:
        with pytest.raises(ph.InputError, match="one line"):
            export(broken)


def test_small_files_import_nothing_heavy_and_ete3_says_nothing(tmp_path):
    code = """
import io, sys, phylohac as ph
tree = ph.read_tree(io.StringIO("((A:1,B:1):1,C:2);"))
ph.read_alignment(io.StringIO(">a\\nACGT\\n>b\\nACGA\\n"))
print([name for name in ("numba", "Bio", "ete3", "pandas", "scipy") if name in sys.modules])
sys.pycache_prefix, sys.modules["scipy"] = sys.argv[1], None  # ete3 warns as it is compiled.
print(ph.to_newick(tree))
"""
    command = [sys.executable, "-W", "default", "-c", code, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[]\n((A:1,B:1):1,C:2);\n", "")
