"""From a table with one row a sample to the features that are measured."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from phylohac.errors import InputError, UsageError, choose, note
from phylohac.measure.cells import alleles, quantities
from phylohac.measure.coverage import check_min_coverage, covered
from phylohac.measure.metrics import METRICS
from phylohac.measure.rows import allele_codes
from phylohac.model.names import (
    NAME_HEADING,
    as_names,
    checked_names,
    find_names,
    kept_after,
    match_names,
    numbered,
)

if TYPE_CHECKING:
    import pandas as pd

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
    table = _chosen(table, wanted, transpose)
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


def with_names(table: Any, columns: Iterable[str]) -> "pd.DataFrame":
    """The table as `features_of` takes it, with text on both axes."""
    return _labelled(_as_frame(table), list(columns))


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
    known = np.count_nonzero(allele_codes(profiles) >= 0, axis=0)
    kept = covered(names, known, loci, min_coverage, "loci", counts=True)
    return profiles if kept.all() else profiles.loc[kept]
