"""Distances from a VCF, allele sharing in alignments, and --mask."""

import io
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import phylohac as ph
from phylohac.inputs.loading import load
from tests.formats.vcfs import BASES_OF, vcf
from tests.support import EXPECTED, expected

pytestmark = pytest.mark.notes("variants", "default-model", "masked", "bootstrap")
ORACLES = expected("variants")["vcf"]
CALLS = EXPECTED / ORACLES["file"]
HAPLOID = vcf("10 A C 0 1 1", "11 A C 0 0 1", "20 A C 0 1 .", "2 10 . G T . . . GT 1 0 0")


def pairs(matrix):
    return np.asarray(matrix)[np.triu_indices(len(matrix.names), 1)].tolist()


def measured(text, **options):
    return pairs(ph.distances(io.StringIO(text), **options))


def by_definition(sequences):
    def distance(one, other):
        both = [(x, y) for x, y in zip(one, other, strict=True) if {x, y} <= BASES_OF.keys()]
        return np.mean(
            [1 - (Counter(BASES_OF[x]) & Counter(BASES_OF[y])).total() / 2 for x, y in both]
        )

    return [distance(*pair) for pair in combinations(sequences, 2)]


def genotypes(n, sites, seed=1):
    rng = random.Random(seed)
    pools = rng.choices(["A", "AN", "AGR", "CTY-", "GTKB", "ACGTRYKMSWN", "ACTMWY"], k=sites)
    return {f"s{at}": "".join(map(rng.choice, pools)) for at in range(n)}


def test_ibs_is_plink_s_and_the_default_for_heterozygotes(each_form):
    matrix = ph.distances(CALLS)
    assert list(matrix.names) == ORACLES["labels"]
    assert pairs(matrix) == pytest.approx(ORACLES["ibs"], abs=1e-6)
    assert pairs(ph.distances(ph.read_alignment(CALLS))) == pairs(matrix)


@pytest.mark.notes("heterozygotes")
def test_snps_are_those_in_the_output_of_bcftools():
    assert pairs(ph.distances(CALLS, model="snps")) == ORACLES["snps"]


def test_snps_are_the_default_without_heterozygotes():
    assert measured(HAPLOID) == [3, 3, 1]
    assert measured(HAPLOID, model="ibs") == [3 / 4, 1, 1 / 3]


@pytest.mark.parametrize("sites", [20, 64, 333])
def test_ibs_of_ambiguity_codes_with_up_to_four_bases(sites, each_form):
    sequences = genotypes(9, sites)
    found = pairs(ph.distances(sequences, model="ibs"))
    assert found == pytest.approx(by_definition(sequences.values()))


def test_a_replicate_is_the_distance_at_the_sites_that_were_drawn():
    sequences, rng = genotypes(6, 200), np.random.default_rng(1)
    sites, shuffle = rng.integers(200, size=200), rng.permutation(6)
    drawn = ["".join(sequences[f"s{row}"][at] for at in sites) for row in shuffle]
    found = load(sequences, {"model": "ibs"}).content.resampled(sites, shuffle)
    assert found.tolist() == pytest.approx(by_definition(drawn))


def test_the_bootstrap_of_a_vcf_is_that_of_its_alignment_in_any_order_of_lines():
    lines = CALLS.read_text().splitlines(keepends=True)
    turned = io.StringIO("".join(lines[:8] + lines[:7:-1]))
    alignment = ph.read_alignment(CALLS)
    inputs = CALLS, turned, {name: alignment[name] for name in alignment}
    supports = [ph.bootstrap(each, "nj", 20, model="ibs").support for each in inputs]
    assert 0 < np.nanmin(supports[0]) < 100
    for support in supports[1:]:
        np.testing.assert_array_equal(support, supports[0])


@pytest.mark.notes("low-coverage-dropped", "sites-dropped")
def test_the_coverage_rules_hold():
    text = vcf(*(f"{at} A C 0 1 {'0' if at < 3 else '.'}" for at in range(1, 11)))
    with pytest.raises(ph.InputError, match=r"c \(2\) has less than half"):
        measured(text)
    assert measured(text, min_coverage=0.5) == [10]
    assert measured(text, deletion="complete", min_coverage=0.5, model="ibs") == [1]
    assert measured(text, min_site_coverage=1) == [2, 0, 2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": "k80"}, "constant sites"),
        ({"model": "p"}, "constant sites"),
        ({"gamma": 1}, "constant sites"),
        ({"codon_positions": 1}, "constant sites"),
        ({"alphabet": "protein"}, "holds DNA"),
        ({"model": "kmer"}, "only variants"),
    ],
)
def test_what_needs_whole_sequences_is_refused(options, cause):
    with pytest.raises(ph.InputError, match=cause):
        measured(HAPLOID, **options)


