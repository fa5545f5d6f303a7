"""Any input to a tree."""

from typing import Unpack

from phylohac.analyse.check.clock import note_no_clock
from phylohac.build.methods import DEFAULT_METHOD
from phylohac.errors import located
from phylohac.inputs.loading import load
from phylohac.inputs.trees import check_request, rerooted, tree_from
from phylohac.model.tree import Tree
from phylohac.options import Data, Method, RootedTreeOptions, TreeOptions
from phylohac.runtime.calls import public


@public
def build_tree(data: Data, method: Method = None, **options: Unpack[RootedTreeOptions]) -> Tree:
    """Build a tree with branch lengths. It is the same for any order of rows or sequences.

    Parameters
    ----------
    data
        A DistanceMatrix, a square or condensed array, a DataFrame, an alignment, or a file.
        Numbers are distances unless `metric=` says that they are features.
    method
        By default upgma, which assumes a clock, with a note if the distances reject one.
        docs/methods.md gives each method's source and cost.

    Returns
    -------
    Tree

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.to_newick(ph.build_tree(ph.DistanceMatrix([2, 6, 6], ["a", "b", "c"])))
    '((a:1,b:1):2,c:3);'
    """
    check_request(method, options)
    loaded = load(data, options)
    tree = tree_from(loaded, method, options)
    with located(loaded.name):
        if method is None and not loaded.holds_trees:
            note_no_clock(tree, loaded.distances)
        return rerooted(tree, options)


@public
def tree_steps(data: Data, method: Method = None, **options: Unpack[TreeOptions]) -> str:
    """How a linkage or neighbour joining builds its tree, step by step, for up to 30 taxa.

    Parameters
    ----------
    data, method
        As for `build_tree`.

    Returns
    -------
    str
        Each matrix in turn with its closest pair marked, the merge, and one new distance worked
        out in numbers. The merges are those of `build_tree`.

    Examples
    --------
    >>> import phylohac as ph
    >>> "Step 1" in ph.tree_steps(ph.example("five-taxa"), "wpgma")
    True
    """
    from phylohac.draw.steps import steps_text

    check_request(method, options)
    loaded = load(data, options)
    with located(loaded.name):
        return steps_text(loaded.distances, method or DEFAULT_METHOD, options)
