"""A tree drawn by ete3's own renderer.

Qt wants the main thread and aborts the process when it is unhappy, so the drawing is done by a
process of its own, which runs this module.
"""

import os
import pickle
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from phylohac.draw.backend import import_matplotlib
from phylohac.draw.layout import Layout, printable, round_number, support_labels
from phylohac.draw.marks import Marks
from phylohac.errors import InputError, note
from phylohac.formats.interop import to_ete3
from phylohac.formats.trees.ete import ete3

# Qt paints nothing on an image with a side above 32,767 pixels.
MOST_PIXELS = 32_000
MOST_AREA = 100_000_000
SMALLEST_LEGIBLE = 0.7
BRANCH_PIXELS = 400
RADIUS_A_TIP = 3.5
FONT = "DejaVu Sans"
PNG_MAGNIFICATION = 3


def require_qt() -> None:
    if not find_spec("PyQt5"):
        raise InputError(
            "--engine ete needs PyQt5, which is not installed.\n"
            'Install it with: pip install "phylohac[ete-render]"\n'
            "Or leave out --engine, to draw with matplotlib."
        )


def render(placed: Layout, marks: Marks, orientation: str, path: Path) -> None:
    """Write the picture in the format that the path's extension names."""
    for sentence in placed.on_negative_lengths:
        note("negative-drawn", f"{sentence}\nLeave out --engine, to draw them backward.")
    done = subprocess.run(
        # -P keeps files in the working folder from being imported in place of libraries;
        # ete3 writes SVG in the default encoding, which must therefore be UTF-8.
        [sys.executable, "-P", "-X", "utf8", "-m", __name__],
        input=pickle.dumps((placed, marks, orientation, path)),
        capture_output=True,
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        check=False,
    )
    if done.returncode:
        reason = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        raise InputError(
            f"ete3 could not draw the tree: {reason}\nLeave out --engine, to draw with matplotlib."
        )


def _draw(placed: Layout, marks: Marks, orientation: str, path: Path) -> None:
    """`Tree.render` in its steps, because the picture's size must be known before it is saved."""
    import_matplotlib()
    from matplotlib import get_data_path
    from PyQt5.QtGui import QFontDatabase

    tree, drawer = to_ete3(placed.tree), import_module("ete3.treeview.drawer")
    scene, style = drawer.init_scene(tree, None, _tree_style(placed, orientation))
    # On a machine without fonts, Qt would leave the names out and say nothing.
    QFontDatabase.addApplicationFont(str(Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")))
    _style_nodes(tree, placed, marks)
    _add_legend(style, marks)
    picture, items, faces = drawer.render(tree, style)
    scene.init_values(tree, style, items, faces)
    picture.setParentItem(scene.master_item)
    scene.addItem(scene.master_item)
    width, height = scene.sceneRect().width(), scene.sceneRect().height()
    if path.suffix.lower() == ".png":
        area = (MOST_AREA / (width * height)) ** 0.5
        scale = min(PNG_MAGNIFICATION, MOST_PIXELS / max(width, height), area)
        if scale < SMALLEST_LEGIBLE:
            sys.exit("it is too large for a PNG. Write SVG or PDF.")
        width *= scale
    drawer.save(scene, str(path), w=width)


def _tree_style(placed: Layout, orientation: str) -> Any:
    style = ete3().TreeStyle()
    style.mode = "c" if orientation == "circular" else "r"
    style.rotation = 90 if orientation == "vertical" else 0
    style.show_leaf_name = False
    style.show_scale = placed.style != "cladogram" and bool(placed.x.any())
    style.layout_fn = lambda node: None
    style.branch_vertical_margin = 2
    style.margin_left = style.margin_right = style.margin_top = style.margin_bottom = 10
    left, right = placed.extent
    depth = (right - left) * _share_drawn(placed)
    style.scale_length = round_number(depth / 5)
    radius = max(BRANCH_PIXELS / 2, RADIUS_A_TIP * len(placed.tree))
    style.scale = (radius if orientation == "circular" else BRANCH_PIXELS) / depth
    return style


def _share_drawn(placed: Layout) -> float:
    """ete3's scale bar measures branches, which are half as long as a dendrogram's steps."""
    return 0.5 if placed.style == "dendrogram" else 1.0


def _style_nodes(linked: Any, placed: Layout, marks: Marks) -> None:
    ete, tree, support = ete3(), placed.tree, support_labels(placed.tree)
    lengths = (placed.lengths * _share_drawn(placed)).tolist()
    colours = ["black"] * len(lengths)
    if clusters := marks.clusters:
        colours = [(*clusters.colours, "black")[group] for group in clusters.of_nodes(tree)]
    for at, node in zip(tree.walk.preorder.tolist(), linked.traverse("preorder"), strict=True):
        colour = colours[at]
        node.dist = lengths[at]
        node.set_style(
            ete.NodeStyle(
                size=0, hz_line_color=colour, vt_line_color=colour, hz_line_width=2, vt_line_width=2
            )
        )
        if at in support:
            node.add_face(ete.TextFace(f"{support[at]} ", FONT, 7), 0, "branch-top")
        if at < len(tree):
            for column, groups in enumerate(marks.columns):
                fill = (*groups.colours, "white")[groups.of_tip[at]]
                node.add_face(ete.CircleFace(5, fill), column)
            name = printable((marks.labels or tree.names)[at])
            node.add_face(ete.TextFace(f" {name}", FONT, 10), len(marks.columns))


def _add_legend(style: Any, marks: Marks) -> None:
    ete = ete3()

    def add(mark: Any, text: str, bold: bool = False) -> None:
        style.legend.add_face(mark, 0)
        style.legend.add_face(ete.TextFace(f" {printable(text)}  ", FONT, 10, bold=bold), 1)

    for groups in marks.columns:
        add(ete.TextFace(" ", FONT, 10), groups.title, bold=True)
        for label, colour in zip(groups.labels, groups.colours, strict=True):
            add(ete.CircleFace(5, colour), label)


if __name__ == "__main__":
    _draw(*pickle.load(sys.stdin.buffer))
