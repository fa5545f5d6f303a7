"""Any input, from a file or from Python, as distances or as trees."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias, cast

import numpy as np

from phylohac.errors import InputError, UsageError, counted, located, note
from phylohac.formats.registry import KINDS, Kind
from phylohac.formats.trees.inner_labels import with_support_values
from phylohac.formats.variants.bed import read_regions
from phylohac.inputs.collection import pooled
from phylohac.inputs.content import Brought, Content, bring
from phylohac.inputs.files import files_in, is_file
from phylohac.inputs.fitting import fitted
from phylohac.inputs.genes import Genes, concatenated
from phylohac.inputs.idle_options import refuse_idle_options
from phylohac.inputs.reference import Standard, bring_reference, reference_tree
from phylohac.inputs.renaming import chosen_from, taxa_of
from phylohac.inputs.tables import checked_features
from phylohac.inputs.taxa import TaxaRules, names_given
from phylohac.keywords import flag_for
from phylohac.measure.kmers.distances import check_kmer_options, sketched
from phylohac.measure.metrics import METRICS
from phylohac.measure.options import check_sequence_options
from phylohac.measure.rows import measurable
from phylohac.measure.sequences import prepare
from phylohac.measure.variants import KMER_STANDS_ALONE
from phylohac.model.alignment import Alignment
from phylohac.model.distances import Distances
from phylohac.model.editing import prune
from phylohac.model.genomes import Genomes
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import kept_after
from phylohac.model.tidying.arrays import raw_from_array
from phylohac.model.tidying.raw import RawDistances
from phylohac.model.tidying.sparse import RawPairs, tidy_pairs
from phylohac.model.tidying.tidy import check_matrix_options
from phylohac.model.tree import Tree
from phylohac.options import (
    Data,
    FileOptions,
    InputOptions,
    ModelName,
    TreeFileOptions,
)

TreeEdit: TypeAlias = Callable[[Tree], Tree]

# Those whose value may be a file to read.
FILE_OPTIONS = (
    "add",
    "exclude_from",
    "keep_from",
    "columns_from",
    "map",
    "mask",
    "reference",
    "metadata",
    "tree",
    "previous",
    "support_from",
)


@dataclass(frozen=True, eq=False)
class Input:
    """What the user brought, ready to be analysed."""

    name: str
    content: Distances | list[Tree]
    checksum: str | None = None
    headers: tuple[Sequence[str], Sequence[str]] = ((), ())
    """An alignment's names, and the whole FASTA header of each."""
    by_model: Mapping[str, Distances] | None = None
    """An alignment under each of several models. `content` is the first."""

    @property
    def holds_trees(self) -> bool:
        return isinstance(self.content, list)

    @property
    def distances(self) -> Distances:
        if isinstance(self.content, list):
            rule = "this needs distances, an alignment or a feature table, not a tree."
            raise InputError(rule, self.name)
        return self.content

    @property
    def matrix(self) -> DistanceMatrix:
        with located(self.name):
            return self.distances.matrix

    @property
    def trees(self) -> list[Tree]:
        if not isinstance(self.content, list):
            raise InputError("this needs a tree.\nBuild one with build_tree first.", self.name)
        return self.content

    @property
    def tree(self) -> Tree:
        """The first, with a note if there are more."""
        if len(self.trees) > 1:
            count = counted(len(self.trees), "tree")
            note("first-of-several", f"{self.name or 'it'} holds {count}; only the first is used.")
        return self.trees[0]

    @property
    def names(self) -> Sequence[str]:
        return taxa_of(self.content, {}) if isinstance(self.content, list) else self.content.names


def widened(options: FileOptions) -> InputOptions:
    """No option must be there, so a call's own group is as good as that of every input."""
    return cast(InputOptions, options)


def load(thing: Data, options: FileOptions, kinds: Collection[Kind] = tuple(KINDS)) -> Input:
    """Take a path, an open file, or an object of ours or of another library."""
    return load_all([thing], widened(options), kinds=kinds)[0][0]


def load_trees(thing: Data, options: TreeFileOptions, first: TreeEdit | None = None) -> Input:
    """`first` edits each tree after its taxa are renamed, and before any is left out."""
    return load_all([thing], widened(options), kinds=["trees"], first=first)[0][0]


def one_tree(thing: Data) -> Tree:
    return thing if isinstance(thing, Tree) else load_trees(thing, {}).tree


def load_all(
    things: Sequence[Data],
    options: InputOptions,
    reference: Data = None,
    *,
    kinds: Collection[Kind] = tuple(KINDS),
    checksum: bool = False,
    first: TreeEdit | None = None,
    rules: TaxaRules | None = None,
    models: Sequence[ModelName] = (),
) -> tuple[list[Input], Tree | None]:
    """Several inputs under the same options, and the reference tree if there is one.

    An alignment is also measured under each of the further `models`.
    """
    for model in models:
        check_sequence_options(options | {"model": model})
    options, rules = before_reading([*things, reference], options, rules)
    standard = None if reference is None else bring_reference(reference)
    rules.sparing |= standard is not None
    brought = [bring(thing, options, kinds, checksum) for thing in things]
    refuse_idle_options(brought, options, standard is not None)
    inputs = []
    for thing, each in zip(things, brought, strict=True):
        with located(each.name, in_notes=len(things) > 1):
            content, excluded = chosen_from(each.content, rules, options)
            if isinstance(content, list):
                content = with_chosen_support(content, options)
                content = [first(tree) for tree in content] if first else content
            ready = _ready(content, excluded, options, thing)
            by_model = _by_model(content, ready, options | {"exclude": excluded}, models)
        headers = (
            (content.names, content.titles or ())
            if isinstance(content, Alignment | Genomes)
            else ((), ())
        )
        inputs.append(Input(each.name, ready, each.checksum, headers, by_model))
    tree = None if standard is None else _reference(standard, inputs, rules, options)
    rules.note_if_idle()
    return inputs, tree


