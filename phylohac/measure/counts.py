"""Count the sites at which pairs of sequences agree or differ, 64 sites to an operation."""

from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np

from phylohac.measure.coverage import Overlap
from phylohac.measure.planes import KETO, KNOWN, PYRIMIDINE
from phylohac.measure.sums import Term, pair_sums
from phylohac.runtime.arrays import Floats, Ints, Words, take_aligned
from phylohac.runtime.kernels import inlined, kernel

_ONE, _TWO, _FOUR, _TOP_BYTE = (np.uint64(shift) for shift in (1, 2, 4, 56))
_ODD, _PAIRS, _NIBBLES, _BYTES = (np.uint64(byte * 0x0101010101010101) for byte in (85, 51, 15, 1))


class Solver(Protocol):
    """The sites as a model needs them whose distance is no formula of a few counts."""

    @property
    def layers(self) -> int: ...

    def take(self, kept: Ints) -> Self: ...

    def distances(self, rows: Ints, columns: range) -> Floats: ...


class Sites(NamedTuple):
    """An alignment cut down to what its model counts. Constant sites are counted once, here."""

    varying: Words
    """All planes of the sites that vary."""
    gapless: bool
    """Whether every sequence knows every varying site."""
    patchy: Words
    """The plane of known letters, at the sites that only some sequences know."""
    complete: int
    """How many sites all the sequences know."""
    bases: Words
    """A plane for each base at every site, if the model needs the table of base pairs."""
    frequencies: tuple[float, ...]
    """The shares of A, C, G and T, if the model needs them."""
    overlap: Overlap | None
    """Under a count of differences, unless every pair is sure to share enough."""
    solver: Solver | None = None

    @property
    def layers(self) -> int:
        """About how many words are read for a pair."""
        if self.solver is not None:
            return self.solver.layers
        return len(self.varying) + len(self.patchy) + 16 * len(self.bases)

    def take(self, kept: Ints) -> Self:
        varying, patchy, bases = (
            take_aligned(planes, kept) for planes in (self.varying, self.patchy, self.bases)
        )
        overlap = self.overlap and self.overlap.take(kept)
        solver = self.solver and self.solver.take(kept)
        return self._replace(
            varying=varying, patchy=patchy, bases=bases, overlap=overlap, solver=solver
        )


class Counts:
    """Counts of sites for a block of pairs. Each method makes one pass over the planes."""

    def __init__(self, sites: Sites, rows: Ints, columns: range) -> None:
        self._sites, self._rows, self._columns = sites, np.array(rows, np.int64), columns
        self.frequencies = sites.frequencies

    @cached_property
    def shared(self) -> Floats | float:
        """The sites that both sequences know."""
        if not len(self._sites.patchy):
            return float(self._sites.complete)
        shared = shared_sites(self._sites.patchy, self._rows, self._columns)
        shared += self._sites.complete
        return shared

    def differences(self) -> Floats:
        if self._sites.varying.shape[1] > KETO + 1:
            return self._at_varying_sites(_different_residues)
        return self._at_varying_sites(_different if self._sites.gapless else _different_and_known)

    def transversions(self) -> Floats:
        return self._at_varying_sites(_transversions)

    def purine_transitions(self) -> Floats:
        return self._at_varying_sites(_purine_transitions)

    def base_pairs(self) -> list[list[Floats]]:
        """Entry [a][b] counts the sites with base a in the row and base b in the column."""
        ours = [self._sites.bases[:, [base]].take(self._rows, axis=2) for base in range(4)]
        span = slice(self._columns.start, self._columns.stop)
        theirs = [self._sites.bases[:, base, None, span].copy() for base in range(4)]
        rows, columns = np.arange(len(self._rows)), range(len(self._columns))
        return [[pair_sums(_in_both, a, rows, columns, b) for b in theirs] for a in ours]

    def solved(self) -> Floats:
        assert self._sites.solver is not None
        return self._sites.solver.distances(self._rows, self._columns)

    def _at_varying_sites(self, term: Term) -> Floats:
        return pair_sums(term, self._sites.varying, self._rows, self._columns)


def shared_sites(known: Words, rows: Ints, columns: range) -> Floats:
    """How many sites both samples know, from the plane of known letters."""
    return pair_sums(_in_both, known, rows, columns)


@kernel
def count_ones(bits: np.uint64) -> np.uint64:
    """The number of set bits. The compiler knows this idiom and emits one instruction for it."""
    bits -= bits >> _ONE & _ODD
    bits = (bits & _PAIRS) + (bits >> _TWO & _PAIRS)
    return (bits + (bits >> _FOUR) & _NIBBLES) * _BYTES >> _TOP_BYTE


@inlined
def _in_both(a: Words, b: Words, word: int, i: int, j: int) -> np.uint64:
    return count_ones(a[word, KNOWN, i] & b[word, KNOWN, j])


@inlined
def _different(a: Words, b: Words, word: int, i: int, j: int) -> np.uint64:
    ring = a[word, PYRIMIDINE, i] ^ b[word, PYRIMIDINE, j]
    return count_ones(ring | a[word, KETO, i] ^ b[word, KETO, j])


@inlined
def _different_and_known(a: Words, b: Words, word: int, i: int, j: int) -> np.uint64:
    ring = a[word, PYRIMIDINE, i] ^ b[word, PYRIMIDINE, j]
    known = a[word, KNOWN, i] & b[word, KNOWN, j]
    return count_ones(known & (ring | a[word, KETO, i] ^ b[word, KETO, j]))


@inlined
def _transversions(a: Words, b: Words, word: int, i: int, j: int) -> np.uint64:
    known = a[word, KNOWN, i] & b[word, KNOWN, j]
    return count_ones(known & (a[word, PYRIMIDINE, i] ^ b[word, PYRIMIDINE, j]))


@inlined
def _purine_transitions(a: Words, b: Words, word: int, i: int, j: int) -> np.uint64:
    known = a[word, KNOWN, i] & b[word, KNOWN, j]
    purines = known & ~(a[word, PYRIMIDINE, i] | b[word, PYRIMIDINE, j])
    return count_ones(purines & (a[word, KETO, i] ^ b[word, KETO, j]))


@inlined
def _different_residues(a: Words, b: Words, word: int, i: int, j: int) -> np.uint64:
    different = np.uint64(0)
    for plane in range(1, 6):
        different |= a[word, plane, i] ^ b[word, plane, j]
    return count_ones(different & a[word, KNOWN, i] & b[word, KNOWN, j])
