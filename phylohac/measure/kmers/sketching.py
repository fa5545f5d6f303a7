"""A genome's sketch: the hashes of its canonical k-mers, or of a fixed share of them.

At level L a sketch keeps the hashes whose first L bits are zero, which is one in 2^L. Any two
sketches can then be compared at the higher of their levels.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phylohac.errors import InputError
from phylohac.formats.signatures import is_fasta
from phylohac.formats.source import open_source
from phylohac.model.genomes import Genome
from phylohac.runtime.arrays import Bytes, Ints, Words
from phylohac.runtime.kernels import borrowing, prepared

LONGEST_K = 32
# Up to this many bases every k-mer is kept. Above, from FEWEST_SAMPLED to twice as many.
MOST_KEPT_WHOLE = 2**18
FEWEST_SAMPLED = 2**14
LEVELS = 32
BLOCK = 2**17

# After the four bases: what is passed over, what breaks a k-mer, and what is no DNA.
GAP, UNKNOWN, HEADER, FOREIGN = range(4, 8)
CODES = np.full(256, FOREIGN, np.uint8)
CODES[list(b"ACGTUacgtu")] = (0, 1, 2, 3, 3) * 2
CODES[list(b"BDHKMNRSVWXYbdhkmnrsvwxy?")] = UNKNOWN
CODES[list(b"\n\r\t -.~")], CODES[list(b">;#")] = GAP, HEADER
NEWLINE = ord("\n")
BREAK = np.frombuffer(b"N", np.uint8)
# What the kernel carries from one block to the next.
RUN, IN_HEADER, BASES, OTHERS = range(4)
MOST_FOREIGN_LETTERS = 0.02

_TWO, _THREE, _HALF = np.uint64(2), np.uint64(3), np.uint64(32)
_OFFSET, _FIRST, _SECOND = map(
    np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
)


class Sketch(NamedTuple):
    hashes: Words
    """Distinct and ascending."""
    bases: int
    is_dna: bool


def level_for(bases: int) -> int:
    return 0 if bases <= MOST_KEPT_WHOLE else (bases // FEWEST_SAMPLED).bit_length() - 1


def highest_hash(level: int) -> np.uint64:
    return np.uint64(2 ** (64 - level) - 1)


def sketch(k: int, genome: Genome) -> Sketch:
    """The genome is streamed, and the level rises as its size comes to light."""
    strands, state = np.zeros(2, np.uint64), np.zeros(4, np.int64)
    found, count, level = np.empty(0, np.uint64), 0, 0
    for block in _blocks(genome):
        if count + len(block) > len(found):
            before, found = found[:count], np.empty(3 * (count + len(block)), np.uint64)
            found[:count] = before
        add = prepared(_hash_kmers, 12 * len(block))
        count += add(block, k, highest_hash(level), strands, state, found[count:])
        if level < (level := level_for(int(state[BASES]))):
            kept = found[:count][found[:count] <= highest_hash(level)]
            found[: (count := len(kept))] = kept
    hashes, bases = np.sort(found[:count]), int(state[BASES])
    is_new = np.concatenate([[True], hashes[1:] != hashes[:-1]])[: len(hashes)]
    return Sketch(hashes[is_new], bases, bool(state[OTHERS] <= MOST_FOREIGN_LETTERS * bases))


def _blocks(genome: Genome) -> Iterator[Bytes]:
    if not isinstance(genome, Path):
        for contig in (given.view() for given in genome):
            contig.flags.writeable = False  # As a file's text is, or the kernel compiles twice.
            yield from (contig[start : start + BLOCK] for start in range(0, len(contig), BLOCK))
            yield BREAK
        return
    with open_source(genome) as source:
        if not is_fasta(source):
            raise InputError("--model kmer takes each genome as a FASTA file, but this is not one.")
        has_begun = False  # A title may stand above the first record.
        for block in source.utf8_blocks(BLOCK, is_kept=False):
            if (start := 0 if has_begun else block.find(b">")) >= 0:
                has_begun = True
                yield np.frombuffer(block, np.uint8)[start:]


@borrowing
def _hash_kmers(
    text: Bytes, k: int, highest: np.uint64, strands: Words, state: Ints, found: Words
) -> int:
    """Write the hashes up to `highest` into `found`, and give their number.

    Both strands roll along, two bits a base. The hash can be undone, so no two k-mers share one.
    """
    forward, reverse, run, in_header = strands[0], strands[1], state[RUN], state[IN_HEADER]
    mask, top = ~np.uint64(0) >> np.uint64(64 - 2 * k), np.uint64(2 * k - 2)
    # Up to `whole`, the letters since a break are too few for a k-mer.
    at, count, whole, bases = 0, 0, k - 1 - run, len(text)
    while at < len(text):
        while not in_header and at < len(text) and CODES[text[np.uint64(at)]] < GAP:
            code = np.uint64(CODES[text[np.uint64(at)]])
            forward = (forward << _TWO | code) & mask
            reverse = reverse >> _TWO | (code ^ _THREE) << top
            mixed = (min(forward, reverse) ^ _OFFSET) * _FIRST
            mixed = (mixed ^ mixed >> _HALF) * _SECOND
            if mixed <= highest and at >= whole:
                found[count] = mixed
                count += 1
            at += 1
        if at < len(text):
            kind = CODES[text[at]]
            if in_header or kind != GAP:
                state[OTHERS] += int(kind == FOREIGN and not in_header)
                in_header = int(text[at] != NEWLINE if in_header else kind == HEADER)
                whole = at + k
            elif whole >= at:
                whole += 1
            at, bases = at + 1, bases - 1
    run = k - 1 - max(whole - at, 0)
    strands[0], strands[1], state[RUN], state[IN_HEADER] = forward, reverse, run, in_header
    state[BASES] += bases
    return count
