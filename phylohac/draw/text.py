"""A tree in box-drawing characters, one line a tip."""

import numpy as np

from phylohac.draw.layout import Layout, layout, printable, support_labels
from phylohac.model.tree import Tree

COLUMNS = 48
MOST_COLUMNS = 160

# A cell's character is chosen by the directions in which lines leave it.
LEFT, RIGHT, UP, DOWN = 1, 2, 4, 8
_CHARACTERS = np.array(list(" ────┘└┴─┐┌┬│┤├┼"))


def to_text(tree: Tree) -> str:
    """Draw a tree for a terminal, with its support and an axis or a scale bar.

    Branches are to scale as far as whole characters allow: one that is too short to see, or to
    hold its support, is lengthened. Time and size are linear in the number of tips.
    """
    placed = layout(tree)
    left, right = placed.extent
    scale = COLUMNS / (right - left)
    if placed.style == "cladogram":
        scale = min(scale, 3)
    labels = support_labels(tree)
    columns = _columns(placed, scale, labels)
    if (widest := max(columns)) > MOST_COLUMNS:
        columns = [round(column * MOST_COLUMNS / widest) for column in columns]
        footer = ["The tree is too deep for text: not to scale, and close forks are drawn as one."]
    else:
        footer = _scale_lines(placed, scale, widest)
    return "\n".join([*_tip_lines(placed, columns, labels), *footer]) + "\n"


def _columns(placed: Layout, scale: float, labels: dict[int, str]) -> list[int]:
    """Each node's column. Nodes give way to each other from the side whose place matters less."""
    parent, n = placed.tree.parent.tolist(), len(placed.tree)
    columns: list[int] = np.rint(placed.x * scale).astype(int).tolist()
    least = (placed.x != placed.start).astype(int).tolist()
    for node, label in labels.items():
        least[node] = len(label) + 1
    if placed.style == "phylogram":
        for node in reversed(range(len(parent) - 1)):
            columns[node] = max(columns[node], columns[parent[node]] + least[node])
    else:
        columns[n:] = [min(column, 0) for column in columns[n:]]
        for node, above in enumerate(parent[:-1]):
            columns[above] = min(columns[above], columns[node] - least[node])
    return [column - columns[-1] for column in columns]


def _tip_lines(placed: Layout, columns: list[int], labels: dict[int, str]) -> list[str]:
    tree, n = placed.tree, len(placed.tree)
    rows = np.floor(placed.y).astype(int).tolist()
    cells = np.zeros((n, max(columns) + 2), dtype=np.uint8)
    starts = [columns[above] for above in tree.parent.tolist()]
    forks = zip(placed.top.tolist(), placed.bottom.tolist(), strict=True)
    for node, (top, bottom) in enumerate(forks):
        end = columns[node] + (node < n)
        cells[rows[node], starts[node] : end] |= RIGHT
        cells[rows[node], starts[node] + 1 : end + 1] |= LEFT
        if node >= n:
            cells[rows[top] : rows[bottom], end] |= DOWN
            cells[rows[top] + 1 : rows[bottom] + 1, end] |= UP
    drawing = _CHARACTERS[cells]
    for node, label in labels.items():
        if columns[node] - starts[node] > len(label):
            drawing[rows[node], columns[node] - len(label) : columns[node]] = list(label)
    lines = drawing.view(f"U{drawing.shape[1]}")[:, 0].tolist()
    return [
        f"{line.rstrip()} {printable(name)}" for line, name in zip(lines, placed.names, strict=True)
    ]


def _scale_lines(placed: Layout, scale: float, last_column: int) -> list[str]:
    units = placed.tree.units.name
    if placed.style == "cladogram" or not placed.x.any():
        return []
    if placed.style == "phylogram":
        bar = "─" * (round(placed.scale_bar * scale) - 1)
        return [f"├{bar}┤ {placed.scale_bar:g} {units}".rstrip()]
    ruler, numbers = ["─"] * (last_column + 1), ""
    for tick in reversed(placed.ticks):
        column = last_column - round(tick * scale)
        if column >= len(numbers):
            ruler[column] = "┬"
            numbers = f"{numbers:<{column}}{tick:g} "
    return ["".join(ruler), f"{numbers} {units or 'merge distance'}"]
