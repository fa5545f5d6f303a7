"""A tree as a few immutable arrays."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from phylohac.errors import counted
from phylohac.model.units import UNKNOWN_UNITS, Units
from phylohac.model.walk import Walk, depths, walk_of
from phylohac.runtime.arrays import Floats, Ints

ULTRAMETRIC_TOLERANCE = 1e-5
NUMBER = r"(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"

# IQ-TREE's 100/35.2/NA, which may follow a node's name.
_VALUE = rf"(?:{NUMBER}|NA)"
_SEVERAL_VALUES = re.compile(rf"(?:Node[0-9]+/)?{_VALUE}?(?:/{_VALUE}?){{2,}}")


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A tree with any number of children at a node.

    Nodes 0 to n - 1 are the tips, in the order of `names`. Every node's parent has a larger
    number, so a loop upward visits children first, and the root is last. One tip alone is its own
    root. An unrooted tree is stored hanging from one of its nodes.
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
        arrays = self.parent, self.length, self.support, self.tip_key, self.height, self.height_max
        for array in arrays:
            if array is not None:
                array.setflags(write=False)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        kind = "rooted" if self.rooted else "unrooted"
        return f"<Tree {self.name or ''}{' ' * bool(self.name)}{kind}, {counted(len(self), 'tip')}>"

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
        return {node: x for node, x in self.labels.items() if _SEVERAL_VALUES.fullmatch(x)}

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
