from dataclasses import replace

import numpy as np
import pytest

import phylohac as ph
from phylohac.analyse.compare import rf
from tests.analyse.trees import groups_of, random_tree, read, taxa


def by_definition(trees, rooted=False, among=None):
    groups = [groups_of(tree, rooted, among) for tree in trees]
    return [[len(one ^ other) for other in groups] for one in groups]


@pytest.mark.parametrize("rooted", [True, False])
def test_common_and_rare_splits_both_count(each_form, rooted, monkeypatch):
    monkeypatch.setattr(rf, "WORDS_A_TASK", 9_000)
    trees = [random_tree(taxa(10), seed % 90, widest=3, lone=0.1) for seed in range(130)]
    trees += [random_tree(taxa(10), seed % 10) for seed in range(60)]
    matrix = ph.rf_matrix(trees, rooted=rooted)
    assert matrix.names == tuple(str(number) for number in range(1, 191))
    assert matrix.to_numpy().tolist() == by_definition(trees, rooted)


@pytest.mark.notes("tie")
def test_trees_keep_their_names_and_order():
    names = ["z", "a", "", "a", "3"]
    trees = [replace(random_tree(taxa(9), seed), name=name) for seed, name in enumerate(names)]
    matrix = ph.rf_matrix(trees)
    assert matrix.names == ("z", "a_2", "3_", "a_4", "3")
    assert matrix.to_numpy().tolist() == by_definition(trees)
    assert ph.build_tree(matrix).names == matrix.names


def test_differing_taxa_are_pruned_with_a_note():
    trees = [random_tree(taxa(n), n) for n in (10, 8, 9)]
    with pytest.warns(ph.Note, match="2 taxa that some tree lacks: t9 and t10"):
        matrix = ph.rf_matrix(trees)
    assert matrix.to_numpy().tolist() == by_definition(trees, among=taxa(8))


@pytest.mark.notes("zero-branches")
def test_zero_and_weak_branches():
    trees = [read("((A:1,B:1):0,C:1,(D:1,E:1)50:1);"), read("((A,C),B,(D,E));")]
    assert ph.rf_matrix(trees)["1", "2"] == 1
    assert ph.rf_matrix(trees, keep_zero=True)["1", "2"] == 2
    assert ph.rf_matrix(trees, keep_zero=True, collapse=70)["1", "2"] == 3


def test_one_tree_is_no_distance_from_itself():
    assert np.array_equal(ph.rf_matrix([read("((A,B),C,D);")]).to_numpy(), [[0]])


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ([], {}, "no trees"),
        (["((A,B),C,D);", "((A,B),C,X);"], {}, r"(?s)tree 2 leaves 3.*C and X.*C and D"),
        (["((A,B),(C,D));", "((A,B),C,D);"], {"rooted": True}, "no root in 2"),
    ],
)
def test_refusals(texts, options, message):
    with pytest.raises(ph.InputError, match=message):
        ph.rf_matrix(map(read, texts), **options)
