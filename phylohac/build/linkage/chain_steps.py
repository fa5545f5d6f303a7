"""The steps of the nearest-neighbour chain: reach a taxon, find a cluster's nearest, merge two."""

from typing import NamedTuple

import numpy as np

from phylohac.build.linkage.chain_rows import BLOCK, NONE, Rows, catch_up, merge_cells
from phylohac.build.linkage.formulas import Linkage, denoised, pair_key, share
from phylohac.build.merges import NOISE
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import borrowing, kernel

GONE = -2


class Held(NamedTuple):
    """The clusters that the chain has reached and not yet absorbed, each at a place."""

    cluster: Ints
    slot: Ints
    mass: Floats
    between: Floats
    """From the end backwards, each place's totals to the places up to itself."""
    lines: Floats
    """Room for two places' totals to all the others."""


class Clusters(NamedTuple):
    mass: Floats
    within: Floats
    heaviest: float
    """The largest mass before any merge."""
    lost_at: Floats
    """The least key at which each was as near as a cluster that was chosen by its name."""
    place_of: Ints
    """`NONE` until it is reached, and `GONE` once it is absorbed."""
    held: Held
    chain: Ints
    pairs: Ints
    """For each merge, the cluster that goes on and the one that it absorbs."""
    keys: Floats
    """For each merge, its key without and with the noise of rounding."""


class ChainStatus(NamedTuple):
    length: int
    """Of the chain, in which each cluster is the nearest to the one before."""
    held: int
    merged: int
    put_off: int
    """How many merges the rows have yet to make."""
    tied: bool


@borrowing
def follow(linkage: Linkage, clusters: Clusters, rows: Rows, status: ChainStatus) -> ChainStatus:
    """Go on until the chain ends in a taxon that has no row, or no more merges can be put off."""
    chain, (length, held, merged, put_off, tied) = clusters.chain, status
    while merged < len(clusters.pairs) and put_off < len(rows.put_off):
        last = chain[length - 1]
        if clusters.place_of[last] == NONE:
            if rows.slot_of[last] == NONE:
                break
            _reach(linkage, clusters, rows, put_off, held, last)
            held += 1
        key, nearest = _nearest(linkage, clusters, rows, put_off, held, last, -np.inf)
        if length == 1 or nearest != chain[length - 2]:
            chain[length], length = nearest, length + 1
            continue
        x, y = min(last, nearest), max(last, nearest)
        # The chain runs ahead of the order of heights, so a cluster that is as near as the chosen
        # one is only marked. It was a rival if it, or a union of such, is still there at that key.
        lost_x, lost_y = clusters.lost_at[x], clusters.lost_at[y]
        tied = tied or bool(min(lost_x, lost_y) <= key)
        if key > 0 and not tied:
            _nearest(linkage, clusters, rows, put_off, held, x, key)
            _nearest(linkage, clusters, rows, put_off, held, y, key)
        clusters.lost_at[x] = np.inf if linkage.ward else max(lost_x, lost_y)
        clusters.pairs[merged, 0], clusters.pairs[merged, 1], clusters.keys[merged, 0] = x, y, key
        clusters.keys[merged, 1] = _merge_clusters(linkage, clusters, rows, held, x, y)
        _merge_rows(linkage, rows, put_off, x, y)
        length, held, merged, put_off = length - 2, held - 1, merged + 1, put_off + 1
        # Where rounding splits a tie, a cluster can be on the chain twice.
        while length and clusters.place_of[chain[length - 1]] == GONE:
            length -= 1
        if not length:
            # Going on from the new cluster finishes one clade at a time, which keeps few rows.
            chain[0], length = x, 1
    return ChainStatus(length, held, merged, put_off, tied)


@kernel
def _copy_line(between: Floats, place: int, line: Floats, is_read: bool) -> None:
    """Read or write the totals from one place to the first `len(line)` places."""
    start = len(between) - (place + 1) * (place + 2) // 2
    run, at = between[start:], start + place
    for j in range(min(place + 1, len(line))):
        if is_read:
            line[j] = run[j]
        else:
            run[j] = line[j]
    for j in range(place + 1, len(line)):
        at -= j + 1
        if is_read:
            line[np.uint64(j)] = between[np.uint64(at)]
        else:
            between[np.uint64(at)] = line[np.uint64(j)]


@kernel
def _seat(clusters: Clusters, rows: Rows, cluster: int, place: int, line: Floats) -> None:
    held = clusters.held
    clusters.place_of[cluster], held.cluster[place] = place, cluster
    held.slot[place], held.mass[place] = rows.slot_of[cluster], clusters.mass[cluster]
    _copy_line(held.between, place, line, False)


