"""What --model kmer compares: the records of one file, or a genome for each file."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.formats.alignments.fasta import read_fasta
from phylohac.formats.extensions import COMPRESSED, stem_of
from phylohac.formats.registry import recognise
from phylohac.formats.signatures import is_fasta
from phylohac.formats.source import open_source
from phylohac.inputs.files import is_folder, is_path
from phylohac.model.alignment import Alignment, letters_in, named_sequences
from phylohac.model.genomes import Genome, Genomes
from phylohac.model.names import checked_names, name_order
from phylohac.options import Data, InputOptions
from phylohac.runtime.arrays import Bytes

FASTA_EXTENSIONS = (".fasta", ".fa", ".fna", ".fas", ".fsa", ".fst", ".mfa", ".seq", ".contigs")
_ENDINGS = tuple(kind + packing for kind in FASTA_EXTENSIONS for packing in ("", *COMPRESSED))


def bring_genomes(
    given: Sequence[Data], added: Sequence[Data], options: InputOptions, checksum: bool
) -> tuple[str, Genomes, str | None]:
    """The input's name, its genomes with those of --add, and the checksum of a lone file."""
    if len(given) > 1 or any(map(is_folder, [*given, *added])):
        name = os.fspath(given[0]) if len(given) == 1 and is_path(given[0]) else ""
        return name, _by_file([*given, *added]), None
    name, genomes, digest = _by_record(given[0], options, checksum)
    for more in added:
        genomes = genomes.followed_by(_by_record(more, options, checksum=False)[1])
    return name, genomes, digest


def refuse_folder(thing: Data) -> None:
    if is_folder(thing):
        raise InputError(
            "this is a folder.\nIf it holds a FASTA file for each genome, give --model kmer; "
            "if it holds an alignment for each gene, --concatenate.",
            os.fspath(thing),
        )


def _by_file(things: Sequence[Data]) -> Genomes:
    files = [x for thing in things for x in (_fasta_in(thing) if is_folder(thing) else [thing])]
    labels = [os.fspath(x) if is_path(x) else getattr(x, "name", None) for x in files]
    if not all(isinstance(label, str) and label != "-" for label in labels):
        raise InputError(
            "each of several genomes is named after its file, but one of these has no file name.\n"
            "Give paths, or one FASTA file or dict with a sequence for each taxon."
        )
    names = tuple(stem_of(str(label)) for label in labels)
    if len(set(names)) < len(names):
        twice = Counter(names).most_common(1)[0][0]
        alike = [label for label, name in zip(labels, names, strict=True) if name == twice]
        raise InputError(
            f"a genome is named after its file, but {listing(alike, 3)} would each be {twice}.\n"
            "Give each file once, under a name of its own."
        )
    return Genomes(names, names, tuple(map(_to_read_later, files)), is_by_file=True)


def _fasta_in(folder: Data) -> list[Path]:
    try:
        entries = sorted(x for x in Path(folder).iterdir() if not x.name.startswith("."))
    except OSError as error:
        raise InputError(f"cannot read the folder: {error.strerror}.", os.fspath(folder)) from None
    files = [entry for entry in entries if entry.name.lower().endswith(_ENDINGS)]
    rule = f"a genome's file ends in {', '.join(FASTA_EXTENSIONS)}, and may be compressed"
    if not files:
        raise InputError(f"{rule}, but this folder has none.", os.fspath(folder))
    if others := [entry.name for entry in entries if not entry.name.lower().endswith(_ENDINGS)]:
        count = counted(len(others), "entry", "entries")
        note("not-genomes", f"left out {count} of {os.fspath(folder)}: {listing(others)}.\n"
             f"In a folder, {rule}.")  # fmt: skip
    return [files[at] for at in name_order([file.name for file in files]).tolist()]


def _to_read_later(file: Data) -> Genome:
    """A pipe can be read only once, and sketching may have to start again."""
    if is_path(file) and Path(file).is_file():
        return Path(file)
    with open_source(file) as source:
        return read_fasta(source).sequences()


def _by_record(
    thing: Data, options: InputOptions, checksum: bool
) -> tuple[str, Genomes, str | None]:
    if not (is_path(thing) or hasattr(thing, "readline")):
        return "", _from_object(thing), None
    with open_source(thing) as source:
        named = options.get("input_format")
        if named == "fasta" or (named is None and is_fasta(source)):
            records = read_fasta(source)
            genomes = _of(records.names, records.sequences(), records.titles, stem_of(source.name))
        elif source.head.startswith("@"):
            raise InputError("--model kmer takes assemblies, but these are reads.\nAssemble them.")
        else:
            genomes = _from_object(recognise(source, named, ["alignment"]).read(source, options))
        return source.name, genomes, source.checksum() if checksum else None


def _from_object(thing: Data) -> Genomes:
    if isinstance(thing, Alignment) and thing.positions is not None:
        raise InputError(
            "--model kmer needs whole sequences, but a VCF holds only variants.\n"
            "Use --model snps or --model ibs."
        )
    if (parts := named_sequences(thing)) is None:
        raise InputError(
            "--model kmer is for FASTA files, a dict of sequences or Biopython's records, "
            f"but this is a {type(thing).__name__} of none of these."
        )
    names = checked_names(parts[0])
    letters = map(letters_in, parts[1], names)
    return _of(names, [np.frombuffer(one, np.uint8) for one in letters], parts[2])


def _of(
    names: tuple[str, ...],
    sequences: Sequence[Bytes],
    titles: Sequence[str] | None,
    file_name: str | None = None,
) -> Genomes:
    return Genomes(names, tuple(titles or names), tuple([one] for one in sequences), file_name)
