from typing import Annotated

import typer

from phylohac.analyse.check import Checkup
from phylohac.analyse.check import check as check_matrix
from phylohac.cli.options import InputPath, OutputPath, RunOptions, destination
from phylohac.errors import choose
from phylohac.formats.output import writing
from phylohac.workflow.inputs import InputOptions, load

FORMATS = {"text": Checkup.to_text, "json": Checkup.to_json}


def check(
    source: InputPath,
    output: OutputPath = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="text|json", help="By default from the extension, or text."
        ),
    ] = None,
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
    implied = "json" if output and output.suffix.lower() == ".json" else "text"
    render = choose(FORMATS, format or implied, "format")
    checkup = check_matrix(load(source, reading).matrix, seed=seed)
    with writing(target) as file:
        print(render(checkup), file=file)
