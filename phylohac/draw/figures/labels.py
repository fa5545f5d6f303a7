"""Names: how large they can be in a row of tips, how wide they are, and how they are written."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, cos, degrees, sin
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.transforms import offset_copy

from phylohac.draw.figures.style import LEAST_POINTS, font_points
from phylohac.draw.italics import Span
from phylohac.draw.layout import printable
from phylohac.draw.short_names import short_names

USUAL_SMALLEST_POINTS = 6.0
LINE_SPACING = 1.2
TIGHTEST_SPACING = 1.1
BLANK_EMS = 0.3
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
    if pitch >= LEAST_POINTS * TIGHTEST_SPACING:
        return Lettering(float(np.clip(points, LEAST_POINTS, font_points(+1))), 1)
    # Thinned names get more air, so that they are not mistaken for neighbours.
    return Lettering(USUAL_SMALLEST_POINTS, ceil(1.15 * USUAL_SMALLEST_POINTS / points))


def names_every_row(pitch: float) -> bool:
    return lettering(pitch).every == 1


def inches_for_rows(n: int, page: float = 8.5) -> float:
    """Room to name every row, or the length of a page when there are too many for that."""
    if n > MOST_NAMED_ROWS:
        return page
    tightest = USUAL_SMALLEST_POINTS * LINE_SPACING
    return n * float(np.clip(page * 72 / n, tightest, 16)) / 72


def all_shown(names: Sequence[str]) -> list[str]:
    """Names as typed, except that very long ones lose what they share. No two become alike."""
    return short_names([printable(name) for name in names], MOST_CHARACTERS)


def shown(name: str) -> str:
    """As `all_shown`, for a title, which has nothing to be confused with."""
    return all_shown([name])[0]


def text_widths(texts: Sequence[str], points: float) -> list[float]:
    return [points * _ems(Span(text)) for text in texts]


def label_width(spans: Sequence[Span], points: float) -> float:
    return points * (sum(map(_ems, spans)) + BLANK_EMS * (len(spans) - 1))


def font_of(span: Span) -> dict[str, Any]:
    return {
        "style": "italic" if span.italic else "normal",
        "weight": "bold" if span.bold else "normal",
    }


@lru_cache(4096)
def _ems(span: Span) -> float:
    font = FontProperties(size=1, **font_of(span))
    return text_to_path.get_text_width_height_descent(span.text, font, False)[0]


def write(
    ax: Axes,
    spans: Sequence[Span],
    at: Sequence[float],
    heading: float,
    points: float,
    centred: bool = False,
    gap: float = 0,
    **style: Any,
) -> None:
    """A label that runs from a place in this direction, in radians, and is never upside down."""
    flipped = 90 < degrees(heading) % 360 <= 270
    along = -label_width(spans, points) / 2 if centred else gap
    for span in [span for span in spans if span.text][:: -1 if flipped else 1]:
        shift = along * cos(heading), along * sin(heading)
        moved = along and offset_copy(ax.transData, ax.get_figure(True), *shift, "points")
        ax.text(
            at[0],
            at[1],
            span.text,
            fontsize=points,
            rotation=degrees(heading) % 360 - 180 * flipped,
            rotation_mode="anchor",
            ha="right" if flipped else "left",
            va="center_baseline",
            transform=moved or ax.transData,
            **font_of(span),
            **style,
        )
        along += label_width([span], points) + BLANK_EMS * points
