"""From an alignment to distances: a whole matrix, a bootstrap replicate, or any block on demand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.measure.counts import Counts, Sites
from phylohac.measure.coverage import covered, must_overlap
from phylohac.measure.misaligned import misaligned
from phylohac.measure.models import Model
from phylohac.measure.options import (
    SequenceOptions,
    announced_units,
    model_for,
    packed_in_its_alphabet,
)
from phylohac.measure.planes import Census, base_planes, census, known_counts, select
from phylohac.measure.tiles import condensed_from_tiles
from phylohac.model.alignment import Alignment
from phylohac.model.condensed import pair_at
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import kept_after, name_order
from phylohac.model.tidying.tidy import LARGEST_DISTANCE, checked_fill, fill_missing
from phylohac.model.units import Units
from phylohac.runtime.arrays import Floats, Ints, Words

__all__ = [
    "SequenceOptions",
    "Sequences",
    "distance_block",
    "prepare",
    "resampled_distances",
    "sequence_distances",
]


@dataclass(frozen=True, eq=False)
class Sequences:
    """An alignment that is checked and ready to measure. Its arrays are in name order."""

    names: tuple[str, ...]
    """In the input's order. Sequence p of the arrays is `names[order[p]]`."""
    order: Ints
    units: Units
    model: Model
    options: SequenceOptions
    planes: Words
    census: Census
    sites: Sites
    reverse_complements: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.names)

    @property
    def n_sites(self) -> int:
        return len(self.census.seen)

    @cached_property
    def matrix(self) -> DistanceMatrix:
        return sequence_distances(self)

    @property
    def is_stored(self) -> bool:
        return "matrix" in vars(self)

    def tile(self, rows: Ints, columns: range) -> Floats:
        return distance_block(self, rows, columns)

    def take(self, kept: Ints) -> Self:
        """These sequences alone, in this order, with the distances that they had before."""
        return replace(
            self,
            names=tuple(self.names[at] for at in self.order[kept].tolist()),
            order=np.arange(len(kept)),
            planes=self.planes.take(kept, axis=2),
            sites=self.sites.take(kept),
        )


def sites_to_count(
    planes: Words, found: Census, sites: Ints, model: Model, options: SequenceOptions
) -> Sites:
    """What the model needs to know of these sites."""
    frequencies: tuple[float, ...] = ()
    if model.needs_frequencies:
        totals = np.bitwise_count(base_planes(select(planes, sites))).sum(axis=(0, 2))
        frequencies = tuple((totals / max(totals.sum(), 1)).tolist())
    if options.complete_deletion:
        sites = sites[found.complete[sites]]
    is_complete = found.complete[sites]
    complete, none = int(np.count_nonzero(is_complete)), sites[:0]
    # A count needs its shared sites only to rule out that there are none.
    patchy = select(planes, sites[~is_complete] if model.per_site or not complete else none, 1)
    if not model.per_site and not complete and must_overlap(known_counts(patchy), len(sites)):
        patchy, complete = patchy[:0], 1
    varying = none if model.needs_base_pairs else sites.compress(found.varying[sites])
    bases = base_planes(select(planes, sites)) if model.needs_base_pairs else patchy[:0]
    gapless = bool(found.complete[varying].all())
    return Sites(select(planes, varying), gapless, patchy, complete, bases, frequencies)


def prepare(
    alignment: Alignment, options: SequenceOptions, exclude: Iterable[str] = ()
) -> Sequences:
    """Settle the alphabet and model, drop and check samples, and pack the rest. Linear in size.

    The default model is chosen before any sample is dropped: an alignment of variable sites is
    still one without its outgroup, though some columns are then constant.
    """
    if not alignment.n_sites:
        raise InputError("the sequences are empty.")
    rows = name_order(alignment.names)
    alphabet, planes = packed_in_its_alphabet(alignment.letters, rows, options.alphabet)
    found = census(planes, alignment.n_sites)
    whole_sequences = found.any_constant
    model = model_for(options, alphabet, found)
    units = announced_units(options, alphabet, model)

    kept = _kept(alignment, rows, known_counts(planes), exclude, options, model)
    if len(kept) < len(rows):
        rows, planes = rows[kept], planes.take(kept, axis=2)
        found = census(planes, alignment.n_sites)
    if options.complete_deletion and not found.complete.any():
        raise InputError(
            "--deletion complete leaves no site, as each is unknown in some sequence.\n"
            "Use --deletion pairwise, or leave out sparse samples with --min-coverage."
        )
    shifted, turned = (
        [alignment.names[at] for at in rows[flags]]
        for flags in misaligned(planes, alignment.letters, rows, alphabet)
    )
    # Among variable sites alone, a run of differences is more likely a recombinant tract.
    if shifted and whole_sequences:
        note(
            "unaligned",
            f"{listing(shifted)} {'looks' if len(shifted) == 1 else 'look'} unaligned: "
            "like the other sequences in part, and random in another part.\n"
            "Align the sequences first, for instance with MAFFT, or use --exclude.",
        )
    if turned:
        note("other-strand", _other_strand(turned))

    in_input = np.sort(rows)
    names = tuple(alignment.names[at] for at in in_input.tolist())
    order = np.searchsorted(in_input, rows)
    sites = sites_to_count(planes, found, np.arange(alignment.n_sites), model, options)
    return Sequences(names, order, units, model, options, planes, found, sites, tuple(turned))


