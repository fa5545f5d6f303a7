"""The reference of a comparison: a tree or a taxonomy, under the names of the inputs."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from phylohac.errors import counted, note
from phylohac.formats.extensions import stem_of
from phylohac.formats.interop import as_trees
from phylohac.formats.reading import read_any
from phylohac.formats.registry import recognise
from phylohac.formats.source import open_source
from phylohac.inputs.files import is_file
from phylohac.inputs.taxa import TaxaRules
from phylohac.inputs.taxonomy import Taxonomy, is_taxonomy, read_taxonomy
from phylohac.model.specimens import described, one_tip_each
from phylohac.model.tree import Tree
from phylohac.options import Data


class Standard(NamedTuple):
    name: str
    """The file's; empty for an object."""
    content: list[Tree] | Taxonomy


def bring_reference(thing: Data) -> Standard:
    """A file of no known format is a table."""
    if not is_file(thing):
        return Standard("", read_taxonomy(thing) if is_taxonomy(thing) else as_trees(thing))
    with open_source(thing) as source:
        if not recognise(source).recogniser:
            return Standard(source.name, read_taxonomy(source))
        trees = read_any(source, {}, ["trees"])
        assert isinstance(trees, list)
        return Standard(source.name, trees)


def reference_tree(
    given: Tree | Taxonomy, file: str, names: Sequence[str], rules: TaxaRules
) -> Tree:
    """`names` are the inputs'. A file's tree goes by the file's name; a pipe's says nothing."""
    names = list(dict.fromkeys(map(rules.specimens.get, names, names)))
    if isinstance(given, Taxonomy):
        tree = given.tree(names, lambda own: rules.for_reference(own, names))
    else:
        tree, scattered = one_tip_each(given, rules.for_reference(given.names, names))
        if scattered:
            note(
                "scattered-tips",
                f"the comparison leaves out {counted(len(scattered), 'taxon', 'taxa')} whose tips "
                f"form no clade in the reference: {described(scattered)}.",
            )
    return tree.changed(name=stem_of(file) if Path(file).is_file() else "") if file else tree
