"""The trees of the inputs: those that were given, and those that the methods build."""

from collections.abc import Container, Iterable, Sequence
from functools import partial
from typing import TypeAlias

from phylohac.build.methods import (
    DEFAULT_METHOD,
    DEFAULT_METHODS,
    build,
    by_each,
    check_build_options,
    method_named,
)
from phylohac.errors import InputError, UsageError, located, note
from phylohac.formats.extensions import stem_of
from phylohac.inputs.loading import Input
from phylohac.keywords import flag_for
from phylohac.model.distances import is_matrix_free
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import as_names, distinct_names
from phylohac.model.rooting import root
from phylohac.model.tree import Tree
from phylohac.options import BuildOptions, RootOptions, TreeOptions

Fitted: TypeAlias = tuple[Tree, DistanceMatrix | None]
"""A tree, and the distances that it was built from if they are stored."""


def tree_from(loaded: Input, method: str | None, options: BuildOptions) -> Tree:
    """The input's tree by this method; a tree file gives its first tree."""
    if loaded.holds_trees:
        _note_nothing_built(method is not None, options)
        return loaded.tree
    with located(loaded.name):
        return build(loaded.distances, method or DEFAULT_METHOD, options)


def stored_matrix(loaded: Input) -> DistanceMatrix | None:
    """The input's distances, unless it has none or they are too many to store."""
    return None if loaded.holds_trees or is_matrix_free(loaded.distances) else loaded.matrix


def check_request(method: str | Iterable[str] | None, options: TreeOptions) -> list[str]:
    """Refuse what no input could satisfy, and give each method once, under its own name."""
    check_build_options(options)
    check_rooting(options)
    return list(dict.fromkeys(method_named(name).name for name in as_names(method)))


def check_rooting(options: Container[str]) -> None:
    if "outgroup" in options and "midpoint" in options:
        raise UsageError("give --outgroup or --midpoint, not both.")


def trees_from(
    inputs: Sequence[Input], methods: Sequence[str], options: BuildOptions, rooted: bool | None
) -> list[Fitted]:
    """Every tree that was given, and each method's for the other inputs, under distinct names."""
    if not inputs:
        raise InputError("there are no trees to compare.")
    to_build = sum(not loaded.holds_trees for loaded in inputs)
    if not to_build:
        _note_nothing_built(bool(methods), options)
    stems = [stem_of(loaded.name) for loaded in inputs]
    if len(set(stems)) < len(stems):
        stems = [loaded.name for loaded in inputs]
    fitted: list[Fitted] = []
    names: list[str] = []
    for loaded, stem in zip(inputs, stems, strict=True):
        if loaded.holds_trees:
            fitted += [(rooted_as(tree, rooted), None) for tree in loaded.trees]
            names += _tree_names(loaded.trees, stem, alone=len(inputs) == 1)
            continue
        for model, distances in (loaded.by_model or {"": loaded.distances}).items():
            one = Input(loaded.name, distances)
            with located(loaded.name, in_notes=len(inputs) > 1):
                trees = list(
                    by_each(methods or DEFAULT_METHODS, partial(tree_from, one, options=options))
                )
            fitted += [(tree, stored_matrix(one)) for tree in trees]
            prefix = "".join(f"{part}_" for part in (stem if to_build > 1 else "", model) if part)
            names += [prefix + tree.name for tree in trees]
    pairs = zip(fitted, distinct_names(names), strict=True)
    return [(tree.changed(name=name), matrix) for (tree, matrix), name in pairs]


def _tree_names(trees: Sequence[Tree], stem: str, alone: bool) -> list[str]:
    if len(trees) == 1:
        return [stem or trees[0].name]
    prefix = "" if alone or not stem else f"{stem}_"
    return [prefix + name for name in distinct_names([tree.name for tree in trees])]


def rooted_as(tree: Tree, rooted: bool | None) -> Tree:
    return tree if rooted in (None, tree.rooted) else tree.changed(rooted=bool(rooted))


def rerooted(tree: Tree, options: RootOptions) -> Tree:
    """The tree rooted as asked, or unchanged when nothing was."""
    outgroup, midpoint = options.get("outgroup"), options.get("midpoint", False)
    return root(tree, outgroup, midpoint) if outgroup or midpoint else tree


def _note_nothing_built(method_given: bool, options: BuildOptions) -> None:
    idle = ["method"] * method_given + [name for name in ("unsquared", "ties") if name in options]
    if idle:
        note(
            "idle-option",
            f"{flag_for(idle[0])} has no effect, because the input is already a tree.",
        )
