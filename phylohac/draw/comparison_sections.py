"""What the report on one tree says. It stays short for large trees: the biggest things first."""

from collections.abc import Iterator

import numpy as np

from phylohac.analyse.compare.clades import Clade, clades_of, describe, dispute, nearest_relatives
from phylohac.analyse.compare.conflicts import CONTRADICTED, RECOVERED, STATUSES, UNRESOLVED, Side
from phylohac.analyse.compare.quartets import Resolutions
from phylohac.analyse.compare.result import Comparison
from phylohac.analyse.compare.verdict import group_word
from phylohac.analyse.numerals import figure, share
from phylohac.draw.sections import Section, Table
from phylohac.errors import counted, listing
from phylohac.model.specimens import described
from phylohac.runtime.arrays import Bools

ALL_CLADES_UP_TO = 15
MOST_CLADES = 5
MOST_ROGUES = 5


def pair_sections(comparison: Comparison) -> list[Section]:
    side = comparison.side
    sections = [
        Section(f"{comparison.name} against {reference_name(comparison)}", [comparison.verdict]),
        Section("Taxa", list(taxa_lines(comparison))),
        _rogues(comparison) if comparison.rogues else _worst_conflict(side),
        _clade_section(side, "reference", "tree"),
        _clade_section(side.other, "tree", "reference"),
        Section("Distances", _distances(comparison)),
    ]
    return [section for section in sections if section.parts]


def reference_name(comparison: Comparison) -> str:
    return comparison.reference.name or "the reference"


def taxa_lines(comparison: Comparison, tree: str = "the tree") -> Iterator[str]:
    ledger, shared = comparison.ledger, comparison.shared_taxa
    sizes = {tree: len(ledger.tree_names), "the reference": len(ledger.reference_names)}
    pruned = [f"{name} was pruned from {size:,}" for name, size in sizes.items() if size > shared]
    if pruned:
        yield f"{shared:,} are shared, so {listing(pruned)}."
    else:
        yield f"All {shared:,} are shared."
    for where, names in zip(sizes, [ledger.only_in_tree, ledger.only_in_reference], strict=True):
        if names:
            yield f"Only in {where} ({len(names):,}): {listing(names, 6)}."
    if scattered := comparison.scattered:
        count = len(scattered)
        yield f"Left out, as their tips form no clade ({count:,}): {described(scattered, 6)}."
    if pairs := [f"{own} = {other}" for own, other in ledger.respelled.items()]:
        yield f"Matched under another spelling ({len(pairs):,}): {listing(pairs, 3)}."
    if pairs := [f"{own} ~ {other}" for own, other in ledger.near_misses.items()]:
        yield f"Alike, but not matched: {listing(pairs, 3)}. If they are the same, use --map."


def _rogues(comparison: Comparison) -> Section:
    rogues, rows = comparison.rogues, []
    for rogue in rogues[:MOST_ROGUES]:
        chosen = set(rogue.taxa)
        members = np.array([name in chosen for name in comparison.tree.names])
        first, second = _places(comparison.side, members)
        rows += [[rogue.description, figure(rogue.gain), figure(rogue.left), first]]
        rows += [["", "", "", second]]
        if rogue.alternatives:
            rows += [["", "", "", f"as good to remove: {listing(rogue.alternatives, 3)}"]]
    total = counted(rogues[0].gain + rogues[0].left, "split")
    return Section(
        f"Rogue taxa: removed in turn, with {total} in conflict at first",
        [Table(["Remove", "Gain", "Left", "Nearest to"], rows, "<>><")],
    )


def _worst_conflict(side: Side) -> Section:
    """Where no taxon is to blame, show the fewest taxa whose place is in dispute."""
    rows = []
    for node in side.worst_first(CONTRADICTED)[:1].tolist():
        members = min(dispute(Clade(side, node), side.rooted), key=np.count_nonzero)
        first, second = _places(side, members)
        rows += [[describe(side.tree.names, members), first], ["", second]]
    return Section("What moved", [Table(["Taxa", "Nearest to"], rows, "<<")] if rows else [])


