"""The style of all figures, and a sheet that grows around a drawing so that nothing is clipped."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from phylohac.errors import listing, note

INK = "#222222"
MUTED = "#666666"
FAINT = "#bdbdbd"
FONT_POINTS = 8.0
MARGIN_INCHES = 0.1

# Tried, if installed, for characters that the main font lacks.
FALLBACK_FONTS = (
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
        "font.family": ["sans-serif", *(font for font in FALLBACK_FONTS if font in installed)],
        "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
        "font.size": FONT_POINTS,
        "text.color": INK,
        "text.parse_math": False,
        "text.usetex": False,
        "text.hinting": "no_hinting",
        "axes.edgecolor": INK,
        "axes.linewidth": 0.6,
        "axes.grid": False,
        "axes.formatter.use_mathtext": False,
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
def paper_style() -> Iterator[None]:
    """Our style, without matplotlib's warning for each missing glyph: `note_missing_glyphs` tells."""
    with mpl.rc_context(_style()), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        yield


def note_missing_glyphs(figure: Figure) -> None:
    letters = {letter for text in figure.findobj(Text) for letter in text.get_text()}
    missing = [letter for letter in sorted(letters) if not letter.isascii()]
    with paper_style():
        for family in mpl.rcParams["font.family"]:
            font = get_font(findfont(FontProperties(family=[family])))
            missing = [letter for letter in missing if not font.get_char_index(ord(letter))]
    if missing:
        note(
            f"the figure's fonts lack {listing(missing)}, which PNG and PDF show as boxes.\n"
            "SVG keeps them as text, for the viewer's fonts to show."
        )


class Sheet(Figure):
    """A Figure that is saved in the style in which it was drawn, and shows itself in a notebook."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with paper_style():
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=110)
        return picture.getvalue()


@contextmanager
def drawing_area(ax: Axes | None, inches: tuple[float, float]) -> Iterator[Axes]:
    """The user's axes, or new ones of this size on a sheet that then fits all that was drawn."""
    with paper_style():
        if ax is not None:
            yield ax
            return
        sheet = Sheet(figsize=inches, layout="none")
        FigureCanvasAgg(sheet)
        ax = sheet.add_axes((0, 0, 1, 1))
        yield ax
        # The sheet's size changes but the axes' does not, so every label keeps its room.
        drawn = sheet.get_tightbbox().padded(MARGIN_INCHES)
        sheet.set_size_inches(drawn.width, drawn.height)
        place = Bbox.from_bounds(-drawn.x0, -drawn.y0, *inches)
        ax.set_position(place.transformed(sheet.dpi_scale_trans - sheet.transFigure))


def size_in_points(ax: Axes) -> tuple[float, float]:
    return ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi


def keep_spines(ax: Axes, *sides: str) -> None:
    """Show only these sides of the frame, and only their ticks."""
    for side, spine in ax.spines.items():
        spine.set_visible(side in sides)
    ax.xaxis.set_visible("bottom" in sides)
    ax.yaxis.set_visible("left" in sides)


def add_caption(ax: Axes, lines: list[str]) -> None:
    """Small print under all that has been drawn so far."""
    if lines:
        drawn = ax.get_tightbbox() or ax.bbox
        below = (drawn.y0 - ax.bbox.y0) * 72 / ax.figure.dpi - 6
        ax.annotate(
            "\n".join(lines),
            (0, 0),
            (0, below),
            xycoords="axes fraction",
            textcoords="offset points",
            va="top",
            color=MUTED,
            fontsize=FONT_POINTS - 1,
            linespacing=1.4,
        )
