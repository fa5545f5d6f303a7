"""What a comparison comes to, in a few plain sentences."""

from collections.abc import Sequence

import numpy as np

from phylohac.analyse.compare.clades import Clade, describe, dispute
from phylohac.analyse.compare.conflicts import (
    CONTRADICTED,
    RECOVERED,
    UNRESOLVED,
    WELL_SUPPORTED,
    Side,
)
from phylohac.analyse.compare.rogues import Rogue
from phylohac.errors import counted, listing

# The share of the reference's judged splits that are recovered, and what to call it.
AGREEMENT = (0.8, "mostly agree"), (0.5, "partly agree"), (0.0, "differ widely")
FEW_ROGUES = 3


def verdict_on(reference: Side, unrooted: Side, rogues: Sequence[Rogue]) -> str:
    """`reference` is the reference's side as compared, and `unrooted` its side split by split."""
    if not reference.count(CONTRADICTED):
        return _without_conflict(reference)
    if not unrooted.count(CONTRADICTED):
        return _about_the_root(reference, unrooted)
    opening = f"The trees {_agreement(unrooted, rogues)}: {_tally(reference, unrooted)}."
    return " ".join(filter(None, [opening, _blame(rogues), _firmness(reference)]))


def group_word(side: Side) -> str:
    return "clade" if side.rooted else "split"


def _are_same(side: Side) -> bool:
    return side.count(RECOVERED) == len(side.nodes) == len(side.other.nodes)


def _without_conflict(reference: Side) -> str:
    word, total = group_word(reference), len(reference.nodes)
    if not total and not len(reference.other.nodes):
        return f"Neither tree has any {word}, so there is nothing to compare."
    if _are_same(reference):
        if reference.rooted:
            return "The trees are the same, root included."
        return "The unrooted trees are the same."
    lacks, adds = reference.count(UNRESOLVED), reference.other.count(UNRESOLVED)
    parts = []
    if lacks:
        parts.append(f"leaves {lacks:,} of the reference's {counted(total, word)} unresolved")
    elif total:
        parts.append(f"recovers every {word} of the reference")
    if adds:
        parts.append(f"has {counted(adds, word)} where the reference has a polytomy")
    return f"The trees do not conflict: the tree {', and '.join(parts)}."


def _about_the_root(reference: Side, unrooted: Side) -> str:
    tree, names = reference.other, reference.tree.names
    disputed = tree.nodes[tree.status[tree.nodes] == CONTRADICTED]
    clade = Clade(tree, int(disputed[tree.size[disputed].argmin()]))
    pivot, partner, _ = dispute(clade, rooted=True)
    verb = "pairs" if clade.size == 2 else "groups"
    opening = (
        "The unrooted trees are the same and only the root differs"
        if _are_same(unrooted)
        else "The unrooted trees do not conflict, but the root differs"
    )
    return (
        f"{opening}: the tree {verb} {describe(names, pivot)} with {describe(names, partner)}, "
        "and the reference does not."
    )


def _agreement(unrooted: Side, rogues: Sequence[Rogue]) -> str:
    agreed, denied = unrooted.count(RECOVERED), unrooted.count(CONTRADICTED)
    moved = sum(len(rogue.taxa) for rogue in rogues)
    # One taxon that moved far can contradict every split on its way.
    explained = 0 < len(rogues) <= min(FEW_ROGUES, denied - 1) and not rogues[-1].left
    if explained and 4 * moved <= len(unrooted.tree):
        return f"agree but for {counted(moved, 'taxon', 'taxa')}"
    return next(words for least, words in AGREEMENT if agreed >= least * (agreed + denied))


def _tally(reference: Side, unrooted: Side) -> str:
    total = counted(len(reference.nodes), group_word(reference))
    parts = [f"recovers {reference.count(RECOVERED):,}"]
    if unresolved := reference.count(UNRESOLVED):
        parts.append(f"leaves {unresolved:,} unresolved")
    parts.append(f"contradicts {reference.count(CONTRADICTED):,}")
    by_root = int(((reference.status == CONTRADICTED) & (unrooted.status != CONTRADICTED)).sum())
    root = f" ({by_root:,} only because the root differs)" if by_root else ""
    return f"of the reference's {total}, the tree {listing(parts)}{root}"


def _blame(rogues: Sequence[Rogue]) -> str:
    """Name the rogues if a few of them account for half the conflict or more."""
    if not rogues:
        return "No single taxon causes this."
    total, last = rogues[0].gain + rogues[0].left, rogues[:FEW_ROGUES][-1]
    if last.left:
        last = next((rogue for rogue in rogues[:FEW_ROGUES] if 2 * rogue.left <= total), last)
    if 2 * last.left > total:
        return "The conflict is spread over many taxa."
    taxa = listing([rogue.description for rogue in rogues[: rogues.index(last) + 1]])
    if len(rogues) == len(last.taxa) == 1 and not last.left and last.alternatives:
        choices = [*last.taxa, *last.alternatives]
        taxa = (
            f"either {' or '.join(choices)}"
            if len(choices) == 2
            else f"any one of {listing(choices)}"
        )
    if not last.left:
        return f"Without {taxa}, the unrooted trees do not conflict."
    return f"Without {taxa}, the splits in conflict fall from {total:,} to {last.left:,}."


def _firmness(reference: Side) -> str:
    sides = {"the tree": reference.other, "the reference": reference}
    supported = [name for name, side in sides.items() if not np.isnan(side.support).all()]
    if not supported:
        return ""
    where = "both trees" if len(supported) == 2 else supported[0]
    firm = int(reference.firm[reference.nodes].sum())
    subject = {0: "No conflict has", 1: "One conflict has"}.get(firm, f"{firm:,} conflicts have")
    return f"{subject} support of {WELL_SUPPORTED} or more in {where}."
