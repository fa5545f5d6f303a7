"""What distances say before any tree, and how well a tree fits them."""

from typing import TYPE_CHECKING, Unpack

from phylohac.analyse import paths
from phylohac.analyse import pcoa as ordination
from phylohac.analyse.check import checkup
from phylohac.analyse.check.samples import sample_columns
from phylohac.errors import located, muted
from phylohac.formats.extensions import FINDINGS_FORMATS, TABLE_FORMATS, format_for, separator_of
from phylohac.formats.output import Destination, require_separate, writing
from phylohac.formats.tables.columns import Columns, as_frame, write_columns
from phylohac.inputs.content import bring
from phylohac.inputs.files import is_file
from phylohac.inputs.genes import Genes
from phylohac.inputs.loading import (
    before_reading,
    files_among,
    load,
    load_all,
    load_trees,
    one_tree,
    widened,
)
from phylohac.model.alignment import Alignment
from phylohac.model.matrix import DistanceMatrix
from phylohac.options import (
    CheckOptions,
    Data,
    DistanceOptions,
    FindingsFormat,
    ReadTreeOptions,
)
from phylohac.runtime.calls import public

if TYPE_CHECKING:
    import pandas as pd


@public
def check(matrix: Data, **options: Unpack[CheckOptions]) -> checkup.Checkup:
    """Measure how well distances suit a tree, and advise on a method.

    The range and the identical taxa come from one pass over the whole matrix. Triples and quartets
    are sampled when there are more than 300,000, and above 2,000 taxa the ties and the methods are
    tried on a sample of that many. The samples depend on `seed` and not on the order of rows.

    Parameters
    ----------
    matrix
        A DistanceMatrix, or anything that `distances` takes.

    Returns
    -------
    Checkup
        It prints as the command does, and has `.tree_like`, `.clock_like`, `.method` and more.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.check(ph.example("primates")).tree_like
    True
    """
    return checkup.check(load(matrix, options).matrix, seed=options["seed"])


@public
def check_samples(data: Data, **options: Unpack[DistanceOptions]) -> "pd.DataFrame":
    """One row for each sample, for quality control, as `phylohac check --format tsv` writes.

    It needs no matrix, and a poor sample is no error here. One that `min_coverage` drops keeps its
    row, but has no nearest sample and is nobody's.

    Parameters
    ----------
    data
        Anything that `distances` takes.

    Returns
    -------
    pandas.DataFrame
        Indexed by `name`: for sequences and allele profiles the sites or loci that are `known`,
        and their share, the `coverage`; the `nearest` other sample, and its `distance`.

    Examples
    --------
    >>> import phylohac as ph
    >>> rows = ph.check_samples({"a": "ACGT", "b": "ACGA", "c": "NCTA"}, model="snps")
    >>> rows.loc["c"].to_dict()
    {'known': 3, 'coverage': 0.75, 'nearest': 'b', 'distance': 1.0}
    """
    return as_frame(_samples(data, options))


@public
def write_check(
    data: Data,
    output: Destination,
    format: FindingsFormat | None = None,
    **options: Unpack[CheckOptions],
) -> None:
    """Write what `check` finds as text or JSON, or the table of `check_samples` as TSV or CSV.

    Parameters
    ----------
    data
        Anything that `distances` takes.
    output
        A path or an open text file.
    format
        By default the one that the extension names, or else text.

    Returns
    -------
    None

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.write_check(ph.example("primates"), "samples.csv")
    >>> open("samples.csv").readline()
    'name,known,coverage,nearest,distance\\n'
    """
    require_separate([output], files_among([data], options))
    chosen = format_for(FINDINGS_FORMATS, output, format, "text").name
    if chosen in TABLE_FORMATS:
        write_columns(_samples(data, options), output, separator_of(chosen))
        return
    found = check(data, **options)
    with writing(output) as file:
        print(found.to_json() if chosen == "json" else found.to_text(), file=file)


def _samples(data: Data, options: DistanceOptions) -> Columns:
    """A poor sample is no error here. Once dropped it keeps its row, but bears on no distance."""
    given, rules = before_reading([data], widened(options))
    least, has_sites = options.get("min_coverage"), options.get("metric") == "alleles"
    if is_file(data) or "metric" not in options:  # A DataFrame must stay one, for its labels.
        data = bring(data, given)
        has_sites |= isinstance(data.content, Alignment | Genes)
    given |= {"min_coverage": least or 0} if has_sites else {}
    (every,) = (kept,) = load_all([data], given, rules=rules)[0]
    if least:
        given.pop("deletion", None)  # With the poor samples it may leave no site.
        with muted():
            (every,), _ = load_all([data], given | {"min_coverage": 0}, rules=rules)
    with located(kept.name):
        return sample_columns(every.distances, kept.distances, accepts_any_overlap=least == 0)


@public
def pcoa(matrix: Data, axes: int = 2, **options: Unpack[DistanceOptions]) -> ordination.Ordination:
    """Principal coordinates analysis, or classical scaling, as R's `cmdscale`.

    Above 500 taxa only the leading axes are found, in a few dozen passes over the matrix and with
    no copy of it.

    Parameters
    ----------
    matrix
        A DistanceMatrix, or anything that `distances` takes.
    axes
        How many to find. Each points toward its farthest taxon, whatever the order of rows. One
        without a positive eigenvalue is all zeros.

    Returns
    -------
    Ordination
        It has `.points`, `.eigenvalues`, `.share` and `.to_dataframe()`.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.pcoa(ph.example("primates")).points.shape
    (12, 2)
    """
    return ordination.pcoa(load(matrix, options).matrix, axes)


@public
def cophenetic(tree: Data, **options: Unpack[ReadTreeOptions]) -> DistanceMatrix:
    """The length of the path between every two tips. Quadratic in time and memory.

    Parameters
    ----------
    tree
        A tree of ours or of another library, its Newick, or its file.

    Returns
    -------
    DistanceMatrix
        In a linkage tree, the distance at which two tips were merged. A path that negative
        branches make shorter than nothing counts as 0, with a note.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.cophenetic("((a:1,b:1):2,c:3);")["a", "c"]
    6.0
    """
    loaded = load_trees(tree, options)
    with located(loaded.name):
        return paths.cophenetic(loaded.tree)


@public
def cophenetic_correlation(
    tree: Data, matrix: Data, **options: Unpack[DistanceOptions]
) -> float | None:
    """Pearson's correlation between the distances along a tree and those of a matrix.

    It takes quadratic time, and no second matrix.

    Parameters
    ----------
    tree
        A tree of ours or of another library, its Newick, or its file.
    matrix
        A DistanceMatrix with all the tree's taxa, or anything that `distances` takes.

    Returns
    -------
    float or None
        None without branch lengths, or when either kind of distance is the same for every pair.

    Examples
    --------
    >>> import phylohac as ph
    >>> matrix = ph.example("primates")
    >>> round(ph.cophenetic_correlation(ph.build_tree(matrix, "upgma"), matrix), 4)
    0.9908
    """
    stored = load(matrix, options).matrix
    return paths.cophenetic_correlation(one_tree(tree), stored)
