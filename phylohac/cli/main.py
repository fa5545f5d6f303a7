"""The `phylohac` command."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

import phylohac
from phylohac.cli.command import StrictCommand, as_command

COMMANDS = (
    "demo",
    "example",
    "tree",
    "dist",
    "nearest",
    "compare",
    "cut",
    "groups",
    "check",
    "plot",
    "report",
    "convert",
    "consensus",
    "compile",
    "species-tree",
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"phylohac {phylohac.__version__}")
        raise typer.Exit


def _overview(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Build, compare, cut and draw distance-based trees. Try: phylohac demo"""


def application(arguments: Sequence[str]) -> typer.Typer:
    """When the arguments begin with a command, only that one is imported."""
    app = typer.Typer(
        name="phylohac",
        callback=_overview,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name in [word for word in arguments[:1] if word in COMMANDS] or COMMANDS:
        function = name.replace("-", "_")
        module = import_module(f"phylohac.cli.commands.{function}")
        app.command(name, cls=StrictCommand)(as_command(getattr(module, function)))
    return app
