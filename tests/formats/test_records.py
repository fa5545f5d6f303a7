"""Tables with one row a sample: every row and column is accounted for, in a file or a DataFrame."""

import csv
import io
import unicodedata
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

import phylohac as ph
from phylohac.errors import recorded
from phylohac.formats.tables import sheet
from phylohac.inputs.metadata import Metadata
from phylohac.inputs.tables import read_map

NAMES = st.one_of(
    st.sampled_from(["NA", "007", "7", "1E2", "2019.10", "Homo sapiens", "Control site", "a,b"]),
    st.text("abé_1", min_size=1, max_size=4),
)
SEPARATORS = st.sampled_from("\t,;")
UNCALLED = ["", "-", "0", "-1", "LNF", "NIPHEM", "N", "NA", "? (failed)", "12?"]


def written(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)
    return file.getvalue()


def as_frame(text, separator, names="name"):
    """As pandas reads it, except that a name such as NA or 007 is kept."""
    frame = pd.read_csv(io.StringIO(text), sep=separator)
    spelt = pd.read_csv(io.StringIO(text), sep=separator, dtype=str, keep_default_na=False)
    return frame.assign(**{names: spelt[names]})


def measured(table, metric="manhattan", **options):
    """The matrix, and the codes of its notes."""
    with recorded(passed_on=False) as notes:
        data = io.StringIO(table) if isinstance(table, str) else table
        return ph.distances(data, metric=metric, **options), {said.code for said in notes}


def grid(draw, cells, rows, columns):
    row = st.lists(cells, min_size=columns, max_size=columns)
    return draw(st.lists(row, min_size=rows, max_size=rows))


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(sheet, "SAMPLE_ROWS", 6)
    monkeypatch.setattr(sheet, "BLOCK_CHARACTERS", 20)


@given(st.data(), st.lists(NAMES, min_size=2, max_size=14, unique=True), SEPARATORS)
def test_features_keep_every_row(small_blocks, data, names, separator):
    numbers = st.one_of(st.integers(-5, 99), st.integers(-999, 999).map(lambda n: n / 4))
    values = grid(data.draw, numbers, len(names), data.draw(st.integers(1, 4)))
    columns = [[f"f{at}", *column] for at, column in enumerate(zip(*values, strict=True))]
    columns.insert(data.draw(st.integers(0, len(columns))), ["name", *names])
    if has_label := data.draw(st.booleans()):
        labels = grid(data.draw, st.sampled_from(["cat", "dog", "", "NA"]), 1, len(names) - 2)[0]
        columns.insert(data.draw(st.integers(0, len(columns))), ["kind", "cat", "cat", *labels])
    rows = list(zip(*columns, strict=True))
    rows[2:2] = rows[:1] * data.draw(st.integers(0, 1))
    text = written(rows, separator)
    for table in text, as_frame(text, separator), ph.read_table(io.StringIO(text)):
        matrix, notes = measured(table)
        assert matrix.names == tuple(names)
        assert matrix.to_condensed().tolist() == pdist(values, "cityblock").tolist()
        assert notes == ({"columns-left-out"} if has_label else set())


@given(st.data(), st.lists(NAMES, min_size=2, max_size=14, unique=True), SEPARATORS, st.booleans())
def test_profiles_keep_every_row(small_blocks, data, names, separator, hashed):
    truth = np.array(grid(data.draw, st.integers(0, 3), len(names), 5))
    truth[:, 0] += 1
    spellings = ["{:x}c3836cf9e"] if hashed else ["{}", "INF-{}", "*{}", "{}.0", "{0},{0}"]
    rows = [["name", "ST", *"abcde"]]
    for name, alleles in zip(names, truth.tolist(), strict=True):
        forms = [data.draw(st.sampled_from(spellings if n else UNCALLED)) for n in alleles]
        rows.append([name, sum(alleles), *map(str.format, forms, alleles)])
    rows[2:2] = rows[:1] * data.draw(st.integers(0, 1))
    text = written(rows, separator)
    wanted = pdist(truth, lambda a, b: ((a != b) & (a > 0) & (b > 0)).sum())
    for table in text, as_frame(text, separator), ph.read_table(io.StringIO(text), as_text=True):
        matrix, notes = measured(table, "alleles", min_coverage=0)
        assert matrix.names == tuple(names)
        assert matrix.to_condensed().tolist() == wanted.tolist()
        assert notes - {"low-coverage"} == {"columns-left-out"}


