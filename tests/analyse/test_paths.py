import dendropy
import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage

import phylohac as ph
from phylohac.analyse import paths
from phylohac.formats.trees.newick import parse_newick
from tests.analyse.matrices import LINKAGES, counts, named, points, shuffled
from tests.support import DATASETS, expected


def dendropy_paths(tree):
    theirs = dendropy.Tree.get(data=ph.to_newick(tree), schema="newick")
    between, taxon = theirs.phylogenetic_distance_matrix(), theirs.taxon_namespace.get_taxon
    return np.array([[between(taxon(a), taxon(b)) for b in tree.names] for a in tree.names])


@pytest.fixture
def small_tasks(monkeypatch):
    monkeypatch.setattr(paths, "PAIRS_A_TASK", 100)


@pytest.mark.notes("negative-branches")
@pytest.mark.parametrize("method", LINKAGES)
def test_a_linkage_agrees_with_scipy(method, each_form, small_tasks):
    matrix = points(30, seed=1)
    values = matrix.to_condensed()
    r, heights = cophenet(
        linkage(values, {"upgma": "average", "wpgma": "weighted"}.get(method, method)), values
    )
    tree = ph.build_tree(matrix, method)
    assert ph.cophenetic(tree).names == matrix.names
    assert ph.cophenetic(tree).to_condensed() == pytest.approx(heights, rel=1e-12)
    assert ph.cophenetic_correlation(tree, matrix) == pytest.approx(r, rel=1e-12)


def test_a_linkage_gives_its_merge_distances_exactly():
    tree = ph.build_tree(points(30, seed=2))
    assert set(ph.cophenetic(tree).packed) == set(tree.height[30:])


@pytest.mark.parametrize("options", [{"method": "nj", "no_negative": True}, {"ties": "merge"}])
def test_unrooted_trees_and_polytomies_agree_with_dendropy(options, each_form, small_tasks):
    matrix = counts(30, seed=3)
    tree = ph.build_tree(matrix, **options)
    along = dendropy_paths(tree)
    upper = np.triu_indices(30, 1)
    assert ph.cophenetic(tree).to_numpy() == pytest.approx(along, abs=1e-12)
    assert ph.cophenetic_correlation(tree, matrix) == pytest.approx(
        np.corrcoef(along[upper], matrix.to_condensed())[0, 1]
    )


def test_lengths_set_to_zero_count_in_place_of_the_inverted_heights():
    tree = ph.build_tree(points(30, seed=1), "centroid", no_negative=True)
    assert ph.cophenetic(tree).to_numpy() == pytest.approx(dendropy_paths(tree), abs=1e-12)


@pytest.mark.notes("negative-branches")
def test_the_primates_agree_with_r():
    matrix = ph.read_distances(DATASETS / "primates.tsv")
    for method in [*LINKAGES, "diana"]:
        wanted = expected("linkage")["primates"]["methods"][method]["cophenetic_correlation"]
        found = ph.cophenetic_correlation(ph.build_tree(matrix, method), matrix)
        assert found == pytest.approx(wanted, rel=1e-12)


@pytest.mark.notes("no-clock")
def test_the_correlation_ignores_row_order_and_other_taxa():
    matrix = points(25, seed=4)
    part = matrix.subset(np.arange(15))
    tree = ph.build_tree(part)
    r = ph.cophenetic_correlation(tree, part)
    assert ph.cophenetic_correlation(tree, shuffled(matrix)) == r
    assert ph.cophenetic_correlation(ph.build_tree(shuffled(part)), shuffled(part, 1)) == r
    with pytest.raises(ph.InputError, match="lack t"):
        ph.cophenetic_correlation(ph.build_tree(matrix), part)


def test_a_large_offset_costs_the_correlation_no_digits():
    matrix = points(20, seed=5)
    far = named(matrix.to_condensed() + 1e7)
    assert ph.cophenetic_correlation(ph.build_tree(far), far) == pytest.approx(
        ph.cophenetic_correlation(ph.build_tree(matrix), matrix), rel=1e-7
    )


@pytest.mark.notes("tie")
def test_equal_distances_have_no_correlation():
    matrix = named(np.full(15, 0.1))
    assert ph.cophenetic_correlation(ph.build_tree(matrix), matrix) is None


def test_a_negative_path_counts_as_zero():
    with pytest.warns(ph.Note, match="1 path negative"):
        along = ph.cophenetic(parse_newick("((a:-2,b:1):3,c:1);")[0])
    assert along.to_condensed().tolist() == [0, 2, 5]


def test_a_tree_without_lengths_has_no_paths():
    with pytest.raises(ph.InputError, match="length on every branch"):
        ph.cophenetic(parse_newick("((a,b),c);")[0])
