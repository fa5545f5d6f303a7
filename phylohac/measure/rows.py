"""The distances between the rows of a checked table of features or alleles."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.measure.close.alleles import allele_planes
from phylohac.measure.computed import Computed, Outline
from phylohac.measure.coverage import Overlap, overlap_of
from phylohac.measure.metrics import METRICS, Metric, shared_loci
from phylohac.measure.presence import presence_words
from phylohac.measure.sums import Layers
from phylohac.model.names import labelled, name_order
from phylohac.model.tidying.tidy import checked_fill
from phylohac.model.units import Units
from phylohac.options import TableOptions
from phylohac.runtime.arrays import Floats, Ints, Words

if TYPE_CHECKING:
    from collections.abc import Iterable

    import pandas as pd

# So many are turned from rows to columns at once, which keeps them in the cache.
SAMPLES_A_PIECE = 64


@dataclass(frozen=True, eq=False)
class Features(Computed):
    """Samples that are ready to measure."""

    metric: Metric
    layers: Layers
    """[feature, 1, sample]. Alleles are whole numbers, with -1 for an uncalled locus.

    Under `jaccard` a layer has a bit for each of 64 features.
    """
    overlap: Overlap | None
    """For alleles, which may be missing."""
    table: "pd.DataFrame"
    """The features as they are measured, in the input's order."""
    unscaled: "pd.DataFrame | None"
    """The same before they were standardised. None for alleles, which have no means."""

    @property
    def terms(self) -> int:
        return len(self.layers)

    def block(self, rows: Ints, columns: range) -> Floats:
        block = self.metric.block(self.layers, rows, columns)
        if self.overlap and self.overlap.is_in_doubt(rows, columns):
            block[shared_loci(self.layers, rows, columns) < self.overlap.least] = np.nan
        return block

    def outline(self) -> Outline | None:
        return None if self.metric.numeric else Outline(allele_planes(self.layers), 1.0, False)

    def known_sites(self) -> Words | None:
        return None if self.metric.numeric else allele_planes(self.layers, depth=1)

    @property
    def least_shared(self) -> float:
        return self.overlap.least if self.overlap else 1

    def why_undefined(self, i: int, j: int) -> tuple[str, str]:
        assert self.overlap
        shared = int(shared_loci(self.layers, np.array([i]), range(j, j + 1))[0, 0])
        return self.overlap.fault(self.names_at(np.array([i, j])), shared, "locus", "loci")

    def take(self, kept: Ints) -> Self:
        return replace(
            self,
            names=self.names_at(kept),
            order=np.arange(len(kept)),
            layers=self.layers.take(kept, axis=2),
            overlap=self.overlap and self.overlap.take(kept),
        )


def measurable(
    features: "pd.DataFrame", options: TableOptions, labels: "Iterable[object]" = ()
) -> Features:
    """Prepare what `features_of` gave. `labels` are the user's index, which need not be text."""
    metric, names = METRICS[str(options["metric"])], tuple(features.index)
    order, overlap = name_order(names), None
    table = standardized(features) if options.get("standardize") else features
    if metric.numeric:
        # Features are summed in name order too, as they are the rows of a transposed table.
        values = table.to_numpy().T[np.ix_(name_order(list(table.columns)), order)]
        basis = counted(len(values), "feature")
    else:
        values, called = _alleles_by_locus(table.to_numpy(), order), table.to_numpy() >= 0
        loci = int(called.any(axis=0).sum())
        overlap = overlap_of(called.sum(axis=1)[order], loci, options.get("min_coverage"))
        basis = counted(len(values), "locus", "loci")
    if metric.name == "correlation":
        values = _centred_to_unit_length(values, [names[at] for at in order.tolist()])
    if metric.name == "jaccard":
        values = presence_words(values > 0)
    if options.get("standardize"):
        basis += ", each scaled to mean 0 and standard deviation 1"
    basis = f"{counted(len(names), 'sample')} from {basis}"
    units = Units(metric.unit, metric.title, basis=basis, counts=not metric.numeric)
    layers, fill = np.ascontiguousarray(values)[:, None], checked_fill(options.get("fill"))
    names, unscaled = labelled(names, labels), features if metric.numeric else None
    return Features(names, order, units, fill, metric, layers, overlap, table, unscaled)


def _alleles_by_locus(codes: Ints, order: Ints) -> Layers:
    """One row a locus and the samples in `order`. Narrow numbers are compared more at a time."""
    values = np.empty(codes.shape[::-1], np.int16 if codes.max() < 2**15 else np.int32)
    for start in range(0, len(order), SAMPLES_A_PIECE):
        piece = slice(start, start + SAMPLES_A_PIECE)
        values[:, piece] = codes[order[piece]].T
    return values


def standardized(features: "pd.DataFrame") -> "pd.DataFrame":
    """Mean 0 and standard deviation 1 (with n - 1), summed in name order."""
    values = np.ascontiguousarray(features.to_numpy()[name_order(list(features.index))].T)
    constant = values.min(axis=1) == values.max(axis=1)
    if constant.any():
        note(
            "constant-features",
            f"--standardize sets constant features to 0: {listing(features.columns[constant])}.",
            routine=True,
        )
    mean = np.where(constant, values[:, 0], values.mean(axis=1))
    # The squares of values such as 1e-200 would be 0. Scaling by a power of two changes no digit.
    centred = values - mean[:, None]
    exponent = np.frexp(np.abs(centred).max(axis=1))[1]
    squares = np.square(np.ldexp(centred, -exponent[:, None])).sum(axis=1)
    spread = np.where(constant, 1, np.sqrt(squares / max(len(features) - 1, 1)))
    scaled: pd.DataFrame = np.ldexp(features.sub(mean), -exponent)
    return scaled.div(spread)


def _centred_to_unit_length(values: Floats, names: list[str]) -> Floats:
    constant = [names[at] for at in np.flatnonzero(values.min(axis=0) == values.max(axis=0))]
    if constant:
        raise InputError(
            "a correlation needs features that vary within each sample, "
            f"but they are constant in {listing(constant)}.\n"
            "Leave such samples out with --exclude, or choose another --metric."
        )
    centred: Floats = values - values.mean(axis=0)
    centred /= np.abs(centred).max(axis=0)
    centred /= np.sqrt(np.square(centred).sum(axis=0))
    return centred
