"""The barcode gap: the distances within groups beside those to the nearest other group."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phylohac.analyse.groups.study import Study
from phylohac.draw.figures.sheet import compose
from phylohac.draw.figures.style import FAINT, INK, MUTED, font_points, keep_spines
from phylohac.draw.layout import axis_title, printable
from phylohac.draw.short_names import short_names
from phylohac.errors import InputError, counted, listing
from phylohac.formats.palette import COLOURS
from phylohac.runtime.arrays import Floats, Ints

WITHIN, BETWEEN, OVERLAP = COLOURS[0], COLOURS[1], COLOURS[5]
MOST_ROWS = 40
MOST_CHARACTERS = 40
BINS = 50
# In rows of the lower part.
HISTOGRAM_HEIGHT, ROW_INCHES = 11, 0.15


def gap_figure(study: Study, ax: Axes | None) -> Figure:
    """A histogram over the specimens, and under it on the same scale a row for each group."""
    gaps = study.gaps
    if len(gaps.groups) == 1:
        raise InputError(f"a gap lies between groups, but every specimen is in {gaps.groups[0]}.")
    within, between = gaps.found.farthest[gaps.size[gaps.labels] > 1], gaps.found.gap
    rows = gaps.narrowest_first[:MOST_ROWS]
    edges = _bin_edges(np.append(within, between))
    height = HISTOGRAM_HEIGHT + len(rows) + 2

    def draw(ax: Axes) -> list[str]:
        keep_spines(ax, "left", "bottom")
        right = max(edges[-1], study.threshold or 0) * 1.02
        ax.set(
            xlim=(edges[0] - right / 50, right), ylim=(len(rows) - 0.3, len(rows) - 0.3 - height)
        )
        ax.set_xlabel(axis_title("Distance", gaps.distances.units))
        _draw_rows(ax, study, rows)
        top = ax.inset_axes((0, 1 - HISTOGRAM_HEIGHT / height, 1, HISTOGRAM_HEIGHT / height))
        top.set_xlim(ax.get_xlim())
        _draw_histogram(top, within, between, edges)
        if study.threshold is not None:
            for axes, share in (ax, len(rows) / height), (top, 1):
                axes.axvline(
                    study.threshold, 0, share, color=INK, linewidth=0.6, linestyle=(0, (4, 3))
                )
        return _caption(study)

    return compose(draw, (4.4, ROW_INCHES * height), ax)


def _bin_edges(values: Floats) -> Floats:
    """Counts get bins of whole numbers, or some bins would hold more of them than others."""
    if (values == np.round(values)).all():
        step = values.max() // BINS + 1
        return np.arange(0, values.max() + step + 1, step) - 0.5
    return np.linspace(0, values.max(), BINS + 1)


def _draw_histogram(ax: Axes, within: Floats, between: Floats, edges: Floats) -> None:
    keep_spines(ax, "left", "bottom")
    for values, colour, label in (
        (within, WITHIN, "Farthest in its own group"),
        (between, BETWEEN, "Nearest in another group"),
    ):
        ax.stairs(
            np.histogram(values, edges)[0], edges, fill=True, color=colour, alpha=0.7, label=label
        )
    ax.set_ylabel("Specimens")
    ax.locator_params(axis="y", integer=True, nbins=4)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0.2, handlelength=1)


def _draw_rows(ax: Axes, study: Study, rows: Ints) -> None:
    gaps, places = study.gaps, np.arange(len(rows))
    within, between, is_closed = gaps.max_within[rows], gaps.min_between[rows], gaps.gap[rows] <= 0
    ax.hlines(places, -between.max(), np.fmin(within, between), color=FAINT, linewidth=0.3)
    colours = [OVERLAP if closed else MUTED for closed in is_closed]
    ax.hlines(places, within, between, colors=colours, linewidth=np.where(is_closed, 2, 0.8))
    ax.plot(between, places, "D", color=BETWEEN, markersize=4.2, mew=0)
    ax.plot(within, places, "o", color=WITHIN, markersize=3.8, mew=0)
    names = short_names([printable(gaps.groups[at]) for at in rows], MOST_CHARACTERS)
    labels = [f"{name} ({size:,})" for name, size in zip(names, gaps.size[rows], strict=True)]
    ax.set_yticks(places, labels, fontsize=font_points(-1))
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    for label, closed in zip(ax.get_yticklabels(), is_closed, strict=True):
        label.set_color(OVERLAP if closed else INK)


def _caption(study: Study) -> list[str]:
    gaps, caption = study.gaps, []
    if strays := [printable(gaps.specimens[stray.specimen]) for stray in study.strays]:
        caption.append(f"Perhaps mislabelled: {listing(short_names(strays, MOST_CHARACTERS))}.")
    caption.append(
        "A row joins a group's largest distance within it to its smallest to another group."
    )
    if closed := int((gaps.gap <= 0).sum()):
        caption.append(f"A thick line marks no gap: {counted(closed, 'group')}.")
    if len(gaps.groups) > MOST_ROWS:
        which = "those with the smallest gaps"
        if np.count_nonzero(gaps.size > 1) < MOST_ROWS:
            which = "all with several specimens, and the lone ones nearest to another group"
        caption.append(f"Of {len(gaps.groups):,} groups, {MOST_ROWS} are shown: {which}.")
    if study.threshold is not None:
        caption.append(f"The dashed line is at {study.threshold:g}.")
    return caption
