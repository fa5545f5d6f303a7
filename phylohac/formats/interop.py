"""Trees and alignments to and from the objects of ete3, Biopython and SciPy."""

from collections.abc import Iterable, Iterator
from math import isnan, nan
from typing import Any

import numpy as np

from phylohac.errors import UsageError
from phylohac.formats.trees.ete import child_lists, collector_paused, ete3
from phylohac.formats.trees.inner_labels import support_by_node
from phylohac.formats.trees.merges import linkage_of, tree_of_linkage
from phylohac.formats.trees.newick import parse_newick
from phylohac.formats.trees.nodes import Listed, children_first, tree_of
from phylohac.model.alignment import Alignment, named_sequences
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats

# Set on what we export, whose rooting, inner names and scale of support then need no guessing.
_OURS = "from_phylohac"


def as_tree(thing: Any, names: Iterable[object] | None = None) -> Tree:
    """A tree of ete3, Biopython or SciPy, or Newick text. `names` are a linkage's leaves."""
    if isinstance(thing, Tree) and names is None:
        return thing
    if (linkage := _as_linkage(thing)) is not None:
        return tree_of_linkage(linkage, names)
    if names is not None:
        raise UsageError("names= is for a linkage matrix; other trees have names of their own.")
    if isinstance(thing, str) and ("(" in thing or ";" in thing):
        if len(trees := parse_newick(thing)) > 1:
            raise UsageError(f"one tree is needed, but the text holds {len(trees):,}.")
        return trees[0]
    with collector_paused():
        if hasattr(thing, "clades") or hasattr(thing, "clade"):
            return _from_biopython(thing)
        if hasattr(thing, "children") and hasattr(thing, "dist"):
            return _from_ete3(thing)
    raise UsageError(
        "a tree must come from phylohac, ete3 or Bio.Phylo, or be a SciPy linkage matrix,\n"
        f"but this is of type {type(thing).__name__}. To read a file, use read_tree."
    )


def as_trees(things: Any) -> list[Tree]:
    """One tree or several. An ete3 tree can be iterated, but is one."""
    is_one = is_tree(things) or isinstance(things, str) or not isinstance(things, Iterable)
    return [as_tree(thing) for thing in ([things] if is_one else things)]


def is_tree(thing: Any) -> bool:
    """Whether it is a tree object of ours, of ete3 or of Biopython."""
    module = type(thing).__module__  # Bio.Phylo has a matrix of distances too.
    is_biopython = module.startswith("Bio.Phylo.") and hasattr(thing, "root")
    return isinstance(thing, Tree) or is_biopython or module.startswith("ete3.")


def _as_linkage(thing: Any) -> Floats | None:
    if not isinstance(thing, np.ndarray | list | tuple):
        return None
    try:
        array = np.asarray(thing, dtype=np.float64)
    except (TypeError, ValueError):
        return None
    return array if array.ndim == 2 and array.shape[1] == 4 else None


def _from_ete3(root: Any) -> Tree:
    """ete3's defaults are known by identity: a 1.0 that was read or computed is another object."""
    defaults, ours = ete3().coretype.tree, hasattr(root, _OURS)

    def given(value: float | None, default: float) -> float:
        return nan if value is default or value is None else value

    nodes = [
        Listed(
            level,
            is_tip,
            str(node.name or ""),
            given(node.dist, defaults.DEFAULT_DIST),
            given(node.support, defaults.DEFAULT_SUPPORT),
        )
        for node, level, is_tip in children_first(root, lambda node: node.children)
    ]
    if root.up is not None or not nodes[-1].length:
        nodes[-1] = nodes[-1]._replace(length=nan)
    # A pickled copy loses that identity, but not the support of 1 that no tip can have.
    if nodes[0].support == 1 and all(node.support == 1 for node in nodes):
        nodes = [node._replace(support=nan) for node in nodes]
    # ete3 roots and unroots by changing the number of the root's children.
    is_untouched = ours and getattr(root, _OURS) == len(root.children)
    return tree_of(nodes, root.rooted if is_untouched else None, "", all_names=ours, percent=ours)


def _from_biopython(thing: Any) -> Tree:
    """Biopython calls every tree from Newick unrooted, so only PhyloXML's word is taken for it."""
    is_clade, ours = hasattr(thing, "clades"), hasattr(thing, _OURS)
    nodes = [
        Listed(
            level,
            is_tip,
            _clade_name(clade, is_tip),
            nan if clade.branch_length is None else float(clade.branch_length),
            _clade_support(clade),
        )
        for clade, level, is_tip in children_first(thing.root, lambda clade: clade.clades)
    ]
    stated = not is_clade and (ours or thing.rooted or hasattr(thing, "rerootable"))
    rooted = bool(thing.rooted) if stated else None
    return tree_of(
        nodes, rooted, "" if is_clade else thing.name or "", all_names=ours, percent=ours
    )


def _clade_name(clade: Any, is_tip: bool) -> str:
    if clade.name or not is_tip:
        return str(clade.name or "")
    return next(map(str, getattr(clade, "taxonomies", [])), "")


def _clade_support(clade: Any) -> float:
    several = getattr(clade, "confidences", None)
    confidence = clade.confidence if several is None else next(iter(several), None)
    return nan if confidence is None else float(confidence)


def to_ete3(tree: Tree) -> Any:
    """ete3 has no missing values, so a node without a length or support has its default of 1."""
    tree, node_class = as_tree(tree), ete3().Tree
    with collector_paused():
        nodes = [node_class(name=name) for name in _node_names(tree)]
        nodes[-1].dist = 0.0
        for node, length in zip(nodes, tree.length.tolist(), strict=True):
            if not isnan(length):
                node.dist = length
        for at, support in support_by_node(tree).items():
            nodes[at].support = support
        for node, children in child_lists(tree, nodes):
            node.children = children
            for child in children:
                child.up = node
    nodes[-1].rooted = tree.rooted
    setattr(nodes[-1], _OURS, len(nodes[-1].children))
    return nodes[-1]


def to_biopython(tree: Tree) -> Any:
    """The tree as a `Bio.Phylo` tree, in time linear in its nodes. Confidence is 0 to 100."""
    from Bio.Phylo import Newick

    tree = as_tree(tree)
    with collector_paused():
        clades = [
            Newick.Clade(None if isnan(length) else length, name)
            for length, name in zip(tree.length.tolist(), _node_names(tree), strict=True)
        ]
        for at, support in support_by_node(tree).items():
            clades[at].confidence = support
        for clade, children in child_lists(tree, clades):
            clade.clades = children
    exported = Newick.Tree(clades[-1], rooted=tree.rooted, name=tree.name or None)
    setattr(exported, _OURS, True)
    return exported


def _node_names(tree: Tree) -> list[str | None]:
    return [*tree.names, *map(tree.labels.get, range(len(tree), len(tree.parent)))]


def to_linkage(tree: Tree) -> Floats:
    return linkage_of(as_tree(tree))


def as_alignment(thing: Any) -> Alignment | None:
    """An Alignment, a dict of sequences, Biopython's records or alignments; otherwise None."""
    if isinstance(thing, Alignment):
        return thing
    # Looking into any other iterator would use it up.
    if isinstance(thing, Iterator) and not type(thing).__module__.startswith("Bio.SeqIO"):
        return None
    parts = named_sequences(thing)
    return parts and Alignment(parts[0], parts[1], titles=parts[2])
