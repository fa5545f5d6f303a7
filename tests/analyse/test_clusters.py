import warnings
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster
from scipy.sparse.csgraph import connected_components

import phylohac as ph
from phylohac.analyse.clusters.hierarchy import merge_hierarchy
from phylohac.formats.trees.newick import parse_newick
from phylohac.model.editing import without_zero_branches
from phylohac.model.units import Units
from tests.analyse.matrices import LINKAGES, counts, named, partition, points, shuffled
from tests.analyse.trees import random_tree, taxa
from tests.support import DATASETS, expected

pytestmark = pytest.mark.notes("tie")


def tree_of(newick):
    return parse_newick(newick)[0]


@pytest.mark.parametrize("method", ["complete", "upgma", "single"])
def test_thresholds_agree_with_r(method, each_form):
    matrix = ph.distances(ph.read_table(DATASETS / "points.tsv"), metric="euclidean")
    tree = ph.build_tree(matrix, method)
    for wanted in expected("cuts")["points"]["methods"][method]:
        assert ph.cut(tree, at=wanted["height"]).tolist() == wanted["assignment"]


def test_numbers_of_clusters_and_silhouettes_agree_with_r():
    table = ph.read_table(DATASETS / "mtcars.csv")
    matrix = ph.distances(table, metric="euclidean", standardize=True)
    tree = ph.build_tree(matrix, "ward")
    means = {each.k: each.silhouette for each in ph.recommend_k(tree, matrix).candidates}
    for wanted in expected("cuts")["mtcars"]["ward"]:
        assert partition(ph.cut(tree, k=wanted["k"])) == partition(wanted["assignment"])
        assert means[wanted["k"]] == pytest.approx(wanted["mean_silhouette"], rel=1e-12)


@pytest.mark.notes("negative-branches", "tied-cut")
@pytest.mark.parametrize("method", [*LINKAGES, "diana"])
@pytest.mark.parametrize("data", [points, counts])
def test_every_k_undoes_the_last_merges_and_numbers_by_name(method, data):
    matrix = data(25, seed=1)
    tree, other = ph.build_tree(matrix, method), ph.build_tree(shuffled(matrix), method)
    by_name = [f"t{at}" for at in range(25)]
    groups = {tip: frozenset([tip]) for tip in range(25)}
    for node, (left, right, *_) in enumerate(ph.to_linkage(tree), 25):
        groups[node] = groups.pop(int(left)) | groups.pop(int(right))
        clusters = ph.cut(tree, k=len(groups))
        assert partition(clusters) == set(groups.values())
        assert clusters[by_name].unique().tolist() == list(range(1, len(groups) + 1))
        assert ph.cut(other, k=len(groups)).to_dict() == clusters.to_dict()
    assert ph.cut(tree, k=25).nunique() == 25


@pytest.mark.notes("negative-branches")
@pytest.mark.parametrize("method", ["centroid", "median"])
def test_an_inverted_node_counts_with_the_largest_height_below_it(method):
    tree = ph.build_tree(points(40, seed=2), method)
    merges = ph.to_linkage(tree)
    assert (np.diff(merges[:, 2]) < 0).any()
    for height in merges[:, 2]:
        wanted = partition(fcluster(merges, height, "distance"))
        assert partition(ph.cut(tree, at=height)) == wanted
        assert partition(ph.cut(tree_of(ph.to_newick(tree)), at=height)[list(tree.names)]) == wanted


@pytest.mark.parametrize("ties", ["name", "merge"])
@pytest.mark.parametrize("seed", range(3))
def test_single_linkage_gives_connected_components(ties, seed):
    matrix = counts(30, seed)
    tree = ph.build_tree(matrix, "single", ties=ties)
    for threshold in range(4):
        _, wanted = connected_components(matrix.to_numpy() <= threshold)
        assert partition(ph.cut(tree, at=threshold)) == partition(wanted)


@pytest.mark.parametrize("method", ["complete", "diana"])
@pytest.mark.parametrize("seed", range(3))
def test_no_cluster_is_wider_than_the_threshold(method, seed):
    matrix = counts(30, seed)
    tree = ph.build_tree(matrix, method)
    for threshold in range(7):
        labels = ph.cut(tree, at=threshold).to_numpy()
        assert matrix.to_numpy()[labels == labels[:, None]].max() <= threshold


