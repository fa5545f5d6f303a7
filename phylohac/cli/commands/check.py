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
from phylohac.formats.output import writing
from phylohac.options import CheckOptions

FORMATS = {name: FINDINGS_FORMATS[name] for name in ("text", "json")}


def check(
    source: InputPath,
    output: OutputPath = None,
    format: Annotated[str | None, format_option(FORMATS, "text")] = None,
    **options: Unpack[CheckOptions],
) -> None:
    """Say whether the distances are fit for a tree, and which method suits them.

    \b
    Example:
      phylohac example primates | phylohac check -
    """
    target = destination(output, [source], options)
    as_json = format_name(FORMATS, target, format, "text") == "json"
    checkup = ph.check(source, **options)
    with writing(target) as file:
        print(checkup.to_json() if as_json else checkup.to_text(), file=file)
