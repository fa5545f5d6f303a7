"""What distances say before any tree, and how well a tree fits them."""

from typing import Unpack, cast

from phylohac.analyse import paths
from phylohac.analyse import pcoa as ordination
from phylohac.analyse.check import checkup
from phylohac.errors import located
from phylohac.inputs.loading import load, load_trees, one_tree
from phylohac.model.matrix import DistanceMatrix
from phylohac.options import CheckOptions, Data, DistanceOptions, InputOptions, ReadTreeOptions
from phylohac.runtime.calls import public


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
    return checkup.check(load(matrix, cast(InputOptions, options)).matrix, seed=options["seed"])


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
    return ordination.pcoa(load(matrix, cast(InputOptions, options)).matrix, axes)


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
    stored = load(matrix, cast(InputOptions, options)).matrix
    return paths.cophenetic_correlation(one_tree(tree), stored)
