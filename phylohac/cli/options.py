"""The options that several commands share, each declared once."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from phylohac.build.methods import DEFAULT_METHODS, METHODS, BuildOptions
from phylohac.errors import UsageError, flag_for
from phylohac.formats.output import Destination, require_writable
from phylohac.inputs.loading import InputOptions
from phylohac.measure.features import METRICS
from phylohac.measure.models import MODELS
from phylohac.workflow.export import TREE_FORMATS

InputPath = Annotated[
    str,
    typer.Argument(
        metavar="INPUT",
        help="Distances, an alignment, a feature table or, where no distances are needed, a tree. "
        "- is standard input.",
    ),
]
TreesPath = Annotated[
    str, typer.Argument(metavar="TREES", help="A file of trees; - is standard input.")
]
OutputPath = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="FILE", help="Write here, not to standard output."),
]
MethodName = Annotated[
    str, typer.Option("-m", "--method", metavar="METHOD", help=f"{', '.join(METHODS)}.")
]
MethodNames = Annotated[
    list[str] | None,
    typer.Option(
        "-m",
        "--method",
        metavar="METHOD",
        help=f"{', '.join(METHODS)}. Repeat for several. By default {', '.join(DEFAULT_METHODS)}.",
    ),
]
ReferencePath = Annotated[
    str | None, typer.Option("--reference", metavar="TREE", help="The tree to compare with.")
]
MapPath = Annotated[
    str | None,
    typer.Option("--map", metavar="FILE", help="Rename taxa to match: two columns, old and new."),
]
MetadataPath = Annotated[
    str | None,
    typer.Option("--metadata", metavar="FILE", help="A table whose first column holds names."),
]
ColorBy = Annotated[
    str | None,
    typer.Option("--color-by", metavar="COLUMN", help="Colour the tips by this column of it."),
]
KeepZero = Annotated[bool, typer.Option("--keep-zero", help="Count inner branches of zero length.")]


def format_option(formats: Iterable[str], default: str) -> Any:
    text = f"{', '.join(formats)}. By default from the extension, or {default}."
    return typer.Option("--format", metavar="FORMAT", help=text)


TreeFormat = Annotated[str | None, format_option(TREE_FORMATS, "newick")]


@dataclass(frozen=True)
class RunOptions:
    threads: int | None = None
    scheduler: str | None = None
    quiet: bool = False


@dataclass(frozen=True)
class RootOptions:
    outgroup: tuple[str, ...] = ()
    midpoint: bool = False

    def __post_init__(self) -> None:
        if self.outgroup and self.midpoint:
            raise UsageError("give --outgroup or --midpoint, not both.")


def _options(**specifications: tuple[Any, str | None, str]) -> dict[str, Any]:
    return {
        name: Annotated[
            kind if kind is bool else kind | None,
            typer.Option(flag_for(name), metavar=metavar, help=text),
        ]
        for name, (kind, metavar, text) in specifications.items()
    }


GROUPS: dict[type, dict[str, Any]] = {
    InputOptions: _options(
        input_format=(str, "FORMAT", "Read the input as this, whatever it looks like."),
        values=(str, "distance|similarity", "What a table's numbers are."),
        triangle=(str, "lower|upper", "Read only this half of a matrix."),
        symmetrize=(str, "mean|min|max", "Combine a pair's two directions."),
        fill=(str, "NUMBER|max", "The distance for missing or saturated pairs."),
        no_negative=(bool, None, "Set negative distances and branch lengths to zero."),
        exclude=(list[str], "NAME", "Leave this taxon out. Repeat for several."),
        model=(str, "MODEL", f"For an alignment: {', '.join(MODELS)}."),
        gamma=(float, "SHAPE", "Let rates vary among sites, with this gamma shape."),
        deletion=(str, "pairwise|complete", "Drop unknown sites for each pair, or for all."),
        alphabet=(str, "dna|protein", "What the sequences are."),
        min_coverage=(float, "F", "Drop samples with a smaller share of known sites."),
        metric=(str, "METRIC", f"For a feature table: {', '.join(METRICS)}."),
        standardize=(bool, None, "Scale each feature to mean 0 and standard deviation 1."),
        columns=(list[str], "NAME", "Use this feature. Repeat for several."),
        transpose=(bool, None, "The samples are the columns."),
    ),
    BuildOptions: _options(
        unsquared=(bool, None, "Apply ward, centroid or median to the distances as given."),
        ties=(str, "name|merge", "Break ties by name, or join tied clusters at once."),
        digits=(int, "D", "With --ties merge: distances equal to D decimals are tied."),
    ),
    RootOptions: _options(
        outgroup=(list[str], "NAME", "Root on this taxon. Repeat for several."),
        midpoint=(bool, None, "Root in the middle of the longest path."),
    ),
    RunOptions: _options(
        threads=(int, "N", "By default, every core that this process may use."),
        scheduler=(str, "ADDRESS", "Run on this Dask cluster."),
        quiet=(bool, None, "Hide progress and routine notes."),
    ),
}


def destination(output: Path | None, *inputs: str | Path | None) -> Destination:
    """Where to write. Call this before the work, so that a bad path fails at once."""
    if output is None or str(output) == "-":
        return sys.stdout
    require_writable(output, *inputs)
    return output
