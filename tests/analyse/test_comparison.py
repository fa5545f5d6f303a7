"""Every measure against R's answers, and against its definition on small random trees."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations
from math import sqrt

import numpy as np
import pytest

import phylohac as ph
from phylohac.analyse.compare import quartets
from phylohac.analyse.compare import result as findings
from phylohac.analyse.compare.conflicts import CONTRADICTED
from tests.analyse.matrices import LINKAGES, counts
from tests.analyse.trees import (
    as_group,
    below,
    conflict,
    edges_between,
    groups_of,
    ladder,
    random_tree,
    read,
    split_lengths,
    taxa,
)
from tests.support import CASES, DATASETS, expected

ANSWERS = expected("compare")


def random_pair(seed):
    """Trees with polytomies, nodes of one child and tips of their own; not all are rooted."""
    rng = random.Random(seed)
    names, shape = taxa(rng.randint(4, 11)), {"lone": 0.15}
    return [
        random_tree(
            names + [f"{own}{extra}" for extra in range(rng.randint(0, 2))],
            rng.random(),
            widest=rng.choice([2, 2, 3, 6]),
            rooted=rng.random() < 0.75,
            **shape,
        )
        for own in "xy"
    ], frozenset(names)


def resolutions(trees, among, size):
    """Enumerate the quartets or triplets; each tree resolves one by a group with two of it."""
    kinds, groups = Counter(), [groups_of(tree, size == 3, among) for tree in trees]
    for chosen in map(frozenset, combinations(among, size)):
        one, other = (
            {as_group(group, chosen, size == 3) for group in own if len(group & chosen) == 2}
            for own in groups
        )
        kind = ("same" if one == other else "different") if one and other else "unresolved"
        kinds.update([kind, *["both"] * (not one and not other)])
    return kinds["same"], kinds["different"], kinds["unresolved"], kinds["both"]


@pytest.mark.notes("unshared-taxa")
@pytest.mark.parametrize("pair", ANSWERS["pairs"], ids=lambda pair: pair["name"])
def test_measures_agree_with_phangorn(pair):
    result = ph.compare(read(pair["tree1"]), read(pair["tree2"]), rooted=True)
    assert result.shared_taxa == pair["n_shared_tips"]
    assert (result.rf, result.rooted_rf) == (pair["rf_unrooted"], pair["rf_rooted"])
    for measure in "weighted_rf", "branch_score", "path_difference":
        assert getattr(result, measure) == pytest.approx(pair[measure], abs=1e-12)
    for kind in "quartets", "triplets":
        found = getattr(result, kind)
        for name in "total", "same", "different", "unresolved_in_both", "distance":
            assert getattr(found, name) == pair[kind][name]
    assert result.triplet_distance == pair["triplets"]["distance"]


@pytest.mark.notes("negative-branches")
@pytest.mark.parametrize("method", ANSWERS["primates"])
def test_primates_agree_with_phangorn(method):
    name, _, extra = method.replace("-unsquared", "_unsquared").partition("_")
    options = {extra: ["Lemur_catta"] if extra == "outgroup" else True} if extra else {}
    tree = ph.build_tree(DATASETS / "primates.tsv", name, **options)
    result = ph.compare(tree, ph.read_tree(DATASETS / "primates_reference.nwk"))
    answer = ANSWERS["primates"][method]
    assert (result.rf, result.rooted_rf) == (answer["rf_unrooted"], answer["rf_rooted"])
    assert result.rf_max == 18


@pytest.mark.notes("unshared-taxa")
def test_distances_follow_their_definitions(each_form, monkeypatch):
    monkeypatch.setattr(quartets, "NODE_PAIRS_A_TASK", 60)
    for seed in range(80):
        trees, among = random_pair(seed)
        result = ph.compare(*trees)
        one, other = (groups_of(tree, False, among) for tree in trees)
        assert (result.rf, result.rf_max) == (len(one ^ other), len(one) + len(other))
        one, other = (split_lengths(tree, among) for tree in trees)
        gaps = np.array([one.get(split, 0) - other.get(split, 0) for split in one | other])
        assert result.weighted_rf == pytest.approx(abs(gaps).sum())
        assert result.branch_score == pytest.approx(sqrt(gaps @ gaps))
        gaps = edges_between(trees[0], among) - edges_between(trees[1], among)
        assert result.path_difference == sqrt(gaps @ gaps)
        assert result.quartets == resolutions(trees, among, 4)
        if trees[0].rooted and trees[1].rooted:
            one, other = (groups_of(tree, True, among) for tree in trees)
            assert result.rooted_rf == len(one ^ other)
            assert result.rooted_rf_max == len(one) + len(other)
            assert result.triplets == resolutions(trees, among, 3)
        else:
            assert result.rooted_rf is result.rooted_rf_max is result.triplet_distance is None


@pytest.mark.notes("unshared-taxa")
def test_clades_follow_their_definitions(each_form):
    for seed in range(150):
        (tree, reference), among = random_pair(seed)
        result = ph.compare(tree, reference)
        rooted = tree.rooted and reference.rooted
        for clades, own, other in [
            (result.clades, reference, tree),
            (result.tree_clades, tree, reference),
        ]:
            listed = [as_group(clade.taxa, among, rooted) for clade in clades]
            assert Counter(listed) == Counter(groups_of(own, rooted, among))
            others = groups_of(other, rooted, among)
            for clade, group in zip(clades, listed, strict=True):
                rivals = [rival for rival in others if conflict(group, rival)]
                lacking = "contradicted" if rivals else "unresolved"
                assert clade.status == ("recovered" if group in others else lacking)
                assert clade.size == len(clade.taxa)
                if not rivals:
                    assert clade.contradicted_by is None
                    continue
                assert as_group(clade.contradicted_by.taxa, among, rooted) in rivals
                assert not rooted or clade.contradicted_by.size == min(map(len, rivals))
        others = groups_of(reference, rooted, among)
        assert (result.side.other.status == CONTRADICTED).tolist() == [
            any(conflict(as_group(members, among, rooted), rival) for rival in others)
            for members in below(result.tree)
        ]
        assert result.verdict.endswith(".")


@pytest.mark.parametrize("rooted", [True, False])
def test_a_well_supported_rival_is_preferred(rooted):
    for seed in range(30):
        tree, reference = (random_tree(taxa(12), seed + more, rooted=rooted) for more in (0, 99))
        support = np.random.default_rng(seed).choice([20.0, 20.0, 90.0], len(tree.parent))
        result = ph.compare(replace(tree, support=support), reference)
        among = frozenset(tree.names)
        strong = [as_group(c.taxa, among, rooted) for c in result.tree_clades if c.support == 90]
        for clade in result.clades:
            group = as_group(clade.taxa, among, rooted)
            if rival := clade.contradicted_by:
                assert conflict(group, as_group(rival.taxa, among, rooted))
                assert (rival.support == 90) == any(conflict(group, other) for other in strong)


def test_only_the_root_differs():
    here, there = (ph.read_tree(CASES / f"rooted_{place}.nwk") for place in ("here", "there"))
    result = ph.compare(here, there)
    assert (result.rf, result.branch_score, result.rooted_rf) == (0, 0, 4)
    assert "only the root differs" in result.verdict
    assert result.rogue_taxa == []
    assert ph.compare(here, there, rooted=False).verdict == "The unrooted trees are the same."


@pytest.mark.parametrize(
    ("tree", "reference", "verdict"),
    [
        ("((A,B),(C,D));", "((D,C),(B,A));", "The trees are the same, root included."),
        ("(A,B,C,D);", "(A,B,C,D);", "Neither tree has any split, so there is nothing to compare."),
        (
            "(((A,B),C),(D,E));",
            "((A,B,C),(D,E));",
            "The trees do not conflict: the tree recovers every clade of the reference, "
            "and has 1 clade where the reference has a polytomy.",
        ),
        (
            "((A,B,C),(D,E));",
            "(((A,B),C),(D,E));",
            "The trees do not conflict: the tree leaves 1 of the reference's 3 clades unresolved.",
        ),
        (
            "(((A,C)55,B)99,(D,(E,F)99)99);",
            "(((A,B),C),(D,(E,F)));",
            "The trees partly agree: of the reference's 4 clades, the tree recovers 3 and "
            "contradicts 1. Without any one of A, B and C, the unrooted trees do not conflict. "
            "No conflict has support of 70 or more in the tree.",
        ),
    ],
)
def test_verdicts(tree, reference, verdict):
    assert ph.compare(read(tree), read(reference)).verdict == verdict


def test_collapse_turns_a_weak_conflict_into_no_conflict():
    tree, reference = read("(((A,C)55,B)99,(D,E)99);"), read("(((A,B),C),(D,E));")
    assert [clade.status for clade in ph.compare(tree, reference, collapse=70).clades] == [
        "recovered",
        "unresolved",
        "recovered",
    ]
    assert ph.compare(tree, reference, collapse=55).rf == 2
    with pytest.raises(ph.InputError, match="Did you mean 70"):
        ph.compare(tree, reference, collapse=0.7)
    with pytest.warns(ph.Note, match="no tree has support"):
        ph.compare(reference, reference, collapse=70)


@pytest.mark.parametrize("method", ["upgma", "single", "nj"])
def test_identical_taxa_make_no_clade(method):
    places = np.array([0, 0, 0, 4, 9, 20.0])
    tree = ph.build_tree(ph.DistanceMatrix(abs(places[:, None] - places), list("ABCDEF")), method)
    reference = read("((((A,(B,C)),D),E),F);")
    with pytest.warns(ph.Note, match=f"contracted in {method}"):
        result = ph.compare(tree, reference)
    assert not any(set(clade.taxa) < set("ABC") for clade in result.tree_clades)
    assert (result.rf, ph.compare(tree, reference, keep_zero=True).rf_max) == (1, 6)


@pytest.mark.notes("idle-option", "tie")
@pytest.mark.parametrize("method", [*LINKAGES, "joint-between-within", "diana"])
def test_trees_of_tied_data_follow_the_definitions(method):
    matrix = counts(11, seed=3)
    trees = ph.build_tree(matrix, method, ties="merge"), ph.build_tree(matrix, "complete")
    result, among = ph.compare(*trees, matrix, keep_zero=True), frozenset(matrix.names)
    one, other = (groups_of(tree, False) for tree in trees)
    assert result.rf == len(one ^ other) == ph.rf_matrix(trees, keep_zero=True).packed[0]
    assert (result.quartets, result.triplets) == tuple(resolutions(trees, among, k) for k in (4, 3))
    along = ph.cophenetic(trees[0]).packed
    assert result.cophenetic_r == pytest.approx(np.corrcoef(along, matrix.packed)[0, 1])


@pytest.mark.notes("unshared-taxa")
def test_cophenetic_r_is_of_the_whole_tree():
    matrix = ph.read_distances(DATASETS / "primates.tsv")
    tree, reference = ph.build_tree(matrix), read("((Pan,Gorilla),(Pongo,Hylobates));")
    answer = expected("linkage")["primates"]["methods"]["upgma"]["cophenetic_correlation"]
    assert ph.compare(tree, reference, matrix).cophenetic_r == pytest.approx(answer)
    assert ph.compare(tree, reference).cophenetic_r is None


@pytest.mark.notes("costly-measures")
def test_quadratic_measures_wait_to_be_asked_for(monkeypatch):
    monkeypatch.setattr(findings, "QUADRATIC_BY_DEFAULT", 5)
    monkeypatch.setattr(findings, "QUADRATIC_AT_MOST", 6)
    tree = ladder(taxa(6))
    with pytest.warns(ph.Note, match="all_measures=True"):
        result = ph.compare(tree, tree)
    assert result.left_out == [
        "path_difference",
        "quartets",
        "triplet_distance",
        "clustering_information_distance",
    ]
    assert result.normalised_cid is None
    assert result.path_difference is result.quartets is result.triplet_distance is None
    assert ph.compare(tree, tree, all_measures=True).quartets.same == 15
    with pytest.raises(ph.InputError, match="up to 6 taxa"):
        ph.compare(ladder(taxa(7)), ladder(taxa(7)), all_measures=True)


@pytest.mark.notes("costly-measures")
def test_a_ladder_of_100_000_tips():
    names = taxa(100_000)
    result = ph.compare(ladder([*names[:9], *names[10:], names[9]]), ladder(names))
    assert (result.rf, result.rf_max) == (2 * 99_989, 2 * 99_997)
    assert result.rogue_taxa == ["t10"]
    assert Counter(clade.status for clade in result.clades) == {
        "recovered": 8,
        "contradicted": 99_990,
    }
    assert "Without t10" in result.verdict


def test_the_order_of_rows_changes_nothing():
    frame = ph.read_distances(DATASETS / "primates.tsv").to_dataframe()
    reports = []
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(12)
        tree, reference = (ph.build_tree(frame.iloc[order, order], m) for m in ("nj", "ward"))
        reports.append(ph.compare(tree, reference).to_dict())
    assert reports[0] == reports[1] == reports[2]


def test_the_dataframe_has_both_trees_clades():
    frame = ph.compare(read("(((A,C)55,B),D);"), read("(((A,B)80,C)Ape,D);")).to_dataframe()
    assert frame.astype(object).fillna(0).to_numpy().tolist() == [
        ["reference", "Ape", 3, "recovered", 0, 0, 0],
        ["reference", "A and B", 2, "contradicted", 80, "A and C", 55],
        ["tree", "A, B and C", 3, "recovered", 0, 0, 0],
        ["tree", "A and C", 2, "contradicted", 55, "A and B", 80],
    ]
