"""Mash's distance, -ln(2J / (1 + J)) / k, from the Jaccard index J of two genomes' k-mers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phylohac.errors import InputError, UsageError, counted, listing, note
from phylohac.keywords import flag_for, options_in
from phylohac.measure.computed import Computed
from phylohac.measure.coverage import covered
from phylohac.measure.kmers.sharing import Sharing
from phylohac.measure.kmers.sketching import LONGEST_K, Sketch, highest_hash, level_for, sketch
from phylohac.model.condensed import pair_at
from phylohac.model.genomes import Genome, Genomes
from phylohac.model.names import as_names, checked_names, kept_after, name_order
from phylohac.model.tidying.tidy import checked_fill
from phylohac.model.units import Units
from phylohac.options import SequenceOptions, TableOptions
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage

# Up to each size of the largest genome, a k at which under 0.3% of k-mers match by chance.
K_UP_TO = {5_000: 11, 100_000: 13, 1_000_000: 15}
K_OF_LARGE_GENOMES = 21
FARTHEST_TRUSTED = 0.2
LEAST_SHARE_OF_LONGEST = 0.8
BYTES_A_HASH = 24
HASHES_A_CHECK = 2**22


@dataclass(frozen=True, eq=False)
class Sketches(Computed):
    """Genomes that are sketched and ready to measure."""

    k: int
    sharing: Sharing
    levels: Ints
    sizes: Ints
    """[genome, level] is how many hashes it has at that level, or at its own if that is higher."""

    @property
    def terms(self) -> int:
        return self.sharing.terms

    @property
    def saturates(self) -> bool:
        return True

    def take(self, kept: Ints) -> Self:
        return replace(
            self,
            names=self.names_at(kept),
            order=np.arange(len(kept)),
            sharing=self.sharing.take(kept),
            levels=self.levels[kept],
            sizes=self.sizes[kept],
        )

    def block(self, rows: Ints, columns: range) -> Floats:
        """2J / (1 + J) is the shared k-mers over the mean of the two genomes' own."""
        shared, span = self.sharing.counts(rows, columns), slice(columns.start, columns.stop)
        shared[shared == 0] = np.nan
        sizes = self.sizes[rows][:, self.levels[span]] + self.sizes[span][:, self.levels[rows]].T
        distances: Floats = np.log(sizes / (2 * shared)) / self.k
        return distances

    def condensed(self) -> Floats:
        packed = super().condensed()
        if len(far := np.flatnonzero(packed > FARTHEST_TRUSTED)):
            self.note_far(len(far), *pair_at(len(self), int(far[0])))
        return packed

    def note_far(self, count: int, i: int, j: int) -> None:
        """Of `count` pairs that are too far apart to be trusted, i and j are one."""
        note(
            "far-kmers",
            f"k-mer distances above {FARTHEST_TRUSTED} are unreliable, and mostly too small. "
            f"That concerns {counted(count, 'pair')}, such as "
            f"{listing(self.names_at(np.array([i, j])))}.\n"
            "For such distant taxa, align their genes.",
        )

    def why_undefined(self, i: int, j: int) -> tuple[str, str]:
        names = listing(self.names_at(np.array([i, j])))
        return "saturated", f"{names} share no {self.k}-mer; a smaller --kmer reaches farther."


def check_kmer_options(options: SequenceOptions) -> None:
    if options.get("model") != "kmer":
        if "kmer" in options:
            raise UsageError("--kmer is the length of the words that --model kmer compares.")
        return
    if options.get("kmer", 1) not in range(1, LONGEST_K + 1):
        raise UsageError(f"--kmer is a length from 1 to {LONGEST_K}, not {options['kmer']}.")
    for_sites = options_in(SequenceOptions).keys() - options_in(TableOptions).keys()
    for name, value in options.items():
        if name in for_sites - {"model", "kmer"} and value != "dna":
            raise UsageError(f"{flag_for(name)} does not apply to --model kmer's unaligned DNA.")


