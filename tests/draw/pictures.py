"""What a reader would see on a figure."""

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
    x0, y0, x1, y1 = np.array([box.padded(-1).extents for _, box in texts]).reshape(-1, 4).T
    reaches = (x0[:, None] <= x1) & (y0[:, None] <= y1)
    return [(texts[a][0], texts[b][0]) for a, b in np.argwhere(np.triu(reaches & reaches.T, 1))]


def assert_legible(figure, *, upright=True):
    ink, texts = painted(figure)
    assert ink[4:-4, 4:-4].any()
    assert ink.sum() == ink[4:-4, 4:-4].sum(), "something reaches the edge"
    assert all(figure.bbox.contains(*corner) for _, box in texts for corner in box.corners())
    if upright:
        assert not overlaps(texts)


def crossings(starts, ends):
    """How many pairs of segments cross, their ends given as complex numbers."""
    spans = (ends - starts)[:, None]
    a, b = (((points - starts[:, None]) / spans).imag for points in (starts, ends))
    straddles = (a * b < 0) & (np.minimum(abs(a), abs(b)) > 1e-9)
    return int((straddles & straddles.T).sum()) // 2


def words(figure):
    return [text for text, _ in painted(figure)[1]]


def segments(ax: Axes):
    """Each straight line as its colour, its line style and x0, y0, x1, y1."""
    for line in ax.lines:
        points = line.get_xydata()
        if len(points) % 3 == 0 and np.isnan(points[2::3]).all():
            for ends in points.reshape(-1, 6)[:, :4].tolist():
                yield to_hex(line.get_color()).upper(), line.get_linestyle(), *ends
