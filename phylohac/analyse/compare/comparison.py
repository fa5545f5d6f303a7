"""Compare trees with a reference."""

from collections.abc import Sequence

from phylohac.analyse.compare.ranking import Ranking
from phylohac.analyse.compare.result import QUADRATIC_BY_DEFAULT, Comparison
from phylohac.analyse.compare.taxa import in_name_order
from phylohac.errors import counted, listing, note
from phylohac.inputs.trees import Fitted
from phylohac.model.editing import evidence_in
from phylohac.model.tree import Tree
from phylohac.options import CompareOptions
from phylohac.runtime.settings import running


def ranked(fitted: Sequence[Fitted], reference: Tree, options: CompareOptions) -> Ranking:
    comparisons = compare_each(fitted, reference, options)
    note_costly_measures(comparisons)
    return Ranking(comparisons)


def compare_each(
    fitted: Sequence[Fitted], reference: Tree, options: CompareOptions
) -> list[Comparison]:
    """Compare each tree, which comes with its distances or None, and note once what is left out."""
    given = [*(tree for tree, _ in fitted), reference]
    *trees, reference = evidence_in(given, options.get("collapse"), options.get("keep_zero", False))
    # Each keeps these settings for its later work. Several share one progress bar, the ranking's.
    with running(progress=None if len(trees) == 1 else False):
        comparisons = [
            Comparison(tree, reference, whole, options.get("all_measures", False))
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
