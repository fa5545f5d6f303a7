import io
import re

import numpy as np
import pytest

import phylohac as ph
from tests.formats.phylo import AWKWARD, needs_r, run_r, tree
from tests.support import CASES, CORPUS, needs_corpus

SQUARE = [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]
MEGA = "#mega\n!Title x;\n!Format DataType=Distance {};\n#a\n#b_{{group}}\n[3] #c\n#d\n\n{}\n"


def nexus(format, matrix):
    return (
        "#NEXUS\nbegin taxa; dimensions ntax=4; taxlabels a b c d; end;\n"
        f"begin distances; format {format};\nmatrix\n{matrix}\n;\nend;"
    )


def distances(text):
    return ph.read_distances(io.StringIO(text))


@needs_corpus
def test_each_public_layout():
    text = (CORPUS / "distances" / "nexus_ten_layouts.nex").read_text(encoding="utf-8")
    start, *blocks = re.split("(?=begin distances)", text)
    found = [
        distances(start + block)["taxon_4", "taxon_7"] for block in blocks if "=both" not in block
    ]
    assert found == [19, 19, 21, 21] * 2


@pytest.mark.parametrize(
    "text",
    [
        nexus("", "a 0 b 1 0 c 2 4 0\nd 3 5\n6 0"),
        nexus("nodiagonal", "a\nb 1\nc 2 4\nd 3,0 5 6"),
        nexus("Triangle = Upper Labels = No", "0 1 2 3 0 4 5 0 6 0"),
        nexus("triangle=upper nodiagonal labels=right", "1 2 3 a\n4 5 b\n6 c\nd"),
        nexus("triangle=both nodiagonal", "a 1 2 3\nb 1 4 5\nc 2 4 6\nd 3 5 6"),
        nexus("interleave", "a 0\nb 1 0\nc 2 4\nd 3 5\n\nc 0\nd 6 0"),
        nexus("triangle=both missing=x", "a 0 x 2 3\nb 1 0 4 5\nc 2 4 0 6\nd 3 5 6 0"),
        MEGA.format("", "[1]\n[2] 1\n[3] 2 4\n[4] 3 5 6"),
        MEGA.format("", "1 2 3\n4 5\n6"),
        MEGA.format("", "1\n2 4\n3 5 6\n\nTable. Estimates of Divergence\n1. Tamura K. (2004)"),
        MEGA.format("DataFormat=UpperRight", "1 2\n3 4 5 6"),
        "#mega\nTITLE: old\n#a\n#b\n#c\n#d\n1.0\n2.0 4.0\n3.0 5.0 6.0",
    ],
)
def test_layouts(text):
    matrix = distances(text)
    assert matrix.names == tuple("abcd")
    assert matrix.to_numpy().tolist() == SQUARE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (nexus("", "a\nb 1\nc 2 4\nd 3 5 6"), "a distance must be a number, not 'b'"),
        (nexus("", "a 0\nb 1 0\nc 2 4 0"), "row 4 has too few"),
        (nexus("", "a 0\nb 1 0\nc 2 4 0\nd 3 5 6 0\ne 1"), "line 9: (?s:.*)more follows"),
        (nexus("", "a 0\nb ? 0\nc 2 4 0\nd 3 5 6 0"), "fill="),
        (nexus("triangle=left", "a 0"), "LOWER, UPPER or BOTH"),
        ("#NEXUS\nbegin distances; dimensions ntax=1000000000; matrix a 0; end;", "too short"),
        (MEGA.format("", "1\n2 4\n3 5"), "has 6 distances, but there are 5"),
        (MEGA.format("", "1 2 3 4 5 6"), "DataFormat=LowerLeft"),
        (MEGA.format("", "1\nn/c 4\n3 5 6"), "fill="),
    ],
)
def test_errors(text, message):
    with pytest.raises(ph.InputError, match=message):
        distances(text)


def test_distances_survive_a_round_trip(tmp_path):
    names = [*AWKWARD, "end", "a-b", "2"]
    matrix = ph.DistanceMatrix(np.random.default_rng(1).random(153) ** 20, names)
    ph.write_distances(matrix, tmp_path / "d.nex")
    again = ph.read_distances(tmp_path / "d.nex")
    assert again.names == matrix.names
    assert np.array_equal(again.packed, matrix.packed)


@needs_r
def test_phangorn_reads_our_distances(tmp_path):
    matrix = ph.read_distances(CASES / "tiny_distances.tsv")
    ph.write_distances(matrix, tmp_path / "d.nex")
    code = 'd <- phangorn::read.nexus.dist("d.nex"); cat(labels(d), sprintf("%.17g", d))'
    words, n = run_r(code, tmp_path, "phangorn").split(), len(matrix)
    assert tuple(words[:n]) == matrix.names
    np.testing.assert_allclose(np.array(words[n:], float), matrix.to_condensed(), rtol=1e-15)


@pytest.mark.parametrize(
    "block",
    [
        "translate 1 A, 2 'B b',\n3 C;\ntree * one [&lnP=-1.5] = [&U] ((1,2),3);",
        "translate x A,y 'B b',z C; UTREE 'one'=((x,y),z);",
        "[a ; in 'a comment] tree one = [&U] ((1,'B b'),3);",
    ],
)
def test_tips_by_key_name_or_number(block):
    found = tree(f"#NEXUS\nbegin taxa; taxlabels A 'B b' C; end;\nBegin Trees; {block}")
    assert (found.name, ph.to_newick(found)) == ("one", "((A,'B b'),C)[&&NHX:rooted=no];")


def test_an_error_in_a_tree_has_the_line_of_the_file():
    with pytest.raises(ph.InputError, match="line 6: a colon"):
        tree("#NEXUS\nbegin trees;\ntree a = (A,\nB);\ntree b =\n(A:x,B);\nend;")


def test_one_file_gives_each_kind_that_it_holds():
    text = nexus("", "a 0 b 1 0 c 2 4 0 d 3 5 6 0") + (
        "begin data; dimensions nchar=1; matrix\na A\nb C\nc G\nd T; end;"
        "begin trees; tree t = ((1,2),(3,4)); end;"
    )
    for read in ph.read_distances, ph.read_alignment, ph.read_tree:
        assert read(io.StringIO(text)).names == tuple("abcd")
