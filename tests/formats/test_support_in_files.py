"""Support, inner names and weights, as the programs of the field write them."""

import io

import numpy as np
import pytest

import phylohac as ph
from phylohac.errors import InputError, Note, UsageError, muted
from phylohac.formats.trees.inner_labels import with_support_values
from phylohac.model.editing import collapse, evidence_in, prune
from tests.analyse.trees import below
from tests.formats.phylo import facts, tree, written
from tests.support import CASES

THREE = "((A:1,B:1)100/35.2/33.9:1,(C:1,(D:1,E:1)70/90.1/NA:2)98/60/45.5:1,F:1);"


def support(found):
    values = [] if found.support is None else zip(below(found), found.support, strict=True)
    return {"".join(sorted(members)): value for members, value in values if not np.isnan(value)}


def with_support_value(found, position):
    return with_support_values([found], position)[0]


def names(found):
    return {"".join(sorted(below(found)[node])): label for node, label in found.labels.items()}


@pytest.mark.parametrize(
    ("label", "value", "name"),
    [
        ("'14'", None, "14"),
        ('"14"', None, "14"),
        ("'95.0'", 95, None),
        ("''", None, None),
        ("Node4/83", 83, "Node4"),
        ("Node4/70.5/83", 83, "Node4"),
        ("Node4", None, "Node4"),
        ("H1N1/09", None, "H1N1/09"),
        ("80/NA", None, None),
        ("100/35.2/33.9", None, "100/35.2/33.9"),
        ('[&label="80.5/95"]', 95, None),
        ('[&label="Node4/83"]', 83, "Node4"),
        ('Apes[&label="80.5/95"]', 95, "Apes"),
        ('[&!color=#ff0000,label="100/35/33"]', None, "100/35/33"),
        ("'[q1=0.4;q2=0.3;pp1=0.42;pp2=0.3;EN=20.0]'", 42, None),
        ("'[pp1=1.0;pp2=4.1E-10;pp3=0.0]'", 100, None),
        ("'[q1=0.4;pp1=1.0]'/51.5", 51.5, None),
        ("'[q1=0.4;pp1=1.0]'/25.4/47.0", None, "1.0/25.4/47.0"),
        ("'[pp1=1]'", 100, None),
        ("'[q1=0.4;q2=0.3;q3=0.3]'", None, "[q1=0.4;q2=0.3;q3=0.3]"),
    ],
)
def test_what_a_label_means_and_that_it_survives_writing(label, value, name, each_form):
    with muted():
        found = tree(f"((A:1,B:1){label}:1,C:1,D:1);")
    assert (support(found).get("AB"), names(found).get("AB")) == (value, name)
    for format in "newick", "nexus", "phyloxml":
        assert facts(tree(written(found, format))) == facts(found)


def test_timetree_s_numbers_are_written_back_as_they_came():
    text = "(((A:1,B:1)'14':1,C:2)'13':1,D:3);"
    assert ph.to_newick(tree(text)) == text
    assert ph.to_newick(tree(THREE)) == THREE


@pytest.mark.parametrize(
    ("position", "values"),
    [
        (1, {"AB": 100, "DE": 70, "CDE": 98}),
        (2, {"AB": 35.2, "DE": 90.1, "CDE": 60}),
        (3, {"AB": 33.9, "CDE": 45.5}),
    ],
)
def test_choosing_one_of_three_values(position, values):
    chosen = with_support_value(tree(THREE), position)
    assert (support(chosen), chosen.labels) == (values, {})


def test_choosing_one_of_two_values_each_on_its_own_scale():
    with pytest.warns(Note, match="the last number"):
        found = tree("((A,B)Node2/0.99/95,((C,D)Node3/0.5/60,E),F)Node1;")
    assert support(with_support_value(found, 1)) == {"AB": 99, "CD": 50}
    assert support(with_support_value(found, 2)) == support(found) == {"AB": 95, "CD": 60}
    assert with_support_value(found, 1).labels == found.labels
    assert support(with_support_value(prune(found, np.arange(1, 6)), 1)) == {"CD": 50}


def test_a_label_that_lacks_a_value_gives_none():
    found = tree("((A,B)100/35/33,((C,D)20/30,E)Node2/90/10/10,F);")
    assert found.support is None
    with pytest.warns(Note, match="1 branch is left without"):
        chosen = with_support_value(found, 1)
    assert (support(chosen), names(chosen)) == ({"AB": 100, "CDE": 90}, {"CDE": "Node2"})


def test_a_position_that_is_not_support_is_refused():
    with pytest.raises(InputError, match="from 1 to 3"):
        with_support_value(tree(THREE), 4)
    with pytest.raises(UsageError, match="counted from 1"):
        with_support_value(tree(THREE), 0)
    with pytest.raises(InputError, match="reaches 512"):
        with_support_value(tree("((A,B)90/40/512,C,D);"), 3)
    with pytest.warns(Note, match="no effect"):
        assert support(with_support_value(tree("((A,B)90,C,D);"), 2)) == {"AB": 90}


def test_what_needs_support_asks_which_value():
    with pytest.raises(InputError, match=r"support[-_]value"):
        collapse(tree(THREE), 70)
    with pytest.raises(InputError, match=r"support[-_]value"):
        evidence_in([tree("(A,B,C);"), tree(THREE)], 70, keep_zero=False)


def test_several_values_stay_on_their_branch_when_the_root_moves():
    for outgroup in "ABCDEF":
        late = with_support_value(ph.root(tree(THREE), outgroup), 2)
        assert facts(late) == facts(ph.root(with_support_value(tree(THREE), 2), outgroup))


@pytest.mark.parametrize("missing", ["NaN", "nan", "-nan", "NA"])
def test_not_a_number_is_a_missing_length(missing, each_form):
    assert ph.to_newick(tree(f"((A:1,B:{missing})x:{missing},C:2);")) == "((A:1,B)x,C:2);"


@pytest.mark.parametrize("format", ["newick", "nexus", "phyloxml"])
def test_weights_are_read_and_survive_writing(format):
    trees = ph.read_trees(CASES / "reading" / "weights.nex")
    trees += [tree("[&U] [&W 1/4] (a,b,c,d);"), tree("(a,b,c,d);")]
    again = ph.read_trees(io.StringIO(written(trees, format)))
    assert [found.weight for found in again] == [0.9, 0.05, 0.05, 0.25, 1]


@pytest.mark.parametrize("weight", ["-1", "1/0", "heavy", "inf"])
def test_a_weight_must_be_a_number(weight):
    with pytest.raises(InputError, match="line 2: a tree's weight"):
        tree(f"(a,b,c);\n[&W {weight}] (a,b,c);")


def test_one_file_has_one_scale_for_a_chosen_value():
    trees = [tree(THREE), tree("((A,B)1/0/1,C,(D,E)0/1/1);")]
    assert support(with_support_values(trees, 1)[1]) == {"AB": 1, "DE": 0}
    assert support(with_support_values(trees[1:], 1)[0]) == {"AB": 100, "DE": 0}
