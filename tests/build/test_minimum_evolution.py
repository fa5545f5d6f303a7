import warnings
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import pdist, squareform

import phylohac as ph
from phylohac.build.minimum_evolution import sweeps, trees
from phylohac.runtime.settings import running
from tests.support import DATASETS


def branches_of(tree):
    return list(enumerate(tree.parent[:-1].tolist()))


def paths(branches, n, length=None):
    """Between the tips: by default the number of branches."""
    ends = np.array(branches).T
    weights = np.ones(len(branches)) if length is None else length
    graph = coo_matrix((weights, tuple(ends)), (ends.max() + 1,) * 2)
    return shortest_path(graph, directed=False, indices=np.arange(n))[:, :n]


def pauplin(branches, square):
    return (square * 2.0 ** -paths(branches, len(square))).sum()


def neighbours(branches, *, nni_only=False):
    """Every tree that is one SPR move away, as its list of branches."""
    for pruned, node in [*branches, *(branch[::-1] for branch in branches)]:
        beside = [a + b - node for a, b in branches if node in (a, b) and pruned not in (a, b)]
        if not beside:
            continue
        rest = [branch for branch in branches if node not in branch]
        reached = set(beside)
        while not nni_only and (
            more := {end for pair in rest if reached & set(pair) for end in pair} - reached
        ):
            reached |= more
        for a, b in rest:
            if {a, b} & reached:
                kept = [branch for branch in rest if branch != (a, b)]
                yield [*kept, tuple(beside), (pruned, node), (a, node), (b, node)]


