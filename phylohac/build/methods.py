"""The table of tree-building methods, and the one way to run any of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from phylohac.build.diana import diana
from phylohac.build.joining import neighbour_joining
from phylohac.build.linkage.formulas import LARGEST, NO_DIGITS, SMALLEST, Linkage
from phylohac.build.linkage.trees import linkage_from_matrix, linkage_from_sequences
from phylohac.errors import UsageError, choose, counted, note
from phylohac.measure.sequences import Sequences
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tree import Tree

MOST_DIGITS = 15


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    algorithm: Linkage | Callable[[DistanceMatrix], Tree]
    aliases: tuple[str, ...] = ()

    @property
    def is_linkage(self) -> bool:
        return isinstance(self.algorithm, Linkage)


_CENTRES = Linkage(centred=True, squared=True)
_WARD = _CENTRES._replace(by_size=True, ward=True)

METHODS = {
    method.name: method
    for method in (
        Method("upgma", "UPGMA", Linkage(by_size=True), ("average", "unweighted-average")),
        Method("wpgma", "WPGMA", Linkage(), ("weighted", "mcquitty", "weighted-average")),
        Method("single", "single linkage", Linkage(SMALLEST)),
        Method("complete", "complete linkage", Linkage(LARGEST)),
        Method("ward", "Ward's method", _WARD, ("ward.d2",)),
        Method(
            "centroid",
            "centroid linkage",
            _CENTRES._replace(by_size=True),
            ("upgmc", "unweighted-centroid"),
        ),
        Method("median", "median linkage", _CENTRES, ("wpgmc", "weighted-centroid")),
        Method(
            "joint-between-within",
            "joint between-within linkage",
            _WARD._replace(squared=False),
            ("ward.d",),
        ),
        Method("nj", "neighbour joining", neighbour_joining),
        Method("bionj", "BIONJ", partial(neighbour_joining, bionj=True)),
        Method("diana", "divisive clustering (DIANA)", diana),
    )
}
DEFAULT_METHOD = "upgma"
DEFAULT_METHODS = (DEFAULT_METHOD, "wpgma", "single", "complete", "nj")
_ALIASES = {alias: method for method in METHODS.values() for alias in method.aliases}


@dataclass(frozen=True)
class BuildOptions:
    unsquared: bool = False
    ties: str = "name"
    digits: int | None = None
    no_negative: bool = False

    def __post_init__(self) -> None:
        if not self.merge_ties and self.digits is not None:
            raise UsageError("--digits says what counts as a tie, so it needs --ties merge.")
        if self.digits is not None and abs(self.digits) > MOST_DIGITS:
            raise UsageError(f"--digits may be at most {MOST_DIGITS}, not {self.digits}.")

    @property
    def merge_ties(self) -> bool:
        return choose({"name": False, "merge": True}, self.ties, "--ties rule")


DEFAULT_BUILD = BuildOptions()


def method_named(name: str) -> Method:
    """The method with this name or alias, in any letter case."""
    return _ALIASES.get(str(name).lower()) or choose(METHODS, name, "method")


def needs_no_matrix(method: str, options: BuildOptions) -> bool:
    """Whether `build` can take sequences, and compute their distances as it goes."""
    algorithm = method_named(method).algorithm
    return isinstance(algorithm, Linkage) and not algorithm.centred and not options.merge_ties


def build(
    data: DistanceMatrix | Sequences, method: str, options: BuildOptions = DEFAULT_BUILD
) -> Tree:
    """The tree of a matrix, or of sequences where `needs_no_matrix` allows."""
    chosen = method_named(method)
    if options.unsquared and not getattr(chosen.algorithm, "centred", False):
        note(
            "idle-option",
            f"--unsquared changes nothing for {chosen.name}, which never squares.",
            routine=True,
        )
    if isinstance(chosen.algorithm, Linkage):
        linkage = chosen.algorithm._replace(
            squared=chosen.algorithm.squared and not options.unsquared,
            merge_ties=options.merge_ties,
            digits=NO_DIGITS if options.digits is None else int(options.digits),
        )
        if isinstance(data, Sequences):
            tree = linkage_from_sequences(linkage, data)
        else:
            tree = linkage_from_matrix(linkage, data)
    else:
        assert isinstance(data, DistanceMatrix)
        if options.merge_ties:
            note(
                "idle-option",
                f"--ties merge is for the linkages; {chosen.name} breaks ties by name.",
            )
        tree = chosen.algorithm(data)
    length = _settled_lengths(tree, chosen, options)
    return replace(tree, length=length, name=chosen.name, method=chosen.name, units=data.units)


def _settled_lengths(tree: Tree, method: Method, options: BuildOptions) -> np.ndarray:
    negative = tree.length < 0
    if options.no_negative:
        return np.where(negative, 0.0, tree.length)
    if negative.any():
        cause = (
            "a merge lies below an earlier one (an inversion)"
            if tree.height is not None
            else "the distances do not fit any tree exactly"
        )
        note(
            "negative-branches",
            f"the {method.name} tree has {counted(negative.sum(), 'negative branch length')}, "
            f"because {cause}.\n--no-negative sets such lengths to zero.",
        )
    return tree.length
