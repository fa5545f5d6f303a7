"""Number the distinct splits of many trees, exactly and in near-linear time.

A split is what one branch does to the taxa. It goes by one of its two *sides*: the clade below the
branch when trees are taken as rooted, and otherwise the side without the first taxon.

List a tree's tips from left to right, and every side is a *run* of neighbours in that list (Day
1985). For an unrooted tree the list is first rotated to begin with the first taxon:

    ((C,A),(D,B),E)    A D B E C    DB is the run of 2 from place 1
                                    CA|DBE goes by DBE, the run of 3 from place 1

Each taxon has random bits, and a side's hash is their XOR. An equal hash suggests that a split was
met before, in its *home* tree. It was if its taxa all stand within its run in that tree's list.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from phylohac.analyse.treesets.taxa import taxon_numbers
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints
from phylohac.runtime.bits import GOLDEN, mixed
from phylohac.runtime.kernels import borrowing, kernel, prepared, walking
from phylohac.runtime.memory import require_memory
from phylohac.runtime.progress import stage

# Numba checks every signed index for being negative, so the kernels index with unsigned numbers.
Unsigned: TypeAlias = NDArray[np.uint32]

NODES_A_STEP = 2_000_000
NO_SPLIT = -1
"""For a node that holds every taxon."""
EMPTY = 0
"""In the hash table and in `largest_known`. Split 0 is a lone taxon, which neither ever holds."""


@dataclass(frozen=True)
class SplitIndex:
    """The splits, or the clades, of some trees on the same n taxa.

    Splits 0 to n - 1 are those of the tips' branches, in the order of `names`. The others are
    numbered from n as they are first met.
    """

    names: tuple[str, ...]
    ids: Ints
    """The split of the branch above each node, tree after tree, or `NO_SPLIT`. Branches that
    follow each other without branching, as at an unrooted tree's root, share a split."""
    start: Ints
    """Where each tree begins in `ids`, and where the last one ends."""
    counts: Ints
    """How many trees have each split."""
    sizes: Unsigned
    """How many taxa are on its side."""
    catalogue: "_Catalogue"

    def __len__(self) -> int:
        return len(self.counts)

    def of(self, tree: int) -> Ints:
        """The split of each node of the tree with this index."""
        return self.ids[self.start[tree] : self.start[tree + 1]]

    def sides(self, splits: Ints) -> tuple[Unsigned, Ints]:
        """All the trees' lists of taxa, end to end, and where the side of each split begins."""
        place, home = self.catalogue.place, self.catalogue.home[splits].astype(np.int64)
        listed = np.argsort(place, axis=1).astype(np.uint32)
        return listed.ravel(), home * len(self.names) + self.catalogue.first[splits]


class _Trees(NamedTuple):
    """The input, as arrays."""

    parents: Unsigned
    start: Ints
    """Tree t's `Tree.parent` is `parents[start[t] : start[t + 1]]`."""
    taxa: Unsigned
    """The taxon of each tip, a row for each tree."""
    keys: Ints
    """Each taxon's random bits."""
    rooted: bool


class _Catalogue(NamedTuple):
    """The splits met so far. All but the first two arrays have an entry for each split."""

    slots: Unsigned
    """A hash table of their numbers."""
    place: Unsigned
    """Where each taxon stands in each tree's list."""
    hash: Ints
    home: Unsigned
    """The first tree that has it."""
    first: Unsigned
    """Where its run begins in that tree's list."""
    size: Unsigned
    trees: Unsigned
    """How many trees have it."""
    latest: Unsigned
    """The last of those, so that no tree counts twice."""


class _Runs(NamedTuple):
    """A set of taxa for each node of the tree in hand."""

    first: Ints
    size: Ints
    hash: Ints


class _Workspace(NamedTuple):
    """About the tree in hand. The next tree overwrites it."""

    clades: _Runs
    sides: _Runs
    """For rooted trees, the same arrays as `clades`."""
    tips_to_left: Ints
    """For each node, the tips under its earlier siblings."""
    inside_out: Unsigned
    """From entry n on, the inner nodes, with each side after those that it holds."""
    listed: Unsigned
    """The taxon at each place of the list."""
    largest_known: Unsigned
    """For each place, the largest split so far that begins there and is in an earlier tree."""