def squares(seed, count, least, most):
    """Noise, points in space, and whole numbers with ties and identical taxa."""
    rng = np.random.default_rng(seed)
    for case in range(count):
        n = int(rng.integers(least, most))
        yield squareform(
            [
                rng.random(n * (n - 1) // 2),
                pdist(rng.random((n, 3))),
                pdist(rng.integers(0, 3, (n, 3)), "cityblock"),
            ][case % 3]
        )


def random_tree(n, rng, *, ladder=False):
    """Its branches, and their lengths."""
    clades, branches = rng.permutation(n).tolist(), []
    for node in range(n, 2 * n - 2):
        for _ in range(2 if len(clades) > 3 else 3):
            branches.append((clades.pop(-1 if ladder else rng.integers(len(clades))), node))
        clades.append(node)
    return branches, rng.uniform(0.01, 1, len(branches))


def assert_gives_back(tree, branches, length):
    n, found = len(tree), branches_of(tree)
    np.testing.assert_array_equal(paths(found, n), paths(branches, n))
    np.testing.assert_allclose(paths(found, n, tree.length[:-1]), paths(branches, n, length))


def assert_twins_coincide(tree, kind):
    """Only branches of length 0 lie between the taxa of one kind."""
    apart = paths(branches_of(tree), len(tree), (tree.length[:-1] != 0) + 1e-9)
    assert apart[kind[:, None] == kind].max() < 1


@pytest.fixture(params=["whole", "pieces"])
def each_path(request, monkeypatch):
    """Make small inputs take the path that large ones take."""
    if request.param == "pieces":
        monkeypatch.setattr(trees, "MOST_TAXA_FOR_EVERY_SPR", 0)
        monkeypatch.setattr(sweeps, "EXACT_PIECE", 8)
    return request.param


@pytest.mark.notes("negative-branches", "tie")
def test_the_length_is_pauplin_s_sum_and_no_more_than_nj_s(each_form, each_path):
    for square in squares(1, 15, 3, 40):
        tree, start = ph.build_tree(square, "bme"), ph.build_tree(square, "nj")
        assert not tree.rooted
        assert np.nansum(tree.length) == pytest.approx(pauplin(branches_of(tree), square), 1e-12)
        assert np.nansum(tree.length) <= pauplin(branches_of(start), square) + 1e-12


@pytest.mark.notes("negative-branches", "tie")
def test_no_neighbour_is_shorter(each_form, each_path):
    shortened = 0
    for square in squares(2, 9, 9, 17):
        found = branches_of(ph.build_tree(square, "bme"))
        nearby = neighbours(found, nni_only=each_path == "pieces")
        length = pauplin(found, square)
        assert min(pauplin(other, square) for other in nearby) >= length - 1e-12
        shortened += length < pauplin(branches_of(ph.build_tree(square, "nj")), square) - 1e-9
    assert shortened >= 3


@pytest.mark.notes("negative-branches", "tie")
@pytest.mark.parametrize("distinct", [2, 3, 4, 12, 30])
def test_identical_taxa_coincide_and_the_length_is_still_pauplin_s(distinct, each_path):
    rng = np.random.default_rng(distinct)
    kind = rng.permutation(distinct + 40) % distinct
    square = squareform(rng.random(distinct * (distinct - 1) // 2))[kind][:, kind]
    tree, start = ph.build_tree(square, "bme"), ph.build_tree(square, "nj")
    assert_twins_coincide(tree, kind)
    assert np.nansum(tree.length) == pytest.approx(pauplin(branches_of(tree), square))
    assert np.nansum(tree.length) <= pauplin(branches_of(start), square) + 1e-12


def test_the_brute_force_finds_every_neighbour():
    """Allen and Steel (2001) count 2(n - 3) by NNI and 2(n - 3)(2n - 7) by SPR."""
    branches, _ = random_tree(9, np.random.default_rng(1))
    for nni_only, count in (True, 12), (False, 132):
        nearby = neighbours(branches, nni_only=nni_only)
        assert len({paths(other, 9).tobytes() for other in nearby}) == count


@pytest.mark.notes("negative-branches", "tie")
def test_each_branch_has_its_weighted_least_squares_length(each_path):
    """Desper and Gascuel (2004): the weight of a pair is halved by each branch between them."""
    for square in squares(3, 6, 4, 20):
        tree, n = ph.build_tree(square, "bme"), len(square)
        pairs = list(combinations(range(n), 2))
        below = [set(tree.walk.tips_of(node).tolist()) for node in range(tree.root)]
        on_path = np.array([[(a in tips) != (b in tips) for tips in below] for a, b in pairs])
        scale = 2.0 ** (-on_path.sum(axis=1) / 2)
        fitted = np.linalg.lstsq(on_path * scale[:, None], squareform(square) * scale)[0]
        np.testing.assert_allclose(tree.length[:-1], fitted, atol=1e-10)


@pytest.mark.parametrize("ladder", [False, True])
def test_additive_distances_give_back_their_tree(ladder, each_path):
    rng = np.random.default_rng(4)
    for n in (4, 5, 11, 150):
        branches, length = random_tree(n, rng, ladder=ladder)
        square = paths(branches, n, length)
        assert_gives_back(ph.build_tree((square + square.T) / 2, "bme"), branches, length)


def test_a_deep_tree_has_its_length_after_many_moves():
    """Averages more than 56 branches from a move are left as they were."""
    rng = np.random.default_rng(5)
    branches, length = random_tree(200, rng, ladder=True)
    values = squareform(paths(branches, 200, length), checks=False)
    square = squareform(values + rng.uniform(0, 1, len(values)))
    tree = ph.build_tree(square, "bme")
    assert paths(branches_of(tree), 200).max() > 112
    assert np.nansum(tree.length) == pytest.approx(pauplin(branches_of(tree), square), 1e-12)


@pytest.mark.parametrize("n", [60, 1_100])
def test_row_order_and_threads_change_no_byte(n):
    rng = np.random.default_rng(6)
    square = squareform(pdist(rng.integers(0, 6, (n, 5)), "cityblock")) / 7
    names, order = np.array([f"t{i}" for i in range(n)]), rng.permutation(n)
    with running(threads=1):
        first = ph.build_tree(ph.DistanceMatrix(square, names), "bme")
    with running(threads=3):
        second = ph.build_tree(ph.DistanceMatrix(square[order][:, order], names[order]), "fastme")
    assert ph.to_newick(first) == ph.to_newick(second)


@pytest.mark.notes("tie")
@pytest.mark.timeout(120)
@pytest.mark.parametrize("n", [700, 2_500])
@pytest.mark.parametrize("distance", [0, 0.1])
def test_identical_and_equidistant_taxa_end_as_a_star(n, distance):
    tree = ph.build_tree(np.full(n * (n - 1) // 2, distance), "bme")
    np.testing.assert_allclose(tree.length[:n], distance / 2)
    assert not tree.length[n:-1].any()


@pytest.mark.parametrize(
    ("values", "tied"),
    [([1, 1, 1, 1, 1, 1], True), ([0, 0, 1, 0, 1, 1], False), ([2, 3, 3, 3, 3, 2], False)],
)
def test_a_tie_between_different_taxa_is_noted(values, tied):
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        ph.build_tree(ph.DistanceMatrix(values), "bme")
    assert [note.message.code for note in notes] == ["tie"] * tied


def test_one_taxon_and_two():
    assert ph.build_tree(ph.DistanceMatrix([[0]], ["a"]), "bme").names == ("a",)
    assert ph.build_tree(ph.DistanceMatrix([3], ["b", "a"]), "bme").length[:2].tolist() == [1.5] * 2


@pytest.mark.notes("bootstrap", "default-model")
def test_it_is_rooted_bootstrapped_and_compared():
    alignment, reference = (
        DATASETS / "primates_simulated.fasta",
        DATASETS / "primates_reference.nwk",
    )
    tree = ph.bootstrap(alignment, "bme", 20, outgroup="Lemur_catta")
    assert (tree.rooted, tree.method) == (True, "bme")
    assert np.nanmedian(tree.support) > 90
    assert ph.compare(tree, reference).rf == 0


@pytest.mark.notes("written")
def test_the_commands_take_it(run, tmp_path):
    primates, reference = DATASETS / "primates.tsv", DATASETS / "primates_reference.nwk"
    assert (
        "bme" in run("compare", primates, "-m", "bme", "-m", "nj", "--reference", reference).stdout
    )
    assert run("report", primates, "-m", "fastme", "-o", "out").exit_code == 0
    page = next((tmp_path / "out").glob("*.html")).read_text(encoding="utf-8")
    assert "balanced minimum evolution" in page
