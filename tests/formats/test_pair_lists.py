"""Which columns of a list are read, and what is said of the rest."""

import io

import pytest

import phylohac as ph
from phylohac.errors import recorded


def read(text, **options):
    """The distances, and whether each note is routine, by its code."""
    with recorded(passed_on=False) as notes:
        matrix = ph.read_distances(io.StringIO(text), **options)
    return matrix.to_condensed().tolist(), {said.code: said.routine for said in notes}


def listed(header):
    return f"{header}\nx,y,0.25,7\nx,z,0.125,8\ny,z,0.5,9\n"


@pytest.mark.parametrize("header", ["a,b,map_distance,distance", "a,b,similarity,SNPs"])
def test_a_whole_heading_picks_the_value(header):
    assert read(listed(header)) == ([7, 8, 9], {"value-column": True})


@pytest.mark.parametrize("header", ["a,b,dist,snps", "a,b,map_distance,km"])
def test_several_candidates_are_listed(header):
    one, other = header.split(",")[2:]
    with pytest.raises(ph.InputError, match=f"{one} and {other}. Choose one, as with"):
        read(listed(header))
    assert read(listed(header), columns=other.upper()) == ([7, 8, 9], {})
    with pytest.raises(ph.InputError, match=f"names miles(?s:.*)Choose from {one} and {other}"):
        read(listed(header), columns="miles")


def test_columns_without_a_header_go_by_number():
    assert read(listed(""), columns="4") == ([7, 8, 9], {})


def test_a_matrix_has_no_column_to_choose():
    with pytest.raises(ph.InputError, match="is a matrix"):
        read(",a,b\na,0,1\nb,1,0\n", columns="a")


@pytest.mark.parametrize(
    "heading", ["correlation", "pident", "Percent identity", "jaccard", "AAI", "bit_score"]
)
def test_a_heading_that_hints_at_similarity_needs_values(heading):
    text = listed(f"a,b,{heading},n")
    with pytest.raises(ph.InputError, match=f"headed {heading}"):
        read(text, columns=heading)
    assert read(text, columns=heading, values="similarity")[0] == [0.75, 0.875, 0.5]


@pytest.mark.parametrize(
    "heading", ["jaccard_distance", "Bray-Curtis dissimilarity", "distance_score", "value"]
)
def test_other_headings_are_distances(heading):
    assert read(listed(f"a,b,{heading},n"), columns=heading) == ([0.25, 0.125, 0.5], {})


def test_names_whose_headings_end_in_1_and_2():
    text = "id1,ward1,id2,ward2,snps\nx,A,y,B,3\nx,A,z,A,9\ny,B,z,A,8\n"
    assert read(text) == ([3, 9, 8], {})


def test_a_list_with_gaps_is_not_advised_to_fill_with_its_largest_value():
    with pytest.raises(ph.InputError, match="only the close pairs, up to 5") as caught:
        read("a b 2\nc d 5\ne f 1\n")
    assert "max" not in str(caught.value)


def test_a_vcf_is_no_list_of_pairs():
    with pytest.raises(ph.InputError, match="expected distances, but this file holds an alignment"):
        read("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\n1\t5\t.\tA\tC\t30\n")


@pytest.mark.parametrize(
    ("line", "is_routine"), [("Pongo abelii", False), ("All three are from zoos", True)]
)
def test_a_footnote_that_could_be_a_sample_is_a_doubt(line, is_routine):
    for table in "x,y,1\nx,z,2\ny,z,3\n", "x,0,1,2\ny,1,0,3\nz,2,3,0\n":
        notes = {"titles": True, "footnotes": is_routine}
        assert read(f"Apes\n{table}{line}\n") == ([1, 2, 3], notes)


def test_a_row_that_fills_the_table_is_no_footnote():
    with pytest.raises(ph.InputError, match="line 4"):
        read("x,y,1\nx,z,2\ny,z,3\nv,w,not done yet\n")


@pytest.mark.parametrize("heading", ["pearson", "KINSHIP", "cosine", "bitscore", "shared_hashes"])
def test_a_measure_of_likeness_is_not_taken_for_a_distance(heading):
    with pytest.raises(ph.InputError, match=f"headed {heading}"):
        ph.read_distances(io.StringIO(f"a,b,{heading}\nx,y,0.9\nx,z,0.1\ny,z,0.2"))
