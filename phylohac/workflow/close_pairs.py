"""Any input to the list of its pairs within a threshold."""

from typing import TYPE_CHECKING, Unpack

import numpy as np

from phylohac.analyse.neighbours.request import check_within_units, checked_within
from phylohac.errors import UsageError, counted, listing, located, note
from phylohac.formats.extensions import DISTANCES_FORMATS, format_for, separator_of
from phylohac.formats.output import Destination, require_separate
from phylohac.formats.tables.long_table import LongTable, Repeated, long_frame, write_long
from phylohac.inputs.loading import files_among, load
from phylohac.measure.close.pairs import pairs_within
from phylohac.model.names import labels_of
from phylohac.options import Data, DistanceOptions, InputOptions
from phylohac.runtime.calls import only, public

if TYPE_CHECKING:
    import pandas as pd

LIST_FORMATS = ("tsv", "csv", "list")


@public
def close_pairs(data: Data, within: float, **options: Unpack[DistanceOptions]) -> "pd.DataFrame":
    """The pairs within a distance of each other, found with no matrix.

    Related sequences and allele profiles go through an exact index, which rules out most pairs
    unmeasured. Of other data every pair is measured. Memory follows the list.

    Parameters
    ----------
    data
        Anything that `distances` takes.
    within
        A threshold in the input's units. Pairs at exactly that distance are listed.

    Returns
    -------
    pandas.DataFrame
        `name_a`, `name_b` and `distance`, with each pair once, in name order.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.close_pairs({"a": "ACGT", "b": "ACGA", "c": "TTGA"}, within=2, model="snps")
      name_a name_b  distance
    0      a      b       1.0
    1      b      c       2.0
    """
    return long_frame(_table(data, within, options))


@public
def write_close_pairs(
    data: Data,
    output: Destination,
    within: float,
    format: str | None = None,
    **options: Unpack[DistanceOptions],
) -> None:
    """Write the table of `close_pairs`, as `phylohac dist --within` does.

    Parameters
    ----------
    data, within
        As for `close_pairs`.
    output
        A path or an open text file.
    format
        tsv or csv. By default the one that the extension names, or else tsv.

    Returns
    -------
    None

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.write_close_pairs(ph.example("primates"), "pairs.csv", within=0.3)
    >>> open("pairs.csv").readline()
    'name_a,name_b,distance\\n'
    """
    require_separate([output], files_among([data], options))
    if (chosen := format_for(DISTANCES_FORMATS, output, format, "tsv").name) not in LIST_FORMATS:
        raise UsageError(
            f"close pairs cannot be written as {chosen}.\n"
            f"Their formats are {', '.join(LIST_FORMATS)}."
        )
    write_long(_table(data, within, options), output, separator_of(chosen))


def _table(data: Data, within: float, options: DistanceOptions) -> LongTable:
    within = checked_within(within)
    loaded = load(data, only(options, InputOptions))
    distances = loaded.distances
    with located(loaded.name):
        check_within_units(within, distances)
        one, other, distance = pairs_within(distances, within)
    one, other = distances.order[one], distances.order[other]
    is_listed = np.zeros(len(distances), np.bool_)
    is_listed[one] = is_listed[other] = True
    if alone := [distances.names[at] for at in distances.order[~is_listed[distances.order]]]:
        note(
            "no-close-pair",
            f"the list lacks {counted(len(alone), 'taxon', 'taxa')} with no other "
            f"within {within:g}: {listing(alone, 3)}.",
            routine=True,
        )
    names = labels_of(distances.names)
    return {"name_a": Repeated(names, one), "name_b": Repeated(names, other), "distance": distance}
