"""Trees and matrices to files, in the format that an option or the file's extension names."""

from typing import TextIO

from phylohac.formats.extensions import DISTANCES_FORMATS, TEXT, TREE_FORMATS, format_for
from phylohac.formats.output import Destination, writing
from phylohac.inputs.loading import load, load_trees, one_tree
from phylohac.model.tree import Tree
from phylohac.options import Data, DistancesFormat, TreeFormat


def to_newick(tree: Data) -> str:
    """The tree as one line of Newick that reads back exactly, at any depth and in linear time.

    Parameters
    ----------
    tree
        A tree of ours or of another library, or its file.

    Returns
    -------
    str
        Lengths and support appear only where the tree has them.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.to_newick(ph.build_tree([[0, 2, 6], [2, 0, 6], [6, 6, 0]]))
    '((1:1,2:1):2,3:3);'
    """
    return TREE_FORMATS["newick"].text([one_tree(tree)]).removesuffix("\n")


def to_phyloxml(tree: Data) -> str:
    """The tree as a PhyloXML document that is valid under schemas 1.10 and 1.20.

    Parameters
    ----------
    tree
        A tree of ours or of another library, its Newick, or its file.

    Returns
    -------
    str

    Examples
    --------
    >>> import phylohac as ph
    >>> "<name>Pan</name>" in ph.to_phyloxml("((Homo,Pan),Gorilla);")
    True
    """
    return TREE_FORMATS["phyloxml"].text([one_tree(tree)])


def write_tree(tree: Data, destination: Destination, format: TreeFormat | None = None) -> None:
    """Write one tree or several.

    Parameters
    ----------
    tree
        Of ours or of another library, or a file of them.
    destination
        A path or an open text file. An existing file is replaced whole or not at all.
    format
        By default the one that the extension names, or else newick.

    Returns
    -------
    None

    Examples
    --------
    >>> import sys
    >>> import phylohac as ph
    >>> ph.write_tree("((a:1,b:1):2,c:3);", sys.stdout, "newick")
    ((a:1,b:1):2,c:3);
    """
    chosen = format_for(TREE_FORMATS, destination, format, "newick")
    trees = load_trees(tree, {}).trees
    with writing(destination) as file:
        (_write_drawings if chosen is TEXT else chosen.write)(trees, file)


def _write_drawings(trees: list[Tree], file: TextIO) -> None:
    from phylohac.draw.text import to_text

    file.write("\n".join(map(to_text, trees)))


def write_distances(
    matrix: Data, destination: Destination, format: DistancesFormat | None = None
) -> None:
    """Write a matrix at full precision, in the order of its names.

    Parameters
    ----------
    matrix
        A DistanceMatrix, or anything that `distances` takes.
    destination
        A path or an open text file. An existing file is replaced whole or not at all.
    format
        By default the one that the extension names, or else tsv.

    Returns
    -------
    None

    Examples
    --------
    >>> import sys
    >>> import phylohac as ph
    >>> ph.write_distances(ph.DistanceMatrix([0.5], ["a", "b"]), sys.stdout, "csv")
    ,a,b
    a,0,0.5
    b,0.5,0
    """
    chosen = format_for(DISTANCES_FORMATS, destination, format, "tsv")
    matrix = load(matrix, {}).matrix
    with writing(destination) as file:
        chosen.write(matrix, file)
