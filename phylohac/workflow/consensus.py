"""Many trees to one."""

from typing import Unpack

from phylohac.analyse.treesets import consensus as summary
from phylohac.errors import located
from phylohac.inputs.content import bring
from phylohac.inputs.loading import check_inputs, load_trees, widened
from phylohac.inputs.trees import check_rooting, rerooted
from phylohac.model.tree import Tree
from phylohac.options import Burnin, ConsensusOptions, Data, MinFrequency
from phylohac.runtime.calls import public


@public
def consensus(
    trees: Data,
    min_frequency: MinFrequency = 0.5,
    burnin: Burnin = 0.0,
    **options: Unpack[ConsensusOptions],
) -> Tree:
    """The majority-rule, strict or greedy consensus of trees on the same taxa.

    It counts the clades of rooted trees, and the splits of unrooted ones, in about linear time.

    Parameters
    ----------
    trees
        Of ours or of another library, or their file or files.
    min_frequency
        A group is kept when it is in at least this share of the trees. From 0.5 it must also be in
        more than half of them, and 1 gives the strict consensus. Below 0.5 it must fit with the
        commoner groups that were kept, and 0 gives the greedy consensus.
    burnin
        The share of the trees to skip at the start of each file, rounded down.

    Returns
    -------
    Tree
        A branch's support is the percentage of trees that have it, and its length is its mean
        length in those trees. The tips are in name order.

    Examples
    --------
    >>> import phylohac as ph
    >>> trees = ["((a,b),c,d);", "((a,b),c,d);", "((a,c),b,d);"]
    >>> ph.is_monophyletic(ph.consensus(trees), ["a", "b"])
    True
    """
    check_rooting(options)
    summary.check_shares(min_frequency, burnin)
    check_inputs([trees], reading := widened(options))
    brought = bring(trees, reading, ["trees"])
    loaded = load_trees(brought, options)
    rooted, keep_zero = options.get("rooted"), options.get("keep_zero", False)
    with located(loaded.name):
        tree = summary.consensus(
            loaded.trees,
            min_frequency,
            burnin,
            runs=brought.runs,
            rooted=rooted,
            keep_zero=keep_zero,
        )
        return rerooted(tree, options)
