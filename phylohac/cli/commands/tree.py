from pathlib import Path
from typing import Annotated, Unpack

import typer

import phylohac as ph
from phylohac.cli.options import (
    InputPaths,
    OutputPath,
    destination,
    format_name,
    format_option,
)
from phylohac.errors import UsageError
from phylohac.formats.extensions import TREE_FORMATS
from phylohac.formats.output import Destination, require_separate, writing
from phylohac.formats.registry import Format
from phylohac.keywords import flag_for
from phylohac.options import (
    BootstrapOptions,
    DistanceOptions,
    Method,
    RootedTreeOptions,
    RootOptions,
    SupportOptions,
    TreeOptions,
)
from phylohac.runtime.calls import only

FORMATS = TREE_FORMATS | {name: Format(name, "trees") for name in ("steps", "edges")}


def tree(
    sources: InputPaths,
    method: Method = None,
    output: OutputPath = None,
    format: Annotated[str | None, format_option(FORMATS, "newick")] = None,
    bootstrap: Annotated[
        int, typer.Option(metavar="N", min=0, help="Add support from N resampled alignments.")
    ] = 0,
    save_replicates: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the bootstrap's trees here too.")
    ] = None,
    **options: Unpack[BootstrapOptions],
) -> None:
    """Build a tree with branch lengths.

    \b
    Example:
      phylohac example primates | phylohac tree - -m bme --outgroup Lemur_catta --format text
    """
    if not bootstrap and (idle := only(options, SupportOptions)):
        raise UsageError(f"{flag_for(next(iter(idle)))} needs --bootstrap N.")
    if not bootstrap and save_replicates:
        raise UsageError("--save-replicates needs --bootstrap N.")
    if str(save_replicates) == "-":
        raise UsageError("--save-replicates needs a file: standard output is for the tree.")
    target = destination(output, sources, options)
    require_separate([target, save_replicates], [])
    chosen = format_name(FORMATS, target, format, "newick")
    if bootstrap and chosen == "merges":
        raise UsageError("a merge table has no place for support: choose another --format.")
    if chosen == "edges":
        _write_edges(sources, target, method, bootstrap, options)
    elif chosen == "steps":
        _write_steps(sources, target, method, bootstrap, options)
    elif bootstrap:
        built = ph.bootstrap(sources, method, bootstrap, save_replicates=save_replicates, **options)
        ph.write_tree(built, target, chosen)
    else:
        built = ph.build_tree(sources, method, **only(options, RootedTreeOptions))
        ph.write_tree(built, target, chosen)


def _write_edges(
    sources: list[str],
    target: Destination,
    method: Method,
    bootstrap: int,
    options: BootstrapOptions,
) -> None:
    if bootstrap or method not in (None, "single") or options != only(options, DistanceOptions):
        raise UsageError(
            "--format edges is the minimum spanning tree, which is that of -m single.\n"
            "It takes no other method, and no option about roots, ties or support."
        )
    ph.write_spanning_tree(sources, target, **only(options, DistanceOptions))


def _write_steps(
    sources: list[str],
    target: Destination,
    method: Method,
    bootstrap: int,
    options: BootstrapOptions,
) -> None:
    if bootstrap or only(options, RootOptions):
        raise UsageError("--format steps shows the merges, which take no support and no root.")
    steps = ph.tree_steps(sources, method, **only(options, TreeOptions))
    with writing(target) as file:
        file.write(steps)
