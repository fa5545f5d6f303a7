"""From an alignment to distances: a whole matrix, a bootstrap replicate, or any block on demand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.measure.codons import codon_sites
from phylohac.measure.computed import Computed, Outline
from phylohac.measure.counts import Counts, Sites, Solver
from phylohac.measure.coverage import covered, covered_sites, overlap_of
from phylohac.measure.genotypes import GENOTYPES, Dosages
from phylohac.measure.masks import masked
from phylohac.measure.misaligned import misaligned
from phylohac.measure.models import NEVER_BELOW_P, Model
from phylohac.measure.options import announced_units, holds_only_variable_sites, model_for
from phylohac.measure.planes import (
    Alphabet,
    Census,
    base_planes,
    census,
    known_at_each_site,
    known_counts,
    letter_codes,
    select,
)
from phylohac.measure.residues import Residues
from phylohac.measure.variants import packed_for_its_model
from phylohac.measure.weighted import SiteModel, WeightedSites
from phylohac.model.alignment import Alignment
from phylohac.model.names import as_names, kept_after, name_order
from phylohac.model.tidying.tidy import LARGEST_DISTANCE, checked_fill
from phylohac.options import ModelOptions, SequenceOptions
from phylohac.runtime.arrays import Floats, Ints, Words
from phylohac.runtime.calls import only


@dataclass(frozen=True, eq=False)
class Sequences(Computed):
    """An alignment that is checked and ready to measure."""

    model: Model
    options: ModelOptions
    planes: Words
    census: Census
    sites: Sites
    reverse_complements: tuple[str, ...]
    site_model: SiteModel | None = None
    """Under `fitted`. It has one rate for all sites until inputs/fitting.py has estimated more."""

    @property
    def n_sites(self) -> int:
        return len(self.census.seen)

    @property
    def terms(self) -> int:
        return self.sites.layers

    def take(self, kept: Ints) -> Self:
        sites, is_shared = self.sites.take(kept), self.sites.varying is self.planes
        return replace(
            self,
            names=self.names_at(kept),
            order=np.arange(len(kept)),
            planes=sites.varying if is_shared else self.planes.take(kept, axis=2),
            sites=sites,
        )

    def under(self, site_model: SiteModel) -> Self:
        fitted = replace(self, site_model=site_model)
        return replace(fitted, sites=fitted._to_count(np.arange(self.n_sites), self.options))

    def _to_count(self, sites: Ints, options: ModelOptions) -> Sites:
        return sites_to_count(self.planes, self.census, sites, self.model, options, self.site_model)

    def block(self, rows: Ints, columns: range) -> Floats:
        counts, overlap = Counts(self.sites, rows, columns), self.sites.overlap
        with np.errstate(all="ignore"):
            block = self.model.formula(counts, self.options.get("gamma"))
        if self.model.per_site:
            block[block > LARGEST_DISTANCE] = np.nan  # A tiny gamma shape gets there first.
        elif overlap and overlap.is_in_doubt(rows, columns):
            block[counts.shared < overlap.least] = np.nan
        return block

    def outline(self) -> Outline | None:
        planes = self.sites.varying
        if self.model.name == "snps":
            return Outline(planes[:, :3], 1.0, planes.shape[1] == 3 and not self.sites.overlap)
        if self.model.name in NEVER_BELOW_P:
            return Outline(planes[:, :3], 1 / max(int(self.census.seen.sum()), 1), False)
        return None

    def known_sites(self) -> Words:
        if self.options.get("deletion") == "complete":
            return select(self.planes, np.flatnonzero(self.census.complete), 1)
        return self.planes[:, :1].copy()

    @property
    def least_shared(self) -> float:
        return self.sites.overlap.least if self.sites.overlap else 1

    @property
    def saturates(self) -> bool:
        """LogDet also fails for close sequences that lack a base."""
        return self.model.name not in ("logdet", "paralinear")

    def resampled(self, sites: Ints, shuffle: Ints) -> Floats:
        """Condensed distances at these sites, which may repeat, with the sequences in this order.

        A pair that has no distance gets NaN.
        """
        options = self.options
        if self.fill is None:  # Every pair shares enough, so one that falls short here is chance.
            options = options | {"min_coverage": 0}
        return replace(self, sites=self._to_count(sites, options).take(shuffle)).condensed()

    def why_undefined(self, i: int, j: int) -> tuple[str, str]:
        model, pair = self.model, np.array([i, j])
        found = census(self.planes.take(pair, axis=2), self.n_sites)
        compared = (self.census if self.options.get("deletion") == "complete" else found).complete
        if self.sites.overlap:
            shared = int(np.count_nonzero(compared))
            return self.sites.overlap.fault(self.names_at(pair), shared, "site", "sites")
        names = listing(self.names_at(pair))
        if not compared.any():
            either = "" if model.name in ("p", "ibs") else "saturated or "
            return f"{either}without a shared site", f"{names} share no site."
        hint = (
            f"{names} differ at {np.count_nonzero(found.varying & compared):,} of "
            f"{counted(int(compared.sum()), 'site')}, for which {model.title} has no distance"
            + (" (it also needs all four bases)" if model.needs_base_pairs else "")
            + "; --model p has one."
        )
        if self.reverse_complements:
            hint += "\n" + _other_strand(self.reverse_complements)
        return "saturated" + ("" if self.sites.complete else " or without a shared site"), hint


def sites_to_count(
    planes: Words,
    found: Census,
    sites: Ints,
    model: Model,
    options: ModelOptions,
    site_model: SiteModel | None = None,
) -> Sites:
    """What the model needs to know of these sites."""
    frequencies: tuple[float, ...] = ()
    if model.needs_frequencies:
        totals = np.bitwise_count(base_planes(select(planes, sites))).sum(axis=(0, 2))
        frequencies = tuple((totals / max(totals.sum(), 1)).tolist())
    if options.get("deletion") == "complete":
        sites = sites[found.complete[sites]]
    is_complete = found.complete[sites]
    complete, none = int(np.count_nonzero(is_complete)), sites[:0]
    if model.is_solved:
        solver: Solver
        if model.name == "ibs":
            solver = Dosages.of(planes, found, sites)
        elif site_model is None:
            solver = Residues(letter_codes(planes, sites), model.name, options.get("gamma"))
        else:
            solver = WeightedSites.of(planes, found, sites, site_model)
        return Sites(planes[:0], True, planes[:0], complete, planes[:0], (), None, solver)
    patchy, overlap = select(planes, sites[~is_complete & found.seen[sites]], 1), None
    if not model.per_site:
        known, seen = complete + known_counts(patchy), int(np.count_nonzero(found.seen[sites]))
        overlap = overlap_of(known, seen, options.get("min_coverage"))
        patchy = patchy if overlap else patchy[:0]
    varying = none if model.needs_base_pairs else sites.compress(found.varying[sites])
    bases = base_planes(select(planes, sites)) if model.needs_base_pairs else patchy[:0]
    gapless = bool(found.complete[varying].all())
    # Among many sequences every site varies, and then their planes need no copy.
    if not np.array_equal(varying, np.arange(len(found.seen))):
        planes = select(planes, varying)
    return Sites(planes, gapless, patchy, complete, bases, frequencies, overlap)


def prepare(alignment: Alignment, options: SequenceOptions) -> Sequences:
    """Settle the alphabet and model, drop and check samples, and pack the rest. Linear in size.

    The default model is chosen before any sample is dropped: an alignment of variable sites is
    still one without its outgroup, though some columns are then constant.
    """
    if not alignment.n_sites:
        raise InputError("the sequences are empty.")
    rows, (alignment, unmasked) = name_order(alignment.names), masked(alignment, options)
    alphabet, planes = packed_for_its_model(alignment, rows, options)
    found = census(planes, alignment.n_sites)
    are_variants = alignment.positions is not None or alphabet is GENOTYPES
    variable_sites = are_variants or holds_only_variable_sites(planes, alphabet, found)
    model = model_for(options, alphabet, variable_sites)
    units = announced_units(options, alphabet, model)

    chosen = codon_sites(options, alphabet, found, unmasked)
    kept, chosen = _kept(alignment, rows, planes, chosen, options, model)
    if len(kept) < len(rows):
        rows, planes = rows[kept], planes.take(kept, axis=2)
        found = census(planes, alignment.n_sites)
    turned = (
        () if are_variants else _note_misaligned(alignment, rows, planes, alphabet, variable_sites)
    )

    if len(chosen) < alignment.n_sites:
        planes = select(planes, chosen)
        found = census(planes, len(chosen))
    if options.get("deletion") == "complete" and not found.complete.any():
        raise InputError(
            "--deletion complete leaves no site, as each is unknown in some sequence.\n"
            "Use --deletion pairwise, or leave out sparse samples with --min-coverage."
        )

    in_input = np.sort(rows)
    names = tuple([alignment.names[at] for at in in_input.tolist()])
    order = np.searchsorted(in_input, rows)
    start = SiteModel.even(alphabet, len(chosen)) if model.name == "fitted" else None
    sites = sites_to_count(planes, found, np.arange(len(chosen)), model, options, start)
    compared = found.complete.sum() if options.get("deletion") == "complete" else len(chosen)
    units = replace(units, sites=int(compared), basis=_basis(alignment, len(names)))
    fill = checked_fill(options.get("fill"))
    # These go to a cluster's workers, so they hold no open file and no function.
    kept_options = only(options, ModelOptions)
    return Sequences(
        names, order, units, fill, model, kept_options, planes, found, sites, turned, start
    )


def _note_misaligned(
    alignment: Alignment, rows: Ints, planes: Words, alphabet: Alphabet, variable_sites: bool
) -> tuple[str, ...]:
    """Returns the sequences that seem to be of the other strand."""
    odd = misaligned(planes, alignment.letters, rows, alphabet)
    shifted, turned = (tuple(alignment.names[at] for at in rows[flags]) for flags in odd)
    # Among variable sites alone, a run of differences is more likely a recombinant tract.
    if shifted and not variable_sites:
        note(
            "unaligned",
            f"{listing(shifted)} {'looks' if len(shifted) == 1 else 'look'} unaligned: "
            "like the other sequences in part, and random in another part.\n"
            "Align the sequences first, for instance with MAFFT, or use --exclude.",
        )
    if turned:
        note("other-strand", _other_strand(turned))
    return turned


def _basis(alignment: Alignment, kept: int) -> str:
    """What the distances were measured on, for a paper's methods."""
    sites = counted(alignment.n_sites, "site")
    if alignment.positions is None:
        return f"{counted(kept, 'sequence')} from an alignment of {sites}"
    return f"{counted(kept, 'sample')} from a VCF's single-base variants at {sites}"


