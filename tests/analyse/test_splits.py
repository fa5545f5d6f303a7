from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from phylohac.analyse.treesets import splits
from phylohac.analyse.treesets.splits import index_splits
from phylohac.errors import InputError
from tests.analyse.trees import as_group, below, groups_of, ladder, random_tree, taxa


def check_against_sets(trees, rooted):
    groups = index_splits(trees, rooted)
    n, everyone = len(groups.names), frozenset(groups.names)
    sets = {}
    for at, tree in enumerate(trees):
        for members, group in zip(below(tree), groups.of(at), strict=True):
            if group < 0:
                assert members == everyone
            else:
                found = as_group(members, everyone, rooted)
                assert sets.setdefault(group, found) == found
    expected = Counter(group for tree in trees for group in groups_of(tree, rooted))
    assert len(groups) - n == len(expected)
    assert {sets[group]: groups.counts[group] for group in range(n, len(groups))} == expected


@pytest.mark.parametrize("rooted", [True, False])
@pytest.mark.parametrize("n", [1, 2, 3, 5, 8, 30])
def test_groups_are_the_distinct_sets(each_form, n, rooted):
    trees = [random_tree(taxa(n), seed % 25, widest=3, lone=0.15) for seed in range(40)]
    check_against_sets(trees, rooted)


@pytest.mark.parametrize("rooted", [True, False])
def test_equal_hashes_do_not_merge_groups(monkeypatch, rooted):
    monkeypatch.setattr(splits, "_hash_keys", lambda n: np.arange(n) % 2)
    monkeypatch.setattr(splits, "NODES_A_STEP", 100)
    check_against_sets([random_tree(taxa(8), seed, lone=0.1) for seed in range(60)], rooted)


def test_other_spellings_match_and_other_taxa_are_named():
    tree = ladder("ABCDE")
    assert (
        index_splits([tree, replace(tree, names=tuple("abcde"))], rooted=True).counts == 2
    ).all()
    with pytest.raises(InputError, match="tree 3 lacks E, and adds F"):
        index_splits([tree, tree, ladder("ABCDF")], rooted=True)


@pytest.mark.parametrize("rooted", [True, False])
def test_long_ladders_that_agree_at_every_other_rung(rooted):
    names = taxa(100_000)
    swapped = [names[at ^ 1] for at in range(100_000)]
    groups = index_splits([ladder(names), ladder(swapped)], rooted)
    assert (groups.counts[100_000:] == 2).sum() == 49_999
