import random
from collections import Counter
from dataclasses import replace
from math import fsum

import numpy as np
import pytest

import phylohac as ph
from phylohac.errors import recorded
from phylohac.formats.trees.newick import parse_newick
from tests.analyse.trees import (
    as_group,
    below,
    groups_of,
    ladder,
    random_tree,
    split_lengths,
    taxa,
)
from tests.support import expected

ANSWERS = expected("compare")["consensus"]


def supports(tree):
    among, n = frozenset(tree.names), len(tree)
    inner = zip(below(tree)[n:-1], tree.support[n:-1].tolist(), strict=True)
    return {as_group(clade, among, tree.rooted): value for clade, value in inner}


def disturbed(tree, rng):
    """The same shape with two names swapped, new lengths and perhaps another root."""
    names = list(tree.names)
    a, b = rng.sample(range(len(names)), 2)
    names[a], names[b] = names[b], names[a]
    tree = replace(tree, names=tuple(names), length=tree.length * rng.uniform(1, 2))
    return ph.root(tree, rng.choice(names)) if rng.random() < 0.2 else tree


@pytest.mark.parametrize("kind", ["rooted", "unrooted"])
@pytest.mark.parametrize(("rule", "share"), [("majority", 0.5), ("strict", 1)])
def test_agrees_with_ape(kind, rule, share, each_form):
    tree = ph.consensus(parse_newick("".join(ANSWERS["trees"])), share, rooted=kind == "rooted")
    counts = {frozenset(row["members"]): row["count"] for row in ANSWERS[kind]["frequencies"]}
    groups = map(frozenset, ANSWERS[kind][rule]["groups"])
    assert supports(tree) == {group: 5 * counts[group] for group in groups}
    assert tree.rooted == (kind == "rooted")


@pytest.mark.parametrize("rooted", [True, False])
@pytest.mark.parametrize("seed", range(15))
def test_matches_plain_counting(seed, rooted):
    rng = random.Random(seed)
    base = random_tree(taxa(2 + 2 * seed), seed, widest=2 + seed % 2, lone=0.1)
    trees = [disturbed(base, rng) for _ in range(10)]
    share = rng.choice([0.5, 0.7, 0.9])
    tree = ph.consensus(trees, share, rooted=rooted)
    counts = Counter(group for each in trees for group in groups_of(each, rooted))
    least = max(6, round(10 * share))
    assert supports(tree) == {group: 10 * seen for group, seen in counts.items() if seen >= least}
    assert (tree.parent[:-1] > np.arange(tree.root)).all()
    if not rooted:
        lengths = [split_lengths(each) for each in trees]
        for split, length in split_lengths(tree).items():
            assert length == pytest.approx(np.mean([row[split] for row in lengths if split in row]))


def test_burnin_skips_the_first_trees():
    trees = parse_newick("((A,B),C,D);" * 29 + "((A,C),B,D);" * 71)
    with pytest.warns(ph.Note, match="29 of 100"):
        assert supports(ph.consensus(trees, burnin=0.29)) == {frozenset("BD"): 100}
    assert supports(ph.consensus(trees)) == {frozenset("BD"): 71}


def test_each_run_has_its_own_burnin(tmp_path):
    early, late = "((A,B),C,D);", "((A,C),B,D);"
    files = [tmp_path / f"run{number}.nwk" for number in range(4)]
    for file, half in zip(files, [2, 5, 3], strict=False):
        file.write_text(early * half + late * half)
    for trees, more in (files[:3], None), (files[0], files[1:3]):
        with pytest.warns(ph.Note, match="10 of 20 trees, at the start of each of 3 runs"):
            assert supports(ph.consensus(trees, burnin=0.5, add=more)) == {frozenset("BD"): 100}
    for file, tree in zip(files, [early, early, late, late], strict=True):
        file.write_text(tree)
    with pytest.warns(ph.Note, match="2 of 4 trees[.]"):
        assert supports(ph.consensus(files, burnin=0.5)) == {frozenset("BD"): 100}


def test_a_branch_of_zero_length_is_no_evidence():
    trees = parse_newick("((A:1,B:1):0,C:1,(D:1,E:2):1);" * 3)
    with pytest.warns(ph.Note, match="zero length"):
        assert groups_of(ph.consensus(trees), rooted=False) == {frozenset("DE")}
    assert len(groups_of(ph.consensus(trees, keep_zero=True), rooted=False)) == 2


def test_rooted_and_unrooted_trees_together_are_unrooted():
    with pytest.warns(ph.Note, match="unrooted"):
        tree = ph.consensus(parse_newick("((A,B),(C,D));((A,B),C,D);"))
    assert not tree.rooted
    assert supports(tree) == {frozenset("CD"): 100}


