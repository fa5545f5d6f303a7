"""What the report on several trees says: the closest first, and the clades that fare worst."""

from collections import defaultdict

import numpy as np

from phylohac.analyse.compare.conflicts import CONTRADICTED, RECOVERED, UNRESOLVED
from phylohac.analyse.compare.ranking import Ranking
from phylohac.analyse.compare.recovery import Recovery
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
from phylohac.runtime.arrays import Bools, Ints

MOST_TREES = 12
BEST_OF_MANY = 5
MOST_VERDICTS = 5
MOST_CLADES = 10
MOST_CLADES_OF_MANY = 25
MOST_NAMED_TREES = 4
DIFFERENCES = "RF", "Rooted RF", "Quartets differ"


def ranking_sections(ranking: Ranking) -> list[Section]:
    """Of a few trees the question is which is best; of many, how often each clade is found."""
    if len(ranking) == 1:
        return pair_sections(ranking[0])
    are_many = len(ranking) > MOST_TREES
    shown = ranking.closest_first[: BEST_OF_MANY if are_many else None]
    title = f"{counted(len(ranking), 'tree')} against {reference_name(ranking[0])}, closest first"
    ranks = Section(title, [_table(ranking, shown), *_footnotes(ranking, len(shown))])
    clades = [_clades(ranking, ranking.recovery)] if ranking.recovery.status.size else []
    if are_many:
        return [*clades, ranks, _taxa(ranking)]
    return [ranks, *_verdicts([ranking[at] for at in shown]), _taxa(ranking), *clades]


def differences(c: Comparison) -> list[str]:
    """A tree's cells under `DIFFERENCES`."""
    return [
        f"{c.rf:,} of {c.rf_max:,}",
        f"{c.rooted_rf:,} of {c.rooted_rf_max:,}" if c.rooted else "",
        share(c.quartets.different, c.quartets.total) if c.quartets else "",
    ]


def _table(ranking: Ranking, shown: list[int]) -> Table:
    uneven = len({comparison.shared_taxa for comparison in ranking}) > 1

    def row(at: int) -> list[str]:
        c = ranking[at]
        return [
            figure(ranking.ranks[at]),
            c.name,
            figure(c.shared_taxa) if uneven else "",
            *differences(c),
            figure(c.branch_score),
            "" if c.cophenetic_r is None else f"{c.cophenetic_r:.4f}",
        ]

    rows = ranking.gather("Comparing", row, shown)
    header = "Rank", "Tree", "Taxa", *DIFFERENCES, "Branch score", "Cophenetic r"
    return Table(header, rows, "><>>>>>>")


def _footnotes(ranking: Ranking, shown: int) -> list[str]:
    lines = left_out_lines(max(ranking, key=lambda comparison: comparison.shared_taxa))
    if len(ranking) > shown:
        least, middle, most = map(figure, np.percentile([c.rf for c in ranking], [0, 50, 100]))
        lines.insert(
            0,
            f"... and {len(ranking) - shown:,} more; --format tsv has them all. "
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
    name = f"tree {fewest.name}" if fewest.name.isdigit() else fewest.name
    lines = [
        "The trees differ in their taxa. Each is compared on those that it shares with the "
        f"reference; {name} shares the fewest:",
        *taxa_lines(fewest, name),
    ]
    return Section("Taxa", lines)


def _clades(ranking: Ranking, recovery: Recovery) -> Section:
    side, status = recovery
    word, recovered, judged = group_word(side), recovery.trees_with(RECOVERED), recovery.decisive
    missed, are_many = np.flatnonzero(recovered < judged), len(ranking) > MOST_TREES
    found = 2 * recovered > judged if are_many else (recovered == judged) & (judged > 0)
    trees = f" in {len(ranking):,} trees" * are_many
    title = (
        f"The reference's {counted(len(side.nodes), word)}{trees}: {found.sum():,} recovered by "
        + ("most trees" if are_many else "every tree")
        + " that can decide them" * _are_uneven(ranking)
    )
    columns = np.arange(len(side.nodes))
    if len(columns) > (MOST_CLADES_OF_MANY if are_many else ALL_CLADES_UP_TO):
        worst = np.lexsort([-side.weight[side.nodes[missed]], recovered[missed] / judged[missed]])
        columns = missed[worst][: MOST_CLADES_OF_MANY if are_many else MOST_CLADES]
    rows = [
        [
            (clade := recovery.clade(column)).description,
            figure(clade.size),
            figure(clade.support),
            f"{recovered[column]:,} of {judged[column]:,}",
            share(recovered[column], judged[column]) if are_many and judged[column] else "",
            *(_who(ranking, status[:, column] == code) for code in (CONTRADICTED, UNRESOLVED)),
        ]
        for column in columns.tolist()
    ]
    header = word.capitalize(), "Taxa", "Support", "Recovered", "Share", "Contradicted by"
    table = Table([*header, "Unresolved in"], rows, "<>>>>>>" if are_many else "<>>>><<")
    parts: list[str | Table] = [table] if rows else []
    if (hidden := len(np.setdiff1d(missed, columns))) > 0:
        parts.append(
            f"These fare worst. Some tree lacks {hidden:,} more; --format json has them all."
        )
    return Section(title, [*parts, *on_judging(ranking, columns)])


def _are_uneven(ranking: Ranking) -> bool:
    return any(comparison.shared_taxa < len(ranking.recovery.side.tree) for comparison in ranking)


def on_judging(ranking: Ranking, columns: Ints) -> list[str]:
    """Why not every tree judges these clades of the reference, if that is so."""
    word, judged = group_word(ranking.recovery.side), ranking.recovery.decisive
    if _are_uneven(ranking):
        return [
            f"Each {word} is counted over the trees that have a taxon from every subtree next to "
            "its branch." + (f" For {never:,}, none has." if (never := (judged == 0).sum()) else "")
        ]
    is_partial = bool((judged[columns] < len(ranking)).any())
    return ["Only rooted trees can judge a clade of all the taxa but one."] * is_partial


def _who(ranking: Ranking, chosen: Bools) -> str:
    trees = np.flatnonzero(chosen).tolist()
    if len(ranking) > MOST_TREES:
        return f"{len(trees):,}" if trees else ""
    if len(trees) == len(ranking):
        return "all"
    if len(trees) > MOST_NAMED_TREES:
        return counted(len(trees), "tree")
    return ", ".join(ranking[at].name for at in trees)
