"""Trees to and from the objects of ete3, Biopython and SciPy."""

from collections.abc import Iterable
from typing import Any

from phylohac.formats import interop
from phylohac.inputs.files import is_file
from phylohac.inputs.loading import one_tree
from phylohac.model.tree import Tree
from phylohac.options import Data
from phylohac.runtime.arrays import Floats


def as_tree(thing: Data, names: Iterable[object] | None = None) -> Tree:
    """Another library's tree as a Tree, in time linear in its nodes.

    Parameters
    ----------
    thing
        An ete3 node, a Bio.Phylo tree or clade, a SciPy linkage matrix, the text of one Newick
        tree, or a file. The lengths and support of 1 that ete3 gives to nodes that have none are
        left out.
    names
        For a linkage matrix, the name of each leaf. By default 1, 2, 3...

    Returns
    -------
    Tree

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.as_tree([[0, 1, 2, 2], [2, 3, 6, 3]], names=["a", "b", "c"]).height[-2:]
    array([2., 6.])
    """
    return one_tree(thing) if is_file(thing) and names is None else interop.as_tree(thing, names)


def to_ete3(tree: Data) -> Any:
    """The tree as ete3's, in time linear in its nodes.

    Parameters
    ----------
    tree
        A tree of ours or of another library, its Newick, or its file.

    Returns
    -------
    ete3.Tree
        Support is 0 to 100, and the root has the attribute `rooted`. ete3 has no missing values,
        so a node without a length or support has its default of 1.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.to_ete3("((a:1,b:1):2,c:3);").get_distance("a", "c")
    6.0
    """
    return interop.to_ete3(one_tree(tree))


def to_biopython(tree: Data) -> Any:
    """The tree as Biopython's, in time linear in its nodes.

    Parameters
    ----------
    tree
        A tree of ours or of another library, its Newick, or its file.

    Returns
    -------
    Bio.Phylo.Newick.Tree
        Confidence is 0 to 100.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.to_biopython("((a:1,b:1):2,c:3);").total_branch_length()
    7.0
    """
    return interop.to_biopython(one_tree(tree))


def to_linkage(tree: Data) -> Floats:
    """The tree as SciPy's linkage matrix Z, in which leaf i is `tree.names[i]`.

    Parameters
    ----------
    tree
        A linkage tree, or any rooted ultrametric one. A node with k children becomes k - 1 rows
        at one height.

    Returns
    -------
    numpy.ndarray
        n - 1 rows of two clusters, the distance at which they merge, and the size of their union.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.to_linkage("((a:1,b:1):2,c:3);").tolist()
    [[0.0, 1.0, 2.0, 2.0], [2.0, 3.0, 6.0, 3.0]]
    """
    return interop.to_linkage(one_tree(tree))