@pytest.mark.parametrize("seed", range(3))
def test_an_unrooted_tree_gives_the_largest_clades_within_the_threshold(seed, each_form):
    matrix = points(20, seed)
    tree = ph.build_tree(matrix, "nj")
    rooted = ph.root(tree, midpoint=True)
    along = ph.cophenetic(rooted).to_numpy()
    clades = [frozenset(rooted.walk.tips_of(node).tolist()) for node in range(rooted.root + 1)]
    for threshold in np.quantile(along, [0.1, 0.3, 0.6, 1], method="nearest"):
        narrow = [c for c in clades if along[np.ix_([*c], [*c])].max() <= threshold + 1e-13]
        wanted = {clade for clade in narrow if not any(clade < other for other in narrow)}
        clusters = ph.cut(tree, at=threshold)
        assert partition(clusters) == wanted
        again = ph.cut(ph.build_tree(shuffled(matrix), "nj"), at=threshold)
        assert again.to_dict() == clusters.to_dict()


def test_a_rooted_tree_keeps_its_root_and_may_have_lone_children():
    tree = tree_of("(a:2,((b:1):1,(c:1,d:9):1):1);")
    assert ph.cut(tree, at=9.9).tolist() == [1, 2, 3, 4]
    assert ph.cut(tree, at=10).tolist() == [1, 2, 3, 3]
    assert ph.cut(tree, at=12).tolist() == [1, 2, 2, 2]


@pytest.mark.notes("no-clock")
def test_an_ultrametric_tree_from_a_file_is_cut_like_its_linkage():
    tree = ph.build_tree(points(20, seed=3))
    read = tree_of(ph.to_newick(tree))
    for k in range(1, 21):
        assert ph.cut(read, k=k).to_dict() == ph.cut(tree, k=k).to_dict()


def test_a_merge_at_the_threshold_is_kept_despite_rounding():
    tree = ph.build_tree(named(np.array([0.1 + 0.2, 1, 1])))
    assert ph.cut(tree, at=0.3).nunique() == 2
    assert ph.cut(tree, at=0.3 - 1e-7).nunique() == 3
    similar = ph.build_tree(named(np.array([1 - 0.999999, 0.1, 0.1])))
    assert ph.cut(replace(similar, units=Units(similarity_top=1)), at=1e-6).nunique() == 2


@pytest.mark.parametrize("method", ["upgma", "single", "complete"])
def test_single_precision_is_within_its_threshold(method):
    for threshold in np.arange(1, 100) / 100:
        matrix = ph.DistanceMatrix(np.float32([threshold, 1, 1]))
        assert ph.cut(ph.build_tree(matrix, method), at=threshold).tolist() == [1, 1, 2]
    alike = np.float32([[1, 0.999, 0.8], [0.999, 1, 0.8], [0.8, 0.8, 1]])
    tree = ph.build_tree(alike, method, values="similarity")
    assert [ph.cut(tree, at=at).nunique() for at in (0.000999, 0.001, 0.2)] == [3, 2, 1]


def test_a_count_one_past_the_threshold_is_outside():
    tree = ph.build_tree(ph.DistanceMatrix([5_000_001, 9e6, 9e6]))
    assert ph.cut(tree, at=5_000_000).nunique() == 3


@pytest.mark.parametrize(
    ("newick", "threshold", "wanted"),
    [
        ("((a:0,b:0,c:0,d:7):3,e:5,f:6);", 1, "abc d e f"),
        ("((a:0,d:7):0,(b:0,(e:9,c:0):0):0);", 0, "abc d e"),
        ("[&R](d:4,c:3,b:2,a:1);", 5, "abc d"),
        ("[&R](c:4,b:4,a:0);", 5, "ab c"),
        ("[&R](((a:2,b:2):-3):1,c:0,d:0,e:9);", 0, "a b cd e"),
    ],
)
def test_a_polytomy_joins_its_children_from_the_shallowest_up(newick, threshold, wanted):
    clusters = ph.cut(tree_of(newick), at=threshold).sort_index()
    assert " ".join("".join(part.index) for _, part in clusters.groupby(clusters)) == wanted


