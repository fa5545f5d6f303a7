import io

import numpy as np
import pytest
from Bio import AlignIO
from Bio.Align import MultipleSeqAlignment
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

import phylohac as ph
from phylohac.formats.alignments import fasta
from tests.formats.phylo import manifest
from tests.support import CORPUS

ROWS = {"one": "ACGTACGTACGT", "two": "ACGTAC-TACG?", "three": "ACGAACGTACTT"}
NEXUS = "#NEXUS\nbegin data; dimensions ntax=3 nchar=12; format {};\nmatrix\n{}\n;\nend;"
SPELLINGS = {
    "fasta": ">one first\nACGTACGTACGT\n>two\nACGTAC-TACG?\n>three\nACGAACGTACTT",
    "typed fasta": "Title\n\n> one\r\nacgtac gtacgt \r\n\r\n>two\n;old\nACGTAC\n~TACG?\n"
    ">three\nACGAACGTACTT\n\n",
    "spreadsheet fasta": '">one a,b",\nACGTACGTACGT,\n>two,\nACGTAC-TACG?,\n>three,\nACGAACGTACTT,',
    "fasta with dots": ">one\nACGTACGTACGT\n>two\n......-....?\n>three\n...A......T.",
    "fasta with dots for gaps": ">one\nACGTACGTACGT\n>two\nACGTAC.TACG?\n>three\nACGAACGTACTT",
    "relaxed phylip": "3 12\none ACGTACGTACGT\ntwo ACGTAC-TACG?\nthree ACGAACGTACTT",
    "wrapped phylip": " 3 12\none  ACGTAC\nGTACGT\ntwo  ACGTAC\n-TACG?\nthree  ACGAAC\nGTACTT",
    "interleaved phylip": "3 12 I\none ACGTAC\ntwo ......\nthree ...A..\n\nGTACGT\n-....?\n....T.",
    "phylip that repeats names": "3 12\none ACGTAC\ntwo ACGTAC\nthree ACGAAC\n\n"
    "one GTACGT\ntwo -TACG?\nthree GTACTT",
    "paml": "3 12\n\none\nACGTACGTACGT\ntwo\nACGTAC-TACG?\nthree\nACGAACGTACTT",
    "clustal": "MUSCLE (3.8) multiple sequence alignment\n\none   ACGTAC 6\ntwo   ACGTAC 6\n"
    "three ACGAAC 6\n      *** **\n\none   GTACGT 12\ntwo   -TACG? 11\nthree GTACTT 12\n",
    "stockholm": "# STOCKHOLM 1.0\n#=GF ID x\none ACGTAC\ntwo ACGTAC\nthree ACGAAC\n"
    "#=GC SS <<..>>\n\none GTACGT\ntwo .TACG?\nthree GTACTT\n//\n",
    "wrapped nexus": NEXUS.format(
        "datatype=DNA", "one ACGTAC\nGTACGT\n'two' ACGT[a [b]]AC-TACG{AG}\nthree\nACGAACGTACTT"
    ),
    "interleaved nexus": NEXUS.format(
        "interleave matchchar=: gap=. missing=0",
        "one ACGTAC\ntwo ::::::\nthree :::A::\none GTACGT\ntwo .::::0\nthree ::::T:",
    ),
    "nexus with blanks in its settings": NEXUS.format(
        "interleave = no gap = 0", "one ACGTACGTACGT\ntwo ACGTAC0TACG?\nthree ACGAACGTACTT"
    ).removeprefix("#NEXUS"),
    "nexus without labels": "#nexus\nbegin taxa; taxlabels one two three; end;\nbegin characters;"
    'dimensions nchar=12; format nolabels equate="z=(A C)"; matrix\n'
    "ACGTACGTACGT\nACGTAC-TACGZ\nACGAACGTACTT;end;",
    "mega": "#MEGA\n!Title a [b;\n!Format DataType=DNA NSeqs=3;\n!Gene=x;\n#one_{apes}\nACGTAC\n"
    "GTACGT [12]\n#two_{apes}\n......-....?\n#three\n...A......T.",
    "old mega": '#mega\nTITLE: x\nprose\n#one ACGTAC "a remark"\n#two ......\n#three ...A..\n\n'
    "#one GTACGT\n#two -....?\n#three ....T.",
}


def rows(text):
    alignment = ph.read_alignment(io.StringIO(text))
    assert not alignment.letters.flags.writeable
    letters = (row.tobytes().decode() for row in alignment.letters)
    return dict(zip(alignment.names, letters, strict=True))


@pytest.mark.parametrize("row", manifest("alignment"))
def test_public_files(row):
    alignment = ph.read_alignment(CORPUS / row["file"])
    assert (len(alignment), alignment.n_sites) == (int(row["count"]), int(row["size"]))
    pair = alignment.letters[[alignment.names.index(row[x]) for x in ("name_a", "name_b")]]
    if row["value"]:
        one, other = pair[:, np.isin(pair, list(b"ACGT")).all(axis=0)]
        assert np.mean(one != other) == pytest.approx(float(row["value"]), abs=1e-10)


