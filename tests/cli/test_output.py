"""No result and no earlier file is lost, however the shell has set the process up."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import phylohac as ph
from tests.support import DATASETS

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")

PRIMATES = DATASETS / "primates.tsv"
ALIGNMENT = DATASETS / "primates_simulated.fasta"
PHYLOHAC = [sys.executable, "-m", "phylohac"]
TREE = shlex.join([*PHYLOHAC, "tree", str(PRIMATES), "-m", "upgma"])


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def newick():
    return ph.to_newick(ph.build_tree(PRIMATES, "upgma")) + "\n"


def shell(line):
    return subprocess.run(["sh", "-c", line], capture_output=True, text=True)


@pytest.mark.parametrize(
    "line",
    [
        "echo before > log; {tree} -o /dev/stdout >> log; echo after >> log",
        "echo before > log; {tree} -o /dev/fd/3 3>> log; echo after >> log",
        "(echo before; {tree} -o /dev/stderr 2>&1; echo after) > log",
    ],
)
def test_an_open_log_is_written_to_and_not_replaced(line, newick):
    assert shell(line.format(tree=TREE)).returncode == 0
    assert Path("log").read_text() == f"before\n{newick}after\n"


def test_the_result_is_written_though_nobody_reads_the_notes():
    Path("out.nwk").write_text("old")
    reader, writer = os.pipe()
    os.close(reader)
    words = [*PHYLOHAC, "tree", ALIGNMENT, "-o", "out.nwk"]
    assert subprocess.run(words, stdout=writer, stderr=writer).returncode == 0
    os.close(writer)
    assert len(ph.read_tree("out.nwk")) == 12


def test_closed_streams(newick):
    assert shell(f"{TREE} -o out.nwk <&- >&- 2>&-").returncode == 0
    assert Path("out.nwk").read_text() == newick
    with_note = shlex.join([*PHYLOHAC, "tree", str(ALIGNMENT)])
    assert shell(f"{with_note} 2>&-").stdout == shell(with_note).stdout != ""
    ended = shell(f"{TREE} >&-")
    assert (ended.returncode, ended.stderr[:33]) == (1, "error: standard output is closed.")


@pytest.mark.timeout(60)
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_draft(name):
    Path("out.nwk").write_text("precious")
    stalling = (
        "import pathlib, signal, time; from phylohac.__main__ import main; "
        "signal.signal(signal.SIGHUP, signal.SIG_DFL); "  # The tests may run under nohup.
        "pathlib.Path.replace = lambda *_: (print(flush=True), time.sleep(60)); main()"
    )
    words = [sys.executable, "-B", "-c", stalling, "tree", PRIMATES, "-o", "out.nwk"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert len(list(Path().iterdir())) == 2
        process.send_signal(getattr(signal, name))
    assert process.returncode == 128 + getattr(signal, name)
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"out.nwk": "precious"}


@pytest.mark.parametrize("name", ["x.npy", "x.parquet", "x.h5", "x.RDS", "x.pkl.gz"])
@pytest.mark.parametrize("command", ["dist", "tree", "cut"])
def test_text_is_not_written_under_a_binary_format_s_name(run, command, name):
    result = run(command, PRIMATES, "-o", name)
    assert (result.exit_code, "cannot be written as" in result.stderr) == (2, True)
    assert not Path(name).exists()


def test_a_notebook_s_back_end_does_not_stop_a_figure(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "not_installed")
    subprocess.run([*PHYLOHAC, "plot", PRIMATES, "-m", "nj", "-o", "tree.svg"], check=True)
    assert "Gorilla" in Path("tree.svg").read_text()
