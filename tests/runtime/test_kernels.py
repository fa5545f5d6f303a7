"""Each test runs a small program of its own, since a process compiles a kernel only once."""

import os
import subprocess
import sys

import pytest

HELPER = """
from phylohac.runtime.kernels import kernel

@kernel
def step(x):
    return x + {}
"""
PROGRAM = """
import logging, sys
from helper import step
from phylohac.runtime.kernels import kernel, prepared

@kernel
def twice(x):
    return step(step(x))

logging.basicConfig(level="INFO")
for steps in sys.argv[1:]:
    print(prepared(twice, float(steps))(0), "numba" in sys.modules)
"""


@pytest.fixture
def program(tmp_path):
    (tmp_path / "helper.py").write_text(HELPER.format(1))
    (tmp_path / "program.py").write_text(PROGRAM)

    def run(*steps, **environment):
        return subprocess.run(
            [sys.executable, "-B", "program.py", *map(str, steps)],
            cwd=tmp_path,
            env=os.environ | {"NUMBA_CACHE_DIR": ""} | environment,
            capture_output=True,
            text=True,
            check=True,
        )

    return run


def test_small_calls_add_up_to_compiling_which_is_announced_and_kept(program, tmp_path):
    first = program(1_000_000, 1_000_000)
    assert first.stdout.splitlines() == ["2 False", "2 True"]
    assert "compiling" in first.stderr
    assert "compiling" not in program(1e9).stderr
    (tmp_path / "helper.py").write_text(HELPER.format(5))
    assert program(1e9).stdout == "10 True\n"


@pytest.mark.skipif(sys.platform == "win32", reason="the user's cache has no variable there")
def test_no_writable_folder_is_needed(program, tmp_path):
    blocked = tmp_path / "__pycache__"
    blocked.write_text("a file, so that no folder can be made here")
    ended = program(1e9, XDG_CACHE_HOME=str(blocked), HOME=str(blocked))
    assert ended.stdout == "2 True\n"
    assert "no writable folder" in ended.stderr


@pytest.mark.parametrize("extension", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_cache_is_compiled_again_once(program, tmp_path, extension, kept):
    program(1e9)
    (file,) = tmp_path.glob(f"__pycache__/*.{extension}")
    file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    again = program(1e9)
    assert (again.stdout, "compiling" in again.stderr) == ("2 True\n", True)
    assert "compiling" not in program(1e9).stderr


def test_a_cache_that_cannot_be_written_is_done_without(program, tmp_path):
    program(1e9)
    (file,) = tmp_path.glob("__pycache__/*.nbc")
    file.unlink()
    file.mkdir()
    ended = program(1e9)
    assert (ended.stdout, "could not be kept" in ended.stderr) == ("2 True\n", True)


def test_a_renamed_private_method_of_numba_costs_only_speed(program, tmp_path):
    renaming = (
        "from numba.core.caching import Cache\n"
        "Cache.load_overload = lambda self, *given, load=Cache._load_overload: "
        "(given[1].refresh(), load(self, *given))[1]\n"
        "del Cache._load_overload\n"
    )
    (tmp_path / "program.py").write_text(renaming + PROGRAM)
    program(1e9)
    again = program(1e9)
    assert (again.stdout, "compiling" in again.stderr) == ("2 True\n", False)
