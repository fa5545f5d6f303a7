from typing import Unpack

import phylohac as ph
from phylohac.cli.options import (
    OutputPath,
    TreeFormatName,
    TreesPath,
    destination,
    format_name,
)
from phylohac.formats.extensions import TREE_FORMATS
from phylohac.options import Burnin, ConsensusOptions, MinFrequency


def consensus(
    source: TreesPath,
    min_frequency: MinFrequency = 0.5,
    burnin: Burnin = 0.0,
    output: OutputPath = None,
    format: TreeFormatName = None,
    **options: Unpack[ConsensusOptions],
) -> None:
    """Summarise many trees by the groups that most of them share.

    \b
    Example:
      echo "((A,B),C,D); ((A,B),C,D); ((A,C),B,D);" | phylohac consensus -
    """
    target = destination(output, [source], options)
    chosen = format_name(TREE_FORMATS, target, format, "newick")
    ph.write_tree(ph.consensus(source, min_frequency, burnin, **options), target, chosen)
