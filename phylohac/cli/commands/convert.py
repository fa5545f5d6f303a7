from typing import Unpack

import phylohac as ph
from phylohac.cli.options import (
    OutputPath,
    TreeFormatName,
    TreesPath,
    destination,
    format_name,
)
from phylohac.formats.extensions import TREE_FORMATS
from phylohac.options import ConvertOptions


def convert(
    source: TreesPath,
    output: OutputPath = None,
    format: TreeFormatName = None,
    **options: Unpack[ConvertOptions],
) -> None:
    """Reroot, prune, rename, add support to, collapse or ladderize trees, or change their format.

    \b
    Example:
      phylohac example primates-reference | phylohac convert - -o reference.xml
    """
    target = destination(output, [source], options)
    chosen = format_name(TREE_FORMATS, target, format, "newick")
    ph.write_tree(ph.convert(source, **options), target, chosen)
