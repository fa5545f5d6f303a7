"""Rogue taxa: those whose removal takes the most conflict out of two trees.

Removing a clade S that both trees have changes the comparison only where both Y and Y + S are
clades, of the same tree or of different ones. Every such pair is a node with its parent, or a
node with its cover in the other tree, so one pass finds the gain from every S at once.
"""

from typing import NamedTuple

import numpy as np

from phylohac.analyse.conflicts import Facing, face, hung_from
from phylohac.analyse.editing import prune, unroot
from phylohac.analyse.ledger import in_name_order
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints
from phylohac.runtime.progress import stage

MOST_ROGUES = 10
ONE_INTERCHANGE = 2
"""The conflicts that swapping two neighbours makes. They are no reason to blame a whole clade."""


class Rogue(NamedTuple):
    taxa: tuple[str, ...]
    """One taxon, or a clade that moved as a whole."""
    gain: int
    """How many fewer splits of the two trees conflict without it, once those before it are gone."""
    left: int
    """How many still conflict."""
    alternatives: tuple[str, ...]
    """Single taxa whose removal instead would settle as much of the same conflict."""

    @property
    def description(self) -> str:
        first, size = self.taxa[0], len(self.taxa)
        return "+".join(self.taxa) if size <= 2 else f"{first}'s clade of {size:,}"


class _Survey(NamedTuple):
    conflicts: int
    gains: Ints
    """From removing each tip."""
    best: Ints
    """The tips to remove; none if nothing gains."""


def find_rogues(tree: Tree, reference: Tree) -> list[Rogue]:
    """Remove the worst taxon or clade, and look again, up to `MOST_ROGUES` times.

    The trees have the same tips under the same numbers. Each turn takes n log n time. Splits that
    a polytomy leaves open are no conflict; without polytomies, the gain is the fall in RF.
    """
    tree, reference = unroot(tree), unroot(reference)
    rogues: list[Rogue] = []
    before = _survey(tree, reference)
    with stage("Rogue taxa", MOST_ROGUES) as advance:
        while len(before.best) and len(rogues) < MOST_ROGUES:
            names, kept = tree.names, np.delete(np.arange(len(tree)), before.best)
            tree, reference = prune(tree, kept), prune(reference, kept)
            after = _survey(tree, reference)
            gain = before.conflicts - after.conflicts
            equals = kept[(before.gains[kept] == gain) & (after.gains == 0)]
            taxa, alternatives = _sorted(names, before.best), _sorted(names, equals)
            rogues.append(Rogue(taxa, gain, after.conflicts, alternatives))
            before = after
            advance(1)
    return rogues


def _sorted(names: tuple[str, ...], tips: Ints) -> tuple[str, ...]:
    return tuple(in_name_order([names[tip] for tip in tips.tolist()]))


def _survey(tree: Tree, reference: Tree) -> _Survey:
    n = len(tree)
    gains, best, best_score = np.zeros(n, dtype=np.int64), np.arange(0), (0.0, 0)
    # Whatever holds the tip that the trees hang from cannot be judged, so hang them from two.
    for anchor in reference.walk.tip_order[[0, n // 2]].tolist():
        near, far = face(hung_from(reference, anchor)[0], hung_from(tree, anchor)[0])
        conflicts = int((near.rival >= 0).sum() + (far.rival >= 0).sum())
        if not conflicts:
            break
        gain = _gains(near, far)
        gains = np.maximum(gains, gain[:n])
        walk = near.tree.walk
        whole = (walk.size <= n // 4) & (gain > ONE_INTERCHANGE)
        # Twice the taxa must earn one more share of gain, or large clades would hide the rogues.
        each = np.where(whole | (walk.size == 1), gain / (1 + np.log2(walk.size)), 0.0)
        tied = np.flatnonzero(each == each.max())
        node = tied[np.lexsort([walk.first[tied], walk.size[tied]])[0]]
        if each[node] and (score := (each[node], -walk.size[node])) > best_score:
            best, best_score = walk.tips_of(node), score
    if len(best) == 1:
        best = np.array([gains.argmax()])
    return _Survey(conflicts, gains, best)


def _gains(near: Facing, far: Facing) -> Ints:
    """For each shared clade S of `near`, conflicts that go with it; without polytomies, all."""
    gain = np.zeros(len(near.cover), dtype=np.int64)
    for removed, amounts in _beside_a_sibling(near), _short_of_its_cover(near, far):
        np.add.at(gain, removed, amounts)
    for removed, amounts in _beside_a_sibling(far), _short_of_its_cover(far, near):
        np.add.at(gain, far.cover[removed], amounts)
    return gain


def _beside_a_sibling(near: Facing) -> tuple[Ints, Ints]:
    """Without S, its only sibling Y and their parent are one clade, and one conflict at most."""
    walk, conflict = near.tree.walk, near.rival >= 0
    forks = np.flatnonzero(np.diff(walk.child_start) == 2)
    left, right = (walk.children[walk.child_start[forks] + side] for side in (0, 1))
    removed, sibling, above = np.append(left, right), np.append(right, left), np.tile(forks, 2)
    # A shared parent is the sibling's cover, and is counted as that.
    counted = near.shared[removed] & ~near.shared[above]
    return removed[counted], (conflict[sibling] | conflict[above])[counted].astype(np.int64)


def _short_of_its_cover(near: Facing, far: Facing) -> tuple[Ints, Ints]:
    """Without S, a clade Y and the other tree's Y + S are the same, and neither is a conflict."""
    walk, across, n = near.tree.walk, far.tree.walk, len(near.tree)
    nodes = np.flatnonzero(~near.shared)
    cover, first, size = near.cover[nodes], walk.first[nodes], walk.size[nodes]
    # If what Y lacks is a run of `near`'s tips, the sum of their places says where it begins.
    sums = np.append(0, np.cumsum(walk.first[across.tip_order]))
    lacks = across.size[cover] - size
    total = sums[across.first[cover] + across.size[cover]] - sums[across.first[cover]]
    begins = (total - size * first - size * (size - 1) // 2 - lacks * (lacks - 1) // 2) // lacks
    shared = np.flatnonzero(near.shared)
    keys = walk.first[shared] * (n + 1) + walk.size[shared]
    order = np.argsort(keys)
    at = np.searchsorted(keys[order], begins * (n + 1) + lacks)
    removed = shared[order[np.minimum(at, len(order) - 1)]]
    place = across.first[near.cover[removed]] - across.first[cover]
    exact = (
        (walk.size[removed] == lacks)
        & (place >= 0)
        & (place + lacks <= across.size[cover])
        & ((walk.first[removed] + lacks <= first) | (walk.first[removed] >= first + size))
    )
    gain = (near.rival[nodes] >= 0).astype(np.int64) + (far.rival[cover] >= 0)
    return removed[exact], gain[exact]
