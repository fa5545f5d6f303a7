"""However a small table is written, it gives its matrix or an error, never another matrix."""

import io
import random

import pytest

import phylohac as ph
from phylohac.errors import doubts_among, recorded
from tests.formats.small_tables import is_writing_of, small_tables


def outcome(text):
    with recorded(passed_on=False):
        try:
            return ph.read_distances(io.StringIO(text))
        except ph.InputError:
            return None


def test_no_small_table_is_misread():
    """A seeded draw, in which the smallest tables, which are most at risk, are most common."""
    tables = list(small_tables())
    weights = [table.n**-3 for table in tables]
    for table in random.Random(1).choices(tables, weights, k=600):
        matrix = outcome(table.text)
        if matrix is None:
            is_plain = table.naming == "words" and table.spelling == "points" and table.n > 2
            assert table.title or not is_plain, table.text
        elif [list(matrix.names), list(matrix.to_condensed())] != [table.names, table.distances]:
            is_other = is_writing_of(table.text, list(matrix.names), matrix.to_numpy().tolist())
            assert is_other, table.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Pairwise genetic distances\n0\t.5\t.2\n.5\t0\t.3\n.2\t.3\t0", "a title or a header"),
        ("Homo,Pan, wild,Pongo\n0,.5,.2\n.5,0,.3\n.2,.3,0", "4 (cells|columns)"),
        ("Homo sapiens 12\nPan paniscus", "in quotes"),
        ("Homo;size=3;Pan;size=7;12", "more than two names"),
    ],
)
def test_the_error_names_the_cause(text, message):
    with pytest.raises(ph.InputError, match=message):
        ph.read_distances(io.StringIO(text))


@pytest.mark.parametrize("title", ["Pan alpha Pan beta Pan gamma", "Homo Pan two Gorilla"])
def test_a_title_that_could_be_names_is_a_doubt(title):
    with recorded(passed_on=False) as notes:
        ph.read_distances(io.StringIO(f"{title}\n0 1.5 2\n1.5 0 3\n2 3 0"))
    assert doubts_among(notes) == ["line 1 is read as a title, not as the names of the taxa."]


def test_quoted_decimal_commas_do_not_join_other_cells():
    matrix = ph.read_distances(io.StringIO('101,0,"0,12","0,7"\n57,0,"1,5"\n230,0'))
    assert (matrix.names, list(matrix.to_condensed())) == (("101", "57", "230"), [0.12, 0.7, 1.5])


def test_a_header_with_a_corner_names_rows_whose_name_cells_are_empty():
    table = ph.example("primates").to_dataframe()
    text = table.set_axis([""] * 12).to_csv(sep="\t", index_label="Species")
    assert ph.read_distances(io.StringIO(text)).to_dataframe().equals(table)
