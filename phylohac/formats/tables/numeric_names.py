"""When the numbers along the edge of a matrix are its names, though no header repeats them."""

import numpy as np

from phylohac.errors import InputError
from phylohac.formats.tables.cells import Row
from phylohac.formats.tables.matrix_layout import MatrixLayout, TaxonRow
from phylohac.model.tidying.columns import is_numbering
from phylohac.runtime.arrays import Floats


def check_numbers_as_names(layout: MatrixLayout, sample: list[Row], rows: list[Row]) -> None:
    """Numbers can be names if they are distinct, and are whole or have a diagonal beside them.

    562.11  0
    562.12  0.1  0
    562.13  0.2  0.3  0
    """
    head, margins = sample[layout.body - 1], []
    if layout.named and not any(row.is_text[: layout.first].any() for row in rows):
        # Under a header of other names, they can only count the rows.
        is_headed = bool(layout.header) and not is_numbering(layout.header or ())
        margins.append((np.array([row.value(layout.first - 1) for row in rows]), is_headed))
    elif layout.named and not layout.shape.diagonal:
        # A mistyped value does not make names of the fractions above and below it.
        fractions = sum(row.value(layout.first - 1) % 1 > 0 for row in rows)
        if 2 * fractions > len(rows):
            raise _unsuited(layout, rows)
    if layout.header and head.after_text <= (start := head.width - len(layout.header)):
        # After a word they are that taxon's values, unless they only count the columns.
        margins.append((head.numbers(start)[0], head.after_text > 0))
    has_diagonal = layout.shape.diagonal and len(rows) > 3 and rows[0].value(layout.first) >= 0
    for numbers, must_count in margins:
        can_name = _are_distinct(numbers) and (has_diagonal or _are_whole(numbers))
        if not (_count_up(numbers) if must_count else can_name):
            raise _unsuited(layout, rows)


def check_bare_triangle(
    layout: MatrixLayout, sample: list[Row], rows: list[Row], taxa: list[TaxonRow]
) -> None:
    """A triangle's first row or column is no values if it counts up, or is unlike the rest.

    It is unlike them if it alone is whole or is not, or if it is fractions on a larger scale.

    101
    57   0.1
    230  0.2  0.3
    """
    has_words = layout.header and sample[layout.body - 1].after_text
    if has_words or layout.named or layout.shape.diagonal or len(rows) < 2:
        return
    values = [taxon.values for taxon in taxa]
    column = np.array([row.value(layout.first) for row in rows])
    edges = [(column, [row[1:] for row in values]), (values[0], values[1:])]
    for edge, rest in edges[: 1 if layout.header else 2]:
        others = np.concatenate(rest)
        is_whole, others = _are_whole(edge), others[np.isfinite(others)]
        stands_out = is_whole != _are_whole(others) and (is_whole or len(others) > 5)
        counts = len(edge) > 2 and is_whole and _count_up(edge)
        could_name = counts or (stands_out and not layout.header) or _dwarfs(edge, others)
        if len(edge) > 1 and _are_distinct(edge) and could_name:
            raise _unsuited(layout, rows)


def _dwarfs(edge: Floats, others: Floats) -> bool:
    """Whole numbers need no test: as names they give a second reading, which must agree."""
    largest = others.max(initial=0.0)
    return not _are_whole(edge) and bool((edge > (1 if largest <= 1 else 10 * largest)).all())


def _unsuited(layout: MatrixLayout, rows: list[Row]) -> InputError:
    return InputError(
        f"the rows have the form of {layout.describe()}, but the numbers do not suit that.\n"
        "Give it a header and a column of names, and no extra row such as a total.",
        line=rows[0].line,
    )


def _are_distinct(numbers: Floats) -> bool:
    return len(set(numbers.tolist())) == len(numbers) and bool(np.isfinite(numbers).all())


def _are_whole(numbers: Floats) -> bool:
    return bool((np.modf(numbers)[0] == 0).all())


def _count_up(numbers: Floats) -> bool:
    return bool((np.diff(numbers) == 1).all())
