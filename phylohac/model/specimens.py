"""Several tips that stand for one taxon, as the specimens of a species do."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from phylohac.errors import InputError, listing
from phylohac.model.editing import is_monophyletic, prune, with_names
from phylohac.model.names import in_name_order, name_order
from phylohac.model.tree import Tree

Scattered = dict[str, list[str]]
"""The taxa whose tips are no clade, each with those tips. Both are in name order."""


def one_tip_each(tree: Tree, taxa: Sequence[str]) -> tuple[Tree, Scattered]:
    """The tree of `taxa`, which gives one for each tip. About linear.

    Tips of one taxon that form a clade become the first of them by name. Otherwise they all go.
    """
    if len(set(taxa)) == len(taxa):
        return tree if tuple(taxa) == tree.names else with_names(tree, taxa), {}
    tips_of = defaultdict(list)
    for tip in name_order(tree.names).tolist():
        tips_of[taxa[tip]].append(tip)
    walk, kept, scattered = tree.walk, [], {}
    runs = set(zip(walk.first.tolist(), walk.size.tolist(), strict=True))
    for taxon, tips in tips_of.items():
        places = walk.first[tips]
        start = int(places.min())
        is_clade = places.max() - start < len(tips) and (start, len(tips)) in runs
        # Without a root it may be the far side of a branch, which holds the first tip or the last.
        is_outer = start == 0 or places.max() == len(tree) - 1
        if is_clade or (is_outer and is_monophyletic(tree, np.array(tips))):
            kept.append(tips[0])
        else:
            scattered[taxon] = [tree.names[tip] for tip in tips]
    scattered = {taxon: scattered[taxon] for taxon in in_name_order(list(scattered))}
    if not kept:
        raise InputError(
            "tips with one name are taken as one if they form a clade, but here none do: "
            f"{described(scattered)}.\nCheck the new names, or leave out the stray tips."
        )
    kept.sort()
    return with_names(prune(tree, np.array(kept)), [taxa[tip] for tip in kept]), scattered


def described(scattered: Scattered, most: int = 3) -> str:
    return listing([f"{taxon} ({listing(tips, 3)})" for taxon, tips in scattered.items()], most)
