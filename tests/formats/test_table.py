"""Delimited distances in every shape and spelling give the matrix that was written down."""

import io
from itertools import product

import numpy as np
import pandas as pd
import pytest

import phylohac as ph
from phylohac.formats.tables import sheet
from phylohac.inputs.metadata import text_table
from tests.support import CASES, DATASETS

PRIMATES = pd.read_csv(DATASETS / "primates.tsv", sep="\t", index_col=0)
FOUR = [[0, 2, 4, 7], [2, 0, 2, 5], [4, 2, 0, 3], [7, 5, 3, 0]]
SHAPES = {
    "square": lambda row, i: row,
    "lower": lambda row, i: row[:i],
    "lower with diagonal": lambda row, i: row[: i + 1],
    "lower with dashes": lambda row, i: [*row[:i], "-"],
    "lower padded": lambda row, i: row[:i] + [""] * len(row[i:]),
    "lower with zeros": lambda row, i: row[:i] + ["0"] * len(row[i:]),
    "upper": lambda row, i: row[i + 1 :],
    "upper with diagonal": lambda row, i: row[i:],
    "upper padded": lambda row, i: [""] * (i + 1) + row[i + 1 :],
    "upper with zeros": lambda row, i: ["0"] * i + row[i:],
}


def read(text, **options):
    return ph.read_distances(io.StringIO(text), **options)


def table_text(frame, shape="square", separator="\t", corner="", header=True, named=True):
    rows = [[*([corner] if named and corner is not None else []), *frame.columns]] * header
    for i, (name, values) in enumerate(frame.iterrows()):
        rows.append([name] * named + SHAPES[shape]([f"{value:g}" for value in values], i))
    return "".join(separator.join(row) + "\n" for row in rows)


def list_text(frame, separator="\t", twice=False):
    return "".join(
        f"{one}{separator}{other}{separator}{frame.iloc[i, j]:g}\n"
        for (i, one), (j, other) in product(enumerate(frame.index), repeat=2)
        if twice or i < j
    )


