"""An unrooted binary tree in a form that is quick to rearrange.

Branch b can be walked in two *directions*, 2b and 2b + 1, so `d ^ 1` is the reverse of direction d
and `d >> 1` its branch. A direction also stands for the subtree that it points to. The tree is one
array, `onward`: row d holds the two directions in which a walk along d can go on, or TIP twice.
Taxon t has branch t, and direction 2t points to it.
"""

import numpy as np

from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import borrowing, kernel, prepared

TIP = -1


@kernel
def taxon_count(onward: Ints) -> int:
    return (len(onward) + 6) // 4


@kernel
def make_node(onward: Ints, a: int, b: int, c: int) -> None:
    """Let these three directions leave one node. Arrays of directions make many nodes."""
    onward[a ^ 1, 0], onward[a ^ 1, 1] = b, c
    onward[b ^ 1, 0], onward[b ^ 1, 1] = c, a
    onward[c ^ 1, 0], onward[c ^ 1, 1] = a, b


def from_parents(parent: Ints) -> Ints:
    """The topology of a `Tree` whose root has three children, and its other inner nodes two."""
    branches = len(parent) - 1
    leaves_from = np.stack([parent[:-1], np.arange(branches)], axis=1).ravel()
    by_node = np.argsort(leaves_from, kind="stable")[(branches + 3) // 2 :]
    onward = np.full((2 * branches, 2), TIP)
    make_node(onward, *by_node.reshape(-1, 3).T)
    return onward


def to_parents(onward: Ints, length: Floats) -> tuple[Ints, Floats]:
    """A `Tree`'s parents and lengths. It hangs from its centre, so that it is drawn evenly."""
    n, order = taxon_count(onward), outward(onward, 1)
    below = np.zeros(len(onward), np.int64)
    prepared(count_nodes, 3 * n)(onward, order, n, below)
    centre = order[2 * below[order] > n - 2][-1]
    order = outward(onward, centre ^ 1, *onward[centre])
    inner = order[order >> 1 >= n][::-1]
    node = np.arange(len(length))
    node[inner >> 1] = np.arange(n, len(length))
    parent, node_length = np.full(len(length) + 1, len(length)), np.full(len(length) + 1, np.nan)
    parent[node[onward[inner] >> 1]] = node[inner >> 1, None]
    parent[-1], node_length[node] = -1, length
    return parent, node_length


def outward(onward: Ints, *starts: int) -> Ints:
    """All branches, as directions that lead on from `starts`, nearest first."""
    order = np.empty(len(onward) // 2, np.int64)
    order[: len(starts)] = starts
    prepared(_extend_outward, 2 * len(order))(onward, order, len(starts))
    return order


@borrowing
def _extend_outward(onward: Ints, order: Ints, count: int) -> None:
    for at in range(len(order)):
        if onward[order[at], 0] != TIP:
            order[count], order[count + 1] = onward[order[at], 0], onward[order[at], 1]
            count += 2


@borrowing
def count_nodes(onward: Ints, order: Ints, enough: int, below: Ints) -> None:
    """Count each subtree's inner nodes. One that has `enough` adds none to the subtree above."""
    for at in range(len(order) - 1, -1, -1):
        direction = order[at]
        if onward[direction, 0] != TIP:
            one, other = below[onward[direction, 0]], below[onward[direction, 1]]
            below[direction] = 1 + one * (one < enough) + other * (other < enough)


def with_taxa_added(onward: Ints, sister: Ints) -> Ints:
    """The tree with a new taxon beside each `sister`. Their stems are its last branches."""
    size, added = taxon_count(onward), len(sister)
    # The inner branches make way for the new taxa's numbers.
    renumbered = np.arange(len(onward))
    renumbered[2 * size :] += 2 * added
    grown = np.full((len(onward) + 4 * added, 2), TIP)
    grown[renumbered] = np.where(onward == TIP, TIP, renumbered[onward])
    prepared(_add_beside, 10 * added)(grown, sister)
    return grown


@borrowing
def _add_beside(onward: Ints, sister: Ints) -> None:
    """Make each of the last taxa a pair with its sister, on a new branch."""
    added = len(sister)
    for new in range(added):
        taxon, stem = taxon_count(onward) - added + new, len(onward) - 2 * (added - new)
        upward = 2 * sister[new] + 1
        make_node(onward, stem, onward[upward, 0], onward[upward, 1])
        make_node(onward, stem ^ 1, 2 * sister[new], 2 * taxon)
