"""A table of facts about the taxa, matched to their names."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from phylohac.errors import InputError, UsageError, counted, listing, located, note
from phylohac.formats.source import open_source
from phylohac.formats.tables.headings import is_identifier, is_unheaded, may_head_names
from phylohac.formats.tables.records import Records, text_records
from phylohac.formats.tables.spellings import is_missing_text, number_of
from phylohac.model.names import match_names, near_miss

_NEGATIVE = re.compile(r"-(0|[1-9][0-9]{0,14})(\.[0-9]+)?")


class Metadata:
    """A file or a DataFrame whose first column, or index, holds names; or a Series or a mapping."""

    def __init__(self, table: Any) -> None:
        self.source, self._records = text_table(table, "--metadata")
        if len(self._records.headings) < 2:
            message = "metadata needs a header, a column of names, and at least one more."
            raise InputError(message, self.source)

    def heading(self, name: str | None, option: str) -> str:
        """The heading that the user gave to `option`. A table of one column needs none."""
        headings = self._records.headings
        choices = f"Choose from {listing(headings[1:], 12)}."
        if name is None:
            if len(headings) > 2:
                raise UsageError(f"--metadata needs {option}.\n{choices}")
            return headings[1]
        if (at := int(match_names([str(name)], headings)[0])) < 0:
            meant = near_miss(str(name), headings)
            hint = f"Did you mean {meant}?" if meant else choices
            raise InputError(f"there is no column {name}.\n{hint}", self.source)
        return headings[at]

    def of(self, taxa: Sequence[str]) -> "Facts":
        """The table matched to these taxa.

        If its first column names none of them, as in Microreact's tables, the first column that is
        headed as an identifier and names most of them is used; or else the only one that does so,
        unless the taxa are mere numbers, which any column of counts might hold.
        """
        headings, facts = self._records.headings, Facts(self._records, 0, taxa, self.source)
        if headings[0] in facts.unmatched:
            raise InputError(
                f"metadata needs a header, but its first row is that of the taxon {headings[0]}.\n"
                "Write the columns' headings above it.",
                self.source,
            )
        if named := len(taxa) - len(facts.unmatched):
            self._require_no_rival(taxa, named)
            return facts
        naming = [
            at
            for at in range(1, len(headings) if len(headings) > 2 else 0)
            if 2 * self._named_in(at, taxa) > len(taxa)
        ]
        headed = [at for at in naming if is_identifier(headings[at])]
        if headed or (len(naming) == 1 and not all(map(str.isdigit, taxa))):
            at = (headed or naming)[0]
            message = f"{self.source} has the taxa's names in its column {headings[at]}."
            note("metadata-names", message, routine=True)
            return Facts(self._records, at, taxa, self.source)
        raise InputError(
            f"the first column must hold the taxa's names, such as {listing(taxa, 3)},\n"
            f"but it holds {listing(self._records.texts(0), 3) or 'nothing'}.",
            self.source,
        )

    def _named_in(self, column: int, taxa: Sequence[str]) -> int:
        return int((match_names(taxa, list(set(self._records.texts(column)))) >= 0).sum())

    def _require_no_rival(self, taxa: Sequence[str], named: int) -> None:
        """Taxa whose names are numbers would match a column that only counts the rows."""
        first, *headings = self._records.headings
        numbers = self._records.texts(0)
        if (may_head_names(first) and not is_unheaded(first)) or len(headings) < 2:
            return
        for at, heading in enumerate(headings if all(map(str.isdecimal, numbers)) else (), 1):
            if not (is_identifier(heading) or at == 1):
                continue
            cells = self._records.texts(at)
            is_other = cells != numbers and len(set(cells)) == len(cells)
            if is_other and self._named_in(at, taxa) >= named:
                raise InputError(
                    "the taxa's names could be the numbers in the first column or the index, or "
                    f"those in {heading}.\nPut the names first, under a heading such as name.",
                    self.source,
                )


class Facts:
    """Metadata with its rows matched to the taxa. A missing value is empty text."""

    def __init__(self, records: Records, names_at: int, taxa: Sequence[str], source: str) -> None:
        self._records, self._taxa, self._source = records, taxa, source
        self.headings = [heading for at, heading in enumerate(records.headings) if at != names_at]
        rows_of = defaultdict(list)
        for row, name in enumerate(records.texts(names_at)):
            rows_of[unicodedata.normalize("NFC", name)].append(row)
        names = list(rows_of)
        found = match_names([unicodedata.normalize("NFC", name) for name in taxa], names).tolist()
        self._rows = [[] if at < 0 else rows_of[names[at]] for at in found]
        is_simple = all(len(rows) < 2 for rows in self._rows)
        self._only_rows = [rows[0] if rows else -1 for rows in self._rows] if is_simple else None
        self.unmatched = [name for name, rows in zip(taxa, self._rows, strict=True) if not rows]
        self._unused = [names[at] for at in sorted(set(range(len(names))).difference(found))]

    def column(self, heading: str) -> list[str]:
        """Each taxon's value. If a taxon has several rows, they must agree here."""
        cells = self.cells(heading)
        if self._only_rows is not None:
            return list(map([*cells, ""].__getitem__, self._only_rows))
        found = [{cells[row] for row in rows} or {""} for rows in self._rows]
        if several := [name for name, own in zip(self._taxa, found, strict=True) if len(own) > 1]:
            raise InputError(
                f"a taxon has one {heading}, but there are several for {listing(several)}.\n"
                "Keep one row for each.",
                self._source,
            )
        return [own.pop() for own in found]

    def table(self) -> dict[str, list[str]]:
        """Every column but that of the names."""
        return {heading: self.column(heading) for heading in self.headings}

    def note_gaps(self, heading: str, fate: str) -> None:
        """Say which taxa have no value in a column, and their `fate`, such as "left uncoloured"."""
        values = zip(self._taxa, self.column(heading), strict=True)
        if lacking := [name for name, value in values if not value]:
            unused = self._unused if self.unmatched else []
            note(
                "no-metadata",
                f"{self._source} gives no {heading} for "
                f"{counted(len(lacking), 'taxon', 'taxa')}, {fate}: {listing(lacking, 3)}."
                + (f"\nIts rows for {listing(unused, 3)} match no taxon." if unused else ""),
            )

    def cells(self, heading: str) -> list[str]:
        """The whole column, with the rows that match no taxon."""
        records = self._records
        cells, *twins = (records.texts(at) for at, h in enumerate(records.headings) if h == heading)
        if any(twin != cells for twin in twins):
            message = f"two columns are headed {heading!r}, and they differ.\nRename one of them."
            raise InputError(message, self._source)
        texts = {
            cell: "" if is_missing_text(cell) else unicodedata.normalize("NFC", cell.strip())
            for cell in set(cells)
        }
        numbers = {text: number_of(text, "," in text) for text in texts.values()}
        marks = {text for text, number in numbers.items() if number != number}
        if None not in numbers.values() and len(marks) < len(numbers):
            texts = {cell: "" if text in marks else text for cell, text in texts.items()}
        return list(map(texts.__getitem__, cells))


