"""What a reader would see on a figure."""

from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_hex
from matplotlib.text import Text

import phylohac as ph
from phylohac.draw.figures.style import paper_style


def simulated_table(n):
    rng = np.random.default_rng(n)
    values = rng.normal(size=(n, 4)) + 20 * np.eye(3, 4)[np.arange(n) % 3]
    return pd.DataFrame(values, [f"sample {row}" for row in range(n)], list("wxyz"))


def options_for(kind, table):
    """What each kind needs beside a table."""
    options = {"kind": kind, "metric": "euclidean"}
    if kind == "tanglegram":
        return options | {"reference": ph.build_tree(table, "single", metric="euclidean")}
    if kind == "gap":
        return options | {
            "metadata": {name: f"set {at % 3}" for at, name in enumerate(table.index)}
        }
    return options | ({"at": 10} if kind == "mst" else {"k": 3})


def painted(figure):
    """The darkness of each pixel, and each text that was painted with its box."""
    seen = []

    class Watcher(RendererAgg):
        def draw_text(self, *arguments, mtext=None, **options):
            seen.append(mtext)
            super().draw_text(*arguments, mtext=mtext, **options)

    renderer = Watcher(int(figure.bbox.width), int(figure.bbox.height), figure.dpi)
    with paper_style():
        figure.draw(renderer)
        # Text of several lines is painted without its artist.
        seen += [text for text in figure.findobj(Text) if "\n" in text.get_text()]
        texts = [(text.get_text(), Text.get_window_extent(text, renderer)) for text in seen if text]
    return 255 - np.asarray(renderer.buffer_rgba())[..., :3].min(axis=2), texts


def overlaps(texts):
    boxes = [(text, box.padded(-1)) for text, box in texts]
    return [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)]


def words(figure):
    return [text for text, _ in painted(figure)[1]]


def segments(ax: Axes):
    """Each straight line as its colour, its line style and x0, y0, x1, y1."""
    for line in ax.lines:
        points = line.get_xydata()
        if len(points) % 3 == 0 and np.isnan(points[2::3]).all():
            for ends in points.reshape(-1, 6)[:, :4].tolist():
                yield to_hex(line.get_color()).upper(), line.get_linestyle(), *ends
