"""Which samples are sought, and among which."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.measure.close.pairs import distances_of
from phylohac.measure.computed import Computed
from phylohac.model.distances import Distances
from phylohac.model.names import name_order
from phylohac.runtime.arrays import Ints

NAMESAKES_A_BLOCK = 256


class Pool(NamedTuple):
    """The collection is the first `size` places of `distances`, and the queries are the rest.

    If it is all of them, each sample is a query too. Both are in name order.
    """

    distances: Distances
    size: int
    names: tuple[str, ...]
    """For each place. A query may have the name of a sample in the collection."""
    itself: Ints
    """For each place, the place in the collection of the same sample, or -1."""

    @property
    def queries(self) -> range:
        return range(self.size % len(self.names), len(self.names))


def among_themselves(distances: Distances) -> Pool:
    names = tuple([distances.names[at] for at in distances.order.tolist()])
    return Pool(distances, len(names), names, np.arange(len(names)))


def in_collection(distances: Distances, own_names: Mapping[str, str]) -> Pool:
    """`own_names` has each query's own name, by its name in `distances`."""
    assert isinstance(distances, Computed)
    names = among_themselves(distances).names
    is_query = np.array([name in own_names for name in names])
    searched, sought = np.flatnonzero(~is_query), np.flatnonzero(is_query)
    if not (len(searched) and len(sought)):
        raise InputError(
            f"no {'sample of the collection' if len(sought) else 'query'} is left.\n"
            "--keep, --exclude and --min-coverage apply to the queries and the collection alike."
        )
    ours = [own_names[names[at]] for at in sought.tolist()]
    by_name = name_order(ours)
    distances = distances.take(np.concatenate([searched, sought[by_name]]))
    theirs, ours = distances.names[: len(searched)], [ours[at] for at in by_name.tolist()]
    return Pool(distances, len(theirs), (*theirs, *ours), _same_samples(distances, theirs, ours))


def _same_samples(distances: Computed, theirs: Sequence[str], ours: Sequence[str]) -> Ints:
    """A query is in the collection if a sample there has its name and does not differ from it."""
    itself = np.full(len(distances), -1)
    if _are_row_numbers(ours) and _are_row_numbers(theirs):
        return itself
    place_of = {name: at for at, name in enumerate(ours, len(theirs))}
    namesakes = np.flatnonzero([name in place_of for name in theirs])
    queries = np.array([place_of[theirs[at]] for at in namesakes.tolist()], np.int64)
    for start in range(0, len(queries), NAMESAKES_A_BLOCK):
        one, other = (places[start : start + NAMESAKES_A_BLOCK] for places in (queries, namesakes))
        itself[one] = np.where(distances_of(distances, one, other) == 0, other, -1)
    is_same = itself[queries] >= 0
    if same := [theirs[at] for at in namesakes[is_same].tolist()]:
        note(
            "query-in-collection",
            f"the collection already holds {counted(len(same), 'query', 'queries')} "
            f"({listing(same, 3)}). A sample is not listed as its own neighbour.",
            routine=True,
        )
    if others := [theirs[at] for at in namesakes[~is_same].tolist()]:
        note(
            "query-namesake",
            f"{counted(len(others), 'query', 'queries')} ({listing(others, 3)}) and a sample of "
            "the collection have one name but other data, so they are taken as two samples.",
        )
    return itself


def _are_row_numbers(names: Sequence[str]) -> bool:
    """Tables without names number their rows, from 0 or 1, which says nothing of who is who."""
    first = int(names[0] == "1")
    return all(name == str(number) for number, name in enumerate(names, first))
