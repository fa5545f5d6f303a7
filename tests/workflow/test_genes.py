"""Many genes as inputs: concatenation, and trees for the species tree."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import phylohac as ph

pytestmark = pytest.mark.notes("concatenated", "default-model")

FIRST = {"b": "ACGTAC", "a": "ACGTAA", "c": "ACGAAA"}
SECOND = {"d": "GGC", "a": "GGA", "b": "GGT"}
JOINED = {"a": "ACGTAAGGA", "b": "ACGTACGGT", "c": "ACGAAA???", "d": "??????GGC"}


def fasta(path, sequences):
    Path(path).parent.mkdir(exist_ok=True)
    text = "".join(f">{name}\n{letters}\n" for name, letters in sequences.items())
    Path(path).write_text(text, encoding="utf-8")
    return path


def sequences_of(alignment):
    return {name: alignment[name] for name in alignment}


@pytest.fixture
def primate_genes(run):
    """Four genes in a folder, each without another taxon."""
    dna = ph.example("primates-simulated")
    for at in range(4):
        gene = sequences_of(dna[:, 500 * at : 500 * at + 500])
        del gene[dna.names[at]]
        fasta(f"genes/{at}.fasta", gene)
    return sorted(Path("genes").iterdir())


def test_a_list_a_folder_and_add_all_concatenate(run):
    one, two = fasta("genes/2.fa", FIRST), fasta("genes/10.fa", SECOND)
    Path("genes/.DS_Store").write_bytes(b"\0")
    for given, more in [
        ([one, two], {}),
        (iter([one, two]), {}),
        ("genes", {}),
        (one, {"add": two}),
        ([FIRST, ph.Alignment(SECOND)], {}),
    ]:
        assert sequences_of(ph.read_alignment(given, concatenate=True, **more)) == JOINED


@pytest.mark.notes("pattern-missed", "respelled")
def test_genes_are_renamed_and_chosen_before_they_are_joined(run):
    one = fasta("1.fa", {f"{at} x {name}": x for at, (name, x) in enumerate(FIRST.items())})
    two = fasta(
        "2.fa", {f"{at} y {name.upper()}": x for at, (name, x) in enumerate(SECOND.items())}
    )
    joined = ph.read_alignment([one, two], concatenate=True, name_pattern=r" (\w)$", exclude="c")
    assert {name.lower(): joined[name] for name in joined} == {x: JOINED[x] for x in "abd"}
    with pytest.raises(ph.InputError, match="would each be x"):
        ph.read_alignment([one, two], concatenate=True, name_pattern=r" (\w) ")


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"x": "AAA", "y": "AAC"}, "no other gene has a taxon of gene 1"),
        ({"a": "MEFILPQ", "b": "MEFILPK"}, "DNA in gene 1 and protein in gene 2"),
        ("(a,b,c);", "expected an alignment"),
    ],
)
def test_what_cannot_be_joined(second, message):
    with pytest.raises(ph.InputError, match=message):
        ph.distances([FIRST, second], concatenate=True)


def test_a_taxon_that_a_gene_lacks_is_unknown_there():
    second = {"a": "GGA", "b": "GGT"}
    matrix = ph.distances([FIRST, second], concatenate=True, model="p")
    assert (matrix["a", "b"], matrix["a", "c"]) == (2 / 9, 1 / 6)


@pytest.mark.parametrize("command", ["tree", "dist"])
def test_several_inputs_need_concatenate(run, primate_genes, command):
    whole = ph.read_alignment(primate_genes, concatenate=True)
    words = "--model", "p", *["-m", "upgma"] * (command == "tree")
    wanted = run(command, fasta("whole.fa", sequences_of(whole)), *words).stdout
    assert run(command, *primate_genes, "--concatenate", *words).stdout == wanted != ""
    refused = run(command, *primate_genes)
    assert refused.exit_code == 2
    assert "--concatenate" in refused.stderr
    assert "came twice" in run(command, "genes", primate_genes[0], "--concatenate").stderr
    assert "is an input" in run(command, "genes", "--concatenate", "-o", primate_genes[0]).stderr


def test_queries_and_their_collection_are_each_concatenated():
    queries = [{"q1": "ACGTAA"}, {"q2": "GGA"}]
    genes = [
        {f"{name}{at}": x for name, x in own.items()} for at, own in enumerate([FIRST, SECOND])
    ]
    found = ph.nearest(
        queries, genes, concatenate=True, name_pattern="(.)", model="p", top=1, exclude=["c", "d"]
    )
    assert found[["neighbour", "distance", "compared"]].values.tolist() == [["a", 0, 9]]


def test_a_comparison_takes_concatenated_genes_as_one_input(primate_genes):
    reference = ph.example("primates-reference")
    ranking = ph.compare_all(primate_genes, reference, "nj", concatenate=True)
    assert [(each.shared_taxa, each.rf) for each in ranking] == [(12, 0)]


@pytest.mark.notes("uneven-taxa")
def test_from_alignments_to_a_species_tree(run, primate_genes):
    words = "--table", "table.csv", "--save-genes", "genes.nwk", "--outgroup", "Lemur_catta"
    written = run("species-tree", "genes", *words).stdout
    assert ph.compare(written.strip(), ph.example("primates-reference")).rooted_rf == 0
    assert written.strip() == ph.to_newick(ph.species_tree(primate_genes, outgroup="Lemur_catta"))
    built = [ph.to_newick(ph.build_tree(gene, "bme")) for gene in primate_genes]
    assert list(map(ph.to_newick, ph.read_trees("genes.nwk"))) == built
    assert run("species-tree", "genes.nwk", *words[4:]).stdout == written
    table = pd.read_csv("table.csv", dtype={"support": float})
    pd.testing.assert_frame_equal(table, ph.concordance(written.strip(), built))


@pytest.mark.notes("empty-sequences", "unmeasurable", "low-coverage", "filled")
def test_gaps_and_fragments_do_not_stop_a_gene_tree():
    gene = {
        "a": "ACGTACGTACGT",
        "b": "ACGTACGTACGA",
        "c": "ACGTACTTACGA",
        "start": "ACGTACT-----",
        "end": "-------TACGA",
        "none": "------------",
    }
    (tree,) = ph.gene_trees([gene], model="p")
    assert sorted(tree.names) == ["a", "b", "c", "start"]
    assert len(ph.gene_trees([gene], model="p", fill="max")[0]) == 5


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_gene_of_very_few_taxa(size):
    assert len(ph.gene_trees([dict(list(FIRST.items())[:size])], model="p")[0]) == size


@pytest.mark.notes("fitted-model", "negative-branches", "reading-frame")
@pytest.mark.parametrize("options", [{"model": "fitted"}, {"codon_positions": "1,2"}])
def test_a_gene_s_tree_is_the_one_that_it_gives_alone(primate_genes, options):
    alone = [ph.build_tree(gene, "bme", **options) for gene in primate_genes]
    together = ph.gene_trees(primate_genes, **options)
    assert list(map(ph.to_newick, together)) == list(map(ph.to_newick, alone))


@pytest.mark.parametrize(("model", "code"), [(None, "default-model"), ("fitted", "fitted-model")])
def test_the_notes_on_many_genes_come_once(primate_genes, model, code):
    with pytest.warns(ph.Note) as notes:
        ph.species_tree(primate_genes, model=model)
    assert [each.message.code for each in notes] == [code]


def test_codon_positions_cannot_slip_from_one_gene_to_the_next():
    with pytest.raises(ph.InputError, match="gene 1 has 2 sites"):
        ph.distances([{"a": "AC", "b": "AA"}, FIRST], concatenate=True, codon_positions=3)


def test_weak_branches_of_gene_trees_can_be_collapsed():
    genes = ["((a,c)5,b,(d,e)99);"] * 2 + ["((a,b)99,c,(d,e)99);"]
    assert ph.is_monophyletic(ph.species_tree(genes), ["a", "c"])
    assert ph.is_monophyletic(ph.species_tree(genes, collapse=10), ["a", "b"])


def test_each_gene_may_have_its_own_names(run):
    genes = "((a|1,b|1),c|1,(d|1,e|1));\n((a|2,c|2),b|2,(d|2,e|2));\n((a|3,b|3),c|3,d|3);"
    Path("genes.nwk").write_text(genes, encoding="utf-8")
    words = "--name-pattern", r"(.*)\|"
    species = run("species-tree", "genes.nwk", *words, "--outgroup", "e").stdout
    assert species == "((((a,b)66.66666666666667,c)100,d),e);\n"
    bare = "((((a,b),c),d),e);"
    assert run("convert", "-", "--support-from", "genes.nwk", *words, input=bare).stdout == species
    assert ph.read_trees("genes.nwk", name_pattern=r"(.*)\|")[2].names == tuple("abcd")
    with pytest.raises(ph.InputError, match="would each be 1"):
        ph.species_tree("genes.nwk", name_pattern=r"\|(.*)")
    with pytest.raises(ph.InputError, match="finds no name"):
        ph.convert(bare, support_from="genes.nwk", name_pattern="(z)")


@pytest.mark.notes("pruned-taxa")
def test_support_comes_after_pruning_and_before_collapsing(run):
    genes = ["((a,b),c,(d,e));", "((a,c),b,(d,e));", "((a,b),e,(c,d));"]
    (tree,) = ph.convert(genes[0], support_from=genes, exclude="c")
    assert ph.to_newick(tree).count("100") == 1
    (tree,) = ph.convert(genes[0], support_from=genes[:2], collapse=70)
    assert ph.to_newick(tree) == "(a,b,c,(d,e)100);"
    with pytest.raises(ph.InputError, match="only once"):
        ph.convert("-", support_from="-")


def test_a_table_is_written_to_an_open_file():
    ph.species_tree(["((a,b),c,(d,e));"] * 2, table=(file := io.StringIO()))
    assert file.getvalue().splitlines()[0] == "clade\tsize\tdecisive\tconcordant\tsupport\ttaxa"


def test_python_s_species_tree_never_replaces_its_genes(tmp_path):
    genes = tmp_path / "genes.nwk"
    genes.write_text(text := "((a,b)10,c,(d,e)90);\n" * 2)
    with pytest.raises(ph.InputError, match="this is an input"):
        ph.species_tree(genes, save_genes=genes, collapse=50)
    assert genes.read_text() == text


def test_species_tree_checks_its_files_first_and_takes_any_list_of_outgroups(tmp_path):
    genes = ["((a,b),c,d);"] * 2
    with pytest.raises(ph.InputError, match=r"cannot be written as \.png"):
        ph.species_tree(genes, table=tmp_path / "t.tsv", save_genes=tmp_path / "g.png")
    assert list(tmp_path.iterdir()) == []
    assert ph.to_newick(ph.species_tree(genes, outgroup=np.array(["a", "b"]))).count("(a,b)") == 1


def test_a_sequence_of_gaps_lacks_its_gene():
    with pytest.warns(ph.Note, match="of which 1 lacks a gene"):
        ph.read_alignment([FIRST, FIRST | {"c": "---NNN"}], concatenate=True)
