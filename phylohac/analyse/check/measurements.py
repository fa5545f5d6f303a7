"""The measurements of a matrix that `check` puts into words."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

import numpy as np

from phylohac.analyse.check.conditions import Quartets, Triples, examine_quartets, examine_triples
from phylohac.analyse.check.remote import remote_tips
from phylohac.analyse.paths import cophenetic_correlation
from phylohac.build.merges import NOISE
from phylohac.build.methods import build, by_each
from phylohac.build.scale import OutOfScaleError
from phylohac.errors import muted
from phylohac.measure.metrics import METRICS
from phylohac.model.condensed import row_spans, row_start
from phylohac.model.heights import merge_heights
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.units import Units
from phylohac.options import BuildOptions
from phylohac.runtime.arrays import Ints
from phylohac.runtime.parallel import map_tasks
from phylohac.runtime.progress import stage

MOST_TAXA_FOR_TREES = 2_000


@dataclass(frozen=True)
class Spread:
    minimum: float
    mean: float
    maximum: float
    zero_pairs: int
    identical: tuple[tuple[str, ...], ...]
    """Groups in name order; each later member is at distance 0 from an earlier one."""


@dataclass(frozen=True)
class Ties:
    pairs: int
    """The distances examined, which are those above zero."""
    tied: int
    """Those of them that equal another."""
    distinct: int
    tied_merges: int
    """The UPGMA merges above zero at which more than two clusters could join."""


@dataclass(frozen=True)
class Survey:
    taxa: int
    units: str
    from_features: bool
    """Whether they were measured on a table of quantities."""
    distances: Spread | None
    remote: tuple[str, ...]
    """Taxa far from all the rest. They would hide any misfit, so what follows leaves them out."""
    triples: Triples | None
    quartets: Quartets | None
    sample_taxa: int
    """How many taxa `ties` and `fits` are about: all, or a sample of 2,000."""
    ties: Ties
    fits: dict[str, float | None]
    """Each method's cophenetic correlation."""


def survey(matrix: DistanceMatrix, seed: int, methods: Collection[str]) -> Survey:
    """Every draw is of places in name order, so the order of rows does not matter."""
    rng, n = np.random.default_rng(seed), len(matrix)
    with muted():
        remote = _remote(matrix)
        sample = rest = matrix.subset(np.delete(np.arange(n), remote)) if len(remote) else matrix
        if len(rest) > MOST_TAXA_FOR_TREES:
            drawn = rng.choice(len(rest), MOST_TAXA_FOR_TREES, replace=False)
            sample = rest.subset(rest.order[drawn])
        return Survey(
            taxa=n,
            units=matrix.units.name,
            from_features=are_from_features(matrix.units),
            distances=_spread(matrix) if n > 1 else None,
            remote=tuple(matrix.names[at] for at in remote.tolist()),
            triples=examine_triples(rest, rng),
            quartets=examine_quartets(rest, rng),
            sample_taxa=len(sample),
            ties=_ties(sample),
            fits=_fits(sample, methods),
        )


def are_from_features(units: Units) -> bool:
    """Whether the distances were measured on a table of quantities."""
    return any(metric.numeric and metric.title == units.method for metric in METRICS.values())


def fit_of(matrix: DistanceMatrix, method: str) -> float | None:
    """The cophenetic correlation of the tree that this method builds, if it can build one."""
    try:
        return cophenetic_correlation(build(matrix, method), matrix)
    except OutOfScaleError:
        return None


def _remote(matrix: DistanceMatrix) -> Ints:
    """One mistyped distance can set a taxon apart under UPGMA, but not under single linkage."""
    far = remote_tips(build(matrix, "upgma"))
    return far[np.isin(far, remote_tips(build(matrix, "single")))] if len(far) else far


def _spread(matrix: DistanceMatrix) -> Spread:
    n = len(matrix)
    starts = np.array([row_start(n, i) for i in range(n + 1)])

    def scan(span: tuple[int, int]) -> tuple[float, float, float, int, Ints, Ints]:
        values = matrix.packed[starts[span[0]] : starts[span[1]]]
        zeros = np.flatnonzero(values == 0) + starts[span[0]]
        rows = np.searchsorted(starts, zeros, side="right") - 1
        columns, first = np.unique(zeros - starts[rows] + rows + 1, return_index=True)
        return values.min(), values.sum(), values.max(), len(zeros), columns, rows[first]

    least, total, most, zeros, columns, rows = zip(*map_tasks(scan, row_spans(n)), strict=True)
    twins, first = np.unique(np.concatenate(columns), return_index=True)
    identical = _groups(matrix, twins, np.concatenate(rows)[first])
    mean = float(sum(total) / len(matrix.packed))
    return Spread(float(min(least)), mean, float(max(most)), sum(zeros), identical)


def _groups(matrix: DistanceMatrix, twins: Ints, earlier: Ints) -> tuple[tuple[str, ...], ...]:
    """Put each twin, in ascending order, in the group of its earlier taxon."""
    leader: dict[int, int] = {}
    followers = defaultdict(list)
    for twin, other in zip(twins.tolist(), earlier.tolist(), strict=True):
        leader[twin] = leader.get(other, other)
        followers[leader[twin]].append(twin)
    return tuple(
        tuple(matrix.names[row] for row in matrix.order[[first, *rest]])
        for first, rest in sorted(followers.items())
    )


def _ties(matrix: DistanceMatrix) -> Ties:
    values = np.sort(matrix.packed[matrix.packed > 0])
    if not len(values):
        return Ties(0, 0, 0, 0)
    repeats = np.diff(values) <= NOISE * values[1:]
    tied = np.append(repeats, False) | np.append(False, repeats)
    tree = build(matrix, "upgma", BuildOptions(ties="merge"))
    many = (np.diff(tree.walk.child_start) > 2) & (merge_heights(tree, "check") > 0)
    return Ties(len(values), int(tied.sum()), len(values) - int(repeats.sum()), int(many.sum()))


def _fits(matrix: DistanceMatrix, methods: Collection[str]) -> dict[str, float | None]:
    fits = {}
    with stage("Trying each method", len(methods)) as advance:
        for method, fit in zip(methods, by_each(methods, partial(fit_of, matrix)), strict=True):
            fits[method] = fit
            advance(1)
    return fits
