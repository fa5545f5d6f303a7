"""Gene concordance (Minh et al. 2020): which of many trees can judge a branch, and which have it.

A gene tree is *decisive* for a branch when it has a taxon from each of the subtrees next to the
branch, and *concordant* when it also has the branch's split, on its own taxa.

Number a gene's taxa from the left of the species tree to its right. Each split of the species tree
is then a run of numbers, and a clade of the gene tree can match one only if it is a run too.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from phylohac.analyse.treesets.rerooting import root_on_tip
from phylohac.analyse.treesets.splits import index_splits
from phylohac.errors import InputError, counted, listing, note
from phylohac.model.editing import unroot
from phylohac.model.names import match_names
from phylohac.model.pooling import GeneTaxa
from phylohac.model.sides import chosen_below
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Bools, Floats, Ints
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.progress import stage


class Concordance(NamedTuple):
    """The trees that are decisive and concordant for the branch above each node, by weight."""

    tree: Tree
    decisive: Floats
    concordant: Floats

    @property
    def factors(self) -> Floats:
        """100 x concordant / decisive; NaN where no tree is decisive, as at a tip."""
        return 100 * self.concordant / np.where(self.decisive > 0, self.decisive, np.nan)

    def on(self, tree: Tree) -> "Concordance":
        """The counts for the nodes of another tree with the same splits."""
        splits = index_splits([self.tree, tree], rooted=False)
        by_split = np.zeros((2, len(splits) + 1))  # The last entry takes the roots.
        by_split[:, splits.of(0)] = self.decisive, self.concordant
        return Concordance(tree, *by_split[:, splits.of(1)])

    @property
    def supported(self) -> Tree:
        """The tree with the factors in place of any support that it had."""
        old = self.tree.support_labels
        labels = {node: label for node, label in self.tree.labels.items() if node not in old}
        return self.tree.changed(support=self.factors, first_support=None, labels=labels)


def concordance(tree: Tree, genes: Sequence[Tree], pool: GeneTaxa) -> Concordance:
    """`pool` holds the genes' taxa. Each gene takes time linear in the size of both trees."""
    tip_of = match_names(pool.names, tree.names)
    _note_unshared(tree, pool.names, tip_of)
    whole = unroot(tree)
    decisive, concordant = np.zeros((2, len(whole.parent)))
    # The lightest first, so that the sums are the same for any order of trees.
    order = sorted(range(len(genes)), key=lambda at: genes[at].weight)
    mark = prepared(_mark_runs, 8 * sum(len(gene.parent) for gene in genes))
    with stage("Counting concordant trees", len(genes)) as advance:
        for at in order:
            gene, tips = genes[at], tip_of[pool.places[at]]
            if len(nodes := np.flatnonzero(is_decided(whole, tips[tips >= 0], rooted=False))):
                decisive[nodes] += gene.weight
                concordant[nodes[_has_splits(whole, nodes, gene, tips, mark)]] += gene.weight
            advance(1)
    return Concordance(whole, decisive, concordant).on(tree)


def is_decided(tree: Tree, tips: Ints, rooted: bool) -> Bools:
    """For each node, whether these tips come from every subtree at both ends of its inner branch.

    No node may have a single child. Unless `rooted`, the branches of a root with two are one.
    """
    held, above = chosen_below(tree, tips), tree.parent[:-1]
    is_complete = held < len(tips)  # The subtree toward the root has a taxon.
    is_complete[-1] = True
    is_complete[above[held[:-1] == 0]] = False
    decided = np.append(is_complete[:-1] & is_complete[above], False)
    decided[: len(tree)] = False
    if not rooted and len(top := tree.walk.children_of(tree.root)) == 2:
        decided[top] = decided[top].all()
    return decided


def _has_splits(
    tree: Tree, nodes: Ints, gene: Tree, tips: Ints, mark: Callable[..., None]
) -> Bools:
    """`tips` gives the tree's tip for each of the gene's, or -1. `mark` is `_mark_runs`."""
    walk, is_held = tree.walk, np.zeros(len(tree) + 1, np.bool_)
    is_held[tips] = True
    before = np.append(0, np.cumsum(is_held[walk.tip_order]))
    numbers, count = np.where(tips >= 0, before[walk.first[tips]], -1), before[-1]
    stop_from, start_to = np.zeros((2, count + 1), np.int64)
    mark(gene.parent, numbers, int((numbers == 0).argmax()), stop_from, start_to)
    start, stop = before[walk.first[nodes]], before[walk.first[nodes] + walk.size[nodes]]
    # A split goes by its side without taxon 0.
    start, stop = np.where(start > 0, start, stop), np.where(start > 0, stop, count)
    found: Bools = (stop_from[start] == stop) | (start_to[stop] == start)
    return found


def _note_unshared(tree: Tree, names: Sequence[str], tip_of: Ints) -> None:
    absent = sorted(np.delete(np.array(tree.names, dtype=object), tip_of[tip_of >= 0]))
    extra = [names[at] for at in np.flatnonzero(tip_of < 0).tolist()]
    if len(absent) == len(tree):
        raise InputError(
            f"the tree has {listing(absent, 3)}, but the trees that should support it have none "
            f"of those: they have {listing(extra, 3)}.\n"
            "If they name the same taxa differently, use --map or --name-pattern."
        )
    if absent:
        note(
            "unshared-taxa",
            f"no supporting tree has {listing(absent, 3)}, so the branches next to "
            f"{'it' if len(absent) == 1 else 'them'} may get no support.",
        )
    if extra:
        note(
            "pruned-taxa",
            f"the support leaves out {counted(len(extra), 'taxon', 'taxa')} that the tree lacks: "
            f"{listing(extra, 3)}.",
            routine=True,
        )


@kernel
def _mark_runs(parent: Ints, numbers: Ints, origin: int, stop_from: Ints, start_to: Ints) -> None:
    """Record the longest run from each start, and to each stop, among the sides without `origin`.

    A tip numbered -1 does not count. No run is lost: were it inside a longer one with its start
    and another with its stop, those two would overlap, which the clades of one tree cannot.
    """
    nodes = len(parent) + 1
    above = np.empty(nodes, np.int64)
    root_on_tip(parent, origin, above, np.empty(nodes - 1, np.int64))
    start, stop, size = np.full(nodes, nodes), np.zeros(nodes, np.int64), np.zeros(nodes, np.int64)
    for node in range(nodes - 1):
        if node < len(numbers):
            if numbers[node] >= 0:
                start[node], stop[node], size[node] = numbers[node], numbers[node] + 1, 1
        elif size[node] == stop[node] - start[node]:
            stop_from[start[node]], start_to[stop[node]] = stop[node], start[node]
        up = above[node]
        start[up], stop[up] = min(start[up], start[node]), max(stop[up], stop[node])
        size[up] += size[node]