@pytest.mark.parametrize("rooted", [True, False])
@pytest.mark.parametrize("seed", range(10))
def test_no_cluster_of_any_tree_is_too_wide_and_identical_tips_stay(seed, rooted, each_form):
    tree = random_tree(taxa(30), seed, widest=5, lone=0.1, rooted=rooted)
    steps = np.random.default_rng(seed).choice([0, 0, 1, 2], len(tree.length))
    tree = replace(tree, length=tree.length * 0 + steps)
    along = ph.cophenetic(tree).to_numpy()
    for threshold in range(int(along.max()) + 1):
        labels = ph.cut(tree, at=threshold).to_numpy()
        together = labels == labels[:, None]
        assert along[together].max() <= threshold
        assert together[along == 0].all()
    assert together.all()


def test_contracting_zero_branches_changes_no_cut():
    tree = ph.build_tree(DATASETS / "outbreak.fasta", "nj", model="snps")
    thresholds = [0, 1, 5, 12]
    assert ph.cut(without_zero_branches(tree), at=thresholds).equals(ph.cut(tree, at=thresholds))


def test_several_thresholds_give_a_column_each():
    matrix = counts(12, seed=1)
    tree = ph.build_tree(matrix)
    table = ph.cut(tree, at=[5, 0.1, 2.0])
    assert list(table.columns) == ["cluster_5", "cluster_0.1", "cluster_2"]
    assert tuple(table.index) == matrix.names
    pd.testing.assert_series_equal(table["cluster_2"], ph.cut(tree, at=2), check_names=False)


@pytest.mark.notes("parted-pairs")
def test_parted_pairs_are_counted(each_form):
    matrix = counts(30, seed=1)
    tree = ph.build_tree(matrix, "complete")
    labels = ph.cut(tree, at=2).to_numpy()
    parted = np.triu((matrix.to_numpy() <= 2) & (labels != labels[:, None])).sum()
    with pytest.warns(ph.Note, match=rf"^{parted} pairs within 2 .*\nmethod=.single"):
        ph.cut(tree, at=2, distances=shuffled(matrix))
    with pytest.warns(
        ph.Note, match=rf"^{parted} pairs within 2 and \d+ pairs within 3 of"
    ) as said:
        ph.cut(tree, at=[2, 100, 3], distances=matrix)
    assert len(said) == 1
    with warnings.catch_warnings(action="error"):
        ph.cut(tree, at=100, distances=matrix)


def test_a_polytomy_names_the_nearest_k():
    matrix = ph.read_distances(DATASETS / "layouts" / "simple_list.txt")
    tree = ph.build_tree(matrix, ties="merge")
    assert merge_hierarchy(tree).ks.tolist() == [1, 2, 4]
    assert ph.cut(tree, k=2).tolist() == [1, 1, 1, 2]
    with pytest.raises(ph.InputError, match=r"3 groups merge at once at 2\.\n.*k=2 and k=4"):
        ph.cut(tree, k=3)
    with pytest.warns(ph.Note, match="band of 1 tied merge.* up to 4 apart"):
        assert ph.cut(tree, at=3).tolist() == [1, 1, 1, 2]


@pytest.mark.notes("cut-in-band", "tied-cut")
@pytest.mark.parametrize("method", [*LINKAGES, "joint-between-within"])
def test_merged_ties_give_each_k_or_an_error_whatever_the_names(method):
    matrix = counts(30, seed=2)
    tree = ph.build_tree(matrix, method, ties="merge")
    renamed = ph.build_tree(matrix.to_numpy(), method, ties="merge")
    for height in np.unique(tree.height):
        assert partition(ph.cut(tree, at=height)) == partition(ph.cut(renamed, at=height))
    possible = merge_hierarchy(tree).ks.tolist()
    assert len(possible) < 30
    for fewer, more in pairwise(possible):
        assert ph.cut(tree, k=more).nunique() == more
        for k in range(fewer + 1, more):
            with pytest.raises(ph.InputError, match=f"k={fewer} and k={more}"):
                ph.cut(tree, k=k)


