"""Which taxa two trees share, under which spellings, and which are in one tree only."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.model.editing import prune
from phylohac.model.names import in_name_order, match_names, near_miss
from phylohac.model.specimens import Scattered, described, one_tip_each
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints

Specimens = Mapping[str, str] | None
"""The taxon of each tip that shares one with other tips."""

FEWEST_TAXA = 4
MOST_NEAR_MISSES = 20
PAIRS_TO_SEARCH = 50_000
RENAMING = "If they name the same taxa differently, give a table of old and new names to --map."


class TooFewSharedError(InputError):
    """Among many trees, such a one can be passed over."""


@dataclass(frozen=True, eq=False)
class Ledger:
    """The taxa of a tree beside those of a reference. Lists of names are in name order."""

    tree_names: tuple[str, ...]
    reference_names: tuple[str, ...]
    tree_tips: Ints
    reference_tips: Ints
    """The shared taxa in each, from the reference's left to its right."""
    scattered: Collection[str] = ()
    """The taxa that the tree had, but in several tips that formed no clade."""

    @cached_property
    def only_in_tree(self) -> list[str]:
        return _all_but(self.tree_names, self.tree_tips)

    @cached_property
    def only_in_reference(self) -> list[str]:
        absent = _all_but(self.reference_names, self.reference_tips)
        had = set(match_names(list(self.scattered), absent).tolist())
        return [name for at, name in enumerate(absent) if at not in had]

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


def _all_but(names: tuple[str, ...], tips: Ints) -> list[str]:
    return in_name_order([names[at] for at in np.delete(np.arange(len(names)), tips).tolist()])


def merge_specimens(
    trees: Sequence[Tree], specimens: Specimens
) -> tuple[list[Tree], list[Scattered]]:
    """Each tree with one tip for a taxon's specimens, and the taxa that it had to leave out."""
    if not specimens:
        return list(trees), [{} for _ in trees]
    merged = [one_tip_each(tree, [specimens.get(x, x) for x in tree.names]) for tree in trees]
    scattered = [own for _, own in merged]
    if taxa := {taxon: tips for own in scattered[::-1] for taxon, tips in own.items()}:
        where = f"from {counted(sum(map(bool, scattered)), 'tree')} " * (len(trees) > 1)
        note(
            "scattered-tips",
            f"the comparison leaves out {where}{counted(len(taxa), 'taxon', 'taxa')} whose tips "
            f"form no clade: {described({x: taxa[x] for x in in_name_order(list(taxa))})}.",
        )
    return [tree for tree, _ in merged], scattered


def pruned_reference(reference: Tree, tips: Ints) -> Tree:
    """Without a root, one of the two clades at the top would be dissolved, and lose its name."""
    keeps_top = reference.rooted or bool(clade_names(reference))
    return prune(reference.changed(rooted=keeps_top), tips).changed(rooted=reference.rooted)


def clade_names(tree: Tree) -> Mapping[int, str]:
    """The tree's labels, unless they are support values."""
    return {} if tree.support_labels else tree.labels


def match_taxa(tree: Tree, reference: Tree, scattered: Collection[str] = ()) -> Ledger:
    """Pair the tips of two trees."""
    found = match_names(reference.names, tree.names)
    tips = reference.walk.tip_order
    tips = tips[found[tips] >= 0]
    ledger = Ledger(tree.names, reference.names, found[tips], tips, scattered)
    if len(tips) < FEWEST_TAXA:
        hints = [f"{own} may be {other}" for own, other in ledger.near_misses.items()]
        raise TooFewSharedError(
            f"a comparison needs {FEWEST_TAXA} shared taxa, but there "
            f"{'is' if len(tips) == 1 else 'are'} {len(tips)}.\n"
            f"{tree.name or 'The tree'} has {listing(in_name_order(tree.names))}.\n"
            f"The reference has {listing(in_name_order(reference.names))}.\n"
            + (f"{listing(hints, 2)}.\n" if hints else "")
            + (f"The tips of {listing(list(scattered))} form no clade.\n" if scattered else "")
            + RENAMING
        )
    return ledger