@pytest.mark.notes("dots", "titles")
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_give_the_clean_alignment(spelling):
    assert rows(SPELLINGS[spelling]) == ROWS


@pytest.mark.parametrize(
    "format",
    ["fasta", "phylip", "phylip-sequential", "phylip-relaxed", "clustal", "stockholm", "nexus"],
)
@pytest.mark.parametrize("sites", [1, 50, 1100])
def test_what_biopython_writes(format, sites):
    rng = np.random.default_rng(sites)
    names = ["tenletters", "A", "ACGT", "12", "t_1.x"]
    sequences = {name: "".join(rng.choice(list("ACGTN-"), sites)) for name in names}
    records = [
        SeqRecord(Seq(letters), name, annotations={"molecule_type": "DNA"})
        for name, letters in sequences.items()
    ]
    file = io.StringIO()
    AlignIO.write(MultipleSeqAlignment(records), file, format)
    assert rows(file.getvalue()) == sequences


@pytest.mark.parametrize(
    "text",
    [
        ">Macaca fuscata\nAC\n>Macaca mulatta\nAG",
        "2 2\nMacaca fuscata  AC\nMacaca mulatta  AG",
        "#mega\n#Macaca fuscata\nAC\n#Macaca mulatta\nAG",
    ],
)
def test_names_with_blanks(text):
    assert rows(text) == {"Macaca fuscata": "AC", "Macaca mulatta": "AG"}


@pytest.mark.parametrize("block", range(1, 12))
@pytest.mark.notes("dots", "titles")
def test_fasta_is_the_same_wherever_its_blocks_end(block, monkeypatch):
    monkeypatch.setattr(fasta, "_BLOCK", block)
    assert rows(SPELLINGS["typed fasta"]) == ROWS


def test_a_long_line_is_judged_as_a_short_one():
    def outcome(letters):
        try:
            return rows(f">a\n{letters}\n>b\n{letters}\n")["a"].lstrip("A")
        except ph.InputError as error:
            return error.message

    for mark in {*map(chr, range(32, 127)), "\xa0", "\xe9"} - {">"}:
        assert outcome("A" * 40_000 + f"{mark}C") == outcome(f"A{mark}C")


@pytest.mark.parametrize("spelling", ["relaxed phylip", "stockholm", "wrapped nexus"])
def test_of_several_alignments_the_first_is_used_with_a_note(spelling):
    text = SPELLINGS[spelling]
    with pytest.warns(ph.Note, match="the first is used"):
        assert rows(text + "\n" + text.replace("#NEXUS", "").replace("ACG", "TTT")) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">a\nACGT\n>b\nACG\n>c\nACGT", "b has 3 sites and a has 4.\nAlign them first"),
        (">a\nACGT\n>a\nACGT", "duplicates of a"),
        (">a\nACGT\n\n>b\nAC1T", "line 4: .* b holds '1'"),
        (">a\nACGT\n>b\nAC\u2013T", "b holds '\u2013'"),
        ("ACGT" * 10 + "\n>b\n" + "ACGT" * 10, "must follow a line"),
        ("a\nACGTACGT\n>b\nACGTACGA\n>c\nACGTACGG\n", "must follow a line"),
        (">b\n......G.\n>a\nTTACGTAC\n>c\n.A....G.\n", "only sequence without dots is a"),
        ("2 5\na ACGT\nb ACGT", "line 2: the header declares 5 sites, but a has 4"),
        ("2 4\na ACGT\nb ACGT\nc ACGT", "more follow"),
        ("1000000000 1000000000\na ACGT\nb ACGT", "declares 1,000,000,000 sequences"),
        ("2 4\na ACGT\na ACGT", "duplicates"),
        ("CLUSTAL\n\na ACGT\nb ACGT\na ACGT\n", "once in each block"),
        (NEXUS.format("", "a ACGTACGTACGT\nb ACGTACGTACGT"), "declares 3 sequences"),
        (NEXUS.format("datatype=standard", "a 010"), "standard data"),
        (NEXUS.format("transpose", "1 AAA"), "transposed"),
        ("#NEXUS\nbegin paup; end;", "DATA block"),
        ("#NEXUS\nbegin data;\n[ end;", "line 3: a comment"),
        ("#mega\n!Format NSeqs=3;\n#a AC\n#b AC", "declares 3 sequences"),
    ],
)
def test_errors(text, message):
    with pytest.raises(ph.InputError, match=message):
        rows(text)


def test_text_above_the_first_fasta_record_is_accounted_for():
    with pytest.warns(ph.Note, match="above the first sequence: 'MKVLA'"):
        assert rows("; a comment\nMKVLA\n>b\nMKVLS\n>c\nMKILS\n") == {"b": "MKVLS", "c": "MKILS"}


def test_phylip_that_reads_two_ways_is_refused_until_its_header_says():
    body = "\nA AC\nG T\nC A\nT CA"
    with pytest.raises(ph.InputError, match="sequential or as interleaved"):
        rows("2 4" + body)
    assert rows("2 4 S" + body) == {"A": "ACGT", "C": "ATCA"}
    assert rows("2 4 I" + body) == {"A": "ACCA", "G": "TTCA"}
