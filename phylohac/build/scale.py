"""The range of distances in which the methods' arithmetic holds."""

import numpy as np

from phylohac.errors import InputError
from phylohac.model.distances import Distances, is_large_data
from phylohac.model.tolerances import SMALLEST_SCALE
from phylohac.options import BuildOptions
from phylohac.runtime.arrays import Floats

WIDEST_RATIO = 1e8
"""Joining takes for rounding whatever is 1e-13 of the largest distance, so five digits remain."""
ROUNDED_ZERO = 1e-6
"""Smaller distances may be zeros, computed in single precision."""
PAIRS_SAMPLED = 2**14


class OutOfScaleError(InputError):
    """The distances are sound, but beyond what this one method can work with."""


def require_workable_scale(distances: Distances, method: str, options: BuildOptions) -> None:
    if method in ("nj", "bionj", "bme"):
        _require_range_for_joining(distances, method)
    elif method in ("ward", "centroid", "median") and not options.get("unsquared"):
        _require_range_for_squares(distances, method)


def _require_range_for_squares(distances: Distances, method: str) -> None:
    values = distances.matrix.packed
    if _sample(values).max(initial=0) < SMALLEST_SCALE and (
        0 < (largest := values.max(initial=0)) < SMALLEST_SCALE
    ):
        raise OutOfScaleError(
            f"{method} squares the distances, so the largest must be at least "
            f"{SMALLEST_SCALE:g}, but it is {largest:g}.\nGive them in smaller units."
        )


def _require_range_for_joining(distances: Distances, method: str) -> None:
    """Refuse distances of which most would be lost beside the largest.

    Each value counts once, to the digits that survive, so that a stand-in for many missing pairs
    does not outnumber the real distances.
    """
    if (n := len(distances)) <= 3:
        return
    if is_large_data(distances):
        values = distances.tile(np.array([0, n // 2, n - 1]), range(n)).ravel()
    else:
        values = distances.matrix.packed
    largest, sample = values.max(), _sample(values)
    is_kept = sample >= largest / WIDEST_RATIO
    lost = sample[~is_kept & (sample > ROUNDED_ZERO)]
    if len(lost) and len(np.unique(lost)) > len(np.unique(np.round(sample[is_kept] / largest, 6))):
        raise OutOfScaleError(
            f"for {method}, the largest distance may be {WIDEST_RATIO:g} times the usual ones, "
            f"but it is {largest:g} and they are about {np.median(lost):.2g}.\n"
            "Leave out the remote taxa with --exclude. If that number stands for a missing "
            "distance, write NA, and give --fill max or a smaller number."
        )


def _sample(values: Floats) -> Floats:
    return values[:: 1 + len(values) // PAIRS_SAMPLED]
