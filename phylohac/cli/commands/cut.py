from pathlib import Path
from typing import Annotated, Unpack

import typer

import phylohac as ph
from phylohac.cli.options import (
    InputPath,
    OutputPath,
    destination,
)
from phylohac.options import ClusterCount, ClusterTableOptions, Method, Thresholds


def cut(
    source: InputPath,
    method: Method = None,
    k: ClusterCount = None,
    at: Thresholds = None,
    output: OutputPath = None,
    summary: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write one row about each cluster.")
    ] = None,
    changes: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write what changed since --previous.")
    ] = None,
    itol: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a colour strip for iTOL.")
    ] = None,
    **options: Unpack[ClusterTableOptions],
) -> None:
    """Cut a tree into clusters. With neither -k nor --at, use the recommended k.

    \b
    Example:
      phylohac example outbreak | phylohac cut - -m single --at 5 --at 12 --summary summary.tsv
    """
    target = destination(output, [source], options)
    others = {"summary": summary, "changes": changes, "itol": itol}
    files = {name: path and destination(path, [source], options) for name, path in others.items()}
    ph.write_clusters(source, target, method, k=k, at=at, **files, **options)
