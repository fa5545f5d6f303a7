import threading
import warnings

import pytest

import phylohac as ph
from phylohac.errors import note
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import map_tasks, stream_tasks
from phylohac.runtime.progress import stage
from phylohac.runtime.settings import running


@pytest.mark.parametrize("threads", [1, 3])
def test_results_keep_their_order_and_progress_reaches_the_total(threads):
    calls = []
    with running(threads, lambda *call: calls.append(call)):
        powers = map_tasks(pow, range(40), shared=(2,), label="Powers")
    assert powers == [2**k for k in range(40)]
    assert calls == [("Powers", done, 40) for done in range(1, 41)]


def test_a_worker_issues_no_note():
    with running(threads=2), warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        map_tasks(note, ["from a worker", "and another"], shared=("test",))
        note("test", "from the caller")
    assert [str(said.message) for said in notes] == ["from the caller"]


def test_a_long_task_stops_once_its_caller_has_left():
    started, stopped = threading.Event(), threading.Event()

    def work(endless):
        if not endless:
            return started.wait(30)
        started.set()
        try:
            with stage("Waiting", 1) as advance:
                while not stopped.wait(0.001):
                    advance(0)
        finally:
            stopped.set()

    with running(threads=2):
        results = stream_tasks(work, [False, True])
        assert next(results)
        results.close()
    assert stopped.wait(30)


def test_a_job_too_large_for_memory_is_refused():
    with pytest.raises(ph.InputError, match=r"this needs 1,000,000\.0 GB"):
        require_memory(1e15, "this")
