"""The TREES blocks of NEXUS: `TREE name = [&R] (Newick);`, or `UTREE` for an unrooted tree.

Read: tips are names, keys of a TRANSLATE table, or numbers in the TAXA block. Written: a TAXA
block and trees with their rooting, whose tips are numbers in a TRANSLATE table.
"""

import re
from collections.abc import Sequence
from typing import TextIO

from phylohac.errors import InputError
from phylohac.formats.nexus import (
    COMMENT,
    NEEDS_QUOTES,
    QUOTED,
    NexusBlock,
    blocks_of,
    unquoted,
    write_taxa,
)
from phylohac.formats.numbers import format_number
from phylohac.formats.source import Source
from phylohac.formats.trees.marks import TreeTags
from phylohac.formats.trees.newick import newick_text, quoted
from phylohac.formats.trees.newick_reader import trees_in
from phylohac.model.tree import Tree

_HEADING = re.compile(rf"((?:{COMMENT}|{QUOTED}|[^=\[(])*+)=")
_NAME = re.compile(rf"{COMMENT}|({QUOTED}|[^\s*\[][^\[]*)")
_ENTRY = re.compile(rf"({QUOTED}|[^\s,]+)\s+({QUOTED}|[^,\n]*[^\s,])")


def read(source: Source) -> list[Tree]:
    blocks = [block for block in blocks_of(source) if block.name == "trees"]
    if not (trees := [tree for block in blocks for tree in _trees_of(block)]):
        raise InputError("NEXUS keeps trees in a TREES block, but there is none with a tree in it.")
    return trees


def _trees_of(block: NexusBlock) -> list[Tree]:
    """The trees go to the Newick reader together, each on the line where the file has it."""
    commands = [command for command in block.commands if command.keyword in ("tree", "utree")]
    names, parts, line = [], [], 1
    for command in commands:
        heading = _HEADING.match(command.text)
        if not heading or not (newick := command.text[heading.end() :]).strip():
            raise InputError("a tree is written as TREE name = (...);", line=command.line)
        names.append(unquoted("".join(_NAME.findall(heading[1])).strip()))
        breaks = "\n" * (command.line - line + heading[0].count("\n"))
        parts.append(f"{breaks}{'[&U]' * (command.keyword == 'utree')}{newick};")
        line = command.line + command.text.count("\n")
    trees = trees_in("".join(parts).encode(), _translation(block))
    if len(trees) != len(names):
        raise InputError("each TREE command must hold one tree.", line=block.line)
    return [tree.changed(name=name) for tree, name in zip(trees, names, strict=True)]


def _translation(block: NexusBlock) -> dict[str, str]:
    """A label is looked for among the table's keys, then the taxa's names, then their numbers."""
    table = {str(number): name for number, name in enumerate(block.taxa, 1)}
    table |= {name: name for name in block.taxa}
    for command in block.commands:
        if command.keyword == "translate":
            table |= {unquoted(key): unquoted(name) for key, name in _ENTRY.findall(command.plain)}
    return table


def write(trees: Sequence[Tree], file: TextIO) -> None:
    # Taxa are listed as the trees show them, which no order of the input's rows can change.
    taxa = dict.fromkeys(tree.names[tip] for tree in trees for tip in tree.walk.tip_order.tolist())
    keys = {name: str(number) for number, name in enumerate(taxa, 1)}
    write_taxa(list(taxa), file)
    table = ",\n".join(f"    {key} {quoted(name, NEEDS_QUOTES)}" for name, key in keys.items())
    file.write(f"BEGIN TREES;\n  TRANSLATE\n{table}\n  ;\n")
    is_weighted = any(tree.weight != 1 for tree in trees)
    for number, tree in enumerate(trees, 1):
        name = quoted(tree.name or f"tree{number}", NEEDS_QUOTES)
        newick = newick_text(tree, [keys[name] for name in tree.names], NEEDS_QUOTES, TreeTags())
        weight = f"[&W {format_number(tree.weight)}] " * is_weighted
        file.write(f"  TREE {name} = [&{'R' if tree.rooted else 'U'}] {weight}{newick}\n")
    file.write("END;\n")
