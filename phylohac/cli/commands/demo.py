from pathlib import Path

from phylohac.build.methods import BuildOptions
from phylohac.cli.commands.report import Folder, report
from phylohac.cli.options import RunOptions
from phylohac.inputs.loading import InputOptions
from phylohac.workflow.examples import example_path


def demo(output: Folder = Path("phylohac-demo"), *, run: RunOptions) -> None:
    """Report on the built-in primates and their accepted phylogeny.

    \b
    Example:
      phylohac demo -o primates
    """
    report(
        str(example_path("primates")),
        output,
        str(example_path("primates-reference")),
        reading=InputOptions(),
        building=BuildOptions(),
        run=run,
    )