@given(st.data(), st.lists(NAMES, min_size=1, max_size=14, unique=True), SEPARATORS)
def test_metadata_and_maps_keep_every_row(small_blocks, data, names, separator):
    cells = st.sampled_from(["ICU", "Ward 3, east", "a;b", "3", "2.5", "", "NA", "?"])
    values = grid(data.draw, cells, len(names), data.draw(st.integers(1, 4)))
    header = [data.draw(st.sampled_from(["name", "patient"])), *"wxyz"[: len(values[0])]]
    rows = [[name, *row] for name, row in zip(names, values, strict=True)]
    rows += rows[: data.draw(st.integers(0, 2))]
    text = written([header, *rows], separator)
    columns = [["" if c in ("NA", "?") else c for c in cs] for cs in zip(*values, strict=True)]
    frame = as_frame(text, separator, header[0])
    for table in io.StringIO(text), frame, frame.set_index(header[0]):
        assert Metadata(table).of(names).table() == dict(zip(header[1:], columns, strict=True))
    renames = {old: new for old, new in zip(names, columns[0], strict=True) if new}
    assert read_map(io.StringIO(text)) == {header[0]: "w"} | renames
    assert read_map(frame) == renames


@given(st.data(), st.sampled_from(["manhattan", "alleles"]), st.sampled_from(["s{}", "{}"]))
def test_a_repeated_name_is_never_measured(data, metric, spelling):
    names = data.draw(st.permutations([spelling.format(n) for n in (1, 2, 3, 4, 4)]))
    text = written([["id", "x", "y"], *([name, at + 1, 2] for at, name in enumerate(names))])
    for table in text, pd.read_csv(io.StringIO(text)):
        with pytest.raises(ph.InputError, match=f"duplicates of {spelling.format(4)}"):
            measured(table, metric)


