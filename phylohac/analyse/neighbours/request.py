"""What a user may ask of a search for close samples."""

from numbers import Integral, Real

import numpy as np

from phylohac.analyse.clusters.thresholds import check_units
from phylohac.errors import UsageError
from phylohac.model.distances import Distances

USUAL_TOP = 5


def checked_within(within: object) -> float:
    if not (isinstance(within, Real) and 0 <= float(within) < np.inf):
        raise UsageError(f"--within must be a distance, finite and not negative, not {within!r}.")
    return abs(float(within))


def check_within_units(within: float, distances: Distances) -> None:
    """Refuse a threshold that is plainly in other units than these distances."""
    largest = distances.matrix.packed.max(initial=0) if distances.units.similarity_top else 0
    check_units(within, distances.units, float(largest), "--within")


def checked_top(top: object, within: object) -> int | None:
    """How many neighbours to list; None for all of those within the threshold."""
    if top is None:
        return USUAL_TOP if within is None else None
    if not isinstance(top, Integral) or int(top) < 1:
        raise UsageError(f"--top must be a whole number of neighbours, from 1, not {top!r}.")
    return int(top)
