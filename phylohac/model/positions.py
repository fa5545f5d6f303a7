"""Where the sites of a VCF lie in its reference genome."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from phylohac.errors import InputError
from phylohac.model.names import in_name_order
from phylohac.runtime.arrays import Ints


class Positions(NamedTuple):
    contigs: tuple[str, ...]
    """The names of the chromosomes, in natural order."""
    contig: Ints
    """For each site, a place in `contigs`."""
    position: Ints
    """For each site, from 1."""

    def at(self, sites: Any) -> "Positions":
        return Positions(self.contigs, self.contig[sites], self.position[sites])

    def spelt(self, site: int) -> str:
        return f"{self.contigs[self.contig[site]]}:{self.position[site]}"


def end_to_end(parts: Sequence[Positions]) -> Positions:
    """The sites of each part in turn. A part may list its contigs in any order, and twice."""
    found = list({name for part in parts for name in part.contigs})
    place = {name: rank for rank, name in enumerate(in_name_order(found))}
    contig = [np.array([place[x] for x in part.contigs], np.int64)[part.contig] for part in parts]
    position = np.concatenate([part.position for part in parts])
    return Positions(tuple(place), np.concatenate(contig), position)


def of_several_files(parts: Sequence[Positions], files: int) -> Positions | None:
    """For --concatenate, which may join the VCFs of several chromosomes. `parts` are theirs."""
    if 0 < len(parts) < files:
        raise InputError("--concatenate cannot put a VCF and an alignment together.")
    if not parts:
        return None
    joined, file = end_to_end(parts), np.repeat(range(files), [len(x.contig) for x in parts])
    order = np.lexsort((joined.position, joined.contig))
    contig, position, file = (np.diff(each[order]) for each in (*joined[1:], file))
    if len(twice := order[1:][(contig == 0) & (position == 0) & (file != 0)]):
        raise InputError(
            f"--concatenate joins VCFs of different sites, but two have {joined.spelt(twice[0])}."
            "\nTo join VCFs of different samples, use bcftools merge."
        )
    return joined


def require_same_sites(first: Positions | None, more: Positions | None, flag: str) -> None:
    """At a site that its VCF lacks, a sample may match the reference or may be unknown."""
    if first is None and more is None:
        return
    if first is None or more is None:
        raise InputError(f"{flag} cannot put a VCF and an alignment together.")
    both, count = end_to_end([first, more]), len(first.position)
    if not all(np.array_equal(each[:count], each[count:]) for each in both[1:]):
        raise InputError(
            f"{flag} needs VCFs of the same sites, but these two differ in theirs.\n"
            "Call the samples together, or join the files with bcftools merge."
        )
