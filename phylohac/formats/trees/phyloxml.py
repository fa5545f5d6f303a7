"""PhyloXML 1.10 and 1.20: trees as nested `clade` elements.

Read: every phylogeny's names, lengths (element or attribute), confidence and rooting. A tip without
a name takes one from its taxonomy or sequence, or else its number. Entities are refused, so
nothing is expanded or fetched. Written: through ete3's element classes, valid under both schemas.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from math import isnan, nan
from typing import Any, TextIO
from xml.parsers import expat

from phylohac.errors import InputError
from phylohac.formats.numbers import format_number
from phylohac.formats.source import Source
from phylohac.formats.trees.ete import collector_paused, ete3
from phylohac.formats.trees.inner_labels import in_percent, support_by_node
from phylohac.formats.trees.marks import weight_of
from phylohac.formats.trees.nodes import Listed, tree_of
from phylohac.model.names import MAX_NAMES
from phylohac.model.tree import Tree
from phylohac.runtime.memory import require_memory

_HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<phyloxml xmlns="http://www.phyloxml.org">\n'
_PERCENT = "percent_support"
_NOT_IN_XML = re.compile("[\0-\x08\n-\x1f\ufffe\uffff]")
# Where a tip without a name looks for one, best first.
_OTHER_NAMES = [
    ("taxonomy", "scientific_name"),
    ("taxonomy", "code"),
    ("taxonomy", "common_name"),
    ("sequence", "name"),
    ("sequence", "symbol"),
    ("sequence", "accession"),
    ("taxonomy", "id"),
]


def read(source: Source) -> list[Tree]:
    text = source.read()
    require_memory(8 * len(text), "reading this PhyloXML file")
    parser = expat.ParserCreate(namespace_separator=" ")
    reader = _Reader()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = reader.open, reader.close
    parser.CharacterDataHandler = reader.text.append
    parser.EntityDeclHandler = parser.SkippedEntityHandler = _refuse_entity
    document = text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(document))
    try:
        with collector_paused():
            parser.Parse(document, True)
    except expat.ExpatError as error:
        problem = f"PhyloXML must be well-formed XML ({expat.ErrorString(error.code)})."
        raise InputError(problem, line=skipped + error.lineno) from None
    except InputError as error:
        raise InputError(error.message, line=skipped + parser.CurrentLineNumber) from None
    if not reader.trees:
        raise InputError("there is no tree: a PhyloXML file holds a phylogeny with a clade in it.")
    return in_percent(reader.trees, reader.marked)


def _refuse_entity(name: str, *_: object) -> None:
    raise InputError(f"XML entities are not expanded, but this file has one, {name}.")


@dataclass(slots=True)
class _Element:
    """What is known so far of a phylogeny or a clade that is still open."""

    name: str = ""
    length: float = nan
    support: float = nan
    is_tip: bool = True
    other_names: dict[tuple[str, str], str] = field(default_factory=dict)


class _Reader:
    def __init__(self) -> None:
        self.trees: list[Tree] = []
        self.marked: set[int] = set()
        self.text: list[str] = []
        self.tags = ["", ""]
        self.attributes: dict[str, str] = {}
        self.pending: list[_Element] = []
        self._begin_tree({})

    def _begin_tree(self, attributes: dict[str, str]) -> None:
        self.nodes: list[Listed] = []
        self.nameless: dict[int, list[str]] = {}
        self.weight = 1.0
        stated = attributes.get("rooted", "").strip().lower()
        self.rooted = stated in ("true", "1") if stated else None

    def open(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(" ")[2]
        if tag == "clade" and self.tags[-1] in ("clade", "phylogeny"):
            if len(self.pending) > MAX_NAMES:
                raise InputError(f"a tree may have {MAX_NAMES:,} levels.")
            if self.tags[-1] == "phylogeny" and self.nodes:
                raise InputError("a phylogeny holds one clade, but here is a second.")
            self.pending[-1].is_tip = False
            self.pending.append(_Element(length=_number(attributes.get("branch_length", ""))))
        elif tag == "phylogeny" and not self.pending:
            self._begin_tree(attributes)
            self.pending.append(_Element())
        elif tag in ("clade", "phylogeny"):
            tag = "misplaced"
        self.tags.append(tag)
        self.attributes = attributes
        self.text.clear()

    def close(self, _: str) -> None:
        tag, within = self.tags.pop(), self.tags[-1]
        if tag == "clade":
            self._end_clade(self.pending.pop())
        elif tag == "phylogeny":
            self._end_tree(self.pending.pop())
        elif tag == "name" and within in ("clade", "phylogeny"):
            self.pending[-1].name = self._token()
        elif tag == "branch_length" and within == "clade":
            self.pending[-1].length = _number(self._token())
        elif tag == "confidence" and within == "clade":
            kind = self.attributes.get("type", "")
            if isnan(self.pending[-1].support) or kind == "bootstrap":
                self.pending[-1].support = _number(self._token())
            if kind == _PERCENT:
                self.marked.add(len(self.trees))
        elif (within, tag, self.attributes.get("type")) == ("phylogeny", "confidence", "weight"):
            self.weight = weight_of(self._token())
        elif self.tags[-2] == "clade" and (within, tag) in _OTHER_NAMES:
            self.pending[-1].other_names.setdefault((within, tag), self._token())

    def _token(self) -> str:
        text = "".join(self.text).strip(" \t\n")
        return " ".join(text.split()) if "\n" in text else text

    def _end_clade(self, clade: _Element) -> None:
        if clade.is_tip and not clade.name:
            found = filter(None, map(clade.other_names.get, _OTHER_NAMES))
            self.nameless[len(self.nodes)] = list(found)
        level = len(self.pending) - 1
        self.nodes.append(Listed(level, clade.is_tip, clade.name, clade.length, clade.support))

    def _end_tree(self, phylogeny: _Element) -> None:
        if self.nameless:
            _name_tips(self.nodes, self.nameless)
        if self.nodes:
            tree = tree_of(self.nodes, self.rooted, phylogeny.name, all_names=True, percent=True)
            self.trees.append(tree.changed(weight=self.weight))


def _name_tips(nodes: list[Listed], nameless: dict[int, list[str]]) -> None:
    """Genes of one species share a taxonomy, so each takes the first name that is its alone."""
    tips = [at for at, node in enumerate(nodes) if node.is_tip]
    uses = Counter(name for at in tips for name in set(nameless.get(at, [nodes[at].label])))
    for number, at in enumerate(tips, 1):
        if at in nameless:
            own = next((name for name in nameless[at] if uses[name] == 1), None)
            name = own or " ".join([*nameless[at][:1], str(number)])
            while not own and name in uses:
                name += "_"
            nodes[at] = nodes[at]._replace(label=name)


def _number(text: str) -> float:
    try:
        return float(text.replace(",", ".")) + 0.0 if text else nan
    except ValueError:
        raise InputError(f"a length or a confidence must be a number, not {text[:30]!r}.") from None


def write(trees: Iterable[Tree], file: TextIO) -> None:
    file.write(_HEAD)
    for tree in trees:
        file.write("".join(_phylogeny(tree)))
    file.write("</phyloxml>\n")


class _Pieces(list[Any]):
    """What ete3's elements write, of which some is bytes."""

    write = list.append

    def as_text(self) -> Iterator[str]:
        return (piece if isinstance(piece, str) else piece.decode() for piece in self)


