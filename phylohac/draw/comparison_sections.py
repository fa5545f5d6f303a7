"""What the report on one tree says. It stays short for large trees: the biggest things first."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from phylohac.analyse.clades import Clade, Dispute, clade_row, clades_of, describe, dispute
from phylohac.analyse.conflicts import CONTRADICTED, RECOVERED, STATUSES, UNRESOLVED, Side
from phylohac.analyse.findings import QUADRATIC_BY_DEFAULT, Comparison
from phylohac.analyse.quartets import Resolutions
from phylohac.analyse.verdict import group_word
from phylohac.draw.sections import Section, Table
from phylohac.errors import counted, listing
from phylohac.runtime.arrays import Bools

ALL_CLADES_UP_TO = 15
MOST_CLADES = 6
MOST_MOVES = 3
CONFLICTS_TO_EXPLAIN = 200


def pair_sections(comparison: Comparison) -> list[Section]:
    side = comparison.side
    sections = [
        Section(f"{comparison.name} against {reference_name(comparison)}", [comparison.verdict]),
        Section("Taxa", list(taxa_lines(comparison))),
        Section("What moved", list(_moves(side))),
        Section("Rogue taxa", _rogues(comparison)),
        _clade_section(side, "reference"),
        _clade_section(side.other, "tree"),
        Section("Distances", _distances(comparison)),
    ]
    return [section for section in sections if section.parts]


def reference_name(comparison: Comparison) -> str:
    return comparison.reference.name or "the reference"


def figure(value: float | None) -> str:
    """A number for people: whole ones in full, others to four digits, and None as nothing."""
    if value is None:
        return ""
    return f"{value:,.0f}" if value == int(value) or abs(value) >= 1000 else f"{value:.4g}"


def share(part: int, whole: int) -> str:
    """A percentage that reads 0 or 100 only when it is exactly that."""
    if part in (0, whole):
        return "100%" if part else "0%"
    percent = 100 * part / whole
    return "<0.1%" if percent < 0.1 else ">99.9%" if percent > 99.9 else f"{percent:.1f}%"


def taxa_lines(comparison: Comparison, tree: str = "the tree") -> Iterator[str]:
    ledger, shared = comparison.ledger, comparison.shared_taxa
    sizes = {tree: len(ledger.tree_names), "the reference": len(ledger.reference_names)}
    pruned = [f"{name} from {size:,}" for name, size in sizes.items() if size > shared]
    if pruned:
        yield f"{shared:,} are shared. Pruned to those: {listing(pruned)}."
    else:
        yield f"All {shared:,} are shared."
    for where, names in zip(sizes, [ledger.only_in_tree, ledger.only_in_reference], strict=True):
        if names:
            yield f"Only in {where} ({len(names):,}): {listing(names, 6)}."
    if pairs := [f"{own} = {other}" for own, other in ledger.respelled.items()]:
        yield f"Matched under another spelling ({len(pairs):,}): {listing(pairs, 3)}."
    if pairs := [f"{own} ~ {other}" for own, other in ledger.near_misses.items()]:
        yield f"Alike, but not matched: {listing(pairs, 3)}. If they are the same, use --map."


@dataclass
class _Move:
    """Conflicts with one cause: the same few taxa are on the wrong side of each."""

    clade: Clade
    sets: Dispute
    mover: Bools
    conflicts: int = 1


def _moves(side: Side) -> Iterator[Table]:
    moves: list[_Move] = []
    for node in side.worst_first(CONTRADICTED)[:CONFLICTS_TO_EXPLAIN].tolist():
        clade = Clade(side, node)
        sets = dispute(clade, side.rooted)
        known = (move for move in moves if any(np.array_equal(move.mover, part) for part in sets))
        if move := next(known, None):
            move.conflicts += 1
        elif len(moves) < MOST_MOVES:
            moves.append(_Move(clade, sets, min(sets, key=np.count_nonzero)))
    rows = [row for move in moves for row in _move_rows(move, side.tree.names)]
    if rows:
        yield Table(["", ""], rows, "<<")


def _move_rows(move: _Move, names: tuple[str, ...]) -> list[list[str]]:
    pivot, own, rival = (describe(names, part) for part in move.sets)
    _, _, _, support, _, against = clade_row(move.clade)
    notes = ["" if value is None else f" (support {figure(value)})" for value in (support, against)]
    return [
        ["Taxa", pivot],
        ["  in the reference with", own + notes[0]],
        ["  in the tree with", rival + notes[1]],
    ]


def _rogues(comparison: Comparison) -> list[str | Table]:
    rogues = comparison.rogues
    if not rogues:
        return []
    rows = [
        [
            listing(rogue.taxa, 3),
            figure(rogue.gain),
            figure(rogue.left),
            listing(rogue.alternatives, 2),
        ]
        for rogue in rogues[:MOST_CLADES]
    ]
    total = counted(rogues[0].gain + rogues[0].left, "split")
    return [
        f"{total} of the two unrooted trees conflict. Removing taxa in turn settles these:",
        Table(["Remove", "Gain", "Left", "Or instead"], rows, "<>><"),
    ]


def _clade_section(side: Side, whose: str) -> Section:
    word, total = group_word(side), len(side.nodes)
    counts = [f"{side.count(code):,} {status}" for code, status in enumerate(STATUSES)]
    lacking = np.append(side.worst_first(CONTRADICTED), side.worst_first(UNRESOLVED))
    if whose == "reference" and total <= ALL_CLADES_UP_TO:
        shown = clades_of(side)
    else:
        shown = [Clade(side, node) for node in lacking[:MOST_CLADES].tolist()]
    title = f"The {whose}'s {counted(total, word)}: {', '.join(counts)}"
    if not shown:
        return Section(title, [] if whose == "tree" else ["None is missing from the tree."])
    rows = [
        [description, figure(size), figure(support), status, rival or "", figure(against)]
        for description, size, status, support, rival, against in map(clade_row, shown)
    ]
    header = [word.capitalize(), "Taxa", "Support", "Status", "By", "Support"]
    parts: list[str | Table] = [Table(header, rows, "<>><<>")]
    if (hidden := len(lacking) - sum(clade.status != STATUSES[RECOVERED] for clade in shown)) > 0:
        parts.append(f"... and {hidden:,} more that are not recovered; --format json has them all.")
    return Section(title, parts)


def _distances(comparison: Comparison) -> list[str | Table]:
    c = comparison
    rows = [["Robinson-Foulds", figure(c.rf), f"of {c.rf_max:,} splits ({share(c.rf, c.rf_max)})"]]
    if c.rooted_rf is not None and c.rooted_rf_max is not None:
        about = f"of {c.rooted_rf_max:,} clades ({share(c.rooted_rf, c.rooted_rf_max)})"
        rows.append(["Rooted Robinson-Foulds", figure(c.rooted_rf), about])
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


def left_out_lines(comparison: Comparison) -> Iterator[str]:
    if comparison.left_out:
        yield (
            f"Above {QUADRATIC_BY_DEFAULT:,} taxa, the quartets, triplets and path difference "
            "are left out unless --all-measures is given."
        )
