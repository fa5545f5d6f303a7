"""Find sequences that are out of step with the rest, or on the other strand.

Each is compared with one typical sequence, at a bounded number of evenly spread words.
"""

import numpy as np

from phylohac.measure.planes import DNA, Alphabet, compare_sites, pack
from phylohac.runtime.arrays import Bools, Bytes, Floats, Ints, Words

WORDS_COMPARED = 256
CANDIDATES = 12
SUSPECTS_AT_ONCE = 2048

# Shares of the rate at which unrelated sequences differ: where agreeing ends and random begins.
AGREES, RANDOM = 0.45, 0.82
MIDWAY = (AGREES + RANDOM) / 2
# By how many differences a stretch must lie on its side of the midway rate, to be no accident.
EXCESS = 16

COMPLEMENT_SETS = ("ACGTU", "AG", "AC")


def misaligned(
    planes: Words, letters: Bytes, rows: Ints, alphabet: Alphabet
) -> tuple[Bools, Bools]:
    """Which sequences turn random along their length, and which fit once reverse-complemented."""
    words = np.linspace(0, len(planes) - 1, min(len(planes), WORDS_COMPARED)).astype(np.int64)
    sample = planes if len(words) == len(planes) else planes[words]
    typical = _typical(sample)
    differing, compared = compare_sites(sample, sample[:, :, [typical]])
    wrong, seen = np.bitwise_count(differing), np.bitwise_count(compared)

    shifted = np.zeros(len(rows), np.bool_)
    suspects = np.flatnonzero(((wrong >= EXCESS) & (2 * wrong >= seen)).any(axis=0))
    for start in range(0, len(suspects), SUSPECTS_AT_ONCE):
        some = suspects[start : start + SUSPECTS_AT_ONCE]
        shifted[some] = _turns_random(differing[:, some], compared[:, some], alphabet.chance)

    turned = np.zeros(len(rows), np.bool_)
    if alphabet is DNA and len(far := np.flatnonzero(wrong.sum(axis=0) > seen.sum(axis=0) / 2)):
        mirror = pack(letters[rows[typical], None, ::-1], np.zeros(1, np.int64), COMPLEMENT_SETS)
        differing, compared = compare_sites(sample[:, :, far], mirror[words])
        turned[far] = _agrees(_totals(differing), _totals(compared), DNA.chance)
    return shifted & ~turned, turned


def _typical(planes: Words) -> int:
    """Of a few evenly spread sequences, the one that matches the others at most sites."""
    n = planes.shape[2]
    few = np.linspace(0, n - 1, min(n, CANDIDATES)).astype(np.int64)
    differing, compared = compare_sites(planes[:, :, few, None], planes[:, :, None, few])
    return int(few[_totals(compared ^ differing).sum(axis=1).argmax()])


def _totals(words: Words) -> Floats:
    totals: Floats = np.bitwise_count(words).sum(axis=0, dtype=np.float64)
    return totals


def _agrees(wrong: Floats, seen: Floats, chance: float) -> Bools:
    return (wrong <= AGREES * chance * seen) & (wrong + EXCESS <= MIDWAY * chance * seen)


def _turns_random(differing: Words, compared: Words, chance: float) -> Bools:
    """Whether each sequence's worst stretch is random while the rest of it agrees."""
    wrong, seen = _running_counts(differing), _running_counts(compared)
    score = wrong - MIDWAY * chance * seen
    gain = score - np.minimum.accumulate(score, axis=1)
    each, stop = np.arange(len(score)), gain.argmax(axis=1)
    start = np.where(np.arange(score.shape[1]) <= stop[:, None], score, np.inf).argmin(axis=1)
    wrong_inside, seen_inside = (sums[each, stop] - sums[each, start] for sums in (wrong, seen))
    random: Bools = (gain[each, stop] >= EXCESS) & (wrong_inside >= RANDOM * chance * seen_inside)
    return random & _agrees(wrong[:, -1] - wrong_inside, seen[:, -1] - seen_inside, chance)


def _running_counts(words: Words) -> Floats:
    """For each sequence, the set bits before each multiple of eight sites."""
    eights = np.bitwise_count(np.ascontiguousarray(words.T, "<u8").view(np.uint8))
    return np.cumulative_sum(eights, axis=1, dtype=np.float64, include_initial=True)
