"""PLINK's `--distance`: a square or lower triangle of bare numbers, with the names in `.id`.

plink.dist          plink.dist.id
131                 family1  ann
142  145            family2  bob
                    family3  cy

A `.mibs` file holds identity by state, which is a similarity, and its triangle has a diagonal.
"""

from pathlib import Path

from phylohac.errors import InputError
from phylohac.formats.source import Source, open_source
from phylohac.formats.tables.matrix_layout import MatrixLayout
from phylohac.formats.tables.remarks import Remarks
from phylohac.formats.tables.shapes import LOWER, LOWER_WITH_DIAGONAL, SQUARE
from phylohac.formats.tables.sheet import BLANKS, open_sheet
from phylohac.model.tidying.raw import RawDistances


def read(source: Source) -> RawDistances:
    ids = source.companion(".id")
    names, is_similarity = _names(ids), ids.name.endswith(".mibs.id")
    with open_sheet(source) as sheet:
        is_square = len(source.head.lstrip().partition("\n")[0].split()) > 1
        shape = SQUARE if is_square else LOWER_WITH_DIAGONAL if is_similarity else LOWER
        try:
            raw = MatrixLayout(BLANKS, 0, names, 0, False, shape, len(names)).read(sheet, Remarks())
        except InputError as error:
            rule = f"the rows must be those of the {len(names):,} samples in {ids.name}:\n"
            raise InputError(
                rule + "\n".join(error.message.split("\n")[:2]), line=error.line
            ) from None
    raw.values = "similarity" if is_similarity else None
    raw.unclear = "PLINK's .king holds kinship" * ids.name.endswith(".king.id")
    return raw


def _names(ids: Path) -> list[str]:
    """Each individual's ID or, where families share those, the family's and the individual's."""
    with open_source(ids) as source:
        lines = [line.split() for line in source.read().split("\n") if line.strip()]
    rows = [words[:2] for words in lines if words[0] not in ("#FID", "#IID")]
    individuals = [row[-1] for row in rows]
    return individuals if len(set(individuals)) == len(rows) else ["_".join(row) for row in rows]