def _kept(
    alignment: Alignment,
    rows: Ints,
    known: Ints,
    exclude: Iterable[str],
    options: SequenceOptions,
    model: Model,
) -> Ints:
    """The places in `rows` of the samples that --exclude and --min-coverage leave."""
    places = np.arange(len(rows))
    if exclude:
        places = places[np.isin(rows, kept_after(exclude, alignment.names))]
    names = [alignment.names[at] for at in rows[places].tolist()]
    least, counts = options.min_coverage, not model.per_site
    return places[covered(names, known[places], alignment.n_sites, least, "sites", counts=counts)]


def _other_strand(names: Sequence[str]) -> str:
    return (
        f"{listing(names)} {'fits' if len(names) == 1 else 'fit'} the other sequences "
        "only as the reverse complement.\nPut all sequences on one strand, and align them again."
    )


def sequence_distances(sequences: Sequences) -> DistanceMatrix:
    """The whole matrix. A pair that is saturated or shares no site is filled, or is an error."""
    packed = _packed_distances(sequences)
    if len(packed) and np.isnan(packed.min()):
        names = [sequences.names[at] for at in sequences.order.tolist()]
        first = pair_at(len(names), int(np.isnan(packed).argmax()))
        what, hint = _why_undefined(sequences, *first)
        fill_missing(packed, names, sequences.options.fill, what=what, hint=hint)
    return DistanceMatrix.from_packed(packed, sequences.names, sequences.order, sequences.units)


def resampled_distances(sequences: Sequences, sites: Ints, shuffle: Ints) -> Floats:
    """Condensed distances at these sites, which may repeat, with the sequences in this order.

    A pair that has no distance gets NaN.
    """
    counted_sites = sites_to_count(
        sequences.planes, sequences.census, sites, sequences.model, sequences.options
    )
    return _packed_distances(replace(sequences, sites=counted_sites.take(shuffle)))


def _packed_distances(sequences: Sequences) -> Floats:
    return condensed_from_tiles(_block, sequences, len(sequences), sequences.sites.layers)


def distance_block(sequences: Sequences, rows: Ints, columns: Ints | range) -> Floats:
    """Some rows and columns of the matrix, by their places in name order, to the last bit.

    Columns given as a range are read in place, which is several times quicker than indices.
    """
    block = _block(sequences, rows, columns)
    if isinstance(columns, range) and columns.step == 1:
        inside = np.flatnonzero((columns.start <= rows) & (rows < columns.stop))
        block[inside, rows[inside] - columns.start] = 0.0
    else:
        block[np.equal.outer(rows, columns)] = 0.0
    if block.size and np.isnan(block.min()):
        _fill_block(sequences, rows, columns, block)
    return block


def _block(sequences: Sequences, rows: Ints, columns: Ints | range) -> Floats:
    counts = Counts(sequences.sites, rows, columns)
    with np.errstate(all="ignore"):
        block = sequences.model.formula(counts, sequences.options.gamma)
    if sequences.model.per_site:
        block[block > LARGEST_DISTANCE] = np.nan  # A tiny gamma shape gets there before infinity.
    elif not sequences.sites.complete:
        block[counts.shared == 0] = np.nan
    return block


def _fill_block(sequences: Sequences, rows: Ints, columns: Ints | range, block: Floats) -> None:
    """Without the matrix, neither the number of such pairs nor the largest distance is known."""
    fill = checked_fill(sequences.options.fill)
    if fill is None or fill == "max":
        k, m = np.argwhere(np.isnan(block))[0]
        what, hint = _why_undefined(sequences, *sorted([int(rows[k]), int(columns[m])]))
        raise InputError(
            f"every pair needs a distance, but some are {what}.\n{hint}\n"
            "Give them a distance with --fill NUMBER, or drop taxa with --exclude."
            + ("\nThere are too many sequences for --fill max." if fill else "")
        )
    block[np.isnan(block)] = fill


def _why_undefined(sequences: Sequences, i: int, j: int) -> tuple[str, str]:
    """What ails the pairs that have no distance, and the details for one of them."""
    model, pair = sequences.model, np.array([i, j])
    names = listing([sequences.names[at] for at in sequences.order[pair]])
    planes = sequences.planes.take(pair, axis=2)
    found = census(planes, sequences.n_sites)
    compared = (sequences.census if sequences.options.complete_deletion else found).complete
    if not compared.any():
        either = "" if model.name in ("snps", "p") else "saturated or "
        return f"{either}without a shared site", f"{names} share no site."
    hint = (
        f"{names} differ at {np.count_nonzero(found.varying & compared):,} of "
        f"{counted(int(compared.sum()), 'site')}, for which {model.title} has no distance"
        + (" (it also needs all four bases)" if model.needs_base_pairs else "")
        + "; --model p has one."
    )
    if sequences.reverse_complements:
        hint += "\n" + _other_strand(sequences.reverse_complements)
    return "saturated" + ("" if sequences.sites.complete else " or without a shared site"), hint
