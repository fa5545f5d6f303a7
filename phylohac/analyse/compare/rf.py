"""The Robinson-Foulds distance between every two of many trees.

Two trees differ by all their splits less twice those that they share. Splits that many trees have
are counted 64 at a time, as bits; a rare one goes straight to the few pairs that have it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phylohac.analyse.compare.taxa import (
    FEWEST_TAXA,
    RENAMING,
)
from phylohac.analyse.treesets.splits import SplitIndex, index_splits
from phylohac.errors import InputError, counted, listing, note
from phylohac.measure.counts import count_ones
from phylohac.model.condensed import empty_condensed, row_after, row_spans
from phylohac.model.editing import evidence_in, prune
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import distinct_names, in_name_order, match_names, name_order
from phylohac.model.tree import Tree
from phylohac.model.units import Units
from phylohac.runtime.arrays import Floats, Ints, Words
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import map_tasks

COMMON_SHARE = 1 / 32
WORDS_A_TASK = 50_000_000


class _Index(NamedTuple):
    """Trees go by their place in name order."""

    total: Ints
    """Each tree's number of splits."""
    bits: Words
    """A row for every 64 common splits, a column for each tree."""
    holders: Ints
    """The trees that have each rare split, ascending, with -1 after each run."""
    entries: Ints
    entry_start: Ints
    """Tree t stands in `holders` at `entries[entry_start[t] : entry_start[t + 1]]`."""


def rf_matrix(
    trees: Sequence[Tree],
    *,
    rooted: bool = False,
    collapse: float | None = None,
    keep_zero: bool = False,
) -> DistanceMatrix:
    """On the taxa that all trees have. Each tree goes by its name, or else its number from 1."""
    if not trees:
        raise InputError("there are no trees to compare.")
    names = distinct_names([tree.name for tree in trees])
    if rooted and (bare := [name for name, t in zip(names, trees, strict=True) if not t.rooted]):
        raise InputError(
            f"rooted distances need rooted trees, but there is no root in {listing(bare)}.\n"
            "Root them first, or leave out --rooted."
        )
    order = name_order(names) if any(tree.name for tree in trees) else np.arange(len(names))
    packed = empty_condensed(len(names))
    kept = _on_common_taxa(evidence_in(trees, collapse, keep_zero), names)
    index = _index_of(index_splits([kept[at] for at in order.tolist()], rooted))
    words = 1 + len(index.bits)
    write = prepared(_write_rows, 4 * len(packed) * words + len(index.entries))
    spans = row_spans(len(names), max(1, WORDS_A_TASK // (words + len(kept[0]))))
    map_tasks(write, spans, shared=(index, packed), label="RF distances")
    kind = "rooted" if rooted else "unrooted"
    units = Units("clades" if rooted else "splits", f"{kind} Robinson-Foulds distances")
    return DistanceMatrix.from_packed(packed, names, order, units)


def _on_common_taxa(trees: list[Tree], titles: Sequence[str]) -> list[Tree]:
    first, members = trees[0].names, set(trees[0].names)
    if len(first) < FEWEST_TAXA:
        raise InputError(
            f"a comparison needs {FEWEST_TAXA} taxa, but tree {titles[0]} has {len(first)}.\n"
            "With fewer there is only one unrooted tree."
        )
    if all(tree.names is first or members == set(tree.names) for tree in trees):
        return trees
    tips, common = [match_names(first, tree.names) for tree in trees], np.arange(len(first))
    for tree, title, found in zip(trees, titles, tips, strict=True):
        before, common = common, common[found[common] >= 0]
        if len(common) < FEWEST_TAXA:
            raise InputError(
                f"a comparison needs {FEWEST_TAXA} taxa that every tree has, "
                f"but tree {title} leaves {len(common)}.\n"
                f"It has {listing(in_name_order(tree.names))}.\n"
                f"Those before it share {listing(in_name_order([first[at] for at in before]))}.\n"
                + RENAMING
            )
    dropped = {
        tree.names[at]
        for tree, found in zip(trees, tips, strict=True)
        for at in np.delete(np.arange(len(tree)), found[common]).tolist()
    }
    if dropped:
        note(
            "unshared-taxa",
            f"the distances leave out {counted(len(dropped), 'taxon', 'taxa')} that some tree "
            f"lacks: {listing(in_name_order(list(dropped)), 3)}.",
        )
    names = tuple(first[at] for at in common.tolist())
    return [
        prune(tree, found[common]).changed(names=names)
        for tree, found in zip(trees, tips, strict=True)
    ]


def _index_of(splits: SplitIndex) -> _Index:
    trees, n, counts = len(splits.start) - 1, len(splits.names), splits.counts[len(splits.names) :]
    common = np.flatnonzero(counts > max(1, COMMON_SHARE * trees))
    rare = np.flatnonzero((counts > 1) & (counts <= COMMON_SHARE * trees))
    ends = np.cumsum(counts[rare] + 1)
    # For a common split its bit, for a rare one its next place among the holders.
    bit, place = np.full(len(counts), -1), np.full(len(counts), -1)
    bit[common], place[rare] = np.arange(len(common)), ends - counts[rare] - 1
    words, entries = -(-len(common) // 64), int(counts[rare].sum())
    require_memory(8 * words * trees + 24 * entries, f"indexing the splits of {trees:,} trees")
    index = _Index(
        np.zeros(trees, dtype=np.int64),
        np.zeros((words, trees), dtype=np.uint64),
        np.full(entries + len(rare), -1),
        np.empty(entries, dtype=np.int64),
        np.zeros(trees + 1, dtype=np.int64),
    )
    prepared(_fill, len(splits.ids))(splits.ids, splits.start, n, bit, place, index)
    return index


@kernel
def _fill(ids: Ints, start: Ints, n: int, bit: Ints, place: Ints, index: _Index) -> None:
    last, entries = np.full(len(bit), -1), 0
    for tree in range(len(start) - 1):
        for at in range(start[tree] + n, start[tree + 1]):
            split = ids[at] - n
            if split < 0 or last[split] == tree:
                continue
            last[split] = tree
            index.total[tree] += 1
            if bit[split] >= 0:
                index.bits[bit[split] // 64, tree] |= np.uint64(1) << np.uint64(bit[split] % 64)
            elif place[split] >= 0:
                index.holders[place[split]], index.entries[entries] = tree, place[split]
                place[split] += 1
                entries += 1
        index.entry_start[tree + 1] = entries


@kernel
def _write_rows(index: _Index, packed: Floats, span: tuple[int, int]) -> None:
    trees = len(index.total)
    for i in range(span[0], span[1]):
        shared = np.zeros(trees - i - 1, np.int64)
        for word in range(len(index.bits)):
            own, later = index.bits[word, i], index.bits[word, i + 1 :]
            if own != 0:
                for j in range(len(shared)):
                    shared[j] += np.int64(count_ones(own & later[j]))
        for entry in range(index.entry_start[i], index.entry_start[i + 1]):
            at = index.entries[entry] + 1
            while index.holders[at] >= 0:
                shared[index.holders[at] - i - 1] += 1
                at += 1
        row, totals = row_after(packed, trees, i), index.total[i + 1 :]
        for j in range(len(row)):
            row[j] = index.total[i] + totals[j] - 2 * shared[j]
