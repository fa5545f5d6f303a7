"""The alphabet, the default model and its note."""

import pytest

import phylohac as ph
from phylohac.errors import UsageError
from phylohac.measure.planes import AMINO_ACIDS
from tests.measure.alignments import prepared, related

pytestmark = pytest.mark.notes("default-model")

VARIABLE_SITES = {"a": "ACGTN", "b": "ACTGN", "c": "CCTTN", "outgroup": "ATGTN"}


@pytest.mark.parametrize(
    ("sequences", "model", "unit", "assumed"),
    [
        (related(4, 100), "k80", "substitutions per site", True),
        (related(4, 100, letters="ACGU"), "k80", "substitutions per site", True),
        (related(4, 100, letters=AMINO_ACIDS), "poisson", "substitutions per site", True),
        (VARIABLE_SITES, "snps", "SNPs", False),
    ],
)
def test_default_model_has_one_routine_note(sequences, model, unit, assumed):
    with pytest.warns(ph.Note) as notes:
        ready = prepared(sequences)
    assert (ready.model.name, ready.units.name, ready.units.model_assumed) == (model, unit, assumed)
    (only,) = (caught.message for caught in notes)
    assert only.routine
    assert ready.units.method in str(only)
    assert unit in str(only)


@pytest.mark.filterwarnings("error::phylohac.errors.Note")
def test_named_model_needs_no_note():
    units = prepared(related(4, 100), model="TN93", gamma=0.5, deletion="Complete").units
    assert units.method == "TN93 distances with gamma rates (shape 0.5) and complete deletion"
    assert not units.model_assumed


def test_variable_sites_stay_counts_without_their_outgroup():
    ready = prepared(VARIABLE_SITES, exclude=["outgroup"])
    assert (ready.names, ready.model.name) == (("a", "b", "c"), "snps")


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("ACGT" + "RYSWKMBDHV" * 5 + "NX-?" * 20, "k80"),
        ("ACGTN" * 10 + "E" + "X-?" * 20, "k80"),
        ("ACGTN" * 9 + "E" + "X-?" * 20, "poisson"),
    ],
)
def test_protein_is_known_by_letters_that_dna_cannot_hold(text, model):
    assert prepared({"a": text, "b": text}).model.name == model


@pytest.mark.notes("unaligned")
@pytest.mark.parametrize(
    ("constant", "two_base", "four_base", "model"),
    [(9, 91, 0, "snps"), (10, 90, 0, "k80"), (0, 51, 49, "snps"), (0, 50, 50, "k80")],
)
def test_variable_sites_are_seldom_constant_and_mostly_hold_two_bases(
    constant, two_base, four_base, model
):
    columns = ["AAAA"] * constant + ["AAGG"] * two_base + ["ACGT"] * four_base + ["NNNN"] * 30
    sequences = dict(zip("abcd", map("".join, zip(*columns, strict=True)), strict=True))
    assert prepared(sequences).model.name == model


def test_alphabet_can_be_named():
    sequences = {"a": "ACGTN", "b": "ACGTD"}
    assert prepared(sequences, alphabet="dna").model.name == "k80"
    assert prepared(related(3, 50), alphabet="protein").model.name == "poisson"


@pytest.mark.parametrize(
    ("sequences", "options", "message"),
    [
        (related(3, 50), {"model": "kimura"}, r"(?s)is for protein.*k80.*alphabet=\"protein\""),
        (related(3, 50, letters=AMINO_ACIDS), {"model": "k80"}, r"(?s)is for DNA.*poisson"),
        (VARIABLE_SITES, {"gamma": 1}, "only variable sites"),
        ({"a": "", "b": ""}, {}, "empty"),
    ],
)
def test_options_that_do_not_suit_the_data(sequences, options, message):
    with pytest.raises(ph.InputError, match=message):
        prepared(sequences, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "gtr"}, "unknown model"),
        ({"deletion": "partial"}, "unknown deletion"),
        ({"alphabet": "morse"}, "unknown alphabet"),
        ({"gamma": 0}, "above 0"),
        ({"gamma": float("nan")}, "above 0"),
        ({"model": "logdet", "gamma": 1}, "no gamma rates"),
        ({"min_coverage": 90}, "fraction"),
        ({"fill": -1}, "fill="),
    ],
)
def test_bad_usage(options, message):
    with pytest.raises(UsageError, match=message):
        ph.distances("unread.fasta", **options)
