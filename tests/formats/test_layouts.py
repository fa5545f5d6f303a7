"""Seeded draws of each layout: what is written is what is read, and a file equals its DataFrame."""

import csv
import io
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phylohac as ph
from phylohac.errors import doubts_among, recorded
from tests.formats.test_table import SHAPES

AWKWARD = ["Homo sapiens", "Paris, FR", "a;size=3", 'say "x"', "gi|12|", "é_1", "NA", "1e3", "001"]
NAMINGS = {
    "words": [f"taxon_{letter}" for letter in "abcdefghi"],
    "numbers": ["101", "57", "230", "412", "88", "3", "0", "1", "2019"],
    "dotted": [f"562.{number}" for number in range(11, 20)],
    "awkward": AWKWARD,
}
TITLES = ["", "Table 1\n", "# made by hand\n", "Distances between some of our samples\n\n"]
FOOTNOTES = ["", "\nSource: the first survey of the year\n"]
FILL = 999


@st.composite
def frames(draw, namings=tuple(NAMINGS), gaps=True):
    """A symmetric DataFrame of 4 to 9 taxa, in which one pair may be missing."""
    names = draw(st.permutations(NAMINGS[draw(st.sampled_from(namings))]))
    names = names[: draw(st.integers(4, len(names)))]
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    values = rng.integers(2, 40, (len(names), len(names))) / draw(st.sampled_from([1, 128]))
    values = np.triu(values, 1)
    if gaps and draw(st.booleans()):
        values[tuple(sorted(rng.choice(len(names), 2, replace=False)))] = np.nan
    return pd.DataFrame(values + values.T, names, names)


@st.composite
def saved(draw, rows):
    """The rows as delimited text, with a title and a footnote or without."""
    text = io.StringIO()
    csv.writer(text, delimiter=draw(st.sampled_from("\t,;|"))).writerows(rows)
    return draw(st.sampled_from(TITLES)) + text.getvalue() + draw(st.sampled_from(FOOTNOTES))


def cells(frame, shape):
    rows = [["NA" if value != value else str(value) for value in row] for row in frame.values]
    return [SHAPES[shape](row, i) for i, row in enumerate(rows)]


def assert_read_as(file, frame):
    with recorded(passed_on=False) as notes:
        matrix = ph.read_distances(io.StringIO(file) if isinstance(file, str) else file, fill=FILL)
        from_frame = ph.distances(frame, fill=FILL)
    assert all("--fill" in doubt for doubt in doubts_among(notes))
    assert matrix.names == from_frame.names == tuple(frame.index)
    assert matrix.to_numpy().tolist() == from_frame.to_numpy().tolist()
    assert matrix.to_numpy().tolist() == frame.fillna(FILL).values.tolist()


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=25)
@given(frame=frames(), corner=st.sampled_from([[""], ["Taxon"], []]), data=st.data())
def test_a_matrix_with_both_sets_of_names(shape, frame, corner, data):
    rows = [[name, *row] for name, row in zip(frame.index, cells(frame, shape), strict=True)]
    assert_read_as(data.draw(saved([[*corner, *frame.columns], *rows])), frame)


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=20)
@given(frame=frames(["words", "awkward"]), in_header=st.booleans(), data=st.data())
def test_a_matrix_with_one_set_of_names(shape, frame, in_header, data):
    if in_header:
        rows = [frame.columns, *filter(any, cells(frame, shape))]
    else:
        rows = [[name, *row] for name, row in zip(frame.index, cells(frame, shape), strict=True)]
    assert_read_as(data.draw(saved(rows)), frame)


@pytest.mark.parametrize("shape", ["square", "lower with diagonal", "upper with diagonal"])
@settings(max_examples=15)
@given(frame=frames(["dotted"], gaps=False))
def test_a_diagonal_shows_that_fractions_are_names(shape, frame):
    rows = [[name, *row] for name, row in zip(frame.index, cells(frame, shape), strict=True)]
    assert_read_as("".join(",".join(row) + "\n" for row in rows), frame)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", ["t{}", "10{}"])
def test_a_header_without_a_corner_over_more_rows_than_are_sampled(shape, name):
    names = [name.format(number) for number in range(45)]
    values = np.triu(np.random.default_rng(1).integers(1, 99, (45, 45)), 1) / 1.0
    frame = pd.DataFrame(values + values.T, names, names)
    rows = [names, *([x, *row] for x, row in zip(names, cells(frame, shape), strict=True))]
    assert_read_as("".join(",".join(row) + "\n" for row in rows), frame)


@given(frame=frames(), twice=st.booleans(), headed=st.booleans(), data=st.data())
def test_a_list(frame, twice, headed, data):
    rows = [[a, b, str(frame.loc[a, b])] for a, b in combinations(frame.index, 2)]
    rows += [[b, a, value] for a, b, value in rows] * twice
    if headed:
        rows = [["one", "other", "sites", "distance"], *([a, b, 500, x] for a, b, x in rows)]
    assert_read_as(data.draw(saved(rows)), frame)


