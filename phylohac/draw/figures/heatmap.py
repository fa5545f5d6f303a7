"""A matrix of distances or a table of features in colour, in tree order beside the trees."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize

from phylohac.draw.figures.branches import Stage, draw_branches
from phylohac.draw.figures.key import add_legend, draw_strip
from phylohac.draw.figures.labels import MOST_NAMED_ROWS, inches_for_rows, lettering, shown
from phylohac.draw.figures.sheet import add_caption, drawing_area, keep_spines
from phylohac.draw.figures.tree import draw_bands, draw_cut_line
from phylohac.draw.groups import Marks
from phylohac.draw.layout import Layout
from phylohac.runtime.arrays import Floats

MOST_CELLS = 1500
TREE_INCHES = 1.1
STRIP_POINTS = 5
# A square that named more rows than this would be wider than any page.
MOST_NAMED_IN_A_SQUARE = 120


class Heat(NamedTuple):
    cells: Floats
    """In the order of the two layouts. A cell may be the mean of several rows and columns."""
    title: str
    rows: Layout
    columns: Layout


def draw_heatmap(heat: Heat, marks: Marks, ax: Axes | None = None) -> Axes:
    width, height = _inches(heat)
    with drawing_area(ax, (TREE_INCHES + width, TREE_INCHES + height)) as ax:
        ax.set_axis_off()
        left, top = TREE_INCHES / (TREE_INCHES + width), height / (TREE_INCHES + height)
        grid = ax.inset_axes((left, 0, 1 - left, top))
        _draw_cells(
            grid,
            heat,
            ax.inset_axes((0.04 * left, 1 - 0.5 * (1 - top), 0.78 * left, 0.07 * (1 - top))),
        )
        _draw_side(ax.inset_axes((0, 0, left, top)), heat.rows, "horizontal", marks)
        above = marks if heat.columns is heat.rows else Marks()
        _draw_side(ax.inset_axes((left, top, 1 - left, 1 - top)), heat.columns, "vertical", above)
        caption = [*marks.caption, *_draw_names(grid, heat)]
        if len(heat.cells) < len(heat.rows.tree):
            caption.append("Each cell is the mean over a few neighbouring taxa.")
        if groups := marks.tip_groups or marks.clusters:
            add_legend(ax, groups, shapes=False)
        add_caption(ax, list(dict.fromkeys(caption)))
    return ax


def _inches(heat: Heat) -> tuple[float, float]:
    rows, columns = len(heat.rows.tree), len(heat.columns.tree)
    most = MOST_NAMED_IN_A_SQUARE if heat.columns is heat.rows else MOST_NAMED_ROWS
    width, height = (
        max(1.6, inches_for_rows(count, page=5) if count <= most else 5.5)
        for count in (columns, rows)
    )
    return width, height


def _draw_cells(grid: Axes, heat: Heat, bar: Axes) -> None:
    """Values on both sides of zero, as standardised ones are, get a colour for each side."""
    low, high = np.nanmin(heat.cells), np.nanmax(heat.cells)
    diverging = low < 0 < high
    image = grid.imshow(
        heat.cells,
        cmap="RdBu_r" if diverging else "viridis_r" if heat.columns is heat.rows else "viridis",
        norm=CenteredNorm() if diverging else Normalize(low, high if high > low else low + 1),
        extent=(-0.5, len(heat.columns.tree) - 0.5, len(heat.rows.tree) - 0.5, -0.5),
        aspect="auto",
        interpolation="none" if max(heat.cells.shape) <= MOST_CELLS else "auto",
    )
    keep_spines(grid)
    key = grid.figure.colorbar(image, cax=bar, orientation="horizontal")
    key.outline.set_visible(False)
    bar.locator_params(nbins=2)
    bar.tick_params(labelsize=6.5, length=2, pad=1.5)
    bar.set_title(heat.title.replace(" (", "\n("), fontsize=6.5, pad=3)


def _draw_side(ax: Axes, placed: Layout, orientation: str, marks: Marks) -> None:
    """A tree, which stops short of the cells to leave room for a strip of its groups' colours."""
    keep_spines(ax)
    groups = marks.tip_groups or marks.clusters
    stage = Stage(ax, placed, orientation, margin=STRIP_POINTS + 4 if groups else 2)
    draw_bands(stage)
    draw_branches(stage, marks.clusters)
    draw_cut_line(stage, marks.cut_line)
    if groups:
        draw_strip(stage, groups, placed.extent[1] + 2 * stage.point, STRIP_POINTS)


def _draw_names(grid: Axes, heat: Heat) -> list[str]:
    """Tick labels would do, but they take several times as long to make."""
    captions = []
    inches = grid.bbox.transformed(grid.figure.dpi_scale_trans.inverted())
    for placed, room, beside in (heat.rows, inches.height, 1), (heat.columns, inches.width, 0):
        names = placed.names
        letters = lettering(72 * room / len(names))
        for at in letters.rows(len(names)):
            grid.annotate(
                shown(names[at]),
                (1, at) if beside else (at, 0),
                (5, 0) if beside else (0, -5),
                xycoords=("axes fraction", "data") if beside else ("data", "axes fraction"),
                textcoords="offset points",
                fontsize=letters.points,
                ha="left" if beside else "right",
                va="center_baseline",
                rotation=0 if beside else 90,
                rotation_mode="anchor",
            )
        captions += letters.caption
    return captions