def _phylogeny(tree: Tree) -> Iterator[str]:
    """Clades are not indented: on a deep tree the blanks would grow as the square of its size."""
    names = dict(enumerate(tree.names)) | dict(tree.labels)
    if bad := next(filter(_NOT_IN_XML.search, [tree.name, *names.values()]), None):
        raise InputError(f"a name in PhyloXML must be one line of text, but one is {bad!r}.")
    clade_class, confidence_class = _exact_classes()
    pieces = _Pieces([f'<phylogeny rooted="{str(tree.rooted).lower()}">\n'])
    weight = [confidence_class("weight", format_number(tree.weight))] * (tree.weight != 1)
    clade_class(name=tree.name or None, confidence=weight).exportChildren(pieces, 0, "")
    confidences = {
        node: [confidence_class(_PERCENT, format_number(value))]
        for node, value in support_by_node(tree).items()
    }
    clade, lengths, parents = clade_class(), tree.length.tolist(), tree.parent.tolist()
    ancestors = [-1]
    for node in tree.walk.preorder.tolist():
        while ancestors[-1] != parents[node]:
            ancestors.pop()
            pieces.append("</clade>\n")
        ancestors.append(node)
        pieces.append("<clade>\n")
        clade.name, clade.confidence = names.get(node), confidences.get(node, ())
        clade.branch_length = None if isnan(lengths[node]) else lengths[node]
        clade.exportChildren(pieces, 0, "")
    pieces.append("</clade>\n" * (len(ancestors) - 1) + "</phylogeny>\n")
    return pieces.as_text()


@cache
def _exact_classes() -> tuple[Any, Any]:
    """ete3's own classes write b'...' around text, and round numbers to seven digits."""

    class Exact:
        def gds_format_string(self, input_data: bytes, input_name: str) -> str:
            return input_data.decode()

        def gds_format_double(self, input_data: float, input_name: str) -> str:
            return format_number(input_data)

    elements = ete3().phyloxml
    return type("Clade", (Exact, elements.Clade), {}), type(
        "Confidence", (Exact, elements.Confidence), {}
    )
