"""A tree for each gene: the one that was given, or one built from its alignment."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from phylohac.build.methods import build
from phylohac.errors import (
    InputError,
    Note,
    UsageError,
    counted,
    listing,
    located,
    muted,
    note,
    recorded,
)
from phylohac.formats.extensions import stem_of
from phylohac.inputs.content import Brought, bring_genes
from phylohac.inputs.fitting import fitted
from phylohac.inputs.genes import Genes, packed
from phylohac.inputs.idle_options import refuse_idle_options
from phylohac.inputs.loading import (
    check_inputs,
    widened,
    with_chosen_support,
    without_negative,
)
from phylohac.inputs.taxa import TaxaRules
from phylohac.inputs.trees import check_request
from phylohac.measure.planes import known_counts
from phylohac.measure.sequences import prepare
from phylohac.model.alignment import Alignment
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tree import Tree
from phylohac.model.units import Units
from phylohac.options import Data, GeneTreeOptions, InputOptions
from phylohac.runtime.arrays import Floats
from phylohac.runtime.progress import stage
from phylohac.runtime.settings import running

DEFAULT_METHOD = "bme"
MOST_WORDINGS = 2


def load_gene_trees(thing: Data, method: str | None, given: GeneTreeOptions) -> list[Tree]:
    """Take a file, a folder, an object, or a list of those."""
    check_request(method, {})
    options = widened(given)
    if options.get("model") == "kmer":
        raise UsageError("gene trees are built from alignments, so not by --model kmer.")
    check_inputs([thing], options)
    rules, genes = TaxaRules(options), bring_genes(thing, options, ["trees", "alignment"])
    kinds = {type(content): (source, content) for source, content in genes.each[::-1]}
    brought = [Brought(file, [x] if isinstance(x, Tree) else x) for file, x in kinds.values()]
    refuse_idle_options(brought, options, has_reference=False)
    if method and Alignment not in kinds:
        note("idle-option", "-m has no effect, because the genes are already trees.")
    trees = _trees_of(genes.chosen(rules), method, options)
    rules.note_if_idle()
    return without_negative(with_chosen_support(trees, options), options)


def supporting_trees(thing: Data, rules: TaxaRules) -> list[Tree]:
    """The trees of --support-from, renamed as the tree that they support is."""
    genes = bring_genes(thing, {}, ["trees"]).chosen(rules, leave_out=False)
    return [gene.content for gene in genes.each if isinstance(gene.content, Tree)]


def _trees_of(genes: Genes, method: str | None, options: InputOptions) -> list[Tree]:
    """Notes of one kind are given once, with a count of the other genes that they concern."""
    trees, notes = [], defaultdict(list)
    with stage("Building gene trees", len(genes.each)) as advance:
        for at, (source, content) in enumerate(genes.each):
            if isinstance(content, Tree):
                trees.append(content)
                continue
            with located(genes.title(at)), recorded(passed_on=False) as said:
                tree = _built(content, method or DEFAULT_METHOD, options)
            trees.append(tree.changed(name=stem_of(source)))
            for each in said:
                notes[each.code].append((genes.title(at), each))
            advance(1)
    for alike in notes.values():
        _note_once(alike, len(genes.each))
    return trees


def _built(alignment: Alignment, method: str, options: InputOptions) -> Tree:
    """A sequence of gaps alone is how a gene cut from a supermatrix lacks a taxon."""
    known = known_counts(packed(alignment, options)[1])
    if not known.any():
        raise InputError("no sequence has a known site.")
    if not known.all():
        empty = listing(sorted(alignment.names[at] for at in np.flatnonzero(known == 0).tolist()))
        message = f"a sequence with no known site counts as absent: {empty}."
        note("empty-sequences", message, routine=True)
        alignment, known = alignment[np.flatnonzero(known)], known[known > 0]
    with running(progress=False), muted("negative-branches"):
        sequences = fitted(prepare(alignment, options | {"exclude": ()}))
        if "fill" in options:
            return build(sequences, method)
        names = sequences.names_at(np.arange(len(sequences.names)))
        known_in = dict(zip(alignment.names, known.tolist(), strict=True))
        return build(_measurable(sequences.condensed(), names, known_in, sequences.units), method)


def _measurable(
    packed: Floats, names: tuple[str, ...], known: Mapping[str, int], units: Units
) -> DistanceMatrix:
    """The matrix without the fragments that leave some pair no distance; all are in name order.

    The taxon with the most such pairs goes first, and of two the one with fewer known sites.
    """
    matrix = DistanceMatrix.from_packed(packed, names, np.arange(len(names)), units)
    if not np.isnan(packed).any():
        return matrix
    is_undefined, dropped = np.isnan(matrix.to_numpy()), []
    pairs, sites = is_undefined.sum(axis=1), np.array([known[name] for name in names])
    while pairs.max() > 0:
        dropped.append(worst := int(np.lexsort([sites, -pairs])[0]))
        pairs -= is_undefined[worst]
        pairs[worst] = 0
    note(
        "unmeasurable",
        f"its tree leaves out {listing([names[at] for at in sorted(dropped)])}, for want of a "
        "distance to some other sequence: they share no site, or are saturated. "
        "--fill keeps them.",
    )
    return matrix.subset(np.delete(np.arange(len(names)), dropped))


def _note_once(alike: Sequence[tuple[str, Note]], genes: int) -> None:
    """These are the notes of one code, each with its gene's title."""
    (title, first), others = alike[0], [Path(title).name for title, _ in alike[1:]]
    wordings = Counter(each.message for _, each in alike)
    if first.routine and len(wordings) <= MOST_WORDINGS:
        for message, count in wordings.items():
            where = "" if count == genes else f"in {counted(count, 'gene')}, "
            note(first.code, where + message, routine=True)
    else:
        more = f"\nLikewise for {listing(others, 3)}." if others else ""
        note(first.code, f"{title}: {first.message}{more}", routine=first.routine)
