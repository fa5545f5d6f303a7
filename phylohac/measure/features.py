"""From a table with one row a sample to distances."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from phylohac.errors import InputError, UsageError, choose, listing, note
from phylohac.measure.cells import alleles, quantities
from phylohac.measure.coverage import check_min_coverage, covered, must_overlap
from phylohac.measure.metrics import METRICS, alleles_where_shared
from phylohac.measure.tiles import condensed_from_tiles
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import (
    NAME_HEADING,
    as_names,
    checked_names,
    find_names,
    kept_after,
    match_names,
    name_order,
    numbered,
)
from phylohac.model.tidying.tidy import Fill, fill_missing
from phylohac.model.units import Units
from phylohac.runtime.arrays import Floats, Ints

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["METRICS", "feature_distances", "features_of", "standardized"]

_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


def features_of(
    table: Any,
    metric: str,
    columns: Iterable[str] = (),
    transpose: bool = False,
    *,
    exclude: Iterable[str] = (),
    min_coverage: float | None = None,
) -> "pd.DataFrame":
    """The checked features, one row a sample: floats, or categories for `alleles`.

    `columns` names columns of the table as it stands or, under `transpose`, the rows that become
    its columns.
    """
    numeric = choose(METRICS, metric, "metric").numeric
    if min_coverage is not None and numeric:
        raise UsageError("--min-coverage is for alignments and --metric alleles.")
    check_min_coverage(min_coverage)
    wanted = list(as_names(columns))
    table = _chosen(_labelled(_as_frame(table), wanted), wanted, transpose)
    if exclude:
        axis: Literal[0, 1] = 1 if transpose else 0
        table = table.take(kept_after(exclude, list(table.axes[axis])), axis)
    if not numeric:
        return _profiles(table.T if transpose else table, min_coverage)
    features = quantities(table, all_needed=bool(wanted) and not transpose)
    features = _without_total(features)
    features = features.T if transpose else features
    checked_names(features.index)
    if _looks_like_distances(features):
        note(
            "looks-like-distances",
            "this table looks like a distance matrix, but --metric makes its rows features.\n"
            "Leave out --metric to use the distances as they are.",
        )
    return features


def _as_frame(table: Any) -> "pd.DataFrame":
    """The rows of an array are named 1, 2, 3..., like those of a file without names."""
    import pandas as pd

    if isinstance(table, pd.DataFrame | pd.Series):
        return pd.DataFrame(table)
    if not isinstance(table, np.ndarray | list | tuple) or getattr(table, "ndim", 2) > 2:
        raise InputError(
            "--metric is for a DataFrame or an array with one row a sample, "
            f"but this is a {type(table).__name__} that is neither."
        )
    return pd.DataFrame(table, index=pd.Index(numbered(len(table))))


def _looks_like_distances(features: "pd.DataFrame") -> bool:
    if len(features) < 3 or set(features.index) != set(features.columns):
        return False
    return not features[features.index].to_numpy().diagonal().any()


def _labelled(table: "pd.DataFrame", wanted: list[str]) -> "pd.DataFrame":
    """Text on both axes. A table with no names of its own may have them in a column."""
    import pandas as pd

    if table.empty:
        raise InputError("the table needs at least one sample and one feature.")
    if (at := _column_of_names(table, wanted)) is not None:
        names = pd.Index(table.iloc[:, at])
        table = table.take(np.delete(range(table.shape[1]), at), 1).set_axis(names)
    return table.set_axis(table.index.map(str)).set_axis(table.columns.map(str), axis=1)


def _column_of_names(table: "pd.DataFrame", wanted: list[str]) -> int | None:
    """A file's first column was judged as it was read; a frame's is judged here."""
    import pandas as pd

    is_frame = isinstance(table.index, pd.RangeIndex)
    if not is_frame and tuple(table.index) != numbered(len(table)):
        return None
    for at, heading in enumerate(map(str, table.columns)):
        is_first, is_headed = is_frame and at == 0, bool(NAME_HEADING.fullmatch(heading))
        if heading in wanted or not (is_first or is_headed):
            continue
        column = table.iloc[:, at]
        if column.is_unique and (pd.api.types.is_string_dtype(column) or (is_first and is_headed)):
            return at
    return None


def _without_total(features: "pd.DataFrame") -> "pd.DataFrame":
    """A spreadsheet's last row may be called a total, and add up the others."""
    if len(features) < 3 or not _TOTAL.fullmatch(name := features.index[-1]):
        return features
    if not np.allclose(features.iloc[:-1].sum(), features.iloc[-1], rtol=0.01):
        note("total-row", f"the row {name} is taken as a sample. If it is none, use --exclude.")
        return features
    note("total-row", f"left out the row {name}, which adds up the others.")
    return features.iloc[:-1]


