import pytest
from Bio.Seq import reverse_complement

import phylohac as ph
from phylohac.measure.planes import AMINO_ACIDS
from tests.measure.alignments import measured, prepared, related

pytestmark = pytest.mark.filterwarnings("error::phylohac.errors.Note")


@pytest.mark.parametrize("letters", ["ACGT", "AAACGTTT", AMINO_ACIDS])
@pytest.mark.parametrize(("sites", "at"), [(200, 80), (1000, 100), (1000, 850), (40_000, 39_000)])
@pytest.mark.parametrize("name", ["t1", "t4"])
def test_a_deleted_letter_that_was_not_aligned_is_noted(letters, sites, at, name):
    sequences = related(6, sites, change=0.05, letters=letters)
    sequences[name] = sequences[name][:at] + sequences[name][at + 1 :] + "-"
    with pytest.warns(ph.Note, match=f"^{name} looks unaligned"):
        prepared(sequences, model="p")


def test_a_stretch_between_two_slips_is_noted():
    sequences = related(6, 2000, change=0.02)
    text = sequences["t2"]
    sequences["t2"] = text[:700] + text[701:900] + "A" + text[900:]
    with pytest.warns(ph.Note, match=r"^t2 looks unaligned"):
        prepared(sequences, model="p")


@pytest.mark.parametrize("change", [0.01, 0.2, 0.3, 0.4, 0.6, 1])
@pytest.mark.parametrize("letters", ["ACGT", AMINO_ACIDS])
def test_evenly_divergent_sequences_raise_no_doubt(change, letters):
    sequences = related(100, 1500, change=change, letters=letters, unknown=0.05)
    assert len(prepared(sequences, model="p")) == 100


@pytest.mark.parametrize("name", ["t1", "t3"])
def test_reverse_complement_is_named_in_a_note_and_in_the_error(name):
    sequences = related(5, 500, change=0.05, letters="AAAACGT")
    sequences[name] = reverse_complement(sequences[name])
    finding = f"{name} fits the other sequences only as the reverse complement"
    with pytest.warns(ph.Note, match=finding):
        measured(sequences, model="p")
    with pytest.warns(ph.Note), pytest.raises(ph.InputError, match=finding):
        measured(sequences, model="jc69")


def test_a_recombinant_tract_among_variable_sites_is_not_unaligned():
    sequences = {f"t{k}": "A" * 100 * k + "G" * 100 + "A" * 100 * (5 - k) for k in range(6)}
    assert measured(sequences, model="snps")["t0", "t5"] == 200
