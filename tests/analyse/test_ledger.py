import pytest

import phylohac as ph
from tests.analyse.trees import read
from tests.support import CASES

NUMBERED, LETTERED = "((1,2),(3,(4,5)));", "((A,B),(C,(D,E)));"


def test_other_tips():
    with pytest.warns(ph.Note, match="1 taxon that the reference lacks: F"):
        result = ph.compare(
            *(ph.read_tree(CASES / f"{n}.nwk") for n in ("other_tips", "rooted_here"))
        )
    assert (result.shared_taxa, result.rf) == (5, 0)
    assert (result.only_in_tree, result.only_in_reference) == (["F"], [])
    assert result.ledger.respelled == {"a": "A"}


@pytest.mark.notes("unshared-taxa")
def test_a_near_miss_is_suggested_and_not_used():
    result = ph.compare(
        read("((Pan,'homo sapiens'),(Gorila,(Pongo,Lemur)));"),
        read("((Pan_ott417957,Homo_sapiens),(Gorilla,(Pongo,(Lemur,Mus))));"),
    )
    assert result.ledger.respelled == {"Pan": "Pan_ott417957", "homo sapiens": "Homo_sapiens"}
    assert result.ledger.near_misses == {"Gorila": "Gorilla"}
    assert (result.only_in_tree, result.only_in_reference) == (["Gorila"], ["Gorilla", "Mus"])


def test_too_few_shared_taxa_shows_both_sides():
    with pytest.raises(ph.InputError, match=r"(?s)4 shared taxa.* 1, 2, 3.* A, B, C.*map="):
        ph.compare(read(NUMBERED), read(LETTERED))


@pytest.mark.parametrize("trees", [(NUMBERED, LETTERED), (LETTERED, NUMBERED)])
def test_a_map_renames_either_tree(trees, tmp_path):
    path = tmp_path / "names.csv"
    path.write_text("old,new\n1,A\n2,B\n3,C\n4,D\n5,E\n6,\n", encoding="utf-8")
    for table in path, dict(zip("12345", "ABCDE", strict=True)):
        result = ph.compare(*map(read, trees), map=table)
        assert (result.shared_taxa, result.rooted_rf) == (5, 0)


def test_a_map_may_swap_two_names():
    result = ph.compare(read("((C,B),(A,(D,E)));"), read(LETTERED), map={"A": "C", "C": "A"})
    assert (result.shared_taxa, result.rooted_rf) == (5, 0)


def test_a_bad_map(tmp_path):
    (tmp_path / "map.tsv").write_text("A\tX\nA\tY\n", encoding="utf-8")
    with pytest.raises(ph.InputError, match="A has X and Y"):
        ph.compare(read(LETTERED), read(LETTERED), map=tmp_path / "map.tsv")


def test_a_map_that_renames_nothing_is_noted():
    with pytest.warns(ph.Note, match="renames nothing"):
        ph.compare(read(LETTERED), read(LETTERED), map={"X": "A"})