def _chosen(table: "pd.DataFrame", wanted: list[str], transpose: bool) -> "pd.DataFrame":
    if not wanted:
        return table
    if transpose and (match_names(wanted, list(table.columns)) < 0).all():
        return table.iloc[find_names(wanted, list(table.index), "--columns")]
    return table.iloc[:, find_names(wanted, list(table.columns), "--columns")]


def _profiles(table: "pd.DataFrame", min_coverage: float | None) -> "pd.DataFrame":
    names = checked_names(table.index)
    profiles = alleles(table.loc[:, [column.strip().upper() != "ST" for column in table.columns]])
    if not (loci := profiles.shape[1]):
        raise InputError("the table has no locus.")
    known = np.count_nonzero(_codes(profiles) >= 0, axis=0)
    kept = covered(names, known, loci, min_coverage, "loci", counts=True)
    return profiles if kept.all() else profiles.loc[kept]


def _codes(profiles: "pd.DataFrame") -> Ints:
    """One row a locus, with -1 where it was not called."""
    return np.array([locus.array.codes for _, locus in profiles.items()])


def standardized(features: "pd.DataFrame") -> "pd.DataFrame":
    """Mean 0 and standard deviation 1 (with n - 1), summed in name order."""
    values = np.ascontiguousarray(features.to_numpy()[name_order(list(features.index))].T)
    constant = values.min(axis=1) == values.max(axis=1)
    if constant.any():
        note(
            "constant-features",
            f"--standardize sets constant features to 0: {listing(features.columns[constant])}.",
            routine=True,
        )
    mean = np.where(constant, values[:, 0], values.mean(axis=1))
    squares = np.square(values - mean[:, None]).sum(axis=1)
    spread = np.where(constant, 1, np.sqrt(squares / max(len(features) - 1, 1)))
    return features.sub(mean).div(spread)


def feature_distances(features: "pd.DataFrame", metric: str, fill: Fill = None) -> DistanceMatrix:
    """The distances between the rows of `features_of`. `fill` is for pairs that share no locus."""
    chosen = choose(METRICS, metric, "metric")
    names = tuple(features.index)
    order = name_order(names)
    sorted_names = [names[at] for at in order.tolist()]
    block = chosen.block
    if chosen.numeric:
        # Features are summed in name order too, as they are the rows of a transposed table.
        values = features.to_numpy().T[np.ix_(name_order(list(features.columns)), order)]
    else:
        codes = _codes(features)[:, order]
        values = np.where(codes < 0, np.nan, codes)
        if not must_overlap(np.count_nonzero(codes >= 0, axis=0), len(codes)):
            block = alleles_where_shared
    if chosen.name == "correlation":
        values = _centred_to_unit_length(values, sorted_names)
    layers = np.ascontiguousarray(values)[:, None]
    packed = condensed_from_tiles(block, layers, len(names), len(layers))
    if block is alleles_where_shared:
        fill_missing(packed, sorted_names, fill, what="without a called locus in common")
    return DistanceMatrix.from_packed(packed, names, order, Units(chosen.unit, chosen.title))


def _centred_to_unit_length(values: Floats, names: list[str]) -> Floats:
    constant = [names[at] for at in np.flatnonzero(values.min(axis=0) == values.max(axis=0))]
    if constant:
        raise InputError(
            "a correlation needs features that vary within each sample, "
            f"but they are constant in {listing(constant)}.\n"
            "Leave such samples out with --exclude, or choose another --metric."
        )
    centred: Floats = values - values.mean(axis=0)
    centred /= np.abs(centred).max(axis=0)
    centred /= np.sqrt(np.square(centred).sum(axis=0))
    return centred
