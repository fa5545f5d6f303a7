from pathlib import Path
from typing import Annotated, Unpack

import typer

import phylohac as ph
from phylohac.cli.options import (
    InputPath,
)
from phylohac.options import PlotOptions


def plot(
    source: InputPath,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="An .svg, .png or .pdf file.")
    ],
    **options: Unpack[PlotOptions],
) -> None:
    """Draw a figure for a paper.

    \b
    Example:
      phylohac example primates | phylohac plot - -k 4 -o primates.svg
      phylohac example outbreak | phylohac plot - --kind mst --at 5 -o outbreak.svg
    """
    ph.plot(source, output, **options)
