"""The greedy consensus: each split in turn is kept if it fits with those kept before it."""

from typing import NamedTuple

import numpy as np

from phylohac.analyse.treesets.splits import SplitIndex, Unsigned
from phylohac.runtime.arrays import Ints
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.progress import stage

TAXA_A_STEP = 20_000_000


class _Growing(NamedTuple):
    """The tree so far: the tips, then the root, then a node for each split that was kept."""

    parent: Ints
    size: Ints
    split: Ints
    filled: Ints
    """While a split is tried, its taxa under those of a node's children that are wholly in it."""
    visited: Ints
    """The nodes that are wholly in it."""


def compatible_splits(splits: SplitIndex, candidates: Ints, rooted: bool) -> tuple[Ints, Ints]:
    """The splits that are kept, tips first and then by size, and the parents of their tree.

    Each candidate takes time linear in the size of its side.
    """
    n, sizes = len(splits.names), splits.sizes[candidates].astype(np.int64)
    most = 2 * n - (1 if rooted else 2)
    tree = _Growing(np.full(2 * n, n), np.ones(2 * n, np.int64), *np.zeros((3, 2 * n), np.int64))
    tree.parent[n], tree.size[n], tree.split[:n], nodes = -1, n, np.arange(n), n + 1
    listed, starts = splits.sides(candidates)
    cuts = np.searchsorted(np.cumsum(sizes), np.arange(TAXA_A_STEP, sizes.sum(), TAXA_A_STEP))
    add = prepared(_add_those_that_fit, 8 * int(sizes.sum()))
    with stage("Building the consensus", len(candidates)) as advance:
        for part in np.split(np.arange(len(candidates)), cuts):
            nodes = add(candidates[part], starts[part], sizes[part], listed, tree, nodes, most)
            advance(len(part))
    order = np.argsort(tree.size[:nodes], kind="stable")
    number = np.append(np.argsort(order), -1)
    return tree.split[order[:-1]], number[tree.parent[order]]


@kernel
def _add_those_that_fit(
    splits: Ints, starts: Ints, sizes: Ints, listed: Unsigned, tree: _Growing, nodes: int, most: int
) -> int:
    """A side fits if it is some children of one node: the only node that it fills just in part."""
    parent, size, filled, visited = tree.parent, tree.size, tree.filled, tree.visited
    for at in range(len(splits)):
        if nodes == most:
            break
        count = part_filled = 0
        for place in range(starts[at], starts[at] + sizes[at]):
            node = np.int64(listed[place])
            while True:
                above = parent[node]
                visited[count] = node
                count += 1
                part_filled += filled[above] == 0
                filled[above] += size[node]
                if filled[above] < size[above]:
                    break
                part_filled -= 1
                node = above
        for step in range(count):
            node = visited[step]
            above = parent[node]
            if part_filled == 1 and filled[above] < size[above]:
                parent[node], parent[nodes] = nodes, above
        for step in range(count):
            filled[parent[visited[step]]] = 0
        if part_filled == 1:
            filled[parent[nodes]], size[nodes], tree.split[nodes] = 0, sizes[at], splits[at]
            nodes += 1
    return nodes