@given(frame=frames(["words", "numbers", "dotted"]), width=st.integers(1, 9))
def test_mega_in_blocks_of_columns(frame, width):
    lines = ["#mega", "!Format DataType=Distance;", *(f"#{name}" for name in frame.index)]
    for start in range(0, len(frame), width):
        for i, row in enumerate(cells(frame, "lower")[start:], start + 1):
            lines.append(f"[{i:2}] " + " ".join(row[start : start + width]))
    assert_read_as("\n".join(lines), frame)


@given(frame=frames(["words", "numbers", "dotted"]))
def test_emboss(frame):
    text = "Distance Matrix\n---------------\n\nUsing the Kimura correction method\n\n"
    text += "".join(f"\t{at + 1:5}" for at in range(len(frame))) + "\n"
    for i, row in enumerate(cells(frame, "upper with diagonal")):
        text += "\t" * (i + 1) + "\t".join(row) + f"\t\t{frame.index[i]} {i + 1}\n"
    assert_read_as(text, frame)
    with pytest.raises(ph.InputError, match="Check that the file is whole"):
        ph.read_distances(io.StringIO(text.rstrip().rpartition("\n")[0]))


@pytest.mark.parametrize("shape", ["square", "lower", "lower with zeros"])
@settings(max_examples=10)
@given(frame=frames(["words", "numbers"], gaps=False))
def test_plink(shape, frame, tmp_path):
    rows = filter(None, cells(frame, shape))
    (tmp_path / "plink.dist").write_text("".join("\t".join(row) + "\n" for row in rows))
    (ids := tmp_path / "plink.dist.id").write_text("".join(f"f\t{x}\n" for x in frame.index))
    assert_read_as(tmp_path / "plink.dist", frame)
    ids.write_text(ids.read_text() + "f\tstranger\n")
    with pytest.raises(ph.InputError, match=r"samples in plink\.dist\.id"):
        ph.read_distances(tmp_path / "plink.dist")


def test_plink_s_identities_have_a_diagonal_and_families_may_share_ids(tmp_path):
    (tmp_path / "plink.mibs").write_text("1\n0.75\t1\n0.5\t0.875\t1\n")
    (tmp_path / "plink.mibs.id").write_text("f\t1\nf\t2\ng\t1\n")
    with pytest.warns(ph.Note, match="similarities"):
        matrix = ph.read_distances(tmp_path / "plink.mibs")
    assert matrix.names == ("f_1", "f_2", "g_1")
    assert matrix.to_condensed().tolist() == [0.25, 0.5, 0.125]


@pytest.mark.parametrize("shape", ["lower", "upper"])
@pytest.mark.parametrize("in_header", [False, True])
@settings(max_examples=10)
@given(frame=frames(["dotted"], gaps=False))
def test_fractions_along_one_edge_of_a_triangle_are_not_distances(shape, in_header, frame):
    rows = cells(frame, shape)
    named = [[name, *row] for name, row in zip(frame.index, rows, strict=True)]
    text = "\n".join(",".join(row) for row in ([frame.index, *rows] if in_header else named))
    with pytest.raises(ph.InputError):
        ph.read_distances(io.StringIO(text))


def test_plinks_kinship_is_not_taken_for_a_distance(tmp_path):
    (tmp_path / "plink2.king").write_text("0.25\n0.12\t0.06\n")
    (tmp_path / "plink2.king.id").write_text("#IID\nann\nbob\ncy\n")
    with pytest.raises(ph.InputError, match="holds kinship"):
        ph.read_distances(tmp_path / "plink2.king")


@pytest.mark.notes("titles")
@pytest.mark.parametrize("start", ["Percent identity\n", "Pairwise ANI\n", "similarity"])
def test_a_caption_shows_similarities_where_no_diagonal_does(start):
    text = f"{start},a,b,c\na,-,45,88\nb,,-,97\nc,,,-"
    with pytest.raises(ph.InputError, match="caption speaks of"):
        ph.read_distances(io.StringIO(text))
    matrix = ph.read_distances(io.StringIO(text), values="similarity")
    assert matrix.to_condensed() == pytest.approx([0.55, 0.12, 0.03])


def test_nexus_may_declare_a_number_as_its_mark_for_a_missing_distance():
    text = "#NEXUS\nbegin distances; dimensions ntax=3; format missing=9; matrix a 0 b 1 0 c 9 2 0;"
    with pytest.raises(ph.InputError, match="missing or infinite: a to c"):
        ph.read_distances(io.StringIO(text))


def test_a_mistyped_value_does_not_turn_a_column_of_distances_into_names():
    with pytest.raises(ph.InputError):
        ph.read_distances(io.StringIO("0.1\n0.25\t0.3\nO.4\t0.45\t0.2"))
