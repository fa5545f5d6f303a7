"""What NEXUS declares about its matrix, and the forms that PAML adds to PHYLIP."""

import io

import pytest

import phylohac as ph
from phylohac.errors import Note

ROWS = {"seq1": "ATGAAACCC", "seq2": "ATGAAACCA"}


def rows(text, format=None):
    alignment = ph.read_alignment(io.StringIO(text), input_format=format)
    return {name: alignment[name] for name in alignment}


def nexus(matrix="seq1 ATGAAACCC\nseq2 ATGAAACCA", format="datatype=dna", inside="", after=""):
    head = f"#NEXUS\nbegin data; title one; dimensions ntax=2 nchar=9; format {format}; {inside}"
    return f"{head}\nmatrix {matrix};\nend;\nbegin assumptions; {after} end;"


@pytest.mark.parametrize(
    ("format", "alphabet"),
    [
        ("datatype=DNA", "dna"),
        ("datatype=rna", "dna"),
        ("datatype=Protein", "protein"),
        ("datatype=mixed(DNA:1-3, RNA:4-9)", "dna"),
        ("gap=-", None),
    ],
)
def test_the_declared_data_type(format, alphabet):
    assert ph.read_alignment(io.StringIO(nexus(format=format))).alphabet == alphabet


def test_dna_mixed_with_protein_is_refused():
    with pytest.raises(ph.InputError, match="mixed data"):
        rows(nexus(format="datatype=mixed(DNA:1-3,Protein:4-9)"))


@pytest.mark.parametrize(
    ("inside", "after", "left"),
    [
        ("eliminate 1-2;", "", "??GAAACCC"),
        ("", "exset * bad = 5-6 9;", "ATGA??CC?"),
        ("", "EXSET *bad=3 - .\\3;", "AT?AA?CC?"),
        ("", "charset 'a b' = 1 2; charset c = A_B 4; exset * bad = c .;", "??G?AACC?"),
        ("", "exset * bad (VECTOR) = 100 000 001;", "?TGAAACC?"),
        ("", "exset * bad (CHARACTERS = One) = 2;", "A?GAAACCC"),
        ("eliminate 1;", "exset * old = 2; exset * new = 3;", "?T?AAACCC"),
    ],
)
def test_sites_that_are_left_out_are_unknown(inside, after, left):
    with pytest.warns(Note, match=f"leaves out {left.count('?')} site"):
        assert rows(nexus(inside=inside, after=after))["seq1"] == left


@pytest.mark.parametrize(
    "after",
    ["exset bad = 1;", "exset * none = ;", "exset * x (characters=two) = 50;", "charset x = 1-99;"],
)
def test_sets_that_are_not_in_force_change_nothing(after):
    assert rows(nexus(after=after)) == ROWS


@pytest.mark.parametrize("members", ["10", "0", "5-2", "1-9\\0", "unknown"])
def test_a_set_that_cannot_be_followed_is_refused(members):
    with pytest.raises(ph.InputError, match="line 6: a set lists sites from 1 to 9"):
        rows(nexus(after=f"exset * bad = {members};"))


def test_a_dot_repeats_the_first_sequence_where_a_gap_is_another_symbol():
    assert rows(nexus("seq1 ATGAAACCC\nseq2 AT.AAACCA", "gap=-")) == ROWS
    assert rows(nexus("seq1 ATGAAACCC\nseq2 AT.AAACCA", "gap=."))["seq2"] == "AT-AAACCA"


def test_rows_that_share_a_line():
    assert rows(nexus("seq1 ATG AAA CCC seq2 ATGAAACCA")) == ROWS
    assert rows(nexus("a ATGAAACC{A G} b ATGAAACCA"))["a"] == "ATGAAACC?"


@pytest.mark.parametrize("format", ["interleave", "gap=-"])
def test_later_blocks_may_respell_a_name(format):
    found = rows(nexus("'H s' ATGA\nb ATGA\n\nH_s AACCC\nB AACCA", format))
    assert found == {"H s": "ATGAAACCC", "b": "ATGAAACCA"}


def test_two_taxa_that_differ_only_in_case_stay_apart():
    found = rows(nexus("b ATGA\nB ATGA\nb AACCC\nB AACCA", "interleave"))
    assert found == {"b": "ATGAAACCC", "B": "ATGAAACCA"}


@pytest.mark.parametrize(
    "text",
    [
        "2 9\nseq1\nATGAAACCC\nseq2\nATGAAACCA\n",
        "2 9\nseq1\nATG AAA   6\nCCC   9\nseq2\nATG AAA   6\nCCA   9\n",
        "2 9 I\nseq1\nseq2\n1\nATG AAA\n... ...\n7\nCCC\n..A\n",
        "2 9 G\nG 2 3 6\nseq1  ATGAAACCC\nseq2  ATGAAACCA\n",
        "2 9 G\nG3\n123123\n123\nseq1\nATGAAACCC\nseq2\nATGAAACCA\n",
    ],
)
def test_paml(text):
    assert rows(text, "phylip") == ROWS


def test_remarks_below_the_sequences_are_told_and_a_further_sequence_is_refused():
    text = "2 9\nseq1\nATGAAACCC\nseq2\nATGAAACCA\n\n"
    with pytest.warns(Note, match="from line 7"):
        assert rows(text + "Data of Brown et al. (1982).\n", "phylip") == ROWS
    with pytest.raises(ph.InputError, match="more follow"):
        rows(text + "seq3\nATGAAACCA\n", "phylip")


@pytest.mark.parametrize(
    ("first", "second", "differences"),
    [
        ("ATGAAACCCA", ".....C....", 1),
        ("ATGAAACCCA", "ATGAAACCG -", 1),
        ("..GAAACCCA", "ATGAAACG..", 1),
    ],
)
def test_phylip_rows_that_end_in_a_dot_or_a_dash_are_no_matrix(first, second, differences):
    matrix = ph.distances(io.StringIO(f"2 10\na  {first}\nb  {second}\n"), model="snps")
    assert matrix["a", "b"] == differences


def test_phylip_dots_are_gaps_if_the_first_sequence_has_them():
    assert rows("2 6\na  ..GAAA\nb  ATGA..\n") == {"a": "--GAAA", "b": "ATGA--"}


def test_a_taxon_without_a_row_is_told():
    taxa = "#NEXUS\nbegin taxa; taxlabels 'a 1' b c; end;"
    with pytest.warns(Note, match="no row for c of"):
        assert len(rows(f"{taxa} begin characters; dimensions nchar=2; matrix a_1 AC\nb AG")) == 2
