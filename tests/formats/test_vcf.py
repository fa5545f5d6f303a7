"""A VCF as the alignment of its single-base variants."""

import gzip
import io
import random
import tracemalloc

import pytest
from Bio import bgzf

import phylohac as ph
from phylohac.errors import recorded
from phylohac.formats import source
from phylohac.formats.variants import vcf as reader
from phylohac.runtime.settings import running
from tests.formats.vcfs import COLUMNS, plain_reading, random_vcf, sites_of, vcf

pytestmark = pytest.mark.notes("variants")
PLAIN = vcf("5 A C 0/0 0/1 1/1", "9 G T,A 2/2 ./. 1|2")
PLAIN_SITES = {"1:5": "AMC", "1:9": "ANW"}


def read(text, **options):
    data = text if isinstance(text, bytes) else text.encode()
    return ph.read_alignment(io.BytesIO(data), **options)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("block", [1, 2**21])
def test_it_reads_what_a_plain_reading_does(seed, block, each_form, monkeypatch):
    monkeypatch.setattr(reader, "BLOCK", block)
    monkeypatch.setattr(reader, "FEWEST_SITES_A_BLOCK", 3)
    text = random_vcf(random.Random(seed), 1 + 2 * seed, 120)
    assert sites_of(read(text)) == plain_reading(text)


@pytest.mark.parametrize(
    ("record", "sites"),
    [
        ("7 A G 0 1 .", {"1:7": "AGN"}),
        ("7 a g 1|0 /0/1 |1", {"1:7": "RRG"}),
        ("7 A G ./1 0/0/0 0/1/1", {"1:7": "NAZ"}),
        ("7 A G,*,<NON_REF> 1/1 1/2 3/3", {"1:7": "GNN"}),
        ("7 CAT CGT,C 0/0 0/1 2/2", {"1:8": "ARN"}),
        ("7 N T 0/0 1/1 0/1", {"1:7": "NTN"}),
        ("7 A " + "AC," * 9 + "T 10/10 0/10 9/10", {"1:7": "TWN"}),
        ("1 7 . A G . . . GT:DP:GQ 0/1:9 1/1 .:.:.", {"1:7": "RGN"}),
    ],
)
def test_calls(record, sites):
    assert sites_of(read(vcf(record))) == sites


def test_a_split_site_is_put_together_again():
    samples = "a b c d e f g h"
    whole = vcf("5 A C,G 1/1 2/2 1/2 0/1 0/0 ./. 1/1 ./.", samples=samples)
    split = "5 A C 1/1 0/0 1/0 0/1 0/0 ./. 1/1 1/1", "5 A G 0/0 1/1 0/1 0/0 0/0 0/0 ./. 1/1"
    for records in split, split[::-1], split + split:
        with pytest.warns(ph.Note, match="some share a position"):
            assert sites_of(read(vcf(*records, samples=samples))) == sites_of(read(whole))


def test_sites_are_in_order_of_contig_and_position():
    places = ["chr10 3", "chr2 70", "chr2 8", "chr10 1"]
    text = vcf(*(f"{place} . A C . . . GT {at % 2} 0 1" for at, place in enumerate(places)))
    alignment = read(text)
    assert list(sites_of(alignment)) == ["chr2:8", "chr2:70", "chr10:1", "chr10:3"]
    assert alignment["a"] == "ACCA"
    assert sites_of(alignment[["b", "c"], 1::2]) == {"chr2:70": "AC", "chr10:3": "AC"}


