from typing import Annotated

import typer

from phylohac.analyse.check.checkup import check as check_matrix
from phylohac.cli.options import InputPath, OutputPath, RunOptions, destination, format_option
from phylohac.formats.output import writing
from phylohac.inputs.loading import InputOptions, load
from phylohac.workflow.export import FINDINGS_FORMATS, format_for

FORMATS = {name: FINDINGS_FORMATS[name] for name in ("text", "json")}


def check(
    source: InputPath,
    output: OutputPath = None,
    format: Annotated[str | None, format_option(FORMATS, "text")] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="For the samples of a large input.")] = 1,
    *,
    reading: InputOptions,
    run: RunOptions,
) -> None:
    """Say whether the distances are fit for a tree, and which method suits them.

    \b
    Example:
      phylohac example primates | phylohac check -
    """
    target = destination(output, source)
    as_json = format_for(FORMATS, target, format, "text") == "json"
    checkup = check_matrix(load(source, reading).matrix, seed=seed)
    with writing(target) as file:
        print(checkup.to_json() if as_json else checkup.to_text(), file=file)
