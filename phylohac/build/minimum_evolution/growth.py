"""Grow a first tree without a matrix, in near-linear time.

It starts from a small sample. Each taxon that waits has a *sister*, its closest relative so far,
and looks for a closer one only in the piece around that one. In each step more taxa are added, each
beside its sister. Taxa are numbered in the order of adding: taxon t is at place `taxa[t]`.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from phylohac.build.minimum_evolution.pieces import representatives, tiling
from phylohac.build.minimum_evolution.search import from_neighbour_joining
from phylohac.build.minimum_evolution.sweeps import matrix_among, sweep_from_tiles
from phylohac.build.minimum_evolution.topology import taxon_count, with_taxa_added
from phylohac.model.distances import Distances
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.parallel import stream_tasks

FIRST_SAMPLE = 500
GROWTH = 4
SWEEPS_A_STEP = 2
SEARCHED_PIECE = 256
TIPS_A_SUBTREE = 32
# A hub is the sister of so many new taxa that a piece would not hold them.
HUB = 64
MOST_COMPARED_AT_A_HUB = 4_000
PAIRS_A_TASK = 1_000_000


class SisterSearch(NamedTuple):
    waiting: Ints
    candidates: Ints
    handicap: Floats
    """What is taken off the distances to each candidate before they are compared."""


class Sisters(NamedTuple):
    taxon: Ints
    distance: Floats


def sample_order(n: int) -> Ints:
    """The taxa in an order whose every beginning is spread evenly over their names."""
    return np.argsort(np.arange(n) * 0.6180339887498949 % 1, kind="stable")


def tree_sizes(n: int) -> list[int]:
    """The number of taxa after each step."""
    sizes = [n]
    while sizes[-1] > FIRST_SAMPLE:
        sizes.append(sizes[-1] // GROWTH)
    return sizes[::-1]


def growing_work(n: int) -> int:
    """The sum of what `grown_tree` reports: 1 for a taxon's search, and 1 for a branch swept."""
    return sum(n - size + SWEEPS_A_STEP * (2 * size - 3) for size in tree_sizes(n)[:-1])


def grown_tree(distances: Distances, taxa: Ints, advance: Callable[[float], None]) -> Ints:
    """Its topology. Sweeps set the tree right before each step, but not after the last."""
    first, *sizes = tree_sizes(len(taxa))
    onward = from_neighbour_joining(matrix_among(distances, taxa[:first]), first)
    sisters = Sisters(np.arange(len(taxa)), np.full(len(taxa), np.inf))
    sisters.taxon[first:] = 0

    def run(searches: Iterator[SisterSearch]) -> Iterator[int]:
        tasks = [part for search in searches for part in _divided(search)]
        results = stream_tasks(_best_candidates, tasks, shared=(distances, taxa), remote=True)
        for (waiting, *_), (found, score) in zip(tasks, results, strict=True):
            better = score < sisters.distance[waiting]
            sisters.taxon[waiting[better]] = found.taxon[better]
            sisters.distance[waiting[better]] = found.distance[better]
            yield len(waiting)

    for next_size in sizes:
        for _ in range(SWEEPS_A_STEP):
            onward = sweep_from_tiles(distances, taxa, onward, advance).onward
        size = taxon_count(onward)
        # At first no taxon has a sister, and all search one piece that is the whole tree.
        piece_size = 2 * size + 2 if size == first else SEARCHED_PIECE
        for done in run(_in_pieces(onward, sisters, piece_size)):
            advance(done)
        for _ in run(_at_hubs(sisters, size, next_size)):
            advance(0)
        onward = with_taxa_added(onward, sisters.taxon[size:next_size])
    return onward


def _in_pieces(onward: Ints, sisters: Sisters, piece_size: int) -> Iterator[SisterSearch]:
    size, pieces = taxon_count(onward), tiling(onward, piece_size)
    piece_of = np.empty(len(onward), np.int64)
    for number, piece in enumerate(pieces):
        piece_of[piece.hanging] = number
    for number, arrivals in _grouped(piece_of[2 * sisters.taxon], least=1):
        tips = representatives(onward, pieces[number].hanging, TIPS_A_SUBTREE).taxa
        # A taxon that was added here may have been moved far away, and its relatives must follow.
        tips = np.union1d(tips, arrivals[arrivals < size][-piece_size:])
        yield SisterSearch(arrivals[arrivals >= size], tips, np.zeros(len(tips)))


def _at_hubs(sisters: Sisters, size: int, next_size: int) -> Iterator[SisterSearch]:
    """At a hub, as in an outbreak, a sister is the taxon that shares most of the way from it."""
    for _, waiting in _grouped(sisters.taxon[size:], least=HUB):
        new = size + waiting[waiting < next_size - size][:MOST_COMPARED_AT_A_HUB]
        if len(new) >= HUB:
            yield SisterSearch(size + waiting, new, sisters.distance[new])


def _grouped(labels: Ints, least: int) -> Iterator[tuple[int, Ints]]:
    """Each label that stands at least so many times, and where."""
    counts, order = np.bincount(labels), np.argsort(labels, kind="stable")
    ends = np.cumsum(counts)
    for label in np.flatnonzero(counts >= least).tolist():
        yield label, order[ends[label] - counts[label] : ends[label]]


def _divided(search: SisterSearch) -> Iterator[SisterSearch]:
    step = 1 + PAIRS_A_TASK // len(search.candidates)
    for start in range(0, len(search.waiting), step):
        yield search._replace(waiting=search.waiting[start : start + step])


def _best_candidates(
    distances: Distances, taxa: Ints, search: SisterSearch
) -> tuple[Sisters, Floats]:
    """For each taxon the best of the candidates that are added before it, and that one's score."""
    waiting, candidates, handicap = search
    both = distances.take(taxa[np.append(candidates, waiting)])
    score = both.tile(np.arange(len(candidates), len(both)), range(len(candidates)))
    score -= handicap
    score[waiting[:, None] <= candidates] = np.inf
    best, least = score.argmin(axis=1), score.min(axis=1)
    return Sisters(candidates[best], least + handicap[best]), least
