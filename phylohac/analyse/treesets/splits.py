"""The distinct splits or clades of many trees, found exactly and in near-linear time.

A *group* is a clade when trees are taken as rooted. Otherwise it is a split, which goes by its
side without the first taxon. A hash of its members proposes that a group was seen before, and a
check of the members decides.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from phylohac.errors import InputError, listing
from phylohac.model.names import match_names
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints
from phylohac.runtime.kernels import borrowing, kernel, prepared
from phylohac.runtime.memory import require_memory
from phylohac.runtime.progress import stage

Small: TypeAlias = NDArray[np.uint32]

NODES_A_STEP = 2_000_000

# What is known of a group: the first tree that has it, where its members stand in that tree's
# order of taxa, how many trees have it, and the last of those.
TREE, FIRST, SIZE, COUNT, LAST = range(5)


class _Table(NamedTuple):
    slots: Small
    """A hash table of groups, with 0 for none."""
    hashes: Ints
    facts: Small
    place: Small
    """Of each taxon in each tree's order."""


@dataclass(frozen=True)
class Groups:
    """The groups of some trees on the same n taxa.

    Groups 0 to n - 1 are the taxa themselves, in the order of `names`. The others are numbered
    from n as they are first met.
    """

    names: tuple[str, ...]
    ids: Ints
    """The group of the branch above each node, tree after tree; -1 where it holds every taxon.
    Branches in a row with no fork between them, as at an unrooted tree's root, share a group."""
    start: Ints
    """Where each tree begins in `ids`, and where the last one ends."""
    _facts: Small

    def __len__(self) -> int:
        return len(self._facts)

    @cached_property
    def counts(self) -> Ints:
        """How many trees have each group."""
        return self._facts[:, COUNT].astype(np.int64)

    @cached_property
    def sizes(self) -> Ints:
        return self._facts[:, SIZE].astype(np.int64)

    def of(self, tree: int) -> Ints:
        """The group of each node of the tree with this index."""
        return self.ids[self.start[tree] : self.start[tree + 1]]


def find_groups(trees: Sequence[Tree], rooted: bool) -> Groups:
    """Number the clades, or else the splits, of trees that all have the first one's taxa."""
    names, n = trees[0].names, len(trees[0])
    taxa = taxon_numbers(trees)
    start = np.cumsum([0, *(len(tree.parent) for tree in trees)])
    nodes = int(start[-1])
    most = nodes - n * len(trees)
    require_memory(16 * nodes + 48 * most, f"matching the branches of {len(trees):,} trees")
    ids = np.concatenate([tree.parent for tree in trees])
    facts = np.empty((n + most, 5), dtype=np.uint32)
    facts[:n, SIZE], facts[:n, COUNT] = 1, len(trees)
    slots = np.zeros(2 << most.bit_length(), dtype=np.uint32)
    place = np.empty((len(trees), n), dtype=np.uint32)
    table = _Table(slots, np.empty(n + most, dtype=np.int64), facts, place)
    room = np.empty((6, np.diff(start).max()), dtype=np.int64)
    number, keys = prepared(_number_trees, 12 * nodes), _hash_keys(n)
    found, step = n, max(1, NODES_A_STEP // (2 * n))
    with stage("Matching branches", len(trees)) as advance:
        for first in range(0, len(trees), step):
            span = first, min(first + step, len(trees))
            found = number(start, taxa, keys, rooted, span, found, table, room, ids)
            advance(span[1] - first)
    return Groups(names, ids, start, facts[:found])


def taxon_numbers(trees: Sequence[Tree]) -> Ints:
    """A row for each tree: the index of each of its tips among the first tree's names."""
    names, n = trees[0].names, len(trees[0])
    if all(tree.names is names or tree.names == names for tree in trees):
        return np.tile(np.arange(n), (len(trees), 1))
    index = dict(zip(names, range(n), strict=True))
    if all(len(tree) == n for tree in trees):
        every = chain.from_iterable(tree.names for tree in trees)
        try:
            return np.fromiter(map(index.__getitem__, every), np.int64).reshape(len(trees), n)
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
            f"but beside the first, tree {number:,} {', and '.join(faults)}."
        )
    return found


