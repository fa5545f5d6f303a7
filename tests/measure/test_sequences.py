import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest

import phylohac as ph
from phylohac.inputs.loading import load
from phylohac.measure import planes, sums, tiles
from phylohac.measure.models import MODELS
from phylohac.measure.sequences import prepare
from phylohac.options import InputOptions
from phylohac.runtime.calls import checked
from phylohac.runtime.kernels import forcing
from phylohac.runtime.settings import running
from tests.measure.alignments import alignment_of, measured, prepared, related
from tests.support import CASES, CORPUS, DATASETS, needs_corpus


def sample_for(model, n=7, sites=150, **options):
    if planes.DNA not in MODELS[model].alphabets:
        options["letters"] = planes.AMINO_ACIDS
    return related(n, sites, **{"unknown": 0.03, **options})


def by_definition(sequences, known):
    letters = np.array([list(text) for text in sequences.values()])
    is_known = np.isin(letters, list(known))
    shared = np.array([(row & is_known).sum(axis=1) for row in is_known])
    different = [(a != letters) & k & is_known for a, k in zip(letters, is_known, strict=True)]
    return np.sum(different, axis=2), shared


@pytest.mark.parametrize("letters", ["ACGT", planes.AMINO_ACIDS])
@pytest.mark.parametrize("unknown", [0, 0.1])
@pytest.mark.parametrize("sites", [20, 63, 64, 65, 200])
def test_counts_match_the_definition(each_form, letters, unknown, sites):
    sequences = related(5, sites, unknown=unknown, letters=letters)
    different, shared = by_definition(sequences, letters)
    assert (measured(sequences, model="snps").to_numpy() == different).all()
    assert (measured(sequences, model="p").to_numpy() == different / shared).all()


@pytest.mark.parametrize(
    ("n", "sites"),
    [(max(sums.COLUMNS_A_PIECE, planes.SEQUENCES_A_TASK) + 9, 30), (tiles.ROWS_A_TILE + 9, 9000)],
)
def test_counts_across_the_edges_of_tiles_and_pieces(n, sites):
    sequences = related(n, sites, unknown=0.02)
    different, shared = by_definition(sequences, "ACGT")
    assert (measured(sequences, model="p").to_numpy() == different / shared).all()


@pytest.mark.notes("low-coverage")
def test_only_the_alphabets_own_letters_are_known():
    others = "BDEFHIJKLMNOPQRSVWXYZ-?*"
    pair = {"a": "ACGTUA" + others, "b": "ACGUTC" + "A" * len(others)}
    assert measured(pair, model="p", alphabet="dna")["a", "b"] == 1 / 6


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.notes("fitted-model")
def test_same_bytes_for_any_order_threads_and_form(model):
    sequences = sample_for(model)
    with forcing(compiled=False), running(threads=1):
        first = measured(sequences, model=model)
    with forcing(compiled=True), running(threads=3):
        second = measured(dict(reversed(sequences.items())), model=model)
    assert second.names == first.names[::-1]
    assert second.packed.tobytes() == first.packed.tobytes()


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.notes("fitted-model")
def test_blocks_and_subsets_have_the_matrixs_bytes(model):
    sequences = prepared(sample_for(model, 30, 70_000 if "lin" in model else 300), model=model)
    square = sequences.take(np.arange(30)).matrix.to_numpy()
    rows = np.array([17, 3, 29, 0])
    for columns in range(30), range(4, 18), range(5, 5):
        block = sequences.tile(rows, columns)
        assert block.tobytes() == square[rows][:, list(columns)].tobytes()
    subset = sequences.take(rows).matrix
    assert subset.names == ("t18", "t4", "t30", "t1")
    assert subset.to_numpy().tobytes() == square[np.ix_(rows, rows)].tobytes()


@pytest.mark.parametrize("deletion", ["pairwise", "complete"])
@pytest.mark.parametrize("model", MODELS)
def test_a_replicate_is_the_analysis_of_its_drawn_columns(model, deletion):
    alignment, options = alignment_of(**sample_for(model)), {"model": model, "deletion": deletion}
    drawn = np.random.default_rng(5).integers(alignment.n_sites, size=alignment.n_sites)
    wanted = prepare(ph.Alignment(alignment.names, alignment.letters[:, drawn]), options)
    shuffle = np.random.default_rng(6).permutation(len(alignment))
    replicate = prepare(alignment, options).resampled(drawn, shuffle)
    assert replicate.tobytes() == wanted.take(shuffle).matrix.packed.tobytes()


def test_gaps_and_case():
    matrix = ph.distances(CASES / "gaps_and_case.fasta", model="p")
    assert (matrix["upper", "lower"], matrix["upper", "gappy"]) == (0, 1 / 14)


def case(name, **options):
    return load(CASES / f"{name}.fasta", checked(options, InputOptions)).distances


def whole_matrix(sequences):
    return sequences.matrix


