from pathlib import Path
from typing import Unpack

from phylohac.cli.commands.report import Folder, report
from phylohac.options import RunOptions
from phylohac.workflow.examples import example_path


def demo(output: Folder = Path("phylohac-demo"), **options: Unpack[RunOptions]) -> None:
    """Report on the built-in primates and their accepted phylogeny.

    \b
    Example:
      phylohac demo -o primates
    """
    reference = example_path("primates-reference")
    report(str(example_path("primates")), output, reference=reference, **options)
