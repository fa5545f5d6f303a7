"""Sequences as bit planes, indexed [word of 64 sites, plane, sequence].

A plane has a bit for each site: whether the letter there is in the plane's set of letters. The
first plane marks the known letters, and the others spell each one's code.
"""

from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from phylohac.runtime.arrays import Bools, Bytes, Ints, Words
from phylohac.runtime.at_once import at_once, steps_at_once
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import map_tasks, spans_of

KNOWN, PYRIMIDINE, KETO = 0, 1, 2
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"

STEPS_A_LETTER = 2
WORDS_A_TASK = 64
SEQUENCES_A_TASK = 1024
CELLS_A_TASK = 2**18
BYTE, ALL = np.uint64(255), np.uint64(2**64 - 1)


class Alphabet(NamedTuple):
    title: str
    sets: tuple[str, ...]
    """The letters of each plane."""
    chance: float
    """The share of sites at which two unrelated sequences differ."""


DNA = Alphabet("DNA", ("ACGTU", "CTU", "GTU"), 0.75)
PROTEIN = Alphabet(
    "protein",
    (
        AMINO_ACIDS,
        *("".join(a for code, a in enumerate(AMINO_ACIDS) if code >> bit & 1) for bit in range(5)),
    ),
    0.94,
)
ALPHABETS = {"dna": DNA, "protein": PROTEIN}


def pack(letters: Bytes, rows: Ints, sets: Sequence[str]) -> Words:
    """The planes of these rows of upper-case letters."""
    shape = (_words(letters.shape[1]), len(sets), len(rows))
    require_memory(16 * prod(shape), f"comparing {len(rows):,} sequences")
    planes = np.empty(shape, np.uint64)
    codes = np.zeros(256, np.uint64)
    for plane, group in enumerate(sets):
        codes[list(group.encode())] |= np.uint64(1 << 8 * plane)
    letters = np.ascontiguousarray(letters).view()
    letters.flags.writeable = False
    corners = product(range(0, len(planes), WORDS_A_TASK), range(0, len(rows), SEQUENCES_A_TASK))
    map_tasks(
        prepared(_pack_piece, STEPS_A_LETTER * len(rows) * letters.shape[1]),
        corners,
        shared=(letters, rows, codes, planes),
    )
    return planes


@kernel
def _pack_piece(
    letters: Bytes, rows: Ints, codes: Words, planes: Words, corner: tuple[int, int]
) -> None:
    """A letter's code has a byte for each plane, so eight sites fill a byte of all the planes."""
    eights = np.empty(8, np.uint64)
    for j in range(corner[1], min(corner[1] + SEQUENCES_A_TASK, len(rows))):
        row = letters[rows[j]]
        for word in range(corner[0], min(corner[0] + WORDS_A_TASK, len(planes))):
            start = 64 * word
            for eight in range(8):
                bits = np.uint64(0)
                if start + 8 * eight + 8 <= len(row):
                    for site in range(8):
                        bits |= codes[row[np.uint64(start + 8 * eight + site)]] << np.uint64(site)
                else:
                    for site in range(len(row) - start - 8 * eight):
                        bits |= codes[row[start + 8 * eight + site]] << np.uint64(site)
                eights[eight] = bits
            for plane in range(planes.shape[1]):
                bits = np.uint64(0)
                for eight in range(8):
                    bits |= (eights[eight] >> np.uint64(8 * plane) & BYTE) << np.uint64(8 * eight)
                planes[word, plane, j] = bits


