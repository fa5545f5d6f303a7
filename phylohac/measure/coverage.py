"""Samples with much missing data, in an alignment or a table of alleles."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import NamedTuple

import numpy as np

from phylohac.errors import InputError, UsageError, counted, listing, note
from phylohac.runtime.arrays import Bools, Ints

MOST_DROPPED_IN_A_NOTE = 20


def check_min_coverage(least: float | None, flag: str = "--min-coverage") -> None:
    if least is not None and not 0 <= least <= 1:
        raise UsageError(f"{flag} is a fraction from 0 to 1, such as 0.9, not {least:g}.")


def covered_sites(known: Ints, samples: int, least: float, site: str, sites: str) -> Bools:
    """Which sites or loci to keep, given how many of the samples know each."""
    kept = known / samples >= least
    if not kept.any():
        raise InputError(
            f"--min-site-coverage {least:g} leaves no {site}: "
            f"the best is known in {known.max():,} of {samples:,} samples.\nLower it."
        )
    if not kept.all():
        dropped = f"{np.count_nonzero(~kept):,} of {counted(len(kept), site, sites)}"
        note("sites-dropped", f"--min-site-coverage {least:g} leaves out {dropped}.", routine=True)
    return kept


def covered(
    names: Sequence[str], known: Ints, total: int, least: float | None, what: str, *, counts: bool
) -> Bools:
    """Which samples to keep, given how many of `total` `what` (sites or loci) each one knows.

    Counts of differences shrink with missing data, so under `counts` a poor sample is an error
    unless the user has set the `least` coverage.
    """
    kept = known / total >= (least or 0)
    if not kept.any():
        raise InputError(
            f"--min-coverage {least:g} leaves no sample: "
            f"the best has {known.max():,} of {total:,} {what}.\nLower it."
        )
    if not kept.all():
        dropped = [names[at] for at in np.flatnonzero(~kept).tolist()]
        note(
            "low-coverage-dropped",
            f"--min-coverage {least:g} leaves out {counted(len(dropped), 'sample')}: "
            f"{listing(dropped, MOST_DROPPED_IN_A_NOTE)}."
            + "\nphylohac check --format tsv lists every sample."
            * (len(dropped) > MOST_DROPPED_IN_A_NOTE),
        )
    median = _median(known[kept])
    poor = np.flatnonzero(kept & (known < median / 2))
    if len(poor):
        shown = [f"{names[at]} ({known[at]:,})" for at in poor[known[poor].argsort(kind="stable")]]
        finding = (
            f"{listing(shown)} {'has' if len(poor) == 1 else 'have'} less than half "
            f"the median of {median:,.0f} known {what}"
        )
        remedy = f"Leave poor samples out with --min-coverage {_rounded_up(median / 2 / total):g}"
        if counts and least is None:
            raise InputError(
                "counts of differences shrink with missing data, so a poor sample looks close "
                f"to all others,\nand {finding}.\n{remedy}, or keep all with --min-coverage 0."
            )
        doubt = "too small" if counts else "uncertain"
        note("low-coverage", f"{finding}, so those distances may be {doubt}.\n{remedy}.")
    return kept


def _median(counts: Ints) -> float:
    """NumPy's own imports numpy.ma, which a small job would notice."""
    ordered = np.sort(counts)
    return float(ordered[len(counts) // 2] + ordered[(len(counts) - 1) // 2]) / 2


def _rounded_up(share: float) -> float:
    """To two significant digits."""
    scale = 10.0 ** (1 - floor(log10(share)))
    return ceil(share * scale) / scale


class Overlap(NamedTuple):
    """How many sites or loci a pair must share for its count of differences to mean something.

    Two samples that each know a different half would differ nowhere, and join their clusters.
    """

    known: Ints
    """For each sample."""
    total: int
    least: float

    def is_in_doubt(self, rows: Ints, columns: range) -> bool:
        """Two samples share at least what they know, added up, less the total."""
        poorest = self.known[rows].min(initial=self.total)
        poorest += self.known[columns.start : columns.stop].min(initial=self.total)
        return bool(poorest - self.total < self.least)

    def take(self, kept: Ints) -> "Overlap":
        return self._replace(known=self.known[kept])

    def fault(self, pair: Sequence[str], shared: int, site: str, sites: str) -> tuple[str, str]:
        """As `Computed.why_undefined`."""
        if not shared:
            return f"without a shared {site}", f"{listing(pair)} share no {site}."
        return (
            f"compared at too few {sites}",
            f"{listing(pair)} share {counted(shared, site, sites)}, less than half the "
            f"{2 * self.least:,.0f} that the median sample has, so their count could join two "
            "clusters.\nDrop poor samples with a higher --min-coverage, "
            "or accept every count with --min-coverage 0.",
        )


def overlap_of(known: Ints, total: int, min_coverage: float | None) -> Overlap | None:
    """The rule for these samples, or None if no pair can break it."""
    overlap = Overlap(known, total, 1 if min_coverage == 0 else max(1, _median(known) / 2))
    return overlap if overlap.is_in_doubt(np.arange(len(known)), range(len(known))) else None
