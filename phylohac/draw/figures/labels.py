"""Names beside a row of tips: as large as there is room for, and thinned when there is none."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from phylohac.draw.figures.style import font_points
from phylohac.draw.layout import printable

SMALLEST_POINTS = 6.0
LINE_SPACING = 1.2
MOST_CHARACTERS = 80
MOST_NAMED_ROWS = 400


class Lettering(NamedTuple):
    points: float
    every: int
    """One row in this many is named."""

    def rows(self, n: int) -> range:
        return range(min(self.every, n) // 2, n, self.every)

    @property
    def caption(self) -> list[str]:
        return [f"One name in {self.every:,} is shown."] if self.every > 1 else []


def lettering(pitch: float) -> Lettering:
    """The lettering for rows that are `pitch` points apart."""
    points = pitch / LINE_SPACING
    if points > SMALLEST_POINTS - 0.01:
        return Lettering(min(points, font_points(+1)), 1)
    # Thinned names get more air, so that they are not mistaken for neighbours.
    return Lettering(SMALLEST_POINTS, ceil(1.15 * SMALLEST_POINTS / points))


def inches_for_rows(n: int, page: float = 8.5) -> float:
    """Room to name every row, or the length of a page when there are too many for that."""
    if n > MOST_NAMED_ROWS:
        return page
    tightest = SMALLEST_POINTS * LINE_SPACING
    return n * float(np.clip(page * 72 / n, tightest, 16)) / 72


def shown(name: str) -> str:
    """A name as typed, except that a very long one loses its middle."""
    half = MOST_CHARACTERS // 2
    return printable(name if len(name) <= MOST_CHARACTERS else f"{name[:half]}…{name[1 - half :]}")


def text_widths(texts: Sequence[str], points: float) -> list[float]:
    font = FontProperties(size=points)
    return [text_to_path.get_text_width_height_descent(text, font, False)[0] for text in texts]
