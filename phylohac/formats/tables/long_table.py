"""A table of results with millions of rows, whose text columns repeat a few values."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from phylohac.formats.numbers import format_numbers
from phylohac.formats.output import Destination, writing
from phylohac.formats.tables.delimited import format_cell, write_rows
from phylohac.runtime.arrays import Floats, Ints
from phylohac.runtime.progress import stage

if TYPE_CHECKING:
    import pandas as pd

ROWS_A_BLOCK = 2**15


class Repeated(NamedTuple):
    """A column whose row r holds `values[codes[r]]`. None is an empty cell."""

    values: Sequence[Any]
    codes: Ints

    def converted(self, convert: Callable[[Any], Any]) -> NDArray[np.object_]:
        """What `convert` makes of each value that some row holds."""
        cells = np.empty(len(self.values), np.object_)
        used = np.flatnonzero(np.bincount(self.codes, minlength=len(cells)))
        cells[used] = [convert(self.values[at]) for at in used.tolist()]
        return cells


LongTable: TypeAlias = dict[str, Repeated | Floats]
"""Each heading's column. Numbers are finite."""


def write_long(table: LongTable, destination: Destination, separator: str) -> None:
    columns, as_cell = list(table.values()), partial(format_cell, separator=separator)
    cells = [each.converted(as_cell) if isinstance(each, Repeated) else None for each in columns]
    rows = [each.codes if isinstance(each, Repeated) else each for each in columns]
    width = 2 * len(columns)
    with writing(destination) as file, stage("Writing", len(rows[0])) as advance:
        write_rows(file, [table], separator)
        for start in range(0, len(rows[0]), ROWS_A_BLOCK):
            blocks: list[Any] = [each[start : start + ROWS_A_BLOCK] for each in rows]
            parts = ([separator] * (width - 1) + ["\n"]) * len(blocks[0])
            for at, (texts, block) in enumerate(zip(cells, blocks, strict=True)):
                parts[2 * at :: width] = (
                    format_numbers(block, ",").split(",")
                    if texts is None
                    else texts[block].tolist()
                )
            file.write("".join(parts))
            advance(len(blocks[0]))


def long_frame(table: LongTable) -> "pd.DataFrame":
    import pandas as pd

    columns = {
        heading: each.converted(lambda value: value)[each.codes]
        if isinstance(each, Repeated)
        else each
        for heading, each in table.items()
    }
    return pd.DataFrame(columns).infer_objects()
