from typing import Annotated, Unpack

import typer

import phylohac as ph
from phylohac.cli.options import (
    OutputPath,
    destination,
    format_name,
    format_option,
)
from phylohac.errors import InputError
from phylohac.formats.extensions import DISTANCES_FORMATS, FINDINGS_FORMATS
from phylohac.options import CompareOptions, Methods, Models, Reference


def compare(  # type: ignore[misc]  # Its `model` takes the place of the group's.
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...",
            help="Trees, distances, alignments or feature tables; - is standard input.",
        ),
    ],
    reference: Reference = None,
    method: Methods = None,
    model: Models = None,
    output: OutputPath = None,
    format: Annotated[str | None, format_option(FINDINGS_FORMATS, "text")] = None,
    **options: Unpack[CompareOptions],
) -> None:
    """Compare trees with a reference, or give the RF distances between them all.

    \b
    Example:
      phylohac example primates-reference > reference.nwk
      phylohac example primates | phylohac compare - --reference reference.nwk -m upgma
    """
    target = destination(output, [*sources, reference], options)
    formats = FINDINGS_FORMATS | (DISTANCES_FORMATS if reference is None else {})
    chosen = format_name(formats, target, format, "text")
    if reference is not None:
        ranking = ph.compare_all(sources, reference, method, model=model, **options)
        ph.write_comparison(ranking, target, chosen)
        return
    pairs = ph.rf_matrix(sources, method=method, model=model, **options)
    if len(pairs) < 2:
        raise InputError(
            "a comparison needs two trees, but there is only one.\n"
            "Give --reference, another input, or another --method or --model."
        )
    ph.write_comparison(pairs, target, chosen)
