"""Merge distance against the number of clusters."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from phylohac.analyse.clusters.hierarchy import Hierarchy
from phylohac.analyse.clusters.recommend import Recommendation
from phylohac.draw.figures.sheet import compose
from phylohac.draw.figures.style import INK, MUTED, keep_spines
from phylohac.draw.layout import axis_title
from phylohac.formats.palette import COLOURS

USUAL_STEPS = 20


def elbow_figure(
    hierarchy: Hierarchy, advice: Recommendation, chosen: int | None, ax: Axes | None
) -> Figure:
    """Each k stands at the distance of the merge that leaves k clusters."""
    marked = {advice.k: "recommended" if advice.stands_out else "largest jump; no k stands out"}
    if advice.k == 1:
        marked = {1: "no jump"}
    if chosen is not None:
        marked.setdefault(chosen, "chosen")
    steps = max(USUAL_STEPS, int(1.5 * hierarchy.place_of(max(marked))))
    ks, heights = hierarchy.ks[:steps], hierarchy.heights[:steps]

    def draw(ax: Axes) -> list[str]:
        keep_spines(ax, "left", "bottom")
        dots = "o" if len(ks) <= 4 * USUAL_STEPS else ""
        ax.plot(
            ks,
            heights,
            color=MUTED,
            linewidth=0.9,
            marker=dots,
            markersize=3,
            mfc=INK,
            mew=0,
            clip_on=False,
        )
        for (k, why), colour, marker in zip(marked.items(), COLOURS, "os", strict=False):
            height = heights[np.searchsorted(ks, k)]
            label = f"k = {k:,} ({why})"
            ax.plot(k, height, marker, color=colour, markersize=7, label=label, clip_on=False)
            ax.vlines(k, 0, height, color=colour, linewidth=0.7, linestyle=(0, (4, 3)))
        ax.set(xlim=(0.5, 1.02 * ks[-1] + 0.5), ylim=(0, 1.12 * heights[0] or 1))
        ax.xaxis.set_major_locator(
            MaxNLocator(10, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
        )
        ax.set_xlabel("Number of clusters, k")
        ax.set_ylabel(axis_title("Merge distance", hierarchy.tree.units))
        ax.legend(loc="lower right", bbox_to_anchor=(1, 0.9), borderaxespad=0, handlelength=1)
        return []

    return compose(draw, (4.2, 2.8), ax)
