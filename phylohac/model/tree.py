"""A tree as a few immutable arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from numbers import Real
from typing import Any, Self

import numpy as np

from phylohac.errors import InputError
from phylohac.model.names import LabelledNames, checked_names
from phylohac.model.support_labels import unchosen_support
from phylohac.model.tree_checks import checked_parents, node_values, whole_numbers
from phylohac.model.units import UNKNOWN_UNITS, Units
from phylohac.model.walk import Walk, depths, walk_of
from phylohac.runtime.arrays import Floats, Ints

ULTRAMETRIC_TOLERANCE = 1e-5

_OPTIONAL_VALUES = "support", "first_support", "height", "height_max"


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A tree with any number of children at a node.

    Nodes 0 to n - 1 are the tips, in the order of `names`. Every node's parent has a larger
    number, so a loop upward visits children first, and the root is last. One tip alone is its own
    root. An unrooted tree is stored hanging from one of its nodes.

    Most trees come from `build_tree`, `read_tree` or `as_tree`. A tree never changes: `prune`,
    `root` and the other edits return a new one.

    Parameters
    ----------
    names
        The tips' names, all different.
    parent
        Each node's parent, and -1 for the root. Like the other arrays, it is checked and copied.
    length
        The length of the branch above each node; NaN where there is none.
    rooted
        Whether the last node is a true root.
    support
        From 0 to 100, for the branch above each node; NaN where there is none.
    labels
        The names of inner nodes, by number.
    name
        What the tree is called.
    weight
        What the tree counts for in a consensus.

    Examples
    --------
    >>> import phylohac as ph
    >>> tree = ph.Tree(["Homo", "Pan", "Gorilla"], [3, 3, 4, 4, -1], [1, 1, 2, 1, None], True)
    >>> ph.to_newick(tree)
    '((Homo:1,Pan:1):1,Gorilla:2);'
    >>> len(tree), "Pan" in tree, tree.is_ultrametric
    (3, True, True)
    """

    names: tuple[str, ...]
    parent: Ints
    """For each node; -1 at the root."""
    length: Floats
    """Of the branch above each node; NaN where there is none."""
    rooted: bool
    support: Floats | None = None
    """0 to 100 for the branch above each node; NaN where there is none."""
    labels: Mapping[int, str] = field(default_factory=dict)
    """The names of inner nodes."""
    tip_key: Ints | None = None
    """Siblings are shown in the order of their smallest tip's key; by default its number."""
    height: Floats | None = None
    """In a linkage tree, each node's merge distance; inner nodes then stand in merge order."""
    height_max: Floats | None = None
    """The top of each tied merge's band, when ties were merged."""
    name: str = ""
    """What the tree is called: by its file, or after its method."""
    units: Units = UNKNOWN_UNITS
    method: str | None = None
    """The method that built the tree; None for one that was read, or edited beyond its work."""
    weight: float = 1.0
    """What the tree counts for among others, as `[&W 0.9]` says in a file."""
    first_support: Floats | None = None
    """Where the file gave two values, as in 80.5/95, the first. `support` is the second."""
    rearranged: bool = False
    """Whether tips were renamed or reordered. Until then a built tree's keys follow its names."""

    def __post_init__(self) -> None:
        fields = self.__dict__
        if isinstance(self.names, str):
            raise InputError("names must be a list with a name for each tip, not one text.")
        if not isinstance(self.names, LabelledNames):
            names = checked_names(self.names)
            # Trees that share one tuple are known at a glance to have the same tips.
            if not (isinstance(self.names, tuple) and self.names == names):
                fields["names"] = names
        fields["parent"] = checked_parents(self.parent, len(self))
        nodes = len(self.parent)
        for values in "length", *(x for x in _OPTIONAL_VALUES if fields[x] is not None):
            fields[values] = node_values(fields[values], values, nodes)
        if self.tip_key is not None:
            fields["tip_key"] = whole_numbers(self.tip_key, "tip_key", len(self))
        if not isinstance(self.rooted, bool | np.bool_):
            raise InputError(f"rooted must be True or False, not {self.rooted!r}.")
        if not (isinstance(self.weight, Real) and 0 <= self.weight < inf):
            raise InputError(f"a tree's weight is a number from 0 up, not {self.weight!r}.")
        inner = range(len(self), nodes)
        if not isinstance(self.labels, Mapping) or not all(x in inner for x in self.labels):
            raise InputError(
                f"labels must be a dict of names for inner nodes, {inner.start} to {nodes - 1}."
            )
        fields["labels"] = {int(node): str(label) for node, label in self.labels.items()}
        fields["rooted"] = bool(self.rooted)

    @classmethod
    def unchecked(cls, **fields: Any) -> Self:
        """A tree that adopts fields known to be sound. Checks would double the time to read one."""
        return cls._adopting({"labels": {}}, fields)

    def changed(self, **fields: Any) -> Self:
        """As `dataclasses.replace`, but it adopts the new fields as `unchecked` does."""
        kept = self.__dict__.copy()
        for cached in kept.keys() - self.__dataclass_fields__.keys():
            del kept[cached]
        return self._adopting(kept, fields)

    @classmethod
    def _adopting(cls, kept: dict[str, Any], new: dict[str, Any]) -> Self:
        for value in new.values():
            if type(value) is np.ndarray:
                value.setflags(write=False)
        kept.update(new)
        object.__setattr__(tree := object.__new__(cls), "__dict__", kept)
        return tree

    def __len__(self) -> int:
        return len(self.names)

    def __contains__(self, name: object) -> bool:
        return name in self._tips

    def __repr__(self) -> str:
        from phylohac.draw.notebook import tree_text

        return tree_text(self)

    def _repr_html_(self) -> str:
        from phylohac.draw.notebook import tree_html

        return tree_html(self)

    @property
    def root(self) -> int:
        return len(self.parent) - 1

    @property
    def has_lengths(self) -> bool:
        """Whether every branch has a length."""
        return not np.isnan(self.length[:-1]).any()

    @property
    def support_labels(self) -> dict[int, str]:
        """The labels that are three or more support values, of which the user has to choose."""
        return unchosen_support(self.labels)

    @cached_property
    def _tips(self) -> frozenset[str]:
        return frozenset(self.names)

    @cached_property
    def walk(self) -> Walk:
        """The children and the left-to-right order of the nodes."""
        key = np.arange(len(self)) if self.tip_key is None else self.tip_key
        return walk_of(self.parent, key)

    @cached_property
    def depth(self) -> Floats:
        """Each node's path length from the root; NaN below a branch without a length."""
        return depths(self.parent, self.length)

    @property
    def is_ultrametric(self) -> bool:
        """Whether all tips are equally deep, to the digits that tree files usually keep."""
        tips = self.depth[: len(self)]
        return bool(np.ptp(tips) <= ULTRAMETRIC_TOLERANCE * np.abs(tips).max())


def name_lists(trees: Sequence[Tree]) -> tuple[list[tuple[str, ...]], list[int]]:
    """The trees' tuples of names, a shared one only once, and which of them each tree has."""
    lists = {id(tree.names): tree.names for tree in trees}
    place = {key: at for at, key in enumerate(lists)}
    return list(lists.values()), [place[id(tree.names)] for tree in trees]
