"""Poor samples."""

import re
from contextlib import nullcontext

import numpy as np
import pytest

import phylohac as ph
from tests.measure.alignments import measured, prepared, related
from tests.support import CORPUS, needs_corpus

GOOD = related(5, 200)
WITH_POOR = {**GOOD, "poor": GOOD["t1"][:20] + "N" * 180}


def test_poor_sample_is_an_error_under_counts_and_the_remedy_works():
    with pytest.raises(ph.InputError, match=r"poor \(20\) has less than half") as caught:
        measured(WITH_POOR, model="snps")
    suggested = float(re.search(r"min_coverage=([\d.]+\d)", str(caught.value))[1])
    with pytest.warns(ph.Note, match="leaves out 1 sample: poor"):
        matrix = measured(WITH_POOR, model="snps", min_coverage=suggested)
    assert matrix.to_dataframe().equals(measured(GOOD, model="snps").to_dataframe())


@pytest.mark.parametrize("options", [{"model": "p"}, {"model": "snps", "min_coverage": 0}])
def test_poor_sample_that_is_kept_gets_a_note(options):
    with pytest.warns(ph.Note, match=r"poor \(20\)") as notes:
        assert "poor" in measured(WITH_POOR, **options).names
    assert not notes[0].message.routine


@pytest.mark.notes("low-coverage")
def test_exactly_the_least_coverage_is_enough():
    assert len(measured(WITH_POOR, model="p", min_coverage=0.1)) == 6


@pytest.mark.notes("low-coverage-dropped")
def test_dropping_keeps_the_inputs_order_and_precedes_complete_deletion():
    names = ["t3", "poor", "t5", "t1", "t4", "t2"]
    options = {"model": "f81", "deletion": "complete"}
    matrix = measured({name: WITH_POOR[name] for name in names}, min_coverage=0.5, **options)
    assert matrix.names == ("t3", "t5", "t1", "t4", "t2")
    assert matrix["t3", "t2"] == measured(GOOD, **options)["t3", "t2"]


@pytest.mark.notes("default-model")
def test_no_sample_left():
    with pytest.raises(ph.InputError, match="leaves no sample"):
        measured({"a": "AC--", "b": "AC--"}, min_coverage=0.9)


@pytest.mark.notes("default-model")
@needs_corpus
def test_woodmouse():
    mice = ph.read_alignment(CORPUS / "alignments" / "woodmouse.fasta")
    bases = sum((mice.letters == base).any(axis=0) for base in b"ACGT")
    variable = ph.distances(ph.Alignment(mice.names, mice.letters[:, bases > 1]))
    assert (variable.units.name, variable["No0909S", "No1114S"]) == ("SNPs", 19)
    poor = np.where(np.arange(mice.n_sites) % 10, np.uint8(ord("N")), mice.letters[0])
    with_poor = ph.Alignment((*mice.names, "degraded"), np.vstack([mice.letters, poor]))
    with pytest.raises(ph.InputError, match="degraded"):
        ph.distances(with_poor, model="snps")


@pytest.mark.parametrize("seed", range(20))
def test_a_pair_that_shares_under_half_the_median_sample_s_sites_has_no_count(seed):
    rng = np.random.default_rng(seed)
    known = np.abs(np.arange(100) - rng.integers(100, size=(9, 1))) > rng.integers(25, size=(9, 1))
    letters = np.where(known, rng.choice([*"AC"], known.shape), "N")
    sequences = {f"t{at}": "".join(row) for at, row in enumerate(letters)}
    counts = ((letters[:, None] != letters) & known[:, None] & known).sum(axis=2)
    too_few = known.astype(int) @ known.T < np.median(known.sum(axis=1)) / 2
    assert (measured(sequences, model="snps", min_coverage=0).to_numpy() == counts).all()
    filled = np.where(too_few, 999, counts)
    assert (
        prepared(sequences, model="snps", fill=999).tile(np.arange(9), range(9)) == filled
    ).all()
    refused = pytest.raises(ph.InputError, match="less than half")
    with refused if too_few.any() else nullcontext():
        assert (measured(sequences, model="snps").to_numpy() == counts).all()
