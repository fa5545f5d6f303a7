"""What many trees make of each clade of one reference, although their taxa differ."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from phylohac.analyse.compare.clades import MOST_LISTED_TAXA, Clade
from phylohac.analyse.compare.conflicts import RECOVERED, STATUSES, Side, sides_of
from phylohac.analyse.compare.result import Comparison
from phylohac.analyse.compare.taxa import pruned_reference
from phylohac.analyse.treesets.concordance import Concordance, is_decided
from phylohac.formats.tables.columns import Columns, in_one_cell
from phylohac.model.sides import sum_below
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats, Ints

NOT_JUDGED = -1


class Recovery(NamedTuple):
    """What each tree makes of each clade of the reference, on the taxa that any of them has."""

    side: Side
    status: Ints
    """A row for each tree, a column for each of `side.nodes`. A tree judges a clade if it has a
    taxon from each subtree next to its branch and, where only a root can make it, a root."""

    def clade(self, column: int) -> Clade:
        return Clade(self.side, int(self.side.nodes[column]))

    def trees_with(self, status: int) -> Ints:
        """For each clade, the trees that give it this status."""
        return np.asarray((self.status == status).sum(axis=0))

    @property
    def decisive(self) -> Ints:
        """For each clade, the trees that judge it."""
        return len(self.status) - self.trees_with(NOT_JUDGED)

    def records(self) -> list[dict[str, Any]]:
        """Plain data for each clade."""
        counts = np.array([self.trees_with(status) for status in range(len(STATUSES))]).T.tolist()
        return [
            {"size": clade.size, "taxa": _listed(clade), "label": clade.label}
            | dict(zip(STATUSES, trees, strict=True))
            | {"decisive": sum(trees), "concordance": _factor(trees[RECOVERED], sum(trees))}
            for clade, trees in zip(map(self.clade, range(len(counts))), counts, strict=True)
        ]


class Judging:
    """The reference on the taxa that any tree has, ready to be set against each."""

    def __init__(self, comparisons: Sequence[Comparison]) -> None:
        whole = comparisons[0].whole_reference
        is_used = np.zeros(len(whole), np.bool_)
        for comparison in comparisons:
            is_used[comparison.ledger.reference_tips] = True
        used = whole.walk.tip_order[is_used[whole.walk.tip_order]]
        self._tip_of = np.zeros(len(whole), np.int64)
        self._tip_of[used] = np.arange(len(used))
        rooted = any(comparison.rooted for comparison in comparisons)
        self.side = _own_side(pruned_reference(whole, used), rooted)
        self._starts = _run_starts(self.side.tree)

    def statuses(self, comparison: Comparison) -> Ints:
        """One row of `Recovery.status`. A branch that it can decide is one of its own reference."""
        tree, nodes, own = self.side.tree, self.side.nodes, comparison.side
        tips = self._tip_of[comparison.ledger.reference_tips]
        is_judged = is_decided(tree, tips, comparison.rooted)[nodes]
        start = self._starts[nodes[is_judged]]
        start, stop = np.searchsorted(tips, [start, start + tree.walk.size[nodes[is_judged]]])
        keys = _run_starts(own.tree) * len(tips) + own.tree.walk.size
        order = np.argsort(keys)
        same = order[np.searchsorted(keys, start * len(tips) + stop - start, sorter=order)]
        row = np.full(len(nodes), NOT_JUDGED)
        row[is_judged] = own.status[same]
        return row


def branch_table(found: Concordance) -> Columns:
    """A row for each inner branch, from the root down, with the trees that decide and have it."""
    found = found.on(pruned_reference(found.tree, np.arange(len(found.tree))))
    side = _own_side(found.tree, rooted=False)
    nodes = side.nodes
    clades = [Clade(side, node) for node in nodes.tolist()]
    decisive, concordant = _as_counts(found.decisive[nodes]), _as_counts(found.concordant[nodes])
    return {
        "clade": [clade.description for clade in clades],
        "size": [clade.size for clade in clades],
        "decisive": decisive,
        "concordant": concordant,
        "support": list(map(_factor, concordant, decisive)),
        "taxa": [in_one_cell(_listed(clade) or ()) or None for clade in clades],
    }


def _own_side(tree: Tree, rooted: bool) -> Side:
    """It lists and describes the tree's clades, with no other tree to judge them."""
    return sides_of(tree, tree, rooted)[0]


def _run_starts(tree: Tree) -> Ints:
    """The lowest tip under each node, where each node's tips have consecutive numbers."""
    total, size = sum_below(tree, np.arange(len(tree))), tree.walk.size
    starts: Ints = (total - size * (size - 1) // 2) // size
    return starts


def _listed(clade: Clade) -> list[str] | None:
    return clade.taxa if clade.size <= MOST_LISTED_TAXA else None


def _as_counts(weights: Floats) -> list[float]:
    return list((weights if (weights % 1).any() else weights.astype(np.int64)).tolist())


def _factor(concordant: float, decisive: float) -> float | None:
    return 100 * concordant / decisive if decisive else None
