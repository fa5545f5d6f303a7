"""A tree with support from resampled alignments."""

from typing import Unpack

from phylohac.analyse.check.clock import note_no_clock
from phylohac.analyse.treesets.bootstrap import bootstrapped, check_bootstrap, resamplable
from phylohac.errors import located
from phylohac.inputs.loading import load
from phylohac.inputs.trees import check_request, tree_from
from phylohac.model.tree import Tree
from phylohac.options import BootstrapOptions, Data, Method
from phylohac.runtime.calls import public


@public
def bootstrap(
    alignment: Data,
    method: Method = None,
    replicates: int = 100,
    **options: Unpack[BootstrapOptions],
) -> Tree:
    """The tree of an alignment, with support from 0 to 100 on each split.

    A seed gives the same tree, byte for byte, for any threads, cluster or order of sequences.
    Support is the percentage of replicates that have a split (Felsenstein 1985), or with
    `support="tbe"` the transfer bootstrap expectation (Lemoine et al. 2018).

    Parameters
    ----------
    alignment
        An Alignment, a dict of sequences, a Biopython alignment or a file.
    method
        As in `build_tree`.
    replicates
        How many times to draw the sites with replacement and build a tree, with its ties broken
        at random. Each takes about as long as the tree itself.

    Returns
    -------
    Tree

    Examples
    --------
    >>> import numpy as np
    >>> import phylohac as ph
    >>> tree = ph.bootstrap(ph.example("primates-simulated"), "nj", 20)
    >>> float(np.nanmax(tree.support))
    100.0
    """
    check_request(method, options)
    check_bootstrap(replicates, options)
    loaded = load(alignment, options)
    with located(loaded.name):
        sequences = resamplable(loaded.content, replicates)
        tree = tree_from(loaded, method, options)
        if method is None:
            note_no_clock(tree, sequences)
        return bootstrapped(tree, sequences, replicates, options)
