import pandas as pd
import pytest

import phylohac as ph
from phylohac.inputs.metadata import Column, Metadata

TIPS = ["001", "NA", "Homo sapiens"]
TABLE = "name,ward,age\r\nhomo_sapiens,B,3\r\n001,A,1\r\nNA,A,2\r\nother,C,4\r\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "facts.csv").write_bytes(text.encode(encoding))
        return tmp_path / "facts.csv"

    return save


@pytest.mark.notes("short-header")
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TABLE, "utf-8-sig"),
        (TABLE.replace(",", "\t"), "utf-16"),
        (TABLE.replace(",", ";"), "cp1252"),
        (TABLE.removeprefix("name,").replace(",", "\t"), "utf-8"),
        (TABLE + "001,A,1\r\nother,D,5\r\n", "utf-8"),
    ],
)
def test_a_file_as_people_save_it(saved, text, encoding):
    column = Column(saved(text, encoding), "Ward")
    assert (column.title, column.of(TIPS)) == ("ward", ["A", "A", "B"])


def test_pandas_objects_and_mappings():
    frame = pd.DataFrame({"name": TIPS, "ward": [3, None, 4]})
    series = frame.set_index("name")["ward"]
    for metadata in frame, series.to_frame(), series, {"001": 3, "Homo sapiens": 4}:
        with pytest.warns(ph.Note, match="1 taxon, left uncoloured: NA"):
            assert Column(metadata, None).of(TIPS) == ["3", "", "4"]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        (TABLE, None, "needs color_by=.\nChoose from ward and age"),
        (TABLE, "room", "no column room"),
        (TABLE + "001,B,1\r\n", "ward", "several for 001"),
        ("ward,name\nA,001\nB,NA\n", "name", "first column must hold the taxa's names"),
        ("name\n001\nNA\n", None, "at least one more"),
        ("001,A\nNA,B\n", None, "needs a header, but its first row is that of the taxon 001"),
        ("name,ward\n001,A\nNA,3, east\n", None, "line 3: every row needs 2 cells"),
        ("name,ward,ward\n001,A,B\n", "ward", "two columns are headed 'ward'"),
    ],
)
def test_bad_metadata_is_explained(saved, text, name, message):
    with pytest.raises(ph.InputError, match=message):
        Column(saved(text), name).of(TIPS)


def test_marks_that_may_be_labels_are_missing_only_among_numbers(saved):
    table = Metadata(saved("name,state,age,test\na,ND,ND,-\nb,NY,3,+\nc,?,-,NA\n"))
    assert table.of(["a", "b", "c", "d"]).table() == {
        "state": ["ND", "NY", "", ""],
        "age": ["", "3", "", ""],
        "test": ["-", "+", "", ""],
    }


def test_names_are_compared_in_one_unicode_form(saved):
    table = Metadata(saved("name,ward,age\nJos\u00e9,A,1\nJose\u0301,A,2\n"))
    assert table.of(["Jose\u0301"]).column("ward") == ["A"]
    with pytest.raises(ph.InputError, match="several for Jos"):
        table.of(["Jos\u00e9"]).table()


def test_an_identifier_holds_the_names_if_the_first_column_has_none(saved):
    path = saved("ward,bed,id\nICU,b,a\nER,a,b\n")
    with pytest.warns(ph.Note, match="names in its column id"):
        assert Column(path, "ward").of(["a", "b"]) == ["ICU", "ER"]


@pytest.mark.notes("no-metadata")
def test_a_neighbour_s_latitude_is_written_as_a_number(run, tmp_path):
    (tmp_path / "about.csv").write_text("id,latitude\na,-6.25\nb,-1+1\n")
    result = run("nearest", "-", "--metadata", "about.csv", input="a b 1\na c 2\nb c 3\n")
    cells = {line.split("\t")[-1] for line in result.stdout.splitlines()}
    assert cells == {"latitude", "-6.25", "'-1+1", ""}
