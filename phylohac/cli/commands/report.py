import sys
from pathlib import Path
from typing import Annotated

import typer

from phylohac.build.methods import BuildOptions
from phylohac.cli.options import InputPath, MethodNames, ReferencePath, RunOptions
from phylohac.workflow.compare import write_comparison
from phylohac.workflow.export import write_tree
from phylohac.workflow.inputs import InputOptions
from phylohac.workflow.report import write_report

Folder = Annotated[
    Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to write in.")
]


def report(
    source: InputPath,
    output: Folder,
    reference: ReferencePath = None,
    method: MethodNames = None,
    *,
    reading: InputOptions,
    building: BuildOptions,
    run: RunOptions,
) -> None:
    """Write each method's tree and their comparison.

    \b
    Example:
      phylohac example primates | phylohac report - -o primates
    """
    tree, comparison = write_report(source, output, reference, method, reading, building)
    write_tree(tree, sys.stdout, "text")
    print()
    write_comparison(comparison, sys.stdout, "text")
