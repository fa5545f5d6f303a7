"""Random trees, and the definitions that the tests of comparisons check against."""

import random
from itertools import combinations

import numpy as np

from phylohac.formats.trees.newick import parse_newick
from phylohac.model.tree import Tree


def read(text):
    return parse_newick(text)[0]


def random_tree(names, seed, *, widest=2, lone=0.0, rooted=True):
    """Joins of up to `widest` subtrees, or with probability `lone` a node with one child."""
    rng = random.Random(seed)
    names = rng.sample(list(names), len(names))
    parent, tops = [-1] * len(names), list(range(len(names)))
    while len(tops) > 1 or rng.random() < lone:
        width = 1 if rng.random() < lone else min(rng.randint(2, widest), len(tops))
        for _ in range(width):
            parent[tops.pop(rng.randrange(len(tops)))] = len(parent)
        tops.append(len(parent))
        parent.append(-1)
    length = [rng.uniform(0.1, 1) for _ in parent[1:]] + [np.nan]
    return Tree(tuple(names), np.array(parent), np.array(length), rooted)


def moved(tree, node, target):
    """The tree with the clade at `node` cut off and put on the branch above `target`."""
    texts = list(tree.names) + [[] for _ in tree.parent[len(tree) :]]

    def write(cut=None):
        parts = [text[:] for text in texts]
        for at, above in enumerate(tree.parent):
            if at >= len(tree):
                parts[at] = f"({','.join(parts[at])})" if parts[at] else ""
            text = f"({parts[at]},{cut})" if cut and at == target else parts[at]
            if above >= 0 and text and at != node:
                parts[above].append(text)
        return parts[node], text

    return read(write(write()[0])[1] + ";")


def ladder(names):
    n = len(names)
    parent = np.concatenate([[n], np.arange(n, 2 * n - 1), np.arange(n + 1, 2 * n - 1), [-1]])
    return Tree(tuple(names), parent, np.full(2 * n - 1, np.nan), True)


def taxa(n):
    return [f"t{number}" for number in range(1, n + 1)]


def below(tree):
    """The names under each node."""
    sets = [{name} for name in tree.names] + [set() for _ in tree.parent[len(tree) :]]
    for node, above in enumerate(tree.parent[:-1]):
        sets[above] |= sets[node]
    return [frozenset(members) for members in sets]


def as_group(members, among, rooted):
    """A clade as it is; a split as its side without the smallest name."""
    members = frozenset(members) & among
    return members if rooted or min(among) not in members else among - members


def groups_of(tree, rooted, among=None):
    """The clades or splits that not every tree on these taxa has."""
    among = frozenset(among or tree.names)
    groups = {as_group(members, among, rooted) for members in below(tree)}
    return {group for group in groups if 1 < len(group) < len(among) - (not rooted)}


def split_lengths(tree, among=None):
    among, lengths = frozenset(among or tree.names), {}
    for members, length in zip(below(tree)[:-1], tree.length, strict=False):
        if split := as_group(members, among, rooted=False):
            lengths[split] = lengths.get(split, 0) + length
    return lengths


def conflict(one, other):
    return bool(one & other and one - other and other - one)


def edges_between(tree, among):
    splits = split_lengths(tree, among)
    pairs = combinations(sorted(among), 2)
    return np.array([sum((a in split) != (b in split) for split in splits) for a, b in pairs])
