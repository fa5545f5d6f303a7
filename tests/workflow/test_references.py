"""References as people have them: taxonomies, named clades, and several specimens of a species."""

import io
import json
import random

import pandas as pd
import pytest

import phylohac as ph
from tests.analyse.trees import below, groups_of, random_tree, taxa

TREE = "(((Homo,Pan),Macaca),((Mus,Rattus),Cavia),Gallus);"
RANKS = {
    "Homo": "Mammalia Primates Hominidae",
    "Pan": "Mammalia Primates Hominidae",
    "Macaca": "Mammalia Primates Cercopithecidae",
    "Mus": "Mammalia Rodentia Muridae",
    "Rattus": "Mammalia Rodentia Muridae",
    "Cavia": "Mammalia Rodentia Caviidae",
    "Gallus": "Aves Galliformes Phasianidae",
}
CLADES = {
    "Mammalia": ["Cavia", "Homo", "Macaca", "Mus", "Pan", "Rattus"],
    "Primates": ["Homo", "Macaca", "Pan"],
    "Hominidae": ["Homo", "Pan"],
    "Rodentia": ["Cavia", "Mus", "Rattus"],
    "Muridae": ["Mus", "Rattus"],
}


def table(header, row):
    return header + "".join(row.format(name, *own.split()) + "\n" for name, own in RANKS.items())


def clades_of(reference, tree=TREE, **options):
    reference = io.StringIO(reference) if isinstance(reference, str) else reference
    return {x.label: x.taxa for x in ph.compare(tree, reference, rooted=True, **options).clades}


@pytest.mark.notes("not-ranks", "assumed-ranks")
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("name\tclass\torder\tfamily\n", "{0}\t{1}\t{2}\t{3}"),
        ("Genus,Family,Order,Class\n", "{0},{3},{2},{1}"),
        ("class;order;family;genus\n", "{1};{2};{3};{0}"),
        ("id,order_name,country,class_name,taxon,family_name\n", "7,{2},Peru,{1},{0},{3}"),
        ("genus,species,family,order,class\n", "{0},{0} x,{3},{2},{1}"),
        ("name,small,middle,large\n", "{0},{3},{2},{1}"),
        ("", "{0}\t{1}\t{2}\t{3}"),
        ("", "{0}\t{1};{2};{3}"),
        ("", "{0},{1};{2};{3};{0}"),
        ("name,lineage\n", "{0},{1};{2};{3}"),
        ("", "{0};{1};{2};{3}"),
        ("", "{1};{2};{3};{0}"),
        ("", "{0}\tc__{1};o__{2};f__{3};g__;s__"),
        ("", "{0}\tc__{1}|o__{2}|f__{3}"),
        ("Feature ID\tTaxon\tConfidence\n", "{0}\tc__{1}; o__{2}; f__{3}\t0.9"),
        ("", '{0}\t{1}(100);"{2}"(98);{3}(80);{3}_unclassified(80);'),
    ],
)
def test_each_layout_gives_the_same_clades(header, row):
    assert clades_of(table(header, row)) == CLADES


def test_python_s_tables_are_taxonomies():
    rows = {name: own.split() for name, own in RANKS.items()}
    frame = pd.DataFrame.from_dict(rows, orient="index", columns=["class", "order", "family"])
    texts = {name: ";".join(own) for name, own in rows.items()}
    for given in frame, frame.reset_index(), rows, texts, pd.Series(texts):
        assert clades_of(given) == CLADES


@pytest.mark.parametrize("gap", ["", "NA", "o__", "Incertae sedis", "unclassified Mammalia"])
def test_a_missing_rank_is_no_group_and_parts_none(gap):
    for row in "{0}\t{1}\t{2}\t{3}", "{0}\t{1};{2};{3}":
        header = "name\tclass\torder\tfamily\n" * (";" not in row)
        text = table(header, row).replace("Primates", gap, 1).replace("Rodentia", gap, 1)
        assert clades_of(text) == CLADES


@pytest.mark.parametrize("spelling", ["primates", "Primates.", "\uff30rimates"])
def test_a_group_may_be_spelt_unevenly(spelling):
    assert clades_of(table("", "{0}\t{1};{2};{3}").replace("Primates", spelling, 1)) == CLADES


def test_lineages_alone_may_differ_in_length():
    text = table("", "{1};{2};{3};{0}").replace("Aves;Galliformes;Phasianidae", "Aves")
    assert clades_of(text.replace("Hominidae", "Hominoidea;Hominidae")) == CLADES


def test_one_name_in_two_lineages_is_two_groups():
    lineages = {
        "gannet": "Aves;Morus",
        "cape": "Aves;Morus",
        "hen": "Aves;Gallus",
        "white": "Plantae;Morus",
        "black": "Plantae;Morus",
        "fig": "Plantae;Ficus",
    }
    with pytest.warns(ph.Note, match="two groups: Morus"):
        result = ph.compare("(((gannet,cape),hen),((white,black),fig));", lineages)
    assert (result.rooted_rf, result.rooted_rf_max) == (0, 8)


def test_a_genus_and_its_subgenus_may_share_a_name():
    lineages = {"a": "F;D;D", "b": "F;D;D", "c": "F;D;S", "d": "F;Z;"}
    result = ph.compare("(((a,b),c),d);", lineages)
    assert [(clade.label, clade.size) for clade in result.clades] == [("D", 3), ("D", 2)]


