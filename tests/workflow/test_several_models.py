import pytest

import phylohac as ph
from phylohac.errors import UsageError
from tests.measure.alignments import related
from tests.support import DATASETS

pytestmark = pytest.mark.notes("fitted-model")

NOISY = related(12, 150, change=0.2)


def test_each_model_has_its_own_trees_and_fit():
    reference = ph.build_tree(NOISY, "nj", model="p")
    ranking = ph.compare_all(NOISY, reference, ["upgma", "nj"], model=["K2P", "fitted", "k80"])
    assert [each.name for each in ranking] == ["k80_upgma", "k80_nj", "fitted_upgma", "fitted_nj"]
    for each in ranking:
        model, method = each.name.split("_")
        alone = ph.compare(NOISY, reference, method=method, model=model)
        assert (each.branch_score, each.cophenetic_r) == (alone.branch_score, alone.cophenetic_r)


def test_one_model_names_trees_by_method_alone():
    assert ph.rf_matrix(NOISY, method=["nj", "bme"], model=["p"]).names == ("nj", "bme")


def test_the_command_reads_its_input_once_and_builds_other_inputs_once(run):
    fasta = (DATASETS / "primates_simulated.fasta").read_text()
    models = "-m", "nj", "--model", "p", "--model", "tn93"
    alone = run("compare", "-", *models, input=fasta)
    assert alone.stdout.splitlines()[0].split() == ["p_nj", "tn93_nj"]
    files = DATASETS / "primates_simulated.fasta", DATASETS / "primates.tsv"
    assert run("compare", *files, *models).stdout.splitlines()[0].split() == [
        "primates_simulated_p_nj",
        "primates_simulated_tn93_nj",
        "primates_nj",
    ]


def test_every_model_is_checked():
    with pytest.raises(UsageError, match="'k81'"):
        ph.rf_matrix(NOISY, model=["p", "k81"])
    with pytest.raises(UsageError, match="has no gamma rates"):
        ph.rf_matrix(NOISY, model=["k80", "p"], gamma=0.5)
    with pytest.raises(UsageError, match="reads its input unaligned"):
        ph.rf_matrix(NOISY, model=["k80", "kmer"])
    with pytest.raises(ph.InputError, match="is for an alignment"):
        ph.rf_matrix(DATASETS / "primates.tsv", model=["k80", "p"])
