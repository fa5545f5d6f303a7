from dataclasses import replace

import numpy as np
import pytest

import phylohac as ph
from phylohac.analyse.check.clock import note_no_clock
from phylohac.errors import muted, recorded
from tests.analyse.matrices import points
from tests.support import DATASETS


def notes_on(matrix, method="upgma"):
    with muted():
        tree = ph.build_tree(matrix, method)
    with recorded(passed_on=False) as notes:
        note_no_clock(tree, matrix)
    return [(said.code, str(said)) for said in notes]


def simulated(path, n, sites, depth, unevenness, seed):
    """The distances of DNA that evolved with lognormal rates along a random ultrametric tree."""
    rng = np.random.default_rng(seed)
    clock = ph.build_tree(points(n, seed), "upgma")
    rates = rng.lognormal(0, unevenness, len(clock.length))
    lengths = clock.length * rates * depth / clock.depth.max()
    bases = {clock.root: rng.integers(4, size=sites)}
    for node in range(clock.root - 1, -1, -1):
        bases[node], hits = bases[clock.parent[node]].copy(), rng.poisson(lengths[node] * sites)
        np.bitwise_xor.at(bases[node], rng.integers(sites, size=hits), rng.integers(1, 4, hits))
    letters = np.array(list("ACGT"))
    path.write_text("".join(f">t{tip}\n{''.join(letters[bases[tip]])}\n" for tip in range(n)))
    with muted():
        return ph.distances(path)


@pytest.mark.parametrize("n", [6, 60])
@pytest.mark.parametrize(("sites", "depth"), [(600, 0.1), (1000, 0.005), (5000, 0.05)])
def test_a_clock_with_sampling_noise_gets_no_note(tmp_path, n, sites, depth):
    for seed in range(4):
        assert not notes_on(simulated(tmp_path / "dna.fasta", n, sites, depth, 0, seed))


@pytest.mark.parametrize("seed", range(4))
def test_uneven_rates_get_the_same_note_in_any_row_order(tmp_path, seed):
    matrix = simulated(tmp_path / "dna.fasta", 60, 3000, 0.1, 0.7, seed)
    [(code, text)] = notes_on(matrix)
    assert code == "no-clock"
    assert 'method="bme"' in text
    assert notes_on(matrix.subset(np.arange(60)[::-1])) == [(code, text)]
    assert ph.check(matrix).method == "bme"
    assert not notes_on(matrix, "single")


def test_exact_path_lengths_without_a_clock_get_the_note():
    tree = ph.build_tree(points(8, seed=1), "upgma")
    uneven = replace(tree, length=tree.length * np.resize([1, 3], 15), height=None)
    assert not notes_on(ph.cophenetic(tree))
    assert notes_on(ph.cophenetic(uneven))


def test_what_is_no_phylogeny_gets_no_note():
    assert not notes_on(points(50, seed=1))
    assert not notes_on(ph.distances(DATASETS / "diets.csv", metric="euclidean"))
    assert not notes_on(ph.DistanceMatrix(np.zeros((5, 5))))


@pytest.mark.parametrize("name", ["primates.tsv", "outbreak.fasta"])
def test_the_clock_like_examples_get_no_note(name):
    with muted():
        assert not notes_on(ph.distances(DATASETS / name))
