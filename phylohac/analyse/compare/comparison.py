"""Compare trees with a reference."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from phylohac.analyse.compare.result import QUADRATIC_BY_DEFAULT, Comparison
from phylohac.analyse.compare.taxa import NameMap, in_name_order, read_renames
from phylohac.analyse.paths import as_matrix
from phylohac.errors import counted, listing, note
from phylohac.formats.interop import as_tree
from phylohac.model.editing import evidence_in
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tree import Tree
from phylohac.runtime.settings import Progress, running


@dataclass(frozen=True)
class CompareOptions:
    """As `compare` explains them."""

    map: NameMap | None = None
    collapse: float | None = None
    keep_zero: bool = False
    all_measures: bool = False


def compare(
    tree: Tree,
    reference: Tree,
    distances: DistanceMatrix | None = None,
    *,
    map: NameMap | None = None,
    rooted: bool | None = None,
    collapse: float | None = None,
    keep_zero: bool = False,
    all_measures: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """What differs between two trees on the taxa that they share, and by how much.

    The Robinson-Foulds measures take linear time; the clades, rogue taxa and verdict, n log n.
    The path difference, quartets and triplets are quadratic, and are None above 5,000 taxa.

    Parameters
    ----------
    tree, reference
        Trees of ours, of ete3 or of Biopython.
    distances
        Those that `tree` was built from, for `cophenetic_r`.
    map
        Old names to new ones, or the path of a table with those two columns.
    rooted
        Take both trees as rooted, or as unrooted, whatever they say.
    collapse
        First contract the branches whose support, from 0 to 100, is below this.
    keep_zero
        Count inner branches of zero length, which are otherwise contracted.
    all_measures
        Compute the quadratic measures for up to 50,000 taxa.
    """
    tree, reference = (rooted_as(as_tree(thing), rooted) for thing in (tree, reference))
    distances = None if distances is None else as_matrix(distances)
    options = CompareOptions(map, collapse, keep_zero, all_measures)
    with running(threads, progress):
        comparisons = compare_each([(tree, distances)], reference, options)
    note_costly_measures(comparisons)
    return comparisons[0]


def rooted_as(tree: Tree, rooted: bool | None) -> Tree:
    return tree if rooted in (None, tree.rooted) else replace(tree, rooted=bool(rooted))


def compare_each(
    fitted: Sequence[tuple[Tree, DistanceMatrix | None]], reference: Tree, options: CompareOptions
) -> list[Comparison]:
    """Compare each tree, which comes with its distances or None, and note once what is left out."""
    given = [*(tree for tree, _ in fitted), reference]
    renames = read_renames(options.map, given)
    *trees, reference = evidence_in(given, options.collapse, options.keep_zero)
    # Each keeps these settings for its later work. Several share one progress bar, the ranking's.
    with running(progress=None if len(trees) == 1 else False):
        comparisons = [
            Comparison(tree, reference, renames, whole, options.all_measures)
            for tree, whole in zip(trees, fitted, strict=True)
        ]
    _note_omissions(comparisons)
    return comparisons


def _note_omissions(comparisons: Sequence[Comparison]) -> None:
    trees = "the tree" if len(comparisons) == 1 else "a tree"
    extra = {name for comparison in comparisons for name in comparison.only_in_tree}
    absent = {name for comparison in comparisons for name in comparison.only_in_reference}
    for names, lacking in (extra, "the reference"), (absent, trees):
        if names:
            note(
                "unshared-taxa",
                f"the comparison leaves out {counted(len(names), 'taxon', 'taxa')} that "
                f"{lacking} lacks: {listing(in_name_order(list(names)), 3)}.",
            )


def note_costly_measures(comparisons: Sequence[Comparison]) -> None:
    if any(comparison.left_out for comparison in comparisons):
        note(
            "costly-measures",
            f"above {QUADRATIC_BY_DEFAULT:,} taxa the path difference, quartets and triplets "
            "are left out; compare --all-measures computes them.",
            routine=True,
        )