def load_with_collection(
    queries: Data, collection: Data, options: InputOptions
) -> tuple[Input, dict[str, str]]:
    """Both as one input, and each query's own name by the name that it has there."""
    options, rules = before_reading([queries, collection], options)
    both = bring(queries, options), bring(collection, options | {"add": []})
    refuse_idle_options(both, options, has_reference=False)
    if "concatenate" in options:
        both = _joined_genes(both[0], rules, options), _joined_genes(both[1], rules, options)
        rules.stop_renaming()
    content, excluded, own_names = pooled(*both, rules, options)
    rules.note_if_idle()
    return Input("", _ready(content, excluded, options, None)), own_names


def _joined_genes(brought: Brought, rules: TaxaRules, options: InputOptions) -> Brought:
    assert isinstance(brought.content, Genes)
    with located(brought.name):
        genes = brought.content.chosen(rules, leave_out=False)
        return brought._replace(content=concatenated(genes, options))


def before_reading(
    things: Sequence[Data], options: InputOptions, rules: TaxaRules | None = None
) -> tuple[InputOptions, TaxaRules]:
    """Check the options, and read the lists that they point to, which a pipe gives only once."""
    check_inputs(things, options)
    rules = TaxaRules(options) if rules is None else rules
    options = options.copy()
    if mask := options.get("mask"):
        options["mask"] = cast(Data, read_regions(mask))
    if "columns_from" in options:
        options["columns"] = names_given(options.get("columns"), options.pop("columns_from"))
    return options, rules


def files_among(things: Iterable[Data], options: Data) -> list[Data]:
    """The inputs and the options' values that are paths or open files."""
    given = [*things, *(options[name] for name in FILE_OPTIONS if name in options)]
    flat = (one for each in given for one in (each if isinstance(each, list | tuple) else [each]))
    return [file for one in filter(is_file, flat) for file in files_in(one)]


def require_one_standard_input(files: Iterable[Data]) -> None:
    if sum(isinstance(file, str) and file == "-" for file in files) > 1:
        raise UsageError("standard input can be read only once, so give - only once.")


def check_inputs(things: Sequence[Data], options: InputOptions) -> None:
    """Whatever can be checked without the input is checked before it is read."""
    require_one_standard_input(files_among(things, options))
    check_matrix_options(options)
    check_kmer_options(options)
    check_sequence_options(options)
    metric = options.get("metric")
    for name in ("standardize", "transpose", "name_column"):
        if name in options and not metric:
            raise UsageError(f"{flag_for(name)} is for a feature table, so it needs --metric.")
    if metric and "standardize" in options and (metric == "jaccard" or not METRICS[metric].numeric):
        raise UsageError(f"--standardize is for numbers, not for --metric {metric}.")


def _ready(
    content: Content, excluded: tuple[str, ...], options: InputOptions, thing: Data
) -> Distances | list[Tree]:
    options = options | {"exclude": excluded}
    if isinstance(content, list):
        return _edited(content, set(excluded), options)
    if isinstance(content, Alignment):
        return fitted(prepare(content, options))
    if isinstance(content, Genomes):
        return sketched(content, options)
    if isinstance(content, DistanceMatrix):
        if options.get("values") != "similarity":
            return content.subset(kept_after(excluded, content.names)) if excluded else content
        content = raw_from_array(content, None)
    if isinstance(content, RawPairs):
        return tidy_pairs(content, options)
    if isinstance(content, RawDistances):
        return DistanceMatrix.from_raw(content, options)
    assert not isinstance(content, Genes)
    labels = thing.axes[-1 if "transpose" in options else 0] if hasattr(thing, "axes") else ()
    return measurable(checked_features(content, options), options, labels)


def _by_model(
    content: Content,
    ready: Distances | list[Tree],
    options: InputOptions,
    models: Sequence[ModelName],
) -> dict[str, Distances] | None:
    if models and isinstance(content, Genomes):
        raise UsageError(KMER_STANDS_ALONE)
    if not models or not isinstance(content, Alignment) or isinstance(ready, list):
        return None
    rest = {str(model): fitted(prepare(content, options | {"model": model})) for model in models}
    return {str(options["model"]): ready, **rest}


def with_chosen_support(trees: list[Tree], options: InputOptions) -> list[Tree]:
    if (position := options.get("support_value")) is None:
        return trees
    return with_support_values(trees, position)


def _edited(trees: list[Tree], excluded: set[str], options: InputOptions) -> list[Tree]:
    if excluded:
        trees = [_without(tree, excluded) for tree in trees]
    return without_negative(trees, options)


def without_negative(trees: list[Tree], options: InputOptions) -> list[Tree]:
    if "no_negative" in options:
        trees = [tree.changed(length=np.maximum(tree.length, 0.0)) for tree in trees]
    return trees


def _without(tree: Tree, excluded: set[str]) -> Tree:
    kept = np.flatnonzero([name not in excluded for name in tree.names])
    if not len(kept):
        raise InputError(f"no taxon is left in the tree {tree.name}".rstrip() + ".")
    return tree if len(kept) == len(tree) else prune(tree, kept)


def _reference(
    standard: Standard, inputs: Sequence[Input], rules: TaxaRules, options: InputOptions
) -> Tree:
    file, content = standard
    with located(file):
        given = (
            Input(file, without_negative(with_chosen_support(content, options), options)).tree
            if isinstance(content, list)
            else content
        )
        return reference_tree(given, file, [name for each in inputs for name in each.names], rules)
