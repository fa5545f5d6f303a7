"""Any input, from a file or from Python, and its distances."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from phylohac.errors import InputError, UsageError, choose, flag_for, located, note
from phylohac.formats.interop import as_alignment, as_tree, is_tree
from phylohac.formats.reading import ReadOptions, read_any, read_table
from phylohac.formats.source import open_source
from phylohac.measure.features import METRICS, feature_distances, features_of, standardized
from phylohac.measure.sequences import SequenceOptions, Sequences, prepare, sequence_distances
from phylohac.model.alignment import Alignment
from phylohac.model.editing import prune
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import as_names, kept_after, labelled, near_miss
from phylohac.model.tidying.arrays import raw_from_array
from phylohac.model.tree import Tree
from phylohac.runtime.settings import Progress, current, running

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
            object.__setattr__(self, name, as_names(getattr(self, name)))
        if not self.metric and (flag := self.first_given("standardize", "columns", "transpose")):
            raise UsageError(f"{flag} is for a feature table, so it needs --metric.")
        if self.standardize and not choose(METRICS, str(self.metric), "metric").numeric:
            raise UsageError(f"--standardize is for numbers, not for --metric {self.metric}.")

    @classmethod
    def from_keywords(cls, options: dict[str, Any], others: Iterable[str] = ()) -> "InputOptions":
        """`others` are the call's remaining options, among which a misspelt one may be meant."""
        known = [field.name for field in fields(cls)]
        if unknown := next((name for name in options if name not in known), None):
            meant = near_miss(unknown, [*known, *others, "method", "threads"])
            hint = f"Did you mean {meant}?" if meant else "docs/reference.md lists the options."
            raise UsageError(f"there is no option {unknown}. {hint}")
        return cls(**options)

    def first_given(self, *names: str) -> str | None:
        """The flag of the first of these options that was set."""
        given = (name for name in names if getattr(self, name) != getattr(InputOptions, name))
        return next(map(flag_for, given), None)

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
    row_labels: Iterable[object] = ()
    """The index of a table from Python, whose labels need not be text."""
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
                matrix = feature_distances(self.table, str(self.options.metric), self.options.fill)
                matrix.names = labelled(matrix.names, self.row_labels)
                return matrix
            if self.alignment is not None:
                return sequence_distances(self.sequences)
            raise InputError("this needs distances, an alignment or a feature table, not a tree.")

    @property
    def is_matrix_free(self) -> bool:
        """Whether there are so many sequences that their matrix is better not stored."""
        return self.alignment is not None and len(self.alignment) > MOST_SEQUENCES_WITH_A_MATRIX


def load(thing: Any, options: InputOptions = DEFAULT_INPUT, *, checksum: bool = False) -> Input:
    """Take a path, an open file, or an object of ours, of NumPy, of pandas or of Biopython."""
    return load_all([thing], options, checksum=checksum)[0]


def load_all(
    things: Iterable[Any], options: InputOptions, *, checksum: bool = False
) -> list[Input]:
    """Trees may stand among other inputs, and then ignore the options that are for those."""
    inputs = [_loaded(thing, options, checksum) for thing in things]
    for loaded in [each for each in inputs if each.trees is None] or inputs:
        _refuse_idle_options(loaded)
    if current().scheduler and all(x.alignment is None and x.table is None for x in inputs):
        note(
            "idle-option",
            "--scheduler has no effect: a cluster works on alignments and feature tables.",
        )
    return inputs


def require_one_standard_input(*sources: object) -> None:
    if sum(isinstance(source, str) and source == "-" for source in sources) > 1:
        raise UsageError("standard input can be read only once, so give - only once.")


def _loaded(thing: Any, options: InputOptions, checksum: bool) -> Input:
    if isinstance(thing, Input):
        return thing
    if not (isinstance(thing, str | os.PathLike) or callable(getattr(type(thing), "read", None))):
        return _from_object(thing, options)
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
        return replace(loaded, name=source.name, checksum=digest)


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
        labels = thing.axes[-1 if options.transpose else 0] if hasattr(thing, "axes") else ()
        return Input("", options, table=table, unscaled_table=features, row_labels=labels)
    given = thing if isinstance(thing, list | tuple) else [thing]
    if given and is_tree(given[0]):
        trees = [as_tree(tree) for tree in given]
        if options.exclude:
            trees = [prune(tree, kept_after(options.exclude, tree.names)) for tree in trees]
        if options.no_negative:
            trees = [replace(tree, length=np.maximum(tree.length, 0.0)) for tree in trees]
        return Input("", options, trees=trees)
    if (alignment := as_alignment(thing)) is not None:
        return Input("", options, alignment=alignment)
    if not isinstance(thing, DistanceMatrix):
        thing = DistanceMatrix.from_raw(raw_from_array(thing, None), options.part(ReadOptions))
    elif options.exclude:
        thing = thing.subset(kept_after(options.exclude, thing.names))
    return Input("", options, stored=thing)


def _refuse_idle_options(loaded: Input) -> None:
    """An option that would be ignored shows that the input is not what the user thinks."""
    is_alignment = loaded.alignment is not None
    for needed, is_given, names in (
        ("an alignment", is_alignment, ["model", "gamma", "deletion", "alphabet"]),
        ("an alignment", is_alignment or loaded.table is not None, ["min_coverage"]),
        ("a table of distances", loaded.stored is not None, ["values", "triangle", "symmetrize"]),
        ("distances", loaded.trees is None, ["fill"]),
    ):
        if not is_given and (flag := loaded.options.first_given(*names)):
            raise InputError(f"{flag} is for {needed}, which this is not.", loaded.name)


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
        return load(data, InputOptions.from_keywords(options)).matrix
