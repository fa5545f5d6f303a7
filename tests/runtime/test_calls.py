"""What every public call does with its arguments."""

import io

import pytest

import phylohac as ph

TREE = "((a:1,b:1):2,c:3);"


def test_a_generator_is_as_good_as_a_list(tmp_path):
    ph.write_clusters(TREE, table := io.StringIO(), at=map(float, ["1", "2"]))
    assert table.getvalue() == "name\tcluster_1\tcluster_2\na\t1\t1\nb\t2\t1\nc\t3\t2\n"
    sequences = {"a": "ACGACG", "b": "ACTACT"}
    assert ph.distances(sequences, model="p", codon_positions=iter([3]))["a", "b"] == 1
    (genes := tmp_path / "genes.nwk").write_text(TREE * 2)
    with pytest.raises(ph.InputError, match="this is an input"):
        ph.species_tree(tmp_path.glob("*.nwk"), save_genes=genes)


@pytest.mark.parametrize("option", ["keep", "clade"])
def test_an_empty_choice_of_taxa_does_not_keep_them_all(option):
    with pytest.raises(ph.InputError, match=f"{option}= lists no name"):
        ph.convert(TREE, **{option: []})
    assert ph.convert(TREE, exclude=[])[0].names == ("a", "b", "c")