def test_one_note_accounts_for_every_record():
    others = ["2 AT A", "3 A AT", "4 AT GC", "5 A <DEL>", "6 A ."]
    text = vcf(
        "1 A C 0 1 1",
        *(f"{record} 0 0 0" for record in others),
        "1 7 . A C . LowQual . GT 0 1 1",
        "1 8 . A C . PASS . DP 3 4 5",
    )
    with recorded() as notes:
        read(text)
    assert [each.message.split("\n")[0] for each in notes] == [
        "read 3 samples at 1 single-base variant, and left out 1 record that fails FILTER, "
        "2 indels, 1 substitution of several bases, 1 record of symbolic alleles, "
        "1 record with no ALT base and 1 record without GT."
    ]
    assert not notes[0].routine


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\t\t\n\n"),
        PLAIN.replace("\n", "  \n \n"),
        PLAIN.rstrip(),
        PLAIN.partition("\n")[2],
        "Calls of May\n" + PLAIN,
        PLAIN.encode("utf-16"),
        PLAIN.encode("utf-8-sig"),
        gzip.compress(PLAIN.encode()),
    ],
    ids=range(9),
)
def test_as_people_save_it(data):
    assert sites_of(read(data)) == PLAIN_SITES


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ("1 7 . A C . . . GT 0 1", "each of 3 samples.* has 11"),
        ("1 7 . A C . . . GT 0 1 1 1", "has 13"),
        ("1 7 . AT A . q10 . GT 0 1", "has 11"),
        ("1 7", "has 2"),
        ("x A C 0 1 1", "whole number, not '1' and 'x'"),
        ("7 5 C 0 1 1", "REF holds bases"),
        ("7 A C,,G 0 1 1", "'C,,G'"),
        ('7 A "C,G" 0 1 1', "REF holds bases"),
        ("7 A C 0 0/2 1", "from 0 to 1 here, but b has '0/2'"),
        ("7 A C 0 1 01-Jan", "c has '01-Jan'"),
        ("7 A C 0 01 1", "b has '01'"),
        ("7 A C 0/ 1 1", "a has '0/'"),
        ("1 7 . A C . . . DP:GT 3:0 3:1 3:1", "GT must come first"),
        (COLUMNS + " c b a", "another header line"),
    ],
)
def test_a_malformed_line_is_named(record, cause, each_form):
    with pytest.raises(ph.InputError, match=cause) as error:
        read(vcf("5 A C 0 1 1", record, "9 A C 0 1 1"))
    assert error.value.line == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (vcf(samples=""), "line 2: .* lists only sites"),
        (vcf(samples="a a"), "line 2: .* duplicates of a"),
        (vcf(), "has no records"),
        (vcf("5 AT A 0 1 1"), "has only 1 indel"),
        ("##fileformat=VCFv4.2\n##source=x\n", "line 2: .*#CHROM"),
        (PLAIN.replace("\t", " "), "line 2: .* with tabs between"),
        (PLAIN.replace("0/1", "0/1 x"), "line 3: .* b has '0/1 x'"),
        (PLAIN.replace("1/1", "1/1 x"), "line 3: .* c has '1/1 x'"),
        (gzip.compress(b"BCF\x02\x02\0\0\0"), "bcftools view"),
    ],
    ids=range(9),
)
def test_a_file_with_nothing_to_measure(text, cause):
    with pytest.raises(ph.InputError, match=cause):
        read(text)


def test_a_cut_anywhere_in_a_line_is_refused():
    for text in PLAIN, PLAIN + "1\t20\t.\tA\tC\t.\t.\t.\tGT:DP\t0:1\t1:1\t1:":
        whole = text.rstrip()
        for end in range(whole.rindex("\n") + 2, len(whole)):
            with pytest.raises(ph.InputError, match="cut short") as error:
                read(whole[:end])
            assert error.value.line == whole.count("\n") + 1


def test_bgzip_must_end_with_its_empty_block(tmp_path):
    with bgzf.BgzfWriter(path := tmp_path / "calls.vcf.gz") as file:
        file.write(PLAIN.encode())
    assert sites_of(ph.read_alignment(path)) == PLAIN_SITES
    for lost in 28, 40:
        with pytest.raises(ph.InputError, match="cut short"):
            read(path.read_bytes()[:-lost])


def test_the_text_is_not_held(monkeypatch):
    monkeypatch.setattr(source, "require_memory", lambda *_: pytest.fail("it would be refused"))
    wordy = [f"1 {at} . A C . . X={'x' * 50_000} GT 0 1 1" for at in range(1, 1_500)]
    data = gzip.compress(vcf(*wordy).encode(), 1)
    read(data)  # So that compiling is not counted.
    tracemalloc.start()
    try:
        with running(threads=1):
            assert read(data).n_sites == 1_499
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()
