"""What a file or a Python object holds, before anything is measured."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from io import StringIO
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from phylohac.errors import InputError, UsageError, counted, listing, located
from phylohac.formats.interop import as_alignment, as_tree, as_trees, is_tree
from phylohac.formats.reading import FileContent, read_any
from phylohac.formats.registry import KINDS, Kind
from phylohac.formats.source import open_source
from phylohac.formats.tables.records import Records
from phylohac.inputs.files import files_in, is_file
from phylohac.inputs.genes import Gene, Genes
from phylohac.inputs.genomes import bring_genomes, refuse_folder
from phylohac.inputs.tables import joined_tables, named_table
from phylohac.model.alignment import Alignment
from phylohac.model.genomes import Genomes
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.positions import require_same_sites
from phylohac.model.tidying.arrays import raw_from_array
from phylohac.model.tidying.raw import RawDistances
from phylohac.model.tree import Tree
from phylohac.options import Data, InputOptions

Content: TypeAlias = FileContent | DistanceMatrix | Records | Genes | Genomes


class Brought(NamedTuple):
    name: str
    """The file's; empty for an object."""
    content: Content
    checksum: str | None = None
    runs: tuple[int, ...] = ()
    """If trees came from several files, how many from each."""


def as_list(things: Data) -> list[Data]:
    """The inputs among an argument that may be one or several. A list of trees is one."""
    if not isinstance(things, list | tuple):
        return [things]
    is_one = things and (all(map(is_tree, things)) or as_alignment(things[:1]) is not None)
    return [things] if is_one else list(things)


def bring(
    thing: Data,
    options: InputOptions,
    kinds: Collection[Kind] = tuple(KINDS),
    checksum: bool = False,
) -> Brought:
    """Read an input, with whatever --add adds to it. Several are genes to join, or trees."""
    if isinstance(thing, Brought):  # A caller has had to look at it first.
        return thing
    if options.get("model") == "kmer":
        given, further = _several_in(thing, options), as_list(options.get("add", []))
        return Brought(*bring_genomes(given, further, options, checksum))
    if "concatenate" in options:
        genes = bring_genes(thing, options, ["alignment"])
        return Brought(listing([gene.source for gene in genes.each if gene.source], 2), genes)
    first, *others = _several_in(thing, options)
    if others and list(kinds) != ["trees"]:
        raise UsageError(
            f"this takes one input, but it was given {1 + len(others):,}.\n"
            "If they are the alignments of different genes, join them with --concatenate. "
            "For more samples of the same gene or features, use --add. "
            "For a genome in each file, give --model kmer."
        )
    brought = _one(first, options, kinds, checksum)
    for more in [*others, *as_list(options.get("add", []))]:
        added = _one(more, options, kinds, checksum=False)
        if isinstance(brought.content, list) and isinstance(added.content, list):
            runs = brought.runs or (len(brought.content),)
            brought = brought._replace(runs=(*runs, len(added.content)))
        with located(added.name):
            brought = brought._replace(content=joined(brought.content, added.content, options))
    return brought


def bring_genes(thing: Data, options: InputOptions, kinds: Collection[Kind]) -> Genes:
    """Each alignment and each tree of the inputs and of --add. A folder stands for its files."""
    given = [*_several_in(thing, options), *as_list(options.get("add", []))]
    things = [one for each in given for one in files_in(each)]
    paths = [Path(one).resolve() for one in things if is_file(one) and not hasattr(one, "read")]
    if twice := [path.name for path, times in Counter(paths).items() if times > 1]:
        raise UsageError(f"each gene counts once, but {listing(twice, 3)} came twice.")
    genes = []
    for one in things:
        source, content, *_ = _one(one, options, kinds, checksum=False)
        if isinstance(content, list) and "trees" in kinds:
            genes += [Gene(source, tree) for tree in content]
        elif isinstance(content, Alignment) and "alignment" in kinds:
            genes.append(Gene(source, content))
        else:
            wanted = " or ".join(KINDS[kind] for kind in kinds)
            raise InputError(f"expected {wanted} for each gene, but this is not.", source)
    if not genes:
        raise InputError("there are no genes.")
    return Genes(genes)


