"""From the calls of a VCF's records to one column for each site, in order."""

import numpy as np

from phylohac.formats.variants.scan import LETTERS, UNEVEN
from phylohac.model.positions import Positions
from phylohac.runtime.arrays import Bytes, Ints
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import map_tasks

CELLS_A_PIECE = 2**22
_SETS = np.zeros(256, np.uint8)
_SETS[LETTERS[:UNEVEN]] = np.arange(UNEVEN)
_SETS[ord("N")] = 0


def in_order(
    blocks: list[Bytes], positions: Positions, references: Ints
) -> tuple[Bytes, Positions]:
    """`blocks` lie side by side. Records of one position and REF base become one site."""
    order = np.lexsort((references, positions.position, positions.contig))
    keys = np.stack([positions.contig, positions.position, references])[:, order]
    is_first = np.concatenate([[True], (keys[:, 1:] != keys[:, :-1]).any(axis=0)])
    # A site's further records lie behind all the sites until they are merged into it.
    count, places = int(is_first.sum()), np.empty_like(order)
    places[np.concatenate([order[is_first], order[~is_first]])] = np.arange(len(order))
    require_memory(len(blocks[0]) * len(order), "the calls", "Keep fewer with bcftools view.")
    letters = np.empty((len(blocks[0]), count), np.uint8)
    further = np.empty((len(letters), len(order) - count), np.uint8)
    ends = np.cumsum([block.shape[1] for block in blocks])
    pieces = zip(blocks, np.split(places, ends[:-1]), strict=True)
    map_tasks(_store, pieces, shared=(letters, further))
    if further.size:
        sites = np.cumsum(is_first)[~is_first] - 1
        step = max(1, CELLS_A_PIECE // len(sites))
        for rows in (slice(top, top + step) for top in range(0, len(letters), step)):
            _merge(letters[rows], further[rows], sites, keys[2, is_first])
    letters.flags.writeable = False
    return letters, positions.at(order[is_first])


def _store(letters: Bytes, further: Bytes, piece: tuple[Bytes, Ints]) -> None:
    block, places = piece
    if not (is_site := places < letters.shape[1]).all():
        further[:, places[~is_site] - letters.shape[1]] = block[:, ~is_site]
        block, places = block[:, is_site], places[is_site]
    if len(places) and (np.diff(places) == 1).all():
        letters[:, places[0] : places[-1] + 1] = block
    else:
        letters[:, places] = block


def _merge(letters: Bytes, further: Bytes, sites: Ints, references: Ints) -> None:
    """Undo the split of a site with several ALT bases, where 0 stands for any other allele.

    A sample has the ALT bases of all the records, and REF if that leaves room. A missing call
    could hide one, so it makes the site unknown unless the other records fill the genotype.
    """
    split, firsts = np.unique(sites, return_index=True)
    given = np.insert(further, firsts, letters[:, split], axis=1)
    calls, starts = _SETS[given], firsts + np.arange(len(split))
    alts = calls & ~references[np.insert(sites, firsts, split)].astype(np.uint8)
    carried = np.bitwise_or.reduceat(alts, starts, axis=1)
    fixed = np.bitwise_or.reduceat(np.where(np.bitwise_count(calls) == 1, alts, 0), starts, axis=1)
    is_missing = np.logical_or.reduceat(calls == 0, starts, axis=1)
    with_ref = np.where(is_missing, 0, carried | references[split].astype(np.uint8))
    merged = np.where(np.bitwise_count(carried) > 1, carried, with_ref)
    merged = np.where(fixed > 0, np.where(np.bitwise_count(carried) == 1, fixed, 0), merged)
    merged[np.bitwise_count(merged) > 2] = 0
    merged[np.logical_or.reduceat(given == LETTERS[UNEVEN], starts, axis=1)] = UNEVEN
    letters[:, split] = LETTERS[merged]