@pytest.mark.parametrize("seed", range(10))
def test_the_lineages_of_a_tree_give_that_tree_in_any_order(seed):
    tree = random_tree(taxa(25), seed, widest=4, lone=0.2)
    sets = below(tree)
    rows = [
        f"{name}\troot;" + ";".join(f"g{x}" for x in range(tree.root, 24, -1) if name in sets[x])
        for name in tree.names
    ]
    texts = ["\n".join(random.Random(turn).sample(rows, len(rows))) for turn in range(2)]
    one, other = (ph.compare(tree, io.StringIO(text)).reference for text in texts)
    assert groups_of(one, True) == groups_of(tree, True)
    assert ph.to_newick(one) == ph.to_newick(other)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table("", "{0}\t{1};{2};{3}") + "Pan\tAves;Galliformes\n", "Pan has Mammalia;Primates"),
        (table("", "{0}\t{1};{2}\t{2};{3}"), "one column of lineages"),
        (table("name\tx\n", "{0}\t1.5"), "column of numbers"),
        (table("", "{0}"), "this is neither"),
        (">a\nACGT\n>b\nACGA\n", "holds an alignment"),
    ],
)
def test_what_is_no_taxonomy(text, message):
    with pytest.raises(ph.InputError, match=message):
        clades_of(text)


def test_a_named_clade_keeps_its_name_as_the_larger_side():
    tree = "((((a,b),c),d),e,(f,g));"
    for reference in "((((a,b),c),d,e)Big,f,g);", "((((a,b),c),d,e)Big,(f,g));":
        for rooted in None, False:
            clades = ph.compare(tree, reference, rooted=rooted).clades
            assert [(x.description, x.taxa) for x in clades if x.label] == [("Big", list("abcde"))]
    clades = ph.compare(tree, "((a,b,c,d,e)Big,(f,g)Small);").clades
    assert [clade.description for clade in clades] == ["Small | Big"]


SPECIMENS = "((((a_1,a_2),b_1),(c_1,(c_2,d_1))),((e_1,(e_2,e_3)),f_1));"
SPECIES = "((((a,b),c),d),(e,f));"


def test_specimens_that_form_a_clade_are_one_tip(run, tmp_path):
    (tmp_path / "species.nwk").write_text(SPECIES, encoding="utf-8")
    with pytest.warns(ph.Note) as notes:
        result = ph.compare(SPECIMENS, SPECIES, name_pattern="(.)_")
    assert [str(each.message) for each in notes] == [
        "the comparison leaves out 1 taxon whose tips form no clade: c (c_1 and c_2)."
    ]
    assert (result.shared_taxa, result.rooted_rf, result.only_in_reference) == (5, 0, [])
    ph.write_comparison(result, file := io.StringIO(), "json")
    assert json.loads(file.getvalue())["results"][0]["scattered"] == {"c": ["c_1", "c_2"]}
    refused = run("convert", "-", "--name-pattern", "(.)_", input=SPECIMENS)
    assert "would each be a" in refused.stderr


@pytest.mark.notes("scattered-tips", "unshared-taxa")
@pytest.mark.parametrize("seed", range(30))
def test_the_taxa_that_stay_are_those_that_are_monophyletic(seed):
    rng, rooted = random.Random(seed), seed % 2 > 0
    tree = random_tree(taxa(30), seed, widest=3, rooted=rooted)
    order = [tree.names[tip] for tip in tree.walk.tip_order]
    start, taxon, species = rng.randrange(30), 0, {}
    for name in order[start:] + order[:start]:
        species[name] = f"s{(taxon := taxon + (rng.random() < 0.6))}"
    tips = {own: {name for name in species if species[name] == own} for own in species.values()}
    everyone = frozenset(order)
    sides = {*below(tree), *(() if rooted else (everyone - x for x in below(tree)))}
    result = ph.compare(tree, random_tree(tips, seed, rooted=rooted), map=species)
    assert set(result.tree.names) == {own for own in tips if tips[own] in sides}
    assert set(result.scattered) == set(tips) - set(result.tree.names)


@pytest.mark.notes("scattered-tips")
def test_the_reference_and_other_trees_may_hold_specimens_too():
    assert ph.compare(SPECIMENS, SPECIMENS, name_pattern="(.)_").shared_taxa == 5
    assert ph.rf_matrix([SPECIMENS, SPECIMENS], name_pattern="(.)_")["1", "2"] == 0
    names = {name: name[0] for name in ph.as_tree(SPECIMENS).names}
    lineages = {name: "L;" + ("ab" if own in "ab" else "") for name, own in names.items()}
    result = ph.compare(SPECIMENS, lineages, map=names)
    assert [(clade.label, clade.status) for clade in result.clades] == [("ab", "recovered")]


def test_a_tree_is_built_on_the_specimens():
    matrix = ph.cophenetic(random_tree(taxa(8), 1).changed(rooted=True))
    tree = ph.build_tree(matrix, "nj")
    pair = next(sorted(x) for x in below(tree) if len(x) == 2)
    reference = ph.prune(tree, drop=pair[1])
    result = ph.compare(matrix, reference, method="nj", map={pair[1]: pair[0]})
    assert (result.shared_taxa, result.rf) == (7, 0)
    assert result.cophenetic_r == pytest.approx(1)


@pytest.mark.notes("pattern-missed")
@pytest.mark.parametrize("pattern", ["^([a-z]+)", "^(.+)_spc"])
def test_a_pattern_renames_the_reference_too(pattern):
    reference = "((a_spc,b_spc),(c_spc,d_spc),e_spc);"
    assert ph.compare("((a,b),(c,d),e);", reference, name_pattern=pattern).rf == 0


@pytest.mark.notes("zero-branches")
def test_no_negative_applies_to_the_reference_too():
    tree = "((a:1,b:1):-0.1,(c:1,d:1):1,(e:1,f:1):1);"
    assert ph.compare(tree, tree, no_negative=True).rf == 0
