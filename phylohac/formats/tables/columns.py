"""A table of results, which a command writes without pandas and Python gets as a DataFrame."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from phylohac.formats.extensions import separator_for
from phylohac.formats.output import Destination, writing
from phylohac.formats.tables.delimited import format_cell, write_rows

if TYPE_CHECKING:
    import pandas as pd

Columns: TypeAlias = dict[str, list[Any]]
"""Each heading's cells, with None for an empty one."""


def write_columns(
    columns: Mapping[str, Sequence[Any]], destination: Destination, separator: str | None = None
) -> None:
    """By default TSV, or CSV for a path with that extension."""
    separator = separator or separator_for(destination)
    texts = []
    for cells in columns.values():
        text_of = {cell: format_cell(cell, separator) for cell in set(cells)}
        texts.append(map(text_of.__getitem__, cells))
    with writing(destination) as file:
        write_rows(file, [columns], separator)
        file.writelines(separator.join(row) + "\n" for row in zip(*texts, strict=True))


def in_one_cell(names: Iterable[str]) -> str:
    """Joined by commas. One that holds a comma or a quotation mark is quoted, as in CSV."""
    return ", ".join(
        '"' + name.replace('"', '""') + '"' if "," in name or '"' in name else name
        for name in names
    )


def as_frame(columns: Columns) -> "pd.DataFrame":
    """The first column becomes the index."""
    import pandas as pd

    return pd.DataFrame(columns).set_index(next(iter(columns)))
