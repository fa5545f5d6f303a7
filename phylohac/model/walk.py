"""The orders in which a tree's nodes are visited, worked out once and without recursion."""

from typing import NamedTuple

import numpy as np

from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.at_once import one_by_one
from phylohac.runtime.kernels import prepared, walking


class Walk(NamedTuple):
    child_start: Ints
    children: Ints
    """Node v's children, left to right, are `children[child_start[v] : child_start[v + 1]]`."""
    preorder: Ints
    tip_order: Ints
    """The tips from left to right."""
    first: Ints
    size: Ints
    """Node v's tips are `tip_order[first[v] : first[v] + size[v]]`."""

    def children_of(self, node: int) -> Ints:
        return self.children[self.child_start[node] : self.child_start[node + 1]]

    def tips_of(self, node: int) -> Ints:
        return self.tip_order[self.first[node] : self.first[node] + self.size[node]]


def walk_of(parent: Ints, tip_key: Ints) -> Walk:
    n, nodes = len(tip_key), len(parent)
    child_start = np.zeros(nodes + 1, dtype=np.int64)
    np.cumsum(np.bincount(parent[:-1], minlength=nodes), out=child_start[1:])
    children = np.empty(nodes - 1, dtype=np.int64)
    size, span = np.zeros(nodes, dtype=np.int64), np.ones(nodes, dtype=np.int64)
    size[:n] = 1
    first, visit = np.zeros(nodes, dtype=np.int64), np.zeros(nodes, dtype=np.int64)
    by_key = np.argsort(tip_key, kind="stable")
    arrange = prepared(_arrange, 4 * nodes)
    arrange(parent, by_key, child_start, children, size, span, first, visit)
    preorder, tip_order = np.empty(nodes, dtype=np.int64), np.empty(n, dtype=np.int64)
    preorder[visit] = np.arange(nodes)
    tip_order[first[:n]] = np.arange(n)
    return Walk(child_start, children, preorder, tip_order, first, size)


@walking
def _arrange(
    parent: Ints,
    by_key: Ints,
    child_start: Ints,
    children: Ints,
    size: Ints,
    span: Ints,
    first: Ints,
    visit: Ints,
) -> None:
    """Climbing from the tips in key order meets each node first from its smallest tip."""
    root = len(parent) - 1
    placed = one_by_one(np.zeros(len(parent), dtype=np.int64))
    for node in by_key:
        while node != root:
            above = parent[node]
            children[child_start[above] + placed[above]] = node
            placed[above] += 1
            node = above if placed[above] == 1 else root
    for node in range(root):
        size[parent[node]] += size[node]
        span[parent[node]] += span[node]
    for node in range(root, len(by_key) - 1, -1):
        next_first, next_visit = first[node], visit[node] + 1
        for at in range(child_start[node], child_start[node + 1]):
            child = children[at]
            first[child], visit[child] = next_first, next_visit
            next_first += size[child]
            next_visit += span[child]


def depths(parent: Ints, length: Floats) -> Floats:
    """Each node's sum of `length` from the root down."""
    depth = np.zeros(len(parent))
    prepared(_sum_downward, len(parent))(parent, length, depth)
    return depth


@walking
def _sum_downward(parent: Ints, length: Floats, depth: Floats) -> None:
    for node in range(len(parent) - 2, -1, -1):
        depth[node] = depth[parent[node]] + length[node]