@pytest.mark.parametrize(
    ("text", "options", "names", "notes"),
    [
        ("x,y,who\n0,1,a\n2,4,007\n9,9,c", {}, "a 007 c", ""),
        ("x,day,name,y\n0.5,mon,a,1\n2.5,tue,b,4", {}, "a b", "columns-left-out"),
        (",who,x,y\n0,a,0,1\n1,b,2,4", {}, "a b", ""),
        (",id,x,y\n0,31,0,1\n1,32,2,4", {}, "31 32", ""),
        (",x,y\n0,0,1\n1,2,4", {}, "0 1", ""),
        (",0,1\na,0,1\nb,2,4", {}, "a b", ""),
        ("species,x,y\ncat,0,1\ncat,2,4", {}, "1 2", "numbered-rows columns-left-out"),
        ("mass of sample,y\n0.5,1\n2.5,4", {}, "1 2", "numbered-rows"),
        ("name,patient_id,x,y\na,70,0,1\nb,90,2,4", {}, "a b", "columns-left-out"),
        ("x,y\n0,1\n2,4", {"name_column": "none"}, "1 2", ""),
        ("x,y\n0,1\n2,4", {"columns": ["x", "y"]}, "1 2", "numbered-rows"),
        ("x,tube,y\n0,01,1\n2,02,4", {"name_column": "Tube"}, "01 02", ""),
        ("drug,1,2,3\na,0,1,7\nb,2,4,7", {"name_column": "drug"}, "a b", ""),
        ("s1,0,1,7\ns2,2,4,7", {}, "s1 s2", ""),
        ("cat,0,1\ndog,2,4", {}, "cat dog", "no-header"),
        ("Animal,Size,,Other\nwho,x,y,z\na,0,1,1\nb,2,4,1", {}, "a b", "titles"),
        ("Masses\n#Name,x,y\na,0,1\nb,2,4", {}, "a b", "titles"),
        ("Two species\nname x\na 0\nb 5", {}, "a b", "titles"),
        ("Table 1, masses\nx,y,z\na,0,1,1\nb,2,4,1", {}, "a b", "titles short-header"),
        ("#made by hand\ns1,0\ns2,5", {}, "s1 s2", ""),
        ("x,y\n0.5,1\nx,y\n2.5,4", {}, "1 2", "numbered-rows"),
        ("mineral,Na,K\na,0,1\nb,2,4", {}, "a b", ""),
        ("Masses\nwho,x,y\na,0,1\nb,2,4", {}, "a b", "titles"),
        ("Exported,2024-01-31,\nwho,x,y\na,0,1\nb,2,4", {}, "a b", "titles"),
        ("Mass, length, and width, in 2020\nwho,x,y\na,0,1\nb,2,4", {}, "a b", "titles"),
        ("Two species\nname x y\na 0 1\nb 2 4", {}, "a b", "titles"),
        ("#made by hand\nname x y\na 0 1\nb 2 4", {}, "a b", ""),
        ("name,x,y\na,0,1\nb,2,4\nGorilla gorilla,,", {}, "a b", "footnotes"),
        (",,name,x,y,\n,,a,0,1,\n,,b,2,4,", {}, "a b", ""),
        ('"x" "y"\n"a" 0 1\n"x" "y"\n"b" 2 4', {}, "a b", ""),
        ("x,y\na,0,1\nb,2,4", {}, "a b", "short-header"),
        ("id,x,\na,0,1\nb,2,4", {}, "a b", ""),
        ("name,x,y,lineage\na,0,1,k;p;c\nb,2,4,k;p;d", {}, "a b", "columns-left-out"),
        ("label\tGroup\tnumOtus\tA\tB\n0.03\t01\t2\t0\t1\n0.03\t02\t2\t2\t4", {}, "01 02", ""),
        ("gene,a,b\ng,0,2\ng,1,4", {"transpose": True, "name_column": "gene"}, "a b", ""),
    ],
)
def test_names_and_rows(text, options, names, notes):
    matrix, said = measured(text, **options)
    assert (matrix.names, said) == (tuple(names.split()), set(notes.split()))
    assert matrix.to_condensed()[0] == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n150,1\n160,4", 'name_column="x", or name_column="none"'),
        ("x,id\n0.5,7\n1.5,7", "duplicates of 7"),
        ("drug,0.1,1,10\na,1,2,3\nb,1,2,5", "line 1: .*a header or a sample"),
        ("country,2019,2020\nPeru,1,2\nChad,1,5", "a header or a sample"),
        ("name,x,y\na,0,1\nname,y,x\nb,4,2", "second header, with 'y' under 'x'"),
        ("name,x,y\na,0,1\nGorilla gorilla,,\nb,2,4", "line 3: every row needs 3 cells"),
        ("name,x,y\na,0,1\nb,2,4\nc,1", "line 4: every row needs 3 cells"),
        ("name,x,y\na,0,1\nb,2,4\nHomo, sapiens,1,2", "line 4: every row needs 3 cells"),
        ("name,x,y,\na,0,1,\nb,2,4,\nHomo, sapiens,1,2,", "line 4: every row needs 3 cells"),
        ("name,x,y,k\na,0,1,u\nb,2,4,u\nHomo, sapiens,1,2,u", "line 4: every row needs 4"),
        ("name,x,y\n#1,0,1\n#2,2\n#3,1,2", "line 3: every row needs 3 cells"),
        ("id,x\na,0,1\nb,2,4", "'id' could head the first column or the second"),
        ("name\tx\na\t1,200\nb\t900", "x of a is 1,200, which could be a fraction"),
        (f"name,x\né,0\n{unicodedata.normalize('NFD', 'é')},1", "duplicates of é"),
    ],
)
def test_what_has_two_readings_is_refused(text, message):
    with pytest.raises(ph.InputError, match=message):
        measured(text)


