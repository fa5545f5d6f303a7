"""The fitted model against its definition, and against the truth of simulated data."""

import pickle
import re
from itertools import product

import numpy as np
import pytest
from scipy import linalg, optimize
from scipy.spatial.distance import squareform

import phylohac as ph
from phylohac.errors import UsageError
from phylohac.inputs import fitting
from phylohac.measure import site_rates
from phylohac.measure.planes import AMINO_ACIDS, DNA, pack
from phylohac.measure.substitution import Process, gtr_from, published
from phylohac.measure.weighted import SiteModel
from tests.measure.alignments import measured, prepared, related
from tests.support import CASES, CORPUS, needs_corpus

pytestmark = pytest.mark.notes("fitted-model")

GTR = Process.of(np.array([1.5, 4, 0.6, 1.2, 6, 1]), np.array([0.35, 0.15, 0.2, 0.3]))


def chances(process, times):
    """By the matrix exponential, apart from the eigenvectors that the package uses."""
    q = squareform(process.exchange) * process.frequencies
    q = (q - np.diag(q.sum(axis=1))) / (process.frequencies @ q.sum(axis=1))
    return linalg.expm(q * np.asarray(times)[..., None, None])


def simulated(n, sites, branch, shape, seed=1):
    """A random tree, and DNA that evolved on it under GTR with gamma rates."""
    rng = np.random.default_rng(seed)
    parent, free = np.full(2 * n - 1, -1), list(range(n))
    for node in range(n, 2 * n - 1):
        parent[[free.pop(rng.integers(len(free))) for _ in range(2)]] = node
        free.append(node)
    length = rng.exponential(branch, 2 * n - 1)
    rates = rng.gamma(shape, size=200)
    rates, kind = rates / rates.mean(), np.arange(sites) % 200
    bases = np.empty((2 * n - 1, sites), int)
    bases[-1] = rng.choice(4, sites, p=GTR.frequencies)
    for node in range(2 * n - 3, -1, -1):
        totals = chances(GTR, rates * length[node])[kind, bases[parent[node]]].cumsum(axis=1)
        bases[node] = (totals[:, :3] < rng.random((sites, 1))).sum(axis=1)
    names, length[-1] = [f"t{tip}" for tip in range(n)], np.nan
    letters = np.frombuffer(b"ACGT", np.uint8)[bases[:n]]
    return ph.Tree(names, parent, length, rooted=False), ph.Alignment(names, letters)


@pytest.mark.parametrize("unknown", [0, 0.1])
@pytest.mark.parametrize(("letters", "process"), [("ACGT", GTR), (AMINO_ACIDS, published("lg"))])
def test_a_distance_is_where_the_weights_are_as_expected(each_form, letters, process, unknown):
    texts = related(3, 200, change=0.2, unknown=unknown, letters=letters)
    rates, classes = np.array([0.2, 1.0, 3.0]), np.arange(200) % 7 % 3
    model = SiteModel.of(process, classes, rates, 0.3)
    weights = model.weights[:, :-1, :-1].astype(float)
    joint = process.frequencies[:, None] * chances(process, 0.3 * rates)
    same = np.einsum("caa->ca", joint)
    odds = np.log(same[:, :, None] * same[:, None] / joint**2)
    assert weights / weights.max() == pytest.approx(odds / odds.max(), abs=1.1e-3)

    shared = [
        (c, letters.index(a), letters.index(b))
        for c, a, b in zip(classes, texts["t1"], texts["t3"], strict=True)
        if a in letters and b in letters
    ]

    def excess(d):
        mean = (process.frequencies[:, None] * chances(process, d * rates) * weights).sum((1, 2))
        return sum(weights[site] - mean[site[0]] for site in shared)

    found = prepared(texts, model="fitted").under(model).matrix["t1", "t3"]
    assert found == pytest.approx(optimize.brentq(excess, 0, 10), rel=1e-5)


def test_one_rate_and_no_weights_is_jc69():
    texts = related(6, 300, unknown=0.05)
    even = prepared(texts, model="fitted").under(SiteModel.even(DNA, 300))
    assert even.matrix.packed == pytest.approx(measured(texts, model="jc69").packed, rel=1e-5)


def test_a_site_s_rate_is_its_posterior_mean():
    tree = ph.as_tree("((a:0.1,b:0.3):0.2,c:0.05,d:0.4);")
    columns = ["AAAA", "AAGG", "AC-T", "ACGT", "GGGG", "TTCT", "-AAC", "CCCC"] * 5
    letters = np.array([list(column.encode()) for column in columns], np.uint8).T
    found = site_rates.site_rates(pack(letters, np.arange(4), DNA.sets), 40, tree, GTR)
    a, b, inner, c, d = chances(GTR, np.outer([0.1, 0.3, 0.2, 0.05, 0.4], site_rates.RATES))

    def likelihood(column):
        choices = [range(4) if letter == "-" else ["ACGT".index(letter)] for letter in column]
        return sum(
            GTR.frequencies[r] * inner[:, r, v] * a[:, v, w] * b[:, v, x] * c[:, r, y] * d[:, r, z]
            for r, v, w, x, y, z in product(range(4), range(4), *choices)
        )

    table = np.array([likelihood(column) for column in columns[:8]])
    priors = [site_rates._prior(*each) for each in product(site_rates.SHAPES, site_rates.MEANS)]
    posterior = table * max(priors, key=lambda prior: np.log(table @ prior).sum())
    means = posterior @ site_rates.RATES / posterior.sum(axis=1)
    assert found.rates[:8] == pytest.approx(means / means.mean())


