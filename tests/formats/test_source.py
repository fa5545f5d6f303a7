"""However a file is stored (compressed, encoded, in a workbook or piped), it reads the same."""

import bz2
import gzip
import io
import lzma
import zipfile

import openpyxl
import pytest

import phylohac as ph
from phylohac.formats import source
from phylohac.inputs.content import bring

NAMES = ("Müller", "café€", "x")
TEXTS = {
    "table": "\t{0}\t{1}\t{2}\n{0}\t0\t1\t2\n{1}\t1\t0\t3\n{2}\t2\t3\t0\n",
    "list": "{0} {1} 1\n{0} {2} 2\n{1} {2} 3\n",
    "phylip": "3\n{0}\n{1} 1\n{2} 2 3\n",
    "fasta": ">{0}\nACGT\n>{1}\nACGA\n>{2}\nACCA\n",
    "newick": "(({0}:1,{1}:1):1,\n{2}:2);\n",
}
ROWS = [[None, "001", 7, "NA"], ["001", 0, 1 / 3, 2], [7, 1 / 3, 0, 1e-9], ["NA", 2, 1e-9, 0]]


def content(file):
    found = bring(file, {}).content
    if isinstance(found, list):
        return found[0].names, ph.to_newick(found[0])
    if isinstance(found, ph.Alignment):
        return found.names, found.letters.tolist()
    matrix = ph.DistanceMatrix.from_raw(found, {})
    return matrix.names, matrix.packed.tolist()


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends(kind, encoding):
    text = TEXTS[kind].format(*NAMES)
    clean = content(io.StringIO(text))
    assert clean[0] == NAMES
    for line_end in "\n", "\r\n", "\r":
        assert content(io.BytesIO(text.replace("\n", line_end).encode(encoding))) == clean


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("library", [gzip, bz2, lzma])
def test_compression_is_known_from_the_contents(kind, library, tmp_path):
    text = TEXTS[kind].format(*NAMES)
    packed = library.compress(text.encode("utf-16"))
    (path := tmp_path / "misnamed.gz").write_bytes(packed)
    assert content(path) == content(io.StringIO(text))
    path.write_bytes(packed[:-12])
    with pytest.raises(ph.InputError, match=r"misnamed\.gz: the file is damaged or cut short"):
        content(path)


@pytest.mark.parametrize("names", [("\u03b1", "Göttingen_1", "É_1"), ("±", "°C", "Ö1")])
def test_utf8_is_never_taken_for_the_windows_encoding(names):
    for text in TEXTS.values():
        assert content(io.BytesIO(text.format(*names).encode()))[0] == names


def test_a_late_byte_of_another_encoding_is_an_error(monkeypatch):
    monkeypatch.setattr(source, "HEAD_BYTES", 2**13)
    text = ">é\n".encode() + b"ACGT\n" * 10_000 + ">é2\n".encode("cp1252")
    with pytest.raises(ph.InputError, match="Save it as UTF-8"):
        content(io.BytesIO(text))


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"", "is empty"), (b" \r\n\n", "is empty"), (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text")],
)
def test_what_holds_no_text(data, message):
    with pytest.raises(ph.InputError, match=message):
        content(io.BytesIO(data))


def test_what_is_no_file(tmp_path):
    for path, cause in (tmp_path, "is a folder"), (tmp_path / "absent.tsv", "cannot read the file"):
        with pytest.raises(ph.InputError, match=cause):
            content(path)


def test_standard_input_may_be_compressed(run):
    piped = gzip.compress(TEXTS["list"].format(*"abc").encode())
    assert run("dist", "-", input=piped).stdout == TEXTS["table"].format(*"abc")


def test_the_wrong_kind_of_file_is_named():
    with pytest.raises(ph.InputError, match="expected distances, but this file holds an alignment"):
        ph.read_distances(io.StringIO(TEXTS["fasta"]))


@pytest.mark.notes("titles")
@pytest.mark.parametrize("margin", [0, 2])
def test_a_workbook_gives_its_first_table(margin, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Supplementary data", "see the next sheet"])
    page = book.create_sheet("Distances")
    for row in [["Table S1"], [], *ROWS]:
        page.append([None] * margin + row)
    book.save(tmp_path / "book.xlsx")
    with pytest.warns(ph.Note, match="sheet 'Distances'"):
        matrix = ph.read_distances(tmp_path / "book.xlsx")
    assert matrix.names == ("001", "7", "NA")
    assert matrix.to_condensed().tolist() == [1 / 3, 2, 1e-9]


def test_archives_that_hold_no_table(tmp_path):
    openpyxl.Workbook().save(tmp_path / "empty.xlsx")
    with pytest.raises(ph.InputError, match="no sheet of this workbook holds a table"):
        content(tmp_path / "empty.xlsx")
    with zipfile.ZipFile(tmp_path / "files.zip", "w") as archive:
        archive.writestr("d.tsv", TEXTS["table"])
    with pytest.raises(ph.InputError, match="unpack it"):
        content(tmp_path / "files.zip")
