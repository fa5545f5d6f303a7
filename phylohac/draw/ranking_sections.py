"""What the report on several trees says: the closest first, and the clades that fare worst."""

from collections import defaultdict

import numpy as np

from phylohac.analyse.compare.conflicts import CONTRADICTED, RECOVERED, UNRESOLVED
from phylohac.analyse.compare.ranking import NOT_JUDGED, Ranking, Recovery
from phylohac.analyse.compare.result import Comparison
from phylohac.analyse.compare.verdict import group_word
from phylohac.analyse.numerals import figure, share
from phylohac.draw.comparison_sections import (
    ALL_CLADES_UP_TO,
    left_out_lines,
    pair_sections,
    reference_name,
    taxa_lines,
)
from phylohac.draw.sections import Section, Table
from phylohac.errors import counted, listing
from phylohac.runtime.arrays import Bools

MOST_TREES = 12
MOST_VERDICTS = 5
MOST_CLADES = 10
MOST_NAMED_TREES = 4


def ranking_sections(ranking: Ranking) -> list[Section]:
    if len(ranking) == 1:
        return pair_sections(ranking[0])
    shown = ranking.closest_first[:MOST_TREES]
    title = f"{counted(len(ranking), 'tree')} against {reference_name(ranking[0])}, closest first"
    sections = [
        Section(title, [_table(ranking, shown), *_footnotes(ranking)]),
        *_verdicts([ranking[at] for at in shown]),
        _taxa(ranking),
    ]
    if ranking.recovery and ranking.recovery.status.size:
        sections.append(_clades(ranking, ranking.recovery))
    return sections


def _table(ranking: Ranking, shown: list[int]) -> Table:
    uneven = len({comparison.shared_taxa for comparison in ranking}) > 1

    def row(at: int) -> list[str]:
        c = ranking[at]
        return [
            figure(ranking.ranks[at]),
            c.name,
            figure(c.shared_taxa) if uneven else "",
            f"{c.rf:,} of {c.rf_max:,}",
            f"{c.rooted_rf:,} of {c.rooted_rf_max:,}" if c.rooted else "",
            share(c.quartets.different, c.quartets.total) if c.quartets else "",
            figure(c.branch_score),
            "" if c.cophenetic_r is None else f"{c.cophenetic_r:.4f}",
        ]

    rows = ranking.gather("Comparing", row, shown)
    header = "Rank", "Tree", "Taxa", "RF", "Rooted RF", "Quartets differ", "Branch score"
    return Table([*header, "Cophenetic r"], rows, "><>>>>>>")


def _footnotes(ranking: Ranking) -> list[str]:
    lines = list(left_out_lines(max(ranking, key=lambda comparison: comparison.shared_taxa)))
    if len(ranking) > MOST_TREES:
        least, middle, most = map(figure, np.percentile([c.rf for c in ranking], [0, 50, 100]))
        lines.insert(
            0,
            f"... and {len(ranking) - MOST_TREES:,} more; --format tsv has them all. "
            f"RF runs from {least} to {most}, with a median of {middle}.",
        )
    return lines


def _verdicts(comparisons: list[Comparison]) -> list[Section]:
    """Trees with the same verdict share it."""
    names = defaultdict(list)
    for comparison in comparisons:
        names[comparison.verdict].append(comparison.name)
    return [
        Section(f"Verdict on {listing(trees, 8)}", [verdict])
        for verdict, trees in list(names.items())[:MOST_VERDICTS]
    ]


def _taxa(ranking: Ranking) -> Section:
    first = ranking[0]
    if all(set(c.ledger.tree_names) == set(first.ledger.tree_names) for c in ranking):
        return Section("Taxa", list(taxa_lines(first, "the trees")))
    fewest = min(ranking, key=lambda c: (c.shared_taxa, -len(c.only_in_tree)))
    lines = [
        "The trees differ in their taxa. Each is compared on those that it shares with the "
        f"reference; {fewest.name} shares the fewest:",
        *taxa_lines(fewest, fewest.name),
    ]
    return Section("Taxa", lines)


def _clades(ranking: Ranking, recovery: Recovery) -> Section:
    side, status = recovery
    word, recovered = group_word(side), recovery.trees_with(RECOVERED)
    judged = len(ranking) - recovery.trees_with(NOT_JUDGED)
    missed = np.flatnonzero(recovered < judged)
    title = (
        f"The reference's {counted(len(side.nodes), word)}: "
        f"{len(side.nodes) - len(missed):,} recovered by every tree"
    )
    columns = np.arange(len(side.nodes))
    if len(columns) > ALL_CLADES_UP_TO:
        weight = side.weight[side.nodes[missed]]
        columns = missed[np.lexsort([-weight, (recovered / judged)[missed]])][:MOST_CLADES]
    rows = [
        [
            (clade := recovery.clade(column)).description,
            figure(clade.size),
            figure(clade.support),
            f"{recovered[column]:,} of {judged[column]:,}",
            *(_who(ranking, status[:, column] == code) for code in (CONTRADICTED, UNRESOLVED)),
        ]
        for column in columns.tolist()
    ]
    header = word.capitalize(), "Taxa", "Support", "Recovered", "Contradicted by", "Unresolved in"
    parts: list[str | Table] = [Table(header, rows, "<>>><<")] if rows else []
    if (hidden := len(np.setdiff1d(missed, columns))) > 0:
        parts.append(f"... and {hidden:,} more that some tree lacks; --format json has them all.")
    if (judged[columns] < len(ranking)).any():
        parts.append("Only rooted trees can judge a clade of all the taxa but one.")
    if len(side.tree) < max(comparison.shared_taxa for comparison in ranking):
        parts.append(f"These are on the {len(side.tree):,} taxa that all the trees have.")
    return Section(title, parts)


def _who(ranking: Ranking, chosen: Bools) -> str:
    trees = np.flatnonzero(chosen).tolist()
    if len(trees) == len(ranking):
        return "all"
    if len(trees) > MOST_NAMED_TREES or (trees and len(ranking) > MOST_TREES):
        return counted(len(trees), "tree")
    return ", ".join(ranking[at].name for at in trees)