def _places(side: Side, members: Bools) -> Iterator[str]:
    for where, own in ("reference", side), ("tree", side.other):
        relatives, support = nearest_relatives(own, members)
        yield f"in the {where}: {describe(side.tree.names, relatives)}{_about_support(support)}"


def _about_support(support: float | None) -> str:
    return "" if support is None or np.isnan(support) else f" (support {figure(support)})"


def _clade_section(side: Side, whose: str, other: str) -> Section:
    word, total = group_word(side), len(side.nodes)
    counts = [f"{count:,} {name}" for at, name in enumerate(STATUSES) if (count := side.count(at))]
    title = f"The {whose}'s {counted(total, word)}: {', '.join(counts)}"
    complete = whose == "reference" and total <= ALL_CLADES_UP_TO
    shown = clades_of(side) if complete else _worst_clades(side)
    if not shown:
        return Section(title, [])
    rows = [
        [clade.description, figure(clade.size), figure(clade.support), _fate(clade)]
        for clade in shown
    ]
    header = word.capitalize(), "Taxa", "Support", f"In the {other}"
    parts: list[str | Table] = [Table(header, rows, "<>><")]
    if not complete and (hidden := total - side.count(RECOVERED) - len(shown)):
        parts.append(f"... and {hidden:,} more that the {other} lacks; --format json has them all.")
    return Section(title, parts)


def _worst_clades(side: Side) -> list[Clade]:
    """One for each different rival, since a taxon that moved far upsets many in the same way."""
    denied = side.worst_first(CONTRADICTED)
    if len(denied) > MOST_CLADES:
        denied = denied[np.sort(np.unique(side.rival[denied], return_index=True)[1])]
    nodes = np.append(denied, side.worst_first(UNRESOLVED))[:MOST_CLADES]
    return [Clade(side, node) for node in nodes.tolist()]


def _fate(clade: Clade) -> str:
    if rival := clade.contradicted_by:
        return f"contradicted by {rival.description}{_about_support(rival.support)}"
    return clade.status


def _distances(comparison: Comparison) -> list[str | Table]:
    c = comparison
    rows = [["Robinson-Foulds", figure(c.rf), f"of {c.rf_max:,} splits ({share(c.rf, c.rf_max)})"]]
    if c.rooted_rf is not None and c.rooted_rf_max is not None:
        about = f"of {c.rooted_rf_max:,} clades ({share(c.rooted_rf, c.rooted_rf_max)})"
        rows.append(["Rooted Robinson-Foulds", figure(c.rooted_rf), about])
    if c.normalised_cid is not None:
        about = f"bits ({c.normalised_cid:.1%} of both trees' entropy)"
        rows.append(["Clustering information", figure(c.clustering_information_distance), about])
    for name, counts in ("Quartets that differ", c.quartets), ("Triplets that differ", c.triplets):
        if counts:
            rows.append([name, figure(counts.different), _about_resolutions(counts)])
    rows += [
        [name, figure(value), about]
        for name, value, about in [
            ("Path difference", c.path_difference, "in branches between tips"),
            ("Weighted Robinson-Foulds", c.weighted_rf, "in branch length"),
            ("Branch score", c.branch_score, "in branch length"),
            ("Cophenetic correlation", c.cophenetic_r, "of the tree with its own distances"),
        ]
        if value is not None
    ]
    return [Table(["", "", ""], rows, "<><"), *left_out_lines(c)]


def _about_resolutions(counts: Resolutions) -> str:
    about = f"of {counts.total:,} ({share(counts.different, counts.total)})"
    if counts.unresolved:
        about += f"; {share(counts.unresolved, counts.total)} unresolved in either tree"
    return about


def left_out_lines(comparison: Comparison) -> list[str]:
    return [comparison.why_left_out] if comparison.left_out else []
