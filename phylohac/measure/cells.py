"""What the cells of a feature table hold: quantities, or the alleles of a cgMLST profile."""

from typing import TYPE_CHECKING, Any

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.model.tidying.tidy import LARGEST_DISTANCE

if TYPE_CHECKING:
    import pandas as pd

# No table has so many features that their gaps could then add up past the largest distance.
LARGEST = LARGEST_DISTANCE / 1e10
CHEWBBACA_CODES = ["LNF", "PLNF", "NIPH", "NIPHEM", "ASM", "ALM", "PLOT3", "PLOT5", "LOTSC", "PAMA"]
UNCALLED = {"", "0", "-", "?", "NA", "N/A", "#N/A", "NAN", *CHEWBBACA_CODES}


def quantities(table: "pd.DataFrame", *, all_needed: bool) -> "pd.DataFrame":
    """The table as finite floats. Columns of text are left out, unless all are needed."""
    import pandas as pd

    kept = np.array([dtype.kind in "biuf" for dtype in table.dtypes], np.bool_)
    values = np.empty(table.shape)
    values[:, kept] = table.iloc[:, kept].to_numpy(np.float64, na_value=np.nan)
    for at in np.flatnonzero(~kept).tolist():
        cells = table.iloc[:, at].astype(object).fillna("").to_numpy()
        values[:, at] = [_number(cell) for cell in cells]
        numbers = ~np.isnan(values[:, at])
        text = ~numbers & np.array([bool(str(cell).strip()) for cell in cells])
        # A column that is mostly numbers holds a slip; leaving it out would change the result.
        kept[at] = all_needed or numbers.sum() >= max(text.sum(), 1)
        if kept[at] and text.any():
            row = int(text.argmax())
            raise InputError(
                f"a feature must be a number, but {table.columns[at]} of {table.index[row]} "
                f"is {str(cells[row])!r}.\nCorrect the cell, or choose other --columns."
            )
    kept &= all_needed | ~np.isnan(values).all(axis=0)
    if not kept.any():
        raise InputError(
            "the table has no column of numbers.\nFor profiles of labels, use --metric alleles."
        )
    if not kept.all():
        left_out = list(table.columns[~kept])
        note(
            "columns-left-out",
            f"left out {counted(len(left_out), 'column')} without numbers: {listing(left_out)}.",
        )
        values = values[:, kept]
    features = pd.DataFrame(values, table.index, table.columns[kept], copy=False)
    _require_finite(features)
    return features


def _number(cell: Any) -> float:
    try:
        return float(cell) if "_" not in str(cell) else np.nan  # Python reads 1_2 as twelve.
    except (TypeError, ValueError):
        return np.nan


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


def alleles(table: "pd.DataFrame") -> "pd.DataFrame":
    """The table as categories of text, missing where a locus was not called."""
    import pandas as pd

    code_of: dict[str | None, int] = {None: -1}
    known: dict[object, int] = {}
    loci = []
    for _, cells in table.items():
        places, distinct = cells.factorize()
        spellings = distinct.tolist()
        for spelling in set(spellings).difference(known):
            known[spelling] = code_of.setdefault(_allele(spelling), len(code_of) - 1)
        loci.append(np.array([*map(known.__getitem__, spellings), -1], np.int32)[places])
    dtype = pd.CategoricalDtype(list(code_of)[1:])
    profiles = pd.DataFrame(
        {at: pd.Categorical.from_codes(codes, dtype=dtype) for at, codes in enumerate(loci)},
        index=table.index,
    )
    return profiles.set_axis(table.columns, axis=1)


def _allele(cell: object) -> str | None:
    # pandas holds whole numbers as floats in a column that has an empty cell.
    text = str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell).strip()
    text = text.removeprefix("INF-")
    return None if text.upper() in UNCALLED else text
