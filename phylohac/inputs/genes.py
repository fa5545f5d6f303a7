"""Many genes, each an alignment or a tree with its own taxa: renaming and joining them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.inputs.taxa import TaxaRules
from phylohac.measure.options import packed_in_its_alphabet
from phylohac.measure.planes import Alphabet, known_counts
from phylohac.model.alignment import Alignment
from phylohac.model.editing import prune, with_names
from phylohac.model.pooling import GeneTaxa, pool_of
from phylohac.model.positions import of_several_files
from phylohac.model.tree import Tree
from phylohac.options import InputOptions
from phylohac.runtime.arrays import Ints, Words
from phylohac.runtime.memory import require_memory

UNKNOWN = ord("?")


class Gene(NamedTuple):
    source: str
    """Its file; empty for an object."""
    content: Alignment | Tree


@dataclass(frozen=True)
class Genes:
    """They are renamed before they are joined, since each may call a taxon by its own accession."""

    each: list[Gene]

    def title(self, at: int) -> str:
        return self.each[at].source or f"gene {at + 1:,}"

    def pool(self) -> GeneTaxa:
        return pool_of([gene.content.names for gene in self.each])

    def chosen(self, rules: TaxaRules, *, leave_out: bool = True) -> "Genes":
        """Under their new names, and without the taxa that are left out or a gene that has none."""
        if not rules:
            return self
        pool = self.pool()
        # A FASTA's header may make two taxa of one name, so each pair is renamed on its own.
        numbers: dict[tuple[str, str], int] = {}
        parts = []
        for (_, content), places in zip(self.each, pool.places, strict=True):
            names = [pool.names[at] for at in places.tolist()]
            pairs = zip(names, getattr(content, "titles", None) or content.names, strict=True)
            parts.append(np.array([numbers.setdefault(pair, len(numbers)) for pair in pairs]))
        old, titles = zip(*numbers, strict=True)
        new, excluded = rules.choose(old, titles, parts, leave_out=leave_out)
        is_kept, genes = ~np.isin(np.array(new, dtype=object), excluded), []
        for gene, part in zip(self.each, parts, strict=True):
            if len(rows := np.flatnonzero(is_kept[part])):
                names = [new[at] for at in part[rows].tolist()]
                genes.append(gene._replace(content=_part_of(gene.content, rows, names)))
        return Genes(genes)


def _part_of(content: Alignment | Tree, kept: Ints, names: Sequence[str]) -> Alignment | Tree:
    is_whole = len(kept) == len(content)
    if isinstance(content, Tree):
        return with_names(content if is_whole else prune(content, kept), names)
    return (content if is_whole else content[kept]).changed(names=names)


def concatenated(genes: Genes, options: InputOptions) -> Alignment:
    """The alignments end to end, with the taxa in name order. What a gene lacks is unknown."""
    alignments = [gene.content for gene in genes.each if isinstance(gene.content, Alignment)]
    if len(alignments) < len(genes.each):
        raise InputError("--concatenate joins alignments, but it was given a tree.")
    pool, widths = genes.pool(), np.array([each.n_sites for each in alignments])
    _require_shared_taxa(genes, pool)
    if "codon_positions" in options and (widths % 3).any():
        at = int((widths % 3 > 0).argmax())
        raise InputError(
            "--codon-positions needs whole codons in every gene, or the next would be out of "
            f"frame, but {genes.title(at)} has {counted(int(widths[at]), 'site')}.\n"
            "Trim it, or pad it with N, to a multiple of 3."
        )
    kinds, times = [], np.zeros(len(pool.names), np.int64)
    for alignment, rows in zip(alignments, pool.places, strict=True):
        alphabet, planes = packed(alignment, options)
        kinds.append(alphabet.title)
        times[rows] += known_counts(planes) > 0
    is_protein = _is_protein(genes, kinds)
    n, ends = len(pool.names), np.cumsum(widths)
    require_memory(2 * n * int(ends[-1]), f"concatenating {counted(len(alignments), 'gene')}")
    letters = np.full((n, ends[-1]), UNKNOWN, np.uint8)
    for alignment, rows, end in zip(alignments, pool.places, ends.tolist(), strict=True):
        letters[rows, end - alignment.n_sites : end] = alignment.letters
    lacking = np.count_nonzero(times < len(alignments))
    note(
        "concatenated",
        f"joined {counted(len(alignments), 'gene')} into {counted(int(ends[-1]), 'site')} of "
        f"{counted(n, 'taxon', 'taxa')}, of which {f'{lacking:,}' if lacking else 'none'} "
        f"{'lack' if lacking > 1 else 'lacks'} a gene.",
        routine=True,
    )
    parts = [each.positions for each in alignments if each.positions is not None]
    positions = of_several_files(parts, len(alignments))
    return Alignment.from_rows(
        pool.names, letters, "protein" if is_protein else "dna", positions=positions
    )


def _require_shared_taxa(genes: Genes, pool: GeneTaxa) -> None:
    times = np.bincount(np.concatenate(pool.places))
    alone = [at for at, places in enumerate(pool.places) if (times[places] == 1).all()]
    if alone and len(genes.each) > 1:
        own, others = (genes.each[at].content.names for at in (alone[0], alone[0] - 1))
        raise InputError(
            f"--concatenate joins genes by name, but no other gene has a taxon of "
            f"{genes.title(alone[0])}: it has {listing(own, 2)}, and another has "
            f"{listing(others, 2)}.\nGive them the same names with --name-pattern or --map."
        )


def _is_protein(genes: Genes, kinds: Sequence[str]) -> bool:
    titles: dict[str, list[str]] = {"DNA": [], "protein": []}
    for at, kind in enumerate(kinds):
        titles[kind].append(genes.title(at))
    if all(titles.values()):
        raise InputError(
            "--concatenate needs genes of one kind, but there is DNA in "
            f"{listing(titles['DNA'], 2)} and protein in {listing(titles['protein'], 2)}.\n"
            "Join each kind on its own, or insist on one with --alphabet."
        )
    return bool(titles["protein"])


def packed(alignment: Alignment, options: InputOptions) -> tuple[Alphabet, Words]:
    """The gene's alphabet, and its sequences as bit planes."""
    named = options.get("alphabet") or alignment.alphabet
    return packed_in_its_alphabet(alignment.letters, np.arange(len(alignment)), named)
