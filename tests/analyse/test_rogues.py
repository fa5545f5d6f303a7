import random

import pytest

import phylohac as ph
from tests.analyse.trees import conflict, groups_of, ladder, moved, random_tree, read, taxa


def conflicts(trees, among):
    one, other = (groups_of(tree, False, among) for tree in trees)
    pairs = [(a, b) for a in one for b in other if conflict(a, b)]
    return len({a for a, _ in pairs}) + len({b for _, b in pairs})


def far_from(tree, node):
    """The tip with the most branches between it and the node."""
    paths = []
    for at in [*range(len(tree)), node]:
        paths.append({at})
        while (at := tree.parent[at]) >= 0:
            paths[-1].add(at)
    return max(range(len(tree)), key=lambda tip: len(paths[tip] ^ paths[-1]))


@pytest.mark.parametrize("seed", range(6))
def test_a_tip_moved_across_the_tree_is_the_first_rogue(seed):
    tree = random_tree(taxa(200), seed)
    tip = tree.walk.tip_order[[0, 100, 199, 7, 50, 123][seed]]
    result = ph.compare(moved(tree, tip, far_from(tree, tip)), tree)
    assert result.rogue_taxa == [tree.names[tip]]
    assert (result.rogues[0].gain, result.rogues[0].left) == (result.rf, 0)


def test_a_clade_that_moved_is_named_whole():
    tree = random_tree(taxa(60), 1)
    for node in [node for node in range(60, 119) if tree.walk.size[node] <= 6]:
        (rogue,) = ph.compare(moved(tree, node, far_from(tree, node)), tree).rogues
        assert set(rogue.taxa) == {tree.names[tip] for tip in tree.walk.tips_of(node)}


@pytest.mark.parametrize("widest", [2, 4])
def test_gains_are_exact_and_no_single_taxon_gains_more(each_form, widest):
    for seed in range(40):
        names = taxa(random.Random(seed).randint(4, 12))
        trees = [random_tree(names, seed + more, widest=widest, lone=0.1) for more in (0, 500)]
        among = frozenset(names)
        for rogue in ph.compare(*trees).rogues:
            before = conflicts(trees, among)
            gains = {name: before - conflicts(trees, among - {name}) for name in among}
            assert widest > 2 or rogue.gain >= max(gains.values())
            assert all(gains[name] >= rogue.gain for name in rogue.alternatives)
            among -= set(rogue.taxa)
            assert rogue.left == conflicts(trees, among) == before - rogue.gain < before


def test_a_polytomy_makes_no_rogue():
    taxonomy = read("((A,B,C,D),(E,F,G,H),(I,J,K));")
    assert ph.compare(ladder("ABCDEFGH"), read("((A,B,C,D),E,F,G,H);")).rogues == []
    assert ph.compare(read("(((A,B),C),((E,(F,D)),(G,H)),(I,(J,K)));"), taxonomy).rogue_taxa == [
        "D"
    ]
