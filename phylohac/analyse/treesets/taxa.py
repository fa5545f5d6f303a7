"""The tips of many trees under one set of numbers."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from phylohac.errors import InputError, listing
from phylohac.model.names import match_names
from phylohac.model.tree import Tree, name_lists
from phylohac.runtime.arrays import Ints


def taxon_numbers(trees: Sequence[Tree]) -> Ints:
    """A row for each tree: the index of each of its tips among the first tree's names."""
    names, n = trees[0].names, len(trees[0])
    lists, list_of = name_lists(trees)
    if all(each == names for each in lists):
        return np.broadcast_to(np.arange(n), (len(trees), n))
    index = dict(zip(names, range(n), strict=True))
    if all(len(each) == n for each in lists):
        numbers = map(index.__getitem__, chain.from_iterable(lists))
        try:
            return np.fromiter(numbers, np.int64).reshape(len(lists), n)[list_of]
        except KeyError:
            pass
    return np.array([_respelled(tree, names, at) for at, tree in enumerate(trees, 1)])


def _respelled(tree: Tree, names: tuple[str, ...], number: int) -> Ints:
    found = match_names(tree.names, names)
    extra = [tree.names[at] for at in np.flatnonzero(found < 0)]
    absent = [names[at] for at in np.setdiff1d(np.arange(len(names)), found)]
    if extra or absent:
        faults = [f"lacks {listing(absent)}"] * bool(absent)
        faults += [f"adds {listing(extra)}"] * bool(extra)
        raise InputError(
            "the trees must all have the same taxa,\n"
            f"but beside the first, tree {number:,} {', and '.join(faults)}.\n"
            "For gene trees whose taxa differ, build a species tree instead."
        )
    return found
