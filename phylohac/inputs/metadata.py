"""A column of facts about the taxa, matched to a tree's tips."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from phylohac.errors import InputError, UsageError, counted, listing, located, note
from phylohac.inputs.tables import read_rows
from phylohac.model.names import match_names

MISSING = {"", "NA", "N/A", "NaN", "nan"}


class Column:
    """One column of a file or a DataFrame whose first column, or index, holds names.

    A Series or a mapping is such a column already.
    """

    def __init__(self, metadata: Any, name: str | None) -> None:
        is_file = isinstance(metadata, str | os.PathLike)
        self.source = os.fspath(metadata) if is_file else "--metadata"
        with located(self.source):
            header, *rows = (read_rows(metadata) if is_file else _rows_of(metadata)) or [[]]
            at = _column_index(header, name)
        self.title = header[at]
        self._pairs = [(row[0], row[at].strip()) for row in rows]

    def of(self, tips: Sequence[str]) -> list[str]:
        """Each tip's value, or "" where there is none."""
        pairs = list(dict.fromkeys(self._pairs))
        names = [name for name, _ in pairs]
        found, uses = match_names(tips, names).tolist(), Counter(names)
        if doubtful := [names[at] for at in found if at >= 0 and uses[names[at]] > 1]:
            raise InputError(
                f"a taxon has one {self.title}, but there are several for {listing(doubtful)}.\n"
                "Keep one row for each.",
                self.source,
            )
        if max(found) < 0:
            raise InputError(
                f"the first column must hold the taxa's names, such as {listing(tips, 3)},\n"
                f"but it holds {listing(names, 3) or 'nothing'}.",
                self.source,
            )
        values = ["" if at < 0 or pairs[at][1] in MISSING else pairs[at][1] for at in found]
        if lacking := [tip for tip, value in zip(tips, values, strict=True) if not value]:
            used = set(found)
            unused = [name for at, name in enumerate(names) if at not in used] if -1 in used else []
            note(
                "no-metadata",
                f"{self.source} gives no {self.title} for "
                f"{counted(len(lacking), 'taxon', 'taxa')}, left uncoloured: {listing(lacking, 3)}."
                + (f"\nIts rows for {listing(unused, 3)} match no taxon." if unused else ""),
            )
        return values


def column_from(metadata: Any, color_by: str | None) -> Column | None:
    """What the two options ask for, if anything."""
    if metadata is None and color_by is not None:
        raise UsageError("--color-by names a column of --metadata, so it needs that too.")
    return None if metadata is None else Column(metadata, color_by)


def _rows_of(metadata: Any) -> list[list[str]]:
    import pandas as pd

    frame = pd.Series(metadata) if isinstance(metadata, Mapping) else metadata
    if isinstance(frame, pd.Series):
        frame = frame.to_frame("value" if frame.name is None else frame.name)
    if not isinstance(frame, pd.DataFrame):
        raise UsageError("metadata must be a file, a DataFrame, a Series or a mapping of names.")
    if isinstance(frame.index, pd.RangeIndex) and frame.shape[1] > 1:  # As read_csv leaves it.
        frame = frame.set_index(frame.columns[0])
    header = ["", *map(str, frame.columns)]
    # One missing value makes pandas hold whole numbers as floats, and 3.0 is no way to name a ward.
    frame = frame.convert_dtypes()
    rows = frame.astype(object).itertuples()
    return [header, *(["" if pd.isna(cell) else str(cell) for cell in row] for row in rows)]


def _column_index(header: list[str], name: str | None) -> int:
    columns = header[1:]
    if not columns:
        raise InputError("metadata needs a header, a column of names, and at least one more.")
    if name is None:
        if len(columns) > 1:
            raise UsageError(f"--metadata needs --color-by.\nChoose from {listing(columns, 12)}.")
        return 1
    at = int(match_names([str(name)], columns)[0])
    if at < 0:
        raise InputError(f"there is no column {name}.\nChoose from {listing(columns, 12)}.")
    return at + 1
