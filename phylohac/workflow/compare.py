"""Any inputs to trees, compared with a reference or with each other, and the results to files."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from phylohac.analyse.compare.comparison import (
    CompareOptions,
    compare_each,
    note_costly_measures,
    rooted_as,
)
from phylohac.analyse.compare.ranking import COLUMNS, Ranking
from phylohac.analyse.compare.result import Comparison
from phylohac.analyse.compare.rf import distinct_names, rf_matrix
from phylohac.analyse.compare.taxa import NameMap
from phylohac.build.methods import DEFAULT_METHODS, BuildOptions, method_named
from phylohac.draw.comparison_text import comparison_text
from phylohac.errors import InputError
from phylohac.formats.interop import as_tree
from phylohac.formats.output import Destination, writing
from phylohac.formats.reading import read_tree
from phylohac.formats.registry import writable
from phylohac.formats.tables.delimited import write_rows
from phylohac.inputs.loading import Input, load_all
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import as_names
from phylohac.model.tree import Tree
from phylohac.runtime.settings import Progress, running
from phylohac.workflow.export import COMPRESSED, FINDINGS_FORMATS, format_for, write_distances
from phylohac.workflow.trees import note_nothing_built, split_options, tree_from

Fitted = tuple[Tree, DistanceMatrix | None]

DEFAULT_COMPARE = CompareOptions()


def compare_all(
    inputs: Any,
    reference: Any,
    method: str | Iterable[str] | None = None,
    *,
    map: NameMap | None = None,
    rooted: bool | None = None,
    collapse: float | None = None,
    keep_zero: bool = False,
    all_measures: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Ranking:
    """Compare many trees, or the trees of several methods, with one reference.

    Parameters
    ----------
    inputs
        A tree, distances, an alignment, a feature table or a file; or a list of any of those.
    reference
        A tree or its file.
    method
        One or several, for the inputs that are not trees. By default upgma, wpgma, single,
        complete and nj.
    rooted
        Take the trees that are not built here as rooted, or as unrooted, whatever they say.
    map, collapse, keep_zero, all_measures
        As in `compare`.
    **options
        The reading and building options of `build_tree`.
    """
    reading, building = split_options(options)
    methods = method_names(method)
    with running(threads, progress, scheduler):
        standard = reference_from(reference, rooted)
        given = inputs if isinstance(inputs, list | tuple) else [inputs]
        fitted = trees_from(load_all(given, reading), methods, building, rooted)
        settings = CompareOptions(map, collapse, keep_zero, all_measures)
        return compare_inputs(fitted, standard, settings)


def method_names(method: str | Iterable[str] | None) -> list[str]:
    """Each method that was asked for, once, under its own name."""
    return list(dict.fromkeys(method_named(name).name for name in as_names(method)))


def reference_from(thing: Any, rooted: bool | None = None) -> Tree:
    """A tree, or that of a file, under the file's name."""
    if isinstance(thing, str | os.PathLike):
        name = _stem(os.fspath(thing)) if Path(thing).is_file() else ""  # A pipe's says nothing.
        return rooted_as(replace(read_tree(thing), name=name), rooted)
    return rooted_as(as_tree(thing), rooted)


def trees_from(
    inputs: Sequence[Input], methods: Sequence[str], building: BuildOptions, rooted: bool | None
) -> list[Fitted]:
    """Every tree that was given, and each method's for the other inputs, under distinct names."""
    if not inputs:
        raise InputError("there are no trees to compare.")
    to_build = sum(loaded.trees is None for loaded in inputs)
    if not to_build:
        note_nothing_built(bool(methods), building)
    stems = [_stem(loaded.name) for loaded in inputs]
    if len(set(stems)) < len(stems):
        stems = [loaded.name for loaded in inputs]
    fitted: list[Fitted] = []
    names: list[str] = []
    for loaded, stem in zip(inputs, stems, strict=True):
        if loaded.trees is None:
            trees = [tree_from(loaded, method, building) for method in methods or DEFAULT_METHODS]
            fitted += [(tree, None if loaded.is_matrix_free else loaded.matrix) for tree in trees]
            prefix = f"{stem}_" if stem and to_build > 1 else ""
            names += [prefix + tree.name for tree in trees]
        else:
            fitted += [(rooted_as(tree, rooted), None) for tree in loaded.trees]
            names += _tree_names(loaded.trees, stem, alone=len(inputs) == 1)
    pairs = zip(fitted, distinct_names(names), strict=True)
    return [(replace(tree, name=name), matrix) for (tree, matrix), name in pairs]


def _tree_names(trees: Sequence[Tree], stem: str, alone: bool) -> list[str]:
    if len(trees) == 1:
        return [stem or trees[0].name]
    prefix = "" if alone or not stem else f"{stem}_"
    return [prefix + name for name in distinct_names([tree.name for tree in trees])]


def _stem(name: str) -> str:
    path = Path(name.encode("utf-8", "replace").decode())  # A file's name may be any bytes.
    return Path(path.stem).stem if path.suffix.lower() in COMPRESSED else path.stem


def compare_inputs(
    fitted: Sequence[Fitted], reference: Tree, options: CompareOptions = DEFAULT_COMPARE
) -> Ranking:
    """Rank trees, each with the distances that it was built from or None, against a reference."""
    comparisons = compare_each(fitted, reference, options)
    note_costly_measures(comparisons)
    return Ranking(comparisons)


def all_pairs(fitted: Sequence[Fitted], options: CompareOptions, rooted: bool) -> DistanceMatrix:
    if len(fitted) < 2:
        raise InputError(
            "a comparison needs two trees, but there is only one.\n"
            "Give --reference, another input or another --method."
        )
    return rf_matrix(
        [tree for tree, _ in fitted],
        map=options.map,
        rooted=rooted,
        collapse=options.collapse,
        keep_zero=options.keep_zero,
    )


def comparison_format(destination: Destination, format: str | None, pairs: bool = False) -> str:
    """The distances between all `pairs` of trees may take any format of a matrix too."""
    formats = FINDINGS_FORMATS | (writable("distances") if pairs else {})
    return format_for(formats, destination, format, "text")


def write_comparison(
    result: Comparison | Ranking | DistanceMatrix,
    destination: Destination,
    format: str | None = None,
) -> None:
    """Write what `compare`, `compare_all` or `rf_matrix` gave to a path or an open text file.

    The format is text, tsv, csv or json; by default the one that the extension names, or else
    text. An existing file is replaced whole or not at all.
    """
    chosen = comparison_format(destination, format, isinstance(result, DistanceMatrix))
    if isinstance(result, DistanceMatrix):
        if chosen == "json":
            counts = result.to_numpy().astype(int).tolist()
            _write_json({"names": result.names, "rf": counts}, destination)
        else:
            write_distances(result, destination, "tsv" if chosen == "text" else chosen)
        return
    ranking = result if isinstance(result, Ranking) else Ranking([result])
    if chosen == "json":
        _write_json(ranking.to_dict(), destination)
        return
    with writing(destination) as file:
        if chosen == "text":
            file.write(comparison_text(ranking))
        else:
            write_rows(file, [COLUMNS, *ranking.rows()], "," if chosen == "csv" else "\t")


def _write_json(data: dict[str, Any], destination: Destination) -> None:
    with writing(destination) as file:
        file.write(json.dumps(data, ensure_ascii=False, allow_nan=False) + "\n")
