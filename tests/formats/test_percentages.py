"""The distances of one file, and its support, are each on one scale."""

from io import StringIO

import numpy as np
import pytest

import phylohac as ph
from phylohac.formats.tables import sheet

MATRICES = {
    "square": ",a,b,c\na,0,{0},{1}\nb,{0},0,{2}\nc,{1},{2},0",
    "triangle": "a\nb,{0}\nc,{1},{2}",
    "list": "a,b,{0}\na,c,{1}\nb,c,{2}",
    "phylip": "3\na\nb {0}\nc {1} {2}",
    "wrapped phylip": "3\na 0 {0}\n {1}\nb {0} 0\n {2}\nc {1} {2}\n 0",
}


def distances(text, **options):
    return ph.read_distances(StringIO(text), **options).to_condensed().tolist()


@pytest.mark.parametrize("layout", MATRICES)
def test_distances_have_the_percent_sign_throughout(layout):
    text = MATRICES[layout].format
    assert distances(text("5%", "0", "9%")) == [0.05, 0, 0.09]
    for cells in ("5%", "7", "9"), ("5", "7", "9%"), ("5%", "0.7", "9%"):
        with pytest.raises(ph.InputError, match="must be on one scale"):
            distances(text(*cells))


def test_a_lone_percentage_is_found_in_any_block(monkeypatch):
    monkeypatch.setattr(sheet, "BLOCK_CHARACTERS", 20)
    pairs = "".join(f"t{i},t{j},7\n" for i in range(20) for j in range(i))
    with pytest.raises(ph.InputError, match="one is 7% and another is 7") as caught:
        distances(pairs[:-1] + "%")
    assert caught.value.line == 190


def test_the_half_that_is_not_read_may_have_another_scale():
    text = ",a,b,c\na,0,95%,93\nb,5,0,91%\nc,7,9,0"
    assert distances(text, triangle="lower") == [5, 7, 9]


def test_mega_has_no_percent_sign():
    with pytest.raises(ph.InputError, match="no percent sign"):
        distances("#mega\n!Title x;\n!Format DataType=Distance;\n#a\n#b\n#c\n5%\n7 9\n")


def supports(*labels, before=""):
    text = before + "".join("((A,B){},C,(D,E){});\n".format(*pair) for pair in labels)
    return [sorted(x.support[~np.isnan(x.support)]) for x in ph.read_trees(StringIO(text))]


def test_support_of_0_and_1_has_the_scale_of_its_file():
    assert supports((0, 1), (70, 95)) == [[0, 1], [70, 95]]
    assert supports((0, 1), (0.7, 0.95)) == [[0, 100], [70, 95]]
    assert supports((0.5, 1), (70, 95), before="[&support=percent]") == [[0.5, 1], [70, 95]]


def test_the_trees_of_two_programs_keep_their_own_scales():
    with pytest.warns(ph.Note, match="such as tree 2, is read as proportions"):
        assert supports((70, 95), (0.7, 0.95), (1, 1)) == [[70, 95], [70, 95], [100, 100]]


def test_phyloxml_has_one_scale_too():
    tips = "<clade><name>A</name></clade><clade><name>B</name></clade>"
    one = "<phylogeny><clade><clade><confidence>{}</confidence>{}</clade>{}</clade></phylogeny>"
    text = "".join(one.format(x, tips, "<clade><name>C</name></clade>") for x in (1, 95))
    trees = ph.read_trees(StringIO(f"<phyloxml>{text}</phyloxml>"))
    assert [np.nanmax(tree.support) for tree in trees] == [1, 95]
