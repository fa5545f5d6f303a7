"""Tasks on a Dask cluster. The one module that imports Dask."""

import pickle
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any
from uuid import uuid4

from phylohac.errors import InputError, UsageError, note

SECONDS_TO_CONNECT = 3
# Workers may still be joining from a job queue, so tasks are sent ahead for at least this many.
FEWEST_SLOTS = 16


@contextmanager
def cluster_submitter(
    address: str, task: Callable[..., Any], shared: tuple[Any, ...]
) -> Iterator[tuple[Callable[[Any], Any], int]]:
    """A function from an item to the future of `task(*shared, item)`, and how many run at once."""
    with _connected(address) as client, _failures_explained(address):
        if not client.nthreads():
            note(
                "no-workers", f"the Dask cluster at {address} has no workers yet; waiting for one."
            )
            client.wait_for_workers(1)
        job, numbers = uuid4().hex, count()
        # As a task, not scattered, the data is kept by the scheduler and outlives any worker.
        # As bytes, it is not searched for things that look like Dask's own keys and tasks.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            work = client.submit(
                pickle.loads, pickle.dumps(partial(task, *shared)), key=f"phylohac-data-{job}"
            )
        slots = max(sum(client.nthreads().values()), FEWEST_SLOTS)
        # Dask keeps only as many copies as there are tasks waiting for them, and would send the
        # data again after each lull. These tasks ask for a resource that no worker has, and wait.
        _held = [
            client.submit(id, work, key=(f"phylohac-hold-{job}", slot), resources={job: 1})
            for slot in range(slots)
        ]

        def submit(item: Any) -> Any:
            # Keys of one group are spread over all workers, not kept beside their data.
            key = (f"phylohac-{job}", next(numbers))
            return client.submit(_run, work, pickle.dumps(item), key=key)

        yield submit, slots


def _run(work: Callable[[Any], Any], item: bytes) -> Any:
    return work(pickle.loads(item))


def _failure(message: str) -> InputError:
    """With a source of its own, so that the input file is not blamed."""
    return InputError(message, "--scheduler")


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError(
            "--scheduler needs Dask, which is not installed.\n"
            "Install phylohac with its dask extra: phylohac[dask]."
        ) from None
    try:
        return Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except OSError:
        raise _failure(
            f"no Dask scheduler answered at {address} within {SECONDS_TO_CONNECT} seconds.\n"
            "Check the address that it printed on starting, or leave out --scheduler."
        ) from None
    except (TypeError, ValueError) as error:
        raise UsageError(
            f"--scheduler takes an address such as tcp://HOST:8786, not {address!r}: {error}."
        ) from None


@contextmanager
def _failures_explained(address: str) -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.comm import CommClosedError

    try:
        yield
    except KilledWorker:
        raise _failure(
            f"one task ended several workers of the cluster at {address} in turn.\n"
            "They may lack memory: see their logs."
        ) from None
    except (CancelledError, CommClosedError):
        raise _failure(
            f"the connection to the Dask scheduler at {address} was lost.\n"
            "Start it again, and repeat the job."
        ) from None
    except ModuleNotFoundError as error:
        raise _failure(
            f"the workers at {address} cannot import {error.name}.\n"
            "Install the same version of phylohac on the scheduler and every worker."
        ) from None
