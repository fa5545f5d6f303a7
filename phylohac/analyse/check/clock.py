"""The note that UPGMA's clock does not hold, from a quick look at a few of the taxa."""

from math import sqrt

import numpy as np

from phylohac.analyse.check.advice import RATES_OVER_NOISE, fits_a_tree
from phylohac.analyse.check.conditions import examine_quartets, examine_triples
from phylohac.analyse.check.measurements import are_from_features, fit_of
from phylohac.errors import muted, note
from phylohac.model.distances import Distances
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tree import Tree

# Set by simulation. docs/choosing.md states them.
SAMPLE_TAXA = 40
LEAST_DEVIATION = 0.04
FEWEST_SITES_ASSUMED = 500


def note_no_clock(tree: Tree, distances: Distances) -> None:
    """Say so if `tree` is UPGMA's and its distances fit a tree, but plainly not one with a clock.

    It looks at up to 40 taxa, evenly spaced in name order, so its cost does not grow with the data.
    """
    n = len(distances)
    if tree.method != "upgma" or n < 4 or are_from_features(distances.units):
        return
    size = min(n, SAMPLE_TAXA)
    with muted():
        deviation = _deviation_beyond_noise(distances.take(np.arange(size) * n // size).matrix)
    if deviation:
        note(
            "no-clock",
            "UPGMA assumes that all lineages change at one rate, but these distances reject that: "
            f"among three taxa the two largest differ by {deviation:.0%} on average.\n"
            "For a phylogeny use -m bme. For a clustering, -m upgma keeps this tree.",
        )


def _deviation_beyond_noise(sample: DistanceMatrix) -> float | None:
    """How far the three-point condition is missed, if only uneven rates can explain it."""
    triples = examine_triples(sample)
    if not triples or triples.deviation <= LEAST_DEVIATION:
        return None
    if triples.deviation <= _chance_deviation(sample):
        return None
    quartets = examine_quartets(sample)
    if not quartets or triples.deviation <= RATES_OVER_NOISE * quartets.deviation:
        return None
    return triples.deviation if fits_a_tree(quartets, fit_of(sample, "nj")) else None


def _chance_deviation(sample: DistanceMatrix) -> float:
    """The most that a true clock gives, whose ticks are random.

    Lineages of one age differ in their counts of changes, which the four-point condition cannot
    see. With D changes between two taxa the deviation is about 0.6 / sqrt(D), and it varies more
    among few taxa.
    """
    mean_changes = float(sample.packed.mean()) / _one_change(sample)
    return (1 + 2 / len(sample)) / sqrt(mean_changes)


def _one_change(sample: DistanceMatrix) -> float:
    """The distance that one substitution adds, or a cautious bound on it."""
    above_zero = sample.packed[sample.packed > 0]
    if (above_zero == above_zero.round()).all():
        return 1.0
    if sample.units.sites:
        return 1 / sample.units.sites
    return min(float(above_zero.min()), 1 / FEWEST_SITES_ASSUMED)
