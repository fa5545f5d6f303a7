import random
from collections import Counter

import numpy as np
import pytest

import phylohac as ph
from tests.analyse.trees import as_group, below, conflict, groups_of, moved, random_tree, taxa


def sample_near(seed, rooted):
    rng, centre = random.Random(seed), random_tree(taxa(6 + seed % 8), seed, widest=2 + seed % 2)
    trees = [centre]
    for _ in range(11):
        trees.append(moved(tree := rng.choice(trees), *rng.sample(range(len(tree)), 2)))
    return [tree.changed(rooted=rooted) for tree in trees]


@pytest.mark.parametrize("rooted", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_a_group_is_left_out_only_for_one_as_common(seed, rooted, each_form):
    trees, least = sample_near(seed, rooted), [0, 0, 0.25][seed % 3]
    counts = Counter(group for tree in trees for group in groups_of(tree, rooted))
    found = ph.consensus(trees, least, rooted=rooted)
    kept = groups_of(found, rooted)
    assert len(kept) == len(found.parent) - len(found) - 1
    assert all(counts[group] >= max(1, least * len(trees)) for group in kept)
    for group in counts.keys() - kept:
        is_beaten = any(conflict(group, other) and counts[other] >= counts[group] for other in kept)
        assert is_beaten or counts[group] < least * len(trees)
    among, inner = frozenset(found.names), slice(len(found), -1)
    wanted = [100 * counts[as_group(x, among, rooted)] / len(trees) for x in below(found)[inner]]
    np.testing.assert_allclose(found.support[inner], wanted)


@pytest.mark.parametrize("seed", range(5))
def test_ties_do_not_follow_the_order_of_the_trees(seed):
    trees = [random_tree(taxa(12), 10 * seed + at, rooted=False) for at in range(6)]
    forward, back = (ph.consensus(order, 0) for order in (trees, trees[::-1]))
    assert groups_of(forward, False) == groups_of(back, False)


def test_lengths_are_means_over_the_trees_that_have_the_branch():
    trees = [
        f"((a:1,{x}:1):{length},{y}:1,{z}:1);"
        for x, y, z, length in ["bcd2", "bcd4", "cbd1", "dbc1"]
    ]
    assert ph.to_newick(ph.consensus(trees, 0)) == "(a:1,b:1,(c:1,d:1)50:3);"
    assert not groups_of(ph.consensus(trees), False)
