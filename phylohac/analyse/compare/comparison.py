"""Compare trees with a reference."""

from collections.abc import Sequence

from phylohac.analyse.compare.ranking import Ranking
from phylohac.analyse.compare.result import Comparison
from phylohac.analyse.compare.taxa import (
    FEWEST_TAXA,
    Specimens,
    TooFewSharedError,
    merge_specimens,
)
from phylohac.errors import counted, listing, note
from phylohac.inputs.trees import Fitted
from phylohac.model.editing import evidence_in
from phylohac.model.names import in_name_order, match_names
from phylohac.model.tree import Tree
from phylohac.options import CompareOptions
from phylohac.runtime.settings import running


def ranked(
    fitted: Sequence[Fitted], reference: Tree, options: CompareOptions, specimens: Specimens = None
) -> Ranking:
    comparisons = compare_each(fitted, reference, options, specimens)
    note_costly_measures(comparisons)
    return Ranking(comparisons)


def compare_each(
    fitted: Sequence[Fitted], reference: Tree, options: CompareOptions, specimens: Specimens = None
) -> list[Comparison]:
    """Compare each tree, which comes with its distances or None, and note once what is left out."""
    given, scattered = merge_specimens([tree for tree, _ in fitted], specimens)
    collapse, keep_zero = options.get("collapse"), options.get("keep_zero", False)
    *trees, reference = evidence_in([*given, reference], collapse, keep_zero)
    all_measures, comparisons, refusals = options.get("all_measures", False), [], {}
    # Each keeps these settings for its later work. Several share one progress bar, the ranking's.
    with running(progress=None if len(trees) == 1 else False):
        for tree, whole, strays in zip(trees, fitted, scattered, strict=True):
            try:
                comparisons.append(Comparison(tree, reference, whole, all_measures, strays))
            except TooFewSharedError as error:
                if len(tree) >= FEWEST_TAXA and _shares_nothing(tree, reference):
                    raise
                refusals[tree.name] = error
    if not comparisons:
        raise next(iter(refusals.values()))
    if refusals:
        note(
            "small-trees",
            f"the comparison leaves out {counted(len(refusals), 'tree')} with fewer than "
            f"{FEWEST_TAXA} of the reference's taxa: {listing(list(refusals), 3)}.",
        )
    _note_omissions(comparisons)
    return comparisons


def _shares_nothing(tree: Tree, reference: Tree) -> bool:
    """Such a tree is no gene with few taxa, but one under other names."""
    return bool((match_names(tree.names, reference.names) < 0).all())


def _note_omissions(comparisons: Sequence[Comparison]) -> None:
    extra = {name for comparison in comparisons for name in comparison.only_in_tree}
    absent = set.intersection(*(set(comparison.only_in_reference) for comparison in comparisons))
    trees = "the tree lacks" if len(comparisons) == 1 else "no tree has"
    for names, lacking in (extra, "the reference lacks"), (absent, trees):
        if names:
            note(
                "unshared-taxa",
                f"the comparison leaves out {counted(len(names), 'taxon', 'taxa')} that "
                f"{lacking}: {listing(in_name_order(list(names)), 3)}.",
            )
    fewest, most = (f(comparison.shared_taxa for comparison in comparisons) for f in (min, max))
    if any(len(comparison.only_in_reference) > len(absent) for comparison in comparisons):
        taxa = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
        note(
            "uneven-taxa",
            f"the trees differ in their taxa, so each is compared on its own {taxa}.",
            routine=True,
        )


def note_costly_measures(comparisons: Sequence[Comparison]) -> None:
    for reason in dict.fromkeys(comparison.why_left_out for comparison in comparisons):
        if reason:
            note("costly-measures", reason[0].lower() + reason[1:], routine=True)