@pytest.mark.notes("tied-cut")
def test_a_k_among_equal_merges_gets_a_note():
    tree = tree_of("(((a:1,b:1):2,(c:1,d:1):2):1,e:4);")
    with pytest.warns(ph.Note, match=r"count at 2,.*\n.*k=3 and k=5"):
        assert ph.cut(tree, k=4).tolist() == [1, 1, 2, 3, 4]


@pytest.mark.notes("no-clock")
def test_other_libraries_trees_and_tables_are_taken():
    matrix = points(12, seed=1)
    tree, frame = ph.build_tree(matrix), matrix.to_dataframe()
    clusters, foreign = ph.cut(tree, k=3), ph.to_biopython(tree)
    assert ph.cut(foreign, k=3).to_dict() == clusters.to_dict()
    assert ph.recommend_k(foreign, frame).k == ph.recommend_k(tree).k
    assert ph.cophenetic(foreign).packed == pytest.approx(ph.cophenetic(tree).packed)
    assert ph.silhouette(clusters, frame).equals(ph.silhouette(clusters, matrix))
    assert ph.pcoa(frame).to_dataframe().equals(ph.pcoa(matrix).to_dataframe())
    assert ph.cut(matrix, k=3).equals(clusters)
    with pytest.raises(ph.InputError, match="Series indexed by name"):
        ph.silhouette(clusters.to_numpy(), matrix)
    assert ph.check(DATASETS / "primates.tsv") == ph.check(ph.example("primates"))


@pytest.mark.notes("recommended-k")
def test_one_taxon_is_one_cluster():
    tree = ph.build_tree(ph.DistanceMatrix([[0]], ["only"]))
    for request in [{}, {"k": 1}, {"at": 0}]:
        assert ph.cut(tree, **request).to_dict() == {"only": 1}


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"k": 0}, "from 1 to the number of taxa"),
        ({"k": 2.5}, "whole number"),
        ({"k": 7}, "which is 6"),
        ({"at": -1}, "not negative"),
        ({"at": [1, float("nan")]}, "finite"),
        ({"k": 2, "at": 1}, "just one"),
    ],
)
def test_a_bad_request_is_refused(asked, message):
    with pytest.raises(ph.InputError, match=message):
        ph.cut(ph.build_tree(points(6, seed=1)), **asked)


@pytest.mark.parametrize("asked", [{"k": 2}, {}])
def test_k_needs_merge_distances(asked):
    with pytest.raises(ph.InputError, match=r"(?s)linkage tree.*at="):
        ph.cut(ph.build_tree(points(6, seed=1), "nj"), **asked)


def test_a_share_is_no_threshold_on_counts():
    tree = ph.build_tree(DATASETS / "outbreak.fasta", "single", model="snps")
    with pytest.raises(ph.InputError, match=r"(?s)share of the sites.*count SNPs"):
        ph.cut(tree, at=[5, 0.03])
    assert ph.cut(tree, at=1.5).equals(ph.cut(tree, at=1))


def test_a_threshold_needs_lengths():
    with pytest.raises(ph.InputError, match="length on every branch"):
        ph.cut(tree_of("((a,b),c);"), at=1)


@pytest.mark.parametrize(
    ("units", "threshold", "meant"),
    [
        (Units(model_assumed=True), 1, 'model="snps'),
        (Units(similarity_top=100), 95, "at=0.05"),
        (Units(similarity_top=100), 99.99, "at=0.0001"),
        (Units(similarity_top=100), 3, "at=0.03"),
        (Units(similarity_top=1), 0.95, "at=0.05"),
    ],
)
def test_a_threshold_in_other_units_says_what_was_meant(units, threshold, meant):
    tree = ph.build_tree(named(np.array([0.01, 0.2, 0.2])))
    assert ph.cut(tree, at=threshold).nunique() == 1
    assert ph.cut(replace(tree, units=units), at=0.05).nunique() == 2
    with pytest.raises(ph.InputError, match=rf"{meant}\b"):
        ph.cut(replace(tree, units=units), at=threshold)