def assert_same(matrix, frame):
    assert list(matrix.names) == list(frame.index)
    np.testing.assert_array_equal(matrix.to_numpy(), frame.to_numpy())


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a small file stream in many blocks, as a large one does."""
    monkeypatch.setattr(sheet, "SAMPLE_ROWS", 8)
    monkeypatch.setattr(sheet, "BLOCK_CHARACTERS", 100)


@pytest.mark.parametrize("path", sorted((DATASETS / "layouts").iterdir()), ids=lambda p: p.name)
def test_the_four_node_layouts(path, each_form):
    np.testing.assert_array_equal(ph.read_distances(path).to_numpy(), FOUR)


def test_a_triangle_typed_on_a_slide():
    matrix = ph.read_distances(DATASETS / "five_taxa.tsv")
    assert matrix.names == tuple("ABCDE")
    assert matrix.to_condensed().tolist() == [1, 2, 5, 7, 8, 7, 9, 3, 5, 5]


@pytest.mark.notes("footnotes")
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("names", [list(PRIMATES.index), [str(7 * i + 3) for i in range(12)]])
def test_every_shape_with_names_anywhere(shape, names):
    for (n, separator), (header, named, corner) in product(
        [(5, "\t"), (5, " "), (12, ",")],
        [(1, 1, ""), (1, 1, None), (1, 1, "Species"), (0, 1, ""), (1, 0, ""), (0, 0, "")],
    ):
        frame = PRIMATES.set_axis(names).set_axis(names, axis=1).iloc[:n, :n]
        text = table_text(frame, shape, separator, corner, header, named)
        numbers = [str(i + 1) for i in range(n)]
        assert_same(read(text), frame if header or named else frame.set_axis(numbers))


@pytest.mark.parametrize("shape", SHAPES)
def test_a_streamed_file_reads_as_a_sampled_one(shape, small_blocks):
    for header in (True, False):
        assert_same(read(table_text(PRIMATES, shape, header=header)), PRIMATES)


SPELLINGS = {
    "windows": lambda text: text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "decimal commas": lambda text: text.replace("0.", "0,"),
    "german excel": lambda text: "sep=;\n" + text.replace("0.", "0,").replace("\t", ";"),
    "blanks and decimal commas": lambda text: text.replace("0.", "0,").replace("\t", "  "),
    "bars": lambda text: text.replace("\t", " | "),
    "doubled tabs": lambda text: text.replace("\t", "\t\t"),
    "quotes": lambda text: '"' + text.replace("\t", '","').replace("\n", '"\n"')[:-1],
    "trailing separators": lambda text: text.replace("\n", "\t\t\n"),
    "margin": lambda text: "\t" + text.replace("\n", "\n\t"),
    "title": lambda text: f"Table 1\nPrimate distances, as of 2024\n\n{text}",
    "padded title": lambda text: "Distances" + "\t" * 12 + f"\n{text}",
    "comments": lambda text: "#made by hand\n" + text.replace("\nPongo", "\n# 4 5 6\n#why\nPongo"),
    "empty rows": lambda text: text.replace("\n", "\n\n\t\t\n"),
    "footnote": lambda text: f"{text}\nSource: Hayasaka and others, 1988\n",
}


@pytest.mark.notes("footnotes", "titles")
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_files_as_people_save_them(spelling):
    for text in (
        table_text(PRIMATES, corner="Species"),
        table_text(PRIMATES, "lower", header=False),
        table_text(PRIMATES, "lower with diagonal", header=False),
        list_text(PRIMATES),
        "From\tTo\tDistance\n" + list_text(PRIMATES, twice=True),
    ):
        assert_same(read(SPELLINGS[spelling](text)), PRIMATES)


@pytest.mark.parametrize(
    "text",
    [
        ",c,a,b\na,2,0,1\nb,3,1,0\nc,0,2,3\n",  # Columns in another order.
        "\tA\tB\tC\na\t0\t1\t2\nb\t1\t0\t3\nc\t2\t3\t0\n",
        "V1 V2 V3\na 0 1 2\nb 1 0 3\nc 2 3 0\n",
        "  a b\nb 1\nc 2 3\n",  # As R prints a dist.
        ",b,c\na,1,2\nb,,3\n",
        ",a,b\na\nb,1\nc,2,3\n",
        ",name,a,b,c\n0,a,0,1,2\n1,b,1,0,3\n2,c,2,3,0\n",  # With pandas' row numbers.
        "#query\ta\tb\tc\na\t0\t1\t2\nb\t1\t0\t3\nc\t2\t3\t0\n",
        "3,,,\na,0,1,2\nb,1,0,3\nc,2,3,0\n",  # PHYLIP, saved by a spreadsheet.
        "a,b,c\n1,2\n3\n",
        "a,b,c\n1\n2,3\n",
        '"","Var1","Var2","value"\n"1","a","b",1\n"2","a","c",2\n"3","b","c",3\n',
        '"Var1" "Var2" "Freq"\n"1" "a" "b" 1\n"2" "a" "c" 2\n"3" "b" "c" 3\n',
        ",,0\na,b,1\na,c,2\nb,c,3\n",  # pandas' stack().
        "snps,x,y\n1,a,b\n2,a,c\n3,b,c\n",
        "x y d\na b 1\nx y d\na c 2\nb c 3\nb c 3\na a 0\n",  # Two files, joined.
        "\ta\tb\tc\na\t****\nb\t1\t****\nc\t2\t3\t****\n",  # Marks for the diagonal.
        ",a,b,c\na,X,1,2\nb,1,X,3\nc,2,3,X\n",
        "1: a 0 1 2\n2: b 1 0 3\n3: c 2 3 0\n",  # Clustal numbers its rows.
        "a b 1\na;c;2\nb,c|3\n",
    ],
)
def test_other_layouts_of_three_taxa(text):
    matrix = read(text)
    assert (matrix.names, matrix.to_condensed().tolist()) == (("a", "b", "c"), [1, 2, 3])


def test_the_rows_spelling_wins_over_r_s_header():
    matrix = read(",X1a,Homo.sapiens,b\nHomo sapiens,1,0,2\n1a,0,1,3\nb,3,2,0\n")
    assert matrix.names == ("Homo sapiens", "1a", "b")
    assert matrix.to_condensed().tolist() == [1, 2, 3]


@pytest.mark.parametrize("other", [("***", "ns", "<0.001"), ("[0.01]", "[0.02]", "[0.03]")])
def test_the_half_that_is_not_read_may_hold_text(other):
    text = ",a,b,c\na,-,{},{}\nb,0.1,-,{}\nc,0.2,0.3,-\n".format(*other)
    assert read(text, triangle="lower").to_condensed().tolist() == [0.1, 0.2, 0.3]
    with pytest.raises(ph.InputError, match=r"line 2: a distance must be a number(?s:.*)triangle="):
        read(text)
    with pytest.raises(ph.InputError, match="line 2: a distance must be a number"):
        read(text, triangle="upper")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4,,,\na\nb,1\nc,2,3", "line 1: this line declares 4 taxa, but the table has 3"),
        ("2\na;0;1;2\nb;1;0;3\nc;2;3;0", "line 1: this line declares 2 taxa"),
        (",a,b,c,group\na,0,1,2,x\nb,1,0,3,x\nc,2,3,0,y", "No row is named group"),
        (",group,a,b,c\na,x,0,1,2\nb,x,1,0,3\nc,y,2,3,0", "No row is named group"),
        (",a,b,c,Total\na,0,1,2,3\nb,1,0,3,4\nc,2,3,0,5", "No row is named Total"),
        (",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\nTotal,3,4,5", "line 5(?s:.*)extra row is 'Total'"),
        ("a,0,4,2\nb,4,0,3\nc,2,3,0\nTotal,6,7,5", "extra row(?s:.*)a total"),
    ],
)
def test_what_does_not_belong_in_a_matrix_is_named(text, message):
    with pytest.raises(ph.InputError, match=message):
        read(text)


def test_a_short_header_is_shifted_only_on_evidence():
    def headings(text):
        return list(ph.read_table(io.StringIO(text)).columns)

    rows = "\na,1,2\nb,3,5\n"
    assert headings("id,x," + rows) == ["x", "V2"]
    assert text_table(io.StringIO("id,x," + rows), "")[1].headings == ["id", "x", ""]
    assert headings('"x" "y"\n"a" 1 2\n"b" 3 5\n') == ["x", "y"]
    with pytest.warns(ph.Note, match="as R writes it"):
        assert text_table(io.StringIO("x,y" + rows), "")[1].headings == ["", "x", "y"]
    with pytest.raises(ph.InputError, match="'id' could head the first column or the second"):
        headings("id,x" + rows)


def test_a_misspelt_header_gets_a_note():
    with pytest.warns(ph.Note, match="Gorila as Gorilla"):
        assert_same(read(table_text(PRIMATES).replace("Gorilla", "Gorila", 1)), PRIMATES)


@pytest.mark.notes("titles")
@pytest.mark.parametrize(
    ("text", "names", "distances"),
    [
        ("a b 2", "ab", [2]),
        ("a 0 2\nb 2 0", "ab", [2]),
        ("0 2\n2 0", "12", [2]),
        (",a\na,0", "a", []),
        ("1\n2 1\n3 2 5", "123", [1, 2, 5]),
        ("version\t1.2\n\ta\tb\na\t0\t1\nb\t1\t0", "ab", [1]),
        ("2\na x,0,1\nb y,1,0", ["a x", "b y"], [1]),
        ("a a 0", "a", []),
        ("Apes\na b c\n12 7\n9", "abc", [12, 7, 9]),
        ("0 1 2\n1 0 3\n2 3 0", "123", [1, 2, 3]),
        ("1 2 5\n1 3 4\n2 3 6", "123", [5, 4, 6]),
        (",0,1\n0,0,5\n1,5,0", "01", [5]),
        ("7 8 9\n0 1 2\n1 0 3\n2 3 0", "789", [1, 2, 3]),
    ],
)
def test_small_tables_that_only_one_reading_fits(text, names, distances):
    matrix = read(text)
    assert (matrix.names, matrix.to_condensed().tolist()) == (tuple(names), distances)


def test_a_table_with_two_valid_readings_is_refused():
    text = "0 1 1\n1 0 1\n1 1 0\n"
    with pytest.raises(ph.InputError, match='input_format="matrix" or input_format="list"'):
        read(text)
    assert len(read(text, input_format="matrix")) == 3
    assert len(read(text, input_format="list")) == 2


def test_numbers_are_read_to_the_last_bit(each_form):
    rng = np.random.default_rng(1)
    values = rng.random(45) * 10.0 ** rng.integers(-80, 80, 45)
    square = ph.DistanceMatrix(values).to_numpy()
    for spelling in ("{!r}", "{:.18e}", "{:.30g}"):
        text = "\n".join(" ".join(map(spelling.format, row)) for row in square.tolist())
        assert read(text).to_condensed().tolist() == values.tolist()


@pytest.mark.parametrize(
    ("cell", "value"),
    [("1 234", 1234), ("1,234.5", 1234.5), ("1.234,5", 1234.5), ("8.5%", 0.085), ("1E-3", 0.001)],
)
def test_numbers_as_people_type_them(cell, value):
    assert read(f"a\tb\t{cell}", values="distance")["a", "b"] == value


@pytest.mark.parametrize(("separator", "mark"), [("\t", ","), (";", ".")])
def test_what_may_be_thousands_is_refused(separator, mark):
    text = " a b c\na 0 1_200 900\nb 1_200 0 2_500\nc 900 2_500 0\n"
    with pytest.raises(ph.InputError, match=r"value 2 of a is 1.200, which could be a fraction"):
        read(text.replace(" ", separator).replace("_", mark))


def test_awkward_names_are_kept_as_written():
    path = CASES / "awkward_names.csv"
    frame = pd.read_csv(path, index_col=0, keep_default_na=False, dtype=str).astype(float)
    assert_same(ph.read_distances(path), frame)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "Pongo\t0.161\t0.171",
            "Pongo\t0.161\t0.117",
            "line 5: .*symmetric,\n.*Pongo to Pan is 0.117",
        ),
        ("Pongo\t0.161\t0.171", "Pongo\t0.161", "line 5: .*needs 12 values, but Pongo has 11"),
        ("Pongo\t0.161", "Pongo\t0.161\t0.5", "line 5: .*needs 12 values, but Pongo has 13"),
        ("Pongo\t0.161", "Pongo\tten", "line 5: a distance must be a number.*Pongo is 'ten'"),
        ("Lemur_catta\t0.308", "Lemur_catta\tO.308", "line 13: a distance must be a number"),
        (
            "Homo_sapiens\t0\t",
            "Homo_sapiens\t0.5\t",
            "line 2: .*Homo_sapiens to Homo_sapiens is 0.5",
        ),
        ("Pongo", "Pan", "duplicates of Pan"),
        ("\t0.089", "\t-0.089", "cannot be negative"),
        ("\t0.089", "\tNA", "1 pair is missing.*Homo_sapiens to Pan"),
        ("\t0.089", "\t", "1 pair is missing"),
        ("\t0.089", "\t#N/A", "1 pair is missing"),
        ("\t0.089", "\tInf", "1 pair is missing or infinite"),
        ("\t0.089", "\t1,089", "1,089, which could be a fraction or a number of thousands"),
    ],
)
def test_a_faulty_square_names_its_fault(old, new, message, small_blocks):
    with pytest.raises(ph.InputError, match=message):
        read(table_text(PRIMATES).replace(old, new))


@pytest.mark.parametrize("shape", ["square", "lower", "lower with diagonal", "upper"])
def test_a_lost_row_or_value_never_passes(shape):
    lines = table_text(PRIMATES, shape).splitlines()
    for at in range(2, 12):
        with pytest.raises(ph.InputError):
            read("\n".join(lines[:at] + lines[at + 1 :]))
        with pytest.raises(ph.InputError):
            read("\n".join(lines[:at]))
        with pytest.raises(ph.InputError):
            read("\n".join([*lines[:at], lines[at].rpartition("\t")[0], *lines[at + 1 :]]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b 1\na c x\nb c 3\nb d 1\n", "line 2: a distance must be a number, but a to c is 'x'"),
        ("a,b,1\na,c\nb,c,3\n", "line 2: each row of this list needs two names and a value"),
        ("a b x\na c 2\nb c 3\n", "a distance must be a number, but a to b is 'x'"),
        ("a b 1\na c 2\n", "1 pair is missing or infinite: b to c"),
        ("a b 1\na b 2\n", "a to b is listed twice"),
        ("a b 1\nb a 2\n", "must be symmetric"),
        ("a b 0\nb a 2\n", "must be symmetric"),
        ("a b 1\na a 2\n", "to itself must be 0"),
        ("a b 1 5\na c 2 6\nb c 3 7\n", "more than one column could hold the distance"),
        ("Homo sapiens Pan paniscus 1\n", "name that holds blanks in quotes"),
        ("H sapiens b 1\nH sapiens c 2\nb c 3\n", "name that holds blanks in quotes"),
        ("Dear reader,\nthis is a letter.\n", "expected a table of distances"),
    ],
)
def test_a_faulty_list_names_its_fault(text, message):
    with pytest.raises(ph.InputError, match=message):
        read(text)


def test_a_streamed_list_gives_the_line_of_a_late_fault(small_blocks):
    assert_same(read(list_text(PRIMATES, twice=True)), PRIMATES)
    with pytest.raises(ph.InputError, match="line 67"):
        read(list_text(PRIMATES) + "Pan\tPongo\tten\n")


@pytest.mark.parametrize("name", ["points.tsv", "mtcars.csv", "diets.csv"])
def test_a_feature_table_is_never_taken_for_distances(name):
    with pytest.raises(ph.InputError, match=r"as many rows as columns(?s:.*)metric="):
        ph.read_distances(DATASETS / name, fill="max")


@pytest.mark.notes("value-column")
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{}\t{}\t{}\t1200\t1500\n"),  # fastANI
        (
            "Ref_file\tQuery_file\tANI\tAlign_fraction_ref\tAlign_fraction_query\tRef_name\tQuery_name\n",
            "{}\t{}\t{}\t93.1\t92.5\tNZ_1 Escherichia coli, complete\tNZ_2 Shigella sp. 4\n",
        ),  # skani
        ("reference,querry,ani,alignment_coverage,primary_cluster\n", "{},{},{},0.9,1\n"),  # dRep
    ],
)
def test_lists_from_similarity_tools_are_converted_with_a_note(header, row):
    pairs = [
        ("a", "a", 99.9999),
        ("a", "b", 99.1),
        ("b", "a", 98.9),
        ("a", "c", 85),
        ("c", "b", 80),
    ]
    with pytest.warns(ph.Note, match="similarities"):
        matrix = read(header + "".join(row.format(*pair) for pair in pairs))
    assert matrix.to_condensed() == pytest.approx([0.01, 0.15, 0.2], abs=1e-12)
    assert matrix.units.similarity_top == 100
