"""The page's words and tables: the verdict, the methods side by side, and the clades."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phylohac.analyse.compare.conflicts import RECOVERED, STATUSES
from phylohac.analyse.compare.ranking import NOT_JUDGED, Ranking
from phylohac.analyse.compare.verdict import group_word
from phylohac.analyse.numerals import figure, share
from phylohac.draw.comparison_report import comparison_text
from phylohac.draw.comparison_sections import taxa_lines
from phylohac.draw.sections import Section, Table, as_text
from phylohac.errors import counted, listing
from phylohac.model.matrix import DistanceMatrix
from phylohac.reporting.contents import Contents, View

MOST_VERDICTS = 3
ALL_CLADES_UP_TO = 25
MOST_CLADES = 15


class Verdict(NamedTuple):
    headline: str
    lines: list[tuple[str, str]]
    """What each is about, and what it says."""


class CladeRow(NamedTuple):
    description: str
    size: str
    support: str
    statuses: list[str]
    """For each tree; empty where it cannot judge."""


class Clades(NamedTuple):
    word: str
    lead: str
    trees: list[str]
    rows: list[CladeRow]


def verdict(contents: Contents) -> Verdict:
    views, comparison = contents.views, contents.comparison
    if isinstance(comparison, Ranking):
        headline, lines = _closest(views, comparison), list(_verdicts(views, comparison))
    else:
        headline, lines = _agreement(views, comparison)
    if contents.checkup:
        lines.append(("The distances", contents.checkup.advice[0]))
    return Verdict(headline, lines)


def _closest(views: list[View], ranking: Ranking) -> str:
    best = [view for view, rank in zip(views, ranking.ranks, strict=True) if rank == 1]
    first, one = ranking[ranking.closest_first[0]], len(best) == 1
    everyone = len(best) == len(views) > 1
    who = "Every tree" if everyone else _titles(best)
    if not first.rf:
        return f"{who} {'matches' if one or everyone else 'match'} the reference, unrooted."
    gap = f"{first.rf:,} of {counted(first.rf_max, 'split')}"
    if len(best) == len(views):
        return f"{who} differs from the reference in {gap}."
    return f"{who} {'comes' if one else 'come'} closest to the reference: {gap} differ."


def _verdicts(views: list[View], ranking: Ranking) -> Iterator[tuple[str, str]]:
    sharing = defaultdict(list)
    for at in ranking.closest_first:
        sharing[ranking[at].verdict].append(views[at])
    yield from [(_titles(alike), text) for text, alike in sharing.items()][:MOST_VERDICTS]
    fewest = min(ranking, key=lambda comparison: comparison.shared_taxa)
    if fewest.only_in_tree or fewest.only_in_reference or fewest.ledger.respelled:
        yield "Taxa", " ".join(taxa_lines(fewest))


def _agreement(views: list[View], rf: DistanceMatrix) -> tuple[str, list[tuple[str, str]]]:
    lines = []
    if len(views) == 1:
        headline = "One tree, with no reference to compare it with."
    elif not rf.packed.any():
        headline = "The trees are all the same, unrooted."
    else:
        pairs = np.transpose(np.triu_indices(len(views), 1))
        counts = rf.to_numpy()[*pairs.T]
        least, most = figure(counts.min()), counted(int(counts.max()), "split")
        span = most if counts.min() == counts.max() else f"{least} to {most}"
        headline = f"The trees differ from each other in {span}."
        ends = {"Most alike": counts.argmin(), "Least alike": counts.argmax()}
        lines = [
            (title, f"{_titles([views[at] for at in pairs[end]])} (RF {figure(counts[end])}).")
            for title, end in ends.items()
            if counts.min() < counts.max()
        ]
    fitted = [view for view in views if view.fit is not None]
    if len(fitted) > 1:
        best = _fit(max(fitted, key=lambda view: view.fit or 0))
        who = _titles([view for view in fitted if _fit(view) == best])
        lines.append(("Closest to the distances", f"{who} (cophenetic r {best})."))
    return headline, lines


def _titles(views: list[View]) -> str:
    return listing([views[0].title, *(view.in_prose for view in views[1:])], len(views))


def _fit(view: View) -> str:
    return "" if view.fit is None else f"{view.fit:.4f}"


def methods_table(contents: Contents) -> Table:
    """A row for each view, in their order."""
    views, comparison = contents.views, contents.comparison
    if isinstance(comparison, Ranking):
        header = ["RF", "Rooted RF", "Quartets differ"]
        cells = [
            [
                f"{c.rf:,} of\xa0{c.rf_max:,}",
                f"{c.rooted_rf:,} of\xa0{c.rooted_rf_max:,}" if c.rooted else "",
                share(c.quartets.different, c.quartets.total) if c.quartets else "",
            ]
            for c in comparison
        ]
    else:
        header = [f"RF to {view.tree.name}" for view in views]
        cells = [
            ["" if at == own else figure(count) for at, count in enumerate(row)]
            for own, row in enumerate(comparison.to_numpy().tolist())
        ]
    rows = [[view.title, *row, _fit(view)] for view, row in zip(views, cells, strict=True)]
    table = Table(["Tree", *header, "Cophenetic r"], rows, "<" + ">" * (len(header) + 1))
    return table.without_empty_columns()


def comparison_in_text(contents: Contents) -> str:
    """For a terminal."""
    if isinstance(contents.comparison, Ranking):
        return comparison_text(contents.comparison)
    return as_text([Section(verdict(contents).headline, [methods_table(contents)])])


def clade_table(contents: Contents) -> Clades | None:
    """Every clade of a small tree; of a large one, those that the fewest trees recover."""
    ranking = contents.clades
    if not (ranking and (recovery := ranking.recovery) and recovery.status.size):
        return None
    side, status = recovery
    word, total = group_word(side), len(side.nodes)
    lacking = len(ranking) - recovery.trees_with(NOT_JUDGED) - recovery.trees_with(RECOVERED)
    has_reference = ranking is contents.comparison
    whose = "the reference" if has_reference else f"the {contents.views[0].in_prose} tree"
    others = "every tree" if len(ranking) > 1 else f"the {contents.views[-1].in_prose} tree"
    agreed = np.count_nonzero(lacking == 0)
    verb = "is" if agreed == 1 else "are"
    lead = f"Of the {counted(total, word)} in {whose}, {agreed:,} {verb} also in {others}."
    columns = list(range(total))
    if total > ALL_CLADES_UP_TO:
        worst = np.lexsort([-side.weight[side.nodes], -lacking])
        columns = worst[: min(MOST_CLADES, total - agreed)].tolist()
        if len(columns) < total - agreed:
            lead += f" These are the {len(columns)} that the most trees lack."
        elif columns:
            lead += " These are the rest."
    clades = [recovery.clade(column) for column in columns]
    rows = [
        CladeRow(
            clade.description,
            figure(clade.size),
            figure(clade.support),
            ["" if code == NOT_JUDGED else STATUSES[code] for code in status[:, column].tolist()],
        )
        for column, clade in zip(columns, clades, strict=True)
    ]
    trees = [view.title for view in contents.views[-len(ranking) :]]
    return Clades(word, lead, trees, rows)
