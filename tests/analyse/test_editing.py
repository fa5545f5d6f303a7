import random
from dataclasses import replace

import numpy as np
import pytest

from phylohac.errors import Note
from phylohac.model.editing import (
    all_without_zero_branches,
    contract,
    prune,
    unroot,
    without_weak_branches,
    without_zero_branches,
)
from tests.analyse.trees import below, groups_of, random_tree, read, split_lengths, taxa


def clades(tree):
    return sorted("".join(sorted(group)) for group in groups_of(tree, rooted=True))


@pytest.mark.parametrize("rooted", [True, False])
def test_pruning_keeps_the_groups_and_lengths_among_the_kept_tips(each_form, rooted):
    for seed in range(40):
        tree = random_tree(taxa(12), seed, widest=3, lone=0.2, rooted=rooted)
        tips = random.Random(seed).sample(range(12), 1 + seed % 12)
        pruned = prune(tree, np.array(tips))
        assert pruned.names == tuple(tree.names[tip] for tip in tips)
        assert groups_of(pruned, rooted) == groups_of(tree, rooted, pruned.names)
        assert split_lengths(pruned) == pytest.approx(split_lengths(tree, pruned.names))
        assert (np.bincount(pruned.parent[:-1])[len(tips) :] > 1).all()
        assert (pruned.parent[:-1] > np.arange(pruned.root)).all()


def test_contracting_removes_just_those_clades(each_form):
    for seed in range(20):
        tree = random_tree(taxa(12), seed, widest=3)
        gone = np.random.default_rng(seed).random(len(tree.parent)) < 0.5
        kept = {members for members, out in zip(below(tree), gone, strict=True) if not out}
        assert groups_of(contract(tree, gone), True) == groups_of(tree, True) & kept


def test_unrooting_joins_the_branches_at_the_root():
    tree = unroot(read("((A:1,B:1)80:2,((C:1,D:1)60:1,E:1):3);"))
    assert not tree.rooted
    assert (tree.parent == tree.root).sum() == 3
    node = below(tree).index({"A", "B"})
    assert (tree.length[node], tree.support[node]) == (5, 80)


def test_a_joined_branch_keeps_the_greater_support_and_a_tip_gets_none():
    tree = prune(read("((((A,B)60,C)90,D)70,(E,F)99);"), np.array([0, 1, 3, 4]))
    assert tree.support[below(tree).index({"A", "B"})] == 90
    assert np.isnan(tree.support[:4]).all()


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("(((A:0,B:0):1e-13,C:0):1,D:1);", ["ABC"]),
        ("(((A:0,B:0):1e-22,C:1e-20):1e-20,D:1e-20);", ["AB", "ABC"]),
        ("(((A:1,B:1):1,C:1):0,D:1);", ["AB", "ABC"]),
        ("((A:1,B:1):0,(C:1,D:1):0);", []),
        ("((A:1,B:1):0,C:1,D:1);", []),
        ("((((A:1,B:1):0):1,C:1):1,D:1);", ["AB", "ABC"]),
        ("(((A:1,B:1):-0.5,C:1):1,D:1);", ["AB", "ABC"]),
        ("(((A,B),C),D);", ["AB", "ABC"]),
    ],
)
def test_zero_branches(text, left):
    assert clades(without_zero_branches(read(text))) == left


def test_many_trees_get_one_note():
    tree = random_tree(taxa(8), 1)
    flat = replace(tree, length=tree.length * 0)
    with pytest.warns(Note, match="in 2 trees") as notes:
        results = all_without_zero_branches([flat, tree, flat])
    assert len(notes) == 1
    assert [len(result.parent) for result in results] == [9, 15, 9]


def test_a_weak_split_at_the_root_goes_from_both_sides():
    tree = read("((A,B)40,((C,D)95,(E,F),G));")
    assert clades(without_weak_branches(tree, 70)) == ["CD", "EF"]
