"""A matrix of distances or a table of features in colour, in tree order beside the trees."""

from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure

from phylohac.draw.figures.branches import Stage
from phylohac.draw.figures.key import add_legends
from phylohac.draw.figures.labels import MOST_NAMED_ROWS, inches_for_rows
from phylohac.draw.figures.sheet import compose
from phylohac.draw.figures.style import font_points, keep_spines, size_in_points
from phylohac.draw.figures.tips import draw_tips, tip_legends
from phylohac.draw.figures.tree import draw_marked_tree
from phylohac.draw.layout import Layout
from phylohac.draw.marks import Marks
from phylohac.runtime.arrays import Floats

# Two pixels a cell at 300 dpi, in the largest square.
MOST_CELLS = 750
TREE_INCHES = 1.2
GAP_POINTS = 2
# A square that named more rows than this would be wider than any page.
MOST_NAMED_IN_A_SQUARE = 120


class Heat(NamedTuple):
    cells: Floats
    """In the order of the two layouts. A cell may be the mean of several rows and columns."""
    title: str
    rows: Layout
    columns: Layout


def heatmap_figure(heat: Heat, marks: Marks, ax: Axes | None) -> Figure:
    width, height = _inches(heat)
    left, top = TREE_INCHES / (TREE_INCHES + width), height / (TREE_INCHES + height)

    def draw(area: Axes) -> list[str]:
        area.set_axis_off()
        grid = area.inset_axes((left, 0, 1 - left, top))
        bar = area.inset_axes((0.04 * left, top + 0.4 * (1 - top), 0.8 * left, 0.07 * (1 - top)))
        caption = _draw_cells(grid, heat, bar)
        across, down = size_in_points(grid)
        beside, above = (
            area.inset_axes(at) for at in [(0, 0, left, top), (left, top, 1 - left, 1 - top)]
        )
        rows = Stage(beside, heat.rows, "horizontal", GAP_POINTS)
        columns = Stage(above, heat.columns, "vertical", GAP_POINTS)
        is_square = heat.columns is heat.rows
        names = Marks(labels=marks.labels, italics=marks.italics) if is_square else Marks()
        caption = [
            *draw_marked_tree(rows, marks),
            *draw_marked_tree(columns, marks if is_square else Marks()),
            *draw_tips(rows, marks, skip=GAP_POINTS + across),
            *draw_tips(columns, names, skip=GAP_POINTS + down),
            *caption,
        ]
        add_legends(beside, tip_legends(rows, marks))
        return caption

    return compose(draw, (TREE_INCHES + width, TREE_INCHES + height), ax)


def _inches(heat: Heat) -> tuple[float, float]:
    rows, columns = len(heat.rows.tree), len(heat.columns.tree)
    most = MOST_NAMED_IN_A_SQUARE if heat.columns is heat.rows else MOST_NAMED_ROWS
    width, height = (
        max(1.6, inches_for_rows(count, page=5) if count <= most else 5)
        for count in (columns, rows)
    )
    return width, height


def _draw_cells(grid: Axes, heat: Heat, bar: Axes) -> list[str]:
    """Values on both sides of zero, as standardised ones are, get a colour for each side."""
    low, high = heat.cells.min(), heat.cells.max()
    diverging = low < 0 < high
    shades = "RdBu_r" if diverging else "viridis_r" if heat.columns is heat.rows else "viridis"
    image = grid.imshow(
        heat.cells,
        cmap=shades,
        norm=CenteredNorm() if diverging else Normalize(low, high if high > low else low + 1),
        extent=(-0.5, len(heat.columns.tree) - 0.5, len(heat.rows.tree) - 0.5, -0.5),
        aspect="auto",
        # Some viewers blur an image that they must enlarge, so it is stored at full size.
        interpolation="nearest",
    )
    keep_spines(grid)
    key = grid.figure.colorbar(image, cax=bar, orientation="horizontal")
    key.outline.set_visible(False)
    bar.locator_params(nbins=3)
    bar.tick_params(labelsize=font_points(-1.5), length=2, pad=1.5)
    bar.set_title(heat.title.replace(" (", "\n("), fontsize=font_points(-1.5), pad=3)
    is_whole = heat.cells.shape == (len(heat.rows.tree), len(heat.columns.tree))
    return [] if is_whole else ["Each cell is the mean of a few neighbours."]