def _kept(
    alignment: Alignment,
    rows: Ints,
    planes: Words,
    sites: Ints,
    options: SequenceOptions,
    model: Model,
) -> tuple[Ints, Ints]:
    """The places in `rows`, and those of the `sites`, that are left by --exclude, then by
    --min-site-coverage, and then by --min-coverage."""
    places, known = np.arange(len(rows)), planes[:, :1]
    if exclude := as_names(options.get("exclude")):
        places = places[np.isin(rows, kept_after(exclude, alignment.names))]
        known = known.take(places, axis=2)
    if least := options.get("min_site_coverage"):
        sites = sites[
            covered_sites(known_at_each_site(known)[sites], len(places), least, "site", "sites")
        ]
    if len(sites) < alignment.n_sites:
        known = select(np.ascontiguousarray(known), sites)
    names = [alignment.names[at] for at in rows[places].tolist()]
    least, counts = options.get("min_coverage"), not model.per_site
    is_kept = covered(names, known_counts(known), len(sites), least, "sites", counts=counts)
    return places[is_kept], sites


def _other_strand(names: Sequence[str]) -> str:
    return (
        f"{listing(names)} {'fits' if len(names) == 1 else 'fit'} the other sequences "
        "only as the reverse complement.\nPut all sequences on one strand, and align them again."
    )
