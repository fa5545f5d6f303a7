"""Mash distances between unaligned sequences."""

import gzip
import io
import random
import re
from itertools import combinations
from math import log
from pathlib import Path

import numpy as np
import pytest

import phylohac as ph
from phylohac.errors import recorded
from phylohac.inputs.loading import load
from phylohac.measure.kmers import sketching
from tests.support import expected

pytestmark = pytest.mark.notes("kmers")
ASSEMBLIES = Path("/usr/share/doc/ragout/examples")


def pairs(matrix):
    return np.asarray(matrix)[np.triu_indices(len(matrix.names), 1)].tolist()


def other_strand(sequence):
    return sequence[::-1].translate(str.maketrans("ACGT", "TGCA"))


def by_definition(sequences, k):
    """A sequence's contigs have blanks between them."""
    runs = [re.findall("[ACGT]+", one.upper().replace("-", "")) for one in sequences]
    words = [{run[at : at + k] for run in one for at in range(len(run) - k + 1)} for one in runs]
    sets = [{min(word, other_strand(word)) for word in one} for one in words]
    indices = [len(a & b) / len(a | b) for a, b in combinations(sets, 2)]
    return [-log(2 * j / (1 + j)) / k for j in indices]


def relatives(n, size, rate=0.01, seed=1):
    """Each comes from an earlier one, so that some k-mers are common and others rare."""
    rng = random.Random(seed)
    sequences = [rng.choices("ACGT", k=size)]
    while len(sequences) < n:
        sequences.append(child := list(rng.choice(sequences)))
        for at in rng.sample(range(size), int(rate * size)):
            child[at] = rng.choice("ACGT")
    return {f"g{at}": "".join(one) for at, one in enumerate(sequences)}


def fasta(contigs, width=60):
    wrapped = [re.sub(f"(.{{{width}}})", r"\1\n", contig) for contig in contigs.split()]
    return "".join(f">c{at} {'ACGT' * 9}\n{text}\n" for at, text in enumerate(wrapped))


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "genomes").mkdir()
    for name, sequence in relatives(4, 900).items():
        (path / f"{name}.fna").write_text(fasta(f"{sequence[:400]} {sequence[400:]}"))
    return path


@pytest.mark.parametrize("k", [1, 8, 11, 32])
@pytest.mark.notes("unequal-lengths")
def test_small_sequences_get_the_exact_formula(k, each_form):
    sequences = relatives(5, 400)
    sequences["g1"] = sequences["g1"][:90].lower() + "NRN" + sequences["g1"][90:330]
    sequences["g2"] = sequences["g2"][:50] + "--" + sequences["g2"][50:] + "A" * 40
    found = pairs(ph.distances(sequences, model="kmer", kmer=k))
    assert found == pytest.approx(by_definition(sequences.values(), k), abs=1e-14)


def test_common_and_rare_kmers_add_up_in_any_block_and_subset(each_form):
    sequences = relatives(100, 300, rate=0.005)
    held = load(sequences, {"model": "kmer"}).content
    assert len(held.sharing.holders)
    assert len(held.sharing.common)
    kept = np.array([70, 3, 41, 99, 12])
    tile, part = held.tile(kept, range(30, 80)), held.take(kept).matrix
    assert pairs(held.matrix) == pytest.approx(by_definition(sequences.values(), 11), abs=1e-14)
    np.testing.assert_array_equal(tile, np.asarray(held.matrix)[kept, 30:80])
    np.testing.assert_array_equal(part, np.asarray(held.matrix)[np.ix_(kept, kept)])


@pytest.mark.parametrize("block", [1, 7, 2**17])
def test_files_are_taxa_and_no_kmer_spans_two_contigs(block, tmp_path, monkeypatch, each_form):
    monkeypatch.setattr(sketching, "BLOCK", block)
    genomes = [f"{x[:70]} {x[70:75]} {x[75:]}" for x in relatives(3, 200, 0.02).values()]
    (tmp_path / "GCF_1.2_x.fna.gz").write_bytes(gzip.compress(fasta(genomes[0], 3).encode()))
    (tmp_path / "b2.FA").write_bytes(fasta(genomes[1]).replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "b10.fasta").write_text("A GATTACA title\n" + fasta(genomes[2], 11).lower())
    matrix = ph.distances(tmp_path, model="kmer")
    assert matrix.names == ("GCF_1.2_x", "b2", "b10")
    assert pairs(matrix) == pytest.approx(by_definition(genomes, 11), abs=1e-14)


def test_strand_and_starting_point_hardly_count():
    (one,) = relatives(1, 16_000).values()
    text = f">a\n{one}\n>turned\n{other_strand(one)}\n>rotated\n{one[5000:] + one[:5000]}\n"
    matrix = ph.distances(io.StringIO(text), model="kmer")
    assert repr(matrix["a", "turned"]) == "0.0"
    assert matrix["a", "rotated"] < 1 / 15_000


@pytest.mark.notes("low-coverage", "unequal-lengths")
def test_sketches_of_different_levels_are_compared_at_the_higher(monkeypatch):
    monkeypatch.setattr(sketching, "MOST_KEPT_WHOLE", 16_000)
    monkeypatch.setattr(sketching, "FEWEST_SAMPLED", 4_000)
    sequences = relatives(3, 40_000, rate=0.03)
    sequences = {
        name: sequences[name][:size]
        for name, size in [("g0", 15_000), ("g1", 30_000), ("g2", 40_000)]
    }
    held = load(sequences, {"model": "kmer"}).content
    assert held.levels.tolist() == [0, 2, 3]
    assert pairs(held.matrix) == pytest.approx(by_definition(sequences.values(), 13), rel=0.06)


