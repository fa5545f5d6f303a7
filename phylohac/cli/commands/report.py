from pathlib import Path
from typing import Annotated

import typer

from phylohac.build.methods import BuildOptions
from phylohac.cli.options import (
    ColorBy,
    InputPath,
    KeepZero,
    MapPath,
    MetadataPath,
    MethodNames,
    ReferencePath,
    RunOptions,
)
from phylohac.errors import note
from phylohac.inputs.loading import InputOptions
from phylohac.report.options import ReportOptions
from phylohac.workflow.report import write_report

Folder = Annotated[
    Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to write in, or to make.")
]


def report(
    source: InputPath,
    output: Folder,
    reference: ReferencePath = None,
    method: MethodNames = None,
    k: Annotated[int | None, typer.Option("-k", metavar="K", help="Show K clusters.")] = None,
    at: Annotated[
        list[float] | None,
        typer.Option(metavar="T", help="Show the clusters at this distance. Repeat for several."),
    ] = None,
    map: MapPath = None,
    metadata: MetadataPath = None,
    color_by: ColorBy = None,
    keep_zero: KeepZero = False,
    *,
    reading: InputOptions,
    building: BuildOptions,
    run: RunOptions,
) -> None:
    """Write each method's tree, their comparison, and one interactive page.

    \b
    Example:
      phylohac example outbreak | phylohac report - -m single -m upgma --at 5 --at 12 -o outbreak
    """
    asked = ReportOptions(reference, method, k, at, map, metadata, color_by, keep_zero)
    written = write_report(source, output, asked, reading, building)
    print(written.text, end="", flush=True)
    note(
        "written",
        f"the trees and tables are in {output}. Open {written.page} in a browser.",
        routine=True,
    )
