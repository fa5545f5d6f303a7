"""Tables with one row a sample, from a file or from Python: features, profiles and new names."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from phylohac.errors import InputError, counted, listing
from phylohac.formats.source import Origin, Source, open_source
from phylohac.measure.features import features_of, with_names
from phylohac.model.names import as_names
from phylohac.options import Data, TableOptions

if TYPE_CHECKING:
    import pandas as pd


def read_samples(file: Origin, options: TableOptions, as_text: bool) -> "pd.DataFrame":
    """What the public `read_table` gives."""
    from phylohac.formats.tables.records import data_frame
    from phylohac.formats.tables.sheet import open_sheet

    with open_source(file) as source, open_sheet(source) as sheet:
        return data_frame(sheet, as_names(options.get("columns")), as_text)


def named_table(thing: Source | Data, options: TableOptions) -> "pd.DataFrame":
    """The table as it lies, with its names as text on its axes."""
    if isinstance(thing, Source):
        thing = read_samples(thing, options, options.get("metric") == "alleles")
    return with_names(thing, as_names(options.get("columns")))


def sample_names(table: "pd.DataFrame", options: TableOptions) -> list[str]:
    return list(table.columns if options.get("transpose") else table.index)


def with_sample_names(
    table: "pd.DataFrame", names: Sequence[str], options: TableOptions
) -> "pd.DataFrame":
    return table.set_axis(list(names), axis="columns" if options.get("transpose") else "index")


def joined_tables(
    table: "pd.DataFrame", more: "pd.DataFrame", options: TableOptions
) -> "pd.DataFrame":
    """The samples of both, for --add. They must have the same features, in any order."""
    import pandas as pd

    ours, theirs = (each.axes[0 if options.get("transpose") else 1] for each in (table, more))
    if odd := list(ours.symmetric_difference(theirs)):
        raise InputError(f"--add needs the same features, but only one table has {listing(odd)}.")
    return pd.concat([table, more], axis="columns" if options.get("transpose") else "index")


def checked_features(table: "pd.DataFrame", options: TableOptions) -> "pd.DataFrame":
    """What `measurable` takes: one row a sample, and only what is measured."""
    return features_of(
        table,
        str(options["metric"]),
        columns=as_names(options.get("columns")),
        transpose=options.get("transpose", False),
        exclude=as_names(options.get("exclude")),
        min_coverage=options.get("min_coverage"),
    )


def read_rows(file: Origin) -> list[list[str]]:
    """Read a table as text, header and all, in rows of one length."""
    from phylohac.formats.tables.records import text_rows
    from phylohac.formats.tables.sheet import open_sheet

    with open_source(file) as source, open_sheet(source) as sheet:
        return text_rows(sheet)


def read_map(table: Any) -> dict[str, str]:
    """Old names and new, from a mapping, a Series or a file of two columns."""
    if isinstance(table, Mapping) or hasattr(table, "items"):
        return {str(old): str(new) for old, new in table.items()}
    renames: dict[str, str] = {}
    with open_source(table) as source:
        for number, row in enumerate(read_rows(source), 1):
            if len(row) > 2 and any(row[2:]):
                raise InputError(
                    "--map needs two columns, the old name and the new, "
                    f"but row {number:,} has {counted(len(row), 'column')}."
                )
            if len(row) < 2 or not row[1]:
                continue  # A name with nothing beside it stays as it is.
            old, new = row[:2]
            if renames.setdefault(old, new) != new:
                raise InputError(
                    f"a taxon may have one new name, but {old} has {renames[old]} and {new}."
                )
    return renames
