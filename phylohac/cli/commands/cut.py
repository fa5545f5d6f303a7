from pathlib import Path
from typing import Annotated

import typer

from phylohac.build.methods import BuildOptions
from phylohac.cli.options import InputPath, MethodName, OutputPath, RunOptions, destination
from phylohac.inputs.loading import InputOptions
from phylohac.workflow.cut import cut_to_files


def cut(
    source: InputPath,
    method: MethodName = "upgma",
    k: Annotated[int | None, typer.Option("-k", metavar="K", help="Make K clusters.")] = None,
    at: Annotated[
        list[float] | None,
        typer.Option(metavar="T", help="Keep merges up to this distance. Repeat for several."),
    ] = None,
    output: OutputPath = None,
    summary: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write one row about each cluster.")
    ] = None,
    itol: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a colour strip for iTOL.")
    ] = None,
    *,
    reading: InputOptions,
    building: BuildOptions,
    run: RunOptions,
) -> None:
    """Cut a tree into clusters. With neither -k nor --at, use the recommended k.

    \b
    Example:
      phylohac example outbreak | phylohac cut - -m single --at 5 --at 12 --summary summary.tsv
    """
    extras = (destination(path, source) if path else None for path in (summary, itol))
    cut_to_files(source, reading, method, building, k, at, destination(output, source), *extras)
