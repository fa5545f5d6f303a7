"""What the metadata says of each sample and each cluster: who, where and when."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from phylohac.analyse.clusters.separation import grouped
from phylohac.analyse.numerals import share
from phylohac.errors import UsageError, counted, listing, located, note
from phylohac.formats.dates import Date, parse_dates
from phylohac.formats.tables.columns import Columns, in_one_cell
from phylohac.inputs.cluster_table import is_reserved
from phylohac.inputs.metadata import Metadata, for_a_table
from phylohac.model.names import name_order
from phylohac.options import Data
from phylohac.runtime.arrays import Ints

MOST_VALUES_SHOWN = 3


class FactsRequest:
    """The metadata and its column of dates, checked before the input is read."""

    def __init__(self, metadata: Data, date: str | None) -> None:
        if metadata is None and date is not None:
            raise UsageError("--date names a column of --metadata, so it needs that too.")
        self._metadata = None if metadata is None else Metadata(metadata)
        self._date = self._metadata.heading(date, "--date") if self._metadata and date else None

    def of(self, names: Sequence[str]) -> "SampleFacts | None":
        if self._metadata is None:
            return None
        facts, source, dates = self._metadata.of(names), self._metadata.source, None
        if lacking := sorted(facts.unmatched):
            samples = counted(len(lacking), "sample")
            note("no-metadata", f"{source} has no row for {samples}: {listing(lacking, 3)}.")
        if self._date:
            with located(source):
                dates = parse_dates(facts.column(self._date), self._date, facts.cells(self._date))
            if undated := dates.count(None) - len(lacking):
                samples = counted(undated, "sample")
                note(
                    "no-date", f"first_date and last_date leave out {samples} with no {self._date}."
                )
        return SampleFacts(names, facts.table(), self._date, dates)


@dataclass(frozen=True)
class SampleFacts:
    names: Sequence[str]
    table: dict[str, list[str]]
    date_heading: str | None
    dates: list[Date | None] | None

    def beside_samples(self, columns: Columns) -> Columns:
        """With the metadata, and each date as the year, month and day that Microreact reads."""
        table: Columns = {heading: for_a_table(cells) for heading, cells in self.table.items()}
        if self.dates and not {heading.lower() for heading in table} & set(Date._fields):
            for at, part in enumerate(Date._fields):
                table[part] = [(date and date[at]) or None for date in self.dates]
        return _joined(columns, table)

    def beside_clusters(self, columns: Columns, labels: Ints, shown: Sequence[int]) -> Columns:
        """With the dates, commonest values and members of the clusters `shown`, counted from 0."""
        order = name_order(self.names)
        places, starts = grouped(labels[order] - 1)
        rows, bounds = order[places].tolist(), starts.tolist()
        members = [rows[bounds[cluster] : bounds[cluster + 1]] for cluster in shown]
        if dates := self.dates:
            spans = [_span([date for at in own if (date := dates[at])]) for own in members]
            for at, heading in enumerate(["first_date", "last_date", "days"]):
                columns = columns | {heading: [span[at] for span in spans]}
        columns = columns | {
            "members": [in_one_cell([self.names[at] for at in own]) for own in members]
        }
        table: Columns = {
            heading: [_commonest([cells[at] for at in own]) for own in members]
            for heading, cells in self.table.items()
            if heading != self.date_heading
        }
        return _joined(columns, table)


def _joined(columns: Columns, table: Columns) -> Columns:
    """A column of metadata gives way to one of ours, and to any that --previous would read."""
    joined = dict(columns)
    for heading, cells in table.items():
        if heading in ("threshold", *columns) or is_reserved(heading):
            while heading in joined or heading in table:
                heading = f"metadata_{heading}"
        joined[heading] = cells
    return joined


def _span(dates: Collection[Date]) -> tuple[str | None, str | None, int | None]:
    """The first and last as they are known, and the days from one to the other if both are days."""
    if not dates:
        return None, None, None
    first, last = min(dates), max(dates, key=lambda date: (date.latest, -date.day, -date.month))
    return (
        str(first),
        str(last),
        (last.latest - first.earliest).days if first.day and last.day else None,
    )


def _commonest(values: list[str]) -> str | None:
    """'ICU (75%), Surgery (25%)', as shares of all the members."""
    if len(values) == 1:
        return f"{values[0]} (100%)" if values[0] else None
    counts = sorted(Counter(filter(None, values)).items(), key=lambda pair: (-pair[1], pair[0]))
    shares = [
        f"{value} ({_percent(count, len(values))})" for value, count in counts[:MOST_VALUES_SHOWN]
    ]
    more = len(counts) - len(shares)
    return ", ".join(shares) + f" and {more:,} more" * bool(more) or None


def _percent(part: int, whole: int) -> str:
    """It reads 100% only for all, and never 0%."""
    percent = round(100 * part / whole)
    return share(part, whole) if percent in (0, 100) else f"{percent}%"
