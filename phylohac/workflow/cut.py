"""Any input to clusters, and the files that describe them."""

import os
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from phylohac.analyse.clusters.cut import Cut, column_name, cut_tree
from phylohac.analyse.clusters.summary import summary_columns
from phylohac.analyse.clusters.thresholds import check_units, checked_request
from phylohac.analyse.paths import cophenetic
from phylohac.build.methods import DEFAULT_METHOD, BuildOptions, method_named
from phylohac.errors import Note, UsageError, located, note
from phylohac.formats.output import Destination, require_writable, writing
from phylohac.formats.registry import writable
from phylohac.formats.tables.delimited import write_rows
from phylohac.formats.trees.itol import write_strip
from phylohac.inputs.loading import Input, InputOptions, load
from phylohac.model.distances import Distances
from phylohac.model.tree import Tree
from phylohac.runtime.settings import Progress, running
from phylohac.workflow.export import format_for
from phylohac.workflow.trees import split_options, tree_from

SEPARATORS = {"tsv": "\t", "csv": ","}


def write_clusters(
    data: Any,
    output: Destination,
    method: str = DEFAULT_METHOD,
    *,
    k: int | None = None,
    at: float | Iterable[float] | None = None,
    summary: Destination | None = None,
    itol: Destination | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> None:
    """Build a tree, cut it and write the clusters, as `phylohac cut` does.

    Parameters
    ----------
    data, method, **options
        As for `build_tree`; a tree is cut as it is.
    k, at
        As for `cut`.
    output, summary
        Where to write each taxon's cluster, and the table of `summarize_clusters`: TSV, or CSV
        for a path with that extension.
    itol
        Where to write a colour strip for iTOL.
    """
    reading, building = split_options(options)
    with running(threads, progress, scheduler):
        cut_to_files(data, reading, method, building, k, at, output, summary, itol)


def cut_to_files(
    data: Any,
    reading: InputOptions,
    method: str,
    building: BuildOptions,
    k: int | None,
    at: float | Iterable[float] | None,
    output: Destination,
    summary: Destination | None,
    itol: Destination | None,
) -> None:
    """The request is checked before the work, and the work is done before any file is written."""
    thresholds, method = checked_request(k, at), method_named(method).name
    _check_paths(data, output, summary, itol)
    for table in filter(None, [output, summary]):
        _separator(table)
    loaded = load(data, reading)
    with located(loaded.name):
        tree, cuts = _cut_input(loaded, method, building, k, thresholds)
        described = _summary_rows(loaded, tree, cuts) if summary else []
    if summary:
        _write_table(described, summary)
    if itol:
        if len(cuts) > 1:
            note(
                "itol-one-cut",
                f"an iTOL file holds one cut, so it shows the first: --at {thresholds[0]:g}.",
            )
        write_strip(tree.names, cuts[0].labels.tolist(), column_name(cuts[0]), itol)
    write_cuts(tree, cuts, output)


def write_cuts(tree: Tree, cuts: Sequence[Cut], destination: Destination) -> None:
    """Each taxon's cluster, in a column for each cut."""
    header = ["name", *(map(column_name, cuts) if len(cuts) > 1 else ["cluster"])]
    rows = zip(tree.names, *(cut.labels.tolist() for cut in cuts), strict=True)
    _write_table([header, *rows], destination)


def _cut_input(
    loaded: Input, method: str, building: BuildOptions, k: int | None, thresholds: list[float]
) -> tuple[Tree, list[Cut]]:
    """The input's tree and its cuts, with every note that the input's distances allow."""
    if loaded.alignment is not None and thresholds:
        check_units(max(thresholds), loaded.sequences.units, last_merge=0.0)  # Before a long job.
    is_tree = loaded.trees is not None
    components = method == "single" and bool(thresholds)
    with warnings.catch_warnings():
        if components:  # They are the same however a tie is broken.
            warnings.filterwarnings("ignore", ".*broken by name", Note)
        tree = tree_from(loaded, method, building)
    needs_distances = not (is_tree or components or k)
    cuts = cut_tree(tree, k, thresholds, _distances_of(loaded, tree) if needs_distances else None)
    if thresholds and len(tree) > 1 and all(cut.k == 1 for cut in cuts):
        note(
            "one-cluster",
            f"every merge is within {min(thresholds):g}, so all is one cluster.",
            routine=True,
        )
    return tree, cuts


def _check_paths(data: Any, *destinations: Destination | None) -> None:
    paths = [Path(each) for each in destinations if isinstance(each, str | os.PathLike)]
    for path in paths:
        require_writable(path, data)
    files = [path.resolve() for path in paths if path.is_file() or not path.exists()]
    if len(set(files)) < len(files):
        raise UsageError("-o, --summary and --itol each need a file of their own.")


def _separator(destination: Destination) -> str:
    formats = {name: writable("distances")[name] for name in SEPARATORS}
    return SEPARATORS[format_for(formats, destination, None, "tsv")]


def _summary_rows(loaded: Input, tree: Tree, cuts: list[Cut]) -> list[Sequence[object]]:
    """With several thresholds, a first column says which one a row is about."""
    distances = _distances_of(loaded, tree)
    rows: list[Sequence[object]] = []
    for cut in cuts:
        columns = summary_columns(tree.names, cut.labels, distances, loaded.unscaled_table)
        if len(cuts) > 1:
            columns = {"threshold": [cut.threshold] * cut.k} | columns
        rows += zip(*columns.values(), strict=True)
    return [list(columns), *rows]


def _distances_of(loaded: Input, tree: Tree) -> Distances:
    if loaded.trees is not None:
        return cophenetic(tree)
    return loaded.sequences if loaded.is_matrix_free else loaded.matrix


def _write_table(rows: list[Sequence[object]], destination: Destination) -> None:
    with writing(destination) as file:
        write_rows(file, rows, _separator(destination))
