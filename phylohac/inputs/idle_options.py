"""Refuse an option that suits none of the inputs."""

from collections.abc import Sequence

from phylohac.errors import InputError, note
from phylohac.inputs.content import Brought, Content
from phylohac.inputs.genes import Genes
from phylohac.keywords import flag_for, options_in
from phylohac.model.alignment import Alignment
from phylohac.model.genomes import Genomes
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tidying.raw import RawDistances
from phylohac.model.tidying.sparse import RawPairs
from phylohac.options import (
    InputOptions,
    MatrixOptions,
    SequenceOptions,
    TableOptions,
    TreeFileOptions,
)
from phylohac.runtime.settings import current

# Each kind of input, as a message calls it, and the options that it takes.
MATRIX, ALIGNMENT, TABLE, TREES = "distances", "an alignment", "a feature table", "trees"
OPTIONS_OF = {
    MATRIX: MatrixOptions,
    ALIGNMENT: SequenceOptions,
    TABLE: TableOptions,
    TREES: TreeFileOptions,
}


def _kind_of(content: Content) -> str:
    if isinstance(content, RawDistances | DistanceMatrix):
        return MATRIX
    if isinstance(content, Genomes | Alignment | Genes):
        return ALIGNMENT
    return TREES if isinstance(content, list) else TABLE


def refuse_idle_options(
    brought: Sequence[Brought], options: InputOptions, has_reference: bool
) -> None:
    """An option that every input would ignore shows that one is not what the user thinks."""
    present = {_kind_of(each.content) for each in brought} | ({TREES} if has_reference else set())
    for name in options:
        takers = [kind for kind, group in OPTIONS_OF.items() if name in options_in(group)]
        if takers and present.isdisjoint(takers):
            rule = f"{flag_for(name)} is for {' or '.join(takers)}, which this is not."
            raise InputError(rule, brought[0].name)
    if "within" in options and not isinstance(brought[0].content, RawPairs):
        raise InputError(
            "--within is for a list of close pairs, which this is not.\n--at is enough.",
            brought[0].name,
        )
    if current().scheduler and present <= {MATRIX, TREES}:
        note(
            "idle-option",
            "--scheduler has no effect: a cluster works on alignments and feature tables.",
        )
