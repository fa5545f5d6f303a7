from typing import Unpack

import phylohac as ph
from phylohac.cli.options import InputPath, OutputPath, destination
from phylohac.options import NearestOptions, Searched, Top, Within


def nearest(
    source: InputPath,
    collection: Searched = None,
    top: Top = None,
    within: Within = None,
    output: OutputPath = None,
    **options: Unpack[NearestOptions],
) -> None:
    """List each sample's nearest neighbours, in a collection or in the input itself.

    \b
    Example:
      phylohac example outbreak | phylohac nearest - --top 3 -o neighbours.tsv
    """
    target = destination(output, [source, collection], options)
    ph.write_nearest(source, target, collection, top=top, within=within, **options)
