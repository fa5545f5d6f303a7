"""The cells of a feature table as quantities."""

from typing import TYPE_CHECKING

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.formats.tables.headings import is_id
from phylohac.formats.tables.records import Records
from phylohac.model.tidying.tidy import LARGEST_DISTANCE
from phylohac.model.tolerances import SMALLEST_SCALE

if TYPE_CHECKING:
    import pandas as pd

# No table has so many features that their gaps could then add up past the largest distance.
LARGEST = LARGEST_DISTANCE / 1e10


def quantities(records: Records, *, all_needed: bool, transpose: bool) -> "pd.DataFrame":
    """The table as finite floats. Columns of text or of IDs are left out, unless all are needed."""
    import pandas as pd

    values, is_text = records.numbers()
    numbers, texts = np.count_nonzero(~np.isnan(values), axis=0), is_text.sum(axis=0)
    kept = numbers >= np.maximum(texts, 1)
    for at, heading in enumerate(records.headings):
        kept[at] &= not (is_id(heading) and (np.nan_to_num(values[:, at]) % 1 == 0).all())
    kept |= all_needed
    # A column that is mostly numbers holds a slip; leaving it out would change the result.
    if len(slips := np.flatnonzero(kept & (texts > 0))):
        column = int(slips[0])
        row = int(is_text[:, column].argmax())
        raise InputError(
            f"a feature must be a number, but {records.headings[column]} of {records.names[row]} "
            f"is {records.texts(column)[row]!r}.\nCorrect the cell, or choose other --columns."
        )
    if not kept.any():
        raise InputError(
            "the table has no column of numbers.\nFor profiles of labels, use --metric alleles."
        )
    (
        records.columns(np.flatnonzero(kept)).transposed() if transpose else records
    ).require_one_scale()
    headings = pd.Index(records.headings)
    if not kept.all():
        left_out = list(headings[~kept])
        note(
            "columns-left-out",
            f"left out {counted(len(left_out), 'column')} without measurements: "
            f"{listing(left_out, 20)}.",
        )
        values = values[:, kept]
    features = pd.DataFrame(values, pd.Index(records.names), headings[kept], copy=False)
    _require_finite(features)
    return features


def _require_finite(features: "pd.DataFrame") -> None:
    values = features.to_numpy()
    for bad, fault in (np.isnan(values), "missing"), (np.abs(values) > LARGEST, "too large"):
        if total := int(bad.sum()):
            row, column = np.unravel_index(bad.argmax(), bad.shape)
            others = f", like {counted(total - 1, 'other cell')}" if total > 1 else ""
            raise InputError(
                f"every feature needs a finite number, but {features.columns[int(column)]} of "
                f"{features.index[int(row)]} is {fault}{others}.\n"
                "Fill in the table, or use --exclude or --columns to leave the gaps out."
            )


def require_room_for_squares(features: "pd.DataFrame") -> None:
    spans = np.ptp(features.to_numpy(), axis=0)
    if 0 < spans[at := int(spans.argmax())] < SMALLEST_SCALE:
        raise InputError(
            f"the widest feature must span at least {SMALLEST_SCALE:g}, but "
            f"{features.columns[at]} spans {spans[at]:g}.\n"
            "Give the features in smaller units or as logarithms, or use --standardize."
        )
