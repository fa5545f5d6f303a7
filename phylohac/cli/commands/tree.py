from typing import Annotated

import typer

from phylohac.build.methods import BuildOptions, method_named
from phylohac.cli.options import (
    InputPath,
    MethodName,
    OutputPath,
    RootOptions,
    RunOptions,
    TreeFormat,
    destination,
)
from phylohac.errors import UsageError
from phylohac.inputs.loading import InputOptions, load
from phylohac.workflow.bootstrap import bootstrap_input
from phylohac.workflow.export import tree_format, write_tree
from phylohac.workflow.trees import rerooted, tree_from


def tree(
    source: InputPath,
    method: MethodName = "upgma",
    output: OutputPath = None,
    format: TreeFormat = None,
    bootstrap: Annotated[
        int, typer.Option(metavar="N", min=0, help="Add support from N resampled alignments.")
    ] = 0,
    support: Annotated[
        str, typer.Option(metavar="fbp|tbe", help="Felsenstein's or transfer support.")
    ] = "fbp",
    seed: Annotated[int, typer.Option(metavar="S", help="The bootstrap's random seed.")] = 1,
    keep_zero: Annotated[
        bool, typer.Option("--keep-zero", help="In a bootstrap, keep branches of zero length.")
    ] = False,
    *,
    rooting: RootOptions,
    reading: InputOptions,
    building: BuildOptions,
    run: RunOptions,
) -> None:
    """Build a tree with branch lengths.

    \b
    Example:
      phylohac example primates | phylohac tree - -m nj --outgroup Lemur_catta --format text
    """
    if not bootstrap and (support != "fbp" or seed != 1 or keep_zero):
        raise UsageError("--support, --seed and --keep-zero need --bootstrap N.")
    target = destination(output, source)
    format, method = tree_format(target, format), method_named(method).name
    if bootstrap and format == "merges":
        raise UsageError("a merge table has no place for support: choose another --format.")
    loaded = load(source, reading)
    if bootstrap:
        built = bootstrap_input(
            loaded, method, building, bootstrap, support, seed, keep_zero=keep_zero, **vars(rooting)
        )
    else:
        built = rerooted(tree_from(loaded, method, building), **vars(rooting))
    write_tree(built, target, format)
