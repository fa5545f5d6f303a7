"""How many threads and how much memory a job takes in a container or a pipeline."""

import os

import pytest

from phylohac.runtime import cgroups
from phylohac.runtime.settings import running, thread_count


@pytest.fixture
def container(tmp_path, monkeypatch):
    def set_up(membership, files):
        for name, text in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n")
        cgroups.cpu_quota.cache_clear()

    monkeypatch.setattr(cgroups, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(cgroups, "MOUNT", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    yield set_up
    cgroups.cpu_quota.cache_clear()


VERSION_1 = {"cpu,cpuacct/cpu.cfs_period_us": "100000"}


@pytest.mark.parametrize(
    ("membership", "files", "threads"),
    [
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/pod/job", {"pod/cpu.max": "50000 100000", "pod/job/cpu.max": "max 100000"}, 1),
        ("4:cpu,cpuacct:/docker/1", VERSION_1 | {"cpu,cpuacct/cpu.cfs_quota_us": "200000"}, 2),
        ("4:cpu,cpuacct:/", VERSION_1 | {"cpu,cpuacct/cpu.cfs_quota_us": "-1"}, 64),
    ],
)
def test_a_container_s_quota_limits_the_threads(container, membership, files, threads):
    container(membership, files)
    assert thread_count() == threads


@pytest.mark.parametrize(
    ("value", "threads"), [("4", 4), ("4,2", 4), ("", 64), ("0", 64), ("x", 64)]
)
def test_omp_num_threads_counts_unless_threads_are_given(container, monkeypatch, value, threads):
    container("0::/", {})
    monkeypatch.setenv("OMP_NUM_THREADS", value)
    assert thread_count() == threads
    with running(threads=7):
        assert thread_count() == 7


def test_memory_ceilings_of_either_version(container):
    files = {"memory/a/memory.limit_in_bytes": "5", "b/memory.max": "7", "memory.max": "max"}
    container("2:memory:/a\n0::/b", files)
    assert list(cgroups.memory_ceilings()) == [5, 7]
