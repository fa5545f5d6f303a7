from typing import Annotated

from phylohac.cli.options import InputPath, OutputPath, RunOptions, destination, format_option
from phylohac.formats.registry import writable
from phylohac.inputs.loading import InputOptions, load
from phylohac.workflow.export import distances_format, write_distances


def dist(
    source: InputPath,
    output: OutputPath = None,
    format: Annotated[str | None, format_option(writable("distances"), "tsv")] = None,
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
