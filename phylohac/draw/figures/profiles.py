"""What each cluster is like: its features, in a panel of its own."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phylohac.draw.figures.labels import all_shown, inches_for_rows, lettering
from phylohac.draw.figures.sheet import compose
from phylohac.draw.figures.style import FAINT, INK, font_points, keep_spines, size_in_points
from phylohac.draw.groups import Groups
from phylohac.runtime.arrays import Floats

MOST_PANELS = 12
PANELS_A_ROW = 4
PANEL_INCHES = 1.45
GAP_INCHES = 0.2
HEADING_INCHES = 0.55


def profiles_figure(
    values: Floats, features: Sequence[str], title: str, clusters: Groups, ax: Axes | None
) -> Figure:
    """Features run down each panel, and all panels have one scale."""
    largest = clusters.largest(MOST_PANELS)
    rows = ceil(len(largest) / PANELS_A_ROW)
    columns = ceil(len(largest) / rows)
    tall = float(np.clip(inches_for_rows(len(features), page=5), 1.2, 5))
    width = columns * (PANEL_INCHES + GAP_INCHES) - GAP_INCHES
    height = rows * (tall + HEADING_INCHES) - HEADING_INCHES
    low, high, labels = values.min(), values.max(), all_shown(features)
    margin = 0.05 * (high - low) or 1

    def draw(ax: Axes) -> list[str]:
        ax.set_axis_off()
        for at, group in enumerate(largest):
            row, column = divmod(at, columns)
            x, y = column * (PANEL_INCHES + GAP_INCHES), (rows - 1 - row) * (tall + HEADING_INCHES)
            panel = ax.inset_axes((x / width, y / height, PANEL_INCHES / width, tall / height))
            panel.set(xlim=(low - margin, high + margin), ylim=(len(features) - 0.5, -0.5))
            letters = lettering(size_in_points(panel)[1] / len(features))
            named = letters.rows(len(features))
            names = [labels[at] if column == 0 else "" for at in named]
            panel.set_yticks(named, names, fontsize=min(letters.points, font_points()))
            _draw_panel(panel, values[clusters.of_tip == group], clusters, group)
            if low < 0 < high:
                panel.axvline(0, color=FAINT, linewidth=0.6, zorder=1)
            if at >= len(largest) - columns:
                panel.set_xlabel(title)
        caption = ["Dots are means; bars span the middle half, and lines the range."]
        if len(largest) < len(clusters.labels):
            caption.append(f"The {len(largest)} largest of {len(clusters.labels):,} clusters.")
        return caption + letters.caption

    return compose(draw, (width, height), ax)


def _draw_panel(panel: Axes, members: Floats, clusters: Groups, group: int) -> None:
    keep_spines(panel, "left", "bottom")
    panel.spines["left"].set_visible(False)
    panel.tick_params(axis="y", length=0)
    panel.grid(axis="y", color=FAINT, linewidth=0.3, alpha=0.6)
    letters = size_in_points(panel)[0] / font_points()
    panel.locator_params(axis="x", nbins=int(np.clip(letters / 3, 1, 5)), min_n_ticks=2)
    panel.set_axisbelow(True)
    heading = [f"Cluster {clusters.labels[group]}", f"(n = {len(members):,})"]
    panel.set_title((" " if letters > 12.5 else "\n").join(heading), fontsize=font_points(), pad=4)
    colour, rows = clusters.colours[group], np.arange(members.shape[1])
    thickness = min(6.0, 0.55 * size_in_points(panel)[1] / len(rows))
    least, lower, upper, most = np.percentile(members, [0, 25, 75, 100], axis=0)
    panel.hlines(rows, least, most, color=colour, linewidth=min(1, thickness))
    panel.hlines(rows, lower, upper, color=colour, linewidth=thickness)
    means = members.mean(axis=0)
    panel.plot(
        means, rows, "o", markersize=0.75 * thickness, mfc="white", mec=INK, mew=thickness / 8
    )
