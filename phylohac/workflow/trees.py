"""Any input to a tree."""

from collections.abc import Iterable
from typing import Any

from phylohac.build.methods import (
    DEFAULT_BUILD,
    DEFAULT_METHOD,
    BuildOptions,
    build,
    method_named,
    needs_no_matrix,
)
from phylohac.errors import counted, located, note
from phylohac.inputs.loading import Input, InputOptions, load
from phylohac.model.names import as_names
from phylohac.model.rooting import root
from phylohac.model.tree import Tree
from phylohac.runtime.settings import Progress, current, running


def tree_from(loaded: Input, method: str, options: BuildOptions = DEFAULT_BUILD) -> Tree:
    """The input's tree by this method; a tree file gives its first tree."""
    chosen = method_named(method)
    if loaded.trees is not None:
        note_nothing_built(chosen.name != DEFAULT_METHOD, options)
        if len(loaded.trees) > 1:
            note(
                "first-of-several",
                f"{loaded.name} holds {counted(len(loaded.trees), 'tree')}; the first is used.",
            )
        return loaded.trees[0]
    on_cluster = loaded.alignment is not None and current().scheduler and chosen.name == "single"
    on_demand = (loaded.is_matrix_free or on_cluster) and needs_no_matrix(method, options)
    with located(loaded.name):
        return build(loaded.sequences if on_demand else loaded.matrix, method, options)


def note_nothing_built(method_given: bool, options: BuildOptions) -> None:
    if method_given or options.unsquared or options.merge_ties:
        flag = "--method" if method_given else "--unsquared" if options.unsquared else "--ties"
        note("idle-option", f"{flag} has no effect, because the input is already a tree.")


def rerooted(tree: Tree, outgroup: Iterable[str] | None, midpoint: bool) -> Tree:
    """The tree rooted as asked, or unchanged when nothing was."""
    wanted = as_names(outgroup)
    return root(tree, wanted, midpoint) if wanted or midpoint else tree


def split_options(options: dict[str, Any]) -> tuple[InputOptions, BuildOptions]:
    """A public call's keyword options, sorted by the stage that takes them."""
    building = {name: options[name] for name in options.keys() & BuildOptions.__annotations__}
    only_building = building.keys() - InputOptions.__annotations__
    reading = {name: options[name] for name in options.keys() - only_building}
    others = BuildOptions.__annotations__
    return InputOptions.from_keywords(reading, others), BuildOptions(**building)


def build_tree(
    data: Any,
    method: str = "upgma",
    *,
    outgroup: Iterable[str] | None = None,
    midpoint: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Tree:
    """Build a tree with branch lengths. It is the same for any order of rows or sequences.

    Parameters
    ----------
    data
        A DistanceMatrix, a square or condensed array, a DataFrame, an alignment, or a file.
        Numbers are distances unless `metric=` says that they are features.
    method
        upgma, wpgma, single, complete, ward, centroid, median, joint-between-within, nj, bionj
        or diana. The linkages take quadratic time.
    outgroup, midpoint
        Where to put the root, as in `root`.
    **options
        The command line's options, such as `ties="merge"`, `unsquared=True` or `model="snps"`.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.to_newick(ph.build_tree(ph.DistanceMatrix([2, 6, 6], ["a", "b", "c"]))).strip()
    '((a:1,b:1):2,c:3);'
    """
    reading, building = split_options(options)
    method_named(method)
    with running(threads, progress, scheduler):
        return rerooted(tree_from(load(data, reading), method, building), outgroup, midpoint)
