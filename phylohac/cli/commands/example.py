from typing import Annotated

import typer

from phylohac.workflow.examples import EXAMPLES, example_path


def example(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="The one to print.")] = None,
) -> None:
    """List the built-in data sets, or print one.

    \b
    Example:
      phylohac example primates > primates.tsv
    """
    if name is not None:
        print(example_path(name).read_text(encoding="utf-8"), end="")
        return
    for title, entry in EXAMPLES.items():
        print(f"{title:20}{entry.description}")
