"""Tell similarities from distances, and turn them into distances."""

from collections.abc import Callable

import numpy as np

from phylohac.errors import InputError, note
from phylohac.model.tidying.raw import RawDistances
from phylohac.model.tidying.symmetry import COMBINERS, Combiner
from phylohac.runtime.arrays import Floats

TOPS = (1.0, 100.0)
SELF_SIMILARITY_SHORTFALL = 0.005  # An ANI tool may find a genome 99.9% like itself.
NOISE = 1e-6
LOWEST_REPORTED_ANI = 50.0


def similarity_top(raw: RawDistances, stated: str | None) -> float | None:
    """1 or 100 for similarities and None for distances. Raises where only the user can say."""
    meaning = stated or raw.values
    if meaning == "distance":
        return None
    top = diagonal_top(raw)
    if meaning is None:
        if raw.unclear:
            raise _unclear(raw.unclear)
        if top:
            raise _unclear(f"the diagonal is all {top:g}")
        if np.isnan(raw.diagonal).all() and (top := _range_top(raw)):
            raise _unclear(f"there is no diagonal and they lie between {top / 2:g} and {top:g}")
        return None
    top = top or (100.0 if any((row > 1 + NOISE).any() for row in raw.filled_rows()) else 1.0)
    if not stated:
        scale = "" if top == 1 else "/100"
        note(
            "similarities",
            f"the values are similarities s; the distances are 1 - s{scale}.",
            routine=True,
        )
    return top


def diagonal_top(raw: RawDistances) -> float | None:
    """The similarity that every taxon has to itself, if that is what the diagonal shows."""
    given = raw.diagonal[~np.isnan(raw.diagonal)]
    return next((top for top in TOPS if len(given) and _is_top(given, top).all()), None)


def _is_top(values: Floats, top: float) -> np.ndarray:
    return (values >= top * (1 - SELF_SIMILARITY_SHORTFALL)) & (values <= top * (1 + NOISE))


def _range_top(raw: RawDistances) -> float | None:
    """The top of the range that similarities of related taxa lie in, if these values all do."""
    for top in TOPS:
        fractions = False
        for row in raw.filled_rows():
            # Among percentages, skani writes 0 for a distant pair.
            known = row[np.isfinite(row) & ((row != 0) | (top == 1))]
            if ((known < top / 2) | (known > top)).any():
                break
            fractions = fractions or bool((known % 1).any())
        else:
            if fractions:
                return top
    return None


def _unclear(evidence: str) -> InputError:
    return InputError(
        f"these values look like similarities, not distances: {evidence}.\n"
        "Say which they are with --values similarity or --values distance."
    )


def require_diagonal(raw: RawDistances, top: float | None) -> None:
    """Raise unless each taxon is at no distance from itself, or as similar as can be."""
    suspect = ~_is_top(raw.diagonal, top) if top else raw.diagonal != 0
    for i in np.flatnonzero(suspect & ~np.isnan(raw.diagonal)).tolist():
        value, row = raw.diagonal[i], raw.row(i)
        noise = 0.0 if top else NOISE * np.abs(row[np.isfinite(row)]).max(initial=0.0)
        if top or abs(value) > min(noise, NOISE):
            rule, remedy = (
                (f"a taxon's similarity to itself must be {top:g}", "leave out --values")
                if top
                else ("a taxon's distance to itself must be 0", "give --metric for a feature table")
            )
            raise InputError(
                f"{rule}, but {raw.name(i)} to {raw.name(i)} is {value:.15g}.\n"
                f"Correct the diagonal, or {remedy}.",
                line=raw.lines.get(i),
            )


def percent_combiner(symmetrize: str) -> Combiner:
    """As --symmetrize, but a 0 opposite a high percentage stands for a pair left out."""

    def combine(one: Floats, other: Floats) -> Floats:
        high = np.maximum(one, other)
        left_out = (np.minimum(one, other) == 0) & (high >= LOWEST_REPORTED_ANI)
        return np.where(left_out, high, COMBINERS[symmetrize](one, other))

    return combine


def to_distances(values: Floats, pair_named: Callable[[int], str], top: float) -> None:
    """Turn the pairs' similarities into distances, in place."""
    finite = np.isfinite(values)
    if (highest := values.max(where=finite, initial=0.0)) > top * (1 + NOISE):
        pair = pair_named(int(np.argmax(values == highest)))
        raise InputError(f"a similarity cannot pass {top:g}, but {pair} is {highest:.15g}.")
    if top == 100 and values.min(where=finite & (values != 0), initial=top) >= LOWEST_REPORTED_ANI:
        values[values == 0] = np.nan
    values /= -top
    values += 1
    np.maximum(values, 0.0, out=values, where=finite)
