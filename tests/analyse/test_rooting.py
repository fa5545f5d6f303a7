from dataclasses import replace

import numpy as np
import pytest

import phylohac as ph
from phylohac.formats.trees.newick import parse_newick
from tests.analyse.trees import as_group, below, ladder, random_tree, split_lengths, taxa
from tests.support import CASES, DATASETS, expected


def parsed(text):
    return parse_newick(text)[0]


def by_clade(tree, values):
    return {
        clade: value
        for clade, value in zip(below(tree), values.tolist(), strict=True)
        if not np.isnan(value)
    }


def sides(tree):
    return {below(tree)[node] for node in tree.walk.children_of(tree.root)}


@pytest.mark.parametrize("method", ["nj", "bionj"])
def test_midpoint_agrees_with_phangorn(method, each_form):
    answers = expected("nj")["primates"]
    tree = ph.root(parsed(answers[method]), midpoint=True)
    answer = parsed(answers[f"{method}_midpoint"])
    assert tree.rooted
    assert by_clade(tree, tree.length) == pytest.approx(by_clade(answer, answer.length), abs=1e-12)


def test_outgroup_agrees_with_ape_but_halves_the_branch():
    answers = expected("nj")["primates"]
    tree, answer = ph.root(parsed(answers["nj"]), "lemur catta"), parsed(answers["nj_outgroup"])
    assert set(below(tree)) == set(below(answer))
    assert split_lengths(tree) == pytest.approx(split_lengths(answer), abs=1e-12)
    whole = answer.length[answer.names.index("Lemur_catta")]
    assert tree.length[tree.parent == tree.root] == pytest.approx([whole / 2] * 2)


def test_support_stays_on_its_split():
    tree = ph.root(ph.read_tree(CASES / "supported.nwk"), outgroup=["F"])
    wanted = {frozenset("AB"): 53, frozenset("ABC"): 72, frozenset("ABCD"): 91}
    assert by_clade(tree, tree.support) == wanted


def test_both_halves_of_the_root_branch_keep_its_support():
    tree = ph.root(ph.read_tree(CASES / "supported.nwk"), outgroup=["A", "B"])
    found = by_clade(tree, tree.support)
    assert found[frozenset("AB")] == found[frozenset("CDEF")] == 53


@pytest.mark.parametrize("seed", range(12))
def test_either_side_of_any_branch_can_be_the_outgroup(seed):
    tree = random_tree(taxa(9), seed, widest=2 + seed % 3, lone=0.15 * (seed % 2))
    everyone, lengths = frozenset(tree.names), split_lengths(tree)
    score = {split: float(at) for at, split in enumerate(lengths) if 1 < len(split) < 8}
    support = [score.get(as_group(clade, everyone, False), np.nan) for clade in below(tree)]
    tree = replace(tree, support=np.array(support))
    for split in lengths:
        for outgroup in split, everyone - split:
            rooted = ph.root(tree, outgroup)
            assert (rooted.parent[:-1] > np.arange(rooted.root)).all()
            assert sides(rooted) == {split, everyone - split}
            assert split_lengths(rooted) == pytest.approx(lengths)
            carried = by_clade(rooted, rooted.support).items()
            assert {as_group(clade, everyone, False): value for clade, value in carried} == score


@pytest.mark.parametrize("seed", range(12))
def test_the_midpoint_halves_the_longest_path(seed):
    tree = random_tree(taxa(2 + 2 * seed), seed, widest=2 + seed % 3, lone=0.1)
    rooted = ph.root(tree, midpoint=True)
    assert split_lengths(rooted) == pytest.approx(split_lengths(tree))
    half = ph.cophenetic(tree).packed.max() / 2
    for side in rooted.walk.children_of(rooted.root):
        assert rooted.depth[rooted.walk.tips_of(side)].max() == pytest.approx(half)


@pytest.mark.parametrize("text", ["(A:0,B:0,(C:0,D:0):0);", "(A:-1,B:2,(C:3,D:-4):-0.5);"])
def test_the_midpoint_copes_with_zero_and_negative_lengths(text):
    tree = parsed(text)
    assert split_lengths(ph.root(tree, midpoint=True)) == split_lengths(tree)


@pytest.mark.notes("tie")
@pytest.mark.parametrize("method", ["nj", "upgma"])
def test_a_midpoint_on_a_node_does_not_depend_on_row_order(method):
    matrix, rng = ph.DistanceMatrix(np.ones(28), taxa(8)), np.random.default_rng(1)
    trees = [ph.build_tree(matrix.subset(rng.permutation(8)), method) for _ in range(8)]
    assert len({ph.to_newick(ph.root(tree, midpoint=True)) for tree in trees}) == 1


def test_a_rerooted_linkage_tree_has_no_merge_heights():
    tree = ph.root(ph.build_tree(ph.read_distances(DATASETS / "primates.tsv")), "Pan")
    assert tree.height is None
    assert tree.name == "upgma"


def test_a_ladder_of_100_000_tips():
    tree = ladder(taxa(100_000))
    tree = replace(tree, length=np.append(np.ones(tree.root), np.nan))
    on_first = ph.root(tree, "t1")
    assert on_first.parent[0] == on_first.root
    assert on_first.depth.max() == 99_999.5
    assert ph.root(tree, midpoint=True).depth.max() == 50_000


def test_one_tip_is_its_own_midpoint():
    assert ph.root(parsed("A;"), midpoint=True).parent.tolist() == [-1]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("(A,B,(C,(D,(E,F))));", {"outgroup": ["D", "F"]}, "D and F also holds E"),
        ("(A,B,(C,(D,(E,F))));", {"outgroup": ["A", "C"]}, "A and C also holds B"),
        ("(A,B,C,D);", {"outgroup": ["A", "C"]}, "must be a clade"),
        ("(Pan,B,C);", {"outgroup": "Pann"}, "Did you mean Pan"),
        ("(A,B,C);", {"outgroup": list("ABC")}, "every taxon"),
        ("(A,B,C);", {"midpoint": True}, "needs a length"),
        ("(A,B,C);", {"outgroup": "A", "midpoint": True}, "either"),
        ("(A,B,C);", {}, "either"),
    ],
)
def test_what_cannot_be_rooted_is_explained(text, options, message):
    with pytest.raises(ph.InputError, match=message):
        ph.root(parsed(text), **options)
