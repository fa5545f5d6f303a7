"""Principal coordinates: a map whose distances follow those of the matrix."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from phylohac.build.merges import NOISE
from phylohac.errors import UsageError, listing
from phylohac.model.condensed import row_after, row_spans
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import labels_of
from phylohac.runtime.arrays import Floats
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage

if TYPE_CHECKING:
    import pandas as pd

MOST_TAXA_FOR_ALL_AXES = 500
USUAL_PASSES = 15
LANES = 256


@dataclass(frozen=True, eq=False, repr=False)
class Ordination:
    """The taxa as points.

    Attributes
    ----------
    names, points
        One row of coordinates for each name, in the input's order.
    eigenvalues
        Largest first: all of them up to 500 taxa, and otherwise those of the axes.
    share
        Each axis's part of the variance, from 0 to 1. The whole is the sum of the positive
        eigenvalues when all are known, and otherwise the sum of all, which is the trace. The two
        are equal for Euclidean distances.
    """

    names: tuple[str, ...]
    points: Floats
    eigenvalues: Floats
    share: Floats

    def __repr__(self) -> str:
        shares = listing([f"{share:.1%}" for share in self.share])
        return f"<Ordination of {len(self.names):,} taxa, with {shares} of the variance>"

    def to_dataframe(self) -> "pd.DataFrame":
        """The points, indexed by name, in columns PCo1, PCo2..."""
        import pandas as pd

        columns = [f"PCo{axis + 1}" for axis in range(len(self.share))]
        return pd.DataFrame(self.points, pd.Index(labels_of(self.names), name="name"), columns)


def pcoa(matrix: DistanceMatrix, axes: int = 2) -> Ordination:
    """Each axis points toward its farthest taxon. One without a positive eigenvalue is zeros."""
    if not 1 <= axes < MOST_TAXA_FOR_ALL_AXES:
        raise UsageError(f"axes must be from 1 to {MOST_TAXA_FOR_ALL_AXES - 1}, not {axes}.")
    is_small = len(matrix) <= MOST_TAXA_FOR_ALL_AXES
    values, vectors, variance = _all_axes(matrix) if is_small else _leading_axes(matrix, axes)
    points, share = np.zeros((len(matrix), axes)), np.zeros(axes)
    for axis in np.flatnonzero(values[:axes] > NOISE * variance):
        vector = vectors[:, axis]
        farthest = vector[np.abs(vector).round(9).argmax()]
        points[:, axis] = vector * np.copysign(np.sqrt(values[axis]), farthest)
        share[axis] = values[axis] / variance
    return Ordination(matrix.names, points[matrix.rank], values, share)


def _all_axes(matrix: DistanceMatrix) -> tuple[Floats, Floats, float]:
    """The eigenvalues and vectors of Gower's centred matrix, and the variance in all."""
    squares = np.zeros((len(matrix), len(matrix)))
    squares[np.triu_indices(len(matrix), 1)] = matrix.packed**2
    squares += squares.T
    means = squares.mean(axis=0)
    values, vectors = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
    return values[::-1], vectors[:, ::-1], float(values[values > 0].sum())


def _leading_axes(matrix: DistanceMatrix, axes: int) -> tuple[Floats, Floats, float]:
    """The same for the largest eigenvalues only, from products with the stored distances."""
    from phylohac.analyse.eigen import leading_eigenpairs

    n, spans = len(matrix), row_spans(len(matrix))
    multiply = prepared(_multiply_squares, USUAL_PASSES * axes * len(matrix.packed))

    def part_of_products(vectors: Floats, span: tuple[int, int]) -> Floats:
        products = np.zeros(vectors.shape)
        multiply(matrix.packed, vectors, span, products, np.zeros(LANES))
        return products

    def times_squares(columns: Floats) -> Floats:
        parts = stream_tasks(part_of_products, spans, shared=(columns.T.copy(),))
        return sum(parts, np.zeros(columns.T.shape)).T

    trace = float(times_squares(np.ones((n, 1))).sum() / (2 * n))
    if trace == 0:
        return np.zeros(axes), np.zeros((n, axes)), 0.0
    with stage("Principal coordinates", USUAL_PASSES) as advance:

        def times_centred(columns: Floats) -> Floats:
            advance(1)
            products = times_squares(columns - columns.mean(axis=0))
            centred: Floats = (products.mean(axis=0) - products) / (2 * trace)
            return centred

        shares, vectors = leading_eigenpairs(times_centred, n, axes)
    return trace * shares, vectors, trace * max(1.0, float(shares.sum()))


@kernel
def _multiply_squares(
    packed: Floats, vectors: Floats, span: tuple[int, int], products: Floats, lanes: Floats
) -> None:
    """Add these rows' pairs to the products of the squared distances and each vector."""
    for i in range(span[0], span[1]):
        row = row_after(packed, vectors.shape[1], i)
        for k in range(len(vectors)):
            _multiply_row(row, vectors[k, i:], products[k, i:], lanes)


@kernel
def _multiply_row(whole: Floats, vector: Floats, product: Floats, lanes: Floats) -> None:
    """The vector and the product start at the row's own taxon."""
    own, total = vector[0], 0.0
    # A single running total could not use vector instructions.
    for at in range(0, len(whole), LANES):
        row, later, target = whole[at : at + LANES], vector[1 + at :], product[1 + at :]
        for j in range(len(row)):
            square = row[j] * row[j]
            lanes[j] += square * later[j]
            target[j] += square * own
    for j in range(min(LANES, len(whole))):
        total += lanes[j]
        lanes[j] = 0.0
    product[0] += total
