"""The arguments that only the command line has: its inputs, its output and their format."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from phylohac.formats.extensions import TREE_FORMATS, format_for
from phylohac.formats.output import Destination, require_writable
from phylohac.formats.registry import Format
from phylohac.inputs.loading import files_among

InputPath = Annotated[
    str,
    typer.Argument(
        metavar="INPUT",
        help="Distances, an alignment, a feature table or, where no distances are needed, a tree. "
        "- is standard input.",
    ),
]
InputPaths = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT...",
        help="Distances, an alignment or a feature table; with --concatenate, several alignments "
        "or a folder of them. - is standard input.",
    ),
]
TreesPath = Annotated[
    str, typer.Argument(metavar="TREES", help="A file of trees; - is standard input.")
]
OutputPath = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="FILE", help="Write here, not to standard output."),
]


def format_option(formats: Iterable[str], default: str) -> Any:
    text = f"{', '.join(formats)}. By default from the extension, or {default}."
    return typer.Option("--format", metavar="FORMAT", help=text)


TreeFormatName = Annotated[str | None, format_option(TREE_FORMATS, "newick")]


def destination(output: Path | None, sources: Iterable[str], options: object) -> Destination:
    """Where to write. Call this before the work, so that a bad path fails at once."""
    if output is None or str(output) == "-":
        return sys.stdout
    require_writable(output, *files_among(sources, options))
    return output


def format_name(
    formats: Mapping[str, Format], target: Destination, asked: str | None, default: str
) -> Any:
    """The format to write. Call this before the work too."""
    return format_for(formats, target, asked, default).name
