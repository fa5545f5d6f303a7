"""Files to objects."""

from typing import TYPE_CHECKING, Unpack

from phylohac.errors import located
from phylohac.inputs.content import bring
from phylohac.inputs.loading import load, load_trees, widened
from phylohac.inputs.renaming import chosen_from
from phylohac.inputs.tables import read_samples
from phylohac.inputs.taxa import TaxaRules
from phylohac.model.alignment import Alignment
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import kept_after
from phylohac.model.tree import Tree
from phylohac.options import (
    AlignmentFileOptions,
    Data,
    DistanceOptions,
    Names,
    ReadMatrixOptions,
    TableOptions,
    TreeFileOptions,
)
from phylohac.runtime.calls import checked, public

if TYPE_CHECKING:
    import pandas as pd


@public
def distances(data: Data, **options: Unpack[DistanceOptions]) -> DistanceMatrix:
    """The distances between the sequences of an alignment or the rows of a feature table.

    Time and memory are quadratic in the number of taxa.

    Parameters
    ----------
    data
        An alignment, a dict of sequences, a DataFrame of features with `metric=`, distances, or
        a file of any of these.

    Returns
    -------
    DistanceMatrix

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.distances({"a": "ACGT", "b": "ACGA"}, model="p")["a", "b"]
    0.25
    """
    return load(data, options).matrix


@public
def read_distances(file: Data, **options: Unpack[ReadMatrixOptions]) -> DistanceMatrix:
    """Read a matrix, a triangle or a list of pairs, in any format of docs/formats.md.

    Time grows with the file, which is streamed; memory peaks at twice the condensed matrix.

    Parameters
    ----------
    file
        A path, "-" for standard input, or an open file.

    Returns
    -------
    DistanceMatrix

    Examples
    --------
    >>> import io
    >>> import phylohac as ph
    >>> ph.read_distances(io.StringIO("a b 2\\na c 4\\nb c 3"))["c", "a"]
    4.0
    """
    return load(file, options, ["distances"]).matrix


@public
def read_alignment(file: Data, **options: Unpack[AlignmentFileOptions]) -> Alignment:
    """Read aligned sequences: FASTA, PHYLIP, NEXUS, Clustal, Stockholm, MEGA or a VCF's variants.

    Parameters
    ----------
    file
        A path, "-" for standard input, or an open file. With `concatenate=True`, a list of files
        or alignments, or a folder.

    Returns
    -------
    Alignment

    Examples
    --------
    >>> import io
    >>> import phylohac as ph
    >>> fasta = io.StringIO(">X1 Pan paniscus\\nACGT\\n>X2 Homo sapiens\\nACGA")
    >>> ph.read_alignment(fasta, name_pattern=" (.*)").names
    ('Pan paniscus', 'Homo sapiens')
    """
    rules, reading = TaxaRules(options), widened(options)
    brought = bring(file, reading, ["alignment"])
    with located(brought.name):
        alignment, excluded = chosen_from(brought.content, rules, reading)
    rules.note_if_idle()
    assert isinstance(alignment, Alignment)
    if not excluded:
        return alignment
    return alignment[[alignment.names[at] for at in kept_after(excluded, alignment.names)]]


@public
def read_trees(file: Data, **options: Unpack[TreeFileOptions]) -> list[Tree]:
    """Read every tree of a Newick, NHX, NEXUS or PhyloXML file.

    Parameters
    ----------
    file
        A path, "-" for standard input, or an open file.

    Returns
    -------
    list of Tree

    Examples
    --------
    >>> import io
    >>> import phylohac as ph
    >>> len(ph.read_trees(io.StringIO("((a,b),c); (a,(b,c));")))
    2
    """
    return load_trees(file, options).trees


@public
def read_tree(file: Data, **options: Unpack[TreeFileOptions]) -> Tree:
    """Read the first tree of a file, with a note if there are more.

    Parameters
    ----------
    file
        A path, "-" for standard input, or an open file.

    Returns
    -------
    Tree

    Examples
    --------
    >>> import io
    >>> import phylohac as ph
    >>> ph.read_tree(io.StringIO("((a:1,b:1):2,c:3);")).names
    ('a', 'b', 'c')
    """
    return load_trees(file, options).tree


def read_table(
    file: Data, *, columns: Names = (), name_column: str | None = None, as_text: bool = False
) -> "pd.DataFrame":
    """Read a table with one row a sample, for `distances(table, metric=...)`.

    Parameters
    ----------
    file
        Delimited text or a workbook: a path, "-" for standard input, or an open file.
    columns
        Headings that are known to be features, and so hold no names.
    name_column
        The column that names the samples, or "none" to number them. By default it is found by
        the rules of docs/formats.md.
    as_text
        Keep every cell as it is written, as allele profiles need.

    Returns
    -------
    pandas.DataFrame
        Indexed by name.

    Examples
    --------
    >>> import io
    >>> import phylohac as ph
    >>> ph.read_table(io.StringIO("name,x,y\\na,1.5,2\\nb,3.5,4")).loc["b"].tolist()
    [3.5, 4.0]
    """
    options = checked({"columns": columns, "name_column": name_column}, TableOptions)
    return read_samples(file, options, as_text)
