"""Each model against R's ape, and against its definition where data is degenerate."""

import numpy as np
import pytest
from Bio import SeqIO

import phylohac as ph
from phylohac.measure.models import MODELS
from phylohac.measure.planes import DNA
from tests.measure.alignments import measured, related
from tests.support import EXPECTED, expected

ANSWERS = expected("dna")
OUR_NAME = {"N": "snps", "raw": "p", "paralin": "paralinear"}
CASES = [
    (alphabet, group, gamma, model)
    for alphabet, answers in ANSWERS.items()
    for group, gamma in [("models", None), ("gamma_0.5", 0.5)]
    for model in answers.get(group, ())
]
DNA_MODELS = [name for name, model in MODELS.items() if DNA in model.alphabets]


@pytest.mark.parametrize("deletion", ["pairwise", "complete"])
@pytest.mark.parametrize(("alphabet", "group", "gamma", "model"), CASES)
def test_agrees_with_ape(alphabet, group, gamma, model, deletion):
    answers = ANSWERS[alphabet]
    records = SeqIO.parse(EXPECTED / answers["file"], "fasta")
    sequences = {record.id: str(record.seq) for record in records}
    matrix = measured(sequences, model=OUR_NAME.get(model, model), gamma=gamma, deletion=deletion)
    wanted = answers[group][model]
    assert list(matrix.names) == answers["labels"]
    assert matrix.to_condensed() == pytest.approx(
        wanted.get(f"{deletion}_published", wanted[deletion]), abs=1e-12
    )


def test_gamma_forms_that_ape_lacks_follow_their_formulas():
    pair = {"a": "AAAAAAAACCCGGTTTTTTT" * 2, "b": "GGAAAAACCCCGGTTTTTTC" * 2}
    p, q, shape = 3 / 20, 1 / 20, 0.7
    a, c, g, t = np.array([13, 8, 6, 13]) / 40

    def stretched(x):
        return shape * (x ** (-1 / shape) - 1)

    h = 2 * (c + g) * (a + t)
    t92 = h * stretched(1 - p / h - q) + (1 - h) / 2 * stretched(1 - 2 * q)
    big_a, big_b, big_c = a * g / (a + g) + c * t / (c + t), a * g + c * t, (a + g) * (c + t)
    f84 = 2 * big_a * stretched(1 - p / (2 * big_a) - (big_a - big_b) * q / (2 * big_a * big_c))
    f84 -= 2 * (big_a - big_b - big_c) * stretched(1 - q / (2 * big_c))
    for model, wanted in ("t92", t92), ("f84", f84):
        assert measured(pair, model=model, gamma=shape)["a", "b"] == pytest.approx(wanted)
    protein = measured({"a": "MKVLE", "b": "MKVIE"}, model="poisson", gamma=shape)
    assert protein["a", "b"] == pytest.approx(stretched(0.8))


@pytest.mark.parametrize("model", [name for name in DNA_MODELS if name != "logdet"])
@pytest.mark.notes("fitted-model")
def test_identical_sequences_are_exactly_zero_apart(model):
    sequences = related(2, 333, unknown=0.05)
    sequences["copy"] = sequences["t1"]
    assert str(measured(sequences, model=model)["t1", "copy"]) == "0.0"


@pytest.mark.parametrize("model", ["f81", "f84", "tn93"])
@pytest.mark.parametrize("bases", ["AG", "CT", "AT", "GC"])
def test_with_two_bases_the_frequency_models_are_the_two_state_model(model, bases):
    pair = {"a": bases * 10, "b": bases[::-1] + bases * 9}
    assert measured(pair, model=model)["a", "b"] == pytest.approx(-np.log(1 - 2 * 0.1) / 2)


@pytest.mark.parametrize("model", ["f81", "f84", "t92", "tn93"])
def test_one_base_throughout_is_no_distance(model):
    assert measured({"a": "AAAA", "b": "AAAA"}, model=model)["a", "b"] == 0


@pytest.mark.parametrize(
    ("model", "first", "second"),
    [
        ("jc69", "ACGT" * 3, "AGTC" * 3),
        ("k80", "AACC" * 3, "AGCT" * 3),
        ("f81", "ACGT" * 3, "AGTC" * 3),
        ("logdet", "AACCGT", "ACACGT"),
        ("poisson", "MKVLE", "KVLEM"),
    ],
)
def test_exact_saturation_is_an_error_not_a_large_number(model, first, second):
    with pytest.raises(ph.InputError, match="saturated"):
        measured({"a": first, "b": second}, model=model)