def test_gtr_is_recovered_from_its_own_counts():
    found = gtr_from(1e9 * GTR.frequencies[:, None] * chances(GTR, 0.3), None)
    assert found.exchange / found.exchange[-1] == pytest.approx(GTR.exchange, rel=1e-5)
    assert found.frequencies == pytest.approx(GTR.frequencies)


def test_the_note_and_the_methods_give_estimates_near_the_truth():
    with pytest.warns(ph.Note, match="the fitted model is GTR") as notes:
        matrix = ph.distances(simulated(40, 4000, 0.04, 0.5)[1], model="fitted")
    said = str(notes[0].message).removeprefix("the fitted model is ").removesuffix(".")
    assert said in matrix.units.method
    numbers = [float(number) for number in re.findall(r"\d[\d.]*", said)]
    assert numbers[:6] == pytest.approx(GTR.exchange, rel=0.25)
    assert numbers[6:10] == pytest.approx(GTR.frequencies, abs=0.02)
    assert numbers[10] in (0.4, 0.5, 0.6)


@pytest.mark.notes("negative-branches")
@pytest.mark.parametrize(("n", "branch"), [(3, 0.005), (12, 0.002), (12, 0.02), (40, 0.04)])
def test_branch_lengths_are_substitutions_per_site(n, branch):
    truth, alignment = simulated(n, 20_000, branch, 0.5)
    tree = ph.build_tree(alignment, "nj", model="fitted")
    assert np.nansum(tree.length) == pytest.approx(np.nansum(truth.length), rel=0.1)


@pytest.mark.notes("negative-branches")
def test_trees_are_better_than_under_k80():
    wrong = {"k80": 0, "fitted": 0}
    for seed in range(4):
        truth, alignment = simulated(60, 600, 0.1, 0.4, seed)
        for model in wrong:
            tree = ph.build_tree(alignment, "bme", model=model, fill="max")
            wrong[model] += ph.compare(tree, truth).rf
    assert wrong["fitted"] < 0.8 * wrong["k80"]


@pytest.mark.parametrize(
    "texts",
    [
        {"a": "ACGTAC"},
        {"a": "ACGTAC", "b": "ACGTAC", "c": "ACG-AC"},
        {"a": "AAAAAAAA", "b": "AAAAAAAG"},
        {"a": "AGAGAGAG--", "b": "AGAGAGAA--", "c": "AGAGAGAG-N"},
        {"a": "ACGTACGTAC", "b": "ACGTACGTAT", "c": "ACGTACGAAT"},
    ],
)
def test_little_data_gives_distances_near_the_share_that_differs(texts):
    found, p = (measured(texts, model=model).packed for model in ("fitted", "p"))
    assert ((found == 0) == (p == 0)).all()
    assert (p * 0.8 <= found).all()
    assert (found <= p * 2).all()


@pytest.mark.parametrize(("name", "fault"), [("saturated", "saturated"), ("no_overlap", "no site")])
@pytest.mark.notes("filled")
def test_a_pair_without_a_distance_is_an_error_until_it_is_filled(name, fault):
    with pytest.raises(ph.InputError, match=fault):
        ph.distances(CASES / f"{name}.fasta", model="fitted")
    assert ph.distances(CASES / f"{name}.fasta", model="fitted", fill=99).packed.max() == 99


def test_a_resampled_site_keeps_its_rate():
    texts = related(7, 200, unknown=0.03)
    sequences, drawn = (
        prepared(texts, model="fitted"),
        np.random.default_rng(1).integers(200, size=200),
    )
    columns = {name: "".join(text[site] for site in drawn) for name, text in texts.items()}
    kept = sequences.site_model._replace(classes=sequences.site_model.classes[drawn])
    wanted = prepared(columns, model="fitted").under(kept).matrix.packed
    assert sequences.resampled(drawn, np.arange(7)).tobytes() == wanted.tobytes()


def test_many_sequences_are_fitted_from_a_sample_and_need_no_matrix(monkeypatch):
    monkeypatch.setattr(fitting, "MOST_SEQUENCES", 10)
    texts = related(25, 200, unknown=0.02)
    with pytest.warns(ph.Note, match="tree of 10 sequences"):
        sequences = prepared(texts, model="fitted")
    assert not sequences.is_stored
    tile = pickle.loads(pickle.dumps(sequences)).tile(np.arange(25), range(25))
    backwards = measured(dict(reversed(texts.items())), model="fitted")
    assert tile.tobytes() == backwards.to_numpy()[::-1, ::-1].tobytes()


def test_gamma_is_refused():
    with pytest.raises(UsageError, match="estimates the sites' rates itself"):
        measured(related(3, 50), model="fitted", gamma=0.5)


@needs_corpus
def test_real_mitochondria_give_the_accepted_apes():
    tree = ph.build_tree(CORPUS / "alignments" / "primates.nex", "bme", model="fitted")
    tree = ph.root(tree, "Lemur_catta")
    apes = ["Homo_sapiens", "Pan", "Gorilla", "Pongo", "Hylobates"]
    assert all(ph.is_monophyletic(tree, apes[:count]) for count in range(2, 6))
