from typing import Annotated, Unpack

import typer

import phylohac as ph
from phylohac.cli.options import (
    InputPath,
    OutputPath,
    TreeFormatName,
    destination,
    format_name,
)
from phylohac.errors import UsageError, flag_for
from phylohac.formats.extensions import TREE_FORMATS
from phylohac.options import BootstrapOptions, Method, RootedTreeOptions, SupportOptions
from phylohac.runtime.calls import only


def tree(
    source: InputPath,
    method: Method = None,
    output: OutputPath = None,
    format: TreeFormatName = None,
    bootstrap: Annotated[
        int, typer.Option(metavar="N", min=0, help="Add support from N resampled alignments.")
    ] = 0,
    **options: Unpack[BootstrapOptions],
) -> None:
    """Build a tree with branch lengths.

    \b
    Example:
      phylohac example primates | phylohac tree - -m nj --outgroup Lemur_catta --format text
    """
    if not bootstrap and (idle := only(options, SupportOptions)):
        raise UsageError(f"{flag_for(next(iter(idle)))} needs --bootstrap N.")
    target = destination(output, [source], options)
    chosen = format_name(TREE_FORMATS, target, format, "newick")
    if bootstrap and chosen == "merges":
        raise UsageError("a merge table has no place for support: choose another --format.")
    if bootstrap:
        built = ph.bootstrap(source, method, bootstrap, **options)
    else:
        built = ph.build_tree(source, method, **only(options, RootedTreeOptions))
    ph.write_tree(built, target, chosen)