def whole_block(sequences):
    return sequences.tile(np.arange(len(sequences)), range(len(sequences)))


@pytest.mark.parametrize("measure", [whole_matrix, whole_block])
@pytest.mark.parametrize("model", ["jc69", "k80"])
def test_saturated_pair_is_an_error(measure, model):
    with pytest.raises(ph.InputError, match=r"(?s)saturated.*far.*fill=.*exclude="):
        measure(case("saturated", model=model))


@pytest.mark.notes("default-model")
@pytest.mark.parametrize("measure", [whole_matrix, whole_block])
@pytest.mark.parametrize("model", [None, "snps", "p", "tn93", "logdet"])
def test_pair_without_a_shared_site_is_an_error(measure, model):
    with pytest.raises(ph.InputError, match="left and right share no site"):
        measure(case("no_overlap", model=model))


@pytest.mark.notes("filled")
def test_fill():
    filled = case("saturated", model="jc69", fill=9)
    unfilled = filled.resampled(np.arange(filled.n_sites), np.arange(3))
    assert np.isnan(unfilled).tolist() == [True, True, False]
    assert filled.matrix["far", "near1"] == 9
    assert whole_block(case("saturated", model="jc69", fill=9))[0].tolist() == [0, 9, 9]
    largest = case("saturated", model="jc69", fill="max")
    matrix = largest.matrix
    assert matrix["far", "near1"] == matrix["near1", "near2"] > 0
    with pytest.raises(ph.InputError, match="fill=NUMBER"):
        whole_block(case("saturated", model="jc69", fill="max"))


def test_counts_need_no_complete_site():
    sequences = {"a": "-CGTAC", "b": "A-GTTC", "c": "AC--TG", "d": "ACGAT-"}
    assert (
        measured(sequences, model="snps").to_numpy() == by_definition(sequences, "ACGT")[0]
    ).all()


@pytest.mark.notes("default-model")
def test_complete_deletion_that_leaves_nothing():
    with pytest.raises(ph.InputError, match="leaves no site"):
        case("no_overlap", deletion="complete")


def test_a_distance_too_large_to_add_up_is_saturated():
    with pytest.raises(ph.InputError, match="saturated: a to b"):
        measured({"a": "AAAAAAAA", "b": "AAAAACCC"}, model="jc69", gamma=0.001)


@pytest.mark.notes("default-model")
def test_one_sequence():
    assert measured({"a": "ACGT"}).to_numpy().tolist() == [[0]]


def corpus_alignments():
    manifest = CORPUS / "MANIFEST.tsv"
    lines = manifest.read_text(encoding="utf-8").splitlines() if manifest.exists() else [""]
    header, *rows = (line.split("\t") for line in lines)
    entries = [dict(zip(header, row, strict=True)) for row in rows]
    return [pytest.param(e, id=Path(e["file"]).name) for e in entries if e["kind"] == "alignment"]


@needs_corpus
@pytest.mark.filterwarnings("error::phylohac.errors.Note")
@pytest.mark.parametrize("entry", corpus_alignments())
def test_real_alignments_raise_only_true_doubts(entry):
    # Four of the pythons were sequenced for one gene alone.
    sparse = pytest.warns(ph.Note, match=r"Morelia_tracyae \(715\) have less than half")
    with sparse if "pythonidae" in entry["file"] else nullcontext():
        matrix = ph.distances(CORPUS / entry["file"], model="p")
    assert len(matrix) == int(entry["count"])
    if entry["value"]:
        wanted = pytest.approx(float(entry["value"]), abs=1e-10)
        assert matrix[entry["name_a"], entry["name_b"]] == wanted


@needs_corpus
def test_real_primate_alignment_gives_the_primate_matrix_and_tree():
    published = ph.read_distances(DATASETS / "primates.tsv")
    alignment = ph.read_alignment(CORPUS / "alignments" / "primates.nex")
    short = {"M_mulatta": "Macaca_mulatta", "M_sylvanus": "Macaca_sylvanus"}
    short["M_fascicularis"] = "Macaca_fascicular."
    renamed = ph.Alignment(tuple(short.get(n, n) for n in alignment.names), alignment.letters)
    matrix = ph.distances(renamed, model="p")
    assert set(matrix.names) == set(published.names)
    assert matrix.packed == pytest.approx(published.packed, abs=0.001)
    reference = ph.read_tree(DATASETS / "primates_reference.nwk")
    assert ph.compare(ph.build_tree(matrix, "nj"), reference).rf == 0


def test_a_gene_of_fifty_taxa_is_a_small_job(tmp_path):
    path = tmp_path / "gene.fasta"
    path.write_text("".join(f">{n}\n{text}\n" for n, text in related(50, 2000).items()), "utf-8")
    code = "import sys, phylohac as ph; ph.build_tree(sys.argv[1], 'nj'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code, path], capture_output=True, check=True)
    assert b"numba" not in loaded.stdout.split()
