"""Estimate `--model fitted` from an alignment. It needs a first tree, so it is not in measure/."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from phylohac.build.methods import build
from phylohac.errors import counted, listing, muted, note
from phylohac.measure.planes import KETO, letter_codes
from phylohac.measure.sequences import Sequences
from phylohac.measure.site_rates import SHAPES, site_rates
from phylohac.measure.substitution import Process, gtr_from, published
from phylohac.measure.weighted import SiteModel
from phylohac.model.matrix import DistanceMatrix
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.settings import Settings, applied, current

MOST_SEQUENCES = 300
MOST_SEQUENCES_FOR_THE_SCALE = 100
MOST_SITES_FOR_GTR = 2**16
# Beyond these a distance is mostly noise: with one rate for all sites, and with their own.
FARTHEST_AT_FIRST, FARTHEST_AGAIN = 3.0, 10.0
# Each class of sites is this many times as fast as the one before.
RATE_STEP = 2


def fitted(sequences: Sequences) -> Sequences:
    """The sequences under a model of their own, if `fitted` was asked for; or else unchanged."""
    if sequences.site_model is None:
        return sequences
    sample = _spread(sequences, MOST_SEQUENCES)
    # The sample is small, so a cluster would only slow it down.
    with muted(), applied(Settings(current().threads, current().progress, None, current().is_task)):
        first = sample.condensed()
        estimate = _estimate(sample, first) if (first > 0).any() else None
    if estimate is None:
        note("fitted-model", "no model was fitted: no two sequences give a rate.", routine=True)
        return sequences
    model, found = estimate
    basis = "" if len(sample) == len(sequences) else f" of {counted(len(sample), 'sequence')}"
    found += f", as estimated on a neighbour-joining tree{basis}"
    note("fitted-model", f"the fitted model is {found}.", routine=True)
    units = replace(sequences.units, method=f"{sequences.units.method} ({found})")
    return replace(sequences.under(model), units=units)


def _spread(sequences: Sequences, most: int) -> Sequences:
    """Up to so many sequences, evenly spread in name order."""
    n = len(sequences)
    return sequences.take(np.linspace(0, n - 1, min(n, most)).astype(np.int64))


def _estimate(sample: Sequences, first: Floats) -> tuple[SiteModel, str]:
    """The model and its description, given distances that assume one rate for all sites.

    Those are too short where changes were hidden, so the model is estimated again from its own.
    """
    typical = min(_lower_quartile(first), FARTHEST_AT_FIRST)
    rough, _ = _on_tree_of(sample, _capped(first, FARTHEST_AT_FIRST), typical)
    return _on_tree_of(sample, _capped(sample.under(rough).condensed(), FARTHEST_AGAIN), typical)


def _capped(distances: Floats, most: float) -> Floats:
    """A pair without a distance gets the largest."""
    largest = np.fmax.reduce(distances)
    capped: Floats = np.fmin(distances, largest if 0 < largest < most else most)
    return capped


def _on_tree_of(sample: Sequences, distances: Floats, typical: float) -> tuple[SiteModel, str]:
    matrix = DistanceMatrix.from_packed(distances, sample.names, sample.order)
    is_dna = sample.planes.shape[1] == KETO + 1
    pairs = _base_pairs_of_neighbours(sample, matrix) if is_dna else None
    process = published("lg") if pairs is None else gtr_from(pairs, None)
    found = site_rates(sample.planes, sample.n_sites, build(matrix, "nj"), process)
    process = process if pairs is None else gtr_from(pairs, found.shape)

    steps = np.rint(np.log(found.rates) / np.log(RATE_STEP)).astype(np.int64)
    steps -= steps.min()
    classes = (np.cumsum(np.bincount(steps) > 0) - 1)[steps]
    rates, squares = (np.bincount(classes, x) / np.bincount(classes) for x in found[:2])
    shapes = 1 / np.maximum(squares / rates**2 - 1, 1e-6)
    model = SiteModel.of(process, classes, rates, typical)
    plain = SiteModel.of(process, classes, rates, shapes=shapes)
    scale = _scale(_spread(sample, MOST_SEQUENCES_FOR_THE_SCALE), model, plain)
    return model._replace(scale=scale), _described(process, found.shape)


def _lower_quartile(distances: Floats) -> float:
    """Of those above zero."""
    positive = distances[distances > 0]
    return float(np.partition(positive, len(positive) // 4)[len(positive) // 4])


def _base_pairs_of_neighbours(sample: Sequences, matrix: DistanceMatrix) -> Floats:
    """The 4 x 4 counts between each sequence and the nearest that differs from it."""
    square = matrix.tile(np.arange(len(sample)), range(len(sample)))
    nearest = np.where(square > 0, square, np.inf).argmin(axis=1)

    def among(sites: Ints) -> Floats:
        step = max(1, len(sites) // MOST_SITES_FOR_GTR) // 3 * 3 + 1
        codes = letter_codes(sample.planes, sites[::step])
        counts = sum(np.bincount(row, minlength=25) for row in 5 * codes + codes[nearest])
        pairs: Floats = np.reshape(counts, (5, 5))[:4, :4] * float(step)
        return pairs

    varying = sample.census.varying
    return among(np.flatnonzero(varying)) + among(np.flatnonzero(~varying))


def _scale(sample: Sequences, weighted: SiteModel, plain: SiteModel) -> float:
    """What makes the closer pairs as far apart as under the `plain` model, without weights.

    A site that differs is judged fast for that very reason, and so weighs less than expected.
    Allowing for that, and for doubt about the rates, in one factor leaves the tree's shape alone.
    """
    ours, theirs = sample.under(weighted).condensed(), sample.under(plain).condensed()
    if not (usable := (ours > 0) & (theirs > 0)).any():
        return 1.0
    close = usable & (theirs <= _lower_quartile(theirs[usable]))
    return float(theirs[close].sum() / ours[close].sum())


def _described(process: Process, shape: float) -> str:
    bound = {SHAPES[0]: " or less", SHAPES[-1]: " or more"}.get(shape, "")
    rates = f"a rate for each site, of gamma shape {shape:g}{bound}"
    if len(process.frequencies) > 4:
        return f"LG with {rates}"
    relative = zip(combinations("ACGT", 2), process.exchange / process.exchange[-1], strict=True)
    exchange = listing([f"{a}-{b} {float(f'{rate:.2g}'):g}" for (a, b), rate in relative], 6)
    shares = listing([f"{b} {f:.2f}" for b, f in zip("ACGT", process.frequencies, strict=True)])
    return f"GTR with exchange rates {exchange}, base frequencies {shares}, and {rates}"