def _hash_keys(n: int) -> Ints:
    """Well-mixed bits for each taxon, by the finaliser of SplitMix64."""
    keys = np.arange(1, n + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    keys = (keys ^ (keys >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> 27)) * np.uint64(0x94D049BB133111EB)
    return ((keys ^ (keys >> 31)) >> 1).astype(np.int64)


@kernel
def hang(parent: Ints, tip: int, hung: Ints, branch: Ints) -> None:
    """Root a tree on a tip's branch, so that its splits become clades without that tip.

    `hung` receives the parents of one node more, in which tips keep their numbers. The branch
    above node v is then the one above `branch[v]`; the old root's entry is the new root.
    """
    nodes = len(parent)
    # The tip's ancestors turn over, so they take the last numbers, the nearest one last of all.
    below, node, number, lower = tip, parent[tip], nodes - 1, nodes
    for other in range(nodes):
        branch[other] = -1
    while node >= 0:
        branch[node], hung[number] = number, lower
        below, node, lower, number = node, parent[node], number, number - 1
    turned = number + 1
    for node in range(nodes - 1, -1, -1):
        if branch[node] < 0:
            branch[node], hung[number] = number, branch[parent[node]]
            number -= 1
    hung[tip], hung[nodes] = nodes, -1
    for node in range(nodes):
        if branch[node] >= turned:
            branch[node] = nodes if node == below else branch[node] - 1


@borrowing
def _number_trees(
    start: Ints,
    taxa: Ints,
    keys: Ints,
    rooted: bool,
    span: tuple[int, int],
    found: int,
    table: _Table,
    room: Ints,
    ids: Ints,
) -> int:
    """Turn a span of trees' `ids` from parents to groups, and return how many groups are known."""
    n, (slots, hashes, facts, place) = len(keys), table
    size, hashed, first, turns, order, known = room[0], room[1], room[2], room[3], room[4], room[5]
    for tree in range(span[0], span[1]):
        taxon, group = taxa[tree], ids[start[tree] : start[tree + 1]]
        _measure(group, taxon, keys, size, hashed, first)
        for node in range(n, len(group)):
            turns[node] = node
        if not rooted:
            _unroot(taxon, size[: len(group)], hashed, first, turns)
        for tip in range(n):
            own, at = np.uint64(taxon[tip]), np.uint64(first[tip])
            order[at], place[tree, own], group[tip], known[tip] = own, at, own, 0
        for turn in turns[n : len(group)]:
            fork = np.uint64(turn)
            if size[fork] == 0 or size[fork] == n:
                group[fork] = -1
            elif size[fork] == 1:
                group[fork] = order[first[fork]]
            elif size[fork] == n - 1 and not rooted:
                group[fork] = 0
            else:
                slot = _slot_of(hashed[fork], first[fork], size[fork], order, known, table)
                if slots[slot] == 0:
                    slots[slot], hashes[found] = found, hashed[fork]
                    facts[found, TREE], facts[found, LAST], facts[found, COUNT] = tree, tree, 1
                    facts[found, FIRST], facts[found, SIZE] = first[fork], size[fork]
                    found += 1
                group[fork] = met = slots[slot]
                if facts[met, LAST] != tree:
                    facts[met, COUNT] += 1
                    facts[met, LAST], known[first[fork]] = tree, met
    return found


@kernel
def _measure(parent: Ints, taxon: Ints, keys: Ints, size: Ints, hashed: Ints, first: Ints) -> None:
    """Each node's number of tips, their hash, and where they begin in an order of the tips."""
    nodes = len(parent)
    for node in range(len(taxon), nodes):
        size[node] = hashed[node] = 0
    first[nodes - 1] = 0
    for tip in range(len(taxon)):
        size[tip], hashed[tip] = 1, keys[np.uint64(taxon[tip])]
    for node in range(nodes - 1):
        above = np.uint64(parent[node])
        first[node] = size[above]
        size[above] += size[node]
        hashed[above] ^= hashed[node]
    for node in range(nodes - 2, -1, -1):
        first[node] += first[np.uint64(parent[node])]


@kernel
def _unroot(taxon: Ints, size: Ints, hashed: Ints, first: Ints, turns: Ints) -> None:
    """Turn each clade into its split's side without taxon 0, and list the forks from the inside.

    The order of the tips is rotated to begin with that taxon, so that every such side is a run.
    """
    n, nodes, begin = len(taxon), len(size), 0
    for tip in range(n):
        if taxon[tip] == 0:
            begin = first[tip]
    early, late = n, nodes
    for node in range(n, nodes):
        if (first[node] <= begin) & (begin < first[node] + size[node]):
            first[node], size[node] = first[node] + size[node], n - size[node]
            hashed[node] ^= hashed[nodes - 1]
            late -= 1
            turns[late] = node
        else:
            turns[early] = node
            early += 1
    for node in range(nodes):
        first[node] += (n if first[node] < begin else 0) - begin


@kernel
def _slot_of(hashed: int, first: int, size: int, order: Ints, known: Ints, table: _Table) -> int:
    """The slot of the group `order[first : first + size]`, or the empty one where it belongs.

    `known` gives the largest group met before that begins at each place of `order`. One that was
    met in the candidate's tree is a run there too, and is checked at one stroke.
    """
    slots, hashes, facts, place = table
    slot = hashed & max(len(slots) - 1, 0)
    while slots[slot] != 0:
        group = slots[slot]
        if hashes[group] == hashed and facts[group, SIZE] == size:
            tree, low, at = facts[group, TREE], facts[group, FIRST], max(first, 0)
            while at < first + size:
                part = known[at]
                if part != 0 and facts[part, TREE] == tree:
                    begins, length = facts[part, FIRST], facts[part, SIZE]
                else:
                    begins, length = place[tree, np.uint64(order[at])], 1
                if begins < low or begins + length > low + size:
                    break
                at += length
            if at == first + size:
                break
        slot = (slot + 1) & (len(slots) - 1)
    return slot
