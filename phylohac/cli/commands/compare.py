from typing import Annotated

import typer

from phylohac.analyse.compare.comparison import CompareOptions
from phylohac.analyse.compare.result import QUADRATIC_BY_DEFAULT
from phylohac.build.methods import BuildOptions
from phylohac.cli.options import (
    KeepZero,
    MapPath,
    MethodNames,
    OutputPath,
    ReferencePath,
    RunOptions,
    destination,
    format_option,
)
from phylohac.errors import UsageError
from phylohac.inputs.loading import InputOptions, load_all, require_one_standard_input
from phylohac.workflow.compare import (
    all_pairs,
    compare_inputs,
    comparison_format,
    method_names,
    reference_from,
    trees_from,
    write_comparison,
)
from phylohac.workflow.export import FINDINGS_FORMATS


def compare(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...",
            help="Trees, distances, alignments or feature tables; - is standard input.",
        ),
    ],
    reference: ReferencePath = None,
    method: MethodNames = None,
    output: OutputPath = None,
    format: Annotated[str | None, format_option(FINDINGS_FORMATS, "text")] = None,
    map: MapPath = None,
    rooted: Annotated[
        bool, typer.Option("--rooted", help="Take the trees from files as rooted.")
    ] = False,
    unrooted: Annotated[
        bool, typer.Option("--unrooted", help="Take the trees from files as unrooted.")
    ] = False,
    collapse: Annotated[
        float | None,
        typer.Option(metavar="SUPPORT", help="First contract branches with less support, of 100."),
    ] = None,
    keep_zero: KeepZero = False,
    all_measures: Annotated[
        bool,
        typer.Option(
            "--all-measures",
            help=f"Count quartets, triplets and paths above {QUADRATIC_BY_DEFAULT:,} taxa too.",
        ),
    ] = False,
    *,
    reading: InputOptions,
    building: BuildOptions,
    run: RunOptions,
) -> None:
    """Compare trees with a reference, or give the RF distances between them all.

    \b
    Example:
      phylohac example primates-reference > reference.nwk
      phylohac example primates | phylohac compare - --reference reference.nwk -m upgma
    """
    if rooted and unrooted:
        raise UsageError("give --rooted or --unrooted, not both.")
    require_one_standard_input(*sources, reference, map)
    target = destination(output, *sources, reference, map)
    format, methods = comparison_format(target, format, reference is None), method_names(method)
    options = CompareOptions(map, collapse, keep_zero, all_measures)
    rooting = rooted if rooted or unrooted else None
    standard = None if reference is None else reference_from(reference, rooting)
    fitted = trees_from(load_all(sources, reading), methods, building, rooting)
    if standard is None:
        write_comparison(all_pairs(fitted, options, rooted), target, format)
    else:
        write_comparison(compare_inputs(fitted, standard, options), target, format)