@pytest.mark.parametrize(
    ("text", "distances", "notes"),
    [
        ("n x y z\na A C N\nb A G T\nc T G A", [1, 2, 2], ""),
        ("n x y\na Y N\nb N N\nc N Y", [1, 2, 1], ""),
        ("n x y\na red big\nb red small\nc NA small", [1, 1, 0], ""),
        ("s1 A C\ns2 A G\ns3 T C", [1, 1, 2], "no-header"),
        ("s1 INF-1 INF-2\ns2 1 3\ns3 1 2", [1, 0, 1], ""),
        ("id x y\na 9007199254740993 1\nb 9007199254740992 1\nc 1 1", [1, 1, 1], ""),
        ("id x y\na 1 86f7e437fa\nb 1 2\nc 1 86F7E437FA", [1, 0, 1], ""),
        ("id w x y z\na 1 1 1 #REF!\nb 1 1 1 2\nc 1 1 1 3", [0, 0, 1], "strange-marks"),
        ("id x y\na -1 -912345678\nb 1 -812345678\nc 2 -912345678", [1, 0, 2], ""),
        ("id x\na 1\xa0200\nb 1200\nc 200", [0, 1, 1], ""),
        ("id x y z\na 1 LNF 1\nb 1 ASM 2\nc 1 LNF 2", [1, 1, 0], ""),
        ("ST x y clonal_complex\n1 1 1 CC1\n2 1 2 CC1\n3 2 2 CC5", [1, 2, 1], "columns-left-out"),
    ],
)
def test_profiles(text, distances, notes):
    matrix, said = measured(text.replace(" ", "\t"), "alleles")
    assert (matrix.to_condensed().tolist(), said) == (distances, set(notes.split()))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.fa ecoli 1 adk(1) icd(2)\nb.fa saureus 1 arcC(1) gmk(2)", "one scheme"),
        ("FILE SCHEME ST STATUS SCORE ALLELES\na s 1 OK 90 adk(1);icd(", "each locus once"),
        ("id x y\na 1 1,200\nb 1 900", "y of a is 1,200, which could be"),
        ("x y FILE\n1 1 a\n2 1 b", "first column, x, or in FILE"),
        ("id x y\na 1 2\nb 1 3\nSource: our data", "row 'Source:' has only other text"),
        ("id x u v\na 1 red big\nb 2 red small", "Name the loci with columns="),
        ("id a b c\na 0 - -\nb 2 0 -\nc 4 3 0", "Leave out metric="),
        ("id x y\na 1 2\nb 1 2\nc INF-3", "line 4: every row needs 3 cells"),
    ],
)
def test_bad_profiles(text, message):
    with pytest.raises(ph.InputError, match=message):
        measured(text.replace(" ", "\t"), "alleles")


def test_a_first_name_that_ends_like_a_heading_is_a_sample():
    assert measured("Control sample,0,1\ndog,2,4")[0].names == ("Control sample", "dog")


@pytest.mark.parametrize("end", [",", ""])
def test_a_word_among_numbers_makes_no_header_of_metadata(end):
    text = f"patient,age,remark\na,unknown{end}\nb,3{end}\nc,4{end}\n"
    assert Metadata(io.StringIO(text)).of(["a", "b"]).column("age") == ["unknown", "3"]


def test_many_distinct_numbers_with_gaps():
    values = np.random.default_rng(1).permutation(3000).reshape(3, 1000) + 1.0
    values[:, :500], values[0, 700] = values[0, :500], np.nan
    text = pd.DataFrame(values, [*"abc"]).add_prefix("l").to_csv()
    assert measured(text, "alleles")[0].to_condensed().tolist() == [499, 499, 500]
    np.testing.assert_array_equal(ph.read_table(io.StringIO(text)), values)


def test_chosen_loci_are_all_used():
    text = "id,x,u,v\na,1,red,big\nb,2,red,small"
    assert measured(text, "alleles", columns=["x", "u", "v"])[0]["a", "b"] == 2


def test_an_array_of_profiles_may_be_symmetric_by_chance():
    matrix, _ = measured(pd.DataFrame([[1, 2], [2, 1]]), "alleles")
    assert matrix.to_condensed().tolist() == [2]


@pytest.mark.parametrize("metric", ["manhattan", "alleles"])
def test_added_rows_may_have_their_columns_in_another_order(metric):
    more = io.StringIO("id,y,x\nc,2,1\n")
    matrix, _ = measured("id,x,y\na,1,2\nb,2,2\n", metric, add=[more])
    assert matrix.to_condensed().tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("text", "options"),
    [("name,x,y\na,1,2\n# b,3,4\nc,5,7\n", {"metric": "euclidean"}), ("a c 1\n# b a 2\n", {})],
)
def test_a_comment_that_could_be_a_row_is_a_doubt(text, options):
    with pytest.warns(ph.Note, match="starts with #, as a comment: 'b") as notes:
        assert ph.distances(StringIO(text), **options).names == ("a", "c")
    assert not notes[0].message.routine


