"""The table of tree-building methods, and the one way to run any of them."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from phylohac.build.diana import diana
from phylohac.build.joining import neighbour_joining
from phylohac.build.linkage.formulas import LARGEST, NO_DIGITS, SMALLEST, Linkage
from phylohac.build.linkage.trees import agglomerative_tree
from phylohac.build.minimum_evolution.trees import minimum_evolution
from phylohac.build.scale import require_workable_scale
from phylohac.errors import UsageError, choose, counted, note
from phylohac.model.distances import Distances
from phylohac.model.tree import Tree
from phylohac.options import BuildOptions
from phylohac.runtime.kernels import repeating

MOST_DIGITS = 15

Result = TypeVar("Result")


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    algorithm: Linkage | Callable[[Distances], Tree]
    aliases: tuple[str, ...] = ()

    @property
    def heading(self) -> str:
        return self.title[0].upper() + self.title[1:]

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
        Method("bme", "balanced minimum evolution", minimum_evolution, ("fastme",)),
        Method("diana", "divisive clustering (DIANA)", diana),
    )
}
DEFAULT_METHOD = "upgma"
DEFAULT_METHODS = (DEFAULT_METHOD, "wpgma", "single", "complete", "nj")
_ALIASES = {alias: method for method in METHODS.values() for alias in method.aliases}


def check_build_options(options: BuildOptions) -> None:
    if (digits := options.get("digits")) is None:
        return
    if options.get("ties") != "merge":
        raise UsageError("--digits says what counts as a tie, so it needs --ties merge.")
    if abs(digits) > MOST_DIGITS:
        raise UsageError(f"--digits may be at most {MOST_DIGITS}, not {digits}.")


def method_named(name: str) -> Method:
    """The method with this name or alias, in any letter case."""
    return _ALIASES.get(str(name).lower()) or choose(METHODS, name, "method")


def linkage_with(linkage: Linkage, options: BuildOptions) -> Linkage:
    digits = options.get("digits")
    return linkage._replace(
        squared=linkage.squared and not options.get("unsquared"),
        merge_ties=options.get("ties") == "merge",
        digits=NO_DIGITS if digits is None else int(digits),
    )


def build(distances: Distances, method: str, options: BuildOptions | None = None) -> Tree:
    """The tree of these distances. Some linkages, and bme, need no matrix of very many taxa."""
    options = options or {}
    check_build_options(options)
    chosen = method_named(method)
    if options.get("unsquared") and not getattr(chosen.algorithm, "centred", False):
        note(
            "idle-option",
            f"--unsquared changes nothing for {chosen.name}, which never squares.",
            routine=True,
        )
    require_workable_scale(distances, chosen.name, options)
    if isinstance(chosen.algorithm, Linkage):
        tree = agglomerative_tree(linkage_with(chosen.algorithm, options), distances)
    else:
        if options.get("ties") == "merge":
            note(
                "idle-option",
                f"--ties merge is for the linkages; {chosen.name} breaks ties by name.",
            )
        tree = chosen.algorithm(distances)
    length = _settled_lengths(tree, chosen, options)
    return tree.changed(length=length, name=chosen.name, method=chosen.name, units=distances.units)


def by_each(methods: Collection[str], job: Callable[[str], Result]) -> Iterator[Result]:
    """What the job gives for each method."""
    families = [_family(method_named(name)) for name in methods]
    for method, family in zip(methods, families, strict=True):
        with repeating(families.count(family)):
            result = job(method)
        yield result


def _family(method: Method) -> str:
    """Methods of one family run the same kernels."""
    if method.name in ("bionj", "bme"):
        return "nj"
    return "linkage" if method.is_linkage and method.name != "single" else method.name


def _settled_lengths(tree: Tree, method: Method, options: BuildOptions) -> np.ndarray:
    negative = tree.length < 0
    if options.get("no_negative"):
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
