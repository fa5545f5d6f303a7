"""Distance files of other programs, and ours as we and other programs read them back."""

import io
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phylohac as ph
from tests.formats.phylo import AWKWARD, manifest, needs_r, path_length, run_r
from tests.support import CASES, CORPUS, DATASETS, needs_corpus

FORMATS = ["tsv", "csv", "phylip", "nexus", "list"]
PRIMATES = ph.read_distances(DATASETS / "primates.tsv")
LOOKALIKES = ["NA", "001", "1e3", "0", "1", "2", "0.5", "-", "#1", "=A1", "'=A1", "a 1", "X", "end"]
NAMES = st.one_of(
    st.sampled_from([*AWKWARD, *LOOKALIKES]),
    st.text("ab1 0.,;|:'\"()[]#=-_é", min_size=1, max_size=12).filter(lambda x: x == x.strip()),
)
DISTANCES = st.one_of(st.sampled_from([0, 1, 2, 0.75, 100]), st.floats(0, 1e9))


def written(matrix, format):
    file = io.StringIO()
    ph.write_distances(matrix, file, format=format)
    return file.getvalue()


def assert_same(matrix, other):
    assert matrix.names == other.names
    assert matrix.to_condensed().tolist() == other.to_condensed().tolist()


@pytest.mark.notes("first-of-several", "footnotes", "value-column")
@needs_corpus
@pytest.mark.parametrize("row", manifest("distances"))
def test_public_distances(row):
    matrix = ph.read_distances(CORPUS / row["file"])
    assert len(matrix) == int(row["count"])
    assert matrix[row["name_a"], row["name_b"]] == float(row["value"])
    assert {row["name_a"], row["name_b"]} <= set(matrix.names)


@needs_corpus
@pytest.mark.parametrize("row", manifest("similarities"))
def test_public_similarities(row):
    matrix = ph.read_distances(CORPUS / row["file"], values="similarity")
    similarity = np.mean([float(value) for value in row["value"].replace(",", " ").split()])
    assert len(matrix) == int(row["count"])
    assert matrix[row["name_a"], row["name_b"]] == pytest.approx(1 - similarity / 100, abs=1e-12)


@pytest.mark.notes("long-names")
@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=40)
@given(names=st.lists(NAMES, min_size=1, max_size=6, unique=True), data=st.data())
def test_any_matrix_survives_a_round_trip(format, names, data):
    pairs = len(names) * (len(names) - 1) // 2
    values = data.draw(st.lists(DISTANCES, min_size=pairs, max_size=pairs))
    matrix = ph.DistanceMatrix(np.array(values, dtype=float), names)
    try:
        text = written(matrix, format)
    except ph.InputError:
        assert format == "phylip"
        assert any(name[0] in '#"' for name in names)
    else:
        assert_same(ph.read_distances(io.StringIO(text)), matrix)


@pytest.mark.notes("long-names")
@pytest.mark.parametrize("name", ["awkward_names.csv", "shared_prefix.tsv", "tiny_distances.tsv"])
@pytest.mark.parametrize("extension", ["tsv", "csv", "phy", "nex", "list", "tsv.gz"])
def test_the_command_writes_what_its_extension_names(name, extension, run):
    assert run("dist", CASES / name, "-o", f"out.{extension}").exit_code == 0
    assert_same(ph.read_distances(f"out.{extension}"), ph.read_distances(CASES / name))


@pytest.mark.parametrize(("format", "separator"), [("tsv", "\t"), ("csv", ",")])
def test_pandas_reads_our_tables_and_no_name_is_a_formula(format, separator):
    matrix = ph.DistanceMatrix([1e-9, 0.1 + 0.2, 3], ["=1+1", 'a,"b"\tc', "@x"])
    text = io.StringIO(written(matrix, format))
    table = pd.read_csv(text, sep=separator, index_col=0, dtype=str)
    assert list(table.index) == list(table.columns) == ["'=1+1", 'a,"b"\tc', "'@x"]
    np.testing.assert_array_equal(table.to_numpy().astype(float), matrix.to_numpy())


@needs_r
def test_r_reads_our_tables(tmp_path):
    for name in "d.tsv", "d.csv", "d.list":
        ph.write_distances(PRIMATES, tmp_path / name)
    code = """
    for (d in list(read.delim("d.tsv", row.names = 1), read.csv("d.csv", row.names = 1)))
        cat(rownames(d), sprintf("%.17g", as.dist(d)), "\n")
    pairs <- read.delim("d.list")
    cat(unique(c(pairs$name_a, pairs$name_b)), sprintf("%.17g", pairs$distance), "\n")
    """
    lines = [line.split() for line in run_r(code, tmp_path).splitlines()]
    assert [tuple(words[:12]) for words in lines] == [PRIMATES.names] * 3
    for words in lines:
        np.testing.assert_allclose(np.array(words[12:], float), PRIMATES.to_condensed(), 1e-15)


@pytest.mark.skipif(not shutil.which("phylip"), reason="PHYLIP is not installed")
@pytest.mark.parametrize("spelling", ["t{}", "taxon {}", "tenlong_{:02}"])
def test_phylip_s_neighbor_reads_our_matrix(spelling, tmp_path):
    names = [spelling.format(number) for number in range(12)]
    matrix = ph.DistanceMatrix(PRIMATES.to_condensed() + np.arange(66) * 1e-7 / 3, names)
    ph.write_distances(matrix, tmp_path / "infile", format="phylip")
    command = ["phylip", "neighbor"]
    subprocess.run(command, cwd=tmp_path, input=b"N\nY\n", capture_output=True, timeout=30)
    theirs, ours = ph.read_tree(tmp_path / "outtree"), ph.cophenetic(ph.build_tree(matrix))
    for name in names[1:]:
        found = path_length(theirs, names[0].replace(" ", "_"), name.replace(" ", "_"))
        assert found == pytest.approx(ours[names[0], name], abs=1e-4)