class Column:
    """The column of metadata that colours the tips."""

    def __init__(self, metadata: Any, name: str | None) -> None:
        self._metadata = metadata if isinstance(metadata, Metadata) else Metadata(metadata)
        self.title = self._metadata.heading(name, "--color-by")

    def of(self, tips: Sequence[str]) -> list[str]:
        """Each tip's value, or "" where there is none."""
        facts = self._metadata.of(tips)
        facts.note_gaps(self.title, "left uncoloured")
        return facts.column(self.title)


def column_from(metadata: Any, color_by: str | None) -> Column | None:
    """What the two options ask for, if anything."""
    if metadata is None and color_by is not None:
        raise UsageError("--color-by names a column of --metadata, so it needs that too.")
    return None if metadata is None else Column(metadata, color_by)


def for_a_table(cells: Sequence[str]) -> list[str | float | None]:
    """As text, a latitude such as -6.3 would be guarded against being run as a formula."""
    values = {c: float(c) if _NEGATIVE.fullmatch(c) else c or None for c in set(cells)}
    return list(map(values.__getitem__, cells))


def text_table(table: Any, option: str) -> tuple[str, Records]:
    """What a message calls the table that was given to this option, and its cells, names first."""
    if isinstance(table, str | os.PathLike) or callable(getattr(type(table), "read", None)):
        from phylohac.formats.tables.record_file import read_records

        with open_source(table) as source:
            return source.name, read_records(source, "text", is_map=option == "--map")
    import pandas as pd

    frame = pd.Series(table) if isinstance(table, Mapping) else table
    if isinstance(frame, pd.Series):
        frame = frame.to_frame("value" if frame.name is None else frame.name)
    if not isinstance(frame, pd.DataFrame):
        raise UsageError(f"{option} must be a file, a DataFrame, a Series or a mapping of names.")
    with located(option):
        return option, text_records(frame)
