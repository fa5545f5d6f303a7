"""The one table of file formats, and recognition of a file from its contents."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from importlib import import_module
from io import StringIO
from typing import Any, Literal, TextIO, TypeAlias

from phylohac.errors import InputError, choose
from phylohac.formats.source import Source
from phylohac.options import MatrixOptions

Kind: TypeAlias = Literal["distances", "alignment", "trees"]

KINDS: dict[Kind, str] = {"distances": "distances", "alignment": "an alignment", "trees": "trees"}


@dataclass(frozen=True)
class Format:
    """One kind of data in one format. Functions are named 'module:function' and load on use."""

    name: str
    kind: Kind
    recogniser: str = ""
    """Takes a Source and says whether it is of this format and kind."""
    reader: str = ""
    """Takes a Source and gives RawDistances, an Alignment or a list of trees."""
    writer: str = ""
    """Takes a DistanceMatrix or a list of trees, and an open text file."""
    extensions: tuple[str, ...] = ()
    """Those that choose this format for output, with their dots."""

    def recognises(self, source: Source) -> bool:
        return bool(self.recogniser and _function(self.recogniser)(source))

    def read(self, source: Source, options: MatrixOptions) -> Any:
        """What has no signature is delimited text, and the options help to tell its layout."""
        read = _function(self.reader)
        return read(source) if self.recogniser else read(source, options)

    def write(self, data: Any, file: TextIO) -> None:
        _function(self.writer)(data, file)

    def text(self, data: Any) -> str:
        self.write(data, text := StringIO())
        return text.getvalue()


# Recognisers are asked in this order. A table has no signature, so it is what remains.
FORMATS = (
    Format("npz", "distances", "signatures:is_npz", "npz:read", "npz:write", (".npz",)),
    Format("vcf", "alignment", "signatures:is_vcf", "variants.vcf:read"),
    Format(
        "nexus",
        "distances",
        "signatures:is_nexus_distances",
        "tables.nexus_distances:read",
        "tables.nexus_distances:write",
        (".nex", ".nexus", ".nxs"),
    ),
    Format(
        "nexus", "alignment", "signatures:is_nexus_alignment", "alignments.nexus_alignment:read"
    ),
    Format(
        "nexus",
        "trees",
        "signatures:is_nexus_trees",
        "trees.nexus_trees:read",
        "trees.nexus_trees:write",
        (".nex", ".nexus", ".nxs", ".trees"),
    ),
    Format("mega", "distances", "signatures:is_mega_distances", "mega:read_distances"),
    Format("mega", "alignment", "signatures:is_mega_alignment", "mega:read_alignment"),
    Format("matrix", "distances", "signatures:is_emboss_distances", "tables.emboss:read"),
    Format("matrix", "distances", "signatures:is_plink_distances", "tables.plink:read"),
    Format(
        "phyloxml",
        "trees",
        "signatures:is_phyloxml",
        "trees.phyloxml:read",
        "trees.phyloxml:write",
        (".xml", ".phyloxml"),
    ),
    Format("stockholm", "alignment", "signatures:is_stockholm", "alignments.stockholm:read"),
    Format("fasta", "alignment", "signatures:is_fasta", "alignments.fasta:read"),
    Format("clustal", "alignment", "signatures:is_clustal", "alignments.clustal:read"),
    Format(
        "newick",
        "trees",
        "signatures:is_newick",
        "trees.newick:read",
        "trees.newick:write",
        (".nwk", ".newick", ".tre", ".tree", ".treefile", ".nw", ".nhx"),
    ),
    Format("merges", "trees", "", "", "trees.merges:write", (".tsv",)),
    Format(
        "phylip", "alignment", "signatures:is_phylip_alignment", "alignments.phylip_alignment:read"
    ),
    Format(
        "phylip",
        "distances",
        "tables.phylip_matrix:recognise",
        "tables.phylip_matrix:read",
        "tables.phylip_matrix:write",
        (".phy", ".phylip", ".dist"),
    ),
    Format(
        "tsv",
        "distances",
        "",
        "tables.table:read",
        "tables.table:write_tsv",
        (".tsv", ".tab", ".txt"),
    ),
    Format("csv", "distances", "", "tables.table:read", "tables.table:write_csv", (".csv",)),
    Format("matrix", "distances", "", "tables.table:read_matrix"),
    Format(
        "list",
        "distances",
        "",
        "tables.table:read_list",
        "tables.pair_list:write",
        (".list", ".pairs"),
    ),
)


def readable() -> dict[str, list[Format]]:
    """The choices of --input-format. NEXUS and others hold several kinds under one name."""
    choices: dict[str, list[Format]] = {}
    for entry in FORMATS:
        if entry.reader:
            choices.setdefault(entry.name, []).append(entry)
    return choices


def writable(kind: Kind) -> dict[str, Format]:
    """The formats in which this kind can be written, by name."""
    return {entry.name: entry for entry in FORMATS if entry.kind == kind and entry.writer}


def recognise(
    source: Source, input_format: str | None = None, kinds: Collection[Kind] = tuple(KINDS)
) -> Format:
    """The format to read. Of several kinds in one file, the first in `kinds` is taken."""
    if input_format is None:
        candidates, fallbacks = list(FORMATS), readable()["tsv"]
    else:
        candidates = fallbacks = choose(readable(), input_format, "input format")
    first = next((entry for entry in candidates if entry.recognises(source)), None)
    found = [entry for entry in fallbacks if not entry.recogniser] or fallbacks
    if first:
        kin = readable()[first.name]
        found = [entry for entry in kin if entry is first or entry.recognises(source)]
    for kind in kinds:
        for entry in found:
            if entry.kind == kind:
                return entry
    wanted = " or ".join(KINDS[kind] for kind in kinds)
    if first or input_format:
        raise InputError(f"expected {wanted}, but this file holds {KINDS[found[0].kind]}.")
    names = dict.fromkeys(entry.name for entry in FORMATS if entry.kind in kinds and entry.reader)
    raise InputError(
        f"expected {wanted}, but this is not {' or '.join(names)}.\n"
        f"It begins with {source.head.lstrip()[:40]!r}."
    )


def _function(name: str) -> Callable[..., Any]:
    module, function = name.split(":")
    found: Callable[..., Any] = getattr(import_module(f"phylohac.formats.{module}"), function)
    return found
