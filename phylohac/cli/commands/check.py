from typing import Annotated, Unpack

import phylohac as ph
from phylohac.cli.options import (
    InputPath,
    OutputPath,
    destination,
    format_name,
    format_option,
)
from phylohac.formats.extensions import FINDINGS_FORMATS
from phylohac.options import CheckOptions


def check(
    source: InputPath,
    output: OutputPath = None,
    format: Annotated[str | None, format_option(FINDINGS_FORMATS, "text")] = None,
    **options: Unpack[CheckOptions],
) -> None:
    """Say whether the distances are fit for a tree, and which method suits them.

    As TSV or CSV, give each sample's coverage and its nearest neighbour instead.

    \b
    Example:
      phylohac example primates | phylohac check -
    """
    target = destination(output, [source], options)
    ph.write_check(source, target, format_name(FINDINGS_FORMATS, target, format, "text"), **options)
