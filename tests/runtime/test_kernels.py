"""Each test runs a small program of its own, since a process compiles a kernel only once."""

import os
import subprocess
import sys

import pytest

from phylohac.runtime import kernel_cache
from phylohac.runtime.kernels import STEPS_WORTH_IMPORTING, STEPS_WORTH_STARTING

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
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | environment,
            capture_output=True,
            text=True,
            check=True,
        )

    return run


def test_small_calls_add_up_to_compiling_which_is_announced_and_kept(program, tmp_path):
    first = program(0.9 * STEPS_WORTH_STARTING, 0.9 * STEPS_WORTH_STARTING)
    assert first.stdout.splitlines() == ["2 False", "2 True"]
    assert "compiling" in first.stderr
    again = program(0.6 * STEPS_WORTH_IMPORTING, 0.6 * STEPS_WORTH_IMPORTING)
    assert (again.stdout.splitlines(), again.stderr) == (["2 False", "2 True"], "")
    (tmp_path / "helper.py").write_text(HELPER.format(5))
    assert program(1e9).stdout == "10 True\n"


def test_a_middling_job_that_is_repeated_ends_up_compiled(program):
    runs = [program(3 * STEPS_WORTH_IMPORTING) for _ in range(3)]
    assert [run.stdout for run in runs] == ["2 False\n"] + ["2 True\n"] * 2
    assert ["compiling" in run.stderr for run in runs] == [False, True, False]


def test_work_that_is_foreseen_is_compiled_for_at_once(program, tmp_path):
    head, loop = PROGRAM.split("for steps")
    foreseeing = (
        "from phylohac.runtime.kernels import repeating\n(many := repeating(9)).__enter__()\n"
    )
    (tmp_path / "program.py").write_text(f"{head}{foreseeing}for steps{loop}")
    assert program(STEPS_WORTH_STARTING / 4).stdout == "2 True\n"


def test_repetitions_not_worth_compiling_at_first_are_not_compiled_near_their_end(
    program, tmp_path
):
    head, loop = PROGRAM.split("for steps")
    foreseeing = (
        "from phylohac.runtime.kernels import repeating\n(many := repeating(3)).__enter__()\n"
    )
    (tmp_path / "program.py").write_text(f"{head}{foreseeing}for steps{loop}")
    forms = program(*[0.3 * STEPS_WORTH_STARTING] * 12).stdout.splitlines()
    assert (forms[:6], forms[-1]) == (["2 False"] * 6, "2 True")


def test_a_small_job_leaves_no_file(program, tmp_path):
    program(STEPS_WORTH_IMPORTING / 2)
    assert not (tmp_path / "cache").exists()


def test_no_writable_folder_is_needed(program, tmp_path):
    (tmp_path / "cache").write_text("a file, so that no folder can be made here")
    ended = program(1e9)
    assert (ended.stdout, "could not be kept" in ended.stderr) == ("2 True\n", True)


def test_a_shared_install_is_read_and_the_user_s_own_folder_written(tmp_path, monkeypatch):
    shared, own = tmp_path / "shared", tmp_path / "own"
    monkeypatch.setattr(kernel_cache, "folders", lambda: [shared, own])
    assert kernel_cache.write("old", b"1") == shared
    (shared / "new" / "in the way").mkdir(parents=True)
    assert kernel_cache.write("new", b"2") == own
    assert [*kernel_cache.read("old"), *kernel_cache.read("new")] == [b"1", b"2"]
    assert sorted(file.name for file in shared.iterdir()) == ["new", "old"]


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:999], lambda data: data[:999].ljust(len(data))]
)
def test_a_damaged_cache_is_compiled_again_once(program, tmp_path, damage):
    program(1e9)
    (file,) = tmp_path.rglob("*.nbc")
    file.write_bytes(damage(file.read_bytes()))
    file.with_name(kernel_cache.LEDGER).write_text("[")
    again = program(1e9)
    assert (again.stdout, "compiling" in again.stderr) == ("2 True\n", True)
    assert "compiling" not in program(1e9).stderr


@pytest.mark.parametrize("name", ["_reduce", "_rebuild"])
def test_a_renamed_private_method_of_numba_costs_only_speed(program, tmp_path, name):
    program(1e9)
    renaming = f"from numba.core.compiler import CompileResult\ndel CompileResult.{name}\n"
    (tmp_path / "program.py").write_text(renaming + PROGRAM)
    assert program(1e9).stdout == "2 True\n"