def sketched(genomes: Genomes, options: SequenceOptions) -> Sketches:
    """Read the genomes that are not left out, and index their k-mers. Linear in their size."""
    rows = name_order(checked_names(genomes.names))
    rows = rows[np.isin(rows, kept_after(as_names(options.get("exclude")), genomes.names))]
    names = [genomes.names[at] for at in rows.tolist()]
    k, sketches = _at_one_k([genomes.each[at] for at in rows.tolist()], options.get("kmer"))
    _require_dna(names, sketches, k)
    bases = np.array([each.bases for each in sketches])
    least, most = options.get("min_coverage"), int(bases.max())
    kept = np.flatnonzero(covered(names, bases, most, least, "bases", counts=False))
    rows, hashes = rows[kept], [sketches[at].hashes for at in kept.tolist()]
    _note_unequal([names[at] for at in kept.tolist()], bases[kept], k)
    levels = np.array([level_for(count) for count in bases[kept].tolist()])
    limits = np.array([highest_hash(level) for level in range(levels.max() + 1)])
    sizes = np.array([np.searchsorted(own, limits, side="right") for own in hashes])
    basis = f"{counted(len(rows), 'unaligned genome')} of up to {counted(most, 'base')}"
    used = f"at least 1/{2 ** int(levels.max())} of the" if levels.any() else "all"
    note("kmers", f"comparing {basis}, by {used} {k}-mers.", routine=True)
    method = f"Mash distances from {used} canonical {k}-mers"
    units, in_input = Units("substitutions per site", method, basis=basis), np.sort(rows)
    return Sketches(
        tuple(genomes.names[at] for at in in_input.tolist()),
        np.searchsorted(in_input, rows),
        units,
        checked_fill(options.get("fill")),
        k,
        Sharing.of(hashes),
        levels,
        sizes,
    )


def _note_unequal(names: Sequence[str], bases: Ints, k: int) -> None:
    """The k-mers that a fragment lacks count as if they differed."""
    least, most = int(bases.min()), int(bases.max())
    if least < LEAST_SHARE_OF_LONGEST * most:
        short, long = names[int(bases.argmin())], names[int(bases.argmax())]
        note(
            "unequal-lengths",
            f"unequal lengths add to k-mer distances: {short} has {least:,} bases "
            f"and {long} {most:,}, which alone puts them about "
            f"{np.log((least + most) / (2 * least)) / k:.2g} apart.\n"
            "Align fragments of a gene, or leave short sequences out with --min-coverage.",
        )


def _at_one_k(genomes: Sequence[Genome], asked: int | None) -> tuple[int, list[Sketch]]:
    """Sizes are known only after reading, so it starts again when a genome needs a larger k."""
    k, held = int(asked or _k_for(0)), 0
    sketches: list[Sketch] = []
    with stage("Sketching genomes", len(genomes)) as advance:
        while len(sketches) < len(genomes):
            for one in stream_tasks(sketch, genomes, shared=(k,)):
                if not asked and _k_for(one.bases) > k:
                    advance(-len(sketches))
                    k, sketches, held = _k_for(one.bases), [], 0
                    break
                sketches.append(one)
                before, held = held, held + len(one.hashes)
                if held // HASHES_A_CHECK > before // HASHES_A_CHECK:
                    require_memory(BYTES_A_HASH * held, f"comparing {len(sketches):,} genomes")
                advance(1)
    return k, sketches


def _k_for(bases: int) -> int:
    return next((k for most, k in K_UP_TO.items() if bases <= most), K_OF_LARGE_GENOMES)


def _require_dna(names: Sequence[str], sketches: Sequence[Sketch], k: int) -> None:
    if odd := [name for name, one in zip(names, sketches, strict=True) if not one.is_dna]:
        raise InputError(
            f"--model kmer is for DNA, but there are other letters in {listing(odd)}.\n"
            "Align proteins, or leave these out with --exclude."
        )
    if odd := [name for name, one in zip(names, sketches, strict=True) if not len(one.hashes)]:
        raise InputError(
            f"a genome needs {k} known bases in a row, but there is no such run in {listing(odd)}."
            "\nLeave it out with --exclude, or give a smaller --kmer."
        )