def index_splits(trees: Sequence[Tree], rooted: bool) -> SplitIndex:
    """Number the clades, or else the splits, of trees that all have the first one's taxa."""
    n, taxa = len(trees[0]), taxon_numbers(trees).astype(np.uint32, order="C")
    start = np.cumsum([0, *(len(tree.parent) for tree in trees)])
    nodes = int(start[-1])
    inner = nodes - n * len(trees)
    require_memory(20 * nodes + 64 * inner, f"matching the branches of {len(trees):,} trees")
    parents = np.concatenate([tree.parent for tree in trees], dtype=np.uint32, casting="unsafe")
    given = _Trees(parents, start, taxa, _hash_keys(n), rooted)
    catalogue = _catalogue_of_tips(n, len(trees), inner)
    work = _workspace(n, int(np.diff(start).max()), rooted)
    ids, number = np.empty(nodes, dtype=np.int64), prepared(_number_splits, 12 * nodes)
    found, step = n, max(1, NODES_A_STEP // (2 * n))
    with stage("Matching branches", len(trees)) as advance:
        for first in range(0, len(trees), step):
            span = first, min(first + step, len(trees))
            found = number(given, span, found, catalogue, work, ids)
            advance(span[1] - first)
    counts, sizes = catalogue.trees[:found].astype(np.int64), catalogue.size[:found]
    return SplitIndex(trees[0].names, ids, start, counts, sizes, catalogue)


def _catalogue_of_tips(n: int, trees: int, inner_nodes: int) -> _Catalogue:
    """With room for a new split at every inner node."""
    most = n + inner_nodes
    slots = np.zeros(2 << inner_nodes.bit_length(), dtype=np.uint32)
    home, first, size, count, latest = np.empty((5, most), dtype=np.uint32)
    size[:n], count[:n] = 1, trees
    place, hashes = np.empty((trees, n), dtype=np.uint32), np.empty(most, dtype=np.int64)
    return _Catalogue(slots, place, hashes, home, first, size, count, latest)


def _workspace(n: int, nodes: int, rooted: bool) -> _Workspace:
    clades, sides = (_Runs(*np.empty((3, nodes), dtype=np.int64)) for _ in range(2))
    return _Workspace(
        clades=clades,
        sides=clades if rooted else sides,
        tips_to_left=np.empty(nodes, dtype=np.int64),
        inside_out=np.arange(nodes, dtype=np.uint32),
        listed=np.empty(n, dtype=np.uint32),
        largest_known=np.empty(n, dtype=np.uint32),
    )


def _hash_keys(n: int) -> Ints:
    return (mixed(np.arange(1, n + 1, dtype=np.uint64) * GOLDEN) >> 1).astype(np.int64)


@walking
@borrowing
def _number_splits(
    trees: _Trees,
    span: tuple[int, int],
    found: int,
    catalogue: _Catalogue,
    work: _Workspace,
    ids: Ints,
) -> int:
    """Fill in `ids` for a span of trees. `found` splits are known before; return how many after."""
    n, sides = len(trees.keys), work.sides
    for tree in range(span[0], span[1]):
        begin, end, taxon = trees.start[tree], trees.start[tree + 1], trees.taxa[tree]
        split_of = ids[begin:end]
        _find_clades(trees.parents[begin:end], taxon, trees.keys, work.clades, work.tips_to_left)
        if not trees.rooted:
            _find_sides(taxon, len(split_of), work.clades, sides, work.inside_out)
        for tip in range(n):
            place = np.uint64(sides.first[tip])
            work.listed[place], work.largest_known[tip] = taxon[tip], EMPTY
            catalogue.place[tree, taxon[tip]], split_of[tip] = place, taxon[tip]
        for node in work.inside_out[n : len(split_of)]:
            first, size = sides.first[node], sides.size[node]
            if size == 0 or size == n:
                split_of[node] = NO_SPLIT
            elif size == 1:
                split_of[node] = work.listed[first]
            elif size == n - 1 and not trees.rooted:
                split_of[node] = 0  # The first taxon against the rest.
            else:
                slot = _slot_of(sides.hash[node], first, size, catalogue, work)
                if catalogue.slots[slot] == EMPTY:
                    catalogue.slots[slot], catalogue.hash[found] = found, sides.hash[node]
                    catalogue.home[found] = catalogue.latest[found] = tree
                    catalogue.first[found], catalogue.size[found] = first, size
                    catalogue.trees[found] = 1
                    found += 1
                split_of[node] = split = catalogue.slots[slot]
                if catalogue.latest[split] != tree:
                    catalogue.trees[split] += 1
                    catalogue.latest[split], work.largest_known[first] = tree, split
    return found


@kernel
def _find_clades(
    parent: Unsigned, taxon: Unsigned, keys: Ints, clades: _Runs, tips_to_left: Ints
) -> None:
    """Sizes and hashes pass from the tips up, and then places from the root down."""
    (first, size, hashes), root = clades, len(parent) - 1
    for tip in range(len(taxon)):
        size[tip], hashes[tip] = 1, keys[taxon[tip]]
    for node in range(len(taxon), len(parent)):
        size[node] = hashes[node] = 0
    for node in range(root):
        above = parent[node]
        tips_to_left[node] = size[above]
        size[above] += size[node]
        hashes[above] ^= hashes[node]
    first[root] = 0
    for node in range(root - 1, -1, -1):
        first[node] = first[parent[node]] + tips_to_left[node]


@kernel
def _find_sides(
    taxon: Unsigned, nodes: int, clades: _Runs, sides: _Runs, inside_out: Unsigned
) -> None:
    """Each branch's side without the first taxon, in the list that begins with that taxon."""
    n, origin = len(taxon), 0
    for tip in range(n):
        if taxon[tip] == 0:
            origin = clades.first[tip]
    for tip in range(n):
        sides.first[tip] = clades.first[tip] - origin + (n if clades.first[tip] < origin else 0)
    front, back = n, nodes
    for node in range(n, nodes):
        first, size, hashed = clades.first[node], clades.size[node], clades.hash[node]
        if (first <= origin) & (origin < first + size):
            # The side is all but this clade, so it grows toward the first taxon's tip.
            first, size, hashed = first + size, n - size, hashed ^ clades.hash[nodes - 1]
            back -= 1
            inside_out[back] = node
        else:
            inside_out[front] = node
            front += 1
        sides.first[node] = first - origin + (n if first < origin else 0)
        sides.size[node], sides.hash[node] = size, hashed


@kernel
def _slot_of(hashed: int, first: int, size: int, catalogue: _Catalogue, work: _Workspace) -> int:
    """The slot of the split with this run as its side, or the empty one where it belongs."""
    mask = max(len(catalogue.slots) - 1, 0)
    slot = hashed & mask
    while catalogue.slots[slot] != EMPTY:
        split = catalogue.slots[slot]
        is_alike = catalogue.hash[split] == hashed and catalogue.size[split] == size
        if is_alike and _has_the_same_taxa(split, first, catalogue, work):
            break
        slot = (slot + 1) & mask
    return slot


@kernel
def _has_the_same_taxa(split: int, first: int, catalogue: _Catalogue, work: _Workspace) -> bool:
    """Whether the taxa listed from `first` on are those of a known split.

    A smaller split with the same home is a run there too, so its taxa are checked at one stroke.
    """
    home, low, size = catalogue.home[split], catalogue.first[split], catalogue.size[split]
    at = max(first, 0)
    while at < first + size:
        part = work.largest_known[at]
        if part != EMPTY and catalogue.home[part] == home:
            begins, length = catalogue.first[part], catalogue.size[part]
        else:
            begins, length = catalogue.place[home, work.listed[at]], 1
        if begins < low or begins + length > low + size:
            return False
        at += length
    return True
