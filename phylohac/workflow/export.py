"""Trees and matrices to files, in the format that an option or the file's extension names."""

import os
from collections.abc import Iterable, Mapping
from io import StringIO
from pathlib import Path
from typing import TextIO

from phylohac.errors import UsageError, choose
from phylohac.formats.interop import as_tree, as_trees
from phylohac.formats.output import Destination, writing
from phylohac.formats.registry import Format, writable
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tree import Tree

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
OTHER_KINDS_OF_FILE = (".png", ".svg", ".pdf", ".xlsx", ".html", ".json", ".csv", ".xml", ".nwk")
TEXT = Format("text", "trees", extensions=(".txt",))
TREE_FORMATS = {**writable("trees"), TEXT.name: TEXT}
FINDINGS_FORMATS = {
    TEXT.name: TEXT,
    **{name: Format(name, "trees", extensions=(f".{name}",)) for name in ("tsv", "csv", "json")},
}


def to_newick(tree: Tree) -> str:
    """The tree as one line of Newick that reads back exactly, at any depth and in linear time.

    Lengths and support appear only where the tree has them.
    """
    return _as_text(tree, "newick").removesuffix("\n")


def to_phyloxml(tree: Tree) -> str:
    """The tree as a PhyloXML document that is valid under schemas 1.10 and 1.20."""
    return _as_text(tree, "phyloxml")


def _as_text(tree: Tree, format: str) -> str:
    write_tree(as_tree(tree), text := StringIO(), format)
    return text.getvalue()


def tree_format(destination: Destination, format: str | None = None) -> str:
    return format_for(TREE_FORMATS, destination, format, "newick")


def distances_format(destination: Destination, format: str | None = None) -> str:
    return format_for(writable("distances"), destination, format, "tsv")


def format_for(
    formats: Mapping[str, Format], destination: Destination, asked: str | None, default: str
) -> str:
    if asked is not None:
        return choose(formats, asked, "format").name
    name = os.fspath(destination).lower() if isinstance(destination, str | os.PathLike) else ""
    path = Path(name)
    extension = Path(path.stem).suffix if path.suffix in COMPRESSED else path.suffix
    for entry in formats.values():
        if extension in entry.extensions:
            return entry.name
    if extension in OTHER_KINDS_OF_FILE:
        raise UsageError(
            f"this result cannot be written as {extension}.\nIts formats are {', '.join(formats)}."
        )
    return default


def write_tree(
    tree: Tree | Iterable[Tree], destination: Destination, format: str | None = None
) -> None:
    """Write one tree or several to a path or an open text file.

    The format is newick, phyloxml, nexus, text or merges; by default the one that the extension
    names, or else newick. An existing file is replaced whole or not at all.
    """
    trees = as_trees(tree)
    chosen = TREE_FORMATS[tree_format(destination, format)]
    with writing(destination) as file:
        (_write_drawings if chosen is TEXT else chosen.write)(trees, file)


def _write_drawings(trees: list[Tree], file: TextIO) -> None:
    from phylohac.draw.text import to_text

    file.write("\n".join(map(to_text, trees)))


def write_distances(
    matrix: DistanceMatrix, destination: Destination, format: str | None = None
) -> None:
    """Write a matrix at full precision, in the order of its names.

    The format is tsv, csv, phylip, nexus or list; by default the one that the extension names,
    or else tsv. An existing file is replaced whole or not at all.
    """
    chosen = writable("distances")[distances_format(destination, format)]
    matrix = matrix if isinstance(matrix, DistanceMatrix) else DistanceMatrix(matrix)
    with writing(destination) as file:
        chosen.write(matrix, file)
