from typing import Annotated, Unpack

import phylohac as ph
from phylohac.cli.options import (
    InputPaths,
    OutputPath,
    destination,
    format_name,
    format_option,
)
from phylohac.formats.extensions import DISTANCES_FORMATS
from phylohac.options import DistanceOptions, Within


def dist(
    sources: InputPaths,
    output: OutputPath = None,
    format: Annotated[str | None, format_option(DISTANCES_FORMATS, "tsv")] = None,
    within: Within = None,
    **options: Unpack[DistanceOptions],
) -> None:
    """Compute or convert a distance matrix, or with --within list the close pairs.

    \b
    Example:
      phylohac example primates-simulated | phylohac dist - --model tn93 -o distances.csv
      phylohac example outbreak | phylohac dist - --within 12 -o pairs.tsv
    """
    target = destination(output, sources, options)
    if within is not None:
        ph.write_close_pairs(sources, target, within, format, **options)
        return
    chosen = format_name(DISTANCES_FORMATS, target, format, "tsv")
    ph.write_distances(ph.distances(sources, **options), target, chosen)
