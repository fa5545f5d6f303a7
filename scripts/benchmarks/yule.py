"""DNA simulated on a known tree of any size, and the share of its splits that a tree misses."""

import numpy as np
from alignments import BASES, CHANGES
from shapes import Generator, taxon_names

from phylohac.model.alignment import Alignment
from phylohac.model.tree import Tree

RATE_SIGMA = 0.6
GAMMA_SHAPE = 0.5


def yule_tree(n: int, height: float, rng: Generator) -> Tree:
    """A pure-birth tree with lognormal branch rates; `height` is in substitutions a site."""
    ages = np.cumsum(rng.exponential(1 / np.arange(n, 1, -1)))
    age = np.append(np.zeros(n), ages * height / ages[-1])
    lineages, parent = list(range(n)), np.full(2 * n - 1, -1)
    for node, draws in enumerate(rng.random((n - 1, 2)).tolist(), n):
        for draw in draws:
            at = int(draw * len(lineages))
            parent[lineages[at]], lineages[at] = node, lineages[-1]
            lineages.pop()
        lineages.append(node)
    length = (age[parent] - age) * rng.lognormal(-(RATE_SIGMA**2) / 2, RATE_SIGMA, len(age))
    length[-1] = np.nan
    return Tree(tuple(taxon_names(n)), parent, length, rooted=True)


def evolved(tree: Tree, sites: int, rng: Generator) -> Alignment:
    """Under K80, with two transitions for each transversion and gamma rates among sites."""
    rates = rng.gamma(GAMMA_SHAPE, size=sites)
    ends = np.cumsum(rng.poisson(tree.length[:-1] * sites))
    hit = rng.choice(sites, ends[-1], p=rates / rates.sum())
    change, starts = rng.choice(CHANGES, ends[-1]), np.append(0, ends)
    # An ancestor's sequence is kept in the row of its first tip.
    row = tree.walk.tip_order[tree.walk.first]
    bases = np.empty((len(tree), sites), np.uint8)
    bases[row[-1]] = rng.integers(4, size=sites)
    for node in range(tree.root, len(tree) - 1, -1):
        children = tree.walk.children_of(node)
        bases[row[children[1]]] = bases[row[node]]
        for child in children:
            span = slice(starts[child], ends[child])
            np.bitwise_xor.at(bases[row[child]], hit[span], change[span])
    letters = np.frombuffer(BASES, np.uint8)[bases]
    letters.flags.writeable = False
    return Alignment(tree.names, letters)


def wrong_splits(tree: Tree, truth: Tree) -> float:
    """The share of a binary tree's splits that are not the true tree's."""
    marks = np.random.default_rng(0).integers(2**63, size=len(truth)).tolist()
    mark_of = dict(zip(truth.names, marks, strict=True))

    def splits(of: Tree) -> set[int]:
        below = [mark_of[name] for name in of.names] + [0] * (len(of.parent) - len(of))
        for node, above in enumerate(of.parent[:-1].tolist()):
            below[above] ^= below[node]
        return {min(side, side ^ below[-1]) for side in below[:-1]}

    return len(splits(tree) - splits(truth)) / (len(truth) - 3)
