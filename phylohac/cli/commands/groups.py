from pathlib import Path
from typing import Annotated, Unpack

import typer

import phylohac as ph
from phylohac.cli.options import InputPath, OutputPath, destination
from phylohac.options import GroupOptions


def groups(
    source: InputPath,
    output: OutputPath = None,
    between: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the means between the groups.")
    ] = None,
    specimens: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write one row about each specimen.")
    ] = None,
    **options: Unpack[GroupOptions],
) -> None:
    """Give each species' barcode gap and monophyly, and find mislabelled specimens.

    \b
    Example:
      phylohac example barcodes | phylohac groups - --group-pattern ' (.+) simulated' --at 0.02
    """
    target = destination(output, [source], options)
    means, rows = (path and destination(path, [source], options) for path in (between, specimens))
    ph.write_groups(source, target, between=means, specimens=rows, **options)
