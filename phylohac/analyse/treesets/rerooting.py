"""Turn splits into clades, by rooting a tree on one of its tips."""

import numpy as np

from phylohac.runtime.arrays import Ints
from phylohac.runtime.at_once import one_by_one
from phylohac.runtime.kernels import walking


@walking
def root_on_tip(parent: Ints, tip: int, new_parent: Ints, new_branch: Ints) -> None:
    """Root a tree on a tip's branch, so that its splits become clades without that tip.

    `new_parent` receives the new tree, which has one node more. Tips keep their numbers. The
    branch above the old node v is the one above the new node `new_branch[v]`. The old root has no
    branch, and its entry is the new root.
    """
    new_root = len(parent)
    renumbered = one_by_one(np.full(len(parent), -1))
    # The tip's ancestors turn over, so they take the last numbers, the nearest one last of all.
    node, number = parent[tip], new_root - 1
    while node >= 0:
        renumbered[node], new_parent[number] = number, number + 1
        node, number = parent[node], number - 1
    first_turned = number + 1
    for node in range(len(parent) - 1, -1, -1):
        if renumbered[node] >= first_turned:
            # Its old parent now hangs from it, by the same branch.
            new_branch[node] = new_root if parent[node] < 0 else renumbered[node] - 1
        else:
            renumbered[node] = new_branch[node] = number
            new_parent[number] = renumbered[parent[node]]
            number -= 1
    new_parent[tip], new_parent[new_root] = new_root, -1
