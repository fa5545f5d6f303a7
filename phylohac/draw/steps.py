"""A small tree built by hand: each matrix in turn, its closest pair, and the arithmetic."""

from collections.abc import Iterator
from itertools import combinations
from math import isclose, sqrt

import numpy as np

from phylohac.build.merges import NOISE
from phylohac.build.methods import method_named
from phylohac.build.steps import Replay, Step, Worked, numeral, replay
from phylohac.draw.sections import WIDTH, Section, Table, as_text
from phylohac.errors import counted, listing
from phylohac.model.distances import Distances
from phylohac.model.tree import Tree
from phylohac.options import BuildOptions
from phylohac.runtime.arrays import Floats

LONGEST_LABEL = 24


def steps_text(matrix: Distances, method: str, options: BuildOptions | None = None) -> str:
    """The steps by which a linkage or neighbour joining builds the tree of up to 30 taxa."""
    shown = replay(matrix, method, options or {})
    labels, tree = _labels(shown), shown.tree
    sections = [Section(f"{method_named(method).heading} of {_taxa(tree)}", _introduction(shown))]
    for number, step in enumerate(shown.steps, 1):
        names = [labels[node] for node in step.nodes]
        if step.q is not None:
            distances = _triangle(step.distances, names, [], step.distances.sum(axis=1))
            sections.append(Section(f"Distances before step {number}", [distances]))
        parts = _join(step, names, labels) if step.branches else _merge(step, names, labels, shown)
        sections.append(Section(f"Step {number}", list(parts)))
    return as_text(sections)


def _taxa(tree: Tree) -> str:
    return counted(len(tree), "taxon", "taxa")


def _introduction(shown: Replay) -> list[str]:
    if shown.tree.height is None:
        return [
            "With m clusters left, a pair's Q is (m - 2) * its distance, less each one's sum of "
            "distances. Each step joins the pair with the least Q, which is in [brackets]."
        ]
    squares = " The matrices hold squared distances." if shown.squared else ""
    return [
        "Each step merges the closest clusters, whose distance is in [brackets]. Their node stands "
        f"half that distance above the tips.{squares}"
    ]


def _labels(shown: Replay) -> list[str]:
    """A cluster is called by its members while that is short, and then by its step."""
    labels = list(shown.tree.names)
    for number, step in enumerate(shown.steps, 1):
        members = f"({','.join(labels[step.nodes[at]] for at in step.merged)})"
        labels.append(members if len(members) <= LONGEST_LABEL else f"(step {number})")
    return labels


def _merge(step: Step, names: list[str], labels: list[str], shown: Replay) -> Iterator[str | Table]:
    yield _triangle(step.distances, names, step.merged)
    assert shown.tree.height is not None
    height, new = float(shown.tree.height[step.node]), labels[step.node]
    least = min(step.distances[a, b] for a, b in combinations(step.merged, 2))
    exact = sqrt(max(least, 0)) if shown.squared else least
    if least < 0:
        at = "0, as no distance counts as less"
    else:
        at = f"sqrt({numeral(least)}) = {numeral(exact)}" if shown.squared else numeral(exact)
        at += f", which rounds to {numeral(height)}" if not isclose(height, exact) else ""
    yield (f"{listing([names[row] for row in step.merged], len(names))} merge into {new} at {at}.")
    if shown.tree.height_max is None:
        yield from _tie(step.distances, step, names)
    elif len(step.merged) > 2:
        yield "Tied distances connect them, so they merge at once."
    elif (np.triu(step.distances < least, 1)).any():
        yield "Their distance counts as tied with the last or the next merge's."
    yield from _new_distance(step, names, new)


def _join(step: Step, names: list[str], labels: list[str]) -> Iterator[str | Table]:
    joined = [names[at] for at in step.merged]
    if step.q is None or step.least_q is None:
        yield _triangle(step.distances, names, [])
        yield f"{listing(joined)} are the last, and meet at one node."
    else:
        yield _triangle(step.q, names, step.merged, corner="Q")
        yield _equation(f"Q({', '.join(joined)})", step.least_q)
        yield f"{listing(joined)} join into {labels[step.node]}."
        if len(names) == 4:
            yield "Of four clusters, the other two always have the same Q, and give the same tree."
        yield from _tie(step.q, step, names)
    for name, branch in zip(joined, step.branches, strict=True):
        yield _equation(f"branch to {name}", branch)
    yield from _new_distance(step, names, labels[step.node])


def _tie(square: Floats, step: Step, names: list[str]) -> Iterator[str]:
    least = square[step.merged[0], step.merged[1]]
    mirror = sorted({0, 1, 2, 3} - {*step.merged}) if len(names) == 4 and step.branches else None
    rivals = [
        f"{names[a]} with {names[b]}"
        for a, b in combinations(range(len(names)), 2)
        if [a, b] not in (step.merged, mirror) and square[a, b] <= least + NOISE * abs(least)
    ]
    if not rivals:
        return
    one, other = step.distances[step.merged]
    twins = step.q is not None and np.allclose(one, other, atol=0)
    rule = "identical taxa join first" if twins else "the taxa's names decide"
    yield f"As good a choice: {listing(rivals, 3)}; {rule}."


def _new_distance(step: Step, names: list[str], new: str) -> Iterator[str]:
    if step.third is not None and step.to_third is not None:
        yield _equation(f"d({new}, {names[step.third]})", step.to_third)


def _equation(subject: str, worked: Worked) -> str:
    return f"{subject} = {worked.arithmetic} = {numeral(worked.value)}"


def _triangle(
    square: Floats,
    names: list[str],
    marked: list[int],
    sums: Floats | None = None,
    corner: str = "",
) -> Table:
    """The lower triangle. Where names would make it too wide, the columns go by number."""
    count = len(names)
    rows = [[""] * (count - 1) for _ in names]
    for j, i in combinations(range(count), 2):
        value = numeral(square[i, j])
        rows[i][j] = f"[{value}]" if i in marked and j in marked else f"{value} "
    header = names[:-1]
    if sum(len(name) + 3 for name in [*header, max(names, key=len)]) > WIDTH:
        header = [str(number) for number in range(1, count)]
        names = [f"{number:>2} {name}" for number, name in enumerate(names, 1)]
    last = [""] * count if sums is None else [numeral(total) for total in sums]
    return Table(
        [corner, *(f"{name} " for name in header), "sum"],
        [[name, *row, total] for name, row, total in zip(names, rows, last, strict=True)],
        "<" + ">" * count,
    )
