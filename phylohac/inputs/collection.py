"""Queries and the collection that they are sought in, read as one set of samples."""

from typing import NamedTuple

from phylohac.errors import InputError, located
from phylohac.formats.tables.records import Records
from phylohac.inputs.content import Brought, Content, joined
from phylohac.inputs.renaming import renamed, taxa_of
from phylohac.inputs.taxa import TaxaRules
from phylohac.model.alignment import Alignment
from phylohac.model.genomes import Genomes
from phylohac.model.names import checked_names
from phylohac.options import InputOptions


class Pooled(NamedTuple):
    content: Content
    excluded: tuple[str, ...]
    queries: dict[str, str]
    """Each query's own name, by its name in the pool. They differ if the collection has it too."""


def pooled(
    queries: Brought, collection: Brought, rules: TaxaRules, options: InputOptions
) -> Pooled:
    """The options that rename taxa or leave them out apply to both."""
    if isinstance(own := queries.content, Genomes) and isinstance(collection.content, Genomes):
        queries = queries._replace(content=own.like(collection.content))
        collection = collection._replace(content=collection.content.like(own))
    for each in queries, collection:
        if not isinstance(each.content, Alignment | Genomes | Records):
            raise InputError(
                "--collection is for sequences, profiles or features, which this is not.\n"
                "To search a matrix, give it alone: every taxon in it is then a query.",
                each.name,
            )
    ours, theirs = (tuple(taxa_of(each.content, options)) for each in (queries, collection))
    old, excluded = theirs + ours, set[str]()
    with located(queries.name):
        checked_names(ours)
    new = old
    if rules:
        titles = [*_titles(collection, theirs), *_titles(queries, ours)]
        new, left_out = rules.choose(old, titles)
        excluded = set(left_out)
    taken, own_names = set(new[: len(theirs)]), {}
    pool_names = list(new[: len(theirs)])
    for name in new[len(theirs) :]:
        in_pool = name
        while in_pool in taken:
            in_pool += " (query)"
        taken.add(in_pool)
        own_names[in_pool] = name
    with located(collection.name):
        first = collection.content
        if rules:
            first = renamed(first, theirs, tuple(pool_names), options)
    with located(queries.name):
        more = renamed(queries.content, ours, tuple(own_names), options)
        content = joined(first, more, options, "--collection")
    names = zip([*pool_names, *own_names], old, strict=True)
    return Pooled(content, tuple([name for name, was in names if was in excluded]), own_names)


def _titles(brought: Brought, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(getattr(brought.content, "titles", None) or names)
