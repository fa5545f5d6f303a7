from pathlib import Path
from typing import Annotated, Unpack

import typer

import phylohac as ph
from phylohac.cli.options import (
    InputPath,
)
from phylohac.errors import note
from phylohac.options import ReportOptions

Folder = Annotated[
    Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to write in, or to make.")
]


def report(source: InputPath, output: Folder, **options: Unpack[ReportOptions]) -> None:
    """Write each method's tree, their comparison, and one interactive page.

    \b
    Example:
      phylohac example outbreak | phylohac report - -m single -m upgma --at 5 --at 12 -o outbreak
    """
    written = ph.report(source, output, **options)
    print(written.text, end="", flush=True)
    where = f"the trees and tables are in {output}. Open {written.page} in a browser."
    note("written", where, routine=True)
