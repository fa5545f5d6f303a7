"""A few taxa so far from the rest that they dwarf every other distance."""

import numpy as np

from phylohac.analyse.clusters.hierarchy import threshold_hierarchy
from phylohac.errors import listing, note
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints

# Rules of thumb. docs/choosing.md states them.
LEAST_JUMP = 20
MOST_REMOTE_SHARE = 0.2


def remote_tips(tree: Tree) -> Ints:
    """The tips that join the rest only after a great jump in merge distance, in name order."""
    hierarchy, most = threshold_hierarchy(tree), int(MOST_REMOTE_SHARE * len(tree))
    heights = hierarchy.heights[hierarchy.ks <= most + 1]
    jumps = np.flatnonzero((heights[1:] > 0) & (heights[:-1] >= LEAST_JUMP * heights[1:])) + 1
    for k in hierarchy.ks[jumps[::-1]].tolist():
        labels = hierarchy.labels(k)[hierarchy.order]
        outside: Ints = hierarchy.order[labels != np.bincount(labels).argmax()]
        if len(outside) <= most:
            return outside
    return np.empty(0, np.int64)


def note_remote_tips(tree: Tree) -> None:
    """For a drawing to scale, in which they leave the other branches no room."""
    if tree.has_lengths and len(tips := remote_tips(tree)):
        names = [tree.names[tip] for tip in tips.tolist()]
        note(
            "remote-taxa",
            f"{listing(names)} {'is' if len(names) == 1 else 'are'} so far from the rest that "
            "the other branches look flat.\nTo see them, use --exclude.",
        )
