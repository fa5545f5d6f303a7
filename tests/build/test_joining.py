import warnings
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import squareform

import phylohac as ph
from phylohac.build import joining, joining_search
from phylohac.build.joining import neighbour_joining
from phylohac.formats.trees.newick import parse_newick
from phylohac.runtime.kernels import forcing
from phylohac.runtime.settings import running
from tests.analyse.trees import as_group, random_tree, split_lengths, taxa
from tests.support import DATASETS, EXPECTED, expected

FILES = {
    "primates": DATASETS / "primates.tsv",
    "five_taxa": DATASETS / "five_taxa.tsv",
    "random40": EXPECTED / "random40.tsv",
}
both_methods = pytest.mark.parametrize("bionj", [False, True], ids=["nj", "bionj"])


def naive(square, names, bionj):
    """The length of each split by Gascuel's formulas, with every q worked out at every step."""
    d, v = square.copy(), square.copy()
    clades, lengths = [frozenset([name]) for name in names], {}
    while (m := len(clades)) > 2:
        r = d.sum(axis=1)
        q = (m - 2) * d - r[:, None] - r
        if m == 4:  # The two pairs of a split tie, and the first taxon's goes first.
            q[1:] = q.max() + 1
        i, j = min(combinations(range(m), 2), key=q.__getitem__)
        twins = [(a, b) for a in (i, j) for b in range(a + 1, m) if (d[a] == d[b]).all()]
        i, j = (i, j) if (i, j) in twins or not twins else twins[0]
        to_i = (d[i, j] + (r[i] - r[j]) / (m - 2)) / 2
        to_j = d[i, j] - to_i
        share = Fraction(1, 2) if d.dtype == object else 0.5
        if bionj and v[i, j]:
            share = min(max(share + (v[j] - v[i]).sum() / (2 * (m - 2) * v[i, j]), 0), 1)
        d[i] = d[:, i] = share * (d[i] - to_i) + (1 - share) * (d[j] - to_j)
        v[i] = v[:, i] = share * v[i] + (1 - share) * v[j] - share * (1 - share) * v[i, j]
        d[i, i] = v[i, i] = 0
        d, v = (np.delete(np.delete(table, j, 0), j, 1) for table in (d, v))
        lengths[clades[i]], lengths[clades[j]] = to_i, to_j
        clades[i] |= clades.pop(j)
    lengths[clades[0] if clades[0] not in lengths and m == 2 else clades[1]] = d[0, 1]
    among = frozenset(names)
    return {as_group(clade, among, False): float(length) for clade, length in lengths.items()}


def notes_of(matrix, bionj=False):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        neighbour_joining(matrix, bionj)
    return [str(each.message) for each in caught]


@pytest.mark.parametrize("dataset", FILES)
def test_nj_agrees_with_ape(dataset, each_form):
    tree = neighbour_joining(ph.read_distances(FILES[dataset]))
    (answer,) = parse_newick(expected("nj")[dataset]["nj"])
    assert not tree.rooted
    assert split_lengths(tree) == pytest.approx(split_lengths(answer), abs=1e-12)


@pytest.mark.parametrize("dataset", FILES)
def test_bionj_gives_one_of_the_published_outcomes(dataset, each_form):
    found = split_lengths(neighbour_joining(ph.read_distances(FILES[dataset]), bionj=True))
    answers = parse_newick("".join(expected("nj")[dataset]["bionj_all_tie_breaks"]))
    assert any(found == pytest.approx(split_lengths(answer), abs=1e-12) for answer in answers)


@both_methods
@pytest.mark.parametrize("n", [4, 5, 30, 400])
def test_an_additive_tree_is_recovered(n, bionj):
    truth = random_tree(taxa(n), seed=n)
    tree = neighbour_joining(ph.cophenetic(truth), bionj)
    assert split_lengths(tree) == pytest.approx(split_lengths(truth), abs=1e-11)


