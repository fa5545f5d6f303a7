"""Sort samples into small groups of similar ones, by splitting them on one site after another.

Any grouping gives the same close pairs. A good one only makes them quicker to find.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from phylohac.measure.planes import KETO, KNOWN, PYRIMIDINE
from phylohac.runtime.arrays import Bytes, Ints, Words
from phylohac.runtime.kernels import borrowing, kernel, prepared
from phylohac.runtime.parallel import map_tasks

GROUP_SIZE = 32
SAMPLES_POLLED = 48
# A star-like tree sheds a few samples at each split. From this depth on, groups are halved.
DEEPEST_SPLIT = 200
SAMPLES_A_TASK = 2**14

_ALL, _LOW_BITS = np.uint64(2**64 - 1), np.uint64(0x0101010101010101)


def similar_groups(planes: Words) -> Ints:
    """A row of places for each group, filled up with -1. Groups that are alike lie together."""
    words, _, n = planes.shape
    by_sample = np.ascontiguousarray(planes.transpose(2, 0, 1))
    order, edges = np.arange(n), np.array([0, n])
    split = prepared(_split_groups, 50 * n * words)
    depth = 0
    while len(large := np.flatnonzero(np.diff(edges) > GROUP_SIZE)):
        spans = np.stack([edges[large], edges[large + 1]], axis=1)
        if words and depth < DEEPEST_SPLIT:
            batches = np.split(spans, np.flatnonzero(np.diff(spans[:, 0] // SAMPLES_A_TASK)) + 1)
            middles = np.concatenate(map_tasks(_middles, batches, shared=(split, by_sample, order)))
        else:
            middles = spans.sum(axis=1) // 2
        edges, depth = np.insert(edges, large + 1, middles), depth + 1
    sizes = np.diff(_without_slivers(edges.tolist()))
    members = np.full((len(sizes), GROUP_SIZE), -1)
    members[np.arange(GROUP_SIZE) < sizes[:, None]] = order
    return members


def _without_slivers(edges: list[int]) -> list[int]:
    """Join neighbouring groups that fit in one, so that the groups are half full on average."""
    kept = [0]
    for edge, following in pairwise(edges[1:]):
        if following - kept[-1] > GROUP_SIZE:
            kept.append(edge)
    return [*kept, edges[-1]]


def _middles(split: Callable[..., None], by_sample: Words, order: Ints, spans: Ints) -> Ints:
    middles, tallies = np.empty(len(spans), np.int64), np.empty((4, 8), np.uint64)
    split(by_sample, order, spans, tallies, tallies.view(np.uint8), middles)
    return middles


@borrowing
def _split_groups(
    by_sample: Words, order: Ints, spans: Ints, tallies: Words, counts: Bytes, middles: Ints
) -> None:
    """Move to the front of each span the samples that have its most evenly spread base.

    `counts` is `tallies` as bytes, so that one addition counts a base at eight sites.
    """
    for at in range(len(spans)):
        start, stop = spans[at, 0], spans[at, 1]
        polled = min(SAMPLES_POLLED, stop - start)
        stride = (stop - start) // polled
        # A base that only one of those polled has or lacks would split off next to nothing.
        evenest, best_word, best_base, best_site = 1, -1, 0, 0
        for word in range(by_sample.shape[1]):
            for base in range(4):
                for bit in range(8):
                    tallies[base, bit] = 0
            for k in range(polled):
                sample = order[start + k * stride]
                for base in range(4):
                    sites = _sites_with(by_sample, sample, word, base)
                    for bit in range(8):
                        tallies[base, bit] += sites >> np.uint64(bit) & _LOW_BITS
            for cell in range(64):
                known = np.int64(0)
                for base in range(4):
                    known += counts[base, cell]
                for base in range(4):
                    fewer = min(counts[base, cell], known - counts[base, cell])
                    if fewer > evenest:
                        evenest, best_word, best_base = fewer, word, base
                        best_site = 8 * (cell & 7) + (cell >> 3)
        middle = start if best_word >= 0 else (start + stop) // 2
        for k in range(start, stop if best_word >= 0 else start):
            sample = order[k]
            sites = _sites_with(by_sample, sample, best_word, best_base)
            if sites >> np.uint64(best_site) & np.uint64(1):
                order[k], order[middle] = order[middle], sample
                middle += 1
        middles[at] = middle


@kernel
def _sites_with(by_sample: Words, sample: int, word: int, base: int) -> np.uint64:
    low, high = by_sample[sample, word, PYRIMIDINE], by_sample[sample, word, KETO]
    coded = (low if base & 1 else low ^ _ALL) & (high if base & 2 else high ^ _ALL)
    sites: np.uint64 = by_sample[sample, word, KNOWN] & coded
    return sites
