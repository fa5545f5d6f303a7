"""One value for each pair, from a table that may give it in either direction or both."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from phylohac.errors import InputError, counted, note
from phylohac.model.condensed import empty_condensed, frozen, pair_at, row_spans, row_start
from phylohac.model.tidying.raw import RawDistances, Triangle
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.parallel import map_tasks, stream_tasks

Combiner = Callable[[Floats, Floats], Floats]
Span = tuple[int, int]

COMBINERS: dict[str, Combiner] = {
    "mean": lambda one, other: one / 2 + other / 2,
    "min": np.minimum,
    "max": np.maximum,
}
PAIRS_A_TASK = 400_000
RELATIVE_NOISE = 1e-6  # Wide enough for distances that were computed in single precision.
ABSOLUTE_NOISE = 1e-12  # Of the largest distance.
FEWEST_SIGNIFICANT_DIGITS = 4


class Conflicts(NamedTuple):
    """The pairs of some rows whose two directions are not the same."""

    pairs: Ints
    forward: Floats
    backward: Floats


def keep_one_half(raw: RawDistances, triangle: str | None) -> None:
    """Drop the half that was not asked for, or that holds only zeros as padding."""
    if triangle and raw.is_list:
        raise InputError("a list of pairs has no triangles.\nUse --symmetrize, not --triangle.")
    for name, fault in raw.faults.items():
        if triangle is None and len(raw.faults) == 1:
            fault.message += f"\nIf the {name} half holds no distances, give --triangle."
        if triangle in (name, None):
            raise fault
    if raw.is_mirrored:
        return
    for name, kept, other in ("lower", raw.lower, raw.upper), ("upper", raw.upper, raw.lower):
        if triangle == name and other and not kept:
            raise InputError(f"the {name} triangle is empty.\nLeave out --triangle.")
        padded = not (triangle or raw.is_list) and kept and _is_blank(other) and not _is_blank(kept)
        if triangle == name or padded:
            other.clear()


def _is_blank(half: Triangle) -> bool:
    return not any((np.abs(row) > 0).any() for row in half.rows())


def one_value_a_pair(raw: RawDistances, combine: Combiner | None) -> Floats:
    """The condensed values in the order of the upper half, made in its memory.

    Without `combine`, the two directions must agree but for rounding, and are averaged.
    """
    if not raw.lower:
        values = raw.upper.cells()
    elif not raw.upper:
        values = empty_condensed(raw.n)
        map_tasks(lambda span: _mirror(raw, span, _part(values, raw.n, span)), _spans(raw))
    else:
        values = raw.upper.cells()
        spans = _spans(raw)
        differing = map_tasks(lambda span: len(_conflicts(raw, span).pairs), spans)
        spans = [span for span, count in zip(spans, differing, strict=True) if count]
        if spans and combine is None:
            require_agreement(raw, stream_tasks(_conflicts, spans, shared=(raw,)))
        map_tasks(_settle, spans, shared=(raw, combine or COMBINERS["mean"]))
    raw.lower.clear()
    raw.upper.clear()
    return values


def _spans(raw: RawDistances) -> list[Span]:
    raw.lower.cells()  # Complete it here, so that the threads only read.
    return row_spans(raw.n, PAIRS_A_TASK)


def _part(values: Floats, n: int, span: Span) -> Floats:
    return values[row_start(n, span[0]) : row_start(n, span[1])]


def _mirror(raw: RawDistances, span: Span, mirrored: Floats) -> None:
    lower = raw.lower
    prepared(_copy_columns, len(mirrored))(frozen(lower.cells()), lower.starts, *span, mirrored)


@kernel
def _copy_columns(lower: Floats, starts: Ints, first: int, stop: int, rows: Floats) -> None:
    """Write columns `first` to `stop` of a lower triangle as rows of a condensed matrix."""
    n = len(starts)
    for band in range(first + 1, n, 32):  # A band of the triangle stays in the cache.
        for i in range(first, stop):
            shift = row_start(n, i) - row_start(n, first) - i - 1
            for j in range(max(band, i + 1), min(band + 32, n)):
                rows[shift + j] = lower[starts[j] + i]


def _conflicts(raw: RawDistances, span: Span) -> Conflicts:
    forward = _part(raw.upper.cells(), raw.n, span)
    backward = np.empty_like(forward)
    _mirror(raw, span, backward)
    at = np.flatnonzero(forward != backward)
    at = at[~np.isnan(backward[at])]
    return Conflicts(at + row_start(raw.n, span[0]), forward[at], backward[at])


def _settle(raw: RawDistances, combine: Combiner, span: Span) -> None:
    pairs, forward, backward = _conflicts(raw, span)
    with np.errstate(all="ignore"):
        raw.upper.cells()[pairs] = np.where(np.isnan(forward), backward, combine(forward, backward))


def require_agreement(raw: RawDistances, conflicts: Iterable[Conflicts]) -> None:
    """Raise for the worst pair that rounding cannot explain."""
    floor = ABSOLUTE_NOISE * max(np.abs(piece).max(initial=0.0) for piece in _finite(raw))
    precision: tuple[int, int] | None = None
    worst, worst_gap, count = (0, 0.0, 0.0), 0.0, 0
    for pairs, forward, backward in conflicts:
        with np.errstate(all="ignore"):
            gap, size = np.abs(forward - backward), np.minimum(np.abs(forward), np.abs(backward))
            whole = (forward == np.rint(forward)) & (backward == np.rint(backward))
            real = gap > np.where(whole, 0.0, np.maximum(floor, RELATIVE_NOISE * size))
            if not real.any():
                continue
            count += int(real.sum())
            decimals, digits = precision = precision or _printed_precision(raw)
            last_digit = np.maximum(10.0**-decimals, 10 ** (_magnitude(size) + 1 - digits))
            gap[~real | ((gap < 1.001 * last_digit) & (last_digit < 1))] = 0.0
        if gap[at := gap.argmax()] > worst_gap:
            worst, worst_gap = (int(pairs[at]), forward[at], backward[at]), gap[at]
    if worst_gap:
        raise _asymmetry(raw, *worst)
    if count:
        note(
            "rounded-asymmetry",
            f"the two directions differ in the last digit for {counted(count, 'pair')}; "
            "their mean is used.",
        )


def _finite(raw: RawDistances) -> Iterator[Floats]:
    return (row[np.isfinite(row)] for row in raw.filled_rows())


def _magnitude(values: Floats) -> Floats:
    return np.floor(np.log10(np.abs(values)))


def _printed_precision(raw: RawDistances) -> tuple[int, int]:
    """The most decimals and the most significant digits that any value needs."""

    def has_fraction(values: Floats) -> bool:
        return bool((np.abs(values - np.rint(values)) > 1e-13 * np.abs(values)).any())

    decimals, digits = 0, FEWEST_SIGNIFICANT_DIGITS
    for row in _finite(raw):
        while decimals < 300 and has_fraction(row * 10.0**decimals):
            decimals += 1
        leading = row / 10 ** _magnitude(row)
        while digits < 17 and has_fraction(leading * 10.0 ** (digits - 1)):
            digits += 1
    return decimals, digits


def _asymmetry(raw: RawDistances, pair: int, forward: float, backward: float) -> InputError:
    i, j = pair_at(raw.n, pair)
    one, other = raw.name(j), raw.name(i)
    half = "" if raw.is_list else " read one half with --triangle,"
    return InputError(
        "a distance matrix must be symmetric,\n"
        f"but {one} to {other} is {backward:.15g} and {other} to {one} is {forward:.15g}.\n"
        f"Correct it,{half} or combine the two with --symmetrize.",
        line=raw.lines.get(j),
    )
