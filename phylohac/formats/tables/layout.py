"""What the layouts of a table share: the measure of their fit, and the text around them."""

from collections.abc import Sequence
from typing import NamedTuple

from phylohac.errors import InputError, counted, note
from phylohac.formats.tables.cells import Row
from phylohac.formats.tables.doubts import Doubt

MOST_REMARKS = 1_000


class Fit(NamedTuple):
    """How well a layout explains the first rows of a file."""

    skipped: int
    """Rows taken for a title or a footnote."""
    misfits: int
    """Rows that break the layout, so that reading it will fail with their error."""
    oddities: int
    """Signs of a coincidence, such as a diagonal that is not one."""
    blemishes: int = 0
    """Lesser signs, which only break a tie."""
    doubt: Doubt | None = None
    """Why this layout is refused even if no other fits as well."""

    @property
    def is_clean(self) -> bool:
        return not (self.misfits or self.oddities or self.doubt)

    @property
    def cost(self) -> tuple[float, int]:
        """Skipping a row is better than failing on it, and that than believing a coincidence."""
        oddities = max(self.oddities, bool(self.doubt))
        return self.skipped + 1.25 * self.misfits + 1.5 * oddities, self.blemishes


def can_be_title(row: Row, names: Sequence[str], n: int) -> bool:
    """Whether the row above a matrix can be passed over, or is a header that does not fit it."""
    if row.width - row.indent < 2:
        return True
    if names:
        return len(set(names).intersection(row.texts())) < min(2, len(names))
    return row.is_marked or (abs(row.width - n) > 1 and " " in row.block.dialect.separators)


class Remarks:
    """Lines among or below the rows of a table that are not part of it."""

    def __init__(self) -> None:
        self._footnotes: list[tuple[int, str]] = []

    def add(self, row: Row) -> None:
        if not row.is_marked:
            self._footnotes.append((row.line, row.as_written.strip()[:40]))
        if len(self._footnotes) > MOST_REMARKS:
            self.require_none()

    def require_none(self, before: float = float("inf")) -> None:
        """Call when the table goes on, since what came earlier was then no footnote."""
        if self._footnotes and self._footnotes[0][0] < before:
            line, text = self._footnotes[0]
            raise InputError(
                f"the table is interrupted by {text!r}.\n"
                "Complete that row, remove it, or start it with # to make it a comment.",
                line=line,
            )

    def tell(self) -> None:
        if self._footnotes:
            line, text = self._footnotes[0]
            note(
                "footnotes",
                f"left out {counted(len(self._footnotes), 'line')} of text below the table, "
                f"from line {line}: {text!r}.",
                routine=True,
            )