@pytest.mark.notes("low-coverage", "far-kmers", "unequal-lengths")
def test_k_follows_the_largest_genome_wherever_it_comes():
    short, middle, long = relatives(3, 6_000).values()
    sequences = {"a": short[:4_000], "b": middle[:4_500], "c": long}
    found = ph.distances(sequences, model="kmer")
    assert pairs(found) == pytest.approx(by_definition(sequences.values(), 13))
    backward = ph.distances(dict(reversed(sequences.items())), model="kmer", threads=1)
    assert pairs(backward) == pairs(found)[::-1]
    assert "11-mers" in ph.distances(sequences, model="kmer", exclude="c").units.method


@pytest.mark.skipif(not ASSEMBLIES.is_dir(), reason="Debian's ragout-examples is absent")
@pytest.mark.parametrize("species", ["H.Pylori", "S.Aureus"])
def test_real_assemblies_are_within_sampling_error_of_mash(species):
    """The share w of 21-mers in common is a binomial one, from 16,384 or more."""
    oracle = expected("variants")["mash"][species]
    matrix = ph.distances([ASSEMBLIES / species / name for name in oracle["files"]], model="kmer")
    ours, theirs = np.exp(-21 * np.array([pairs(matrix), oracle["distances"]]))
    assert (np.abs(ours - theirs) < 3 * np.sqrt(theirs * (1 - theirs) / 16_384)).all()


@pytest.mark.notes("filled")
def test_a_pair_with_no_shared_kmer_is_saturated_and_a_far_one_doubted():
    sequences = {"a": "AC" * 20, "b": "AG" * 20}
    with pytest.raises(ph.InputError, match="a and b share no 11-mer"):
        ph.distances(sequences, model="kmer")
    assert pairs(ph.distances(sequences, model="kmer", fill=1)) == [1]
    with pytest.warns(ph.Note, match="unreliable.*g0 and g1"):
        ph.distances(relatives(2, 20_000, rate=0.4), model="kmer")


@pytest.mark.notes("not-genomes")
def test_a_folder_s_other_files_are_noted_and_more_genomes_added(folder):
    (folder / "g3.fna").rename(more := folder.parent / "g3.fna")
    (folder / "g0.fna.fai").write_text("c0\t400\n")
    with recorded() as notes:
        matrix = ph.distances(folder, model="kmer", add=more, map={"g1": "one"}, exclude="g2")
    assert matrix.names == ("g0", "one", "g3")
    assert "g0.fna.fai" in next(each.message for each in notes if each.code == "not-genomes")


@pytest.mark.notes("contigs")
def test_a_query_s_contigs_are_one_genome_beside_a_folder(folder):
    matrix = ph.distances(folder, model="kmer")
    (folder / "g3.fna").rename(query := folder.parent / "g3.fna")
    found = ph.nearest(query, folder, model="kmer")
    assert set(found["name"]) == {"g3"}
    assert found["distance"].tolist() == sorted(matrix["g3"].drop("g3"))


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ({"a": "ACGT" * 9, "b": "MKLEFPQ" * 9}, {}, "other letters in b"),
        ({"a": "ACGT" * 9, "b": "ACGTN" * 9}, {}, "no such run in b"),
        ({"a": "ACGT" * 9}, {"kmer": 33}, "from 1 to 32"),
        ({"a": "ACGT" * 9}, {"gamma": 1}, "does not apply"),
        ({"a": "ACGT" * 9}, {"mask": "x.bed"}, "does not apply"),
        ({"a": "ACGT" * 9}, {"model": "p", "kmer": 5}, "length of the words"),
        (["x/a.fa", "y/a.fna.gz"], {}, "would each be a"),
        (io.StringIO("@r1\nACGT\n+\nIIII\n"), {}, "these are reads"),
        (np.eye(3), {}, "FASTA files"),
    ],
)
def test_refusals(data, options, cause):
    with pytest.raises(ph.InputError, match=cause):
        ph.distances(data, **{"model": "kmer"} | options)


def test_it_has_no_bootstrap_and_says_why(folder):
    with pytest.raises(ph.InputError, match="k-mers overlap"):
        ph.bootstrap(folder, model="kmer")


def test_unaligned_input_offers_it(folder, run):
    assert "--model kmer" in run("tree", folder).output
    assert "--model kmer" in run("tree", folder / "g0.fna").output
    assert "--model kmer" in run("tree", *folder.iterdir()).output


@pytest.mark.notes("written", "negative-branches")
@pytest.mark.parametrize("command", ["tree", "cut -k 2", "check", "nearest", "report -o r"])
def test_commands_take_a_folder(command, folder, run):
    word, *rest = command.split()
    ended = run(word, folder, "--model", "kmer", *rest)
    assert ended.exit_code == 0, ended.output


def test_a_fragment_is_noted_with_the_distance_that_its_length_makes():
    whole = "".join(random.Random(1).choices("ACGT", k=630))
    with recorded(passed_on=False) as notes:
        matrix = ph.distances({"part": whole[:480], "whole": whole}, model="kmer")
    (said,) = [each.message for each in notes if each.code == "unequal-lengths"]
    assert "part has 480 bases and whole 630" in said
    assert f"about {matrix['part', 'whole']:.2g} apart" in said
