"""The built-in data sets."""

from pathlib import Path
from typing import Any, NamedTuple

from phylohac.errors import choose
from phylohac.formats.reading import read_table
from phylohac.inputs.loading import load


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
    "cities": Example("cities.tsv", "road kilometres between 5 Spanish cities"),
    "five-taxa": Example("five_taxa.tsv", "an upper triangle, as typed on a slide"),
    "outbreak": Example("outbreak.fasta", "an alignment of isolates from a simulated outbreak"),
    "outbreak-metadata": Example("outbreak_metadata.tsv", "simulated facts about them", True),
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


def example(name: str = "primates") -> Any:
    """A built-in data set, as a DistanceMatrix, Tree, Alignment or DataFrame.

    `phylohac example` lists the names.
    """
    if _named(name).is_table:
        return read_table(example_path(name))
    loaded = load(example_path(name))
    return loaded.trees[0] if loaded.trees else loaded.alignment or loaded.matrix
