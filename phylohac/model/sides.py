"""The two sides of a branch: which side holds some tips, and the tree rooted between them."""

import numpy as np

from phylohac.model.names import inverse
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Bools, Ints


def chosen_below(tree: Tree, tips: Ints) -> Ints:
    """For each node, how many of these tips lie below it."""
    chosen = np.zeros(len(tree), dtype=np.bool_)
    chosen[tips] = True
    return sum_below(tree, chosen)


def sum_below(tree: Tree, of_tip: Ints | Bools) -> Ints:
    """For each node, the sum of the values of the tips below it."""
    walk = tree.walk
    before = np.append(0, np.cumsum(of_tip[walk.tip_order]))
    sums: Ints = before[walk.first + walk.size] - before[walk.first]
    return sums


def smallest_sides(tree: Tree, tips: Ints) -> list[tuple[int, Bools]]:
    """The smallest side of a branch that holds all these tips, and the next if it is as small.

    Each is the node below the branch, and whether each tip is on that side. There is none when
    the tips are all the tree's.
    """
    walk, n = tree.walk, len(tree)
    inside, nodes = chosen_below(tree, tips), walk.preorder[1:]
    size = walk.size[nodes]
    side = np.select([inside[nodes] == inside[-1], inside[nodes] == 0], [size, n - size], n)
    smallest = nodes[side == side.min(initial=n - 1)][:2].tolist()
    return [(x, np.isin(np.arange(n), walk.tips_of(x)) == (inside[x] > 0)) for x in smallest]


def rooted_above(tree: Tree, node: int, offset: float) -> Tree:
    """The unrooted tree with a root `offset` above `node`.

    The branches between there and the old root turn over. Support stays with its branch, and a
    name with its node.
    """
    walk, count = tree.walk, len(tree.parent)
    start = walk.first[node]
    on_path = (walk.first <= start) & (start < walk.first + walk.size) & (np.arange(count) > node)
    path = np.flatnonzero(on_path)
    below = np.append(node, path[:-1])

    parent, branch = np.append(tree.parent, count), np.arange(count + 1)
    parent[path], branch[path] = below, below
    parent[[node, path[0]]] = count
    length = np.append(tree.length, np.nan)[branch]
    length[node], length[path[0]] = offset, tree.length[node] - offset

    # Parents must follow their children, so the path goes last, from the old root down.
    order = np.concatenate([np.flatnonzero(~on_path), path[::-1], [count]])
    number, old_branch = inverse(order), branch[order]
    support, first_support = (
        None if values is None else np.append(values, np.nan)[old_branch]
        for values in (tree.support, tree.first_support)
    )
    labels = {int(number[old]): label for old, label in tree.labels.items()}
    if several := tree.support_labels:
        labels = {new: label for new, label in labels.items() if order[new] not in several}
        labels |= {x: several[old] for x, old in enumerate(old_branch.tolist()) if old in several}
    return tree.changed(
        parent=np.append(number[parent[order[:-1]]], -1),
        length=length[order],
        rooted=True,
        support=support,
        first_support=first_support,
        labels=labels,
    )