@pytest.mark.notes("heterozygotes")
def test_ibs_is_not_for_protein_nor_for_polyploids():
    with pytest.raises(ph.InputError, match="is for DNA"):
        ph.distances({"a": "MKLEF", "b": "MKLEQ"}, model="ibs")
    text = vcf("5 A C 0/0 1/1 1/1/1", "7 A C 0/0 0/1 0/1/1")
    with pytest.raises(ph.InputError, match="c is a heterozygous polyploid at 1:7"):
        measured(text)
    assert measured(text, exclude="c") == [0.75]
    assert measured(text, model="snps") == [1, 1, 0]


def test_more_samples_need_the_same_sites():
    more = HAPLOID.replace("a\tb\tc", "d\te\tf")
    assert ph.distances(io.StringIO(HAPLOID), add=io.StringIO(more))["a", "e"] == 3
    with pytest.raises(ph.InputError, match="the same sites"):
        measured(HAPLOID, add=io.StringIO(more.replace("\t20\t", "\t21\t")))
    with pytest.raises(ph.InputError, match="a VCF and an alignment"):
        measured(HAPLOID, add={"d": "AAAG"})


@pytest.mark.notes("concatenated")
def test_chromosomes_are_concatenated_and_stay_variants():
    def joined(other, **options):
        files = [io.StringIO(HAPLOID), io.StringIO(other)]
        return pairs(ph.distances(files, concatenate=True, **options))

    assert joined(vcf("3 5 . A C . . . GT 0 0 1")) == [3, 4, 2]
    with pytest.raises(ph.InputError, match="constant sites"):
        joined(vcf("3 5 . A C . . . GT 0 0 1"), model="k80")
    with pytest.raises(ph.InputError, match="two have 1:11"):
        joined(vcf("11 A C 0 0 1"))


@pytest.mark.parametrize(
    ("bed", "distances"),
    [
        ("1\t9\t10\n", [2, 2, 1]),
        ("1\t10\t19\n", [3, 2, 0]),
        ("track name=x\r\n# genes\r\n1 0 15 phage\r\n1 5 12\r\nplasmid 0 99\r\n\r\n", [2, 1, 0]),
        ("chrom\tstart\tend\n2\t0\t500\n1\t10\t10\n", [2, 2, 1]),
        ("", [3, 3, 1]),
    ],
)
def test_a_mask_counts_from_zero_and_leaves_out_its_end(bed, distances):
    assert measured(HAPLOID, mask=io.StringIO(bed)) == distances


def test_a_mask_on_an_alignment_names_columns_and_keeps_the_frame():
    sequences, bed = {"a": "AAAAAA", "b": "CCAACA"}, "ref\t0\t1\n"
    assert pairs(ph.distances(sequences, model="p", mask=io.StringIO(bed))) == [2 / 5]
    assert pairs(ph.distances(sequences, model="p", mask=io.StringIO(bed), codon_positions=2)) == [
        1
    ]
    options = {"model": "p", "codon_positions": 1, "min_coverage": 1}
    whole = ph.distances(sequences, mask=io.StringIO(bed), **options)
    assert (pairs(whole), whole.units.sites) == ([0], 1)  # A masked site is not missing data.
    with pytest.raises(ph.InputError, match="no site at these"):
        ph.distances(sequences, mask=io.StringIO("ref 0 4"), **options)
    for bed, cause in ("ref 0 7", "only 6 columns"), ("x 0 1\ny 0 1", "one contig"):
        with pytest.raises(ph.InputError, match=cause):
            ph.distances(sequences, mask=io.StringIO(bed))


@pytest.mark.parametrize(
    ("bed", "cause"),
    [
        ("chr1 0 15", "it has chr1, and the variants lie on 1 and 2"),
        ("1 0 5\n1 9 8", "line 2: a BED line"),
        ("1 5", "line 1: a BED line"),
        ("1 0 99\n2 0 99", "leaves no site"),
    ],
)
def test_a_mask_that_cannot_be_meant(bed, cause):
    with pytest.raises(ph.InputError, match=cause):
        measured(HAPLOID, mask=io.StringIO(bed))


@pytest.mark.notes("written", "negative-branches")
@pytest.mark.parametrize("command", ["tree", "cut -k 2", "check", "nearest", "report -o r"])
def test_commands_take_a_vcf(command, run):
    word, *rest = command.split()
    ended = run(word, CALLS, *rest)
    assert ended.exit_code == 0, ended.output


def test_the_note_counts_the_calls_that_snps_takes_for_unknown(tmp_path):
    head = "##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b\n"
    calls = ["0/1 1/1", "0/1 0/1", "0/0 1/1", "0/0 ./.", "1/1 0/0", "1/1 1/1"]
    rows = "".join(f"c {at} . A G . . . GT {each}\n" for at, each in enumerate(calls, 1))
    (path := tmp_path / "calls.vcf").write_text((head + rows).replace(" ", "\t"))
    with pytest.warns(ph.Note, match="3 heterozygous calls are unknown"):
        assert ph.distances(path, model="snps")["a", "b"] == 2
