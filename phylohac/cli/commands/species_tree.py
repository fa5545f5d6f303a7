from pathlib import Path
from typing import Annotated, Unpack

import typer

import phylohac as ph
from phylohac.cli.options import OutputPath, TreeFormatName, destination, format_name
from phylohac.errors import UsageError
from phylohac.formats.extensions import TREE_FORMATS
from phylohac.formats.output import require_separate
from phylohac.options import GeneMethod, GeneOptions, Outgroup


def species_tree(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="GENES...",
            help="Files of gene trees, or an alignment for each gene, or a folder of either. "
            "- is standard input.",
        ),
    ],
    outgroup: Outgroup = None,
    method: GeneMethod = None,
    output: OutputPath = None,
    format: TreeFormatName = None,
    table: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Also write each branch's decisive and concordant genes."
        ),
    ] = None,
    save_genes: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the gene trees.")
    ] = None,
    **options: Unpack[GeneOptions],
) -> None:
    """Build a species tree from many genes, with their concordance as its support.

    \b
    Example:
      phylohac example genes-simulated | phylohac species-tree - --outgroup Lemur_catta
    """
    target = destination(output, sources, options)
    chosen = format_name(TREE_FORMATS, target, format, "newick")
    if chosen == "merges":
        raise UsageError("a species tree has no merge heights: choose another --format.")
    require_separate([output, table, save_genes], [])
    table_file, genes_file = (x and destination(x, sources, options) for x in (table, save_genes))
    tree = ph.species_tree(
        sources, method, outgroup=outgroup, table=table_file, save_genes=genes_file, **options
    )
    ph.write_tree(tree, target, chosen)
