import pytest

import phylohac as ph
from phylohac.errors import UsageError
from tests.measure.alignments import alignment_of, related

pytestmark = pytest.mark.notes("fitted-model", "bootstrap")

GENE = alignment_of(**related(6, 300, unknown=0.02))


@pytest.mark.parametrize("model", ["tn93", "fitted"])
@pytest.mark.parametrize(
    ("given", "offsets"),
    [("1,2", {0, 1}), ("12", {0, 1}), ([3, 1], {0, 2}), (3, {2}), ("3, 2, 1", {0, 1, 2})],
)
def test_it_is_the_analysis_of_those_columns(model, given, offsets):
    part = GENE[:, [site for site in range(300) if site % 3 in offsets]]
    found = ph.distances(GENE, model=model, codon_positions=given)
    assert found.packed.tobytes() == ph.distances(part, model=model).packed.tobytes()
    assert ph.to_newick(ph.bootstrap(GENE, "nj", 5, model=model, codon_positions=given)) == (
        ph.to_newick(ph.bootstrap(part, "nj", 5, model=model))
    )


def test_the_methods_name_the_positions():
    units = ph.distances(GENE, model="k80", codon_positions="2,1").units
    assert units.method == "K80 distances with pairwise deletion at codon positions 1 and 2"


@pytest.mark.parametrize("given", ["0,1", "4", "first", "", [], "1-3", 1.5, True])
def test_other_positions_are_refused(given):
    with pytest.raises(UsageError, match="takes some of 1, 2 and 3"):
        ph.distances(GENE, codon_positions=given)


def test_protein_and_less_than_a_codon_are_refused():
    with pytest.raises(ph.InputError, match="these sequences are protein"):
        ph.distances({"a": "MKVLEF", "b": "MKVIEF"}, model="lg", codon_positions=1)
    with pytest.raises(ph.InputError, match="needs a codon"):
        ph.distances({"a": "AC", "b": "AC"}, model="p", codon_positions=3)


def test_a_doubtful_frame_gets_a_note():
    with pytest.warns(ph.Note, match="299 sites are no whole number of codons"):
        ph.distances(GENE[:, :299], model="p", codon_positions=3)
    shifted = {"a": "GCA" * 30, "b": "GTA" * 30}
    with pytest.warns(ph.Note, match="0, 30 and 0 sites vary"):
        ph.distances(shifted, model="p", codon_positions="1,2")


def test_the_command_takes_them(run):
    fasta = ">a\nGCAGCAGCA\n>b\nGCGGCGGTA\n"
    result = run("dist", "-", "--model", "snps", "--codon-positions", "1,2", input=fasta)
    assert result.stdout.splitlines()[1].split() == ["a", "0", "1"]
