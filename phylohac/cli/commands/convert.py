from typing import Annotated

import typer

from phylohac.cli.options import OutputPath, RootOptions, TreeFormat, TreesPath, destination
from phylohac.formats.reading import read_trees
from phylohac.workflow.export import tree_format, write_tree
from phylohac.workflow.trees import rerooted


def convert(
    source: TreesPath,
    output: OutputPath = None,
    format: TreeFormat = None,
    input_format: Annotated[
        str | None,
        typer.Option(metavar="FORMAT", help="Read the file as this, whatever it looks like."),
    ] = None,
    *,
    rooting: RootOptions,
) -> None:
    """Write a file's trees in another format, or with another root.

    \b
    Example:
      phylohac example primates-reference | phylohac convert - -o reference.xml
    """
    target = destination(output, source)
    format = tree_format(target, format)
    trees = read_trees(source, input_format=input_format)
    write_tree(
        [rerooted(tree, rooting.outgroup, rooting.midpoint) for tree in trees], target, format
    )
