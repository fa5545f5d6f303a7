"""From the calls of a VCF's records to one column for each site, in order."""

import numpy as np

from phylohac.formats.variants.scan import LETTERS, UNEVEN
from phylohac.model.positions import Positions
from phylohac.runtime.arrays import Bytes, Ints
from phylohac.runtime.memory import require_memory

CELLS_A_PIECE = 2**20
SPARE, MOST_GROWTH = 1.1, 16
BYTES_A_SITE = 120
_SETS = np.zeros(256, np.uint8)
_SETS[LETTERS[:UNEVEN]] = np.arange(UNEVEN)
_SETS[ord("N")] = 0


class Calls:
    """A column for each record, held once: the table is made as wide as the file seems to need."""

    def __init__(self, samples: int) -> None:
        self._table, self._filled = np.empty((samples, 0), np.uint8), 0

    def add(self, block: Bytes, share_read: float) -> None:
        start, self._filled = self._filled, self._filled + block.shape[1]
        if self._filled > self._table.shape[1]:
            # Too far ahead, the guess would be poor. The last step is then the one that costs.
            growth = SPARE / share_read
            growth = growth / MOST_GROWTH if growth > MOST_GROWTH else growth
            width = int(self._filled * min(max(growth, SPARE), MOST_GROWTH))
            size = (len(block) + BYTES_A_SITE) * width
            require_memory(size, "holding these calls", "Keep fewer with bcftools view.")
            before, self._table = self._table, np.empty((len(block), width), np.uint8)
            self._table[:, :start] = before[:, :start]
        self._table[:, start : self._filled] = block

    def in_order(self, positions: Positions, references: Ints) -> tuple[Bytes, Positions]:
        """Records of one position and REF base become one site. The rows close up in place."""
        order = np.lexsort((references, positions.position, positions.contig))
        keys = np.stack([positions.contig, positions.position, references])[:, order]
        is_first = np.concatenate([[True], (keys[:, 1:] != keys[:, :-1]).any(axis=0)])
        firsts, others, bases = order[is_first], order[~is_first], keys[2, is_first]
        their_sites = np.cumsum(is_first)[~is_first] - 1
        is_in_order = np.array_equal(firsts, np.arange(len(firsts)))
        samples, step = len(self._table), max(1, CELLS_A_PIECE // len(order))
        letters = self._table.ravel()[: samples * len(firsts)].reshape(samples, len(firsts))
        for top in range(0, samples, step):
            records, rows = self._table[top : top + step], letters[top : top + step]
            further = records.take(others, axis=1)
            rows[:] = records[:, : len(firsts)] if is_in_order else records.take(firsts, axis=1)
            if len(others):
                _merge(rows, further, their_sites, bases)
        return letters, positions.at(firsts)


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
