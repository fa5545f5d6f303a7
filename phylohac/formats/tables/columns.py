"""A table of results, which a command writes without pandas and Python gets as a DataFrame."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from phylohac.formats.extensions import separator_for
from phylohac.formats.output import Destination, writing
from phylohac.formats.tables.delimited import write_rows

Columns: TypeAlias = dict[str, list[Any]]
"""Each heading's cells, with None for an empty one."""


def write_columns(
    columns: Mapping[str, Sequence[Any]], destination: Destination, separator: str | None = None
) -> None:
    """By default TSV, or CSV for a path with that extension."""
    separator = separator or separator_for(destination)
    with writing(destination) as file:
        write_rows(file, [columns], separator)
        write_rows(file, zip(*columns.values(), strict=True), separator)