@pytest.mark.parametrize("metric", ["manhattan", "alleles"])
@pytest.mark.parametrize(
    ("text", "name_column"),
    [
        ("No.,name,x,y\n1,a,1,5\n2,b,1,5\n3,c,2,5", "name"),
        ("X,name,x,y\n2,a,1,5\n0,b,1,5\n1,c,2,5", "name"),
        ("...1,name,x,y\n4,a,1,5\n8,b,1,5\n9,c,2,5", "name"),
        ("Unnamed: 0.1,Unnamed: 0,name,x,y\n0,4,a,1,5\n1,6,b,1,5\n2,7,c,2,5", "name"),
        ("name,index,x,y\na,4,1,5\nb,6,1,5\nc,7,2,5", None),
        (",x,y\n0,1,5\n1,1,5\n2,2,5", "none"),
    ],
)
def test_row_numbers_are_never_measured(text, name_column, metric):
    for table in text, pd.read_csv(StringIO(text)):
        matrix, notes = measured(table, metric, name_column=name_column)
        assert (matrix.to_condensed().tolist(), notes) == ([0, 1, 1], {"columns-left-out"})


def test_a_first_column_that_counts_is_measured_if_it_is_asked_for():
    text = "day,name,x\n1,a,1\n2,b,1\n3,c,2"
    assert measured(text)[0].to_condensed().tolist() == [0, 1, 1]
    matrix, notes = measured(text, columns=["day", "x"])
    assert (matrix.to_condensed().tolist(), notes) == ([1, 3, 2], set())


def test_row_numbers_are_not_taken_for_names_that_are_numbers():
    taxa, frame = ["1", "2", "3"], pd.DataFrame({"genome": [3, 1, 2], "ward": list("CAB")})
    from_r = '"","genome","ward"\n"1",3,"C"\n"2",1,"A"\n"3",2,"B"'
    for table in frame.sort_values("ward"), frame.to_csv(), from_r:
        for read in read_map, lambda table: Metadata(table).of(taxa):
            with pytest.raises(ph.InputError, match="or those in genome"):
                read(StringIO(table) if isinstance(table, str) else table)
    with pytest.raises(ph.InputError, match="or those in sample"):
        Metadata(StringIO("No,ward,sample\n1,C,3\n2,A,1\n3,B,2")).of(taxa)
    named = frame.assign(patient_id=[1, 2, 3]).set_index("genome").rename_axis("isolate")
    for table in frame, named, StringIO(named.to_csv()):
        assert Metadata(table).of(taxa).column("ward") == ["A", "B", "C"]


@pytest.mark.parametrize("separator", "\t,")
def test_the_full_output_of_mlst(separator):
    rows = [
        ["FILE", "SCHEME", "ST", "STATUS", "SCORE", "ALLELES"],
        ["a.fa", "ecoli", 1, "PERFECT", 100, "adk(1);fumC(2);gyrB(3);icd(4)"],
        ["b.fa", "ecoli", "-", "NOVEL", 90, "adk(1);fumC(~5);gyrB(7);icd(4)"],
        ["c.fa", "ecoli", "-", "MIXED", 80, "adk(2);fumC(6);gyrB(7);icd(4,9)"],
    ]
    failed, other = ["d.fa", "-", "-", "NONE", 0, ""], ["e.fa", "abau", 1, "OK", 95, "gltA(1)"]
    text = written([*rows, failed], separator)
    frames = (pd.read_csv(StringIO(text), sep=separator, index_col=at) for at in (None, 0))
    edited = written(
        [[*map(str.lower, rows[0]), "ward"], *([*x, "A"] for x in [*rows[1:], failed])]
    )
    for table in text, edited, *frames:
        matrix, _ = measured(table, "alleles", exclude="d.fa")
        assert matrix.names == ("a.fa", "b.fa", "c.fa")
        assert matrix.to_condensed().tolist() == [1, 3, 1]
    twice = written([*rows[:2], rows[0], rows[2]], separator)
    assert measured(twice, "alleles", columns="gyrB")[0].to_condensed().tolist() == [1]
    with pytest.raises(ph.InputError, match="of abau and ecoli"):
        measured(written([*rows, other], separator), "alleles")


def test_a_row_of_values_above_the_header_is_a_doubt():
    with recorded(passed_on=False) as notes:
        ph.read_table(StringIO("a,1,2\nsample,x,y\nb,3,4\nc,5,6"))
    assert [(said.code, said.routine) for said in notes] == [("titles", False)]


