"""PHYLIP matrices, whose shape and naming rule must be worked out from the rows."""

import io

import pytest

import phylohac as ph
from phylohac.formats.tables import sheet
from tests.formats.test_table import PRIMATES, SHAPES, SPELLINGS, assert_same

WHOLE_ROWS = ["square", "lower", "lower with diagonal", "upper", "upper with diagonal"]


def read(text, **options):
    return ph.read_distances(io.StringIO(text), **options)


def phylip_text(frame, shape="square", label="{:10} ", wrap=100):
    text = f"{len(frame):5}\n"
    for i, (name, values) in enumerate(frame.iterrows()):
        cells = SHAPES[shape]([f"{value:.6f}" for value in values], i)
        lines = [" ".join(cells[at : at + wrap]) for at in range(0, len(cells), wrap)]
        text += label.format(name) + "\n  ".join(lines) + "\n"
    return text


@pytest.mark.parametrize("shape", WHOLE_ROWS)
@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("a_name_of_over_ten_{}", "{} "),
        ("strain {}", "{:10}"),
        ("Touch me{:02}", "{}"),
        ("Bacterium sp. {}", "{}\t"),
        ("10{}", "{:10}"),
        ("gi|{}", '"{}" '),
    ],
)
def test_every_shape_and_naming_rule(shape, name, label, monkeypatch):
    monkeypatch.setattr(sheet, "SAMPLE_ROWS", 8)
    monkeypatch.setattr(sheet, "BLOCK_CHARACTERS", 100)
    names = [name.format(number) for number in range(12)]
    frame = PRIMATES.set_axis(names)
    for wrap in 5, 100:
        assert_same(read(phylip_text(frame, shape, label, wrap)), frame)


@pytest.mark.notes("footnotes", "titles")
@pytest.mark.parametrize("spelling", sorted(SPELLINGS.keys() - {"bars", "margin", "german excel"}))
def test_files_as_people_save_them(spelling):
    for shape in "square", "lower":
        text = phylip_text(PRIMATES, shape, "{} ").lstrip().replace(" ", "\t")
        assert_same(read(SPELLINGS[spelling](text)), PRIMATES)


def test_two_numbers_in_the_header():
    assert read("2 898\na 0 1\nb 1 0\n")["a", "b"] == 1


def test_of_several_matrices_the_first_is_used_with_a_note():
    with pytest.warns(ph.Note, match="more matrices, from line 14"):
        assert_same(read(phylip_text(PRIMATES) + phylip_text(2 * PRIMATES)), PRIMATES)


@pytest.mark.notes("filled")
def test_minus_one_is_an_infinite_distance():
    text = "3\na\nb -1.000000\nc 0.2 0.3\n"
    with pytest.raises(ph.InputError, match="1 pair is missing or infinite: a to b"):
        read(text)
    assert read(text, fill=5)["a", "b"] == 5


def test_only_mash_s_triangle_says_that_high_values_are_distances():
    rows = "3\na\nb\t1\nc\t0.6\t0.7\n"
    assert read("\t" + rows).to_condensed().tolist() == [1, 0.6, 0.7]
    with pytest.raises(ph.InputError, match='values="similarity"'):
        read(rows)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("   12", "   13", "13 taxa"),
        ("   12", "   11", "11 taxa"),
        ("Pongo      0.161000 ", "Pongo      ", "line 5: .*needs 12 values, but Pongo has 11"),
        ("Pongo      0.161000 0.171000", "Pongo      0.161000 ten", "line 5: .*a number.*'ten'"),
        ("Pongo ", "Pan   ", "duplicates of Pan"),
    ],
)
def test_a_faulty_matrix_names_its_fault(old, new, message):
    with pytest.raises(ph.InputError, match=message):
        read(phylip_text(PRIMATES).replace(old, new))
