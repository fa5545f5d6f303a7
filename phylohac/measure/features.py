"""From a table with one row a sample to the features that are measured."""

import re
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from phylohac.errors import InputError, UsageError, choose, note
from phylohac.formats.tables.records import Records
from phylohac.measure.cells import quantities, require_room_for_squares
from phylohac.measure.coverage import check_min_coverage, covered, covered_sites
from phylohac.measure.metrics import METRICS
from phylohac.measure.profiles import alleles
from phylohac.model.names import checked_names, find_names, kept_after, match_names, numbered

if TYPE_CHECKING:
    import pandas as pd

_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


def features_of(
    table: Records,
    metric: str,
    columns: Sequence[str] = (),
    transpose: bool = False,
    *,
    standardize: bool = False,
    exclude: Sequence[str] = (),
    min_coverage: float | None = None,
    min_site_coverage: float | None = None,
) -> "pd.DataFrame":
    """The checked features, one row a sample: floats, or the codes of `alleles`.

    `columns` names columns of the table as it stands or, under `transpose`, the rows that become
    its columns.
    """
    numeric = choose(METRICS, metric, "metric").numeric
    for flag, least in ("--min-coverage", min_coverage), ("--min-site-coverage", min_site_coverage):
        if least is not None and numeric:
            raise UsageError(f"{flag} is for alignments and --metric alleles.")
        check_min_coverage(least, flag)
    is_distances = _is_distance_matrix(table)
    if is_distances and not numeric:
        raise InputError(
            "this is a distance matrix, with the same names on both sides, and no table of "
            "profiles.\nLeave out --metric to use the distances as they are."
        )
    if is_distances:
        note(
            "looks-like-distances",
            "this table looks like a distance matrix, but --metric makes its rows features.\n"
            "Leave out --metric to use the distances as they are.",
        )
    if metric == "jaccard" and table.names_heading.lower() == "gene" and not transpose:
        note(
            "genes-as-samples",
            "the rows are genes, as in an .Rtab, so the distances are between genes.\n"
            "For the distances between the samples in its columns, give --transpose.",
        )
    table = _chosen(table, columns, transpose)
    if exclude and transpose:
        table = table.columns(kept_after(exclude, table.headings))
    elif exclude:
        table = table.rows(kept_after(exclude, table.names))
    all_needed = bool(columns) and not transpose
    if not numeric:
        table = table.transposed() if transpose else table
        return _profiles(table, all_needed, min_coverage, min_site_coverage)
    features = quantities(table, all_needed=all_needed, transpose=transpose)
    features = _without_total(features, "row", not transpose)
    if not all_needed:
        features = _without_total(features.T, "column", transpose).T
    features = features.T if transpose else features
    _require_distinct(list(features.index))
    if metric == "euclidean" and not standardize:
        require_room_for_squares(features)
    return features


def _require_distinct(names: Sequence[str]) -> None:
    """An accent may be part of its letter or follow it, and the name is the same."""
    checked_names(unicodedata.normalize("NFC", name) for name in names)


def _is_distance_matrix(table: Records) -> bool:
    """Whether it is symmetric under its own names. Default row and column numbers are no names."""
    names, count = list(table.names), len(table.names)
    if count < 2 or count != len(table.headings) or len(set(names)) < count:
        return False
    if tuple(names) in (numbered(count), ("0", *numbered(count - 1))):
        return False
    if ((places := match_names(names, table.headings)) < 0).any():
        return False
    values = table.vocabulary.numbers[table.codes[:, places]]
    is_known = ~np.isnan(values)
    return bool((is_known | is_known.T).mean() >= 0.5 and not (values < values.T).any())


def _without_total(features: "pd.DataFrame", line: str, is_sample: bool) -> "pd.DataFrame":
    """A spreadsheet's last row or column may be called a total, and add up the others."""
    if len(features) < 3 or not _TOTAL.fullmatch(name := features.index[-1]):
        return features
    if not np.allclose(features.iloc[:-1].sum(), features.iloc[-1], rtol=0.01):
        what, option = ("sample", "--exclude") if is_sample else ("feature", "--columns")
        note("total-row", f"the {line} {name} is taken as a {what}. If it is none, use {option}.")
        return features
    note("total-row", f"left out the {line} {name}, which adds up the others.")
    return features.iloc[:-1]


def _chosen(table: Records, wanted: Sequence[str], transpose: bool) -> Records:
    if not wanted:
        return table
    if transpose and (match_names(wanted, table.headings) < 0).all():
        return table.rows(find_names(wanted, table.names, "--columns"))
    return table.columns(find_names(wanted, table.headings, "--columns"))


def _profiles(
    table: Records, all_needed: bool, min_coverage: float | None, min_site_coverage: float | None
) -> "pd.DataFrame":
    _require_distinct(table.names)
    profiles = alleles(table, all_needed=all_needed)
    if min_site_coverage:
        called = np.count_nonzero(profiles.to_numpy() >= 0, axis=0)
        loci = covered_sites(called, len(profiles), min_site_coverage, "locus", "loci")
        profiles = profiles.loc[:, loci]
    known = (profiles.to_numpy() >= 0).sum(axis=1, dtype=np.int32).astype(np.int64)
    kept = covered(table.names, known, profiles.shape[1], min_coverage, "loci", counts=True)
    return profiles if kept.all() else profiles.loc[kept]
