"""What every command does with bad input, bad usage and a failed write."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

import phylohac as ph
from tests.support import DATASETS

PRIMATES = DATASETS / "primates.tsv"
PHYLOHAC = [sys.executable, "-m", "phylohac"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (",a,b\na,0,1\nb,2,0\n", "symmetric"),
        (",a,b,c\na,0,1,2\nb,1,0\nc,2,3,0\n", "line 3"),
        ("a b 1\na c 2\nb c 3\na d 4\nb d 5\n", "--fill"),
        (",a,b,c\na,0,1,2\nb,1,0,far\nc,2,3,0\n", "far"),
        (",a,a,c\na,0,1,2\na,1,0,3\nc,2,3,0\n", "duplicate"),
        ("", "empty"),
        (None, "No such file"),
    ],
)
def test_bad_input_is_explained_and_loses_nothing(run, text, cause):
    if text is not None:
        Path("in.csv").write_text(text)
    Path("out.nwk").write_text("precious")
    result = run("tree", "in.csv", "-o", "out.nwk")
    assert result.exit_code == 1
    assert result.stderr.startswith("error: in.csv")
    assert cause in result.stderr
    assert Path("out.nwk").read_text() == "precious"


@pytest.mark.parametrize(
    "options",
    [
        ["-m", "upgmaa"],
        ["--format", "gif"],
        ["-o", "tree.png"],
        ["--threads", "0"],
        ["--digits", "2"],
        ["--standardize"],
        ["--support", "tbe"],
        ["--midpoint", "--outgroup", "Pan"],
        ["--no-such-option"],
    ],
)
def test_bad_usage_has_status_2(run, options):
    result = run("tree", PRIMATES, *options)
    assert (result.exit_code, result.stdout) == (2, "")


@pytest.mark.parametrize("command", ["tree", "dist", "compare", "cut"])
def test_an_input_is_never_replaced(run, command):
    Path("d.tsv").write_bytes(PRIMATES.read_bytes())
    result = run(command, "d.tsv", "-o", Path("d.tsv").resolve())
    assert result.exit_code == 1
    assert "is an input" in result.stderr
    assert Path("d.tsv").read_bytes() == PRIMATES.read_bytes()


def test_a_missing_folder_is_found_before_the_input_is_read(run):
    assert "no folder nowhere" in run("tree", "absent.tsv", "-o", "nowhere/tree.nwk").stderr


@pytest.mark.parametrize(
    ("failure", "status", "message"),
    [
        (KeyboardInterrupt(), 130, ""),
        (OSError(errno.ENOSPC, "No space left on device"), 1, "error: out.nwk: no space left"),
    ],
)
def test_a_write_that_stops_leaves_the_old_file_alone(run, monkeypatch, failure, status, message):
    def fail(*_):
        assert len(list(Path().iterdir())) == 2
        raise failure

    Path("out.nwk").write_text("precious")
    monkeypatch.setattr(Path, "replace", fail)
    result = run("tree", PRIMATES, "-o", "out.nwk")
    assert result.exit_code == status
    assert result.stderr.startswith(message)
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"out.nwk": "precious"}


@pytest.mark.notes("default-model", "tie")
def test_quiet_hides_routine_notes_and_keeps_doubts(run):
    alignment = DATASETS / "primates_simulated.fasta"
    assert "K80" in run("tree", alignment).stderr.upper()
    assert run("tree", alignment, "--quiet").stderr == ""
    assert "--ties merge" in run("tree", DATASETS / "layouts/simple_list.txt", "--quiet").stderr


def test_standard_input_gives_the_file_s_tree():
    piped = subprocess.run(
        [*PHYLOHAC, "tree", "-"], input=PRIMATES.read_bytes(), capture_output=True, check=True
    )
    assert piped.stdout.decode().strip() == ph.to_newick(ph.build_tree(PRIMATES)).strip()


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([*PHYLOHAC, "dist", PRIMATES], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (0, b"")


@pytest.mark.parametrize(("taxa", "status"), [(3, 0), (400, 1)])
def test_a_closed_pipe_does_not_cost_a_file_in_silence(tmp_path, taxa, status):
    """A short summary waits in the buffer until the clusters are written. A long one does not."""
    (tmp_path / "x.csv").write_text("name,x\n" + "".join(f"s{x},{x**0.5}\n" for x in range(taxa)))
    command = [
        "cut",
        "x.csv",
        "--metric",
        "euclidean",
        "--at",
        "0",
        "--summary",
        "-",
        "-o",
        "c.tsv",
    ]
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run(
        [*PHYLOHAC, *command],
        stdout=writer,
        stderr=subprocess.PIPE,
        cwd=tmp_path,
        env=os.environ | {"PYTHONUNBUFFERED": ""},
    )
    os.close(writer)
    assert (ended.returncode, (tmp_path / "c.tsv").exists()) == (status, not status)
    assert (b"c.tsv was not written" in ended.stderr) == bool(status)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_standard_output_is_an_error():
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run([*PHYLOHAC, "dist", PRIMATES], stdout=full, stderr=subprocess.PIPE)
    assert (ended.returncode, ended.stderr) == (1, b"error: no space left on device.\n")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["tree", PRIMATES], {"numba", "pandas", "scipy.stats", "matplotlib", "pyarrow"}),
        (["tree", DATASETS / "primates_simulated.fasta", "-m", "nj"], {"numba", "pandas"}),
        (["cut", PRIMATES], {"numba", "matplotlib"}),
        (["check", PRIMATES], {"numba", "matplotlib"}),
        (["demo"], {"numba"}),
    ],
)
def test_a_small_job_imports_nothing_heavy(arguments, unwanted, tmp_path):
    code = (
        "import atexit, sys; from phylohac.__main__ import main; "
        "atexit.register(lambda: print(*(n for n, m in sys.modules.items() if m))); main()"
    )
    ended = subprocess.run(
        [sys.executable, "-c", code, *arguments], capture_output=True, check=True, cwd=tmp_path
    )
    imported = set(ended.stdout.decode().splitlines()[-1].split())
    assert "numpy" in imported
    assert not imported & unwanted


def test_version_and_shell_completion():
    version = subprocess.run([*PHYLOHAC, "--version"], capture_output=True, text=True)
    assert version.stdout == f"phylohac {ph.__version__}\n"
    asking = {"_PHYLOHAC_COMPLETE": "complete_bash", "COMP_WORDS": "phylohac co", "COMP_CWORD": "1"}
    offered = subprocess.run(PHYLOHAC, env=os.environ | asking, capture_output=True, text=True)
    assert sorted(offered.stdout.split()) == ["compare", "compile", "consensus", "convert"]
