"""The taxa of any content, and that content under their new names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from phylohac.inputs.content import Content
from phylohac.inputs.genes import Genes, concatenated
from phylohac.inputs.tables import sample_names, with_sample_names
from phylohac.inputs.taxa import TaxaRules
from phylohac.model.alignment import Alignment
from phylohac.model.editing import with_names
from phylohac.model.genomes import Genomes
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import checked_names, numbered
from phylohac.model.tidying.raw import RawDistances
from phylohac.model.tree import Tree, name_lists
from phylohac.options import InputOptions
from phylohac.runtime.arrays import Ints


def taxa_of(content: Content, options: InputOptions) -> Sequence[str]:
    """The names, in the input's order. Several trees may each have their own."""
    if isinstance(content, list):
        return list(dict.fromkeys(chain.from_iterable(name_lists(content)[0])))
    if isinstance(content, RawDistances):
        return content.names or numbered(content.n)
    if isinstance(content, Alignment | Genomes | DistanceMatrix):
        return content.names
    if isinstance(content, Genes):
        return content.pool().names
    return sample_names(content, options)


def chosen_from(
    content: Content, rules: TaxaRules, options: InputOptions
) -> tuple[Content, tuple[str, ...]]:
    """The content under its new names, and the taxa that are still to be left out of it."""
    if isinstance(content, Genes):
        return concatenated(content.chosen(rules), options), ()
    if not rules:
        return content, ()
    old = taxa_of(content, options)
    titles = content.titles if isinstance(content, Alignment | Genomes) else None
    parts = _places_in(content, old) if isinstance(content, list) else None
    new, excluded = rules.choose(old, titles, parts)
    return (content if new == tuple(old) else renamed(content, old, new, options)), excluded


def _places_in(trees: list[Tree], names: Sequence[str]) -> Iterator[Ints]:
    place = {name: at for at, name in enumerate(names)}
    for tree in trees:
        yield np.array([place[name] for name in tree.names])


def renamed(
    content: Content, old: Sequence[str], new: tuple[str, ...], options: InputOptions
) -> Content:
    """`old` is what `taxa_of` gave."""
    if isinstance(content, list):
        new_name = dict(zip(old, new, strict=True))
        return [_renamed_tree(tree, new_name) for tree in content]
    if isinstance(content, RawDistances):
        content.names = new
        return content
    if isinstance(content, Alignment):
        return content.changed(names=new)
    if isinstance(content, Genomes):
        return replace(content, names=checked_names(new))
    if isinstance(content, DistanceMatrix):
        return content.with_names(new)
    assert not isinstance(content, Genes)
    return with_sample_names(content, new, options)


def _renamed_tree(tree: Tree, new_name: dict[str, str]) -> Tree:
    return with_names(tree, map(new_name.__getitem__, tree.names))
