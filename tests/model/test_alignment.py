import doctest
import io
from dataclasses import replace

import numpy as np
import pytest
from Bio import Align, AlignIO, SeqIO

import phylohac as ph
from phylohac.formats.interop import as_alignment
from phylohac.model import alignment as module

SEQUENCES = {"a": "ATGAAA", "b": "ATGAAG", "c": "AT-AAC"}
FASTA = ">a Homo sapiens\nATGAAA\n>b\natgaag\n>c Pan\nAT-AAC\n"


def contents(alignment):
    return {name: alignment[name] for name in alignment}


@pytest.mark.parametrize(
    "make",
    [
        lambda: SEQUENCES,
        lambda: {name: text.lower().encode() for name, text in SEQUENCES.items()},
        lambda: SeqIO.parse(io.StringIO(FASTA), "fasta"),
        lambda: list(SeqIO.parse(io.StringIO(FASTA), "fasta")),
        lambda: SeqIO.to_dict(SeqIO.parse(io.StringIO(FASTA), "fasta")),
        lambda: AlignIO.read(io.StringIO(FASTA), "fasta"),
        lambda: Align.read(io.StringIO(FASTA), "fasta"),
        lambda: ph.Alignment(SEQUENCES),
    ],
)
def test_what_an_alignment_is_made_from(make):
    assert contents(ph.Alignment(make())) == contents(as_alignment(make())) == SEQUENCES


def test_a_dict_of_numbers_is_no_alignment():
    assert as_alignment({"a": [0, 1], "b": [1, 0]}) is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["genes.fasta"], "use read_alignment"),
        ([{"a": "AC", "b": "A"}], "one length"),
        ([{"a": "A1"}], "a holds '1'"),
        ([["a", "b"], ["AC"]], "as many sequences"),
        ([["a", "b"], ["ACGT", None]], "b has None"),
        ([SEQUENCES, None, "rna"], "unknown alphabet"),
    ],
)
def test_arguments_are_checked(arguments, message):
    with pytest.raises(ph.InputError, match=message):
        ph.Alignment(*arguments)


def test_the_caller_keeps_its_array_and_a_renamed_alignment_shares_one():
    letters = np.frombuffer(b"acgt", np.uint8).reshape(2, 2).copy()
    alignment = ph.Alignment(["x", "y"], letters)
    letters[0, 0] = ord("t")
    assert contents(alignment) == {"x": "AC", "y": "GT"}
    assert alignment.changed(names=("p", "q")).letters is alignment.letters


def test_indexing():
    alignment = replace(ph.read_alignment(io.StringIO(FASTA)), alphabet="dna")
    assert alignment.titles == ("a Homo sapiens", "b", "c Pan")
    assert ("a" in alignment, "d" in alignment) == (True, False)
    assert (alignment[-1], alignment["b", 3:], alignment[:, 5]) == ("AT-AAC", "AAG", "AGC")
    assert contents(alignment[:, 2::3]) == {"a": "GA", "b": "GG", "c": "-C"}
    assert contents(alignment[1:, [0, 5]]) == {"b": "AG", "c": "AC"}
    assert contents(alignment[np.array([True, False, False])]) == {"a": "ATGAAA"}
    part = alignment[["c", "a"]]
    assert (part.names, part.alphabet) == (("c", "a"), "dna")
    assert part.titles == ("c Pan", "a Homo sapiens")
    assert np.asarray(alignment).tolist() == [list(text) for text in SEQUENCES.values()]
    assert ph.distances(alignment[:, 2::3], model="snps")["a", "b"] == 1


@pytest.mark.parametrize(
    ("key", "message"),
    [("d", "names d"), (["a", "d"], "names d"), (("a", "b"), "a list"), (np.s_[:, 9:], "a site")],
)
def test_a_wrong_index_is_named(key, message):
    with pytest.raises(ph.InputError, match=message):
        ph.Alignment(SEQUENCES)[key]


def test_a_large_alignment_prints_its_corner():
    lines = repr(ph.Alignment({f"s{at}": "ACGT" * 100 for at in range(25)})).splitlines()
    assert lines[1] == f"s0   {'ACGT' * 15} ..."
    assert (len(lines), lines[-1]) == (22, "... and 5 more")


def test_the_docstring_s_example():
    assert doctest.testmod(module) == (0, 4)


def test_a_read_only_array_is_read_like_any_other():
    letters = np.frombuffer(b"acgtACGTACGTACGAacctACGA", np.uint8).reshape(3, 8)
    alignment = ph.Alignment(["a", "b", "c"], letters)
    assert [alignment[name] for name in "abc"] == ["ACGTACGT", "ACGTACGA", "ACCTACGA"]
    assert ph.distances(alignment, model="snps")["a", "c"] == 2
