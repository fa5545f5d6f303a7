"""Any input, from a file or from Python, and its distances."""

import os
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from phylohac.analyse.editing import prune
from phylohac.errors import InputError, UsageError, choose, located
from phylohac.formats.interop import as_alignment
from phylohac.formats.reading import ReadOptions, read_any, read_table
from phylohac.formats.source import open_source
from phylohac.measure.features import METRICS, feature_distances, features_of, standardized
from phylohac.measure.sequences import SequenceOptions, Sequences, prepare, sequence_distances
from phylohac.model.alignment import Alignment
from phylohac.model.arrays import raw_from_array
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import find_names
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Ints
from phylohac.runtime.settings import Progress, running

if TYPE_CHECKING:
    import pandas as pd

MOST_SEQUENCES_WITH_A_MATRIX = 20_000

Options = TypeVar("Options", ReadOptions, SequenceOptions)


@dataclass(frozen=True)
class InputOptions:
    """How to read an input and measure it; docs/reference.md describes each option."""

    input_format: str | None = None
    values: str | None = None
    triangle: str | None = None
    symmetrize: str | None = None
    fill: float | str | None = None
    no_negative: bool = False
    exclude: tuple[str, ...] = ()
    model: str | None = None
    gamma: float | None = None
    deletion: str | None = None
    alphabet: str | None = None
    min_coverage: float | None = None
    metric: str | None = None
    standardize: bool = False
    columns: tuple[str, ...] = ()
    transpose: bool = False

    def __post_init__(self) -> None:
        for name in ("exclude", "columns"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))
        if not self.metric and (flag := self.first_given("standardize", "columns", "transpose")):
            raise UsageError(f"{flag} is for a feature table, so it needs --metric.")
        if self.standardize and not choose(METRICS, str(self.metric), "metric").numeric:
            raise UsageError(f"--standardize is for numbers, not for --metric {self.metric}.")

    def first_given(self, *names: str) -> str | None:
        """The flag of the first of these options that was set."""
        given = (name for name in names if getattr(self, name) != getattr(InputOptions, name))
        return next((f"--{name.replace('_', '-')}" for name in given), None)

    def part(self, kind: type[Options]) -> Options:
        """The options that one stage takes."""
        values = {field.name: getattr(self, field.name) for field in fields(kind)}
        return kind(**{name: value for name, value in values.items() if value is not None})


DEFAULT_INPUT = InputOptions()


@dataclass(frozen=True, eq=False)
class Input:
    """What the user brought. Just one of `stored`, `alignment`, `table` and `trees` is set."""

    name: str
    options: InputOptions
    stored: DistanceMatrix | None = None
    alignment: Alignment | None = None
    table: "pd.DataFrame | None" = None
    """The features, as they are measured."""
    unscaled_table: "pd.DataFrame | None" = None
    trees: list[Tree] | None = None
    checksum: str | None = None

    @cached_property
    def sequences(self) -> Sequences:
        if self.alignment is None:
            raise InputError("this needs an alignment, such as a FASTA file.", self.name)
        with located(self.name):
            return prepare(self.alignment, self.options.part(SequenceOptions), self.options.exclude)

    @cached_property
    def matrix(self) -> DistanceMatrix:
        with located(self.name):
            if self.stored is not None:
                return self.stored
            if self.table is not None:
                return feature_distances(self.table, str(self.options.metric), self.options.fill)
            if self.alignment is not None:
                return sequence_distances(self.sequences)
            raise InputError("this needs distances, an alignment or a feature table, not a tree.")

    @property
    def is_matrix_free(self) -> bool:
        """Whether there are so many sequences that their matrix is better not stored."""
        return self.alignment is not None and len(self.alignment) > MOST_SEQUENCES_WITH_A_MATRIX


def load(thing: Any, options: InputOptions = DEFAULT_INPUT, *, checksum: bool = False) -> Input:
    """Take a path, an open file, or an object of ours, of NumPy, of pandas or of Biopython."""
    if isinstance(thing, Input):
        return thing
    if not (isinstance(thing, str | os.PathLike) or callable(getattr(type(thing), "read", None))):
        return _checked(_from_object(thing, options))
    with open_source(thing) as source, located(source.name):
        content: object
        if options.metric:
            as_text = options.metric.lower() == "alleles"
            content = read_table(source, columns=options.columns, as_text=as_text)
        else:
            content = read_any(source, options.part(ReadOptions))
        if isinstance(content, DistanceMatrix):
            loaded = Input("", options, stored=content)
        else:
            loaded = _from_object(content, options)
        digest = source.checksum() if checksum else None
        return _checked(replace(loaded, name=source.name, checksum=digest))


def _from_object(thing: Any, options: InputOptions) -> Input:
    if options.metric:
        features = features_of(
            thing,
            options.metric,
            columns=options.columns,
            transpose=options.transpose,
            exclude=options.exclude,
            min_coverage=options.min_coverage,
        )
        table = standardized(features) if options.standardize else features
        return Input("", options, table=table, unscaled_table=features)
    trees = [thing] if isinstance(thing, Tree) else thing
    if isinstance(trees, list) and trees and isinstance(trees[0], Tree):
        if options.exclude:
            trees = [prune(tree, _kept(tree.names, options)) for tree in trees]
        return Input("", options, trees=trees)
    if (alignment := as_alignment(thing)) is not None:
        return Input("", options, alignment=alignment)
    if not isinstance(thing, DistanceMatrix):
        thing = DistanceMatrix.from_raw(raw_from_array(thing, None), options.part(ReadOptions))
    elif options.exclude:
        thing = thing.subset(_kept(thing.names, options))
    return Input("", options, stored=thing)


def _kept(names: tuple[str, ...], options: InputOptions) -> Ints:
    kept = np.delete(np.arange(len(names)), find_names(options.exclude, names, "--exclude"))
    if not len(kept):
        raise InputError("--exclude leaves no taxa.")
    return kept


def _checked(loaded: Input) -> Input:
    """An option that would be ignored shows that the input is not what the user thinks."""
    given = loaded.options.first_given
    flag = given("model", "gamma", "deletion", "alphabet")
    if loaded.table is None:
        flag = flag or given("min_coverage")
    if flag and loaded.alignment is None and loaded.trees is None:
        raise InputError(f"{flag} is for an alignment, and this is not one.")
    flag = given("values", "triangle", "symmetrize")
    if flag and loaded.stored is None and loaded.trees is None:
        raise InputError(f"{flag} is for a table of distances, and this is not one.")
    return loaded


def distances(
    data: Any,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> DistanceMatrix:
    """The distances between the sequences of an alignment or the rows of a feature table.

    Parameters
    ----------
    data
        An Alignment, a Biopython alignment, a DataFrame of features, or a file of any kind.
    **options
        The command line's reading, alignment and table options, such as `model="tn93"`,
        `gamma=0.5` or `metric="euclidean"`.
    """
    with running(threads, progress, scheduler):
        return load(data, InputOptions(**options)).matrix
