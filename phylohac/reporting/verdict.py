"""What the page says first: the clusters that were asked for, and how the trees compare."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phylohac.analyse.clusters.cut import Cut
from phylohac.analyse.compare.ranking import Ranking
from phylohac.analyse.numerals import figure
from phylohac.draw.comparison_sections import taxa_lines
from phylohac.errors import counted, listing
from phylohac.formats.numbers import format_number
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import loose_spelling
from phylohac.reporting.contents import Contents, View

MOST_VERDICTS = 3

Line = tuple[str, str]
"""What it is about, and what it says."""


class Verdict(NamedTuple):
    headline: str
    lines: list[Line]
    folded: list[Line]
    """On the trees that are farthest from the reference."""


def verdict(contents: Contents) -> Verdict:
    """Someone who gives a threshold asks about clusters, and not which tree suits the data."""
    on_trees, first = verdict_on_trees(contents), contents.views[0]
    if not first.threshold_cuts:
        advice = [("The distances", contents.checkup.advice[0])] if contents.checkup else []
        return on_trees._replace(lines=on_trees.lines + advice)
    cut = first.threshold_cuts[0]
    headline = f"At {_threshold(first, cut)}, {first.the_tree} has {counted(cut.k, 'cluster')}."
    lines = list(_on_clusters(contents.views))
    if first.comparison:
        lines += [("The trees", on_trees.headline)]
    if isinstance(contents.comparison, Ranking):
        lines += on_trees.lines
    return Verdict(headline, lines, on_trees.folded)


def advice_for(contents: Contents) -> tuple[str, ...]:
    """Single linkage at a threshold defines the clusters, so no other method would do better."""
    first, advice = contents.views[0], contents.checkup.advice if contents.checkup else ()
    return advice[1:] if first.method == "single" and first.threshold_cuts else advice


def _threshold(view: View, cut: Cut) -> str:
    return f"{format_number(cut.line)} {view.tree.units.name}".rstrip()


def _on_clusters(views: list[View]) -> Iterator[Line]:
    first, *others = views
    for cut in first.threshold_cuts:
        rivals = [
            f"{view.in_prose} gives {theirs.k:,}"
            for view in others
            for theirs in view.threshold_cuts
            if theirs.threshold == cut.threshold
        ]
        elsewhere = f" By comparison, {listing(rivals, len(rivals))}." if rivals else ""
        yield f"{counted(cut.k, 'cluster')} at {_threshold(first, cut)}", _sizes(cut) + elsewhere


def _sizes(cut: Cut) -> str:
    sizes = np.bincount(cut.labels)
    lone, several = int((sizes == 1).sum()), sizes[sizes > 1]
    if not len(several):
        return "Every taxon is alone."
    least, most = f"{several.min():,}", f"{several.max():,}"
    span = most if least == most else f"{least} to {most}"
    groups = f"{len(several):,} {'holds' if len(several) == 1 else 'hold'} {span} taxa"
    return f"{groups}, and {counted(lone, 'taxon is', 'taxa are')} alone." if lone else f"{groups}."


def verdict_on_trees(contents: Contents) -> Verdict:
    views, comparison = contents.views, contents.comparison
    if not isinstance(comparison, Ranking):
        return _agreement(views, comparison)
    sharing = defaultdict(list)
    for at in comparison.closest_first:
        sharing[comparison[at].verdict].append(views[at])
    verdicts = [(_titles(alike), text) for text, alike in sharing.items()]
    lines = verdicts[:MOST_VERDICTS]
    fewest = min(comparison, key=lambda each: each.shared_taxa)
    if fewest.only_in_tree or fewest.only_in_reference or fewest.ledger.respelled:
        lines.append(("Taxa", " ".join(taxa_lines(fewest))))
    return Verdict(_closest(views, comparison), lines, verdicts[MOST_VERDICTS:])


def _closest(views: list[View], ranking: Ranking) -> str:
    best = [at for at, rank in enumerate(ranking.ranks) if rank == 1]
    first, one = ranking[ranking.closest_first[0]], len(best) == 1
    everyone = len(best) == len(views) > 1
    who = "Every tree" if everyone else _titles([views[at] for at in best])
    scope = _scope(
        {
            (c.shared_taxa, c.shared_taxa + len(c.only_in_tree) + len(c.only_in_reference))
            for c in (ranking[at] for at in best)
        }
    )
    if not first.rf:
        return f"{who} {'matches' if one or everyone else 'match'} the reference, unrooted{scope}."
    gap = f"{first.rf:,} of {counted(first.rf_max, 'split')}"
    if any(ranking[at].rf != first.rf for at in best):
        gap = f"{first.normalised_rf:.0%} of the splits"
    if len(best) == len(views):
        return f"{who} differs from the reference in {gap}{scope}."
    return f"{who} {'comes' if one else 'come'} closest to the reference: {gap} differ{scope}."


def _scope(counts: set[tuple[int, int]]) -> str:
    """A clause for comparisons that leave taxa out. Each gives its shared taxa and all its taxa."""
    shared, total = min(counts, key=lambda pair: (pair[0] / pair[1], pair))
    if shared == total:
        return ""
    few = "as few as " * (len(counts) > 1)
    return f", on the shared taxa alone ({few}{shared:,} of {total:,})"


def _agreement(views: list[View], rf: DistanceMatrix) -> Verdict:
    lines, taxa = [], [set(map(loose_spelling, view.tree.names)) for view in views]
    scope = _scope({(len(set.intersection(*taxa)), len(set.union(*taxa)))})
    if len(views) == 1:
        headline = "One tree, with no reference to compare it with."
    elif not rf.packed.any():
        headline = f"The trees are all the same, unrooted{scope}."
    else:
        pairs = np.transpose(np.triu_indices(len(views), 1))
        counts = rf.to_numpy()[*pairs.T]
        least, most = figure(counts.min()), counted(int(counts.max()), "split")
        span = most if counts.min() == counts.max() else f"{least} to {most}"
        headline = f"The trees differ from each other in {span}{scope}."
        ends = {"Most alike": counts.argmin(), "Least alike": counts.argmax()}
        lines = [
            (title, f"{_titles([views[at] for at in pairs[end]])} (RF {figure(counts[end])}).")
            for title, end in ends.items()
            if counts.min() < counts.max()
        ]
    fitted = [view for view in views if view.fit is not None]
    if len(fitted) > 1:
        best = max(fitted, key=lambda view: view.fit or 0).fit_in_text
        who = _titles([view for view in fitted if view.fit_in_text == best])
        lines.append(("Closest to the distances", f"{who} (cophenetic r {best})."))
    return Verdict(headline, lines, [])


def _titles(views: list[View]) -> str:
    return listing([views[0].title, *(view.in_prose for view in views[1:])], len(views))
