import io

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform

import phylohac as ph
from phylohac.analyse.neighbours import components
from phylohac.errors import muted
from phylohac.measure.models import MODELS, NEVER_BELOW_P
from phylohac.measure.planes import DNA
from phylohac.runtime.kernels import forcing
from tests.measure.alignments import related
from tests.neighbours.samples import (
    AMINO_ACIDS,
    KINDS,
    as_profiles,
    as_sequences,
    descendants,
    pairs_by_definition,
    rows_of,
    simulated,
)

pytestmark = pytest.mark.notes("no-close-pair", "bridged-clusters")


def clusters_by_definition(square, at):
    """SciPy numbers them by their first members too."""
    return (connected_components(square <= at)[1] + 1).tolist()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("seed", "unknown"), [(1, 0), (2, 0.04), (3, 0.25)])
def test_pairs_and_clusters_match_brute_force_at_exact_distances(each_way, kind, seed, unknown):
    data, options, square, _ = simulated(kind, 300, seed, unknown)
    values = np.unique(square)
    thresholds = [values[len(values) // 8], 0, values[-1], values[2]]
    for within in thresholds:
        found = ph.close_pairs(data, within, **options)
        assert rows_of(found) == pairs_by_definition(square, within)
    for at in thresholds, *([each] for each in thresholds):
        clusters = ph.cut(data, at=at, method="single", **options)
        assert clusters.T.to_numpy().tolist() == [clusters_by_definition(square, t) for t in at]
    assert each_way


@pytest.mark.parametrize("kind", ["snps", "alleles"])
def test_the_kernels_agree_in_both_forms(indexed, each_form, kind):
    data, options, square, _ = simulated(kind, 70, 4, 0.05, sites=70)
    assert rows_of(ph.close_pairs(data, 3, **options)) == pairs_by_definition(square, 3)
    clusters = ph.cut(data, at=2, method="single", **options)
    assert clusters.tolist() == clusters_by_definition(square, 2)


def test_an_index_of_several_shelves_of_groups_is_used_unasked():
    alignment = as_sequences(descendants(2_500, 200, 4, 5, 0.02))
    square = ph.distances(alignment, model="snps").to_numpy()
    labels = []
    found = ph.close_pairs(
        alignment, 4, model="snps", progress=lambda *step: labels.append(step[0])
    )
    assert "Indexing" in labels
    assert rows_of(found) == pairs_by_definition(square, 4)


@pytest.mark.parametrize("model", MODELS.values(), ids=list(MODELS))
def test_every_model_gives_its_matrix_s_pairs(each_way, model):
    letters = "ACGT" if DNA in model.alphabets else AMINO_ACIDS
    alignment = as_sequences(descendants(120, 300, len(letters), 6, 0.05), letters)
    with muted():
        square = ph.distances(alignment, model=model.name).to_numpy()
        within = np.sort(square, axis=None)[2_000]
        found = ph.close_pairs(alignment, within, model=model.name)
    assert rows_of(found) == pairs_by_definition(square, within * (1 + 1e-7))


@pytest.mark.notes("filled")
@pytest.mark.parametrize("name", NEVER_BELOW_P)
@pytest.mark.parametrize("change", [0.01, 0.3])
def test_the_indexed_models_are_never_below_p(name, change):
    letters = "AAAAACGGT" if DNA in MODELS[name].alphabets else AMINO_ACIDS
    sequences = related(30, 200, change=change, unknown=0.1, letters=letters)
    p = ph.distances(sequences, model="p").packed
    for gamma in [None, 0.5, 50] if MODELS[name].takes_gamma else [None]:
        corrected = ph.distances(sequences, model=name, gamma=gamma, fill=9).packed
        assert (corrected >= p * (1 - 1e-12)).all()


def test_features_and_matrices_are_searched_too():
    points = np.random.default_rng(1).integers(6, size=(90, 3))
    frame, square = as_profiles(points), squareform(pdist(points))
    expected = pairs_by_definition(square, 2)
    assert rows_of(ph.close_pairs(frame, 2, metric="euclidean")) == expected
    assert rows_of(ph.close_pairs(ph.distances(frame, metric="euclidean"), 2)) == expected


def test_a_threshold_allows_for_single_precision():
    matrix = ph.DistanceMatrix(np.float32([0.1, 0.1001, 0.3]).astype(float), ["a", "b", "c"])
    assert ph.close_pairs(matrix, 0.1).name_b.tolist() == ["b"]


def test_clusters_are_numbered_as_through_the_tree_for_any_order_and_threads(each_way):
    alignment, options, _, _ = simulated("snps", 200, 7, 0.05)
    shuffled = alignment[np.random.default_rng(1).permutation(200)]
    with muted("tie"):
        expected = ph.cut(ph.build_tree(shuffled, method="single", **options), at=[3, 1])
    assert ph.cut(shuffled, at=[3, 1], method="single", **options).equals(expected)
    texts = [io.StringIO(), io.StringIO()]
    ph.write_close_pairs(alignment, texts[0], 3, threads=1, **options)
    ph.write_close_pairs(shuffled, texts[1], 3, threads=3, **options)
    assert texts[0].getvalue() == texts[1].getvalue()


@pytest.mark.parametrize("model", ["snps", "k80"])
def test_identical_sequences_are_joined_without_visiting_their_pairs(indexed, monkeypatch, model):
    table = np.repeat(descendants(200, 100, 4, 8)[:3], 2_000, axis=0)
    visited, add = [], components.Components.add
    monkeypatch.setattr(
        components.Components, "add", lambda *both: (visited.append(len(both[1].one)), add(*both))
    )
    # With more threads, the count depends on which of them sees a join first.
    with forcing(compiled=True):
        clusters = ph.cut(as_sequences(table), at=0, method="single", model=model, threads=1)
    assert clusters.tolist() == np.repeat([1, 2, 3], 2_000).tolist()
    assert sum(visited) < 0.05 * 3 * 2_000**2 / 2


def test_an_alignment_with_no_varying_site(each_way):
    same = {f"s{number}": "ACGT" for number in range(70)}
    assert len(ph.close_pairs(same, 0, model="snps")) == 70 * 69 / 2
    assert set(ph.cut(same, at=0, method="single", model="k80")) == {1}


@pytest.mark.parametrize("kind", ["snps", "alleles"])
def test_a_pair_that_shares_little_is_refused_as_in_the_matrix(each_way, kind):
    states, dress, options = KINDS[kind]
    table = descendants(100, 200, states, 9)
    table[17, :90] = table[60, 110:] = -1
    data = dress(table)
    for call in ph.close_pairs, lambda data, at, **kw: ph.cut(data, at=at, method="single", **kw):
        with pytest.raises(ph.InputError, match="s17 and s60 share 20"):
            call(data, 2, **options)
    for repair in {"min_coverage": 0}, {"fill": 1}, {"fill": 50}, {"fill": "max"}:
        with muted():
            square = ph.distances(data, **options, **repair).to_numpy()
            found = ph.close_pairs(data, 2, **options, **repair)
        assert rows_of(found) == pairs_by_definition(square, 2)


def test_a_saturated_pair_is_far_but_one_with_no_shared_site_is_unknown(each_way):
    sequences = {"a": "ACGTACGTAC", "b": "ACGTACGTAT", "c": "CATGCATGCA"}
    assert ph.close_pairs(sequences, 0.2, model="k80").name_b.tolist() == ["b"]
    with pytest.raises(ph.InputError, match="d and e share no site"):
        ph.close_pairs(sequences | {"d": "ACGTA-----", "e": "-----CGTAC"}, 0.2, model="k80")


def test_too_long_a_list_is_refused(monkeypatch):
    monkeypatch.setattr("phylohac.runtime.memory.free_memory", lambda: 0)
    monkeypatch.setattr("phylohac.runtime.memory.ALWAYS_FITS", 100_000)
    with pytest.raises(ph.InputError, match=r"listing over [\d,]+ pairs"):
        ph.close_pairs({f"s{number}": "ACGT" for number in range(100)}, 0, model="snps")


def test_an_interruption_ends_the_search(indexed):
    def interrupt(label, done, total):
        if label == "Finding close pairs":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), forcing(compiled=True):
        ph.close_pairs(simulated("snps", 200, 1)[0], 2, model="snps", progress=interrupt)


def test_the_command_lists_pairs_and_names_the_taxa_left_out(run, tmp_path):
    fasta = ">b,1\nACGTAC\n>=a\nACGTAA\n>c\nTTTTTT\n"
    result = run("dist", "-", "--model", "snps", "--within", 1, "-o", "pairs.csv", input=fasta)
    assert (tmp_path / "pairs.csv").read_text() == 'name_a,name_b,distance\n\'=a,"b,1",1\n'
    assert "lacks 1 taxon with no other within 1: c" in result.stderr
    result = run("dist", "-", "--model", "snps", "--within", 0, input=fasta)
    assert result.stdout == "name_a\tname_b\tdistance\n"


@pytest.mark.notes("default-model")
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--within -1", "not negative"),
        ("--within nan", "finite"),
        ("--within 12", "--within 12 looks like a number of differences"),
        ("--within 0.1 --model snps", "--within 0.1 looks like a share"),
        ("--within 0.1 --format phylip", "tsv, csv, list"),
    ],
)
def test_a_request_that_cannot_be_meant_is_refused(run, words, cause):
    result = run("dist", "-", *words.split(), input=">a\nACGTAC\n>b\nACGTAA\n")
    assert result.exit_code
    assert cause in result.stderr
