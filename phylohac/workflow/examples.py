"""The built-in data sets."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from phylohac.errors import choose
from phylohac.inputs.content import bring
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tidying.raw import RawDistances
from phylohac.workflow.read import read_table

ExampleName = Literal[
    "primates", "primates-reference", "primates-x1000", "primates-simulated", "primates-metadata",
    "cities", "five-taxa", "outbreak", "outbreak-metadata", "barcodes", "barcodes-metadata",
    "genes-simulated", "diets", "mtcars", "points",
]  # fmt: skip


class Example(NamedTuple):
    file: str
    description: str
    is_table: bool = False


EXAMPLES = {
    "primates": Example("primates.tsv", "mtDNA distances between 12 primates"),
    "primates-reference": Example("primates_reference.nwk", "their accepted phylogeny"),
    "primates-x1000": Example("primates_x1000.tsv", "the same distances as whole numbers"),
    "primates-simulated": Example(
        "primates_simulated.fasta", "a DNA alignment simulated on the primate tree"
    ),
    "primates-metadata": Example("primates_metadata.tsv", "their species and families", True),
    "cities": Example("cities.tsv", "road kilometres between 5 Spanish cities"),
    "five-taxa": Example("five_taxa.tsv", "an upper triangle, as typed on a slide"),
    "outbreak": Example("outbreak.fasta", "an alignment of isolates from a simulated outbreak"),
    "outbreak-metadata": Example("outbreak_metadata.tsv", "simulated facts about them", True),
    "barcodes": Example("barcodes.fasta", "simulated DNA barcodes of nine invented species"),
    "barcodes-metadata": Example("barcodes_metadata.tsv", "their simulated labels", True),
    "genes-simulated": Example("genes_simulated.nwk", "100 gene trees simulated for the primates"),
    "diets": Example("diets.csv", "150 simulated diets, as a feature table", True),
    "mtcars": Example("mtcars.csv", "32 cars by 11 features", True),
    "points": Example("points.tsv", "12 simulated points in three groups", True),
}


def _named(name: str) -> Example:
    return choose(EXAMPLES, name.replace("_", "-"), "example")


def example_path(name: str) -> Path:
    """The data sets are inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent.parent
    folder = package if (package / "datasets").is_dir() else package.parent
    return folder / "datasets" / _named(name).file


def example(name: ExampleName = "primates") -> Any:
    """A built-in data set.

    Parameters
    ----------
    name
        `phylohac example` describes each.

    Returns
    -------
    DistanceMatrix, Tree, list of Tree, Alignment or pandas.DataFrame

    Examples
    --------
    >>> import phylohac as ph
    >>> len(ph.example("primates"))
    12
    """
    if _named(name).is_table:
        return read_table(example_path(name))
    content = bring(example_path(name), {}).content
    if isinstance(content, RawDistances):
        return DistanceMatrix.from_raw(content, {})
    return content[0] if isinstance(content, list) and len(content) == 1 else content
