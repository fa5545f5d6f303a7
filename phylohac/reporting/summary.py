"""The page's tables: the methods side by side, and the clades."""

from typing import NamedTuple

import numpy as np

from phylohac.analyse.compare.conflicts import RECOVERED, STATUSES
from phylohac.analyse.compare.ranking import Ranking
from phylohac.analyse.compare.recovery import NOT_JUDGED
from phylohac.analyse.compare.verdict import group_word
from phylohac.analyse.numerals import figure
from phylohac.draw.comparison_report import comparison_text
from phylohac.draw.ranking_sections import DIFFERENCES, differences, on_judging
from phylohac.draw.sections import Section, Table, as_text
from phylohac.errors import counted
from phylohac.reporting.contents import Contents
from phylohac.reporting.verdict import verdict_on_trees

ALL_CLADES_UP_TO = 25
MOST_CLADES = 15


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
    footnotes: list[str]


def methods_table(contents: Contents) -> Table:
    """A row for each view, in their order."""
    views, comparison = contents.views, contents.comparison
    if isinstance(comparison, Ranking):
        header, cells = list(DIFFERENCES), list(map(differences, comparison))
    else:
        header = [f"RF to {view.method or view.in_prose}" for view in views]
        cells = [
            ["" if at == own else figure(count) for at, count in enumerate(row)]
            for own, row in enumerate(comparison.to_numpy().tolist())
        ]
    rows = [[view.title, *row, view.fit_in_text] for view, row in zip(views, cells, strict=True)]
    table = Table(["Tree", *header, "Cophenetic r"], rows, "<" + ">" * (len(header) + 1))
    return table.without_empty_columns()


def comparison_in_text(contents: Contents) -> str:
    """For a terminal."""
    if isinstance(contents.comparison, Ranking):
        return comparison_text(contents.comparison)
    return as_text([Section(verdict_on_trees(contents).headline, [methods_table(contents)])])


def clade_table(contents: Contents) -> Clades | None:
    """Every clade of a small tree; of a large one, those that the fewest trees recover."""
    ranking = contents.clades
    if not (ranking and (recovery := ranking.recovery) and recovery.status.size):
        return None
    side, status = recovery
    word, total = group_word(side), len(side.nodes)
    judged = recovery.decisive
    lacking = judged - recovery.trees_with(RECOVERED)
    has_reference = ranking is contents.comparison
    whose = "the reference" if has_reference else contents.views[0].the_tree
    others = "every tree" if len(ranking) > 1 else contents.views[-1].the_tree
    if len(ranking) > 1 and judged.min() < len(ranking):
        others += " that can judge"
    if (taxa := len(side.tree)) < max(len(each.ledger.reference_names) for each in ranking):
        whose += f", pruned to the {taxa:,} taxa that are compared"
    agreed, missed = np.count_nonzero((lacking == 0) & (judged > 0)), np.count_nonzero(lacking)
    verb = "is" if agreed == 1 else "are"
    lead = f"Of the {counted(total, word)} in {whose}, {agreed:,} {verb} also in {others}."
    columns = np.arange(total)
    if total > ALL_CLADES_UP_TO:
        columns = np.lexsort([-side.weight[side.nodes], -lacking])[: min(MOST_CLADES, missed)]
        if len(columns) < missed:
            lead += f" These are the {len(columns)} that the most trees lack."
        elif missed:
            lead += " These are the ones that a tree lacks."
    clades = [recovery.clade(column) for column in columns.tolist()]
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
    return Clades(word, lead, trees, rows, on_judging(ranking, columns))
