"""One clade or split of a comparison, and how to speak of it."""

from math import isnan
from typing import Any, NamedTuple

import numpy as np

from phylohac.analyse.compare.conflicts import STATUSES, Side
from phylohac.errors import listing
from phylohac.model.names import in_name_order
from phylohac.model.sides import sum_below
from phylohac.runtime.arrays import Bools, Ints

MOST_LISTED_TAXA = 1_000
MOST_NAMED_TAXA = 3


class Clade:
    """A clade of one tree, with what the other tree makes of it.

    When splits are compared it stands for a split: by the clade below the branch if that has a
    name or its tree is rooted, and otherwise by the smaller side.
    """

    __slots__ = "_side", "node"

    def __init__(self, side: Side, node: int) -> None:
        self._side, self.node = side, node

    @property
    def size(self) -> int:
        return int(self._side.size[self.node])

    @property
    def taxa(self) -> list[str]:
        """Its members in name order, listed anew on each use."""
        return self._side.names_of(self._tips)

    @property
    def status(self) -> str:
        """recovered, unresolved or contradicted."""
        return STATUSES[int(self._side.status[self.node])]

    @property
    def support(self) -> float | None:
        support = float(self._side.support[self.node])
        return None if isnan(support) else support

    @property
    def label(self) -> str | None:
        """What its tree calls it."""
        return None if self._is_turned else self._side.tree.labels.get(self.node)

    @property
    def contradicted_by(self) -> "Clade | None":
        """The other tree's smallest well-supported clade against it, or else its smallest."""
        rival = int(self._side.rival[self.node])
        return None if rival < 0 else Clade(self._side.other, rival)

    @property
    def description(self) -> str:
        """Its label, or its members if they are few, or else its two ends and a count."""
        if self.label:
            node, twin = self._side.twin or (-1, -1)
            if node == self.node and self._side.is_named[twin]:
                return f"{self.label} | {self._side.tree.labels[twin]}"
            return self.label
        names, size = self._side.tree.names, self.size
        if size <= MOST_NAMED_TAXA:
            return listing(self.taxa)
        if len(names) - size < MOST_NAMED_TAXA:
            return describe(names, self.members)
        return _by_its_ends(names, self._tips)

    @property
    def members(self) -> Bools:
        """Whether each of the shared taxa is in it."""
        members = np.zeros(len(self._side.tree), dtype=np.bool_)
        members[self._tips] = True
        return members

    @property
    def _is_turned(self) -> bool:
        return self.size != int(self._side.tree.walk.size[self.node])

    @property
    def _tips(self) -> Ints:
        walk = self._side.tree.walk
        if not self._is_turned:
            return walk.tips_of(self.node)
        first, order = walk.first[self.node], walk.tip_order
        return np.append(order[first + walk.size[self.node] :], order[:first])

    def __repr__(self) -> str:
        return f"<Clade {self.description}: {self.size:,} taxa, {self.status}>"


class Dispute(NamedTuple):
    """Why two clades conflict: one joins `pivot` to `own`, and the other joins it to `rival`."""

    pivot: Bools
    own: Bools
    rival: Bools


def dispute(clade: Clade, rooted: bool) -> Dispute:
    """The three sets of taxa behind a contradicted clade. Linear in the number of taxa."""
    rival = clade.contradicted_by
    assert rival is not None
    own, other = clade.members, rival.members
    # Either side of a split will do, so take the sides whose overlap is the smallest.
    sides = [(own, other)] if rooted else [(a, b) for a in (own, ~own) for b in (other, ~other)]
    own, other = min(sides, key=lambda pair: int((pair[0] & pair[1]).sum()))
    return Dispute(own & other, own & ~other, other & ~own)


def nearest_relatives(side: Side, taxa: Bools) -> tuple[Bools, float]:
    """The rest of the smallest clade or side that holds these taxa and more, and its support."""
    walk, n, count = side.tree.walk, len(taxa), int(taxa.sum())
    under = sum_below(side.tree, taxa)
    beyond = np.where((under == 0) & (not side.rooted), n - walk.size, 0)
    size = np.where(under == count, walk.size, beyond)[walk.preorder]
    node = walk.preorder[np.where(size > count, size, n + 1).argmin()]
    below = np.zeros(n, dtype=np.bool_)
    below[walk.tips_of(node)] = True
    return (below if under[node] else ~below) & ~taxa, float(side.support[node])


def describe(names: tuple[str, ...], members: Bools) -> str:
    """A set of taxa in a few words."""
    inside, outside = np.flatnonzero(members), np.flatnonzero(~members)
    if len(inside) > MOST_NAMED_TAXA > len(outside):
        return f"all but {listing(in_name_order([names[tip] for tip in outside]))}"
    if len(inside) <= MOST_NAMED_TAXA:
        return listing(in_name_order([names[tip] for tip in inside]))
    return _by_its_ends(names, inside)


def _by_its_ends(names: tuple[str, ...], tips: Ints) -> str:
    return f"{names[tips[0]]}, {names[tips[-1]]} and {len(tips) - 2:,} more"


def clades_of(side: Side) -> list[Clade]:
    return [Clade(side, node) for node in side.nodes.tolist()]


def clade_row(clade: Clade) -> tuple[str, int, str, float | None, str | None, float | None]:
    """Its description, size, status and support, then the description and support against it."""
    rival = clade.contradicted_by
    against, its_support = (rival.description, rival.support) if rival else (None, None)
    return clade.description, clade.size, clade.status, clade.support, against, its_support


def clade_records(side: Side) -> list[dict[str, Any]]:
    """Plain data for each clade; `contradicted_by` is an index among the other tree's clades."""
    index = {node: at for at, node in enumerate(side.other.nodes.tolist())}
    return [
        {
            "size": (size := clade.size),
            "taxa": clade.taxa if size <= MOST_LISTED_TAXA else None,
            "status": clade.status,
            "label": clade.label,
            "support": clade.support,
            "contradicted_by": index.get(rival),
        }
        for clade, rival in zip(clades_of(side), side.rival[side.nodes].tolist(), strict=True)
    ]
