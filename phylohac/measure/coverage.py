"""Samples with much missing data, in an alignment or a table of alleles."""

from collections.abc import Sequence
from math import ceil, floor, log10

import numpy as np

from phylohac.errors import InputError, UsageError, counted, listing, note
from phylohac.runtime.arrays import Bools, Ints


def check_min_coverage(least: float | None) -> None:
    if least is not None and not 0 <= least <= 1:
        raise UsageError(f"--min-coverage is a fraction from 0 to 1, such as 0.9, not {least:g}.")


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
            f"{listing(dropped, most=len(dropped))}.",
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


def must_overlap(known: Ints, total: int) -> bool:
    """Whether even the two poorest samples know too much of `total` to have nothing in common."""
    return len(known) < 2 or int(np.partition(known, 1)[:2].sum()) > total
