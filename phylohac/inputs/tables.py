"""Tables with one row a sample, from a file or from Python: features, profiles and new names."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from phylohac.errors import InputError, listing, located
from phylohac.formats.source import Origin, Source, open_source
from phylohac.formats.tables.records import (
    Content,
    Records,
    has_default_index,
    records_of,
)
from phylohac.formats.tables.spellings import is_missing_text
from phylohac.inputs.metadata import text_table
from phylohac.model.names import as_names, match_names, numbered
from phylohac.options import Data, TableOptions

if TYPE_CHECKING:
    import pandas as pd


def read_samples(file: Origin, options: TableOptions, as_text: bool) -> "pd.DataFrame":
    """What the public `read_table` gives."""
    with open_source(file) as source:
        table = _from_file(source, "alleles" if as_text else "numbers", options, spelt=as_text)
        return table.to_frame(as_text=as_text)


def named_table(thing: Source | Data, options: TableOptions) -> Records:
    """The table as it lies, with names for its rows."""
    from phylohac.formats.tables.mlst import with_loci_apart, with_mlst_headings
    from phylohac.formats.tables.name_column import named

    content: Content = "alleles" if options.get("metric") == "alleles" else "numbers"
    if isinstance(thing, Source):
        return _from_file(thing, content, options)
    frame, name_column = _as_frame(thing), options.get("name_column")
    if frame.empty:
        raise InputError("the table needs at least one sample and one feature.")
    table = with_loci_apart(with_mlst_headings(records_of(frame, content)))
    if name_column is None and not has_default_index(frame):
        return table
    if name_column is not None and name_column == frame.index.name:
        return table
    return named(table, content, name_column, as_names(options.get("columns")), is_frame=True)


def _from_file(
    source: Source, content: Content, options: TableOptions, *, spelt: bool = False
) -> Records:
    from phylohac.formats.tables.mlst import with_loci_apart
    from phylohac.formats.tables.name_column import named
    from phylohac.formats.tables.record_file import read_records

    name_column = options.get("name_column")
    table = with_loci_apart(read_records(source, content, name_column, spelt=spelt))
    return named(table, content, name_column, as_names(options.get("columns")))


def _as_frame(table: Data) -> "pd.DataFrame":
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


def sample_names(table: Records, options: TableOptions) -> list[str]:
    return list(table.headings if options.get("transpose") else table.names)


def with_sample_names(table: Records, names: Sequence[str], options: TableOptions) -> Records:
    return (
        replace(table, headings=names) if options.get("transpose") else replace(table, names=names)
    )


def joined_tables(table: Records, more: Records, options: TableOptions, flag: str) -> Records:
    """The samples of both, for `flag`. They must have the same features, in any order."""
    if options.get("transpose"):
        return joined_tables(table.transposed(), more.transposed(), {}, flag).transposed()
    ours, theirs = list(table.headings), list(more.headings)
    if ours == theirs:
        return table.stacked(more)
    places = match_names(ours, theirs)
    odd = [heading for heading, at in zip(ours, places, strict=True) if at < 0]
    if odd := odd + [theirs[at] for at in np.setdiff1d(range(len(theirs)), places)]:
        raise InputError(f"{flag} needs the same features, but only one table has {listing(odd)}.")
    if len(set(ours)) < len(ours):
        raise InputError(f"{flag} needs the columns in one order, as some share a heading.")
    return table.stacked(more.columns(places))


def checked_features(table: Records, options: TableOptions) -> "pd.DataFrame":
    """What `measurable` takes: one row a sample, and only what is measured."""
    from phylohac.measure.features import features_of

    return features_of(
        table,
        str(options["metric"]),
        columns=as_names(options.get("columns")),
        transpose=options.get("transpose", False),
        standardize=options.get("standardize", False),
        exclude=as_names(options.get("exclude")),
        min_coverage=options.get("min_coverage"),
        min_site_coverage=options.get("min_site_coverage"),
    )


def read_map(table: Any) -> dict[str, str]:
    """Old names and new: a mapping, a Series, or the first two columns of a file or a DataFrame.

    A name with nothing beside it stays as it is.
    """
    is_frame = hasattr(table, "columns")
    if hasattr(table, "items") and not is_frame:
        return _one_new_name_each(
            (str(old), str(new)) for old, new in table.items() if not _is_gap(new)
        )
    source, records = text_table(table, "--map")
    with located(source):
        _require_old_names_first(records)
        rows = records.as_rows()[is_frame:]  # A file's header, if it has one, names no taxon.
        return _one_new_name_each((old, new) for old, new, *_ in rows if not is_missing_text(new))


def _require_old_names_first(records: Records) -> None:
    if len(records.headings) < 2:
        raise InputError("--map needs two columns, the old name and the new.")
    if records.headings[2:] and records.has_row_numbers and "".join(records.texts(1)).isdecimal():
        raise InputError(
            "the old names could be the unheaded numbers in the first column or the index, or "
            f"those in {records.headings[1]}.\nHead the names, and remove any row numbers."
        )


def _is_gap(value: Any) -> bool:
    """None, NaN or pandas' NA. The text "NA" is a name here."""
    if isinstance(value, str):
        return False
    import pandas as pd

    return pd.isna(value) is True


def _one_new_name_each(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    renames: dict[str, tuple[str, str]] = {}
    for old, new in pairs:
        known = renames.setdefault(unicodedata.normalize("NFC", old), (old, new))[1]
        if known != new:
            raise InputError(f"a taxon may have one new name, but {old} has {known} and {new}.")
    return dict(renames.values())