@both_methods
def test_non_metric_matrices_match_the_naive_search(bionj, each_form):
    rng = np.random.default_rng(1)
    for n in [3, 4, 5, 6, 9, 14, 25] + [70, 200] * (each_form == "compiled"):
        square = squareform(rng.random(n * (n - 1) // 2) ** 3)
        tree = neighbour_joining(ph.DistanceMatrix(square, taxa(n)), bionj)
        assert split_lengths(tree) == pytest.approx(naive(square, taxa(n), bionj), abs=1e-11)


@pytest.mark.notes("tie")
@both_methods
def test_ties_go_by_name_as_in_exact_arithmetic(bionj, each_form):
    rng = np.random.default_rng(2)
    for _ in range(40):
        n = rng.integers(4, 11)
        rows = rng.integers(n, size=n) if rng.random() < 0.5 else np.arange(n)
        square = squareform(rng.integers(1, 4, n * (n - 1) // 2))[np.ix_(rows, rows)]
        tree = neighbour_joining(ph.DistanceMatrix(square / 10, taxa(n)), bionj)
        exact = square.astype(object) * Fraction(1, 10)
        assert split_lengths(tree) == pytest.approx(naive(exact, taxa(n), bionj), abs=1e-12)


@pytest.mark.notes("tie")
@both_methods
def test_row_order_and_kernel_form_do_not_change_a_byte(bionj):
    matrix, rng = ph.read_distances(EXPECTED / "snp30.tsv"), np.random.default_rng(3)
    texts = set()
    for compiled in False, True, True:
        with forcing(compiled=compiled):
            shuffled = matrix.subset(rng.permutation(len(matrix)))
            texts.add(ph.to_newick(neighbour_joining(shuffled, bionj)))
    assert len(texts) == 1


@pytest.mark.parametrize(
    ("condensed", "lengths"), [([], []), ([3], [1.5, 1.5]), ([3, 4, 5], [1, 2, 3])]
)
def test_up_to_three_taxa_make_a_star(condensed, lengths):
    tree = neighbour_joining(ph.DistanceMatrix(squareform(condensed)))
    assert tree.parent.tolist() == [len(lengths)] * len(lengths) + [-1]
    assert tree.length[:-1].tolist() == lengths


@both_methods
def test_identical_taxa_stay_together_on_non_metric_data(bionj):
    rng = np.random.default_rng(4)
    for _ in range(30):
        rows = rng.permutation([0, 0, *range(8)])
        square = squareform(rng.random(28) ** 3)[np.ix_(rows, rows)]
        matrix = ph.DistanceMatrix(square, taxa(10))
        tree = neighbour_joining(matrix, bionj)
        tips = np.flatnonzero(rows == 0)
        assert tree.length[tips].tolist() == [0, 0, 0]
        assert np.ptp(tree.depth[tips]) == 0
        assert notes_of(matrix, bionj) == []


@pytest.mark.notes("tie")
@pytest.mark.parametrize("shape", ["zero", "equal", "star", "star of pairs"])
def test_ties_do_not_make_it_read_every_row_at_every_join(shape, monkeypatch):
    """That would be n^3 / 6 distances, or 27 n^2. Tied pairs are read again, a block of each."""
    n, lengths = 160, []
    arms = {"zero": np.zeros(n), "equal": np.full(n, 0.05)}.get(shape, np.sqrt(np.arange(1, n + 1)))
    square = arms[:, None] + arms
    if shape == "star of pairs":
        square += np.arange(n)[:, None] // 2 != np.arange(n) // 2
    np.fill_diagonal(square, 0)

    def counting(a, b):
        lengths.append(len(a))
        return np.min(a - b, initial=np.inf)

    monkeypatch.setattr(joining_search, "_least_difference", counting)
    monkeypatch.setattr(joining_search, "BLOCK", 4)
    with forcing(compiled=False):
        tree = neighbour_joining(ph.DistanceMatrix(square))
    assert sum(lengths) < 4 * n * n
    assert ph.cophenetic(tree).to_numpy() == pytest.approx(square, abs=1e-12)
    assert (tree.length[:-1] >= 0).all()


def test_a_tie_that_shapes_the_tree_gets_one_note():
    (message,) = notes_of(ph.DistanceMatrix(np.ones(45)))
    assert 'ties="merge"' in message


@both_methods
def test_the_tie_at_four_clusters_gets_no_note(bionj):
    assert notes_of(ph.DistanceMatrix([2, 4, 7, 2, 5, 3]), bionj) == []
    assert notes_of(ph.read_distances(FILES["primates"]), bionj) == []
    assert notes_of(ph.DistanceMatrix(np.zeros(45)), bionj) == []


def test_slices_report_progress_and_leave_the_tree_alone(monkeypatch):
    matrix, calls = ph.read_distances(FILES["random40"]), []
    whole = ph.to_newick(neighbour_joining(matrix))
    monkeypatch.setattr(joining, "READS_A_SLICE", 1)
    with forcing(compiled=False), running(progress=lambda *call: calls.append(call)):
        assert ph.to_newick(neighbour_joining(matrix)) == whole
    assert len(calls) == 37
    assert calls[-1][1] == calls[-1][2]