def _several_in(thing: Data, options: InputOptions) -> list[Data]:
    """The inputs of a list that holds files or whole alignments. Any other list is one input."""
    if isinstance(thing, Iterator) and not is_file(thing):
        thing = list(thing)
    if not isinstance(thing, list | tuple):
        return [thing]
    if not thing:
        raise InputError("this needs an input, but the list has none.")
    if all(isinstance(each, Tree) for each in thing):
        return [thing]
    is_several = any(map(is_file, thing)) or (
        "metric" not in options and any(map(_is_whole_alignment, thing))
    )
    return list(thing) if is_several else [thing]


def _is_whole_alignment(thing: Data) -> bool:
    """Ours, a dict of sequences, or one of Biopython's two; but not a single record."""
    is_biopython = hasattr(thing, "get_alignment_length") or hasattr(thing, "coordinates")
    return isinstance(thing, Alignment | Mapping) or is_biopython


def _one(thing: Data, options: InputOptions, kinds: Collection[Kind], checksum: bool) -> Brought:
    if not is_file(thing):
        return Brought("", _from_object(thing, options, kinds))
    if "alignment" in kinds and "metric" not in options:
        refuse_folder(thing)
    with open_source(thing) as source:
        is_table = "metric" in options
        content = named_table(source, options) if is_table else read_any(source, options, kinds)
        return Brought(source.name, content, source.checksum() if checksum else None)


def _from_object(thing: Data, options: InputOptions, kinds: Collection[Kind]) -> Content:
    if "metric" in options:
        return named_table(thing, options)
    if isinstance(thing, DistanceMatrix):
        return thing
    if "within" in options and hasattr(thing, "columns"):  # By the rules for a file's columns.
        has_header = any(isinstance(heading, str) for heading in thing.columns)
        text = thing.to_csv(sep="\t", index=False, header=has_header, na_rep="NA")
        return _one(StringIO(text), options, kinds, checksum=False).content
    if _is_linkage(thing):
        return [as_tree(thing)]
    if (alignment := as_alignment(thing)) is not None:
        return alignment
    first = thing[0] if isinstance(thing, list | tuple) and thing else thing
    if is_tree(first) or isinstance(first, str) or list(kinds) == ["trees"]:
        return as_trees(thing)
    return raw_from_array(thing, None)


def _is_linkage(thing: Data) -> bool:
    """SciPy's Z ends with the number of leaves, where a square matrix has its diagonal."""
    is_shaped = isinstance(thing, np.ndarray) and thing.shape[1:] == (4,) and len(thing) > 0
    return bool(is_shaped and thing[-1, -1] == len(thing) + 1)


def joined(content: Content, more: Content, options: InputOptions, flag: str = "--add") -> Content:
    """The samples or the trees of both. `flag` is the option that brought them together."""
    if isinstance(content, RawDistances | DistanceMatrix):
        raise InputError(
            "--add cannot extend a matrix, which lacks the distances to the new samples.\n"
            "Give the sequences or the features of both."
        )
    if type(more) is not type(content):
        raise InputError(f"{flag} takes more of the same kind, but this differs from the input.")
    if isinstance(content, list) and isinstance(more, list):
        return content + more
    if isinstance(content, Alignment) and isinstance(more, Alignment):
        return _stacked(content, more, flag)
    if isinstance(content, Genomes) and isinstance(more, Genomes):
        return content.followed_by(more)
    return joined_tables(content, more, options, flag)  # type: ignore[arg-type]


def _stacked(first: Alignment, more: Alignment, flag: str) -> Alignment:
    require_same_sites(first.positions, more.positions, flag)
    if more.n_sites != first.n_sites:
        raise InputError(
            f"{flag} needs sequences aligned with the others' {counted(first.n_sites, 'site')}, "
            f"but these have {more.n_sites:,}.\n"
            "Fit them to that alignment first, for instance with mafft --add --keeplength."
        )
    return first.changed(
        names=first.names + more.names,
        letters=np.concatenate([first.letters, more.letters]),
        titles=[*(first.titles or first.names), *(more.titles or more.names)],
    )
