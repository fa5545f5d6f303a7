"""A tree with support from resampled alignments."""

from contextlib import nullcontext
from typing import Unpack

from phylohac.analyse.check.clock import note_no_clock
from phylohac.analyse.treesets.bootstrap import bootstrapped, check_bootstrap, resamplable
from phylohac.errors import UsageError, located
from phylohac.formats.extensions import TREE_FORMATS, format_for
from phylohac.formats.output import Destination, require_separate, writing
from phylohac.inputs.loading import files_among, load
from phylohac.inputs.trees import check_request, tree_from
from phylohac.model.tree import Tree
from phylohac.options import BootstrapOptions, Data, Method
from phylohac.runtime.calls import public

# What the extension of a Newick file may stand for.
NEWICK = ("newick", "text")


@public
def bootstrap(
    alignment: Data,
    method: Method = None,
    replicates: int = 100,
    *,
    save_replicates: Destination | None = None,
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
    save_replicates
        A path or an open text file for the replicates' trees, as Newick, one a line.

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
    if save_replicates is not None:
        require_separate([save_replicates], files_among([alignment], options))
        if (named := format_for(TREE_FORMATS, save_replicates, None, "newick").name) not in NEWICK:
            raise UsageError(f"--save-replicates writes Newick, not {named}.\nName the file .nwk.")
    loaded = load(alignment, options)
    with located(loaded.name):
        sequences = resamplable(loaded.content, replicates)
        tree = tree_from(loaded, method, options)
        if method is None:
            note_no_clock(tree, sequences)
        with nullcontext() if save_replicates is None else writing(save_replicates) as file:
            return bootstrapped(tree, sequences, replicates, options, file)
