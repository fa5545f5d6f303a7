from typing import Annotated

import typer

from phylohac.analyse.treesets.consensus import check_shares
from phylohac.analyse.treesets.consensus import consensus as consensus_of
from phylohac.cli.options import (
    KeepZero,
    OutputPath,
    RootOptions,
    RunOptions,
    TreeFormat,
    TreesPath,
    destination,
)
from phylohac.errors import located
from phylohac.formats.reading import read_trees
from phylohac.workflow.export import tree_format, write_tree
from phylohac.workflow.trees import rerooted


def consensus(
    source: TreesPath,
    min_frequency: Annotated[
        float,
        typer.Option(metavar="F", help="From 0.5, majority rule, to 1, the strict consensus."),
    ] = 0.5,
    burnin: Annotated[
        float, typer.Option(metavar="F", help="The share of the trees to skip at the start.")
    ] = 0.0,
    output: OutputPath = None,
    format: TreeFormat = None,
    rooted: Annotated[
        bool | None,
        typer.Option(
            "--rooted/--unrooted", help="Count clades or splits. By default as the trees are."
        ),
    ] = None,
    keep_zero: KeepZero = False,
    *,
    rooting: RootOptions,
    run: RunOptions,
) -> None:
    """Summarise many trees by the groups that most of them share.

    \b
    Example:
      echo "((A,B),C,D); ((A,B),C,D); ((A,C),B,D);" | phylohac consensus -
    """
    target = destination(output, source)
    format = tree_format(target, format)
    check_shares(min_frequency, burnin)
    trees = read_trees(source)
    with located(source):
        tree = consensus_of(trees, min_frequency, burnin, rooted=rooted, keep_zero=keep_zero)
    write_tree(rerooted(tree, rooting.outgroup, rooting.midpoint), target, format)
