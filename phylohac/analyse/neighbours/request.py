"""What a user may ask of a search for close samples."""

from collections.abc import Mapping, Sequence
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


def check_list_request(
    thresholds: Sequence[float], methods: Sequence[str], options: Mapping[str, object]
) -> None:
    """What a list of the pairs --within a distance can tell, and no more."""
    if "within" not in options:
        return
    within = checked_within(options["within"])
    if list(methods) != ["single"] or not thresholds:
        raise UsageError(
            "a list of close pairs gives only the clusters that chains of them connect.\n"
            f"With --within {within:g}, give -m single and --at {within:g} or less."
        )
    if max(thresholds) > within:
        raise UsageError(
            f"--at {max(thresholds):g} needs every pair within that, but the list has only those "
            f"--within {within:g}.\nLower the threshold, or make a longer list."
        )
    if clash := [name for name in ("fill", "digits") if name in options]:
        raise UsageError(f"--{clash[0]} needs a whole matrix, so it does not go with --within.")


def checked_top(top: object, within: object) -> int | None:
    """How many neighbours to list; None for all of those within the threshold."""
    if top is None:
        return USUAL_TOP if within is None else None
    if not isinstance(top, Integral) or int(top) < 1:
        raise UsageError(f"--top must be a whole number of neighbours, from 1, not {top!r}.")
    return int(top)
