"""Many genes to their trees, to a species tree, and to support on any tree."""

from typing import TYPE_CHECKING, Unpack

from phylohac.analyse.treesets import species
from phylohac.analyse.treesets.concordance import Concordance
from phylohac.analyse.treesets.concordance import concordance as counted_on
from phylohac.formats.extensions import TREE_FORMATS, format_for, separator_for
from phylohac.formats.output import Destination, require_separate
from phylohac.formats.tables.columns import Columns, write_columns
from phylohac.inputs.gene_trees import load_gene_trees
from phylohac.inputs.loading import files_among, one_tree
from phylohac.inputs.trees import rerooted
from phylohac.model.editing import evidence_in
from phylohac.model.names import as_names
from phylohac.model.pooling import pool_of
from phylohac.model.tree import Tree
from phylohac.options import (
    Data,
    GeneMethod,
    GeneOptions,
    GeneTreeOptions,
    Outgroup,
)
from phylohac.runtime.calls import public
from phylohac.workflow.write import write_tree

if TYPE_CHECKING:
    import pandas as pd


@public
def gene_trees(
    genes: Data, method: GeneMethod = None, **options: Unpack[GeneTreeOptions]
) -> list[Tree]:
    """A tree for each gene, in the order given.

    Parameters
    ----------
    genes
        A list of alignments or their files, or a folder of them. A tree stays as it is.
    method
        How to build each tree. By default bme.

    Returns
    -------
    list of Tree
        One that was built from a file goes by the file's name. It lacks any sequence with no known
        site and, unless `fill` is given, those that would leave a pair without a distance.

    Examples
    --------
    >>> import phylohac as ph
    >>> dna = ph.example("primates-simulated")
    >>> [len(tree) for tree in ph.gene_trees([dna[:, :900], dna[:8, 900:]], model="k80")]
    [12, 8]
    """
    return load_gene_trees(genes, method, options)


@public
def species_tree(
    genes: Data,
    method: GeneMethod = None,
    *,
    outgroup: Outgroup = None,
    table: Destination | None = None,
    save_genes: Destination | None = None,
    **options: Unpack[GeneOptions],
) -> Tree:
    """The species tree of many genes, whose taxa may differ, with gene concordance as its support.

    It is ASTRID (Vachaspati and Warnow 2015): balanced minimum evolution on the mean number of
    branches between two taxa, over the unrooted gene trees that hold both. Each gene takes time
    quadratic in its taxa. Two taxa that share no gene are an error.

    Parameters
    ----------
    genes
        Gene trees, or alignments to build them from: a file, a folder, or a list.
    method
        How to build the tree of an alignment. By default bme.
    outgroup
        One or more taxa to root on. Without them the tree is unrooted.
    table
        A path or an open file, for what `concordance` gives.
    save_genes
        A path or an open file, for the gene trees as they were counted.

    Returns
    -------
    Tree
        It has no branch lengths.

    Examples
    --------
    >>> import phylohac as ph
    >>> genes = ["((a,b),c,(d,e));", "((a,b),c,d);", "((a,c),b,(d,e));", "((a,b),c,e);"]
    >>> ph.to_newick(ph.species_tree(genes, outgroup="e"))
    '((((a,b)75,c)100,d),e);'
    """
    require_separate([table, save_genes], files_among([genes], options))
    if table is not None:
        separator_for(table)
    if save_genes is not None:
        format_for(TREE_FORMATS, save_genes, None, "newick")
    trees = _evidence(genes, method, options)
    pool = pool_of([tree.names for tree in trees])
    tree = species.species_tree(trees, pool)
    found = counted_on(rerooted(tree, {"outgroup": as_names(outgroup)}), trees, pool)
    if table is not None:
        write_columns(_table_of(found), table)
    if save_genes is not None:
        write_tree(trees, save_genes)
    return found.supported


@public
def add_support(
    tree: Data, trees: Data, method: GeneMethod = None, **options: Unpack[GeneOptions]
) -> Tree:
    """The tree with the gene concordance factor (Minh et al. 2020) as each branch's support.

    That is the percentage of the decisive trees that have the branch's split, on their own taxa.
    A tree is decisive if it has a taxon from each subtree next to the branch. For bootstrap trees,
    which lack no taxon, it is Felsenstein's proportion. Time is linear for each tree.

    Parameters
    ----------
    tree
        A tree of ours or of another library, its Newick, or its file. The options leave it alone.
    trees, method
        As `genes` and `method` in `species_tree`.

    Returns
    -------
    Tree
        Its old support is gone. A branch for which no tree is decisive has none.

    Examples
    --------
    >>> import phylohac as ph
    >>> genes = ["((a,b),c,(d,e));", "((a,c),b,(d,e));", "(a,c,(d,e));"]
    >>> ph.to_newick(ph.add_support("((a,b),c,(d,e));", genes))
    '((a,b)50,c,(d,e)100);'
    """
    return _concordance(tree, trees, method, options).supported


@public
def concordance(
    tree: Data, trees: Data, method: GeneMethod = None, **options: Unpack[GeneOptions]
) -> "pd.DataFrame":
    """The counts behind `add_support`, as `species-tree --table` writes them.

    Parameters
    ----------
    tree, trees, method
        As in `add_support`.

    Returns
    -------
    pandas.DataFrame
        A row for each inner branch: `clade` in a few words, its `size`, the trees that are
        `decisive` and `concordant`, the `support`, and its `taxa` if they are at most 1,000.

    Examples
    --------
    >>> import phylohac as ph
    >>> genes = ["((a,b),c,(d,e));", "((a,c),b,(d,e));", "(a,c,(d,e));"]
    >>> ph.concordance("((a,b),c,(d,e));", genes)
         clade  size  decisive  concordant  support  taxa
    0  a and b     2         2           1     50.0  a, b
    1  d and e     2         3           3    100.0  d, e
    """
    import pandas as pd

    table = pd.DataFrame(_table_of(_concordance(tree, trees, method, options)))
    return table.astype({"support": float})


def _evidence(genes: Data, method: str | None, options: GeneOptions) -> list[Tree]:
    trees = load_gene_trees(genes, method, options)
    return evidence_in(trees, options.get("collapse"), options.get("keep_zero", False))


def _concordance(tree: Data, genes: Data, method: str | None, options: GeneOptions) -> Concordance:
    tree, trees = one_tree(tree), _evidence(genes, method, options)
    return counted_on(tree, trees, pool_of([each.names for each in trees]))


def _table_of(found: Concordance) -> Columns:
    from phylohac.analyse.compare.recovery import branch_table

    return branch_table(found)
