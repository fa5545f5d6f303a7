"""A tree with another root, fewer tips or branches, another order or other names."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, Unpack, overload

import numpy as np

from phylohac.analyse.treesets.concordance import concordance
from phylohac.errors import InputError, UsageError, located, recorded
from phylohac.inputs.content import bring
from phylohac.inputs.gene_trees import supporting_trees
from phylohac.inputs.loading import check_inputs, load_all, one_tree, widened, without_negative
from phylohac.inputs.renaming import renamed, taxa_of
from phylohac.inputs.tables import read_map
from phylohac.inputs.taxa import TaxaRules, require_distinct
from phylohac.inputs.trees import check_rooting, rerooted
from phylohac.model import editing, rooting
from phylohac.model.alignment import Alignment
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import as_names, find_names
from phylohac.model.pooling import pool_of
from phylohac.model.tidying.raw import RawDistances
from phylohac.model.tree import Tree
from phylohac.options import ConvertOptions, Data, Names
from phylohac.runtime.arrays import Ints
from phylohac.runtime.calls import public


def root(tree: Data, outgroup: Names | None = None, midpoint: bool = False) -> Tree:
    """The same tree with a new root, in linear time.

    Parameters
    ----------
    tree
        A tree of ours or of another library, its Newick, or its file. An old root is forgotten.
    outgroup
        One or more taxa. The root goes in the middle of the branch that parts them from the rest,
        and it is an error if no branch does.
    midpoint
        Put the root halfway between the two tips that are farthest apart.

    Returns
    -------
    Tree
        Path lengths are kept, and support stays on its split.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.to_newick(ph.root("(a:1,b:1,c:4);", outgroup="c"))
    '((a:1,b:1):2,c:2);'
    """
    return rooting.root(one_tree(tree), outgroup, midpoint)


def prune(tree: Data, keep: Names | None = None, drop: Names | None = None) -> Tree:
    """The tree of some of the tips, in linear time.

    Parameters
    ----------
    tree
        A tree of ours or of another library, its Newick, or its file.
    keep, drop
        The taxa that stay, or else those that go. An unknown name is an error.

    Returns
    -------
    Tree
        The paths between the remaining tips keep their lengths. Two branches that become one get
        the greater of their supports.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.to_newick(ph.prune("((a:1,b:1):2,c:3);", drop="b"))
    '(a:3,c:3);'
    """
    if (keep is None) == (drop is None):
        raise UsageError("give either keep= or drop=.")
    tree = one_tree(tree)
    chosen = np.zeros(len(tree), np.bool_)
    option, names = ("drop=", drop) if keep is None else ("keep=", keep)
    chosen[find_names(as_names(names), tree.names, option)] = True
    if not len(kept := np.flatnonzero(chosen == (drop is None))):
        raise InputError(f"{option} leaves no taxa.")
    return editing.prune(tree, kept)


def clade(tree: Data, names: Names) -> Tree:
    """The smallest clade that holds these taxa, in linear time.

    Parameters
    ----------
    tree
        A tree of ours or of another library, its Newick, or its file.
    names
        One or more of its taxa.

    Returns
    -------
    Tree
        In an unrooted tree, the smallest side of a branch that holds them.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.clade("(((a,b),c),d);", ["a", "c"]).names
    ('a', 'b', 'c')
    """
    tree = one_tree(tree)
    return editing.clade(tree, _tips(tree, names, "the clade"))


def is_monophyletic(tree: Data, names: Names) -> bool:
    """Whether these taxa, and no others, form a clade.

    Parameters
    ----------
    tree
        A tree of ours or of another library, its Newick, or its file.
    names
        One or more of its taxa.

    Returns
    -------
    bool
        For an unrooted tree, whether one branch parts them from the rest.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.is_monophyletic("(((a,b),c),d);", ["a", "c"])
    False
    """
    tree = one_tree(tree)
    return editing.is_monophyletic(tree, _tips(tree, names, "the group"))


def ladderize(tree: Data) -> Tree:
    """The same tree with each node's children in order of their number of tips.

    Parameters
    ----------
    tree
        A tree of ours or of another library, its Newick, or its file.

    Returns
    -------
    Tree
        It is written and drawn with the smallest clade first.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.to_newick(ph.ladderize("(((a,b),c),d);"))
    '(d,(c,(a,b)));'
    """
    return editing.ladderize(one_tree(tree))


def collapse(tree: Data, support: float) -> Tree:
    """The tree with its weak branches contracted into polytomies, in linear time.

    Parameters
    ----------
    tree
        A tree of ours or of another library, its Newick, or its file.
    support
        Branches with less than this, from 0 to 100, go. Those with no support stay.

    Returns
    -------
    Tree

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.to_newick(ph.collapse("((((a,b)40,c)95,d),e);", 70))
    '(((a,b,c)95,d),e);'
    """
    return editing.collapse(one_tree(tree), support)


Named = TypeVar("Named", Tree, DistanceMatrix, Alignment)
NewNames = Mapping[str, str] | Callable[[str], str | None]


@overload
def rename(data: Named, names: NewNames) -> Named: ...
@overload
def rename(data: Data, names: NewNames) -> Any: ...
def rename(data: Data, names: NewNames) -> Any:
    """The same tree, matrix or alignment with other names for its taxa.

    Parameters
    ----------
    data
        Any of the three, as an object or a file; or a list of trees.
    names
        Old names to new, or a function of a name. A taxon that the mapping lacks, or for which the
        function gives None, keeps its name. An old name that no taxon has is an error, and so are
        two taxa with one new name.

    Returns
    -------
    Tree, list of Tree, DistanceMatrix or Alignment

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.rename("((a,b),c);", {"a": "Pan"}).names
    ('Pan', 'b', 'c')
    >>> ph.rename(ph.example("primates"), lambda name: name.replace("_", " ")).names[0]
    'Homo sapiens'
    """
    content = bring(data, {}).content
    if isinstance(content, RawDistances):
        content = DistanceMatrix.from_raw(content, {})
    old = taxa_of(content, {})
    if callable(names):
        new = [name if (given := names(name)) is None else str(given) for name in old]
    else:
        new, mapping = list(old), read_map(names)
        for at, name in zip(find_names(mapping, old, "the mapping"), mapping.values(), strict=True):
            new[at] = name
    require_distinct(old, new)
    result = renamed(content, old, tuple(new), {})
    if isinstance(result, list) and len(result) == 1 and not isinstance(data, list):
        return result[0]
    return result


@public
def convert(trees: Data, **options: Unpack[ConvertOptions]) -> list[Tree]:
    """Edit each of many trees, as `phylohac convert` does.

    The steps go in this order: rename, root, take the clade, leave taxa out, add support, collapse,
    ladderize. So a tree may be rooted on an outgroup that is then left out.

    Parameters
    ----------
    trees
        One tree or several, of ours or of another library, or their file.

    Returns
    -------
    list of Tree

    Examples
    --------
    >>> import phylohac as ph
    >>> (tree,) = ph.convert("(a,b,(c,(d,e)));", outgroup="e", exclude="e", ladderize=True)
    >>> ph.to_newick(tree)
    '(d,(c,(a,b)));'
    """

    def before_pruning(tree: Tree) -> Tree:
        tree = rerooted(tree, options)
        if names := options.get("clade"):
            tree = editing.clade(tree, _tips(tree, names, "--clade"))
        return tree

    check_rooting(options)
    if "keep_zero" in options and "support_from" not in options:
        raise UsageError("--keep-zero is for the trees of --support-from, so it needs that.")
    check_inputs([trees], reading := widened(options))
    rules, genes = TaxaRules(options, sparing="support_from" in options), []
    if "support_from" in options:
        genes = without_negative(supporting_trees(options["support_from"], rules), reading)
        genes = editing.evidence_in(genes, None, options.get("keep_zero", False))
    (loaded,), _ = load_all([trees], reading, kinds=["trees"], first=before_pruning, rules=rules)
    edited = loaded.trees
    with located(loaded.name):
        if genes:
            pool = pool_of([gene.names for gene in genes])
            with recorded():
                edited = [concordance(tree, genes, pool).supported for tree in edited]
        if (support := options.get("collapse")) is not None:
            edited = [editing.collapse(tree, support) for tree in edited]
    return list(map(editing.ladderize, edited)) if "ladderize" in options else edited


def _tips(tree: Tree, names: Names, what: str) -> Ints:
    if not len(tips := find_names(names, tree.names, what)):
        raise UsageError(f"{what} needs at least one name.")
    return tips
