import gzip
import io
import subprocess
import sys

import numpy as np
import pytest
from scipy.spatial.distance import squareform

import phylohac as ph
from phylohac.errors import UsageError

NAMES, VALUES = ["c", "=é a", "b"], [1.5, 2.0, 0.25]
MATRIX = ph.DistanceMatrix(VALUES, NAMES)


def saved(save=np.savez, **arrays):
    save(file := io.BytesIO(), **({"names": NAMES, "condensed": VALUES} | arrays))
    return io.BytesIO(file.getvalue())


def test_numpy_and_scipy_read_what_is_written(tmp_path):
    matrix = ph.distances({"z": "ACGT", "a": "ACGA", "m": "TTGA"}, model="snps")
    ph.write_distances(matrix, path := tmp_path / "snps.npz")
    with np.load(path, allow_pickle=False) as arrays:
        assert arrays["names"].tolist() == ["z", "a", "m"]
        assert squareform(arrays["condensed"]).tolist() == [[0, 1, 3], [1, 0, 2], [3, 2, 0]]
        assert arrays["units"] == "SNPs"
    assert ph.read_distances(path, exclude="a").units.name == "SNPs"


@pytest.mark.parametrize("name", ["m.npz", "m.npz.gz"])
@pytest.mark.parametrize("matrix", [MATRIX, MATRIX[["b"]]])
def test_it_reads_back(tmp_path, name, matrix):
    ph.write_distances(matrix, tmp_path / name)
    assert ph.read_distances(tmp_path / name).to_dataframe().equals(matrix.to_dataframe())


def test_a_pipe_an_open_file_and_a_compressor_get_the_same_bytes(tmp_path):
    ph.write_distances(MATRIX, tmp_path / "m.npz.gz")
    ph.write_distances(MATRIX, file := io.BytesIO(), "npz")
    command = [sys.executable, "-m", "phylohac", "dist", "-", "--format", "npz"]
    piped = subprocess.run(command, input=file.getvalue(), capture_output=True, check=True).stdout
    assert piped == file.getvalue() == gzip.decompress((tmp_path / "m.npz.gz").read_bytes())


def test_it_is_not_written_as_text():
    with pytest.raises(UsageError, match="binary"):
        ph.write_distances(MATRIX, io.StringIO(), "npz")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("kind", ["<f4", ">f8", "u2"])
def test_numpys_own_files_are_read(save, kind):
    file = saved(save, names=[b"b", b"a", b"c"], condensed=np.array([1, 2, 3], kind), more=[{}])
    matrix = ph.read_distances(file)
    assert (matrix.names, matrix.to_condensed().tolist()) == (("b", "a", "c"), [1, 2, 3])


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"condensed": [1, -2, 3]}, "cannot be negative, but .*b"),
        ({"condensed": [1, np.nan, 3]}, "every pair needs a distance"),
        ({"condensed": [1, 2]}, "3 names and 2 distances"),
        ({"condensed": np.eye(3)}, r"shape \(3, 3\)"),
        ({"condensed": [1j, 2, 3]}, "real numbers"),
        ({"names": ["a", "b", "a"]}, r"\ba\b"),
        ({"names": np.array(NAMES, object)}, "pickled"),
        ({"units": "two\nlines"}, "units must be"),
    ],
)
def test_its_arrays_are_checked(arrays, cause):
    with pytest.raises(ph.InputError, match=cause):
        ph.read_distances(saved(**arrays))


def test_another_programs_arrays_are_named():
    np.savez(file := io.BytesIO(), weights=np.eye(2))
    with pytest.raises(ph.InputError, match="this one has 'weights'"):
        ph.read_distances(io.BytesIO(file.getvalue()))


def test_damage_is_found():
    whole = saved().getvalue()
    changed = whole.replace(np.float64(1.5).tobytes(), np.float64(2.5).tobytes())
    for damaged in changed, whole[:-30], whole[:100]:
        with pytest.raises(ph.InputError, match="damaged or cut short"):
            ph.read_distances(io.BytesIO(damaged))


def test_it_is_no_table_and_no_tree():
    with pytest.raises(ph.InputError, match="only as a matrix"):
        ph.distances(saved(), metric="euclidean")
    with pytest.raises(ph.InputError, match="holds distances"):
        ph.read_tree(saved())
