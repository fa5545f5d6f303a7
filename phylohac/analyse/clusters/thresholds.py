"""What a user may ask of a cut, and the mistakes of unit that a threshold can plainly be."""

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np

from phylohac.errors import InputError, UsageError
from phylohac.model.distances import Distances
from phylohac.model.units import Units


def checked_request(k: int | None, at: Any) -> list[float]:
    """The distinct thresholds, once the request is known to make sense for some tree."""
    is_many = np.iterable(at) and not isinstance(at, str)
    given: list[Any] = [] if at is None else list(at) if is_many else np.ravel(at).tolist()
    if k is not None and given:
        raise UsageError("-k and --at are two ways to choose a cut.\nGive just one of them.")
    if k is not None and (not isinstance(k, Integral) or k < 1):
        raise UsageError(f"-k must be a whole number from 1 to the number of taxa, not {k!r}.")
    for threshold in given:
        if not (isinstance(threshold, Real) and 0 <= float(threshold) < np.inf):
            shown = repr(threshold) if isinstance(threshold, str) else threshold
            raise UsageError(
                f"a threshold must be a distance, finite and not negative, but --at is {shown}."
            )
    return list(dict.fromkeys(abs(float(threshold)) for threshold in given))


def check_units(threshold: float, units: Units, last_merge: float, flag: str = "--at") -> None:
    """Refuse a count on per-site distances, a share on counts, or a similarity on distances."""
    if units.model_assumed and threshold >= 1:
        raise InputError(
            f"{flag} {threshold:g} looks like a number of differences, "
            f"but these distances are {units.name or 'per site'}.\n"
            "Add --model snps to count differences, or name the model if that is what you meant."
        )
    if units.counts and 0 < threshold < 1:
        raise InputError(
            f"{flag} {threshold:g} looks like a share of the sites, "
            f"but these distances count {units.name or 'differences'}.\n"
            f"Give a number of differences, such as {flag} 0 for identical samples, "
            "or choose distances that are shares, such as --model p."
        )
    if units.similarity_top and (meant := _meant_on_similarities(threshold, last_merge, flag)):
        raise InputError(
            "a threshold is a distance, and these similarities became distances from 0 to 1, "
            f"but {flag} is {threshold:g}.\n{meant}"
        )


def check_units_early(thresholds: Iterable[float], distances: Distances) -> None:
    """The same, before distances are computed. Stored ones wait for their last merge."""
    if not distances.is_stored:
        for threshold in thresholds:
            check_units(threshold, distances.units, last_merge=0.0)


def _meant_on_similarities(threshold: float, last_merge: float, flag: str) -> str:
    if threshold > 100:
        return f"For 95% similarity use {flag} 0.05."
    if threshold >= 50:
        return f"For {threshold:g}% similarity use {flag} {1 - threshold / 100:.10g}."
    if threshold >= max(1.0, last_merge):  # Ward's merges can pass 1.
        return f"For a difference of {threshold:g}% use {flag} {threshold / 100:.10g}."
    if last_merge < 0.5 < threshold:
        return f"For a similarity of {threshold:g} use {flag} {1 - threshold:.10g}."
    return ""
