from pathlib import Path
from typing import Annotated

import typer

from phylohac.build.methods import BuildOptions
from phylohac.cli.options import (
    ColorBy,
    InputPath,
    MapPath,
    MetadataPath,
    MethodName,
    ReferencePath,
    RootOptions,
    RunOptions,
)
from phylohac.draw.layout import STYLES
from phylohac.inputs.loading import InputOptions
from phylohac.workflow.figures import KINDS
from phylohac.workflow.plot import ORIENTATIONS, plot_input
from phylohac.workflow.subject import PlotOptions


def plot(
    source: InputPath,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="An .svg, .png or .pdf file.")
    ],
    kind: Annotated[
        str, typer.Option("--kind", metavar="KIND", help=f"{', '.join(KINDS)}.")
    ] = "tree",
    method: MethodName = "upgma",
    k: Annotated[int | None, typer.Option("-k", metavar="K", help="Colour K clusters.")] = None,
    at: Annotated[
        float | None, typer.Option(metavar="T", help="Colour the clusters at this threshold.")
    ] = None,
    reference: ReferencePath = None,
    map: MapPath = None,
    style: Annotated[
        str | None, typer.Option("--style", metavar="STYLE", help=f"{', '.join(STYLES)}.")
    ] = None,
    orientation: Annotated[
        str | None, typer.Option(metavar="WAY", help=f"{', '.join(ORIENTATIONS)}.")
    ] = None,
    metadata: MetadataPath = None,
    color_by: ColorBy = None,
    engine: Annotated[
        str, typer.Option(metavar="matplotlib|ete", help="What draws a tree.")
    ] = "matplotlib",
    *,
    rooting: RootOptions,
    reading: InputOptions,
    building: BuildOptions,
    run: RunOptions,
) -> None:
    """Draw a figure for a paper.

    \b
    Example:
      phylohac example primates | phylohac plot - -k 4 -o primates.svg
    """
    root = tuple(rooting.outgroup) or None, rooting.midpoint or None
    asked = PlotOptions(
        method, k, at, reference, map, style, orientation, metadata, color_by, *root
    )
    plot_input(source, output, kind, engine, asked, reading, building)