@pytest.mark.parametrize("heading", ["taxid", "PatientID", "caseId"])
def test_an_id_is_no_feature_but_a_lipid_is(heading):
    matrix, notes = measured(f"name,{heading},lipid,LIPID\na,562,1,1\nb,1280,2,3")
    assert (matrix["a", "b"], notes) == (3, {"columns-left-out"})


@pytest.mark.parametrize(("transpose", "distance"), [(False, 5), (True, 3)])
def test_the_totals_of_a_pivot_table_are_left_out(transpose, distance):
    text = "name,x,y,Grand Total\na,1,2,3\nb,3,5,8\nGrand Total,4,7,11"
    matrix, notes = measured(text, transpose=transpose)
    assert (matrix.to_condensed().tolist(), notes) == ([distance], {"total-row"})
    assert measured(text, columns=["x", "y", "Grand Total"])[0]["a", "b"] == 10


def test_a_column_has_the_percent_sign_throughout():
    assert measured("name,x,y\na,50%,7\nb,0,9")[0]["a", "b"] == 2.5
    with pytest.raises(ph.InputError, match="x has percentages, but that of b is 7"):
        measured("name,x\na,5%\nb,7\nc,9")


@pytest.mark.parametrize(
    "text",
    [
        "a Homo sapiens\nb Pan paniscus\nc Gorilla gorilla",
        "a Homo sapiens\nb Pan\nc Gorilla",
        "a Homo\nb Pan\nc Gorilla gorilla",
        "old new\na Homo sapiens\nb Pan paniscus",
        '"a" Homo sapiens\n"b" Pan paniscus',
        "a\tHomo sapiens\nb Pan\nc Gorilla",
    ],
)
def test_blanks_never_cut_a_new_name(text):
    with pytest.raises(ph.InputError, match="unclear where each name ends"):
        read_map(StringIO(text))


@pytest.mark.parametrize("row", ['a "Homo sapiens"', "a\tHomo sapiens", '"a" "Homo sapiens" 7'])
def test_a_new_name_may_hold_blanks(row):
    assert read_map(StringIO(f"# the new names\n{row}\n")) == {"a": "Homo sapiens"}


GENOMES = "genome,x\n562.1,1\n562.10,4\n1280.5,9"


def test_names_that_look_like_fractions_are_never_measured_in_silence():
    beside_text = "genome,title,x\n562.1,a,1\n562.2,b,4"
    for table in GENOMES, beside_text, pd.read_csv(StringIO(beside_text)):
        with pytest.raises(ph.InputError, match='Give name_column="genome", or'):
            measured(table)
    assert measured(GENOMES, name_column="genome")[0]["562.1", "562.10"] == 3
    assert measured(beside_text, name_column="title")[0]["a", "b"] == pytest.approx(3.1)
    with recorded(passed_on=False) as notes:
        ph.distances(StringIO(GENOMES.replace("genome", "thing")), metric="manhattan")
    assert [(said.code, said.routine) for said in notes] == [("numbered-rows", False)]


MLST = "a.fa,sa,5,arcC(1),aroE(4)\nb.fa,sa,8,arcC(3),aroE(4)\nc.fa,sa,9,arcC(3),aroE(2)"


def test_the_st_of_mlst_is_no_locus_in_a_frame_without_a_header():
    frame = pd.read_csv(StringIO(MLST), header=None)
    for table in MLST, frame, frame.set_index(0), frame.iloc[:, 2:], frame.to_numpy():
        assert measured(table, "alleles")[0].to_condensed().tolist() == [1, 2, 1]
    assert measured(frame, "alleles")[0].names == ("a.fa", "b.fa", "c.fa")
    with pytest.raises(ph.InputError, match="header=None"):
        measured(pd.read_csv(StringIO(MLST)), "alleles")


def test_percentages_are_judged_by_feature():
    with pytest.raises(ph.InputError, match=r"x has percentages, but that of b is 0\.7"):
        measured("name,x\na,5%\nb,0.7\nc,1.2%")
    assert measured("name,a,b\nx,50%,0%\ny,7,9", transpose=True)[0]["a", "b"] == 2.5
    with pytest.raises(ph.InputError, match="x has percentages, but that of b is 7"):
        measured("name,a,b\nx,5%,7\ny,0,9", transpose=True)
