"""The fonts, inks and frames of all figures."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text

from phylohac.errors import listing, note

INK = "#222222"
MUTED = "#666666"
FAINT = "#bdbdbd"
FONT_POINTS = 8.0
# The smallest that journals accept.
LEAST_POINTS = 5.0

# The first that is installed is used, and the later ones for characters that it lacks.
FONTS = (
    "Arial",
    "Liberation Sans",
    "DejaVu Sans",
    "Arial Unicode MS",
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
)


@cache
def _style() -> dict[Any, Any]:
    installed = set(fontManager.get_font_names())
    return {
        "font.family": [*(font for font in FONTS if font in installed), "sans-serif"],
        "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"],
        "text.color": INK,
        "text.parse_math": False,
        "text.hinting": "no_hinting",
        "axes.edgecolor": INK,
        "axes.linewidth": 0.6,
        "axes.facecolor": "none",
        "axes.formatter.useoffset": False,
        "xtick.major.width": 0.6,
        "ytick.major.width": 0.6,
        "legend.frameon": False,
        "savefig.dpi": 300,
        # Text stays text, in the font type that journals accept, and files are reproducible.
        "svg.fonttype": "none",
        "svg.hashsalt": "phylohac",
        "pdf.fonttype": 42,
    }


@contextmanager
def paper_style(points: float = FONT_POINTS) -> Iterator[None]:
    """Our style, without a warning for each missing glyph: `note_missing_glyphs` tells of those."""
    with style.context(["default", _style(), {"font.size": points}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        yield


def font_points(larger: float = 0) -> float:
    """The size of ordinary text, or of text that is this much larger."""
    return max(LEAST_POINTS, float(mpl.rcParams["font.size"]) + larger)


def note_missing_glyphs(figure: Figure) -> None:
    letters = {letter for text in figure.findobj(Text) for letter in text.get_text()}
    if not (missing := [letter for letter in sorted(letters) if not letter.isascii()]):
        return
    with paper_style():
        for family in mpl.rcParams["font.family"]:
            font = get_font(findfont(FontProperties(family=[family])))
            missing = [letter for letter in missing if not font.get_char_index(ord(letter))]
    if missing:
        note(
            "missing-glyphs",
            f"the figure's fonts lack {listing(missing)}, which PNG and PDF show as boxes.\n"
            "SVG keeps them as text, for the viewer's fonts to show.",
        )


def size_in_points(ax: Axes) -> tuple[float, float]:
    return ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi


def keep_spines(ax: Axes, *sides: str) -> None:
    """Show only these sides of the frame, and only their ticks."""
    for side, spine in ax.spines.items():
        spine.set_visible(side in sides)
    ax.xaxis.set_visible("bottom" in sides)
    ax.yaxis.set_visible("left" in sides)


def plot(ax: Axes, *data: Any, **style: Any) -> None:
    """Lines or marks that may lie beyond the axes."""
    # matplotlib would count a line without points as a mark in the sheet's corner.
    if len(data[0]):
        ax.plot(*data, clip_on=False, scalex=False, scaley=False, **style)