def weighed(text, weights):
    pairs = zip(parse_newick(text), weights, strict=True)
    return [replace(tree, weight=weight) for tree, weight in pairs]


@pytest.mark.notes("weighted-trees")
@pytest.mark.parametrize("rooted", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_a_weight_counts_as_so_many_copies(seed, rooted):
    rng = random.Random(seed)
    base = random_tree(taxa(12), seed, lone=0.1)
    pairs = [(disturbed(base, rng), copies) for copies in (3, 0, 1, 4, 2)]
    repeated = [tree for tree, copies in pairs for _ in range(copies)]
    weighted = [replace(tree, weight=copies / 10) for tree, copies in pairs]
    for share in 0.5, 0.7, 0.8, 1:
        found, wanted = (ph.consensus(each, share, rooted=rooted) for each in (weighted, repeated))
        assert supports(found) == supports(wanted)
        assert split_lengths(found) == pytest.approx(split_lengths(wanted))


@pytest.mark.notes("weighted-trees")
def test_the_heaviest_tree_outweighs_the_more_numerous():
    trees = weighed("((a,b),c,d);((a,c),b,d);((a,c),b,d);", [0.9, 0.05, 0.05])
    assert supports(ph.consensus(trees)) == {frozenset("cd"): 90}
    with pytest.raises(ph.InputError, match="Leave out burnin="):
        ph.consensus(trees, burnin=0.4)
    with pytest.raises(ph.InputError, match="every weight is 0"):
        ph.consensus(weighed("(a,b,c);", [0]))


def test_different_roots_get_a_note_unless_the_rooting_was_chosen():
    trees = parse_newick("(A,(B,(C,(D,E))));(E,(D,(C,(A,B))));((A,B),(C,(D,E)));" * 2)
    with pytest.warns(ph.Note, match=r"(?s)3 different ways.* 2 of 6.*--unrooted"):
        ph.consensus(trees)
    with recorded() as notes:
        assert set(supports(ph.consensus(trees, rooted=False)).values()) == {100}
        ph.consensus(trees, rooted=True)
        ph.consensus(parse_newick("(A,((B,C),D));(((B,D),C),A);"))
    assert not notes


def test_the_order_of_tips_and_trees_does_not_show():
    texts = ["((D,C),(B,E),A);", "(E,B,(A,(C,D)));", "((A,B),E,(C,D));"]
    orders = texts, texts[::-1], texts[1:] + texts[:1]
    written = {ph.to_newick(ph.consensus(parse_newick("".join(order)))) for order in orders}
    assert written == {"(A,(B,E)66.66666666666667,(C,D)100);"}


def test_ladders_of_100_000_tips():
    tree = ladder(taxa(100_000))
    assert (ph.consensus([tree, tree]).parent == tree.parent).all()


def test_one_tip():
    assert ph.consensus(parse_newick("A;A;")).parent.tolist() == [-1]


@pytest.mark.notes("burn-in")
@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("(A,B,C);(A,B,D);", {}, "tree 2 lacks C"),
        ("(A,B,C);(A,B,C);(A,B,C);(A,B,D);", {"burnin": 0.5}, "tree 4 lacks C"),
        ("(A,B,C);", {"min_frequency": -0.3}, "from 0 to 1"),
        ("(A,B,C);", {"min_frequency": 95}, "0.95"),
        ("(A,B,C);", {"burnin": 1}, "0.25"),
    ],
)
def test_bad_input_is_explained(text, options, message):
    with pytest.raises(ph.InputError, match=message):
        ph.consensus(parse_newick(text), **options)


def test_no_trees():
    with pytest.raises(ph.InputError, match="none"):
        ph.consensus([])


@pytest.mark.parametrize("scale", [1e-310, 1, 1e300])
def test_mean_lengths_are_the_same_for_any_order_of_trees(scale):
    rng, (shape,) = np.random.default_rng(1), parse_newick("((a,b),c,(d,e));")
    lengths = rng.normal(size=(200, 8)) * 10 ** rng.uniform(-9, 0, (200, 8)) * scale
    trees = [shape.changed(length=np.append(row[:7], np.nan)) for row in lengths]
    found = ph.consensus(trees, keep_zero=True)
    assert ph.to_newick(found) == ph.to_newick(ph.consensus(trees[::-1], keep_zero=True))
    means = [fsum(column) / 200 for column in lengths.T[:5]]
    assert found.length[:5] == pytest.approx(means, rel=1e-14, abs=0)
