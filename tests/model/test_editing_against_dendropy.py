"""Each edit of a random tree, with polytomies and missing lengths, against DendroPy's."""

import random
from dataclasses import replace

import dendropy
import numpy as np
import pytest

import phylohac as ph
from phylohac.errors import InputError, Note, muted
from phylohac.model.editing import clade, collapse, is_monophyletic, ladderize, prune, with_names
from tests.analyse.trees import below, ladder, random_tree, read, split_lengths, taxa

SEEDS = range(60)


def case(seed, *, rooted=True, widest=4):
    """A tree with support, names and gaps in its lengths, some of its tips, and DendroPy's copy."""
    rng = np.random.default_rng(seed)
    tree = random_tree(taxa(14), seed, widest=widest, rooted=rooted)
    nodes = len(tree.parent)
    support = rng.integers(2, 101, nodes).astype(float)
    support[:14] = support[-1] = np.nan
    length = np.where(rng.random(nodes) < 0.3 * (seed % 2), np.nan, tree.length)
    labels = {node: f"n{node}" for node in range(14, nodes)}
    tree = replace(tree, length=length, support=support, labels=labels)
    tips = np.array(random.Random(seed).sample(range(14), 1 + seed % 6))
    peer = dendropy.Tree.get(data=ph.to_newick(tree), schema="newick", rooting="force-rooted")
    return tree, tips, peer


def branches(tree):
    """Each clade but the whole, with its length and name."""
    lengths = [None if np.isnan(x) else round(x, 9) for x in tree.length.tolist()]
    return {x: (lengths[at], tree.labels.get(at)) for at, x in enumerate(below(tree)[:-1])}


def peer_tips(node):
    return [leaf.taxon.label for leaf in node.leaf_iter()]


def peer_branches(top):
    return {
        frozenset(peer_tips(x)): (x.edge.length and round(x.edge.length, 9), x.label)
        for x in top.preorder_iter()
        if x is not top
    }


def shown(tree):
    return [tree.names[tip] for tip in tree.walk.tip_order]


def test_prune(each_form):
    for seed in SEEDS:
        tree, tips, peer = case(seed)
        peer.retain_taxa_with_labels([tree.names[tip] for tip in tips])
        assert branches(prune(tree, tips)) == peer_branches(peer.seed_node)


def test_clade_and_is_monophyletic():
    for seed in SEEDS:
        tree, tips, peer = case(seed)
        top = peer.mrca(taxon_labels=[tree.names[tip] for tip in tips])
        part = clade(tree, tips)
        assert branches(part) == peer_branches(top)
        assert shown(part) == peer_tips(top)
        assert is_monophyletic(tree, tips) == (len(part) == len(tips))
        support = dict(zip(below(tree), tree.support, strict=True))
        np.testing.assert_array_equal(part.support[:-1], [support[x] for x in below(part)[:-1]])


def test_an_unrooted_clade_is_the_smallest_side_of_a_branch():
    for seed in range(0, 120, 2):
        tree, tips, peer = case(seed, rooted=False)
        wanted, everyone = {tree.names[tip] for tip in tips}, frozenset(tree.names)
        sides = {side for x in peer_branches(peer.seed_node) for side in (x, everyone - x)}
        with muted():
            part = clade(tree, tips)
        assert wanted <= set(part.names)
        assert len(part) == min(len(side) for side in sides if wanted <= side)
        assert part.rooted
        assert set(below(part)) == {side for side in sides if side <= set(part.names)}
        assert split_lengths(part) == pytest.approx(split_lengths(tree, part.names))
        assert is_monophyletic(tree, tips) == (wanted in sides)


def test_a_tie_between_unrooted_clades_is_told():
    with pytest.warns(Note, match="Root the tree first"):
        assert len(clade(read("(A,B,(C,D));"), np.array([0, 2]))) == 3


def test_collapse(each_form):
    for seed in SEEDS:
        tree, _, peer = case(seed)
        for node in list(peer.preorder_internal_node_iter(exclude_seed_node=True)):
            if float(node.annotations.get_value("B")) < 60:
                node.edge.collapse(adjust_collapsed_head_children_edge_lengths=True)
        collapsed = collapse(tree, 60)
        assert branches(collapsed) == peer_branches(peer.seed_node)
        assert not (collapsed.support < 60).any()


@pytest.mark.parametrize("widest", [2, 4])
def test_ladderize_survives_writing(widest):
    for seed in SEEDS:
        tree, _, peer = case(seed, widest=widest)
        if widest == 2:
            peer.ladderize()
        else:  # DendroPy counts inner nodes too, which polytomies set apart from counting tips.
            for node in peer.internal_nodes():
                node.set_child_nodes(sorted(node.child_nodes(), key=lambda x: len(peer_tips(x))))
        again = read(ph.to_newick(ladderize(tree)))
        assert shown(again) == peer_tips(peer.seed_node)
        assert branches(again) == branches(tree)


def test_new_names_keep_the_order_and_must_be_distinct():
    tree = read("((B:1,A:2)90:1,C:3);")
    assert ph.to_newick(with_names(tree, "zyx")).strip() == "((z:1,y:2)90:1,x:3);"
    with pytest.raises(InputError, match="duplicates of z"):
        with_names(tree, "zzx")


def test_a_linkage_tree_keeps_its_heights_and_its_method_while_they_are_true():
    tree = ph.build_tree(ph.example("primates"), "single")
    height = dict(zip(below(tree), tree.height, strict=True))
    supported = replace(tree, support=np.resize([50.0, 90.0], len(tree.parent)))
    for edited, method in [
        (clade(tree, tree.walk.tip_order[:3]), "single"),
        (ladderize(tree), "single"),
        (collapse(supported, 70), None),
    ]:
        assert edited.method == method
        assert edited.is_ultrametric
        assert edited.height.tolist() == [height[members] for members in below(edited)]
    assert prune(tree, np.arange(5)).method is None
    assert ph.root(tree, midpoint=True).method is None
    assert ph.root(ph.build_tree(ph.example("primates"), "nj"), midpoint=True).method == "nj"


def test_a_ladder_of_100_000_tips():
    tree = ladder(taxa(100_000))
    assert shown(ladderize(tree))[:2] == ["t100000", "t99999"]
    assert len(clade(tree, np.array([0, 49_999]))) == 50_000
    assert len(clade(replace(tree, rooted=False), np.array([99_999, 90_000]))) == 10_000
    assert is_monophyletic(tree, np.arange(70_000))
    assert len(prune(tree, np.arange(0, 100_000, 2)).parent) == 99_999
    weak = replace(tree, support=np.full(len(tree.parent), 10.0))
    assert len(collapse(weak, 50).parent) == 100_001
