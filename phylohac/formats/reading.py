"""Read a file of any kind, or of the kind that the caller needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from phylohac.errors import counted, note
from phylohac.formats.registry import KINDS, Kind, recognise
from phylohac.formats.source import Origin, open_source
from phylohac.model.alignment import Alignment
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import as_names
from phylohac.model.tidying.raw import RawDistances
from phylohac.model.tidying.tidy import Fill, TidyOptions
from phylohac.model.tree import Tree
from phylohac.runtime.settings import Progress, running

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class ReadOptions(TidyOptions):
    """The reading options of the command line; `read_distances` describes them."""

    input_format: str | None = None


def read_any(file: Origin, options: ReadOptions) -> DistanceMatrix | Alignment | list[Tree]:
    """What a file holds. Of several kinds in one file, distances come first, then an alignment."""
    content: DistanceMatrix | Alignment | list[Tree] = _read(file, options, *KINDS)
    return content


def _read(file: Origin, options: ReadOptions, *kinds: Kind) -> Any:
    with open_source(file) as source:
        content = recognise(source, options.input_format, kinds).read(source)
        if isinstance(content, RawDistances):
            return DistanceMatrix.from_raw(content, options)
        return content


def read_distances(
    file: Origin,
    *,
    input_format: str | None = None,
    values: str | None = None,
    triangle: str | None = None,
    symmetrize: str | None = None,
    fill: Fill = None,
    exclude: Sequence[str] = (),
    no_negative: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> DistanceMatrix:
    """Read a matrix, a triangle or a list of pairs, in any format of docs/formats.md.

    Time grows with the file, which is streamed; memory peaks at twice the condensed matrix.

    Parameters
    ----------
    file
        A path, "-" for standard input, or an open file.
    input_format
        The format, where the contents do not show it.
    values : {"distance", "similarity"}
        What the numbers are. A similarity s becomes 1 - s or, as a percentage, 1 - s/100.
    triangle : {"lower", "upper"}
        Read only this half.
    symmetrize : {"mean", "min", "max"}
        Combine the two directions of each pair, as they are written.
    fill
        The distance for a missing or infinite pair, or "max" for the largest that is known.
    exclude
        Taxa to leave out, before any value is checked.
    no_negative
        Set negative distances to zero.
    """
    options = ReadOptions(values, triangle, symmetrize, fill, exclude, no_negative, input_format)
    with running(threads, progress):
        matrix: DistanceMatrix = _read(file, options, "distances")
    return matrix


def read_alignment(file: Origin, *, input_format: str | None = None) -> Alignment:
    """Read aligned sequences: FASTA, PHYLIP, NEXUS, Clustal, Stockholm or MEGA."""
    alignment: Alignment = _read(file, ReadOptions(input_format=input_format), "alignment")
    return alignment


def read_trees(file: Origin, *, input_format: str | None = None) -> list[Tree]:
    """Read every tree of a Newick, NHX, NEXUS or PhyloXML file."""
    trees: list[Tree] = _read(file, ReadOptions(input_format=input_format), "trees")
    return trees


def read_tree(file: Origin, *, input_format: str | None = None) -> Tree:
    """Read the first tree of a file, with a note if there are more."""
    with open_source(file) as source:
        trees = read_trees(source, input_format=input_format)
    if len(trees) > 1:
        note(
            "first-of-several",
            f"{source.name} holds {counted(len(trees), 'tree')}; only the first is used.",
        )
    return trees[0]


def read_table(
    file: Origin, *, columns: Sequence[str] = (), as_text: bool = False
) -> "pd.DataFrame":
    """Read a table with one row a sample, for `distances(table, metric=...)`.

    Parameters
    ----------
    file
        Delimited text or a workbook: a path, "-" for standard input, or an open file.
    columns
        Headings that are known to be features. The first column becomes the index unless it is
        among them, or holds fractions or repeats; the samples are then named 1, 2, 3...
    as_text
        Keep every cell as it is written, as allele profiles need.
    """
    from phylohac.formats.tables.records import data_frame
    from phylohac.formats.tables.sheet import open_sheet

    with open_source(file) as source, open_sheet(source) as sheet:
        return data_frame(sheet, as_names(columns), as_text)


def read_rows(file: Origin) -> list[list[str]]:
    """Read a table as text, header and all, in rows of one length."""
    from phylohac.formats.tables.records import text_rows
    from phylohac.formats.tables.sheet import open_sheet

    with open_source(file) as source, open_sheet(source) as sheet:
        return text_rows(sheet)
