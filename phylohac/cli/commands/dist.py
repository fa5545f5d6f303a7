from typing import Annotated

import typer

from phylohac.cli.options import InputPath, OutputPath, RunOptions, destination
from phylohac.workflow.export import distances_format, write_distances
from phylohac.workflow.inputs import InputOptions, load


def dist(
    source: InputPath,
    output: OutputPath = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="tsv, csv, phylip, nexus or list. By default from the extension, or tsv.",
        ),
    ] = None,
    *,
    reading: InputOptions,
    run: RunOptions,
) -> None:
    """Compute or convert a distance matrix.

    \b
    Example:
      phylohac example primates-simulated | phylohac dist - --model tn93 -o distances.csv
    """
    target = destination(output, source)
    format = distances_format(target, format)
    write_distances(load(source, reading).matrix, target, format)