@kernel
def _reach(
    linkage: Linkage, clusters: Clusters, rows: Rows, put_off: int, held: int, taxon: int
) -> None:
    """Give a taxon the next place. The rows of those that are held know their totals to it."""
    column, above = 0, len(rows.taxa)
    while above - column > 1:
        middle = (column + above) // 2
        column, above = (middle, above) if rows.taxa[middle] <= taxon else (column, middle)
    catch_up(linkage, rows, put_off, column // BLOCK, 1)
    line, totals = clusters.held.lines[0, :held], rows.table[:, column]
    for place in range(held):
        line[place] = totals[np.uint64(clusters.held.slot[place])]
    _seat(clusters, rows, taxon, held, line)
    rows.is_reached[column] = True


@kernel
def _nearest(
    linkage: Linkage, clusters: Clusters, rows: Rows, put_off: int, held: int, x: int, rival: float
) -> tuple[float, int]:
    """The least key from x, and the first cluster that has it. Those at `rival` are marked."""
    best, own = (np.inf, NONE), clusters.place_of[x]
    line = clusters.held.lines[0, :held]
    _copy_line(clusters.held.between, own, line, True)
    # A key is a total over two masses, so most are ruled out with no division. Not so under Ward.
    mass = np.inf if linkage.centred else clusters.mass[x]
    limit = np.inf
    for back in range(held):  # The latest are likely to be near.
        place = np.uint64(held - 1 - back)
        if line[place] > limit * clusters.held.mass[place] or held - 1 - back == own:
            continue
        best = _nearer(linkage, clusters, x, clusters.held.cluster[place], line[place], rival, best)
        limit = best[0] * mass * (1 + NOISE)
    row, weight = rows.table[rows.slot_of[x]], mass * clusters.heaviest
    bounds = row[len(rows.taxa) :]
    for block in range(len(bounds)):
        if bounds[block] > limit * clusters.heaviest:
            continue
        start = BLOCK * block
        loses_a_tie = best[0] != rival and rows.taxa[start] > best[1] >= 0
        if loses_a_tie and denoised(bounds[block] / weight) >= best[0]:
            continue
        catch_up(linkage, rows, put_off, block, 1)
        bounds[block] = np.inf
        for column in range(start, min(start + BLOCK, len(rows.taxa))):
            if not rows.is_reached[column]:
                bounds[block] = min(bounds[block], row[column])
                best = _nearer(linkage, clusters, x, rows.taxa[column], row[column], rival, best)
        limit = best[0] * mass * (1 + NOISE)
    return best


@kernel
def _nearer(
    linkage: Linkage,
    clusters: Clusters,
    x: int,
    other: int,
    total: float,
    rival: float,
    best: tuple[float, int],
) -> tuple[float, int]:
    mass, within = clusters.mass, clusters.within
    key = denoised(pair_key(linkage, total, mass[x], mass[other], within[x], within[other]))
    if key > best[0]:
        return best
    if key == rival:
        clusters.lost_at[other] = min(clusters.lost_at[other], key)
    return (key, other) if key < best[0] or other < best[1] else best


@kernel
def _merge_clusters(
    linkage: Linkage, clusters: Clusters, rows: Rows, held: int, x: int, y: int
) -> float:
    """Merge y into x at the earlier place, and give their key. The last moves to the later."""
    mass, within, place_of = clusters.mass, clusters.within, clusters.place_of
    between = clusters.held.between
    kept, freed, last = min(place_of[x], place_of[y]), max(place_of[x], place_of[y]), held - 1
    merged, other = clusters.held.lines[0, :held], clusters.held.lines[1, :held]
    _copy_line(between, kept, merged, True)
    _copy_line(between, freed, other, True)
    factor, total = share(linkage, 2), merged[freed]
    key = pair_key(linkage, total, mass[x], mass[y], within[x], within[y])
    within[x] = factor * factor * (within[x] + within[y] + total)
    mass[x] = mass[x] + mass[y] if linkage.by_size else 1.0
    merge_cells(linkage, merged, other)
    _seat(clusters, rows, x, kept, merged)
    if freed != last:
        _copy_line(between, last, other, True)
        _seat(clusters, rows, clusters.held.cluster[last], freed, other[:last])
    place_of[y] = GONE
    return key


@kernel
def _merge_rows(linkage: Linkage, rows: Rows, put_off: int, x: int, y: int) -> None:
    """Only the bounds are merged now."""
    into, other, columns = rows.slot_of[x], rows.slot_of[y], len(rows.taxa)
    merge_cells(linkage, rows.table[into, columns:], rows.table[other, columns:])
    rows.put_off[put_off, 0], rows.put_off[put_off, 1], rows.owner[other] = into, other, NONE
