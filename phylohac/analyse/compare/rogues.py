"""Rogue taxa: those whose removal takes the most conflict out of two trees.

Removing a clade S that both trees have changes the comparison only where both Y and Y + S are
clades, of the same tree or of different ones. Every such pair is a node with its parent, or a
node with its cover in the other tree, so one pass finds the gain from every S at once.
"""

from typing import NamedTuple

import numpy as np

from phylohac.analyse.compare.conflicts import Facing, face, rooted_on_tip
from phylohac.model.editing import prune, unroot
from phylohac.model.names import in_name_order
from phylohac.model.tree import Tree
from phylohac.model.walk import Walk
from phylohac.runtime.arrays import Bools, Ints
from phylohac.runtime.kernels import kernel, prepared, walking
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


class _Gains(NamedTuple):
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
    before = _gains_of_removal(tree, reference)
    with stage("Rogue taxa", MOST_ROGUES) as advance:
        while len(before.best) and len(rogues) < MOST_ROGUES:
            names, kept = tree.names, np.delete(np.arange(len(tree)), before.best)
            tree, reference = prune(tree, kept), prune(reference, kept)
            after = _gains_of_removal(tree, reference)
            gain = before.conflicts - after.conflicts
            equals = kept[(before.gains[kept] == gain) & (after.gains == 0)]
            taxa, alternatives = _sorted(names, before.best), _sorted(names, equals)
            rogues.append(Rogue(taxa, gain, after.conflicts, alternatives))
            before = after
            advance(1)
    return rogues


def _sorted(names: tuple[str, ...], tips: Ints) -> tuple[str, ...]:
    return tuple(in_name_order([names[tip] for tip in tips.tolist()]))


def _gains_of_removal(tree: Tree, reference: Tree) -> _Gains:
    n = len(tree)
    gains, best, best_score = np.zeros(n, dtype=np.int64), np.arange(0), (0.0, 0)
    # Whatever holds the tip that the trees hang from cannot be judged, so hang them from two.
    for anchor in reference.walk.tip_order[[0, n // 2]].tolist():
        near, far = face(rooted_on_tip(reference, anchor)[0], rooted_on_tip(tree, anchor)[0])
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
    return _Gains(conflicts, gains, best)


def _gains(near: Facing, far: Facing) -> Ints:
    """For each shared clade S of `near`, conflicts that go with it; without polytomies, all."""
    gain, back = (np.zeros(len(side.cover), dtype=np.int64) for side in (near, far))
    add = prepared(_add_gains, 10 * len(gain))
    for own, other, total in (near, far, gain), (far, near, back):
        add(own.tree.walk, own.cover, own.shared, own.rival, other.tree.walk, other.rival, total)
    gain[far.cover[far.shared]] += back[far.shared]
    return gain


@walking
def _add_gains(
    walk: Walk, cover: Ints, shared: Bools, rival: Ints, across: Walk, far_rival: Ints, gain: Ints
) -> None:
    """Credit each shared clade S with the conflicts that its removal settles at unshared nodes."""
    ends, sums = _clades_by_an_end(walk), np.zeros(len(walk.tip_order) + 1, np.int64)
    for at in range(len(walk.tip_order)):
        sums[at + 1] = sums[at] + walk.first[across.tip_order[at]]
    for node in range(len(cover)):
        if shared[node]:
            continue
        # Without S, its only sibling and their parent are one clade, and one conflict at most.
        start = walk.child_start[node]
        if walk.child_start[node + 1] == start + 2:
            for side in range(2):
                removed, sibling = walk.children[start + side], walk.children[start + 1 - side]
                if shared[removed] and (rival[sibling] >= 0 or rival[node] >= 0):
                    gain[removed] += 1
        # Without S, a clade Y and the other tree's Y + S are the same, and neither is a conflict.
        low, width = across.first[cover[node]], across.size[cover[node]]
        first, size, lacks = walk.first[node], walk.size[node], width - walk.size[node]
        # If what Y lacks is a run of tips here, the sum of their places says where it begins.
        places = sums[low + width] - sums[low] - size * first - size * (size - 1) // 2
        begins = (places - lacks * (lacks - 1) // 2) // lacks
        removed = _clade_at(walk, ends, begins, lacks)
        if removed < 0 or not shared[removed] or first - lacks < begins < first + size:
            continue
        if low <= across.first[cover[removed]] <= low + width - lacks:
            gain[removed] += int(rival[node] >= 0) + int(far_rival[cover[node]] >= 0)


@kernel
def _clades_by_an_end(walk: Walk) -> Ints:
    """Day's table: row 1 has each first child by its last tip; row 0, others by their first."""
    ends = np.full((2, len(walk.tip_order)), -1)
    for node in range(len(walk.tip_order), len(walk.size)):
        eldest = walk.children[walk.child_start[node]]
        ends[1, walk.first[eldest] + walk.size[eldest] - 1] = eldest
        for at in range(walk.child_start[node] + 1, walk.child_start[node + 1]):
            ends[0, walk.first[walk.children[at]]] = walk.children[at]
    return ends


@kernel
def _clade_at(walk: Walk, ends: Ints, first: int, size: int) -> int:
    """The node whose tips are this run, or -1."""
    for node in ends[0, first], ends[1, first + size - 1]:
        if node >= 0 and walk.first[node] == first and walk.size[node] == size:
            return int(node)
    return -1
