"""A species tree from gene trees, by ASTRID (Vachaspati and Warnow 2015).

Two taxa are as far apart as the mean number of branches between them, over the unrooted gene
trees that hold both. The species tree is the balanced minimum evolution tree of those distances.
"""

from collections.abc import Sequence

import numpy as np

from phylohac.build.methods import build
from phylohac.errors import InputError, counted, listing, muted, note, recorded
from phylohac.model.condensed import empty_condensed, row_after
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.pooling import GeneTaxa
from phylohac.model.tree import Tree
from phylohac.model.units import UNKNOWN_UNITS
from phylohac.model.walk import depths
from phylohac.runtime.arrays import Ints
from phylohac.runtime.kernels import kernel, prepared
from phylohac.runtime.memory import require_memory
from phylohac.runtime.progress import stage

FEWEST_TAXA = 3
ONE_GENE = 1 << 40
"""One number tallies a pair: its genes in the high bits, and their branches in the low."""
MOST_GENES = 8_000_000


def species_tree(genes: Sequence[Tree], pool: GeneTaxa) -> Tree:
    """The unrooted tree, without lengths. `pool` holds the genes' taxa."""
    if len({gene.weight for gene in genes}) > 1:
        raise InputError(
            "each gene counts once, but these trees have weights, as a summary of one gene's "
            "chain has.\nGive one tree for each gene, such as its consensus."
        )
    if len(pool.names) < FEWEST_TAXA:
        raise InputError(
            f"a species tree needs {FEWEST_TAXA} taxa, but there are only {listing(pool.names)}."
        )
    if len(genes) > MOST_GENES:
        raise InputError(f"the limit is {MOST_GENES:,} genes, but there are {len(genes):,}.")
    if len(genes) == 1:
        note(
            "one-gene",
            "there is only one gene, so this is its tree, and its support means nothing.\n"
            "Give a file for each gene's alignment, or a file of many trees.",
        )
    distances = mean_branch_counts(genes, pool)
    with muted("negative-branches", "tie"), recorded() as notes:
        tree = build(distances, "bme")
    if any(each.code == "tie" for each in notes):
        note("tie", "the genes may fit several trees equally well; the ties were broken by name.")
    no_length = np.full(len(tree.parent), np.nan)
    return tree.changed(length=no_length, name="species tree", method=None, units=UNKNOWN_UNITS)


def mean_branch_counts(genes: Sequence[Tree], pool: GeneTaxa) -> DistanceMatrix:
    """Each gene takes time quadratic in its number of taxa."""
    n = len(pool.names)
    require_memory(12 * n * n, f"counting the branches between {n:,} taxa")
    tally = np.zeros((n, n), np.int64)
    add = prepared(_add_paths, 2 * sum(len(gene) ** 2 for gene in genes))
    with stage("Counting branches", len(genes)) as advance:
        for gene, places in zip(genes, pool.places, strict=True):
            add(places[gene.walk.tip_order], *_twice_the_depths(gene), tally)
            advance(1)
    packed, strangers = empty_condensed(n), {}
    for taxon in range(n):
        held, branches = np.divmod(tally[taxon] + tally[:, taxon], ONE_GENE)
        held[taxon] = 1
        if held.all():
            row_after(packed, n, taxon)[:] = branches[taxon + 1 :] / held[taxon + 1 :]
        else:
            strangers[taxon] = int((held == 0).sum()), int(held.argmin())
    if strangers:
        raise _never_together(strangers, pool.names)
    return DistanceMatrix.from_packed(packed, pool.names, np.arange(n))


def _twice_the_depths(gene: Tree) -> tuple[Ints, Ints]:
    """In branches: of the tips from left to right, and of where each meets the one before it.

    A node with one child adds no branch. A root with two lies halfway along one, hence the twice.
    """
    walk, above = gene.walk, gene.parent[:-1]
    children = np.diff(walk.child_start)
    depth = 2 * depths(gene.parent, (children != 1).astype(np.float64)).astype(np.int64)
    top = walk.size.argmax()
    depth[top] += children[top] == 2
    meeting, later = np.zeros(len(gene), np.int64), walk.first[:-1] > walk.first[above]
    meeting[walk.first[:-1][later]] = depth[above[later]]
    return depth[walk.tip_order], meeting


def _never_together(strangers: dict[int, tuple[int, int]], names: Sequence[str]) -> InputError:
    """`strangers` has, for a taxon, how many others it never meets, and the first of those."""
    worst = sorted(strangers, key=lambda taxon: -strangers[taxon][0])
    pairs = dict.fromkeys(tuple(sorted([taxon, strangers[taxon][1]])) for taxon in worst)
    total = sum(count for count, _ in strangers.values()) // 2
    shown = "; ".join(f"{names[one]} and {names[other]}" for one, other in list(pairs)[:3])
    most = f"\nThe most involve {listing([f'{names[t]} ({strangers[t][0]:,})' for t in worst], 3)}."
    return InputError(
        f"every two taxa need a gene in common, but {counted(total, 'pair has', 'pairs have')} "
        f"none{', such as' if total > min(len(pairs), 3) else ':'} {shown}.{most * (total > 1)}\n"
        "Leave out one of each pair with --exclude. If the genes name one taxon differently, "
        "use --name-pattern or --map."
    )


@kernel
def _add_paths(taxa: Ints, depth: Ints, meeting: Ints, tally: Ints) -> None:
    """Two tips meet at the shallowest of the meetings between them."""
    for left in range(len(taxa)):
        row, own = tally[taxa[left]], depth[left]
        met = own
        for right in range(left + 1, len(taxa)):
            at = np.uint64(right)
            met = min(met, meeting[at])
            row[np.uint64(taxa[at])] += ONE_GENE + ((own + depth[at]) >> 1) - met