def select(planes: Words, sites: Ints, depth: int | None = None) -> Words:
    """The first `depth` planes of these sites, which may repeat."""
    chosen = np.empty((_words(len(sites)), depth or planes.shape[1], planes.shape[2]), np.uint64)
    if not len(sites):
        return chosen
    step = max(1, CELLS_A_TASK // chosen.shape[2] // 8)
    runs = len(chosen) + int(np.count_nonzero(sites[1:] - sites[:-1] != 1))
    map_tasks(
        prepared(_select_words, steps_at_once(runs, chosen[0].size)),
        spans_of(len(chosen), step),
        shared=(planes, sites, chosen),
    )
    return chosen


@kernel
def _select_words(planes: Words, sites: Ints, chosen: Words, span: tuple[int, int]) -> None:
    """Sites that follow each other within a word move together."""
    sources, targets = planes.reshape(len(planes), -1), chosen.reshape(len(chosen), -1)
    for word in range(span[0], span[1]):
        at, stop = 64 * word, min(64 * word + 64, len(sites))
        for j in at_once(targets.shape[1]):
            targets[word, j] = 0
        while at < stop:
            site, run = sites[at], 1
            while at + run < stop and sites[at + run] == site + run and (site + run) & 63:
                run += 1
            old, new, mask = np.uint64(site & 63), np.uint64(at & 63), ALL >> np.uint64(64 - run)
            for j in at_once(targets.shape[1]):
                targets[word, j] |= (sources[site >> 6, j] >> old & mask) << new
            at += run


class Census(NamedTuple):
    """What each site holds, over all the sequences."""

    varying: Bools
    """Two different known letters."""
    complete: Bools
    """A known letter in every sequence."""
    seen: Bools
    """A known letter in some sequence."""


def census(planes: Words, n_sites: int) -> Census:
    return Census(*_flags_by_site(_census_words, planes)[:, :n_sites])


def bases_at_each_site(planes: Words) -> Ints:
    """How many of the four bases each site holds. The last word's spare sites hold none."""
    present = _flags_by_site(lambda part: np.bitwise_or.reduce(base_planes(part), 2).T, planes)
    counts: Ints = present.sum(axis=0)
    return counts


def _flags_by_site(summary: Callable[[Words], Words], planes: Words) -> Bools:
    """The bits of the rows of words that `summary` makes of some words of all the sequences."""
    step = max(1, CELLS_A_TASK // planes.shape[2] // 8)
    pieces = [planes[start : start + step] for start in range(0, len(planes), step)]
    words = np.ascontiguousarray(np.concatenate(map_tasks(summary, pieces), axis=1), "<u8")
    return np.unpackbits(words.view(np.uint8), axis=1, bitorder="little").view(np.bool_)


def _census_words(planes: Words) -> Words:
    known, codes = planes[:, KNOWN], planes[:, KNOWN + 1 :]
    some_set = np.bitwise_or.reduce(codes, axis=2)
    some_clear = np.bitwise_or.reduce(codes ^ known[:, None], axis=2)
    varying = np.bitwise_or.reduce(some_set & some_clear, axis=1)
    return np.stack([varying, np.bitwise_and.reduce(known, 1), np.bitwise_or.reduce(known, 1)])


def compare_sites(planes: Words, other: Words) -> tuple[Words, Words]:
    """The sites that differ, and the sites that both know."""
    compared = planes[:, KNOWN] & other[:, KNOWN]
    differing = planes[:, KNOWN + 1] ^ other[:, KNOWN + 1]
    for plane in range(KNOWN + 2, planes.shape[1]):
        differing |= planes[:, plane] ^ other[:, plane]
    differing &= compared
    return differing, compared


def known_counts(planes: Words) -> Ints:
    """How many known letters each sequence has."""
    counts: Ints = np.bitwise_count(planes[:, KNOWN]).sum(axis=0, dtype=np.int64)
    return counts


def known_at_each_site(planes: Words) -> Ints:
    """How many sequences know each site, and the last word's spare sites."""

    def in_word(word: Words) -> Ints:
        bits = np.unpackbits(np.ascontiguousarray(word, "<u8").view(np.uint8), bitorder="little")
        counts: Ints = bits.reshape(-1, 64).sum(axis=0, dtype=np.int64)
        return counts

    return np.concatenate([in_word(word) for word in planes[:, KNOWN]])


def base_planes(planes: Words) -> Words:
    """One plane each for A, C, G and T."""
    known, pyrimidine, keto = planes[:, KNOWN], planes[:, PYRIMIDINE], planes[:, KETO]
    return np.stack(
        [known & ~(pyrimidine | keto), pyrimidine & ~keto, keto & ~pyrimidine, pyrimidine & keto],
        axis=1,
    )


def letter_codes(planes: Words, sites: Ints) -> Bytes:
    """[sequence, site] is the letter's place in ACGT or `AMINO_ACIDS`, or else one past the end."""
    words = np.ascontiguousarray(select(planes, sites).transpose(1, 2, 0), "<u8").view(np.uint8)
    known, *code = (np.unpackbits(part, 1, len(sites), "little") for part in words)
    codes: Bytes = (known ^ 1) * np.uint8(4 if len(code) == 2 else len(AMINO_ACIDS))
    for place, bits in enumerate(code):
        codes |= bits << place
    return codes


def _words(n_sites: int) -> int:
    return -(-n_sites // 64)
