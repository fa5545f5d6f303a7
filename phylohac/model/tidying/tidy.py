"""From distances as they were found to a valid matrix: the checks and repairs of every input."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from phylohac.errors import InputError, UsageError, counted, listing, note
from phylohac.model.condensed import frozen, pair_at, row_after, take
from phylohac.model.names import as_names, checked_names, kept_after, name_order, numbered
from phylohac.model.tidying.raw import RawDistances
from phylohac.model.tidying.similarity import (
    percent_combiner,
    require_diagonal,
    similarity_top,
    to_distances,
)
from phylohac.model.tidying.symmetry import (
    ABSOLUTE_NOISE,
    COMBINERS,
    Combiner,
    keep_one_half,
    one_value_a_pair,
)
from phylohac.model.units import Units
from phylohac.options import Fill, MatrixOptions
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.parallel import map_tasks

Tidied: TypeAlias = tuple[Floats, tuple[str, ...], Ints, Units]

VALUES_A_TASK = 2**21
LARGEST_DISTANCE = 1e100  # Squares and their sums must stay finite.
CUT_A_LIST = "If it has every pair within T, cut takes it as it is: --within T -m single --at T."
FILL_OR_EXCLUDE = (
    "Give them a distance with --fill NUMBER or --fill max, or drop taxa with --exclude."
)


def check_matrix_options(options: MatrixOptions) -> None:
    if "triangle" in options and "symmetrize" in options:
        raise UsageError("--triangle reads one half and --symmetrize both.\nGive only one.")
    checked_fill(options.get("fill"))


def checked_fill(fill: Fill | str) -> Fill:
    """The value of --fill, which may have been given as text."""
    if fill is None:
        return None
    if str(fill).lower() == "max":
        return "max"
    try:
        if 0 <= (number := float(fill)) <= LARGEST_DISTANCE:
            return number + 0.0
    except (TypeError, ValueError):
        pass
    raise UsageError(f"--fill takes a distance of 0 or more, or max, not {fill}.")


def tidy(raw: RawDistances, options: MatrixOptions) -> Tidied:
    """The packed distances, names, order and units of a matrix. It uses up `raw`."""
    names = raw.names = numbered(raw.n) if raw.names is None else tuple(raw.names)
    checked_names(names)
    if exclude := as_names(options.get("exclude")):
        raw, names = _without(raw, names, exclude)
    keep_one_half(raw, options.get("triangle"))
    top = similarity_top(raw, options.get("values"))
    if not options.get("triangle"):  # Papers that fill the halves differently use the diagonal too.
        require_diagonal(raw, top)
    values = one_value_a_pair(raw, combiner_for(options.get("symmetrize"), top))
    order = name_order(names)
    kept = order if raw.places is None else raw.places[order]
    if not (values.flags.writeable and (kept == np.arange(raw.n)).all()):
        values = take(values, raw.n, kept)
    sorted_names = [names[at] for at in order.tolist()]

    def pair_named(index: int) -> str:
        return " to ".join(sorted_names[at] for at in pair_at(len(names), index))

    if top:
        to_distances(values, pair_named, top)
    if not _is_clean(values):
        require_in_range(values, pair_named, options.get("no_negative", False))
        remedy = _for_close_pairs(values) if raw.is_list else FILL_OR_EXCLUDE
        fill_missing(values, sorted_names, options.get("fill"), remedy=remedy)
    return frozen(values), names, order, Units(similarity_top=top) if top else raw.units


def combiner_for(symmetrize: str | None, top: float | None) -> Combiner | None:
    """The two directions of a similarity are expected to differ."""
    if top == 100:
        return percent_combiner(symmetrize or "mean")
    return COMBINERS.get(symmetrize or ("mean" if top else ""))


def _for_close_pairs(values: Floats) -> str:
    """Programs leave distant pairs out of a list. Its largest value would make them close too."""
    largest = values.max(where=np.isfinite(values), initial=0.0)
    return (
        f"The list may hold only the close pairs, up to {largest:g}.\n"
        "Give the rest a distance well above that with --fill NUMBER, or drop taxa with --exclude."
        f"\n{CUT_A_LIST}"
    )


def fill_missing(
    packed: Floats,
    sorted_names: Sequence[str],
    fill: Fill,
    what: str = "missing or infinite",
    hint: str = "",
    remedy: str = FILL_OR_EXCLUDE,
) -> None:
    """Give each NaN or infinite pair the value `fill`, in place, or raise if there is none.

    The error says that the pairs 'are `what`', and has `hint` as a line of its own.
    """
    gaps = ~np.isfinite(packed)
    if not (count := int(np.count_nonzero(gaps))):
        return
    amount = f"{counted(count, 'pair')} {'is' if count == 1 else 'are'} {what}"
    value = checked_fill(fill)
    if value is None:
        rule = f"every pair needs a distance, but {amount}: {_describe(gaps, sorted_names, count)}"
        raise InputError("\n".join(filter(None, [rule, hint, remedy])))
    if value == "max":
        if count == len(packed):
            raise InputError(f"--fill max needs one known distance, but all {amount}.")
        value = float(packed.max(where=~gaps, initial=0.0))
    packed[gaps] = value
    note(
        "filled", f"{amount}; --fill gave {'it' if count == 1 else 'them'} the distance {value:g}."
    )


def _describe(gaps: np.ndarray, names: Sequence[str], count: int) -> str:
    """The first few pairs, and the taxa that are in most of them."""
    n, first = len(names), list[str]()
    faults = np.zeros(n, dtype=np.int64)
    for i in range(n - 1):
        row = row_after(gaps, n, i)
        faults[i] += np.count_nonzero(row)
        faults[i + 1 :] += row != 0
        if len(first) < 3:
            first += [f"{names[i]} to {names[i + 1 + j]}" for j in np.flatnonzero(row)[:3]]
    pairs = listing([*first[:3], *[f"{count - 3:,} more"] * (count > 3)])
    worst = np.argsort(-faults, kind="stable")[:3].tolist()
    blamed = [f"{names[i]} ({faults[i]:,})" for i in worst if faults[i] > max(1, faults.max() / 2)]
    return f"{pairs}." + (f"\nMost are pairs of {listing(blamed)}." if blamed else "")


def _without(
    raw: RawDistances, names: tuple[str, ...], exclude: Sequence[str]
) -> tuple[RawDistances, tuple[str, ...]]:
    kept = kept_after(exclude, names)
    names = tuple(names[at] for at in kept.tolist())
    return raw.rearranged(kept, kept, names), names


def _is_clean(values: Floats) -> bool:
    """In one read: as unsigned integers, NaN, -0.0 and negatives lie above any distance."""
    bits = values.view(np.uint64)
    pieces = [bits[at : at + VALUES_A_TASK] for at in range(0, len(bits), VALUES_A_TASK)]
    limit = np.float64(LARGEST_DISTANCE).view(np.uint64)
    return all(largest <= limit for largest in map_tasks(np.max, pieces))


def require_in_range(values: Floats, pair_named: Callable[[int], str], no_negative: bool) -> None:
    """Raise for a negative or huge distance. What only rounding made negative becomes zero."""

    def offender(value: float) -> str:
        return f"{pair_named(int(np.argmax(values == value)))} is {value:.15g}"

    finite = np.isfinite(values)
    lowest, highest = values.min(where=finite, initial=0.0), values.max(where=finite, initial=0.0)
    if highest > LARGEST_DISTANCE:
        raise InputError(
            f"a distance may be at most {LARGEST_DISTANCE:g}, but {offender(highest)}."
        )
    if lowest < -ABSOLUTE_NOISE * highest:
        if not no_negative:
            raise InputError(
                f"a distance cannot be negative, but {offender(lowest)}.\n"
                "Correct it, or set negative distances to zero with --no-negative."
            )
        count = int(np.count_nonzero(finite & (values < 0)))
        note(
            "negative-distances",
            f"set {counted(count, 'negative distance')} to zero.",
            routine=True,
        )
    values[finite & (values <= 0)] = 0.0
