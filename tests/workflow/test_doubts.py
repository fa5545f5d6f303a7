"""Inputs that could pass for something else get the right result, or say what was assumed."""

from io import StringIO

import numpy as np
import pytest

import phylohac as ph
from phylohac.build.linkage.single import minimum_spanning_tree
from phylohac.draw.network import identical_kinds, network_of
from tests.measure.alignments import related
from tests.support import DATASETS


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_disc_holds_only_samples_that_are_identical_to_each_other():
    ends = {"a1": "AA", "a2": "AA", "b1": "CC", "b2": "CC", "poor": "NN"}
    sequences = {name: "ACGT" * 5 + end for name, end in ends.items()}
    matrix = ph.distances(sequences, model="snps")
    edges = minimum_spanning_tree(matrix)
    tree = 5, edges.low, edges.high, edges.distance
    node = network_of(*tree, identical_kinds(network_of(*tree), matrix)).node_of
    assert not np.asarray(matrix)[node[:, None] == node].any()
    assert (node[0], node[2]) == (node[1], node[3])
    figure = ph.plot(sequences, kind="mst", model="snps")
    assert "0" in [text.get_text() for axes in figure.axes for text in axes.texts]


@pytest.mark.notes("kmers")
def test_k_mers_say_what_a_genome_is_where_files_are_joined(tmp_path):
    (folder := tmp_path / "genomes").mkdir()
    contigs = list(related(4, 400, change=0.02).items())
    for path, records in (tmp_path / "one.fa", contigs[:2]), (folder / "two.fa", contigs[2:]):
        path.write_text("".join(f">{name}\n{text}\n" for name, text in records))
    with pytest.warns(ph.Note, match="each FASTA record is taken as a genome"):
        assert len(ph.distances(tmp_path / "one.fa", add=folder / "two.fa", model="kmer")) == 4
    with pytest.warns(ph.Note, match="2 records of one are taken as the contigs"):
        assert ph.nearest(tmp_path / "one.fa", folder, model="kmer")["name"].tolist() == ["one"]


@pytest.mark.notes("kmers")
def test_a_neighbour_by_chance_k_mers_is_doubted():
    with pytest.warns(ph.Note, match="unreliable"):
        ph.nearest(related(3, 3000, change=0.5), model="kmer", kmer=9)


def test_an_rtab_that_is_not_transposed_is_doubted():
    with pytest.warns(ph.Note, match="between genes"):
        ph.distances(StringIO("Gene\ta\tb\ndnaA\t1\t1\nmecA\t1\t0\n"), metric="jaccard")


def test_a_label_is_one_group_in_either_unicode_form():
    labels = {"1": "Esp\u00e8ce", "2": "Espe\u0300ce", "3": "b", "4": "b"}
    with pytest.warns(ph.Note):
        assert ph.groups(ph.DistanceMatrix([1, 9, 9, 9, 9, 1]), labels)["size"].tolist() == [2, 2]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["dist", "--within", 0.2, "-o", "pairs.phy"], "cannot be written as phylip"),
        (["plot", "--min-support", 0.7, "-o", "tree.svg"], "Did you mean 70?"),
    ],
)
def test_a_request_that_cannot_be_meant_is_refused(run, words, cause):
    result = run(words[0], DATASETS / "primates.tsv", *words[1:])
    assert (result.exit_code, cause in result.stderr) == (2, True)
