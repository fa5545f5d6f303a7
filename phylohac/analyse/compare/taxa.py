"""Which taxa two trees share, under which spellings, and which are in one tree only."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phylohac.errors import InputError, listing
from phylohac.model.names import match_names, name_order, near_miss
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints

FEWEST_TAXA = 4
MOST_NEAR_MISSES = 20
PAIRS_TO_SEARCH = 50_000
RENAMING = "If they name the same taxa differently, give a table of old and new names to --map."


@dataclass(frozen=True, eq=False)
class Ledger:
    """The taxa of a tree beside those of a reference. Lists of names are in name order."""

    tree_names: tuple[str, ...]
    reference_names: tuple[str, ...]
    tree_tips: Ints
    reference_tips: Ints
    """The shared taxa in each, from the reference's left to its right."""

    @cached_property
    def only_in_tree(self) -> list[str]:
        return _all_but(self.tree_names, self.tree_tips)

    @cached_property
    def only_in_reference(self) -> list[str]:
        return _all_but(self.reference_names, self.reference_tips)

    @cached_property
    def respelled(self) -> dict[str, str]:
        """The reference's name for each shared taxon that the tree names otherwise."""
        tips = zip(self.tree_tips.tolist(), self.reference_tips.tolist(), strict=True)
        pairs = ((self.tree_names[own], self.reference_names[other]) for own, other in tips)
        differing = {own: other for own, other in pairs if own != other}
        return {own: differing[own] for own in in_name_order(list(differing))}

    @cached_property
    def near_misses(self) -> dict[str, str]:
        """For some names in the tree only, a like one in the reference only. None is used."""
        few, many = sorted([self.only_in_tree, self.only_in_reference], key=len)
        searched = min(MOST_NEAR_MISSES, max(1, PAIRS_TO_SEARCH // max(1, len(many))))
        found = {name: like for name in few[:searched] if (like := near_miss(name, many))}
        return found if few is self.only_in_tree else {like: name for name, like in found.items()}


def in_name_order(names: Sequence[str]) -> list[str]:
    return [names[at] for at in name_order(names).tolist()]


def _all_but(names: tuple[str, ...], tips: Ints) -> list[str]:
    return in_name_order([names[at] for at in np.delete(np.arange(len(names)), tips).tolist()])


def match_taxa(tree: Tree, reference: Tree) -> Ledger:
    """Pair the tips of two trees."""
    found = match_names(reference.names, tree.names)
    tips = reference.walk.tip_order
    tips = tips[found[tips] >= 0]
    ledger = Ledger(tree.names, reference.names, found[tips], tips)
    if len(tips) < FEWEST_TAXA:
        hints = [f"{own} may be {other}" for own, other in ledger.near_misses.items()]
        raise InputError(
            f"a comparison needs {FEWEST_TAXA} shared taxa, but there "
            f"{'is' if len(tips) == 1 else 'are'} {len(tips)}.\n"
            f"{tree.name or 'The tree'} has {listing(in_name_order(tree.names))}.\n"
            f"The reference has {listing(in_name_order(reference.names))}.\n"
            + (f"{listing(hints, 2)}.\n" if hints else "")
            + RENAMING
        )
    return ledger
