"""Unaligned sequences or assemblies, one a taxon."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeAlias

from phylohac.errors import note
from phylohac.runtime.arrays import Bytes

Genome: TypeAlias = Path | Sequence[Bytes]
"""A FASTA file that is yet to be read, or the letters of each contig."""


@dataclass(frozen=True, eq=False)
class Genomes:
    """Files stay unread until they are sketched, so that memory never holds them all."""

    names: tuple[str, ...]
    titles: tuple[str, ...]
    each: tuple[Genome, ...]
    file_name: str | None = None
    """Where the taxa are the records of one file, its name as a taxon."""
    is_by_file: bool = False

    def like(self, other: "Genomes") -> Self:
        """Beside taxa that are whole files, a file's records are the contigs of one more."""
        if not (other.is_by_file and self.file_name):
            return self
        contigs = [contig for one in self.each if not isinstance(one, Path) for contig in one]
        if len(contigs) > 1:
            note(
                "contigs",
                f"the {len(contigs):,} records of {self.file_name} are taken as the contigs of one "
                "genome, since the other genomes are whole files.",
            )
        return type(self)((self.file_name,), (self.file_name,), (contigs,), is_by_file=True)

    def followed_by(self, more: "Genomes") -> Self:
        first, more = self.like(more), more.like(self)
        if not first.is_by_file and len(first.names) + len(more.names) > 2:
            note(
                "records-as-genomes",
                "each FASTA record is taken as a genome.\n"
                "If the records are the contigs of an assembly, give a folder of such files.",
            )
        return replace(
            first,
            names=first.names + more.names,
            titles=first.titles + more.titles,
            each=first.each + more.each,
            file_name=None,
        )
