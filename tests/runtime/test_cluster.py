"""Jobs on a Dask cluster of processes, on loopback."""

import logging
import os
import socket
import sys
import time
from collections import Counter
from io import StringIO
from uuid import uuid4

import numpy as np
import pandas as pd
import psutil
import pytest

import phylohac as ph
from phylohac.analyse.treesets import bootstrap
from phylohac.build.linkage import single
from phylohac.errors import UsageError
from phylohac.measure import tiles
from phylohac.runtime import cluster as cluster_module
from phylohac.runtime.parallel import map_tasks, stream_tasks
from phylohac.runtime.settings import running
from tests.measure.alignments import alignment_of, related
from tests.support import DATASETS

pytestmark = pytest.mark.notes("default-model")

distributed = pytest.importorskip("distributed")

ALIGNMENT = alignment_of(**related(40, 120, unknown=0.02))


def local_cluster(workers):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    )


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as started:
        yield started


@pytest.fixture
def address(cluster):
    cluster.wait_for_workers(2)
    return cluster.scheduler_address


@pytest.fixture
def closed_address():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{listener.getsockname()[1]}"


class Parcel:
    """Gets a new stamp each time that it is unpacked."""

    def __init__(self):
        self.stamp = uuid4().hex

    def __reduce__(self):
        return Parcel, ()


def where_and_with_what(parcel, item):
    time.sleep(0.01)
    return item, os.getpid(), parcel.stamp


def failing(item):
    raise ph.InputError("bad item.", "input.fasta", item)


class WorkerEnder:
    """A progress function that ends a worker which holds the job's data, early in one stage."""

    def __init__(self, cluster, label):
        self.cluster, self.label, self.ended = cluster, label, []

    def __call__(self, label, done, total):
        if self.ended or label != self.label or done >= total:
            return
        tasks = list(self.cluster.scheduler.tasks.values())
        data = [task for task in tasks if str(task.key).startswith("phylohac-data")]
        holders = {worker.address for task in data for worker in task.who_has or ()}
        for nanny in self.cluster.workers.values():
            if nanny.worker_address in holders and not self.ended:
                self.ended.append(psutil.Process(nanny.pid))
                self.ended[-1].kill()


def test_tasks_are_spread_and_each_worker_gets_the_data_once(cluster, address):
    def items():
        yield from range(50)
        for _ in range(8):  # A lull, in which Dask's memory manager looks for copies to drop.
            cluster.loop.add_callback(cluster.scheduler.extensions["amm"].run_once)
            time.sleep(0.15)
        yield from range(50, 100)

    with running(scheduler=address):
        results = list(stream_tasks(where_and_with_what, items(), shared=(Parcel(),), remote=True))
    assert [item for item, _, _ in results] == list(range(100))
    copies = Counter(process for process, _ in {result[1:] for result in results})
    assert os.getpid() not in copies
    assert list(copies.values()) == [1, 1]


def test_an_error_in_a_task_comes_back_whole(address):
    with running(scheduler=address), pytest.raises(ph.InputError, match="fasta, line 3: bad item"):
        map_tasks(failing, [3], remote=True)


def test_feature_distances(address):
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(70, 3)))
    here, there = (ph.distances(table, metric="euclidean", scheduler=to) for to in (None, address))
    assert there.packed.tobytes() == here.packed.tobytes()


@pytest.mark.notes("tie")
def test_single_linkage_outlives_a_worker(cluster, address, monkeypatch):
    alignment = alignment_of(**related(2 * single.TILE + 1, 60))
    here = ph.build_tree(alignment, "single", model="snps")
    monkeypatch.setattr(cluster_module, "FEWEST_SLOTS", 1)
    ender = WorkerEnder(cluster, "Clustering")
    there = ph.build_tree(alignment, "single", model="snps", scheduler=address, progress=ender)
    assert ender.ended
    assert ph.to_newick(there) == ph.to_newick(here)


def test_distances_outlive_a_worker(cluster, address, monkeypatch):
    here = ph.distances(ALIGNMENT, model="tn93")
    monkeypatch.setattr(tiles, "ROWS_A_TILE", 1)
    monkeypatch.setattr(cluster_module, "FEWEST_SLOTS", 1)
    ender = WorkerEnder(cluster, "Measuring distances")
    there = ph.distances(ALIGNMENT, model="tn93", scheduler=address, progress=ender)
    assert ender.ended
    assert there.packed.tobytes() == here.packed.tobytes()


@pytest.mark.notes("bootstrap")
def test_the_bootstrap_outlives_a_worker(cluster, address, monkeypatch):
    here = ph.bootstrap(ALIGNMENT, "nj", 12)
    monkeypatch.setattr(bootstrap, "MOST_REPLICATES_A_TASK", 1)
    monkeypatch.setattr(cluster_module, "FEWEST_SLOTS", 1)
    ender = WorkerEnder(cluster, "Bootstrapping")
    there = ph.bootstrap(ALIGNMENT, "nj", 12, scheduler=address, progress=ender)
    assert ender.ended
    assert ph.to_newick(there) == ph.to_newick(here)


@pytest.mark.notes("fitted-model", "bootstrap", "negative-branches", "tie")
def test_the_fitted_model_and_saved_replicates_are_the_same_on_a_cluster(address):
    def outcome(scheduler):
        options, file = {"model": "fitted", "scheduler": scheduler}, StringIO()
        tree = ph.bootstrap(ALIGNMENT, "bme", 4, save_replicates=file, **options)
        return ph.to_newick(tree), file.getvalue()

    assert outcome(address) == outcome(None)


def test_the_command_takes_a_scheduler(run, address):
    command = "dist", DATASETS / "primates_simulated.fasta"
    assert run(*command, "--scheduler", address).stdout == run(*command).stdout != ""


def test_unreachable_scheduler(closed_address, monkeypatch):
    monkeypatch.setattr(cluster_module, "SECONDS_TO_CONNECT", 0.3)
    with pytest.raises(ph.InputError, match=f"no Dask scheduler answered at {closed_address}"):
        ph.distances(ALIGNMENT, scheduler=closed_address)


def test_malformed_address(closed_address):
    with pytest.raises(UsageError, match="takes an address such as"):
        ph.distances(ALIGNMENT, scheduler=f"pigeon://{closed_address}")


def test_missing_extra(closed_address, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UsageError, match=r"phylohac\[dask\]"):
        ph.distances(ALIGNMENT, scheduler=closed_address)


@pytest.mark.notes("kmers")
@pytest.mark.parametrize("model", ["ibs", "kmer"])
def test_genotypes_and_sketches_are_measured_there_alike(model, address):
    sequences = related(100, 300, change=0.01, letters="AACCGGTT" * 5 + "RY")
    here, there = (ph.distances(sequences, model=model, scheduler=to) for to in (None, address))
    np.testing.assert_array_equal(here, there)
