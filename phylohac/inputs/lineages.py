"""The tree of a classification, from each taxon's lineage."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from phylohac.errors import listing, note
from phylohac.model.editing import prune
from phylohac.model.names import in_name_order, loose_spelling
from phylohac.model.tree import Tree

Group: TypeAlias = tuple[str, int]
"""A name, and a number that tells apart its uses at two ranks, as for a genus and its subgenus."""
Lineage: TypeAlias = tuple[Group, ...]
"""From the highest group down, without the ranks that are missing."""


def evenly_spelt(lineages: Sequence[Lineage]) -> list[Lineage]:
    """Each group under its commonest spelling, so that `hominidae` does not split the family."""
    rows, uses = Counter(lineages), Counter[str]()
    for lineage, count in rows.items():
        for name, _ in lineage:
            uses[name] += count
    commonest: dict[str, str] = {}
    usual = {
        name: commonest.setdefault(loose_spelling(name).rstrip("."), name)
        for name in sorted(uses, key=lambda name: (-uses[name], name))
    }
    respelt = {own: tuple((usual[name], rank) for name, rank in own) for own in rows}
    return [respelt[lineage] for lineage in lineages]


def completed(lineages: Iterable[Lineage]) -> dict[Lineage, Lineage]:
    """Each lineage with the ranks that it lacks above a group, where the others leave no doubt.

    Mammalia;Hominidae  beside  Mammalia;Primates;Hominidae  gains Primates.
    """
    full = {lineage: lineage for lineage in lineages}
    while True:
        longer = {}
        for paths in _paths_to_each_group(full.values()).values():
            for path in paths if len(paths) > 1 else ():
                holders = [other for other in paths if _is_part_of(path, other)]
                longest = max(holders, key=len)
                if longest != path and all(_is_part_of(other, longest) for other in holders):
                    longer[path] = longest
        before = dict(full)
        for given, lineage in before.items() if longer else ():
            depth = max((d for d in range(len(lineage) + 1) if lineage[:d] in longer), default=0)
            filled = longer.get(lineage[:depth], ()) + lineage[depth:]
            if len(set(filled)) == len(filled):  # Lineages may disagree on which group is higher.
                full[given] = filled
        if full == before:
            return full


def _paths_to_each_group(lineages: Iterable[Lineage]) -> dict[Group, set[Lineage]]:
    paths = defaultdict(set)
    for lineage in set(lineages):
        for depth, group in enumerate(lineage, 1):
            paths[group].add(lineage[:depth])
    return paths


def _is_part_of(path: Lineage, other: Lineage) -> bool:
    rest = iter(other)
    return all(group in rest for group in path)


def classification(lineages: Mapping[str, Lineage]) -> Tree:
    """The rooted tree, whose clades go by their groups' names, and by the lowest of several."""
    names = list(lineages)
    names = in_name_order(names)
    paths = {own[:depth] for own in set(lineages.values()) for depth in range(len(own) + 1)}
    inner = sorted(paths, key=lambda path: (-len(path), path))
    node = {path: at for at, path in enumerate(inner, len(names))}
    above = [*(lineages[name] for name in names), *(path[:-1] for path in inner[:-1])]
    parent = np.array([*map(node.__getitem__, above), -1])
    labels = {node[path]: path[-1][0] for path in inner[:-1]}
    tree = Tree(tuple(names), parent, np.full(len(parent), np.nan), True, labels=labels)
    return prune(tree, np.arange(len(names)))


def note_homonyms(lineages: Collection[Lineage]) -> None:
    """One name in two lineages is two groups, but it may as well be a slip in a higher rank.

    A name that never holds two taxa, such as a species' epithet, makes no clade either way.
    """
    seen: set[Lineage] = set()
    clades = set()
    for lineage in lineages:
        paths = {lineage[:depth] for depth in range(1, len(lineage) + 1)}
        clades |= {path[-1] for path in paths & seen}
        seen |= paths
    homonyms = {
        group[0]: sorted(paths)[:2]
        for group, paths in sorted(_paths_to_each_group(lineages).items())
        if len(paths) > 1 and group in clades
    }
    if homonyms:
        one, other = (";".join(name for name, _ in path) for path in next(iter(homonyms.values())))
        note(
            "homonyms",
            f"a name in two lineages is taken as two groups: {listing(list(homonyms), 3)}.\n"
            f"If {one} and {other} are one group, make their higher ranks agree.",
        )
